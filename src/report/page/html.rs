//! The parts of a page. They hold plain text, and this file alone turns it into markup.

use std::fmt;
use std::ops::Range;

use super::summary::Summary;
use crate::report::plot::Plot;
use crate::report::plot::text::escaped;
use crate::report::table::{Align, TextTable};

/// A table shows this many rows, unless it has hardly more, and folds the rest away.
const OPEN_ROWS: usize = 20;
const MOST_OPEN_ROWS: usize = 30;

const INDENT: &str = "  ";

#[derive(Debug, Clone)]
pub(super) enum Block {
    Paragraph(String),
    /// Lines that start with two spaces are listed within the one before them.
    List(Vec<String>),
    /// Lines in a fixed-width font, folded away under a label.
    #[cfg_attr(not(feature = "csv"), expect(dead_code, reason = "only the reader has a printout"))]
    Printout(&'static str, String),
    Table(TextTable),
    Plots(Vec<Plot>),
}

#[derive(Debug, Clone)]
pub(super) struct Section {
    /// One word, which is also its anchor.
    pub heading: &'static str,
    pub blocks: Vec<Block>,
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<section id=\"{}\">\n<h2>{}</h2>", self.heading.to_lowercase(), self.heading)?;
        self.blocks.iter().try_for_each(|block| block.fmt(f))?;
        writeln!(f, "</section>")
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paragraph(text) => writeln!(f, "<p>{}</p>", escaped(text)),
            Self::List(items) if items.is_empty() => Ok(()),
            Self::List(items) => {
                writeln!(f, "<ul>")?;
                items
                    .chunk_by(|_, next| next.starts_with(INDENT))
                    .try_for_each(|item| write_item(f, &item[0], &item[1..]))?;
                writeln!(f, "</ul>")
            }
            Self::Printout(label, text) => {
                writeln!(f, "<details><summary>{label}</summary><pre>")?;
                text.lines().try_for_each(|line| writeln!(f, "{}", escaped(line)))?;
                writeln!(f, "</pre></details>")
            }
            Self::Table(table) => match table.columns.first().map_or(0, |column| column.cells.len()) {
                rows @ ..=MOST_OPEN_ROWS => write_rows(f, table, 0..rows),
                rows => {
                    write_rows(f, table, 0..OPEN_ROWS)?;
                    writeln!(f, "<details><summary>The next {}</summary>", rows - OPEN_ROWS)?;
                    write_rows(f, table, OPEN_ROWS..rows)?;
                    writeln!(f, "</details>")
                }
            },
            Self::Plots(plots) if plots.is_empty() => Ok(()),
            Self::Plots(plots) => {
                writeln!(f, "<div class=\"plots\">")?;
                for plot in plots {
                    writeln!(f, "<figure{}>\n{plot}</figure>", if plot.is_wide() { " class=\"wide\"" } else { "" })?;
                }
                writeln!(f, "</div>")
            }
        }
    }
}

fn write_item(f: &mut fmt::Formatter<'_>, line: &str, within: &[String]) -> fmt::Result {
    write!(f, "<li>{}", escaped(line))?;
    if !within.is_empty() {
        writeln!(f, "<ul>")?;
        within.iter().try_for_each(|line| writeln!(f, "<li>{}</li>", escaped(line.trim_start())))?;
        f.write_str("</ul>")?;
    }
    writeln!(f, "</li>")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<dl>")?;
        self.points.iter().try_for_each(|(label, text)| writeln!(f, "<dt>{label}</dt><dd>{}</dd>", escaped(text)))?;
        writeln!(f, "</dl>")?;
        self.cautions.iter().try_for_each(|text| writeln!(f, "<p class=\"caution\">{}</p>", escaped(text)))
    }
}

fn write_rows(f: &mut fmt::Formatter<'_>, table: &TextTable, rows: Range<usize>) -> fmt::Result {
    let write_row = |f: &mut fmt::Formatter<'_>, row: Option<usize>| {
        let tag = if row.is_some() { "td" } else { "th" };
        f.write_str("<tr>")?;
        for column in &table.columns {
            let text = row.map_or(Some(&column.heading), |row| column.cells.get(row));
            let class = if column.align == Align::Right { " class=\"number\"" } else { "" };
            write!(f, "<{tag}{class}>{}</{tag}>", escaped(text.map_or("", String::as_str)))?;
        }
        writeln!(f, "</tr>")
    };
    f.write_str("<div class=\"table\"><table><thead>")?;
    write_row(f, None)?;
    f.write_str("</thead><tbody>")?;
    rows.into_iter().try_for_each(|row| write_row(f, Some(row)))?;
    writeln!(f, "</tbody></table></div>")
}
