//! What the trees so far say about some rows.

use super::objective::{Loss, Truth};
use crate::models::ensemble::{BinTree, Binned, ROWS_PER_BLOCK};
use crate::models::logistic::link::{LEAST_EXPONENT, exp};
use crate::numeric::parallel;
use crate::numeric::simd::vectorised;

/// This many margins are worth a job.
const PER_JOB: usize = 1 << 12;

/// No mean is taken past e to this power, so that sums of means stay finite.
const LARGEST_EXPONENT: f64 = 100.0;

/// Both lists are in blocks of rows. A block has one output after another.
pub(super) struct Margins<'a> {
    binned: &'a Binned,
    loss: Loss,
    margins: Vec<f64>,
    /// Empty if they are the margins.
    responses: Vec<f64>,
}

impl<'a> Margins<'a> {
    pub fn new(binned: &'a Binned, loss: Loss, start: &[f64]) -> Self {
        let blocks = parallel::runs(0..binned.rows(), ROWS_PER_BLOCK);
        let margins: Vec<f64> = blocks
            .flat_map(|rows| start.iter().flat_map(move |&start| std::iter::repeat_n(start, rows.len())))
            .collect();
        let has_link = matches!(loss, Loss::Poisson | Loss::Log { .. });
        let mut new = Self { binned, loss, responses: vec![0.0; if has_link { margins.len() } else { 0 }], margins };
        new.add(&[]);
        new
    }

    /// Adds a tree to each output.
    pub fn add(&mut self, trees: &[BinTree]) {
        let Self { binned, loss, margins, responses } = self;
        let size = ROWS_PER_BLOCK * loss.outputs();
        let mut responses = responses.chunks_mut(size);
        let blocks = parallel::runs(0..binned.rows(), ROWS_PER_BLOCK).zip(margins.chunks_mut(size));
        let blocks = blocks.map(|(rows, margins)| (rows, margins, responses.next()));
        parallel::map_in_batches(blocks, PER_JOB.div_ceil(size), |(rows, margins, responses)| {
            for (tree, margins) in trees.iter().zip(margins.chunks_mut(rows.len())) {
                tree.add_to(binned, rows.clone(), margins);
            }
            if let Some(responses) = responses {
                link(*loss, margins, responses);
            }
        });
    }

    /// The responses of one output, block by block.
    pub fn responses(&self, output: usize) -> Vec<&[f64]> {
        self.blocks().map(|block| block.chunks(block.len() / self.loss.outputs()).nth(output).unwrap_or(&[])).collect()
    }

    /// The weighted sum of the rows' losses, up to a constant.
    pub fn total_loss(&self, truth: Truth<'_>) -> f64 {
        let blocks = truth.targets.chunks(ROWS_PER_BLOCK).zip(truth.weights.chunks(ROWS_PER_BLOCK)).zip(self.blocks());
        let total = |((targets, weights), responses)| self.loss.total(Truth { targets, weights }, responses);
        parallel::map_in_batches(blocks, PER_JOB / ROWS_PER_BLOCK, total).into_iter().sum()
    }

    fn blocks(&self) -> impl Iterator<Item = &[f64]> {
        if self.responses.is_empty() { &self.margins } else { &self.responses }
            .chunks(ROWS_PER_BLOCK * self.loss.outputs())
    }
}

/// The mean that a Poisson margin stands for.
#[inline(always)]
pub(super) fn mean_of(margin: f64) -> f64 {
    exp(margin.clamp(LEAST_EXPONENT, LARGEST_EXPONENT), LEAST_EXPONENT)
}

/// The responses of one block.
fn link(loss: Loss, margins: &[f64], responses: &mut [f64]) {
    /// Lower probabilities are taken as 0, since products of them would be subnormal, and slow.
    const LEAST: f64 = -100.0;
    let rows = margins.len() / loss.outputs();
    vectorised(
        #[inline(always)]
        || match loss {
            Loss::Log { classes: 2 } => {
                for (second, &margin) in responses.iter_mut().zip(margins) {
                    let odds = exp(-margin.abs(), LEAST);
                    *second = if margin > 0.0 { 1.0 } else { odds } / (1.0 + odds);
                }
            }
            Loss::Log { .. } => {
                let (mut tops, mut totals) = (margins[..rows].to_vec(), vec![0.0; rows]);
                for margins in margins.chunks_exact(rows) {
                    for (top, &margin) in tops.iter_mut().zip(margins) {
                        *top = if margin > *top { margin } else { *top };
                    }
                }
                for (responses, margins) in responses.chunks_exact_mut(rows).zip(margins.chunks_exact(rows)) {
                    for (((odds, margin), top), total) in responses.iter_mut().zip(margins).zip(&tops).zip(&mut totals)
                    {
                        *odds = exp(margin - top, LEAST);
                        *total += *odds;
                    }
                }
                for responses in responses.chunks_exact_mut(rows) {
                    responses.iter_mut().zip(&totals).for_each(|(odds, total)| *odds /= total);
                }
            }
            _ => {
                for (mean, &margin) in responses.iter_mut().zip(margins) {
                    *mean = mean_of(margin);
                }
            }
        },
    );
}
