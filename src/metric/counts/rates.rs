//! The public face of each [`Rate`].

use std::ops::RangeInclusive;

use super::class_counts::{self, Counts};
use super::rate::{Formula, Rate};
use crate::data::{Classification, Structure};
use crate::error::Result;
use crate::metric::classes::{Scope, scoped_constructors};
use crate::metric::tally::scored_by_tallies;
use crate::metric::{Additive, Direction, Metric, Outcomes, SamplingForm, Tally};
use crate::split::Folds;

macro_rules! rates {
    ($($(#[$doc:meta])* $name:ident = $formula:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone)]
        pub struct $name(Rate);

        impl $name {
            scoped_constructors!("are true or predicted in some row of positive weight");

            /// The rate of the counts summed over the classes.
            pub fn micro_average() -> Self {
                Self::over(Scope::Micro)
            }

            /// Gives `value`, from 0 to 1, to a class whose denominator is zero.
            ///
            /// Without it that is an error, in an average too.
            pub fn if_undefined(self, value: f64) -> Self {
                Self(Rate { substitute: Some(value), ..self.0 })
            }

            fn over(scope: Scope) -> Self {
                Self(Rate { formula: $formula, scope, substitute: None })
            }
        }

        impl Metric<Classification> for $name {
            scored_by_tallies!(Classification);

            fn name(&self) -> String {
                self.0.name()
            }

            fn direction(&self) -> Direction {
                self.0.direction()
            }

            fn range(&self) -> RangeInclusive<f64> {
                0.0..=1.0
            }

            fn check_folds(&self, rows: &Structure, _: &Folds) -> Result<()> {
                self.0.check(rows.class_names()).map(drop)
            }

            fn sampling_form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
                self.0.sampling_form(outcomes)
            }
        }

        impl Additive<Classification> for $name {
            fn tally(&self, outcomes: &Outcomes<'_, Classification>) -> Result<Tally> {
                class_counts::tally(outcomes, &|| self.name())
            }

            fn finish(&self, tally: &Tally, classes: &[String]) -> Result<f64> {
                self.0.score(&Counts::of_each(&tally.0), classes)
            }
        }
    )+};
}

rates! {
    /// TP / (TP + FP): of the rows predicted positive, the share that are.
    #[doc(alias = "PositivePredictiveValue")]
    Precision = Formula::Precision;

    /// TP / (TP + FN): of the positive rows, the share that are found.
    #[doc(alias = "Sensitivity", alias = "TruePositiveRate")]
    Recall = Formula::Recall;

    /// TN / (TN + FP): of the negative rows, the share predicted negative.
    #[doc(alias = "TrueNegativeRate")]
    Specificity = Formula::Specificity;

    /// TN / (TN + FN): of the rows predicted negative, the share that are.
    NegativePredictiveValue = Formula::NegativePredictiveValue;

    /// FP / (FP + TN): of the negative rows, the share that raise a false alarm. The type I error rate.
    FalsePositiveRate = Formula::FalsePositiveRate;

    /// FN / (FN + TP): of the positive rows, the share that are missed. The type II error rate.
    FalseNegativeRate = Formula::FalseNegativeRate;

    /// TP / (TP + FP + FN): the overlap of the positive rows and those predicted so, over their union.
    #[doc(alias = "IntersectionOverUnion")]
    Jaccard = Formula::Jaccard;

    /// (1 + β²) TP / ((1 + β²) TP + β² FN + FP): a harmonic mean of precision and recall. β is 1 unless you set it.
    ///
    /// ```
    /// use heldout::metric::{FScore, Metric, Truth};
    ///
    /// let outcomes = Truth::labels([4, 4, 4, 2]).predicted([4, 2, 2, 2])?;
    /// assert_eq!(FScore::of(4).score(&outcomes)?, 0.5);
    /// assert_eq!(FScore::of(4).beta(2.0).name(), "F2 of 4");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    #[doc(alias = "F1", alias = "FBeta", alias = "FMeasure")]
    FScore = Formula::FScore { beta: 1.0 };
}

impl FScore {
    /// Makes recall `beta` times as important as precision.
    pub fn beta(self, beta: f64) -> Self {
        Self(Rate { formula: Formula::FScore { beta }, ..self.0 })
    }
}
