//! Plain loops, compiled for the widest vectors that the processor has.

/// Runs `work`, which must be `#[inline(always)]`, as must the functions that it calls.
///
/// The bound matters. Given straight to `dispatch`, a closure that only borrows is called through
/// a shim that is not inlined, and silently gets the baseline instructions.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
