/// The first [conformance](crate::conformance) check that something failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{subject} fails the check that {check}: {detail}")]
#[non_exhaustive]
pub struct ConformanceError {
    /// The name of what was checked.
    pub subject: String,
    /// The rule that it broke.
    pub check: Check,
    /// What was seen.
    pub detail: String,
}

/// A rule that a model, family, metric or cross-validator must keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Check {
    /// Names are not empty, do not change, and differ between the members of a family.
    #[error("names are stable and distinct")]
    Names,
    /// Predictions are finite and one per row, scores lie in their range, and folds keep their sides apart.
    #[error("its results are valid")]
    ValidResults,
    /// Nothing carries over from one call to the next, and any randomness is seeded.
    #[error("the same input gives the same result")]
    Repeatable,
    /// A prediction does not depend on the rows predicted with it, nor a score on the order of the rows.
    #[error("the order and company of rows do not matter")]
    RowOrder,
    /// A classifier predicts the same classes whether or not scores are wanted.
    #[error("asking for scores changes no class")]
    OptionalScores,
    /// Only the ratios of weights matter. A fit ignores rows of weight zero, and a score counts a weight as copies.
    #[error("it obeys weights")]
    Weights,
    /// A class that is absent from training keeps its code and its column, and is not predicted.
    #[error("class codes do not shift when a class is absent")]
    AbsentClass,
    /// One, two or three rows give a result or an error.
    #[error("it does not panic on few rows")]
    FewRows,
    /// Members fitted and predicted together, in any order, equal members fitted alone.
    #[error("shared work equals separate fits")]
    SharedWork,
    /// What is saved is all that the model predicts from, and the loader knows its types.
    #[error("it predicts the same after saving and loading")]
    Saving,
    /// Right predictions do not score worse than wrong ones.
    #[error("its direction is right")]
    Direction,
    /// A metric gives the same score from no more than it says that it needs.
    #[error("it declares what it needs")]
    Needs,
    /// Tallies of parts merge to the score of the whole.
    #[error("tallies agree with the score")]
    Tallies,
    /// There is one loss per row, and the score worsens as their mean grows.
    #[error("row losses agree with the score")]
    RowLosses,
    /// A cross-validator keeps groups whole and trains on the past, or refuses such rows.
    #[error("it obeys or refuses groups and times")]
    Structure,
}
