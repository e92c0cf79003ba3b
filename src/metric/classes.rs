//! Which classes a metric is about.

use std::fmt;

use crate::error::MetricError;
use crate::text::list_names;

/// The code of the class whose label has the text `name`.
pub(crate) fn class_code(name: &str, classes: &[String]) -> Result<u32, MetricError> {
    let code = classes.iter().position(|class| class == name);
    code.map(|code| code as u32).ok_or_else(|| unknown_class(name, classes))
}

pub(super) fn unknown_class(name: &str, classes: &[String]) -> MetricError {
    MetricError::UnknownClass { class: name.to_owned(), known: list_names(classes.iter().map(String::as_str)) }
}

/// One class against the rest, or an average over the classes. It displays as the end of a metric's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Scope {
    Class(String),
    Macro,
    Micro,
    Weighted,
}

impl Scope {
    /// The code of the one class, if the scope is one class.
    pub fn class(&self, classes: &[String]) -> Result<Option<u32>, MetricError> {
        let Self::Class(name) = self else { return Ok(None) };
        class_code(name, classes).map(Some)
    }

    /// The mean of `value` over classes, each given as its code and the weight of its true rows.
    ///
    /// It is `None` if no class counts.
    pub fn average<E>(
        &self,
        classes: impl Iterator<Item = (usize, f64)>,
        value: impl Fn(usize) -> Result<f64, E>,
    ) -> Result<Option<f64>, E> {
        let (mut sum, mut total) = (0.0, 0.0);
        for (class, support) in classes {
            let weight = if *self == Self::Weighted { support } else { 1.0 };
            if weight > 0.0 {
                sum += weight * value(class)?;
                total += weight;
            }
        }
        Ok((total > 0.0).then(|| sum / total))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class(name) => write!(f, "of {}", crate::text::inert(name)),
            Self::Macro => f.write_str("(macro)"),
            Self::Micro => f.write_str("(micro)"),
            Self::Weighted => f.write_str("(weighted)"),
        }
    }
}

/// The constructors of a metric that has a [`Scope`], from its private `over`. `$averaged` says which classes count.
macro_rules! scoped_constructors {
    ($averaged:literal) => {
        /// Takes the class with this label as positive, and all others as negative.
        pub fn of(class: impl $crate::data::Label) -> Self {
            Self::over(Scope::Class($crate::data::label_name(&class)))
        }

        #[doc = concat!("The mean over the classes that ", $averaged, ", each taken against the rest.")]
        pub fn macro_average() -> Self {
            Self::over(Scope::Macro)
        }

        /// The mean over the classes, each weighted by its true rows.
        pub fn weighted_average() -> Self {
            Self::over(Scope::Weighted)
        }
    };
}

pub(super) use scoped_constructors;
