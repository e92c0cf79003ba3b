//! What the scores mean: curves, bias and variance, checks against chance, and leaks.
//!
//! These are the results of methods of [`Selection`](crate::select::Selection) and [`Report`](crate::test_set::Report).

mod audit;
mod bias_variance;
mod chance;
mod learning_curve;
mod nested;
mod plain_loss;
mod validation_curve;

pub use audit::{Audit, Drift, ExactFormula, HiddenGroups, TellingFeature, TestTwins, Twins};
pub use bias_variance::BiasVariance;
pub use chance::{Memorisation, PermutationTest, Rearrangement};
pub use learning_curve::{LearningCurve, LearningPoint};
pub use nested::FittedSelector;
pub use validation_curve::{ValidationCurve, ValidationPoint};

pub(crate) use audit::{drift, test_twins};
