//! The only routes to the thread pool. Results come in a fixed order, so they do not depend on the number of threads.
//!
//! A thread that waits for the pool runs other jobs meanwhile. If it held a lock that one of those needs, it would
//! wait for itself for ever. So work under a lock runs [`alone`], where these functions leave the pool out.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// A panic under the lock is already on its way to the caller, so other threads need not add theirs.
pub(crate) fn lock<V>(value: &Mutex<V>) -> MutexGuard<'_, V> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on this thread, with no help from the pool.
pub(crate) fn alone<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ALONE.set(self.0);
        }
    }
    let _restore = Restore(IS_ALONE.replace(true));
    work()
}

/// The result of `work` for each of `items`, in order. Each is a job of its own.
pub(crate) fn map<I: Send, R: Send>(items: impl IntoIterator<Item = I>, work: impl Fn(I) -> R + Sync) -> Vec<R> {
    map_in_batches(items, 1, work)
}

/// [`map`], or else each item in turn on this thread.
pub(crate) fn map_if<I: Send, R: Send>(
    is_parallel: bool,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> R + Sync,
) -> Vec<R> {
    if is_parallel { map(items, work) } else { items.into_iter().map(work).collect() }
}

/// [`map`] for items so small that it takes a `batch` of them to be worth a job.
pub(crate) fn map_in_batches<I: Send, R: Send>(
    items: impl IntoIterator<Item = I>,
    batch: usize,
    work: impl Fn(I) -> R + Sync,
) -> Vec<R> {
    let items = Vec::from_iter(items);
    if items.len() < 2 * batch || IS_ALONE.get() {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().with_min_len(batch).with_max_len(batch).map(&work).collect()
    }
}

/// Shows `work` each of the [`runs`] of `size` among `values`, with its positions.
pub(crate) fn for_each_run<V: Send>(values: &mut [V], size: usize, work: &(dyn Fn(Range<usize>, &mut [V]) + Sync)) {
    if values.len() <= size {
        work(0..values.len(), values);
    } else {
        map(runs(0..values.len(), size).zip(values.chunks_mut(size)), |(run, values)| work(run, values));
    }
}

/// An unstable sort. Values that tie must be interchangeable, or the result would depend on the threads.
pub(crate) fn sort_by<V: Send>(values: &mut [V], compare: impl Fn(&V, &V) -> Ordering + Sync) {
    if IS_ALONE.get() { values.sort_unstable_by(compare) } else { values.par_sort_unstable_by(compare) }
}

/// The results of two pieces of work.
pub(crate) fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if IS_ALONE.get() { (a(), b()) } else { rayon::join(a, b) }
}

/// Runs `work` on a thread of the pool. From there, handing out many small jobs costs far less than from outside.
pub(crate) fn in_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    join(work, || ()).0
}

/// `range` cut into consecutive runs of `size`.
pub(crate) fn runs(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// Runs `work` on each of the [`runs`] of `leaf` in `range`, and merges the results pairwise, in order.
pub(crate) fn reduce<R: Send>(
    range: Range<usize>,
    leaf: usize,
    work: &(dyn Fn(Range<usize>) -> R + Sync),
    merge: &(dyn Fn(R, R) -> R + Sync),
) -> R {
    if range.len() <= leaf {
        return work(range);
    }
    let middle = range.start + range.len().div_ceil(leaf) / 2 * leaf;
    let half = |half| reduce(half, leaf, work, merge);
    let (first, second) = join(|| half(range.start..middle), || half(middle..range.end));
    merge(first, second)
}

/// Two tables of sums as one: a `merge` for [`reduce`].
pub(crate) fn added(mut sums: Vec<f64>, more: Vec<f64>) -> Vec<f64> {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    sums
}

/// One list after the other: a `merge` for [`reduce`].
pub(crate) fn joined<V>(mut first: Vec<V>, mut second: Vec<V>) -> Vec<V> {
    first.append(&mut second);
    first
}

/// Runs `work` on each of `jobs`. A job is drawn only when a thread is free for it, so they start in order.
pub(crate) fn in_turn<J: Send>(mut jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    if IS_ALONE.get() {
        jobs.for_each(work);
    } else {
        std::iter::from_fn(|| alone(|| jobs.next())).par_bridge().for_each(&work);
    }
}
