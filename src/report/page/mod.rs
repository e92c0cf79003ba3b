//! A whole result as one HTML file.

mod data;
mod explanation;
mod html;
mod metric_words;
mod predictions;
mod sections;
mod summary;

use std::fmt;
use std::path::Path;

use super::findings::Findings;
use super::number::and_more;
use super::plot::text::escaped;
use super::plot::{Plot, save};
use crate::data::{Task, compiled_here};
use crate::diagnose::Refits;
use crate::error::Result;
#[cfg(feature = "csv")]
use crate::read::CsvSummary;
use crate::select::{Results, Selection};
use crate::test_set::{Judgement, Opened, Report};
use explanation::Explanation;
use html::{Block, Section};
use summary::{Merit, Summary};

/// The most rows of a table, or lines of a list.
const MOST_ROWS: usize = 500;

/// The winner is refitted on about this many rows in all, for every section together.
const REFITTED_ROWS: usize = 100_000;

/// Forbids the browser to run or fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A result to send to someone. It displays as one HTML document, which has no scripts and needs no other file.
///
/// It opens with five short answers for a reader who knows no statistics: what is predicted, how well, the lead over
/// the baseline, what drives the model and where it fails. A lead, a driver or a weak segment is called real only if it
/// is beyond chance. Cautions follow for signs of a leak, an unreliable interval, a missed bound, and a test that is
/// absent, too small, worse than validation or already seen.
///
/// | Section | Holds |
/// |---|---|
/// | Test, for a report | What the report prints. Then residuals, or the confusion matrix, curves for up to 30 classes and a table of up to 500 |
/// | Predictions, for a selection | The same plots on validation rows, each counted once. The curves pool the folds, so their areas can differ a little from a ranking by ROC AUC |
/// | Drivers | The [`importances`](Selection::importances), for up to 1,000 columns |
/// | Weaknesses | The [`weakest_segments`](Selection::weakest_segments) |
/// | Ranking | Up to 500 candidates, those that failed or were dropped, and the ranking plot |
/// | Diagnosis | The sentences that a selection prints, up to 8 validation curves, the fold layout, and the fitted curve if there is one numeric feature |
/// | Audit | The [`audit`](Selection::audit). Above 5,000 rows it leaves out the refits for undeclared groups |
/// | Data | The target's range or the classes' shares, and the gaps, range and mean of up to 500 features |
///
/// Predictions, Drivers and Weaknesses share their refits of the winner: as many folds as the development rows go into
/// 100,000, from 1 to 20. A part that cannot be made is replaced by the reason. The same result gives the same bytes,
/// but for a blend's time to predict.
///
/// Names and your own words are always text: markup is escaped, and control characters are spelled out. The page holds
/// those names and up to 1,220 rows' values in each scatter plot, so share it as you would the data.
///
/// ```
/// use heldout::plot::{Page, Plot};
/// use heldout::prelude::*;
///
/// let (penguins, summary) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
/// let (selection, _sealed) = ModelSelector::new(Accuracy).candidates(Tree::depths(1..=6)).run(penguins)?;
/// let page = Page::of_selection(&selection)
///     .with_title("Penguins")
///     .with_text("Measured near Palmer Station, from 2007 to 2009.")
///     .with_source(&summary)
///     .with_plot(Plot::learning_curve(&selection.learning_curve(5)?));
/// assert!(page.to_string().contains("The model predicts “species” (Adelie, Chinstrap or Gentoo)"));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Page {
    title: String,
    summary: Summary,
    /// The user's paragraphs.
    text: Vec<Block>,
    drivers: Vec<Block>,
    weaknesses: Vec<Block>,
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
    /// A page about the development rows alone, so make it as often as you like.
    pub fn of_selection<T: Task, L, K>(selection: &Selection<'_, T, L, K>) -> Self {
        compiled_here!(Page::of_results as fn(&Results<'_, T>) -> Page)(selection.results())
    }

    /// A page about the report's selection, with the test result and plots of the test rows' predictions.
    pub fn of_report<T: Task, L, K>(report: &Report<'_, T, L, K>) -> Self {
        compiled_here!(Page::of_opened as fn(&Opened<'_, T>) -> Page)(report.opened())
    }

    fn of_results<T: Task>(selection: &Results<'_, T>) -> Self {
        let (mut refits, findings) = (Refits::shared(selection, REFITTED_ROWS), findings(selection));
        let outcome = Section { heading: "Predictions", blocks: predictions::of_validation_rows(&mut refits) };
        Self::new(refits, &findings, Merit::of_validation(selection, &findings.figures), outcome)
    }

    fn of_opened<T: Task>(report: &Opened<'_, T>) -> Self {
        let (selection, judged) = (report.results(), Judgement::of(report));
        let outcome = Section { heading: "Test", blocks: sections::test(report, &judged) };
        Self::new(
            Refits::shared(selection, REFITTED_ROWS),
            &findings(selection),
            Merit::of_test(report, &judged),
            outcome,
        )
    }

    fn new<T: Task>(mut refits: Refits<'_, '_, T>, findings: &Findings, merit: Merit, outcome: Section) -> Self {
        let (selection, explanation) = (refits.results, Explanation::of(&mut refits));
        let (diagnosis, plots) = sections::diagnosis(selection, findings);
        Self {
            title: "Model selection".to_owned(),
            summary: Summary::new(selection, merit, &explanation, &findings.figures),
            text: Vec::new(),
            drivers: explanation.drivers(),
            weaknesses: explanation.weaknesses(),
            data: data::summary(selection.table()),
            ranking: sections::ranking(selection, findings),
            diagnosis,
            plots,
            audit: sections::audit(selection),
            outcome,
        }
    }

    /// Replaces the title, which is "Model selection".
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds your own words below the opening sentences. An empty line starts a new paragraph, and markup stays text.
    pub fn with_text(mut self, text: impl AsRef<str>) -> Self {
        let lines = Vec::from_iter(text.as_ref().lines().map(str::trim));
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        self.text.extend(paragraphs.map(|lines| Block::Paragraph(lines.join(" "))));
        self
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

    /// Writes the HTML document to `path`, replacing any file there as [`Plot::save`] does.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(self, path.as_ref())
    }
}

fn findings<T: Task>(selection: &Results<'_, T>) -> Findings {
    Findings::of(selection, (0..selection.ranking().len().min(MOST_ROWS)).collect())
}

/// The first of `lines`, and a count of the rest.
fn list(mut lines: Vec<String>) -> Block {
    const MOST_LINES: usize = 50;
    let rest = and_more(MOST_LINES, lines.len(), "line");
    lines.truncate(MOST_LINES);
    lines.extend(rest);
    Block::List(lines)
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diagnosis = self.diagnosis.iter().cloned().chain([Block::Plots(self.plots.clone())]).collect();
        let sections = [
            self.outcome.clone(),
            Section { heading: "Drivers", blocks: self.drivers.clone() },
            Section { heading: "Weaknesses", blocks: self.weaknesses.clone() },
            Section { heading: "Ranking", blocks: self.ranking.clone() },
            Section { heading: "Diagnosis", blocks: diagnosis },
            Section { heading: "Audit", blocks: self.audit.clone() },
            Section { heading: "Data", blocks: self.data.clone() },
        ];
        let title = escaped(&self.title);
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>{title}</title>\n<style>\n{}</style>\n</head>", include_str!("style.css"))?;
        write!(f, "<body>\n<header>\n<h1>{title}</h1>\n{}", self.summary)?;
        self.text.iter().try_for_each(|paragraph| paragraph.fmt(f))?;
        writeln!(f, "<nav>")?;
        for Section { heading, .. } in &sections {
            writeln!(f, "<a href=\"#{}\">{heading}</a>", heading.to_lowercase())?;
        }
        writeln!(f, "</nav>\n</header>\n<main>")?;
        sections.iter().try_for_each(|section| section.fmt(f))?;
        writeln!(f, "</main>\n</body>\n</html>")
    }
}
