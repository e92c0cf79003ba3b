//! How one part of a fitted model saves itself.

use std::any::Any;

#[cfg(feature = "serde")]
use {
    crate::error::SaveError,
    serde::{Deserialize, Serialize},
    serde_json::value::RawValue,
    std::collections::BTreeMap,
};

/// What a built-in part learned. It cannot be named outside the crate.
pub trait Save: Any {
    #[cfg(feature = "serde")]
    fn save(&self) -> Result<SavedPart, SaveError>;
}

#[cfg(not(feature = "serde"))]
impl<P: Any> Save for P {}

/// The kinds of part. Loading matches on this, so a kind that it does not know does not compile.
#[cfg(feature = "serde")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tag {
    Selection,
    Pipeline,
    Threshold,
    Blend,
    Calibration,
    Ranges,
    Sets,
    LogTarget,
    Constant,
    Linear,
    Logistic,
    Tree,
    Knn,
    Boosting,
    Forest,
    Own,
}

/// `{tag: state}`, without the parts inside it.
#[cfg(feature = "serde")]
#[derive(Serialize, Deserialize)]
pub struct SavedPart(pub(crate) BTreeMap<Tag, Box<RawValue>>);

#[cfg(feature = "serde")]
impl SavedPart {
    pub(crate) fn new(tag: Tag, state: &impl Serialize) -> Self {
        let json = serde_json::value::to_raw_value(state).expect("a state holds only texts, numbers and lists");
        Self([(tag, json)].into())
    }
}
