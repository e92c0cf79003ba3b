//! What happens to one class's rates as the threshold on its score falls.

use super::ranked::{Sides, Step};
use crate::data::{Classification, Label, label_name};
use crate::error::Result;
use crate::metric::{Outcomes, class_code};

/// The true positive rate against the false positive rate, from (0, 0) to (1, 1).
///
/// After the origin, whose threshold is infinite, there is a point for each distinct score from the highest down. It
/// is for the rule that predicts the class where the score is at least that threshold.
///
/// ```
/// use heldout::metric::{RocCurve, Truth};
///
/// let outcomes = Truth::labels([0, 1, 1]).scores_of(1, &[0.5, 0.5, 0.9])?;
/// let curve = RocCurve::new(&outcomes, 1)?;
/// assert_eq!(curve.false_positive_rates(), [0.0, 0.0, 1.0]);
/// assert_eq!(curve.true_positive_rates(), [0.0, 0.5, 1.0]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct RocCurve {
    class: String,
    thresholds: Vec<f64>,
    false_positive_rates: Vec<f64>,
    true_positive_rates: Vec<f64>,
}

/// `part` as a share of `whole`, which was summed in another order.
fn share(part: f64, whole: f64) -> f64 {
    (part / whole).min(1.0)
}

/// Makes rates that should rise to 1 do so exactly, where sums of weights were rounded.
fn settle(rates: &mut [f64]) {
    let mut highest = 0.0;
    for rate in rates.iter_mut() {
        highest = rate.max(highest);
        *rate = highest;
    }
    rates.iter_mut().rev().take_while(|rate| **rate == highest).for_each(|rate| *rate = 1.0);
}

impl RocCurve {
    /// The curve of the class with this label against the rest.
    ///
    /// # Errors
    /// If there is no such class, it has no scores, or no row or every row has it.
    pub fn new(outcomes: &Outcomes<'_, Classification>, class: impl Label) -> Result<Self> {
        Self::of_name(outcomes, label_name(&class))
    }

    fn of_name(outcomes: &Outcomes<'_, Classification>, class: String) -> Result<Self> {
        let ranked =
            Sides::Both.rank(outcomes, class_code(&class, outcomes.classes())?, &|| "the ROC curve".to_owned())?;
        let total = ranked.total();
        let [thresholds, mut false_positive_rates, mut true_positive_rates] =
            ranked.columns(Some([f64::INFINITY, 0.0, 0.0]), |Step { score, reached, .. }| {
                [score, share(reached.negative, total.negative), share(reached.positive, total.positive)]
            });
        settle(&mut false_positive_rates);
        settle(&mut true_positive_rates);
        Ok(Self { class, thresholds, false_positive_rates, true_positive_rates })
    }

    /// The positive class.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Each point's threshold, falling.
    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    /// Each point's FP / (FP + TN): the horizontal axis.
    pub fn false_positive_rates(&self) -> &[f64] {
        &self.false_positive_rates
    }

    /// Each point's TP / (TP + FN): the vertical axis.
    pub fn true_positive_rates(&self) -> &[f64] {
        &self.true_positive_rates
    }

    /// The area under the straight lines between the points, which is [`RocAuc`](super::RocAuc).
    pub fn area(&self) -> f64 {
        let sides = self.false_positive_rates.windows(2).zip(self.true_positive_rates.windows(2));
        sides.map(|(x, y)| (x[1] - x[0]) * y[0].midpoint(y[1])).sum()
    }
}

/// Precision against recall, with a point for each distinct score from the highest down.
///
/// A point is for the rule that predicts the class where the score is at least its threshold. There is none for
/// predicting no row, where precision is undefined.
#[derive(Debug, Clone, PartialEq)]
pub struct PrecisionRecallCurve {
    class: String,
    thresholds: Vec<f64>,
    precisions: Vec<f64>,
    recalls: Vec<f64>,
}

impl PrecisionRecallCurve {
    /// The curve of the class with this label against the rest.
    ///
    /// # Errors
    /// If there is no such class, it has no scores, or no row has it.
    pub fn new(outcomes: &Outcomes<'_, Classification>, class: impl Label) -> Result<Self> {
        Self::of_name(outcomes, label_name(&class))
    }

    fn of_name(outcomes: &Outcomes<'_, Classification>, class: String) -> Result<Self> {
        let name = || "the precision-recall curve".to_owned();
        let ranked = Sides::Positives.rank(outcomes, class_code(&class, outcomes.classes())?, &name)?;
        let positives = ranked.total().positive;
        let [thresholds, precisions, mut recalls] = ranked.columns(None, |Step { score, reached, .. }| {
            [score, reached.positive / reached.total(), share(reached.positive, positives)]
        });
        settle(&mut recalls);
        Ok(Self { class, thresholds, precisions, recalls })
    }

    /// The positive class.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Each point's threshold, falling.
    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    /// Each point's TP / (TP + FP): the vertical axis.
    pub fn precisions(&self) -> &[f64] {
        &self.precisions
    }

    /// Each point's TP / (TP + FN), rising to 1: the horizontal axis.
    pub fn recalls(&self) -> &[f64] {
        &self.recalls
    }

    /// The area under the steps that end at the points, which is [`AveragePrecision`](super::AveragePrecision).
    pub fn area(&self) -> f64 {
        let earlier = std::iter::once(&0.0).chain(&self.recalls);
        let gains = self.recalls.iter().zip(earlier).map(|(recall, earlier)| recall - earlier);
        gains.zip(&self.precisions).map(|(gain, precision)| gain * precision).sum()
    }
}
