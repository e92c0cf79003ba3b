//! Row weights, which are all 1 where there are none.

#[inline]
pub(crate) fn weight_of(weights: Option<&[f64]>, row: usize) -> f64 {
    weights.map_or(1.0, |weights| weights[row])
}

/// Whether `row` counts. A row of weight zero must change no result, whatever it holds.
#[inline]
pub(crate) fn has_weight(weights: Option<&[f64]>, row: usize) -> bool {
    weight_of(weights, row) > 0.0
}
