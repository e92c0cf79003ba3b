//! Reading a user's iterator, which may never end.

use std::iter::{Fuse, Take};

use crate::error::DataError;

/// The most names, levels, classes or settings in one list.
const MOST_LISTED: usize = 1_000_000;

/// The most rows that are read from an iterator that does not say where it ends.
const MOST_UNCOUNTED_ROWS: usize = 10_000_000;

/// What `read` makes of `values`, unless there are more than `limit` of them.
pub(crate) fn read_at_most<I: Iterator, R>(
    limit: usize,
    what: &'static str,
    values: I,
    read: impl FnOnce(Take<&mut Fuse<I>>) -> R,
) -> Result<R, DataError> {
    let mut values = values.fuse();
    let made = (values.size_hint().0 <= limit).then(|| read(values.by_ref().take(limit)));
    made.filter(|_| values.next().is_none()).ok_or(DataError::TooLong { what, limit })
}

/// A list of names, levels, classes or settings.
pub(crate) fn listed<V>(what: &'static str, values: impl IntoIterator<Item = V>) -> Result<Vec<V>, DataError> {
    read_at_most(MOST_LISTED, what, values.into_iter(), |values| values.collect())
}

/// The limit for one value per row, where nothing else tells the number of rows.
pub(crate) fn most_rows(values: &impl Iterator) -> usize {
    values.size_hint().1.filter(|&most| u32::try_from(most).is_ok()).unwrap_or(0).max(MOST_UNCOUNTED_ROWS)
}

/// Whether `values` promises more than any data has rows. It serves `FromIterator`, which cannot return an error.
pub(crate) fn is_endless(values: &impl Iterator) -> bool {
    values.size_hint().0 >= u32::MAX as usize
}
