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
    /// A candidate was validated and chosen, but could not be fitted on all the rows.
    #[error("{name} was chosen with a validation score of {score}, and failed when refitted: {cause}")]
    RefitFailed { name: String, score: f64, cause: Box<Error> },
    /// Every candidate's score is infinitely bad.
    #[error("cannot rank by {metric}, which is infinite for every candidate: {advice}")]
    AllInfinite { metric: String, advice: &'static str },
    /// No candidate holds the bound of a [`Constrained`](crate::metric::Constrained) metric with a margin.
    /// `nearest` is the name of the one that comes nearest, its score, and that score less its margin.
    #[error(
        "no candidate keeps {constraint} within its bound of {bound} with a margin for new rows{}",
        name_nearest(nearest)
    )]
    BoundMissed { constraint: String, bound: f64, nearest: Option<(String, f64, f64)> },
    /// The validation rows cannot show how wide the margin of a bound must be.
    #[error("cannot tell whether new rows would meet the bound on {constraint}: {cause}")]
    NoMargin { constraint: String, cause: Box<Error> },
    /// A fold validates a class that it has no training row of, which makes every score infinite.
    #[error(
        "cannot rank by {metric}, which is infinite for every candidate: fold {fold} validates class {class:?} and trains on no row of it (the data has {rows}); merge or remove that class, or rank by `BrierScore` or `LogLoss::clipped`"
    )]
    ClassNotTrained { metric: String, class: String, fold: usize, rows: usize },
    /// The squares of the errors would overflow, or vanish.
    #[error("cannot rank by {metric}: the targets differ by {spread:.1e}, whose square is out of range; rescale them")]
    UnsquarableTargets { metric: String, spread: f64 },
    /// Thresholds change only the predicted classes, and the metric does not read those.
    #[error(
        "cannot rank thresholds by {metric}, which ignores the predicted classes; rank by a metric such as `FScore` or `CostMatrix`, and `report` this one"
    )]
    ThresholdsIgnored { metric: String },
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
    /// The training score was asked for of a blend, or of a winner with steps after the choice.
    #[error(
        "a blend, or a winner with a calibration, threshold or coverage, is scored from validation predictions and has no training score"
    )]
    OnlyValidated,
    /// The validation rows are too few to show where so many targets lie.
    #[error("a coverage of {coverage} needs at least {needed} validation rows of equal weight, and there are {found}")]
    TooFewToCover { coverage: f64, needed: usize, found: usize },
    /// No threshold has a score.
    #[error("cannot choose a threshold by {metric}: {cause}")]
    NoThreshold { metric: String, cause: Box<Error> },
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

fn name_nearest(nearest: &Option<(String, f64, f64)>) -> String {
    let Some((name, plain, cautious)) = nearest else { return ": it is undefined for all of them".to_owned() };
    format!(
        ": the nearest is {name}, with {plain:.3}, which may be {cautious:.3} on new rows; relax the bound, or get more rows"
    )
}

fn list_failures(failures: &[(String, Error)]) -> String {
    const SHOWN: usize = 5;
    let mut text = on_lines(failures.iter().take(SHOWN).map(|(name, cause)| format!("{name}: {cause}")));
    if failures.len() > SHOWN {
        text += &format!("\n  and {} more", failures.len() - SHOWN);
    }
    text
}
