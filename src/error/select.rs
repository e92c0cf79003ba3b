use super::Error;
use crate::text::on_lines;

/// No model could be chosen.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum SelectError {
    /// The selector has nothing to choose from.
    #[error("there are no candidates; add some with `candidate` or `candidates`")]
    NoCandidates,
    /// Every candidate failed. `failures` holds each one's name and cause.
    #[error("no candidate could be scored{}", list_failures(failures))]
    AllFailed { failures: Vec<(String, Error)> },
    /// The winner was validated, but could not be fitted on all the rows.
    #[error("the winner, {name}, failed when refitted: {cause}")]
    RefitFailed { name: String, cause: Box<Error> },
    /// `keep_fitted` was set, and there is more than one fitted model per candidate.
    #[error(
        "cannot keep the fitted model of {folds} folds; `keep_fitted` needs a single validation set, such as `Holdout`"
    )]
    KeepNeedsOneFold { folds: usize },
    /// A score was asked for under a metric that the selector was not given.
    #[error("{metric} was not scored; add it with `report`")]
    MetricNotScored { metric: String },
    /// Results for single rows were asked for, and were not kept.
    #[error("predictions are not kept for this many rows; ask for them with `keep_predictions`")]
    PredictionsNotKept,
    /// Training scores were asked for, and were switched off.
    #[error("training scores are switched off")]
    NoTrainingScores,
    /// A row of another selection's ranking was given.
    #[error("{name} is not a row of this selection's ranking")]
    NotRanked { name: String },
    /// A rule returned no candidate.
    #[error("the rule chose no candidate")]
    NothingChosen,
    /// The simplest candidate was asked for, and the model states no complexity.
    #[error("{name} states no complexity, so none is simpler; state it with `Description::with_complexity`")]
    NoComplexity { name: String },
}

fn list_failures(failures: &[(String, Error)]) -> String {
    const SHOWN: usize = 5;
    let mut text = on_lines(failures.iter().take(SHOWN).map(|(name, cause)| format!("{name}: {cause}")));
    if failures.len() > SHOWN {
        text += &format!("\n  and {} more", failures.len() - SHOWN);
    }
    text
}
