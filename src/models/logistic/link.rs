//! From margins to probabilities and losses, without branches or library calls, so that loops vectorise.

use std::f64::consts::LOG2_E;

use crate::numeric::logarithm::ln_1p;
use crate::numeric::simd::vectorised;

/// Below this, an exponential is no longer a normal number.
pub(crate) const LEAST_EXPONENT: f64 = -708.0;

/// Fitting takes smaller exponentials as 0, since products of them would be subnormal, and slow.
pub(super) const LEAST_EXPONENT_IN_FIT: f64 = -250.0;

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

/// ln(1 + x) for x in 0..=1, as 2 artanh(x / (2 + x)). Its ten digits only steer the line search.
#[inline(always)]
fn rough_ln_1p(x: f64) -> f64 {
    const SERIES: [f64; 10] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0];
    let s = x / (2.0 + x);
    s * polynomial(SERIES, s * s)
}

/// Horner's rule in x² on an even number of terms, which halves the chain of dependent operations.
#[inline(always)]
fn polynomial<const N: usize>(terms: [f64; N], x: f64) -> f64 {
    let mut sum = terms[N - 2] + terms[N - 1] * x;
    for pair in (0..N / 2 - 1).rev() {
        sum = sum * (x * x) + (terms[2 * pair] + terms[2 * pair + 1] * x);
    }
    sum
}

/// Folds `values` as four interleaved chains, which run side by side.
#[inline(always)]
fn fold_in_fours(values: &[f64], start: f64, join: impl Fn(f64, f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut chains = [start; 4];
    for four in fours {
        chains = std::array::from_fn(|chain| join(chains[chain], four[chain]));
    }
    rest.iter().copied().fold(join(join(chains[0], chains[2]), join(chains[1], chains[3])), &join)
}

/// Subtracts the largest of `margins` from each.
#[inline(always)]
fn lower_to_zero(margins: &mut [f64]) {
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

/// The classes of some rows, and each row's share of the total weight.
#[derive(Clone, Copy)]
pub(super) struct Labels<'a> {
    pub classes: &'a [u32],
    pub shares: &'a [f64],
}

impl Labels<'_> {
    /// Turns rows × `WIDTH` log odds into the derivatives of the mean loss, and adds each column's loss to `losses`.
    pub fn two_class_loss<const WIDTH: usize>(self, margins: &mut [f64], losses: &mut [f64], spare: &mut [f64]) {
        let sign = |class: u32| f64::from(2 * class as i32 - 1);
        vectorised(
            #[inline(always)]
            || {
                for (row, &class) in margins.as_chunks_mut::<WIDTH>().0.iter_mut().zip(self.classes) {
                    row.iter_mut().for_each(|margin| *margin *= sign(class));
                }
                for (margin, loss) in margins.iter_mut().zip(&mut *spare) {
                    let odds = exp(-margin.abs(), LEAST_EXPONENT_IN_FIT);
                    let (wrong, excess) = if *margin > 0.0 { (odds, 0.0) } else { (1.0, -*margin) };
                    (*margin, *loss) = (wrong / (1.0 + odds), excess + rough_ln_1p(odds));
                }
                let mut sums = [0.0; WIDTH];
                let rows = margins.as_chunks_mut::<WIDTH>().0.iter_mut().zip(spare.as_chunks::<WIDTH>().0);
                for ((wrong, own), (&class, &share)) in rows.zip(self.classes.iter().zip(self.shares)) {
                    for column in 0..WIDTH {
                        wrong[column] *= -sign(class) * share;
                        sums[column] += own[column] * share;
                    }
                }
                losses.iter_mut().zip(sums).for_each(|(loss, sum)| *loss += sum);
            },
        );
    }

    /// The same for rows × `width` margins, of which each of `losses` has `classes` in a row.
    pub fn multinomial_loss(
        self,
        margins: &mut [f64],
        width: usize,
        classes: usize,
        losses: &mut [f64],
        spare: &mut [f64],
    ) {
        vectorised(
            #[inline(always)]
            || {
                let labels = self.classes.iter().map(|&class| class as usize).zip(self.shares);
                for (row, (class, share)) in margins.chunks_exact_mut(width).zip(labels.clone()) {
                    for (margins, loss) in row.chunks_exact_mut(classes).zip(&mut *losses) {
                        lower_to_zero(margins);
                        *loss -= share * margins[class];
                    }
                }
                for margin in margins.iter_mut() {
                    *margin = exp(*margin, LEAST_EXPONENT_IN_FIT);
                }
                let logs = &mut spare[..self.classes.len() * losses.len()];
                let rows = margins.chunks_exact_mut(width).zip(logs.chunks_exact_mut(losses.len()));
                for ((row, logs), (class, share)) in rows.zip(labels) {
                    for (odds, log) in row.chunks_exact_mut(classes).zip(logs) {
                        // The other classes are summed apart, so that a confident row's residual keeps its digits.
                        let own = std::mem::take(&mut odds[class]);
                        let others = fold_in_fours(odds, 0.0, |sum, value| sum + value);
                        *log = others + (own - 1.0);
                        odds[class] = -others;
                        let scale = share / (own + others);
                        odds.iter_mut().for_each(|value| *value *= scale);
                    }
                }
                for log in logs.iter_mut() {
                    *log = ln_1p(*log);
                }
                for (logs, share) in logs.chunks_exact(losses.len()).zip(self.shares) {
                    losses.iter_mut().zip(logs).for_each(|(loss, log)| *loss += share * log);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        for step in 0..=70_800 {
            let x = f64::from(step) / -100.0;
            assert_relative_eq!(exp(x, LEAST_EXPONENT), x.exp(), epsilon = 0.0, max_relative = 1e-15);
            assert_relative_eq!(rough_ln_1p(x.exp()), x.exp().ln_1p(), epsilon = 0.0, max_relative = 1e-10);
        }
        assert_eq!([0.0, -709.0, -1e300, f64::NEG_INFINITY].map(|x| exp(x, LEAST_EXPONENT)), [1.0, 0.0, 0.0, 0.0]);
    }
}
