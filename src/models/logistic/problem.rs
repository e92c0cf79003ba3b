//! The mean log loss of some rows, and its derivatives.
//!
//! A model's coefficients are one run of terms for each margin.

use faer::Mat;

use super::block::Block;
use super::dense::{Aligned, TILE, padded, some_columns};
use super::design::{BLOCK_ROWS, Design};
use super::link::{margins_for, probabilities};
use super::loss::{LEAST_EXPONENT_IN_FIT, Labels};

/// Coefficients, with the loss and its gradient there. The penalty is in neither.
#[derive(Clone)]
pub(super) struct Point {
    pub coefficients: Vec<f64>,
    pub loss: f64,
    pub gradient: Vec<f64>,
}

pub(super) struct Problem<'a> {
    pub design: Design<'a>,
    /// Every class has a row, and every row has weight.
    pub labels: Labels<'a>,
    pub classes: usize,
    /// What the penalty is multiplied by for each term; 0 for the intercept.
    pub penalty_factors: Vec<f64>,
}

impl Problem<'_> {
    pub fn margins(&self) -> usize {
        margins_for(self.classes)
    }

    /// How many models fit side by side in one pass.
    pub fn models_per_pass(&self) -> usize {
        (TILE / self.margins()).max(1)
    }

    /// The coefficients of the best model that ignores the features.
    pub fn intercepts_only(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes];
        self.labels.classes.iter().zip(self.labels.shares).for_each(|(&class, share)| totals[class as usize] += share);
        let logs: Vec<f64> = totals.into_iter().map(f64::ln).collect();
        let base = if self.classes == 2 { logs[0] } else { logs.iter().sum::<f64>() / self.classes as f64 };
        let run = |log: &f64| std::iter::repeat_n(0.0, self.design.terms() - 1).chain([log - base]);
        logs[self.classes - self.margins()..].iter().flat_map(run).collect()
    }

    /// Evaluates up to [`models_per_pass`](Self::models_per_pass) models in one pass over the rows.
    pub fn evaluate(&self, models: Vec<Vec<f64>>) -> Vec<Point> {
        let (columns, width) = self.design.columns(models.iter().map(Vec::as_slice));
        let sums = self.design.sum(columns.len() + models.len(), |range, sums| {
            let (gradients, losses) = sums.split_at_mut(columns.len());
            let mut buffers = Aligned::default();
            let (margins, spare) = buffers.cells(2 * BLOCK_ROWS * width).split_at_mut(BLOCK_ROWS * width);
            self.design.for_each_block(range, |rows, block| {
                block.multiply(&columns, width, margins);
                let own = &mut margins[..rows.len() * width];
                let labels = Labels { classes: &self.labels.classes[rows.clone()], shares: &self.labels.shares[rows] };
                match (self.classes, width) {
                    (2, 1) => labels.two_class_loss::<1>(own, losses, spare),
                    (2, _) => labels.two_class_loss::<TILE>(own, losses, spare),
                    _ => labels.multinomial_loss(own, width, self.classes, losses, spare),
                }
                block.accumulate(margins, width, gradients);
            });
        });
        let point = |(model, coefficients): (usize, Vec<f64>)| {
            let gradient = self.runs_of(&sums, width, model);
            Point { coefficients, loss: sums[columns.len() + model], gradient }
        };
        models.into_iter().enumerate().map(point).collect()
    }

    /// One model's runs of terms, from the columns of a product.
    fn runs_of(&self, sums: &[f64], width: usize, model: usize) -> Vec<f64> {
        let mut runs = Vec::with_capacity(self.margins() * self.design.terms());
        for column in model * self.margins()..(model + 1) * self.margins() {
            runs.extend((0..self.design.terms()).map(|term| sums[term * width + column]));
        }
        runs
    }

    /// Adds up `len` sums. `weigh` gives each row `count` weights from its probabilities under a model, and `add` is
    /// shown each block with those, [`padded`].
    fn weighted_sum(
        &self,
        coefficients: &[f64],
        [count, len]: [usize; 2],
        weigh: impl Fn(usize, &[f64], &mut [f64]) + Sync,
        add: impl Fn(Block<'_>, &[f64], &mut Aligned, &mut [f64]) + Sync,
    ) -> Vec<f64> {
        let (columns, width) = self.design.columns([coefficients].into_iter());
        self.design.sum(len, |range, sums| {
            let (mut margins, mut spare) = (vec![0.0; BLOCK_ROWS * width], Aligned::default());
            let mut weights = vec![0.0; BLOCK_ROWS * padded(count)];
            self.design.for_each_block(range, |rows, block| {
                block.multiply(&columns, width, &mut margins);
                let own = some_columns(&margins[..rows.len() * width], width, 0, self.margins());
                let chances = probabilities(own, self.classes, LEAST_EXPONENT_IN_FIT);
                let each = chances.chunks_exact(self.classes).zip(weights.chunks_exact_mut(padded(count)));
                rows.zip(each).for_each(|(row, (chances, weights))| weigh(row, chances, &mut weights[..count]));
                add(block, &weights, &mut spare, sums);
            });
        })
    }

    /// For each term, the sum of the magnitudes of what the rows add to its derivatives.
    pub fn gradient_sizes(&self, coefficients: &[f64]) -> Vec<f64> {
        let residual = |row: usize, chances: &[f64], weights: &mut [f64]| {
            weights[0] = self.labels.shares[row] * complement(chances, self.labels.classes[row] as usize);
        };
        self.weighted_sum(coefficients, [1, self.design.stride()], residual, |block, weights, spare, sums| {
            block.map(f64::abs, spare).accumulate(weights, 1, sums);
        })
    }

    /// A row's weight in the Hessian's block of each margin.
    fn class_weights(&self, row: usize, chances: &[f64], weights: &mut [f64]) {
        for (class, weight) in weights.iter_mut().enumerate() {
            *weight = self.labels.shares[row] * chances[class] * complement(chances, class);
        }
    }

    /// For each coefficient, the Hessian's cell for it and its margin's intercept, and its cell on the diagonal.
    pub fn hessian_moments(&self, coefficients: &[f64]) -> [Vec<f64>; 2] {
        let (width, weigh) =
            (padded(self.margins()), |row, p: &_, weights: &mut _| self.class_weights(row, p, weights));
        let each = self.design.stride() * width;
        let sums = self.weighted_sum(coefficients, [self.margins(), 2 * each], weigh, |block, weights, spare, sums| {
            block.accumulate(weights, width, &mut sums[..each]);
            block.map(|value| value * value, spare).accumulate(weights, width, &mut sums[each..]);
        });
        [&sums[..each], &sums[each..]].map(|sums| self.runs_of(sums, width, 0))
    }

    /// The lower triangle of the Hessian's block of each margin.
    pub fn class_hessians(&self, coefficients: &[f64]) -> Vec<Mat<f64>> {
        let (count, terms) = (self.margins(), self.design.terms());
        let squares = self.squares(coefficients, count, |row, p, weights| self.class_weights(row, p, weights));
        let block = |class| Mat::from_fn(terms, terms, |i, j| if i >= j { squares(class, [i, j]) } else { 0.0 });
        (0..count).map(block).collect()
    }

    /// The lower triangle of the Hessian.
    pub fn hessian(&self, coefficients: &[f64]) -> Mat<f64> {
        self.sum_over_pairs(coefficients, |row, p, [first, second]| self.labels.shares[row] * p[first] * p[second])
    }

    /// The lower triangle of Σ weight × (eₖ - eₗ)(eₖ - eₗ)ᵀ ⊗ zzᵀ over rows z and pairs of classes k, l.
    ///
    /// `weight` is given the row, its probabilities and the pair. With pₖpₗ this is the Hessian, free of cancellation.
    pub fn sum_over_pairs(
        &self,
        coefficients: &[f64],
        weight: impl Fn(usize, &[f64], [usize; 2]) -> f64 + Sync,
    ) -> Mat<f64> {
        let pairs: Vec<[usize; 2]> = (0..self.classes).flat_map(|k| (0..k).map(move |l| [k, l])).collect();
        let squares = self.squares(coefficients, pairs.len(), |row, chances, weights| {
            weights.iter_mut().zip(&pairs).for_each(|(own, &pair)| *own = weight(row, chances, pair));
        });
        let (terms, mut matrix) = (self.design.terms(), Mat::zeros(coefficients.len(), coefficients.len()));
        for (square, &[k, l]) in pairs.iter().enumerate() {
            let places = if self.classes == 2 { &[(0, 0)][..] } else { &[(k, k), (l, l), (k, l)] };
            for &(down, across) in places {
                for j in (0..terms).take_while(|_| !self.design.cancel.is_raised()) {
                    let column = &mut matrix.col_as_slice_mut(across * terms + j)[down * terms..][..terms];
                    let (first, sign) = if down == across { (j, 1.0) } else { (0, -1.0) };
                    (first..terms).for_each(|i| column[i] += sign * squares(square, [i.max(j), i.min(j)]));
                }
            }
        }
        matrix
    }

    /// Σ weight × zzᵀ over the rows z, for each of `count` weights: a cell `[i, j]`, with `j <= i`, of any of them.
    fn squares(
        &self,
        coefficients: &[f64],
        count: usize,
        weigh: impl Fn(usize, &[f64], &mut [f64]) + Sync,
    ) -> impl Fn(usize, [usize; 2]) -> f64 {
        let sizes = [count, self.design.squares_len(count)];
        let sums = self.weighted_sum(coefficients, sizes, weigh, |block, weights, spare, sums| {
            block.accumulate_squares(weights, count, spare, sums);
        });
        move |square, cell| sums[self.design.place_in_squares(count, square, cell)]
    }
}

/// 1 - the probability of `class`, with all its digits even if that is near 1.
fn complement(chances: &[f64], class: usize) -> f64 {
    if chances[class] < 0.5 { 1.0 - chances[class] } else { chances[..class].iter().chain(&chances[class + 1..]).sum() }
}
