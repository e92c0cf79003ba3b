//! Three sums per class, which serve every count metric without a matrix of classes × classes.

use crate::data::Classification;
use crate::error::Result;
use crate::metric::{Outcomes, Tally};
use crate::numeric::sum;

/// The weights of the rows, with one class taken as positive.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    pub true_positives: f64,
    pub false_negatives: f64,
    pub false_positives: f64,
    pub true_negatives: f64,
}

impl Counts {
    /// The weight of the rows that truly have the class.
    pub fn support(&self) -> f64 {
        self.true_positives + self.false_negatives
    }

    /// The weight of the rows that are predicted to have it.
    pub fn predicted(&self) -> f64 {
        self.true_positives + self.false_positives
    }

    /// The weight of the rows that truly have another.
    pub fn negatives(&self) -> f64 {
        self.true_negatives + self.false_positives
    }

    /// The weight of the rows that are predicted to have another.
    pub fn predicted_negatives(&self) -> f64 {
        self.true_negatives + self.false_negatives
    }

    pub fn occurs(&self) -> bool {
        self.support() > 0.0 || self.predicted() > 0.0
    }

    pub fn plus(self, other: &Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_negatives: self.false_negatives + other.false_negatives,
            false_positives: self.false_positives + other.false_positives,
            true_negatives: self.true_negatives + other.true_negatives,
        }
    }

    /// Each class's counts, from its three sums in a [`tally`].
    pub fn of_each(sums: &[f64]) -> Vec<Self> {
        let (sums, _) = sums.as_chunks::<3>();
        let negatives = sums_of_others(sums.iter().map(|[hits, missed, _]| hits + missed));
        let not_predicted = sums_of_others(sums.iter().map(|[hits, _, alarms]| hits + alarms));
        let counts = |(class, &[true_positives, false_negatives, false_positives]): (usize, &[f64; 3])| {
            // Subtracting from the smaller margin cancels least, and gives exactly 0 where that margin is empty.
            let true_negatives = match negatives[class] <= not_predicted[class] {
                true => negatives[class] - false_positives,
                false => not_predicted[class] - false_negatives,
            };
            Self { true_positives, false_negatives, false_positives, true_negatives: true_negatives.max(0.0) }
        };
        sums.iter().enumerate().map(counts).collect()
    }
}

/// For each value, the sum of all the others, without a subtraction.
fn sums_of_others(values: impl DoubleEndedIterator<Item = f64> + Clone) -> Vec<f64> {
    let sum_before = |sum: &mut f64, value: f64| Some(std::mem::replace(sum, *sum + value));
    let after: Vec<f64> = values.clone().rev().scan(0.0, sum_before).collect();
    values.scan(0.0, sum_before).zip(after.iter().rev()).map(|(before, after)| before + after).collect()
}

/// Each class's true positives, false negatives and false positives. `metric` names the caller in an error.
pub(super) fn tally(outcomes: &Outcomes<'_, Classification>, metric: &dyn Fn() -> String) -> Result<Tally> {
    let (truth, predicted) = (outcomes.truth(), outcomes.predicted_for(metric)?);
    let add = |sums: &mut [f64], row: usize, weight: f64| {
        // Mistakes come at random, so a branch on them would be mispredicted.
        let is_wrong = truth[row] != predicted[row];
        sums[3 * truth[row] as usize + usize::from(is_wrong)] += weight;
        sums[3 * predicted[row] as usize + 2] += f64::from_bits(weight.to_bits() * u64::from(is_wrong));
    };
    Ok(Tally(sum::histogram(outcomes.len(), outcomes.weights(), 3 * outcomes.classes().len(), add)))
}
