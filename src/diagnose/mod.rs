//! What the scores mean: verdicts, curves, bias and variance, importance, segments, checks against chance, and leaks.
//!
//! These are the results of methods of [`Selection`](crate::select::Selection) and [`Report`](crate::test_set::Report).

mod audit;
mod bias_variance;
mod donors;
mod fit_verdict;
mod grid_edge;
mod importance;
mod learning_curve;
mod memorisation;
mod permutation;
mod plain_loss;
mod reading;
mod refits;
mod segment_values;
mod segments;
mod validation_curve;
mod verdict;

pub use audit::{Audit, Drift, ExactFormula, HiddenGroups, TellingFeature, TestTwins, Twins};
pub use bias_variance::BiasVariance;
pub use fit_verdict::FitVerdict;
pub use grid_edge::{GridEdge, GridEnd};
pub use importance::{Importance, Importances};
pub use learning_curve::{LearningCurve, LearningPoint};
pub use memorisation::Memorisation;
pub use permutation::{PermutationTest, Rearrangement};
pub use segment_values::SegmentValues;
pub use segments::{Segment, Segments};
pub use validation_curve::{ValidationCurve, ValidationPoint};

pub(crate) use audit::{Hints, MOST_CELLS, drift, keep_twins_together, test_twins, twins_among};
pub(crate) use reading::Reading;
#[cfg(feature = "plot")]
pub(crate) use refits::{Predicted, Refits};
