use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::ModelError;

/// A flag that asks a run to stop. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag, from any thread.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The token of the run that some work belongs to, if it has one.
///
/// Once raised it stays so. A loop may therefore just skip the rest of its work, provided that [`check`](Self::check)
/// comes before anything trusts the result.
#[derive(Clone, Copy)]
pub(crate) struct Cancel<'a>(pub(super) Option<&'a CancelToken>);

impl Cancel<'_> {
    pub const NEVER: Self = Self(None);

    pub fn is_possible(self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn is_raised(self) -> bool {
        #[cfg(all(test, feature = "models"))]
        self.0.inspect(|token| countdown::count_look(token));
        self.0.is_some_and(CancelToken::is_cancelled)
    }

    pub fn check(self) -> Result<(), ModelError> {
        if self.is_raised() { Err(ModelError::Cancelled) } else { Ok(()) }
    }
}

#[cfg(all(test, feature = "models"))]
pub(crate) mod countdown {
    use std::cell::Cell;

    use super::CancelToken;
    use crate::numeric::parallel::alone;

    thread_local! {
        /// The looks at a token so far, and the look that raises it.
        static LOOKS: Cell<(usize, usize)> = const { Cell::new((0, usize::MAX)) };
    }

    pub(super) fn count_look(token: &CancelToken) {
        let (looks, last) = LOOKS.get();
        LOOKS.set((looks + 1, last));
        if looks == last {
            token.cancel();
        }
    }

    /// Runs `work` with a token that is raised after it has been looked at `looks` times. Returns the looks in all too.
    pub fn raised_after<R>(looks: usize, work: impl FnOnce(CancelToken) -> R) -> (R, usize) {
        LOOKS.set((0, looks));
        let result = alone(|| work(CancelToken::new()));
        (result, LOOKS.replace((0, usize::MAX)).0)
    }
}
