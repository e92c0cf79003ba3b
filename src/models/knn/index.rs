//! Some training rows, ready to be searched.

use std::ops::Range;

use ndarray::{ArcArray2, ArrayView2};

use super::ballot::{Ballot, Examples};
use super::layout::{Layout, TILE};
use super::matrix::Matrix;
use super::spread::Spread;
use crate::data::{Cancel, RowSet};
use crate::error::{ModelError, Result};
use crate::numeric::moments::power_of_two_below;
use crate::numeric::quantiles::{column_middles, middle, sample_of};

/// The least and greatest value of one column in a node.
pub(super) type Extent = [f32; 2];

const NOTHING: Extent = [f32::INFINITY, f32::NEG_INFINITY];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Options {
    pub scaled: bool,
    pub by_distance: bool,
}

pub(super) struct Index {
    /// The layout's points, some of which may have no ballot.
    pub points: ArcArray2<f64>,
    /// One for each slot. A leaf's slots are padded to whole tiles with ballots of no rows.
    pub ballots: Vec<Ballot>,
    /// The squared distance is Σ((a − b) × scale)². Subtracting first keeps ties and large offsets exact.
    pub scales: Vec<f64>,
    /// The moments behind the scales, unless the model is unscaled.
    pub spread: Option<Spread>,
    /// The power of two in `scales` that brings typical distances near 1.
    pub distance_unit: f64,
    /// The power of two in the ballots' weights that brings the largest near 1.
    pub weight_unit: f64,
    /// Medians, so that an outlier does not cost the other points their digits.
    pub origin: Vec<f64>,
    /// Tiles × columns of (x − origin) × scale. Padding is infinitely far away.
    pub tiles: Vec<[f32; TILE]>,
    /// Each leaf's first tile, and the end of the last.
    pub leaf_starts: Vec<u32>,
    /// Nodes × columns of both children's extents. A node is numbered by the first leaf of its right child.
    pub extents: Vec<[Extent; 2]>,
    /// The training rows of positive weight.
    pub rows: usize,
    /// 0 for regression.
    pub classes: usize,
    pub by_distance: bool,
    /// The examples as they were given, for saving. An index that outlives its fold holds them all.
    #[cfg(feature = "serde")]
    pub table: crate::data::Table,
}

impl Index {
    /// Indexes the `training` rows of `examples`, which may repeat. No other row affects its answers.
    pub fn new(examples: &Examples<'_>, layout: &Layout, training: &RowSet, options: Options) -> Result<Self> {
        let x = Matrix::of(layout.points.view());
        let mut heaviest = 0.0;
        training.for_each(|row| heaviest = examples.weight(row).max(heaviest));
        let weight_unit = power_of_two_below(heaviest).recip();
        let (ballots, leaf_starts) = cast_ballots(examples, layout, training, weight_unit);
        let cast = ballots.iter().filter(|ballot| ballot.rows > 0);
        let voters: Vec<(u32, f64)> = cast.map(|ballot| (ballot.point, ballot.weight)).collect();
        if voters.is_empty() {
            return Err(ModelError::TooFewRows { model: "Knn".to_owned(), needed: 1, found: 0 }.into());
        }
        let spread = options.scaled.then(|| Spread::of(x, &voters)).transpose()?;
        let scales = spread.as_ref().map_or_else(|| vec![1.0; x.width], Spread::scales);
        let (origin, distance_unit) = frame(layout.points.view(), &voters, &scales);
        let mut index = Self {
            points: layout.points.clone(),
            scales: in_unit(scales, distance_unit)?,
            spread,
            distance_unit,
            weight_unit,
            origin,
            tiles: vec![[f32::INFINITY; TILE]; ballots.len() / TILE * x.width],
            extents: vec![[NOTHING; 2]; leaf_starts.len() * x.width],
            leaf_starts,
            rows: ballots.iter().map(|ballot| ballot.rows as usize).sum(),
            ballots,
            classes: examples.classes,
            by_distance: options.by_distance,
            #[cfg(feature = "serde")]
            table: examples.table.clone(),
        };
        index.fill(x, 0..index.leaves(), 0, 0, examples.cancel)?;
        Ok(index)
    }

    pub fn width(&self) -> usize {
        self.scales.len()
    }

