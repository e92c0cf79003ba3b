//! Stopping a fit when its run is cancelled.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::data::{CancelToken, Regression, Rows};
use crate::error::ModelError;

/// A decomposition for which rows × columns × the smaller of the two is below this takes under about 50 ms.
const SHORT: usize = 1 << 25;

const POLL: Duration = Duration::from_millis(10);

/// A run's token, if it has one.
///
/// Passes over the rows skip their remaining blocks once it is raised, so their results count only after a later check.
#[derive(Clone, Copy)]
pub(super) struct Cancel<'a>(Option<&'a CancelToken>);

impl<'a> Cancel<'a> {
    pub const NEVER: Self = Self(None);

    pub fn of(rows: &'a Rows<Regression>) -> Self {
        Self(rows.cancel_token())
    }

    pub fn is_raised(self) -> bool {
        self.0.is_some_and(CancelToken::is_cancelled)
    }

    pub fn check(self) -> Result<(), ModelError> {
        if self.is_raised() { Err(ModelError::Cancelled) } else { Ok(()) }
    }

    /// Runs `work`, which decomposes a matrix of this `shape`.
    ///
    /// That cannot be interrupted. So a long one gets a thread of its own, and is left to finish there if cancelled.
    pub fn decompose<R: Send + 'static>(
        self,
        (rows, columns): (usize, usize),
        work: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R, ModelError> {
        self.check()?;
        if self.0.is_none() || (rows * columns).saturating_mul(rows.min(columns)) < SHORT {
            return Ok(work());
        }
        let (running, ended) = sync_channel::<()>(0);
        let thread = std::thread::spawn(move || {
            let _running = running;
            work()
        });
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            self.check()?;
        }
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
