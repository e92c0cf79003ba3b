use super::ranked::Ranked;
use crate::data::{Classification, Label, label_name};
use crate::error::{MetricError, OutOfRange, Result};
use crate::metric::{Outcomes, class_code};
use crate::numeric::sum;

const NAME: &str = "the calibration curve";
const MOST_BINS: usize = 1_000_000;

/// How a [`CalibrationCurve`] groups probabilities: into 1 to 1,000,000 bins, each holding its upper edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bins {
    /// This many bins of equal width.
    Uniform(usize),
    /// This many bins of about equal weight. Equal probabilities share a bin.
    Quantile(usize),
}

/// How often a class is true, against the probability that it was given. A calibrated model follows the diagonal.
///
/// There is a point for each bin that holds a row, from the lowest probabilities up.
///
/// ```
/// use heldout::metric::{Bins, CalibrationCurve, Truth};
///
/// let outcomes = Truth::labels([0, 0, 1, 1]).probabilities_of(1, &[0.25, 0.75, 0.75, 0.75])?;
/// let curve = CalibrationCurve::new(&outcomes, 1, Bins::Uniform(2))?;
/// assert_eq!(curve.mean_probabilities(), [0.25, 0.75]);
/// assert_eq!(curve.observed_shares(), [0.0, 2.0 / 3.0]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "ReliabilityDiagram")]
pub struct CalibrationCurve {
    class: String,
    mean_probabilities: Vec<f64>,
    observed_shares: Vec<f64>,
    weights: Vec<f64>,
}

impl CalibrationCurve {
    /// The curve of the class with this label.
    ///
    /// # Errors
    /// If there is no such class, there are no probabilities, or the number of bins is out of range.
    pub fn new(outcomes: &Outcomes<'_, Classification>, class: impl Label, bins: Bins) -> Result<Self> {
        Self::of_name(outcomes, label_name(&class), bins)
    }

    fn of_name(outcomes: &Outcomes<'_, Classification>, class: String, bins: Bins) -> Result<Self> {
        let (Bins::Uniform(count) | Bins::Quantile(count)) = bins;
        OutOfRange::check("the number of bins", count as f64, (1..=MOST_BINS).contains(&count), "from 1 to 1000000")?;
        let (code, truth) = (class_code(&class, outcomes.classes())?, outcomes.truth());
        let missing = || MetricError::MissingScores { metric: NAME.to_owned(), needed: "class probabilities" };
        let probabilities = outcomes.probabilities().ok_or_else(missing)?;
        let probabilities = probabilities.column(code as usize);
        let edges = match bins {
            Bins::Uniform(_) => (1..count).map(|edge| edge as f64 / count as f64).collect(),
            Bins::Quantile(_) => quantile_edges(outcomes, code, count)?,
        };
        let sums = sum::histogram(outcomes.len(), outcomes.weights(), 3 * count, |sums, row, weight| {
            let probability = probabilities[row];
            let bin = &mut sums[3 * edges.partition_point(|&edge| edge < probability)..][..3];
            bin[0] += weight;
            bin[1] += weight * probability;
            bin[2] += weight * f64::from(truth[row] == code);
        });
        let column = |value: fn(&[f64]) -> f64| sums.chunks_exact(3).filter(|bin| bin[0] > 0.0).map(value).collect();
        Ok(Self {
            class,
            mean_probabilities: column(|bin| bin[1] / bin[0]),
            observed_shares: column(|bin| bin[2] / bin[0]),
            weights: column(|bin| bin[0]),
        })
    }

    /// The class whose probability is judged.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Each bin's mean probability: the horizontal axis.
    pub fn mean_probabilities(&self) -> &[f64] {
        &self.mean_probabilities
    }

    /// The share of each bin's rows that have the class: the vertical axis.
    pub fn observed_shares(&self) -> &[f64] {
        &self.observed_shares
    }

    /// The number, or weight, of each bin's rows.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }
}

/// The upper edges of all bins but the last. Without weights, edge q is the probability at position ⌊q (rows − 1)⌋.
fn quantile_edges(outcomes: &Outcomes<'_, Classification>, class: u32, bins: usize) -> Result<Vec<f64>> {
    let ranked = Ranked::new(outcomes, class, &|| NAME.to_owned())?;
    let total = ranked.total().total();
    let rows = outcomes.rows_with_weight().count();
    let span = total - total / rows as f64;
    // The number of edges that lie under a probability with this much weight below it.
    let edges_under = |below: f64| ((below * bins as f64 / span).ceil() - 1.0).clamp(0.0, (bins - 1) as f64);
    let edges = ranked.filter_map(|step| {
        let below = total - step.reached.total();
        (edges_under(below) < edges_under(below + step.own.total())).then_some(step.score)
    });
    Ok(edges.into_iter().flatten().rev().take(bins - 1).collect())
}
