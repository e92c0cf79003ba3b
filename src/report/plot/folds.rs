//! Which rows each fold trains on, and which it validates.

use super::Plot;
use super::axis::Axis;
use super::layer::{Layer, Mark, SKY, VERMILION};
use crate::data::{RowSet, Structure};
use crate::error::Result;
use crate::report::number::counted;
use crate::split::Folds;

const MOST_FOLDS: usize = 20;

/// A fold whose rows change sides more often than this is drawn as this many equal stretches of rows.
const MOST_STRETCHES: usize = 100;

/// A fold's bar takes this share of its lane, and is filled in this many steps.
const THICKNESS: f64 = 0.76;
const STEPS: usize = 20;

/// The order in which the rows are drawn, and the words for it.
fn arranged(rows: &Structure) -> (Vec<usize>, &'static str) {
    let mut order: Vec<usize> = (0..rows.len()).collect();
    if let Some(times) = rows.binding_times() {
        order.sort_by_key(|&row| times[row]);
        return (order, "rows, in order of time");
    }
    if let Some(groups) = rows.binding_groups() {
        order.sort_by_key(|&row| groups[row]);
        return (order, "rows, group by group");
    }
    (order, "rows, in the order given")
}

/// Whether each row of `order` is in `side`.
fn membership(side: &RowSet, order: &[usize]) -> Vec<bool> {
    let mut is_member = vec![false; order.len()];
    side.for_each(|row| is_member[row] = true);
    order.iter().map(|&row| is_member[row]).collect()
}

/// The ends of the runs of rows that are on one side, unless there are too many.
fn runs([training, validation]: &[Vec<bool>; 2]) -> Option<Vec<usize>> {
    let side = |row: usize| (training[row], validation[row]);
    let changes = (1..training.len()).filter(|&row| side(row - 1) != side(row)).take(MOST_STRETCHES);
    Some([0].into_iter().chain(changes).chain([training.len()]).collect::<Vec<_>>())
        .filter(|edges| edges.len() <= MOST_STRETCHES + 1)
}

/// The steps of each stretch that a side's rows fill. Any row at all takes one, so that it shows.
fn filled(is_member: &[bool], edges: &[usize]) -> Vec<usize> {
    let steps = |ends: &[usize]| {
        let members = is_member[ends[0]..ends[1]].iter().filter(|&&is_member| is_member).count();
        let steps = (members as f64 / (ends[1] - ends[0]) as f64 * STEPS as f64).round() as usize;
        steps.max(usize::from(members > 0))
    };
    edges.windows(2).map(steps).collect()
}

impl Plot {
    /// A bar for each fold, showing its training and validation rows in order of time, by group, or as given.
    ///
    /// Of more than 20 folds it draws 20, spread evenly. Rows that change sides 100 times or more are binned.
    ///
    /// ```
    /// use heldout::{data::Structure, plot::Plot, prelude::*};
    ///
    /// let days = Structure::rows(365).with_times(1..=365)?;
    /// let svg = Plot::folds(&TimeWindows::expanding(5).folds(&days)?, &days)?.to_string();
    /// assert!(svg.contains("rows, in order of time"));
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folds do not [`verify`](Folds::verify) against `rows`.
    pub fn folds(folds: &Folds, rows: &Structure) -> Result<Self> {
        folds.verify(rows)?;
        let (order, label) = arranged(rows);
        let lanes = folds.len().min(MOST_FOLDS);
        let shown: Vec<usize> = (0..lanes).map(|lane| lane * (folds.len() - 1) / (lanes - 1).max(1)).collect();

        let (mut training, mut validation, mut is_binned) = (Vec::new(), Vec::new(), false);
        for (lane, &number) in shown.iter().enumerate() {
            let fold = folds.fold(number);
            let sides = [fold.training, fold.validation].map(|side| membership(&side, &order));
            let edges = runs(&sides).unwrap_or_else(|| {
                is_binned = true;
                (0..=MOST_STRETCHES).map(|stretch| stretch * rows.len() / MOST_STRETCHES).collect()
            });
            let [learnt, judged] = sides.map(|side| filled(&side, &edges));
            // Validation is drawn over the foot of a box that is as high as both sides together.
            let used: Vec<usize> = learnt.iter().zip(&judged).map(|(a, b)| (a + b).min(STEPS)).collect();
            let level = |steps: usize| lane as f64 + THICKNESS * (0.5 - steps as f64 / STEPS as f64);
            for (steps, corners) in [(used, &mut training), (judged, &mut validation)] {
                let mut start = 0;
                for run in steps.chunk_by(|a, b| a == b) {
                    if run[0] > 0 {
                        let (left, right) = (edges[start] as f64, edges[start + run.len()] as f64);
                        corners.extend([(left, level(0)), (right, level(run[0]))]);
                    }
                    start += run.len();
                }
            }
        }
        let layers = vec![
            Layer::new(Mark::Boxes, SKY, training).named("training"),
            Layer::new(Mark::Boxes, VERMILION, validation).named("validation"),
        ];
        let x = Axis::whole(label, [0.0, rows.len() as f64]);
        let y = Axis::of_names("fold", shown.iter().map(usize::to_string)).reversed();
        let notes = [
            (lanes < folds.len()).then(|| format!("Showing {lanes} of {}.", counted(folds.len(), "fold"))),
            is_binned.then(|| {
                format!("Rows are binned into {MOST_STRETCHES} stretches; a colour's height is its share of one.")
            }),
        ];
        let subtitle = format!("{}, {}", counted(rows.len(), "row"), folds.name());
        let plot = Self::new("Fold layout", subtitle, x, y, layers).with_notes(notes.into_iter().flatten());
        Ok(Self { height: (lanes as f64 * 56.0).min(plot.height.max(lanes as f64 * 18.0)), ..plot })
    }
}