    pub fn leaves(&self) -> usize {
        self.leaf_starts.len() - 1
    }

    pub fn tiles_of(&self, leaf: usize) -> Range<usize> {
        self.leaf_starts[leaf] as usize..self.leaf_starts[leaf + 1] as usize
    }

    /// Fills in the tiles and extents of `leaves`, which are one `side` of node `parent`.
    fn fill(
        &mut self,
        x: Matrix<'_>,
        leaves: Range<usize>,
        parent: usize,
        side: usize,
        cancel: Cancel<'_>,
    ) -> Result<()> {
        cancel.check()?;
        let width = x.width;
        if leaves.len() > 1 {
            let node = leaves.start.midpoint(leaves.end);
            self.fill(x, leaves.start..node, node, 0, cancel)?;
            self.fill(x, node..leaves.end, node, 1, cancel)?;
            for column in 0..width {
                let [left, right] = self.extents[node * width + column];
                self.extents[parent * width + column][side] = [left[0].min(right[0]), left[1].max(right[1])];
            }
            return Ok(());
        }
        let tiles = self.tiles_of(leaves.start);
        let extents = &mut self.extents[parent * width..][..width];
        for slot in (tiles.start * TILE..tiles.end * TILE).take_while(|&slot| self.ballots[slot].rows > 0) {
            let tile = &mut self.tiles[slot / TILE * width..][..width];
            let values = coordinates(x.row(self.ballots[slot].point), &self.origin, &self.scales);
            for ((cells, extent), value) in tile.iter_mut().zip(&mut *extents).zip(values) {
                cells[slot % TILE] = value;
                extent[side] = [extent[side][0].min(value), extent[side][1].max(value)];
            }
        }
        Ok(())
    }
}

/// A row as the filter sees it.
#[inline(always)]
pub(super) fn coordinates(row: &[f64], origin: &[f64], scales: &[f64]) -> impl Iterator<Item = f32> {
    row.iter().zip(origin).zip(scales).map(|((value, origin), scale)| ((value - origin) * scale) as f32)
}

/// The ballot in each slot, and each leaf's first tile.
fn cast_ballots(examples: &Examples<'_>, layout: &Layout, training: &RowSet, unit: f64) -> (Vec<Ballot>, Vec<u32>) {
    let mut ballots = vec![Ballot::default(); layout.points.nrows().next_multiple_of(TILE)];
    training.for_each(|row| {
        let point = layout.point_of_row[row];
        ballots[point as usize] = examples.ballot(row, point, unit).and(ballots[point as usize]);
    });
    let (mut leaf_starts, mut slots) = (vec![0], 0);
    for first in (0..ballots.len()).step_by(layout.leaf_size) {
        for point in first..ballots.len().min(first + layout.leaf_size) {
            ballots[slots] = ballots[point];
            slots += usize::from(ballots[point].rows > 0);
        }
        let padded = slots.next_multiple_of(TILE);
        ballots[slots..padded].fill(Ballot::default());
        slots = padded;
        leaf_starts.push((slots / TILE) as u32);
    }
    ballots.truncate(slots);
    (ballots, leaf_starts)
}

/// `scales` times the distance unit. That overflows only for a column whose values are nearly subnormal.
pub(super) fn in_unit(mut scales: Vec<f64>, unit: f64) -> Result<Vec<f64>> {
    scales.iter_mut().for_each(|scale| *scale *= unit);
    if scales.iter().all(|scale| scale.is_finite()) { Ok(scales) } else { Err(ModelError::Overflow.into()) }
}

/// An origin among the points, and a unit in which most are about 1 from it.
fn frame(x: ArrayView2<'_, f64>, voters: &[(u32, f64)], scales: &[f64]) -> (Vec<f64>, f64) {
    let sample: Vec<usize> = sample_of(voters.len()).map(|place| voters[place].0 as usize).collect();
    let origin = column_middles(x, &sample);
    let reach = |&row: &usize| (0..x.ncols()).map(|j| (x[[row, j]] - origin[j]).abs() * scales[j]).fold(0.0, f64::max);
    let mut reaches: Vec<f64> = sample.iter().map(reach).filter(|&reach| reach > 0.0).collect();
    let reach = middle(&mut reaches).unwrap_or(1.0);
    (origin, power_of_two_below(reach.min(f64::MAX)).recip())
}
