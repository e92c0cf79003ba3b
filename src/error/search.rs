/// A search cannot be set up, or it stopped with nothing to show.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum SearchError {
    /// A list or range of a search space is not valid.
    #[error("cannot search over {name}: {reason}")]
    InvalidSpace { name: String, reason: String },
    /// A grid was asked of a continuous range.
    #[error("{name} is continuous, so it has no grid; use `linear_steps` or `log_steps`, or `Search::random`")]
    ContinuousGrid { name: String },
    /// There are more candidates than one selection takes.
    #[error("cannot score {found} candidates; the limit is {limit}, so sample them with `Search::random`")]
    TooManyCandidates { found: u128, limit: usize },
    /// Racing has no fold to save, or halving would take a sample for every row.
    #[error("{method} cannot use {folds}; use `KFold`")]
    UnsuitableFolds { method: &'static str, folds: String },
    /// A Bayesian search has only its first candidates at the start.
    #[error(
        "{method} needs all the candidates at the start; use `Search::random`, or leave it out and race the Bayesian search"
    )]
    NeedsAllCandidates { method: &'static str },
    /// The budget does not pay for one candidate.
    #[error("a budget of {fits} fits cannot score one candidate on {folds} folds; allow at least {folds}")]
    BudgetTooSmall { fits: usize, folds: usize },
    /// Racing or halving left too few results of the candidates that it dropped to repeat its choice.
    #[error(
        "cannot correct the score for a choice in which racing or halving dropped {dropped} of the candidates; use the test set or nested cross-validation"
    )]
    ChosenAmongDropped { dropped: usize },
    /// The run was cancelled too early to have a result.
    #[error("cancelled before any candidate was scored on every fold")]
    Cancelled,
}
