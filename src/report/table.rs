use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::text::inert;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Text in columns under headings. It displays aligned, without a final line break.
#[derive(Debug, Clone, Default)]
pub(crate) struct TextTable {
    pub columns: Vec<TextColumn>,
}

#[derive(Debug, Clone)]
pub(crate) struct TextColumn {
    pub heading: String,
    pub align: Align,
    pub cells: Vec<String>,
}

impl TextTable {
    pub fn column(&mut self, heading: impl Into<String>, align: Align, cells: impl IntoIterator<Item = String>) {
        self.columns.push(TextColumn { heading: heading.into(), align, cells: cells.into_iter().collect() });
    }
}

impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![String::new(); 1 + self.columns.first().map_or(0, |column| column.cells.len())];
        for column in &self.columns {
            let cells: Vec<String> = std::iter::once(&column.heading).chain(&column.cells).map(inert).collect();
            let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                let padding = " ".repeat(width - cell.width());
                line.push_str(&match column.align {
                    Align::Left => format!("{cell}{padding}  "),
                    Align::Right => format!("{padding}{cell}  "),
                });
            }
        }
        f.write_str(&lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}
