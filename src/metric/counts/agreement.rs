//! Scores of all classes at once that allow for unequal class sizes.

use super::class_counts::{self, Counts};
use super::rate::Formula;
use crate::data::Classification;
use crate::error::{MetricError, Result};
use crate::metric::tally::additive_metric;
use crate::metric::{Additive, Metric, Outcomes, Tally};
use crate::numeric::sum;

/// Each class's counts as shares of all rows, so that their products neither overflow nor underflow; and the total.
fn shares(metric: &dyn Metric<Classification>, sums: &[f64]) -> Result<(Vec<Counts>, f64)> {
    let total: f64 = sums.chunks_exact(3).map(|class| class[0] + class[1]).sum();
    if total == 0.0 {
        return Err(MetricError::no_weight(metric.name()).into());
    }
    Ok((Counts::of_each(&sums.iter().map(|sum| sum / total).collect::<Vec<_>>()), total))
}

/// The mean recall of the classes that have true rows. Guessing scores 1 / classes, however unequal they are.
#[derive(Debug, Clone, Copy)]
pub struct BalancedAccuracy;

additive_metric!(Classification: BalancedAccuracy, |_| "balanced accuracy", Maximise, 0.0..=1.0);

impl Additive<Classification> for BalancedAccuracy {
    fn tally(&self, outcomes: &Outcomes<'_, Classification>) -> Result<Tally> {
        class_counts::tally(outcomes, &|| self.name())
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        let recalls: Vec<f64> =
            Counts::of_each(&tally.0).iter().filter_map(|class| Formula::Recall.value(class)).collect();
        if recalls.is_empty() {
            return Err(MetricError::no_weight(self.name()).into());
        }
        Ok(sum::total(&recalls) / recalls.len() as f64)
    }
}

/// The correlation of the true and predicted classes, from −1 to 1.
///
/// With two classes it is (TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)). It is undefined if the truth
/// or the prediction is constant.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "MCC")]
pub struct MatthewsCorrelation;

additive_metric!(Classification: MatthewsCorrelation, |_| "Matthews correlation", Maximise, -1.0..=1.0);

impl Additive<Classification> for MatthewsCorrelation {
    fn tally(&self, outcomes: &Outcomes<'_, Classification>) -> Result<Tally> {
        class_counts::tally(outcomes, &|| self.name())
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        let (classes, _) = shares(self, &tally.0)?;
        // Covariances of the one-hot codes, summed over the classes.
        let sum = |term: fn(&Counts) -> f64| classes.iter().map(term).sum::<f64>();
        let of_both = sum(|c| c.true_positives * c.true_negatives - c.false_positives * c.false_negatives);
        let (of_truth, of_predicted) =
            (sum(|c| c.support() * c.negatives()), sum(|c| c.predicted() * c.predicted_negatives()));
        for (variance, side) in [(of_truth, "true"), (of_predicted, "predicted")] {
            if variance == 0.0 {
                return Err(MetricError::undefined(self.name(), format!("every row has the same {side} class")).into());
            }
        }
        Ok((of_both / (of_truth * of_predicted).sqrt()).clamp(-1.0, 1.0))
    }
}

/// 1 − the disagreement of truth and prediction / the disagreement expected if they were independent.
///
/// The weighted forms suit ordered classes. They measure distance in positions among the classes, which are sorted
/// by label. So use numbers or an enum, and not words such as "low" and "high". A grade that no row has takes no
/// position, unless [`Truth::with_classes`](crate::metric::Truth::with_classes) lists it.
///
/// It is undefined if only one class is ever true or predicted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CohensKappa {
    /// Every mistake counts 1.
    Plain,
    /// A mistake counts the distance between the two classes.
    Linear,
    /// A mistake counts the square of that distance.
    Quadratic,
}

additive_metric!(Classification: CohensKappa, |kappa| kappa.title(), Maximise, -1.0..=1.0);

impl CohensKappa {
    fn title(self) -> &'static str {
        match self {
            Self::Plain => "Cohen's kappa",
            Self::Linear => "Cohen's kappa (linear)",
            Self::Quadratic => "Cohen's kappa (quadratic)",
        }
    }

    fn disagreement(self, truth: u32, predicted: u32) -> f64 {
        let distance = f64::from(truth.abs_diff(predicted));
        match self {
            Self::Plain => distance.min(1.0),
            Self::Linear => distance,
            Self::Quadratic => distance * distance,
        }
    }

    /// Σᵢⱼ true shareᵢ × predicted shareⱼ × disagreement(i, j), in one pass each way.
    fn expected(self, classes: &[Counts]) -> f64 {
        let with_earlier = |classes: &mut dyn Iterator<Item = &Counts>| {
            // Of the predicted share of the classes passed: its sum, and its sums × distance and × distance².
            let (mut share, mut by_distance, mut by_square, mut expected) = (0.0, 0.0, 0.0, 0.0);
            for class in classes {
                expected += class.support() * [share, by_distance, by_square][self as usize];
                share += class.predicted();
                by_square += 2.0 * by_distance + share;
                by_distance += share;
            }
            expected
        };
        with_earlier(&mut classes.iter()) + with_earlier(&mut classes.iter().rev())
    }
}

impl Additive<Classification> for CohensKappa {
    fn tally(&self, outcomes: &Outcomes<'_, Classification>) -> Result<Tally> {
        let mut tally = class_counts::tally(outcomes, &|| self.name())?;
        let each = sum::pairwise(outcomes.truth(), outcomes.predicted(), |truth, predicted| {
            self.disagreement(truth, predicted)
        });
        tally.0.push(sum::weighted_sums(outcomes.len(), outcomes.weights(), &each)[0]);
        Ok(tally)
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        let (observed, sums) = tally.0.split_last().ok_or_else(|| MetricError::no_weight(self.name()))?;
        let (classes, total) = shares(self, sums)?;
        match self.expected(&classes) {
            0.0 => Err(MetricError::undefined(self.name(), "only one class is ever true or predicted").into()),
            expected => Ok(1.0 - observed / total / expected),
        }
    }
}
