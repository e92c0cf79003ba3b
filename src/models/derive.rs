//! The public traits of a built-in model, derived from its [`BuiltIn`](crate::model::BuiltIn).

/// Implements `Model` for a built-in model, or for a type that holds one in field `0`.
macro_rules! model {
    ($model:ident $(.$field:tt)? as $built_in:ty => $fitted:ty, for $task:ty $(where $generic:ident: Task)?) => {
        const _: () = {
            use $crate::model::{BuiltIn, Model, Poolable};

            impl<$($generic: $crate::data::Task)?> Model<$task> for $model {
                type Fitted = $fitted;

                fn describe(&self) -> $crate::description::Description {
                    BuiltIn::<$task>::description(&(*self)$(.$field)?)
                }

                fn fit(&self, rows: &$crate::data::Rows<$task>) -> $crate::Result<$fitted> {
                    <$built_in>::fit_together(std::slice::from_ref(&(*self)$(.$field)?), rows)?.remove(0)
                }

                fn poolable(&self) -> Option<Poolable<$task>> {
                    Some(Poolable::new(&(*self)$(.$field)?))
                }
            }
        };
    };
}

/// Implements `Predictor` for what a built-in model's fit returns.
macro_rules! predictor {
    ($built_in:ty => $fitted:ty, for $task:ty $(where $generic:ident: Task)?) => {
        const _: () = {
            use $crate::model::{BuiltIn, Part, Predictor};

            impl<$($generic: $crate::data::Task)?> Predictor<$task> for $fitted {
                fn predict(&self, inputs: &$crate::data::Inputs<'_>) -> $crate::Result<$crate::metric::Predictions<$task>> {
                    Ok(<$built_in>::predict_together(&[self], inputs)?.remove(0))
                }

                fn part(&self) -> Option<Part<'_, $task>> {
                    Part::new(self, Vec::new())
                }
            }
        };
    };
}

/// Implements `Family` for a `struct Family(Vec<Model>)` whose models have equal fit settings.
///
/// It also gives it `of`, to list the models, and `map`, through which each of its setters calls the model's.
#[cfg(feature = "models")]
macro_rules! family {
    ($family:ident of $built_in:ty => $fitted:ty, for $task:ty $(where $generic:ident: Task)?) => {
        const _: () = {
            use $crate::Result;
            use $crate::model::{BuiltIn, Family, MOST_CANDIDATES, Poolable, built_in::pick};

            impl $family {
                /// It stops one past the limit on candidates, so that an endless range is refused and not listed.
                fn of(models: impl Iterator<Item = $built_in>) -> Self {
                    Self(models.take(MOST_CANDIDATES + 1).collect())
                }

                fn map(self, change: impl FnMut($built_in) -> $built_in) -> Self {
                    Self::of(self.0.into_iter().map(change))
                }
            }

            impl<$($generic: $crate::data::Task)?> Family<$task> for $family {
                type Fitted = $fitted;

                fn size(&self) -> usize {
                    self.0.len()
                }

                fn describe_member(&self, member: usize) -> $crate::description::Description {
                    BuiltIn::<$task>::description(&self.0[member])
                }

                fn fit_members(&self, rows: &$crate::data::Rows<$task>, members: &[usize]) -> Result<Vec<Result<$fitted>>> {
                    if members.is_empty() { Ok(Vec::new()) } else { <$built_in>::fit_together(&pick(&self.0, members), rows) }
                }

                fn predict_members(
                    &self,
                    fitted: &[&$fitted],
                    inputs: &$crate::data::Inputs<'_>,
                ) -> Result<Vec<Result<$crate::metric::Predictions<$task>>>> {
                    Ok(<$built_in>::predict_together(fitted, inputs)?.into_iter().map(Ok).collect())
                }

                fn poolable_member(&self, member: usize) -> Option<Poolable<$task>> {
                    Some(Poolable::new(&self.0[member]))
                }
            }
        };
    };
}

#[cfg(feature = "models")]
pub(super) use family;
pub(super) use {model, predictor};
