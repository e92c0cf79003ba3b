//! What a model or step says about itself.

mod complexity;
mod earlier_choice;
#[cfg(feature = "serde")]
mod identity;
#[cfg(feature = "serde")]
mod stored;
mod value;

pub use value::Value;

pub(crate) use complexity::Complexity;
pub(crate) use earlier_choice::{EarlierChoice, EarlierChoices};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredDescription;

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::data::{Rows, Task};
use crate::error::{ModelError, Result};

const BLEND: &str = "Blend";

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
    pub(crate) complexity: Complexity,
    pub(crate) version: Option<Cow<'static, str>>,
    pub(crate) weights: WeightUse,
    pub(crate) reads_raw_features: bool,
    /// What it was put together from, outermost first. The name and hyperparameters lose that order; identity does not.
    pub(crate) parts: Vec<Description>,
    pub(crate) earlier_choices: EarlierChoices,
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
            complexity: Complexity::default(),
            version: None,
            weights: WeightUse::Unstated,
            reads_raw_features: false,
            parts: Vec::new(),
            earlier_choices: EarlierChoices::default(),
        }
    }

    /// One of this crate's models, which all use weights and change only with the crate.
    pub(crate) fn built_in(model: &'static str) -> Self {
        Self::new(model).with_version(env!("CARGO_PKG_VERSION")).uses_weights()
    }

    /// Whether the model, inside any wrappers, is one of this crate's.
    pub(crate) fn is_built_in(&self) -> bool {
        self.version == Self::built_in("").version
    }

    /// Adds a hyperparameter.
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.hyperparameters.push((name.into(), value.into()));
        self
    }

    pub(crate) fn without(mut self, hyperparameters: &[&str]) -> Self {
        self.hyperparameters.retain(|(name, _)| !hyperparameters.contains(&&**name));
        self
    }

    /// Adds a hyperparameter, if it was given.
    #[cfg(feature = "models")]
    pub(crate) fn with_given(self, name: &'static str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |description, value| description.with(name, value))
    }

    /// States how flexible the model is, on any scale on which higher is more flexible.
    ///
    /// It is compared only among models of one name. A tie in score goes to the lower.
    pub fn with_complexity(self, complexity: f64) -> Self {
        Self { complexity: Complexity::default(), ..self }.with_complexity_in("", complexity)
    }

    /// Adds a scale on which the model's flexibility is limited. The first is the one that curves show.
    pub(crate) fn with_complexity_in(mut self, scale: impl Into<Cow<'static, str>>, complexity: f64) -> Self {
        self.complexity.0.push((scale.into(), complexity));
        self
    }

    /// Adds a penalty as a hyperparameter and as a complexity. It compares only with those of its `name` and `unit`.
    #[cfg(feature = "models")]
    pub(crate) fn with_penalty(self, name: &'static str, penalty: f64, unit: &str) -> Self {
        let scale = if unit.is_empty() { Cow::Borrowed(name) } else { format!("{name} in {unit}").into() };
        self.with(name, penalty).with_complexity_in(scale, -penalty.log10())
    }

    /// This model inside `wrapper`. It keeps its own name, and takes on the wrapper's hyperparameters, so give that one.
    ///
    /// It has a version only if both have one.
    pub fn wrapped_in(self, wrapper: Self) -> Self {
        let mut whole = Self { parts: Vec::new(), ..self.clone() };
        if !wrapper.is_built_in() {
            whole.version = whole.version.and(wrapper.version.clone());
        }
        whole.hyperparameters.extend_from_slice(&wrapper.hyperparameters);
        Self { parts: vec![wrapper, self], ..whole }
    }

    /// A blend of `members`, each with its weight. Each of them deals with the rows' gaps and weights by itself.
    pub(crate) fn of_blend(members: &[(f64, &Self)]) -> Self {
        let weights = members.iter().fold(Self::built_in(BLEND), |own, (weight, _)| own.with("weight", *weight));
        let mut blend = Self::built_in(BLEND).with("members", members.len()).reads_raw_features();
        blend.version.take_if(|_| !members.iter().all(|(_, member)| member.is_built_in()));
        if members.iter().any(|(_, member)| member.weights == WeightUse::IgnoredOnPurpose) {
            blend.weights = WeightUse::IgnoredOnPurpose;
        }
        Self { parts: std::iter::once(weights).chain(members.iter().map(|(_, one)| (*one).clone())).collect(), ..blend }
    }

    /// If this is a [blend](crate::select::ModelSelector::blend), each member with its weight. The best comes first.
    pub fn members(&self) -> impl Iterator<Item = (f64, &Self)> {
        let mut named = self.with_all_parts().into_iter().filter(|part| part.model == BLEND);
        // A wrapper around a blend keeps the blend's name, and has itself as its first part.
        let blend =
            named.find_map(|part| part.parts.split_first().filter(|(first, _)| first.model == BLEND)).into_iter();
        blend.flat_map(|(weights, members)| weights.hyperparameters().filter_map(|(_, one)| one.as_f64()).zip(members))
    }

    pub(crate) fn is_blend(&self) -> bool {
        self.members().next().is_some()
    }

    /// This description, and those of all its parts and theirs.
    pub(crate) fn with_all_parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts.iter().flat_map(Self::with_all_parts)).collect()
    }

    /// States a version. Change it with the model's code, or any data that it reads from outside the dataset, so that
    /// stored scores are not reused.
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
    ///
    /// A selector checks each candidate. A wrapper that gives the rows weights must check the model inside it.
    ///
    /// # Errors
    /// If `rows` have weights, and the model neither [uses them](Self::uses_weights) nor is [`Unweighted`](crate::model::Unweighted).
    pub fn check_weights<T: Task>(&self, rows: &Rows<T>) -> Result<()> {
        if rows.has_weights() && self.weights == WeightUse::Unstated {
            return Err(ModelError::IgnoresWeights { model: self.to_string() }.into());
        }
        Ok(())
    }

    /// The name with hyperparameters, for formats that can hold any text.
    pub(crate) fn name_as_given(&self) -> String {
        let mut text = String::with_capacity(64) + self.model();
        for (place, (name, value)) in self.hyperparameters().enumerate() {
            text.extend([if place == 0 { "(" } else { ", " }, name, "="]);
            match value {
                Value::Text(value) => text += value,
                other => _ = write!(text, "{other}"),
            }
        }
        text + if self.hyperparameters.is_empty() { "" } else { ")" }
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
    ///
    /// A built-in model gives it on the scale of the setting that limits it, such as its depth or its penalty.
    /// To compare models that may be limited in different ways, use [`is_simpler_than`](Self::is_simpler_than).
    pub fn complexity(&self) -> Option<f64> {
        self.complexity.0.first().map(|(_, complexity)| *complexity)
    }

    /// Whether this is the same model as `other`, more limited in some way and less in none.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let [firm, loose] = [Ridge::new(10.0), Ridge::new(0.1)].map(|ridge| ridge.describe());
    /// assert!(firm.is_simpler_than(&loose));
    /// // A penalty in the columns' own units is on another scale.
    /// assert!(!firm.is_simpler_than(&Ridge::new(0.1).unscaled().describe()));
    /// ```
    pub fn is_simpler_than(&self, other: &Self) -> bool {
        self.model == other.model && self.complexity.is_below(&other.complexity)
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
        f.write_str(&crate::text::made_inert(self.name_as_given()))
    }
}
