//! What a model or step says about itself.

mod value;

pub use value::Value;

use std::borrow::Cow;
use std::fmt;

use crate::data::{Rows, Task};
use crate::error::{ModelError, Result};

/// What a model says about itself. It displays as the candidate's name.
///
/// ```
/// use heldout::prelude::*;
///
/// let description = Description::new("Forest").with("trees", 100).with_complexity(100.0).uses_weights();
/// assert_eq!(description.to_string(), "Forest(trees=100)");
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub(crate) model: Cow<'static, str>,
    pub(crate) hyperparameters: Vec<(Cow<'static, str>, Value)>,
    pub(crate) complexity: Option<f64>,
    pub(crate) version: Option<Cow<'static, str>>,
    pub(crate) weights: WeightUse,
    pub(crate) reads_raw_features: bool,
}

/// What a model does with the weights of its training rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WeightUse {
    Unstated,
    Used,
    IgnoredOnPurpose,
}

impl Description {
    /// A model called `model`, with nothing else stated.
    pub fn new(model: impl Into<Cow<'static, str>>) -> Self {
        Self {
            model: model.into(),
            hyperparameters: Vec::new(),
            complexity: None,
            version: None,
            weights: WeightUse::Unstated,
            reads_raw_features: false,
        }
    }

    /// One of this crate's models, which all use weights and change only with the crate.
    pub(crate) fn built_in(model: &'static str) -> Self {
        Self::new(model).with_version(env!("CARGO_PKG_VERSION")).uses_weights()
    }

    /// Adds a hyperparameter.
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.hyperparameters.push((name.into(), value.into()));
        self
    }

    /// States how flexible the model is, on any scale on which higher is more flexible.
    ///
    /// It is compared only among models of one name. A tie in score goes to the lower.
    pub fn with_complexity(self, complexity: f64) -> Self {
        Self { complexity: Some(complexity), ..self }
    }

    /// States a version. Change it whenever the model's code changes, so that stored scores are not reused.
    pub fn with_version(self, version: impl Into<Cow<'static, str>>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// States that `fit` obeys [`Rows::weights`](crate::data::Rows::weights). Weighted data refuses other models.
    pub fn uses_weights(self) -> Self {
        Self { weights: WeightUse::Used, ..self }
    }

    /// States that the model deals with categories and missing values itself, through
    /// [`Rows::raw_x`](crate::data::Rows::raw_x). Data read from a file then reaches it with no default preprocessing.
    pub fn reads_raw_features(self) -> Self {
        Self { reads_raw_features: true, ..self }
    }

    /// Refuses a model that would ignore the weights of `rows` without saying so.
    pub(crate) fn check_weights<T: Task>(&self, rows: &Rows<T>) -> Result<()> {
        if rows.has_weights() && self.weights == WeightUse::Unstated {
            return Err(ModelError::IgnoresWeights { model: self.to_string() }.into());
        }
        Ok(())
    }

    /// The name with hyperparameters, for formats that can hold any text.
    pub(crate) fn name_as_given(&self) -> String {
        let setting = |(name, value): (&str, &Value)| match value {
            Value::Text(text) => format!("{name}={text}"),
            other => format!("{name}={other}"),
        };
        let settings: Vec<String> = self.hyperparameters().map(setting).collect();
        if settings.is_empty() { self.model().to_owned() } else { format!("{}({})", self.model(), settings.join(", ")) }
    }

    /// The name without hyperparameters.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// Each hyperparameter's name and value.
    pub fn hyperparameters(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.hyperparameters.iter().map(|(name, value)| (&**name, value))
    }

    /// The hyperparameter called `name`.
    pub fn hyperparameter(&self, name: &str) -> Option<&Value> {
        self.hyperparameters().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// How flexible the model is, if stated.
    pub fn complexity(&self) -> Option<f64> {
        self.complexity
    }
}

impl From<&str> for Description {
    fn from(model: &str) -> Self {
        Self::new(model.to_owned())
    }
}

impl From<String> for Description {
    fn from(model: String) -> Self {
        Self::new(model)
    }
}

/// Control characters are spelled out.
impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::inert(&self.name_as_given()))
    }
}
