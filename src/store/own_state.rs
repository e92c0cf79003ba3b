//! What a user's own model or step learned, as it is stored.

use std::any::type_name;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Loaded, invalid};
use crate::error::{LoadProblem, SaveError};

/// What a model or step of your own learned, ready to be saved. A [`Loader`](crate::model::Loader) reads it back.
#[derive(Debug, Clone)]
pub struct State(pub(crate) Result<StoredState, SaveError>);

impl State {
    /// `state` under a `name` that the loading program will know it by. Change the name when you change the type.
    ///
    /// It is stored as MessagePack, which keeps every number exactly, NaN and infinities included.
    pub fn new(name: &str, state: &(impl Serialize + ?Sized)) -> Self {
        let stored = |bytes| StoredState { name: name.to_owned(), state: BASE64_STANDARD.encode(bytes) };
        let refuse =
            |cause: rmp_serde::encode::Error| SaveError::OwnState { name: name.to_owned(), cause: cause.to_string() };
        Self(rmp_serde::to_vec_named(state).map(stored).map_err(refuse))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredState {
    pub name: String,
    state: String,
}

impl StoredState {
    pub fn read<S: DeserializeOwned>(&self) -> Loaded<S> {
        let bytes = BASE64_STANDARD.decode(&self.state).map_err(invalid)?;
        rmp_serde::from_slice(&bytes).map_err(|cause| self.misfit(format!("it is no {}: {cause}", type_name::<S>())))
    }

    pub fn misfit(&self, cause: String) -> LoadProblem {
        LoadProblem::WrongState { name: self.name.clone(), cause }
    }
}
