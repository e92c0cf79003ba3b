//! Adding up trees.

use std::ops::Range;

use super::{BinTree, Binned, Binning, Leaves};
use crate::data::{Cancel, Inputs};
use crate::error::Result;
use crate::models::branch::{GROUP, descend};
use crate::numeric::parallel;

/// Each tree is put to this many rows before the next is.
pub const ROWS_PER_BLOCK: usize = 1024;

/// Up to this many rows are quicker to take one at a time.
const MOST_ALONE: usize = 8;

/// The run's token is looked at after this many trees.
const TREES_PER_LOOK: usize = 32;

/// Trees, and the features that they test. The members of a family each use the first so many.
#[derive(Debug, PartialEq)]
pub struct Ensemble {
    pub binning: Binning,
    pub trees: Vec<BinTree>,
    /// The number of sums that a row has. Trees that add to one each take them in turn.
    pub outputs: usize,
}

impl Ensemble {
    /// For each of `sizes`, rows × outputs of the sums of that many trees.
    pub fn sums(&self, inputs: &Inputs<'_>, sizes: &[usize]) -> Result<Vec<Vec<f64>>> {
        let x = inputs.raw_x_of_width(self.binning.schema.columns().len())?;
        let (cells, cancel) = (x.to_slice().expect("features are row-major"), inputs.cancel());
        // A large tree is read from memory once for each block.
        let nodes = self.trees.first().map_or(0, |tree| tree.branches.len());
        let size = nodes.next_multiple_of(ROWS_PER_BLOCK).clamp(ROWS_PER_BLOCK, 8 * ROWS_PER_BLOCK);
        let mut all = vec![vec![0.0; x.nrows() * self.outputs]; sizes.len()];
        let mut jobs = Vec::from_iter(parallel::runs(0..x.nrows(), size).map(|rows| (rows, Vec::new())));
        for (&trees, sums) in sizes.iter().zip(&mut all) {
            jobs.iter_mut().zip(sums.chunks_mut(size * self.outputs)).for_each(|(job, part)| job.1.push((trees, part)));
        }
        parallel::map(jobs, |(rows, mut members): (Range<usize>, Vec<(usize, &mut [f64])>)| {
            let row = |place: usize| &cells[(rows.start + place) * x.ncols()..][..x.ncols()];
            let (mut block, mut added) = (Block::new(self, rows.len(), &row, cancel), 0);
            members.sort_by_key(|member| member.0);
            for (trees, sums) in members {
                let runs = parallel::runs(std::mem::replace(&mut added, trees)..trees, TREES_PER_LOOK);
                runs.take_while(|_| !cancel.is_raised()).for_each(|trees| block.add(trees));
                block.copy_to(sums);
            }
        });
        cancel.check()?;
        Ok(all)
    }

    /// The first of the sums that a tree adds to.
    pub(super) fn output_of(&self, tree: usize) -> usize {
        if self.outputs > 1 && matches!(self.trees[tree].leaves, Leaves::Values(_)) { tree % self.outputs } else { 0 }
    }
}

/// Some rows, and their sums of the trees so far.
struct Block<'a> {
    ensemble: &'a Ensemble,
    binned: Binned,
    /// One output of all rows after another.
    sums: Vec<f64>,
    unknown: Vec<UnknownRow>,
}

/// A row with a level that training did not see. It reaches several leaves of a tree, and so is summed apart.
struct UnknownRow {
    place: usize,
    /// By feature.
    bins: Vec<Option<u8>>,
    sums: Vec<f64>,
}

impl<'a> Block<'a> {
    fn new<'x>(
        ensemble: &'a Ensemble,
        rows: usize,
        row: &(dyn Fn(usize) -> &'x [f64] + Sync),
        cancel: Cancel<'_>,
    ) -> Self {
        let Ensemble { binning, outputs, .. } = ensemble;
        let (binned, with_levels) = (binning.apply(rows, row, cancel), binning.columns_with_levels());
        let has_unknown = |&place: &usize| with_levels.iter().any(|&column| binning.is_unknown(row(place), column));
        let unknown = (0..rows).filter(has_unknown).map(|place| UnknownRow {
            place,
            bins: binning.known_bins(row(place), &binned, place),
            sums: vec![0.0; *outputs],
        });
        Self { ensemble, unknown: unknown.collect(), sums: vec![0.0; rows * outputs], binned }
    }

    fn add(&mut self, numbers: Range<usize>) {
        let (ensemble, rows) = (self.ensemble, self.binned.rows());
        if rows <= MOST_ALONE {
            parallel::runs(numbers.clone(), GROUP).for_each(|numbers| self.add_row_by_row(numbers));
        } else {
            for number in numbers.clone() {
                ensemble.trees[number].add_to(
                    &self.binned,
                    0..rows,
                    &mut self.sums[ensemble.output_of(number) * rows..],
                );
            }
        }
        for UnknownRow { bins, sums, .. } in &mut self.unknown {
            for number in numbers.clone() {
                ensemble.trees[number].add_spread(|feature| bins[feature], &mut sums[ensemble.output_of(number)..]);
            }
        }
    }

    /// Walks each row down a group of trees at once.
    fn add_row_by_row(&mut self, numbers: Range<usize>) {
        let Self { ensemble, binned, sums, .. } = self;
        let trees: [_; GROUP] =
            std::array::from_fn(|walk| &ensemble.trees[(numbers.start + walk).min(numbers.end - 1)].branches[..]);
        for row in 0..binned.rows() {
            let mut leaves = [0; GROUP];
            descend(&mut leaves, |walk, node| trees[walk][node], |_, feature| binned.get(row, feature));
            for (number, leaf) in numbers.clone().zip(leaves) {
                let sums = &mut sums[ensemble.output_of(number) * binned.rows() + row..];
                ensemble.trees[number].add_leaf(leaf as usize, 1.0, sums, binned.rows());
            }
        }
    }

    /// `all` is rows × outputs.
    fn copy_to(&self, all: &mut [f64]) {
        let outputs = self.ensemble.outputs;
        for (output, sums) in self.sums.chunks(self.binned.rows()).enumerate() {
            all[output..].iter_mut().step_by(outputs).zip(sums).for_each(|(cell, sum)| *cell = *sum);
        }
        self.unknown.iter().for_each(|row| all[row.place * outputs..][..outputs].copy_from_slice(&row.sums));
    }
}
