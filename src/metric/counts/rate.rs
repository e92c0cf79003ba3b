//! Ratios of one class's counts, and their averages over classes.

use super::class_counts::Counts;
use crate::data::Classification;
use crate::error::{MetricError, OutOfRange, Result};
use crate::metric::classes::Scope;
use crate::metric::sampling_form::trials;
use crate::metric::{Direction, Outcomes, SamplingForm};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Formula {
    Precision,
    Recall,
    Specificity,
    NegativePredictiveValue,
    FalsePositiveRate,
    FalseNegativeRate,
    Jaccard,
    FScore { beta: f64 },
}

impl Formula {
    /// The rate is part / (part + rest).
    fn part_and_rest(self, counts: &Counts) -> (f64, f64) {
        let Counts { true_positives, false_negatives, false_positives, true_negatives } = *counts;
        match self {
            Self::Precision => (true_positives, false_positives),
            Self::Recall => (true_positives, false_negatives),
            Self::Specificity => (true_negatives, false_positives),
            Self::NegativePredictiveValue => (true_negatives, false_negatives),
            Self::FalsePositiveRate => (false_positives, true_negatives),
            Self::FalseNegativeRate => (false_negatives, true_positives),
            Self::Jaccard => (true_positives, false_negatives + false_positives),
            Self::FScore { beta } => {
                let (on_misses, on_alarms) = (1.0 / (1.0 + beta.powi(-2)), 1.0 / (1.0 + beta.powi(2)));
                (true_positives, on_misses * false_negatives + on_alarms * false_positives)
            }
        }
    }

    pub fn value(self, counts: &Counts) -> Option<f64> {
        let (part, rest) = self.part_and_rest(counts);
        (part + rest > 0.0).then(|| part / (part + rest))
    }

    fn name(self) -> String {
        match self {
            Self::Precision => "precision".to_owned(),
            Self::Recall => "recall".to_owned(),
            Self::Specificity => "specificity".to_owned(),
            Self::NegativePredictiveValue => "negative predictive value".to_owned(),
            Self::FalsePositiveRate => "false positive rate".to_owned(),
            Self::FalseNegativeRate => "false negative rate".to_owned(),
            Self::Jaccard => "Jaccard index".to_owned(),
            Self::FScore { beta } => format!("F{beta}"),
        }
    }

    /// Why the denominator is zero, to be followed by the class.
    fn emptiness(self) -> &'static str {
        match self {
            Self::Precision => "no row is predicted as",
            Self::Recall | Self::FalseNegativeRate => "no row truly is",
            Self::Specificity | Self::FalsePositiveRate => "every row truly is",
            Self::NegativePredictiveValue => "every row is predicted as",
            Self::Jaccard | Self::FScore { .. } => "no row is, or is predicted as,",
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Rate {
    pub formula: Formula,
    pub scope: Scope,
    /// The value of a class whose denominator is zero.
    pub substitute: Option<f64>,
}

impl Rate {
    pub fn name(&self) -> String {
        let substitute = self.substitute.map(|value| format!(", {value} if undefined")).unwrap_or_default();
        format!("{} {}{substitute}", self.formula.name(), self.scope)
    }

    pub fn direction(&self) -> Direction {
        match self.formula {
            Formula::FalsePositiveRate | Formula::FalseNegativeRate => Direction::Minimise,
            _ => Direction::Maximise,
        }
    }

    /// Checks the parameters, and returns the code of the one class, if the rate is of one class.
    pub fn check(&self, classes: &[String]) -> Result<Option<u32>> {
        if let Formula::FScore { beta } = self.formula {
            OutOfRange::check_positive("beta", beta)?;
        }
        if let Some(value) = self.substitute {
            OutOfRange::check_share("the substitute", value)?;
        }
        Ok(self.scope.class(classes)?)
    }

    pub fn score(&self, counts: &[Counts], classes: &[String]) -> Result<f64> {
        let named = self.check(classes)?;
        let occurring = || counts.iter().enumerate().filter(|(_, counts)| counts.occurs());
        let (first, _) = occurring().next().ok_or_else(|| MetricError::no_weight(self.name()))?;
        let value = |counts: &Counts, class: usize| {
            self.formula.value(counts).or(self.substitute).ok_or_else(|| {
                let (cause, class) = (self.formula.emptiness(), &classes[class]);
                MetricError::undefined(self.name(), format!("{cause} {class:?}; `if_undefined` sets a substitute"))
            })
        };
        let of_class = |class: usize| value(&counts[class], class);
        Ok(match named {
            Some(class) => of_class(class as usize)?,
            // Summed counts have an empty denominator only if a single class occurs.
            None if self.scope == Scope::Micro => {
                value(&occurring().fold(Counts::default(), |sum, (_, counts)| sum.plus(counts)), first)?
            }
            None => (self.scope.average(occurring().map(|(class, counts)| (class, counts.support())), of_class)?)
                .ok_or_else(|| MetricError::no_weight(self.name()))?,
        })
    }

    pub fn sampling_form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
        let Ok(Some(class)) = self.check(outcomes.classes()) else { return SamplingForm::Other };
        let trials_of = |formula: Formula| {
            trials(outcomes, |truth, predicted| {
                let cell = |is: bool, is_predicted: bool| {
                    f64::from((truth == class, predicted == class) == (is, is_predicted))
                };
                let row = Counts {
                    true_positives: cell(true, true),
                    false_negatives: cell(true, false),
                    false_positives: cell(false, true),
                    true_negatives: cell(false, false),
                };
                formula.value(&row).map(|value| value > 0.0)
            })
        };
        match self.formula {
            Formula::FScore { beta: 1.0 } => SamplingForm::F1(trials_of(Formula::Jaccard)),
            Formula::FScore { .. } => SamplingForm::Other,
            formula => SamplingForm::Proportion(trials_of(formula)),
        }
    }
}
