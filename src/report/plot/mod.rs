//! SVG plots, and one HTML page that holds a whole result.
//!
//! A [`Plot`] draws one result, and a [`Page`] gathers the tables, sentences and plots of a selection or a test report.
//! Both display as their markup. They need no fonts or system libraries.
//!
//! ```
//! use heldout::plot::{Page, Plot};
//! use heldout::prelude::*;
//!
//! let (cars, _) = Csv::open("examples/data/Auto.csv")?.keep(["horsepower"]).regression("mpg")?;
//! let (selection, test) = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=8)).run(cars)?;
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! Plot::ranking(&selection).save(folder.join("ranking.svg"))?;
//! Page::of_report(&test.evaluate(&selection)?).with_title("Fuel economy").save(folder.join("report.html"))?;
//! # Ok::<(), heldout::Error>(())
//! ```

mod axis;
mod canvas;
mod class_curves;
mod clip;
mod confusion;
mod draw;
mod folds;
mod importances;
mod layer;
mod ranking;
mod regression;
mod score_curves;
pub(super) mod text;

use std::fmt;
use std::path::Path;

pub use super::page::Page;
use crate::disk::overwrite;
use crate::error::{PlotError, Result};
use axis::Axis;
use layer::Layer;

/// The width of most plots, and the height of the area between their axes, in pixels.
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 290.0;

/// A picture of one result. It displays as an SVG document with a white background.
///
/// Its size is bounded: where it shows only some of the rows, classes or candidates, a note on it says so.
///
/// It uses the Okabe-Ito colours, which suit colour-blind readers. Long names lose their middle. A score that is
/// infinite, or so far out that it would flatten the rest, is a triangle at the edge.
#[derive(Clone)]
#[must_use]
pub struct Plot {
    title: String,
    subtitle: String,
    x: Axis,
    y: Axis,
    /// From the back to the front.
    layers: Vec<Layer>,
    notes: Vec<String>,
    width: f64,
    /// Of the area between the axes. The text around it adds what it needs.
    height: f64,
}

impl Plot {
    fn new(title: impl Into<String>, subtitle: impl Into<String>, x: Axis, y: Axis, layers: Vec<Layer>) -> Self {
        let (title, subtitle) = (title.into(), subtitle.into());
        Self { title, subtitle, x, y, layers, notes: Vec::new(), width: WIDTH, height: HEIGHT }
    }

    /// Replaces the title.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Replaces the label of the horizontal axis.
    pub fn with_x_label(mut self, label: impl Into<String>) -> Self {
        self.x.label = label.into();
        self
    }

    /// Replaces the label of the vertical axis, for instance to give a unit.
    pub fn with_y_label(mut self, label: impl Into<String>) -> Self {
        self.y.label = label.into();
        self
    }

    /// Adds a sentence in small print below the plot.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Writes the SVG document to `path`, replacing any file there.
    ///
    /// The file is replaced in one step, so a full disk or a killed program leaves the earlier one whole. It follows
    /// symbolic links and keeps permissions, and needs the right to create files in the folder.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(self, path.as_ref())
    }

    fn with_notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        notes.into_iter().fold(self, Self::with_note)
    }

    /// Whether it needs a page's whole width.
    pub(super) fn is_wide(&self) -> bool {
        self.width > WIDTH
    }
}

impl fmt::Debug for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plot").field("title", &self.title).finish_non_exhaustive()
    }
}

pub(super) fn save(markup: &dyn fmt::Display, path: &Path) -> Result<()> {
    let refusal = |cause: std::io::Error| PlotError::Unwritable { path: path.to_owned(), cause: cause.into() };
    Ok(overwrite(path, markup.to_string().as_bytes()).map_err(refusal)?)
}
