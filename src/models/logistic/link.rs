//! From margins to probabilities, for ensembles too. It goes without branches or library calls, so that loops vectorise.

use std::f64::consts::LOG2_E;

use crate::numeric::simd::vectorised;

/// Below this, an exponential is no longer a normal number.
pub(crate) const LEAST_EXPONENT: f64 = -708.0;

/// The number of margins that give the probabilities of `classes` classes. Two classes need only their log odds.
pub(crate) fn margins_for(classes: usize) -> usize {
    if classes == 2 { 1 } else { classes }
}

/// The margin that speaks for the `class`-th of `classes` classes, and the sign with which it does.
pub(crate) fn margin_of(class: usize, classes: usize) -> (usize, f64) {
    if classes == 2 { (0, [-1.0, 1.0][class]) } else { (class, 1.0) }
}

/// eˣ for x up to 709, or 0 below `least`. With x = n ln 2 + r, it is 2ⁿ times the Taylor series of eʳ.
#[inline(always)]
pub(crate) fn exp(x: f64, least: f64) -> f64 {
    /// Adding it rounds to a whole number, and leaves that number's biased exponent in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64 + 1023.0;
    /// ln 2 in two parts, the first short enough that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_145_751_953_125, 1.428_606_820_309_417_3e-6];
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut power) = ([1.0; 14], 1);
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let rounded = x * LOG2_E + ROUNDER;
    let r = (x - (rounded - ROUNDER) * LN_2[0]) - (rounded - ROUNDER) * LN_2[1];
    let power = f64::from_bits(rounded.to_bits() << 52);
    let value = polynomial(TAYLOR, r) * power;
    if x < least { 0.0 } else { value }
}

/// Horner's rule in x² on an even number of terms, which halves the chain of dependent operations.
#[inline(always)]
pub(super) fn polynomial<const N: usize>(terms: [f64; N], x: f64) -> f64 {
    let mut sum = terms[N - 2] + terms[N - 1] * x;
    for pair in (0..N / 2 - 1).rev() {
        sum = sum * (x * x) + (terms[2 * pair] + terms[2 * pair + 1] * x);
    }
    sum
}

/// Folds `values` as four interleaved chains, which run side by side.
#[inline(always)]
pub(super) fn fold_in_fours(values: &[f64], start: f64, join: impl Fn(f64, f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut chains = [start; 4];
    for four in fours {
        chains = std::array::from_fn(|chain| join(chains[chain], four[chain]));
    }
    rest.iter().copied().fold(join(join(chains[0], chains[2]), join(chains[1], chains[3])), &join)
}

/// Subtracts the largest of `margins` from each.
#[inline(always)]
pub(super) fn lower_to_zero(margins: &mut [f64]) {
    let top = fold_in_fours(margins, f64::NEG_INFINITY, |top, margin| if margin > top { margin } else { top });
    margins.iter_mut().for_each(|margin| *margin -= top);
}

/// Rows × `classes` of probabilities from rows × [`margins_for`] margins. Small ones keep all their digits.
pub(crate) fn probabilities(mut margins: Vec<f64>, classes: usize, least_exponent: f64) -> Vec<f64> {
    vectorised(
        #[inline(always)]
        move || {
            if classes == 2 {
                let mut pairs = vec![[0.0; 2]; margins.len()];
                for (pair, &margin) in pairs.iter_mut().zip(&margins) {
                    let odds = exp(-margin.abs(), least_exponent);
                    let likelier = 1.0 / (1.0 + odds);
                    *pair = if margin > 0.0 { [odds * likelier, likelier] } else { [likelier, odds * likelier] };
                }
                return pairs.into_flattened();
            }
            for row in margins.chunks_exact_mut(classes) {
                lower_to_zero(row);
            }
            for margin in &mut margins {
                *margin = exp(*margin, least_exponent);
            }
            for row in margins.chunks_exact_mut(classes) {
                let total: f64 = row.iter().sum();
                row.iter_mut().for_each(|value| *value /= total);
            }
            margins
        },
    )
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn exp_matches_the_standard_library() {
        for step in 0..=70_800 {
            let x = f64::from(step) / -100.0;
            assert_relative_eq!(exp(x, LEAST_EXPONENT), x.exp(), epsilon = 0.0, max_relative = 1e-15);
        }
        assert_eq!([0.0, -709.0, -1e300, f64::NEG_INFINITY].map(|x| exp(x, LEAST_EXPONENT)), [1.0, 0.0, 0.0, 0.0]);
    }
}
