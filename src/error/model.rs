/// A model could not fit or predict.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum ModelError {
    /// A setting for classes was used on a numeric target.
    #[error("{setting} applies to classes only; leave it out for regression")]
    NeedsClasses { setting: &'static str },
    /// A setting for numeric targets was used on classes.
    #[error("{setting} applies to regression only; leave it out for classes")]
    NeedsValues { setting: &'static str },
    /// A column was to move the prediction one way, which has no meaning there.
    #[error("the prediction cannot be monotone in {column:?}, since {reason}")]
    NotMonotone { column: String, reason: &'static str },
    /// The Poisson objective met a target below zero.
    #[error("the Poisson objective needs targets of 0 or more, and that of row {row} is {value}")]
    NegativeTarget { row: usize, value: f64 },
    /// A target has no logarithm.
    #[error("the target of row {row} is {value}, and `LogTarget` needs it above {}; give it a `shift` above {}", 0.0 - shift, 0.0 - value)]
    NoLogarithm { row: usize, value: f64, shift: f64 },
    /// The exponential of a predicted logarithm does not fit in an `f64`.
    #[error(
        "the model predicted a logarithm of {logarithm} for row {row}, which overflows; look there for a feature far beyond the training rows"
    )]
    LogarithmTooLarge { row: usize, logarithm: f64 },
    /// The training rows have no inner split to stop early on.
    #[error("boosting cannot hold out training rows to stop early on ({cause}); give it a number of `rounds`")]
    CannotStopEarly { cause: String },
    /// A forest has no honest out-of-bag score.
    #[error("there is no out-of-bag score, since {reason}; use `cross_validate`")]
    NoOutOfBag { reason: &'static str },
    /// A hyperplane separates classes, so the likelihood has no maximum.
    #[error("the features separate classes exactly, so the coefficients grow without limit; use a penalty above 0")]
    Separable,
    /// The run was cancelled during the fit.
    #[error("the fit was cancelled")]
    Cancelled,
    /// The job is past a stated limit.
    #[error("cannot fit {found} {what}; the limit is {limit}")]
    TooLarge { what: &'static str, found: usize, limit: usize },
    /// There are fewer training rows than the model needs.
    #[error("{model} needs at least {needed} training rows, and has {found}")]
    TooFewRows { model: String, needed: usize, found: usize },
    /// The solver stopped short of the solution.
    #[error("{solver} did not converge in {iterations} iterations; {advice}")]
    NotConverged { solver: &'static str, iterations: usize, advice: &'static str },
    /// The loss grew under gradient descent.
    #[error("gradient descent diverged at step {step} with rate {rate}; use a smaller rate, or the default")]
    Diverged { step: usize, rate: f64 },
    /// Sums of the data do not fit in an `f64`.
    #[error("the data is too large in magnitude to fit; rescale it")]
    Overflow,
    /// The rows have weights that the model does not say it uses.
    #[error(
        "the rows have weights, which {model} would ignore; if it reads `Rows::weights`, say so with `Description::uses_weights`, or else wrap it in `Unweighted`"
    )]
    IgnoresWeights { model: String },
    /// The rows have weights, and the other library's model takes none.
    #[error("the rows have weights, which the adapter of {model} cannot pass on; wrap it in `Unweighted`")]
    WeightsNotPassed { model: String },
    /// A model for two classes was given another number.
    #[error("{model} needs exactly 2 classes, and its training rows have {found}")]
    NotTwoClasses { model: String, found: usize },
    /// A wrapper asked for a row that its own rows do not have.
    #[error("cannot take row {row} of {rows}; positions count from 0 among these rows, and are not ids")]
    NoSuchRow { row: usize, rows: usize },
    /// A wrapper gave a row a class that the data does not have.
    #[error("cannot give row {row} the class code {code}; the data has {classes} classes, with codes from 0")]
    NoSuchClass { row: usize, code: u32, classes: usize },
    /// Your code panicked.
    #[error("panicked: {message}")]
    Panicked { message: String },
    /// A model or family returned too many or too few results.
    #[error("the model returned {found} {what} where {expected} were asked for")]
    WrongCount { what: &'static str, found: usize, expected: usize },
    /// A prediction or score is NaN or infinite, or a class code is out of range.
    #[error("the model predicted {value} for row {row}")]
    InvalidPrediction { row: usize, value: f64 },
    /// One row's class probabilities are not a distribution.
    #[error("the probabilities of row {row} are {values:?}; they must lie between 0 and 1 and add up to 1")]
    InvalidProbabilities { row: usize, values: Vec<f64> },
    /// A prediction cannot be shared out among the columns.
    #[error("{model} gives no contributions, since {reason}")]
    NoContributions { model: String, reason: &'static str },
    /// Ranges or sets were asked of a model that has none.
    #[error("the model gives no ranges or sets; call `with_coverage` on its selection first")]
    NoCoverage,
    /// Probabilities were asked of a model that gives none.
    #[error("{model} gives no class probabilities")]
    NoProbabilities { model: String },
}

impl ModelError {
    /// Checks that a job is within a stated limit.
    pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::TooLarge { what, found, limit }) }
    }

    /// Checks that a model returned as many of `what` as were asked for.
    pub(crate) fn check_count(what: &'static str, found: usize, expected: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::WrongCount { what, found, expected }) }
    }
}
