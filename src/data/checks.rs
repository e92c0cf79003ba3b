//! Checks of targets and weights.

use crate::error::DataError;
use crate::numeric::parallel;
use crate::numeric::simd::vectorised;

/// The position of the first value that is NaN or infinite.
pub(crate) fn first_non_finite(values: &[f64]) -> Option<usize> {
    const CHUNK: usize = 1 << 16;
    // Without an early exit, the scan of a chunk vectorises.
    let tainted = |chunk: &[f64]| {
        vectorised(
            #[inline(always)]
            || chunk.iter().map(|value| value.to_bits() << 1).max() >= Some(f64::INFINITY.to_bits() << 1),
        )
    };
    let any = if values.len() > 2 * CHUNK {
        parallel::map(values.chunks(CHUNK), tainted).contains(&true)
    } else {
        tainted(values)
    };
    if any { values.iter().position(|value| !value.is_finite()) } else { None }
}

pub(crate) fn check_targets(targets: &[f64]) -> Result<(), DataError> {
    first_non_finite(targets).map_or(Ok(()), |row| Err(DataError::InvalidTarget { row, value: targets[row] }))
}

pub(crate) fn check_weights(weights: &[f64], rows: usize) -> Result<(), DataError> {
    DataError::check_rows("weights", weights.len(), rows)?;
    if let Some(row) = weights.iter().position(|weight| !(weight.is_finite() && *weight >= 0.0)) {
        return Err(DataError::InvalidWeight { row, value: weights[row] });
    }
    let total: f64 = weights.iter().sum();
    if total > 0.0 && total.is_finite() { Ok(()) } else { Err(DataError::InvalidTotalWeight { total }) }
}
