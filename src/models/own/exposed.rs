//! Closures whose state can be read back, or saved.

use std::any::Any;
#[cfg(feature = "serde")]
use std::sync::Arc;

use super::{FnModel, IdModel};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Model, Predictor};
#[cfg(feature = "serde")]
use crate::store::State;

/// An [`FnModel`] or [`IdModel`], or its fit, whose state [`downcast_ref`](crate::model::FittedModel::downcast_ref) gives
/// back. `N` holds the name that the state is saved under, if it is.
#[derive(Debug, Clone)]
pub struct Exposed<M, N = ()> {
    model: M,
    name: N,
}

/// Fitted closures. It cannot be named outside the crate.
pub trait HasState {
    type State;

    fn state(&self) -> &Self::State;
}

/// A name under which a state `S` is saved, or none. It cannot be named outside the crate.
pub trait Naming<S>: Clone {
    #[cfg(feature = "serde")]
    fn saved(&self, _: &S) -> Option<State> {
        None
    }
}

impl<S> Naming<S> for () {}

#[cfg(feature = "serde")]
impl<S: serde::Serialize> Naming<S> for Arc<str> {
    fn saved(&self, state: &S) -> Option<State> {
        Some(State::new(self, state))
    }
}

macro_rules! exposing {
    ($model:ident) => {
        impl<T, F, P> $model<T, F, P> {
            /// Lets [`downcast_ref`](crate::model::FittedModel::downcast_ref) give the state back, which must not borrow.
            pub fn exposed(self) -> Exposed<Self> {
                Exposed { model: self, name: () }
            }

            /// As [`exposed`](Self::exposed), and lets a winner be saved, with the state under `name`.
            /// [`Loader::closure`](crate::model::Loader::closure) reads it back.
            #[cfg(feature = "serde")]
            pub fn saved_as(self, name: &str) -> Exposed<Self, Arc<str>> {
                Exposed { model: self, name: name.into() }
            }
        }
    };
}

exposing!(FnModel);
exposing!(IdModel);

/// What an [`FnModel`] that is saved as `name` would have fitted.
#[cfg(feature = "serde")]
pub(crate) fn restored_closure<S, P>(
    name: Arc<str>,
    state: S,
    predict: Arc<P>,
) -> Exposed<super::FittedFnModel<S, P>, Arc<str>> {
    Exposed { model: super::FittedFnModel { state, predict }, name }
}

impl<T: Task, M, N> Model<T> for Exposed<M, N>
where
    M: Model<T, Fitted: HasState<State: Any>>,
    N: Naming<<M::Fitted as HasState>::State>,
{
    type Fitted = Exposed<M::Fitted, N>;

    fn describe(&self) -> Description {
        self.model.describe()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        Ok(Exposed { model: self.model.fit(rows)?, name: self.name.clone() })
    }
}

impl<T: Task, P: Predictor<T> + HasState<State: Any>, N: Naming<P::State>> Predictor<T> for Exposed<P, N> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.model.predict(inputs)
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self.model.state())
    }

    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<State> {
        self.name.saved(self.model.state())
    }
}
