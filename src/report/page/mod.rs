//! A whole result as one HTML file.

mod data;
mod html;
mod predictions;
mod sections;

use std::fmt;
use std::path::Path;

use super::findings::Findings;
use super::number::{counted, score};
use super::plot::text::escaped;
use super::plot::{Plot, save};
use crate::data::{Task, compiled_here};
use crate::error::Result;
#[cfg(feature = "csv")]
use crate::read::CsvSummary;
use crate::select::{Results, Selection};
use crate::test_set::{Opened, Report};
use html::{Block, Section};

/// The most rows of a table, or lines of a list.
const MOST_ROWS: usize = 500;

/// Forbids the browser to run or fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The data summary, ranking, diagnosis, audit, plots and any test result. It displays as one HTML document, which has
/// no scripts and needs no other file.
///
/// The same result gives the same bytes. A part that cannot be made is replaced by the reason.
///
/// ```
/// use heldout::plot::{Page, Plot};
/// use heldout::prelude::*;
///
/// let (penguins, summary) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
/// let (selection, _sealed) = ModelSelector::new(Accuracy).candidates(Tree::depths(1..=6)).run(penguins)?;
/// let page = Page::of_selection(&selection)
///     .with_title("Penguins")
///     .with_source(&summary)
///     .with_plot(Plot::learning_curve(&selection.learning_curve(5)?));
/// assert!(page.to_string().contains("<h2>Audit</h2>"));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Page {
    title: String,
    headline: String,
    data: Vec<Block>,
    ranking: Vec<Block>,
    diagnosis: Vec<Block>,
    /// The plots that end the diagnosis.
    plots: Vec<Plot>,
    audit: Vec<Block>,
    /// The winner's predictions, on validation or test rows.
    outcome: Section,
}

impl Page {
    /// A page about the development rows alone.
    ///
    /// It runs the [`audit`](Selection::audit). If the winner's validation predictions were not kept, it also refits
    /// the winner on up to 10 folds.
    pub fn of_selection<T: Task, L, K>(selection: &Selection<'_, T, L, K>) -> Self {
        compiled_here!(Page::of_results as fn(&Results<'_, T>) -> Page)(selection.results())
    }

    /// A page about the report's selection, with the test result and plots of the test rows' predictions.
    ///
    /// It runs the [`audit`](Selection::audit).
    pub fn of_report<T: Task, L, K>(report: &Report<'_, T, L, K>) -> Self {
        compiled_here!(Page::of_opened as fn(&Opened<'_, T>) -> Page)(report.opened())
    }

    fn of_results<T: Task>(selection: &Results<'_, T>) -> Self {
        let outcome = Section { heading: "Predictions", blocks: predictions::of_validation_rows(selection) };
        Self::new(selection, "This page shows no test result.", outcome)
    }

    fn of_opened<T: Task>(report: &Opened<'_, T>) -> Self {
        let (metric, rows) = (report.results().metric().name(), counted(report.rows().len(), "test row"));
        let result = format!("On {rows}, its {metric} is {}.", score(report.score()));
        Self::new(report.results(), &result, Section { heading: "Test", blocks: sections::test(report) })
    }

    fn new<T: Task>(selection: &Results<'_, T>, result: &str, outcome: Section) -> Self {
        let findings = Findings::of(selection, (0..selection.ranking().len().min(MOST_ROWS)).collect());
        let (diagnosis, plots) = sections::diagnosis(selection, &findings);
        Self {
            title: "Model selection".to_owned(),
            headline: format!("{} {result}", findings.lines[0]),
            data: data::summary(selection.table()),
            ranking: sections::ranking(selection, &findings),
            diagnosis,
            plots,
            audit: vec![list(selection.audit().to_string().lines().map(str::to_owned).collect())],
            outcome,
        }
    }

    /// Replaces the title, which is "Model selection".
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds to the data summary how the file was read.
    #[cfg(feature = "csv")]
    pub fn with_source(mut self, summary: &CsvSummary) -> Self {
        self.data.push(Block::Printout("How the file was read", summary.to_string()));
        self
    }

    /// Adds a plot to the diagnosis, such as a learning curve.
    pub fn with_plot(mut self, plot: Plot) -> Self {
        self.plots.push(plot);
        self
    }

    /// Writes the HTML document to `path`, replacing any file there.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(self, path.as_ref())
    }
}

/// The first of `lines`, and a count of the rest.
fn list(mut lines: Vec<String>) -> Block {
    const MOST_LINES: usize = 50;
    if lines.len() > MOST_LINES {
        let hidden = lines.split_off(MOST_LINES).len();
        lines.push(format!("and {}", counted(hidden, "more line")));
    }
    Block::List(lines)
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diagnosis = self.diagnosis.iter().cloned().chain([Block::Plots(self.plots.clone())]).collect();
        let sections = [
            Section { heading: "Data", blocks: self.data.clone() },
            Section { heading: "Ranking", blocks: self.ranking.clone() },
            Section { heading: "Diagnosis", blocks: diagnosis },
            Section { heading: "Audit", blocks: self.audit.clone() },
            self.outcome.clone(),
        ];
        let (title, headline) = (escaped(&self.title), escaped(&self.headline));
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>{title}</title>\n<style>\n{}</style>\n</head>", include_str!("style.css"))?;
        writeln!(f, "<body>\n<header>\n<h1>{title}</h1>\n<p>{headline}</p>\n<nav>")?;
        for Section { heading, .. } in &sections {
            writeln!(f, "<a href=\"#{}\">{heading}</a>", heading.to_lowercase())?;
        }
        writeln!(f, "</nav>\n</header>\n<main>")?;
        sections.iter().try_for_each(|section| section.fmt(f))?;
        writeln!(f, "</main>\n</body>\n</html>")
    }
}
