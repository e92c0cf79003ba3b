//! Where a round looks for results before it fits, and leaves its own.

use super::scores::BatchScores;
use super::{Effort, Plan};
use crate::data::Task;
use crate::description::Description;
use crate::error::Result;

/// The fit of one candidate on one batch, as a cache knows it.
#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only the journal reads it"))]
pub(crate) struct FitKey<'a, 'm, T: Task> {
    pub plan: &'a Plan<'m, T>,
    pub effort: Effort,
    pub batch: usize,
    pub candidate: &'a Description,
    /// Whether it gets the default steps.
    pub is_encoded: bool,
}

/// Results that outlive the process.
pub(crate) trait FitCache<T: Task>: Sync {
    fn recall(&self, key: &FitKey<'_, '_, T>) -> Option<BatchScores<T>>;

    /// Stores results that were fitted together: all of them, or none.
    fn keep(&self, results: &[(FitKey<'_, '_, T>, &BatchScores<T>)]) -> Result<()>;
}
