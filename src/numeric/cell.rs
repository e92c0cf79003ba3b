//! Cells as integers, for hashing. Journals and ledgers store hashes of these, so they must never change.

/// The bits of `value`, the same for every NaN, since those depend on the machine that made it.
#[inline]
pub(crate) fn portable_bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { value.to_bits() }
}

/// A key that two cells share if they are equal or both missing. Adding zero makes the two zeros one.
#[inline]
pub(crate) fn cell_key(value: f64) -> u64 {
    portable_bits(value + 0.0)
}
