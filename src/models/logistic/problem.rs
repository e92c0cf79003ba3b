//! The mean log loss of some rows, and its derivatives.
//!
//! A model's coefficients are one run of terms for each margin.

use faer::Mat;

use super::design::{Aligned, BLOCK_ROWS, Design};
use super::link::{LEAST_EXPONENT_IN_FIT, Labels, margins_for, probabilities};
use super::products::{Block, TILE, padded, some_columns};
use crate::numeric::simd::vectorised;

/// An exponential with its logarithm costs about this many multiplications.
const LINK_COST: usize = 50;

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
            let mut buffers = Aligned::zeros(2 * BLOCK_ROWS * width);
            let (margins, spare) = buffers.cells().split_at_mut(BLOCK_ROWS * width);
            self.design.for_each_block(range, |rows, block| {
                block.multiply(&columns, width, margins);
                let own = &mut margins[..rows.len() * width];
                let labels = Labels { classes: &self.labels.classes[rows.clone()], shares: &self.labels.shares[rows] };
                match (self.classes, width) {
                    (2, 1) => labels.two_class_loss::<1>(own, losses, spare),
                    (2, _) => labels.two_class_loss::<TILE>(own, losses, spare),
                    _ => labels.multinomial_loss(own, width, self.classes, losses),
                }
                block.accumulate(margins, width, gradients);
            });
        });
        let (terms, sums) = (self.design.terms(), &sums);
        let point = |(model, coefficients): (usize, Vec<f64>)| {
            let own = model * self.margins()..(model + 1) * self.margins();
            let gradient = own.flat_map(|column| (0..terms).map(move |term| sums[term * width + column])).collect();
            Point { coefficients, loss: sums[columns.len() + model], gradient }
        };
        models.into_iter().enumerate().map(point).collect()
    }

    /// Shows `visit` each block with its rows × classes of probabilities under a model, and adds up `len` sums.
    fn sum_at(
        &self,
        coefficients: &[f64],
        len: usize,
        visit: impl Fn(usize, Block<'_>, &[f64], &mut [f64], &mut [f64]) + Sync,
    ) -> Vec<f64> {
        let (columns, width) = self.design.columns([coefficients].into_iter());
        self.design.sum(len, |range, sums| {
            let mut margins = vec![0.0; BLOCK_ROWS * width];
            let mut spare = Aligned::zeros(BLOCK_ROWS * self.design.stride());
            self.design.for_each_block(range, |rows, block| {
                block.multiply(&columns, width, &mut margins);
                let own = some_columns(&margins[..rows.len() * width], width, 0, self.margins());
                visit(rows.start, block, &probabilities(own, self.classes, LEAST_EXPONENT_IN_FIT), spare.cells(), sums);
            });
        })
    }

    /// For each term, the sum of the magnitudes of what the rows add to its derivatives.
    pub fn gradient_sizes(&self, coefficients: &[f64]) -> Vec<f64> {
        self.sum_at(coefficients, self.design.terms(), |start, block, probabilities, _, sums| {
            let rows = block.cells.chunks_exact(block.stride).zip(probabilities.chunks_exact(self.classes));
            for ((values, probabilities), row) in rows.zip(start..) {
                let (before, own_and_after) = probabilities.split_at(self.labels.classes[row] as usize);
                let residual = self.labels.shares[row] * before.iter().chain(&own_and_after[1..]).sum::<f64>();
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += residual * value.abs());
            }
        })
    }

    /// The diagonal of the Hessian.
    pub fn hessian_diagonal(&self, coefficients: &[f64]) -> Vec<f64> {
        let terms = self.design.terms();
        self.sum_at(coefficients, coefficients.len(), |start, block, probabilities, _, sums| {
            let rows = block.cells.chunks_exact(block.stride).zip(probabilities.chunks_exact(self.classes));
            for ((row, probabilities), share) in rows.zip(&self.labels.shares[start..]) {
                for (sums, probability) in sums.chunks_exact_mut(terms).zip(probabilities) {
                    let weight = share * probability * (1.0 - probability).max(f64::EPSILON);
                    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value * value);
                }
            }
        })
    }

    pub fn hessian(&self, coefficients: &[f64]) -> Mat<f64> {
        self.sum_over_pairs(coefficients, |row, p, [first, second]| self.labels.shares[row] * p[first] * p[second])
    }

    /// Σ weight × (eₖ - eₗ)(eₖ - eₗ)ᵀ ⊗ zzᵀ over rows z and pairs of classes k, l.
    ///
    /// `weight` is given the row, its probabilities and the pair. With pₖpₗ this is the Hessian, free of cancellation.
    pub fn sum_over_pairs(
        &self,
        coefficients: &[f64],
        weight: impl Fn(usize, &[f64], [usize; 2]) -> f64 + Sync,
    ) -> Mat<f64> {
        let (terms, stride) = (self.design.terms(), self.design.stride());
        let pairs: Vec<[usize; 2]> = (0..self.classes).flat_map(|k| (0..k).map(move |l| [k, l])).collect();
        let sums = self.sum_at(coefficients, pairs.len() * stride * stride, |start, block, chances, weighted, sums| {
            for (&pair, sums) in pairs.iter().zip(sums.chunks_exact_mut(stride * stride)) {
                let weights = chances.chunks_exact(self.classes).zip(start..).map(|(p, row)| weight(row, p, pair));
                block.accumulate_lower(weigh_rows(block, weights, weighted), sums);
            }
        });
        let mut matrix = Mat::zeros(coefficients.len(), coefficients.len());
        for (&[k, l], sums) in pairs.iter().zip(sums.chunks_exact(stride * stride)) {
            let places = if self.classes == 2 { &[(0, 0)][..] } else { &[(k, k), (l, l), (k, l), (l, k)] };
            for &(down, across) in places {
                let sign = if down == across { 1.0 } else { -1.0 };
                for (j, i) in (0..terms).flat_map(|j| (0..terms).map(move |i| (j, i))) {
                    matrix[(down * terms + i, across * terms + j)] += sign * sums[i.max(j) * stride + i.min(j)];
                }
            }
        }
        matrix
    }

    /// Roughly how many passes take as long as forming a Hessian and factorising it for each of `models`.
    pub fn hessian_cost(&self, models: usize) -> f64 {
        let [rows, stride, classes] = [self.design.rows.len(), self.design.stride(), self.classes].map(|n| n as f64);
        let width = padded(models * self.margins()).max(TILE / 2);
        let pass = rows * (width * (2 * self.design.stride() + LINK_COST)) as f64;
        let sums = rows * classes * (classes - 1.0) / 2.0 * stride * (stride + TILE as f64) / 2.0;
        let factors = models as f64 * ((self.margins() * self.design.terms()) as f64).powi(3) / 3.0;
        1.0 + (sums + factors) / pass
    }
}

/// The rows of `block`, each times its weight, in `out`.
fn weigh_rows<'a>(block: Block<'_>, weights: impl Iterator<Item = f64>, out: &'a mut [f64]) -> &'a [f64] {
    vectorised(
        #[inline(always)]
        || {
            let rows = out.chunks_exact_mut(block.stride).zip(block.cells.chunks_exact(block.stride));
            for ((out, row), weight) in rows.zip(weights) {
                for (out, values) in out.as_chunks_mut::<TILE>().0.iter_mut().zip(row.as_chunks::<TILE>().0) {
                    *out = values.map(|value| value * weight);
                }
            }
        },
    );
    out
}
