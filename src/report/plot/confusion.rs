//! The confusion matrix as a grid of shaded cells.

use ndarray::Axis as Along;
use plotters::style::{Color, WHITE};

use super::axis::Axis;
use super::layer::{BLUE, INK, Layer, MIST, Mark, VERMILION};
use super::text::width;
use super::{Plot, WIDTH};
use crate::metric::{ConfusionMatrix, Share};
use crate::report::confusion::share_heading;
use crate::report::number::{amount, significant};

const MOST_CLASSES: usize = 30;

/// With more classes than this, the plot is wide and its print small.
const FEW_CLASSES: usize = 10;

/// Half the side of a cell, which leaves a white line between cells.
const HALF: f64 = 0.48;

/// `value` in about four characters.
fn brief(value: f64) -> String {
    match value {
        ..0.01 => format!("{value:.0e}"),
        ..999.5 if value.fract() == 0.0 => value.to_string(),
        ..999.5 => significant(value, 2),
        ..999.5e3 => significant(value / 1e3, 2) + "k",
        ..999.5e6 => significant(value / 1e6, 2) + "M",
        _ => format!("{value:.0e}"),
    }
}

/// All classes or, if they are too many, those with the largest part in mistakes. They keep their order.
fn shown_classes(matrix: &ConfusionMatrix) -> Vec<usize> {
    let cells = matrix.cells();
    let mistakes = cells.sum_axis(Along(0)) + cells.sum_axis(Along(1)) - 2.0 * &cells.diag();
    let mut classes: Vec<usize> = (0..cells.nrows()).collect();
    classes.sort_by(|&a, &b| mistakes[b].total_cmp(&mistakes[a]));
    classes.truncate(MOST_CLASSES);
    classes.sort_unstable();
    classes
}

impl Plot {
    /// Each pair of a true and a predicted class, with its count or share. Of more than 30 classes it draws the 30 with
    /// the most mistakes.
    ///
    /// Counts are shaded by their share of the true class, so that a rare class shows as clearly as a common one.
    pub fn confusion_matrix(matrix: &ConfusionMatrix) -> Self {
        let (cells, shown) = (matrix.cells(), shown_classes(matrix));
        let (plot_width, height, size) = match shown.len() {
            ..=FEW_CLASSES => (WIDTH, 380.0, 13.0),
            count => (900.0, count as f64 * 24.0, 10.0),
        };
        let room = 0.6 * plot_width / shown.len() as f64;
        let text = |cell: f64| match matrix.share() {
            Some(_) if cell < 0.005 => "<1%".to_owned(),
            Some(_) => format!("{:.0}%", 100.0 * cell),
            None => Some(amount(cell)).filter(|full| width(full, size) <= room).unwrap_or_else(|| brief(cell)),
        };
        let corners = |x: f64, y: f64| [(x - HALF, y - HALF), (x + HALF, y + HALF)];

        // Layers without area, which only give the legend its full colours.
        let key = |colour, name| Layer::new(Mark::Boxes, colour, [(0.0, 0.0)]).named(name);
        let mut layers = vec![key(BLUE, "right"), key(VERMILION, "wrong")];
        let lanes = (1..shown.len()).map(|lane| lane as f64 - 0.5).flat_map(|at| {
            [[(at, f64::NEG_INFINITY), (at, f64::INFINITY)], [(f64::NEG_INFINITY, at), (f64::INFINITY, at)]]
        });
        layers.extend(lanes.map(|ends| Layer::new(Mark::Line(1.0), MIST, ends)));
        for (y, &truth) in (0..).map(f64::from).zip(&shown) {
            let whole = if matrix.share() == Some(Share::OfPredicted) { 1.0 } else { cells.row(truth).sum() };
            for (x, &predicted) in (0..).map(f64::from).zip(&shown) {
                let cell = cells[[truth, predicted]];
                if cell > 0.0 {
                    // The root keeps small shares visible.
                    let depth = ((cell / whole).sqrt() * 100.0).ceil() / 100.0;
                    let colour = if truth == predicted { BLUE } else { VERMILION };
                    let ink = if truth == predicted && depth > 0.75 { WHITE } else { INK };
                    layers.push(Layer::new(Mark::Boxes, colour.mix(depth), corners(x, y)));
                    layers.push(Layer::new(Mark::Text(text(cell), size), ink, [(x, y)]));
                }
            }
        }
        let axis = |label| Axis::of_names(label, shown.iter().map(|&class| matrix.classes()[class].clone()));
        let subtitle = matrix.share().map_or("Shaded by the share of each true class", share_heading);
        let hidden = (shown.len() < cells.nrows())
            .then(|| format!("Showing the {MOST_CLASSES} of {} classes with the most mistakes.", cells.nrows()));
        let (x, y) = (axis("predicted class"), axis("true class").reversed());
        Self { width: plot_width, height, ..Self::new("Confusion matrix", subtitle, x, y, layers).with_notes(hidden) }
    }
}
