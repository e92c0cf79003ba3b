/// The uncertainty of a score cannot be estimated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum StatsError {
    /// There are too few independent rows, groups, times or folds to show any spread.
    #[error("cannot estimate uncertainty from so few {what}: it takes at least {needed}, not {found}")]
    TooFew { what: &'static str, found: usize, needed: usize },
    /// A score is infinite.
    #[error("cannot estimate the uncertainty of an infinite {metric}")]
    Infinite { metric: String },
    /// The metric has a value on all the rows, but too seldom on a resample of them.
    #[error("cannot estimate the uncertainty of {metric}: it is undefined once a few rows are left out")]
    Fragile { metric: String },
}
