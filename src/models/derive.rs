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

                #[allow(dead_code, reason = "a family that is made from a model with its settings has no setters")]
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

/// The working methods of `BuiltIn<T>` for a model that serves both tasks, from functions that are compiled here.
macro_rules! for_both_tasks {
    ($model:ty => $fitted:ty, fit: $fit:path, predict: $predict:path) => {
        for_both_tasks!($model => $fitted, fit: $fit, predict: $predict, shortcut: $crate::model::built_in::no_shortcut);
    };
    ($model:ty => $fitted:ty, fit: $fit:path, predict: $predict:path, shortcut: $shortcut:path) => {
        fn fit_together(models: &[Self], rows: &$crate::data::Rows<T>) -> $crate::Result<Vec<$crate::Result<$fitted>>> {
            use $crate::Result;
            use $crate::data::{Rows, compiled_here};
            compiled_here!($fit as fn(&[$model], &Rows<T>) -> Result<Vec<Result<$fitted>>>)(models, rows)
        }

        fn predict_together(
            fitted: &[&$fitted],
            inputs: &$crate::data::Inputs<'_>,
        ) -> $crate::Result<Vec<$crate::metric::Predictions<T>>> {
            use $crate::Result;
            use $crate::data::{Inputs, compiled_here};
            use $crate::metric::Predictions;
            compiled_here!($predict as fn(&[&$fitted], &Inputs<'_>) -> Result<Vec<Predictions<T>>>)(fitted, inputs)
        }

        fn shortcut<'a>(
            models: &'a [Self],
            setup: &$crate::model::Setup<'a, T>,
        ) -> Option<Box<dyn $crate::model::Shortcut<T> + 'a>> {
            use $crate::data::compiled_here;
            use $crate::model::{Setup, Shortcut};
            compiled_here!($shortcut as for<'s> fn(&'s [$model], &Setup<'s, T>) -> Option<Box<dyn Shortcut<T> + 's>>)(
                models, setup,
            )
        }
    };
}

#[cfg(feature = "models")]
pub(super) use family;
pub(super) use {for_both_tasks, model, predictor};
