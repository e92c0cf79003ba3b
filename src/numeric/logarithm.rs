//! Logarithms that vectorise, which calls into the system's library do not. They are good to a few units in the last
//! place, and have the same bits on every machine.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// ln x = k ln 2 + 2 atanh s, where x = 2ᵏ m with m from √½ to √2, and s = (m − 1) / (m + 1).
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    let (normal, doublings) =
        if x < f64::MIN_POSITIVE { (x / f64::EPSILON, f64::from(FRACTION_BITS)) } else { (x, 0.0) };
    let k = normal.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> FRACTION_BITS;
    let m = f64::from_bits(normal.to_bits().wrapping_sub((k << FRACTION_BITS) as u64));
    let s = (m - 1.0) / (m + 1.0);
    // atanh s = s (1 + s²/3 + s⁴/5 + …). With s² below 0.03, the terms after these are below 2⁻⁵⁵.
    let mut tail = 0.0;
    for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0] {
        tail = (tail + 1.0 / odd) * (s * s);
    }
    let value = (f64::from(k as i32) - doublings) * LN_2 + 2.0 * (s + s * tail);
    let beyond = if x == 0.0 { f64::NEG_INFINITY } else { x };
    let value = if (x > 0.0) & (x < f64::INFINITY) { value } else { beyond };
    if x < 0.0 { f64::NAN } else { value }
}

/// ln(1 + x) for x ≥ 0, with what rounding took from the sum added back.
#[inline(always)]
pub(crate) fn ln_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    ln(sum) + if sum < f64::INFINITY { (x - (sum - 1.0)) / sum } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn logarithms_equal_the_standard_librarys_at_every_magnitude() {
        let everywhere = (1..f64::INFINITY.to_bits()).step_by(99_999_999_999_973).map(f64::from_bits);
        let near_one = (1..2000).map(|step| 1.0 + f64::from(step - 1000).powi(5) * 9e-16);
        for x in everywhere.chain(near_one).chain([f64::MAX, f64::MIN_POSITIVE]) {
            assert_relative_eq!(ln(x), x.ln(), epsilon = 0.0, max_relative = 3.0 * f64::EPSILON);
            assert_relative_eq!(ln_1p(x), x.ln_1p(), epsilon = 0.0, max_relative = 3.0 * f64::EPSILON);
        }
        assert_eq!([ln(0.0), ln(1.0), ln(f64::INFINITY)], [f64::NEG_INFINITY, 0.0, f64::INFINITY]);
        assert_eq!([ln_1p(0.0), ln_1p(f64::INFINITY)], [0.0, f64::INFINITY]);
        assert!(ln(-1.0).is_nan() && ln(f64::NAN).is_nan());
    }
}
