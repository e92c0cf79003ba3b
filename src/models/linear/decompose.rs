//! Giving up on a decomposition when its run is cancelled.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::data::Cancel;
use crate::error::ModelError;

/// A decomposition for which rows × columns × the smaller of the two is below this takes under about 50 ms.
const SHORT: usize = 1 << 25;

const POLL: Duration = Duration::from_millis(10);

impl Cancel<'_> {
    /// Runs `work`, which decomposes a matrix of this `shape`.
    ///
    /// That cannot be interrupted. So a long one gets a thread of its own, and is left to finish there if cancelled.
    pub(in crate::models) fn decompose<R: Send + 'static>(
        self,
        (rows, columns): (usize, usize),
        work: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R, ModelError> {
        self.check()?;
        if !self.is_possible() || (rows * columns).saturating_mul(rows.min(columns)) < SHORT {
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
