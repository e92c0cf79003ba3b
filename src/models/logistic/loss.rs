//! The log loss of a block of rows, and its derivatives in their margins.

use super::link::{exp, fold_in_fours, lower_to_zero, polynomial};
use crate::numeric::logarithm::ln_1p;
use crate::numeric::simd::vectorised;

/// Fitting takes smaller exponentials as 0, since products of them would be subnormal, and slow.
pub(super) const LEAST_EXPONENT_IN_FIT: f64 = -250.0;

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

    /// As [`two_class_loss`](Self::two_class_loss), for rows × `width` margins. Each of `losses` has `classes` in a row.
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

/// ln(1 + x) for x in 0..=1, as 2 artanh(x / (2 + x)). Its ten digits only steer the line search.
#[inline(always)]
fn rough_ln_1p(x: f64) -> f64 {
    const SERIES: [f64; 10] =
        [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0, 2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0, 2.0 / 19.0];
    let s = x / (2.0 + x);
    s * polynomial(SERIES, s * s)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    #[test]
    fn the_rough_logarithm_has_ten_digits() {
        for x in (0..=70_800).map(|step| (f64::from(step) / -100.0).exp()) {
            assert_relative_eq!(super::rough_ln_1p(x), x.ln_1p(), epsilon = 0.0, max_relative = 1e-10);
        }
    }
}
