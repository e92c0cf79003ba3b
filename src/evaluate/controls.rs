//! What limits a run, and who hears of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Observer;
use crate::data::CancelToken;

#[derive(Clone, Default)]
pub(crate) struct Controls<'m> {
    pub is_sequential: bool,
    pub max_fits: Option<usize>,
    pub max_time: Option<Duration>,
    pub cancel: Option<CancelToken>,
    pub observers: Vec<Arc<dyn Observer + Send + Sync + 'm>>,
    /// Set only with the `serde` feature.
    pub journal: Option<PathBuf>,
}

impl Controls<'_> {
    /// Whether the run may be seen or stopped part of the way, so that it matters which candidates finish first.
    pub(super) fn are_watching(&self) -> bool {
        self.max_time.is_some() || self.cancel.is_some() || !self.observers.is_empty() || self.journal.is_some()
    }

    /// Without what belongs to one run, so that they can be used on other rows.
    pub fn detached(&self) -> Self {
        Self { cancel: None, observers: Vec::new(), journal: None, ..*self }
    }

    /// For fits that were asked for after the run, which no budget limits.
    pub fn unlimited(&self) -> Self {
        Self { is_sequential: self.is_sequential, ..Self::default() }
    }
}
