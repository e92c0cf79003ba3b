use std::path::PathBuf;
use std::sync::Arc;

/// A model cannot be saved. Whatever was at the path is as it was.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum SaveError {
    /// The model is your own, or another library's, and does not say what to save.
    #[error(
        "cannot save {model:?}, since its model is not built in; implement `Predictor::saved` for it, or call `saved_as` on closures or an adapter"
    )]
    OwnModel { model: String },
    /// A preprocessing step is your own, and does not say what to save.
    #[error("cannot save the step {step:?}, since it is not built in; implement `Transform::saved` for it")]
    OwnStep { step: String },
    /// The state of your own model or step refused to be serialised.
    #[error("cannot save the state {name:?}: {cause}")]
    OwnState { name: String, cause: String },
    /// A label has no JSON form of its own.
    #[error("cannot save the label {class:?}: {cause}")]
    Label { class: String, cause: String },
    /// The model is past a stated limit.
    #[error("cannot save a model of {found} {what}; the limit is {limit}")]
    TooLarge { what: &'static str, found: u64, limit: u64 },
    /// The file could not be written.
    #[error("cannot save the model to {path:?}: {cause}")]
    Io { path: PathBuf, cause: Arc<std::io::Error> },
}

/// A saved model cannot be loaded.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[error("cannot load {}: {problem}", path.as_ref().map_or("the model".to_owned(), |path| format!("{path:?}")))]
pub struct LoadError {
    /// The file, unless the model came as bytes.
    pub path: Option<PathBuf>,
    /// What is wrong.
    pub problem: LoadProblem,
}

/// Why a saved model cannot be loaded.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum LoadProblem {
    /// The file could not be read.
    #[error(transparent)]
    Io(Arc<std::io::Error>),
    /// It does not start as a saved model does.
    #[error("it is not a saved model")]
    NotAModel,
    /// A part is absent, or does not match its checksum.
    #[error("it is damaged or cut short; restore it, or save the model again")]
    Damaged,
    /// It is in a format that this release does not know.
    #[error("it has format {found}, and this release reads format {supported}; upgrade heldout")]
    UnknownVersion { found: u64, supported: u64 },
    /// It is past the stated size.
    #[error("it is larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    /// A classifier was loaded as a regressor, or the reverse.
    #[error("it holds a model for {found}, not for {expected}")]
    WrongTask { found: &'static str, expected: &'static str },
    /// The labels do not fit the type that was asked for.
    #[error("its labels were saved from the type {saved:?}, and {label} is no value of {expected:?}")]
    WrongLabelType { saved: String, expected: &'static str, label: String },
    /// It holds a model or step of your own, under a name that the `Loader` was not given.
    #[error(
        "it holds a {what} of your own, which this program has not named; load it with `Loader::new().{what}::<YourType>({name:?})`"
    )]
    UnnamedType { what: &'static str, name: String },
    /// What was saved under a name does not fit the type that was given for it.
    #[error("cannot restore what was saved as {name:?}: {}", crate::text::inert(cause))]
    WrongState { name: String, cause: String },
    /// The program was built without the built-in models.
    #[error("it holds a built-in model; switch on heldout's `models` feature")]
    NeedsModels,
    /// The checksums hold, but the content is no model that could have been saved.
    #[error("its content is not valid: {}", crate::text::inert(.0))]
    Invalid(String),
}

impl From<std::io::Error> for LoadProblem {
    fn from(cause: std::io::Error) -> Self {
        Self::Io(Arc::new(cause))
    }
}
