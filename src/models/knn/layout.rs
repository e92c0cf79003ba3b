//! Which rows are equal, and an order in which near ones are together.
//!
//! A layout only makes the search faster and never changes its answer, so every fold can share one.

use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashMapExt};
use ndarray::ArcArray2;

use super::ballot::Examples;
use super::matrix::Matrix;
use super::spread::Spread;
use crate::data::{Cancel, RowSet};
use crate::error::Result;
use crate::numeric::cell::cell_key;
use crate::numeric::order::first_largest;
use crate::numeric::parallel;

/// Points are measured this many at a time.
pub(super) const TILE: usize = 16;

/// The column to split on is judged from this many rows.
const SAMPLE: usize = 24;

/// Fewer rows than this are not worth a second thread.
const LEAST_PARALLEL: usize = 4096;

/// The distinct points in the order of the leaves of a k-d tree.
pub(super) struct Layout {
    pub point_of_row: Vec<u32>,
    /// Points × columns. A copy in this order keeps a search within the cache.
    pub points: ArcArray2<f64>,
    /// The points in each leaf but the last.
    pub leaf_size: usize,
}

impl Layout {
    pub fn new(examples: &Examples<'_>, scaled: bool) -> Result<Self> {
        let x = Matrix::of(examples.x);
        let mut seen = HashMap::with_capacity(x.rows);
        let first_equal = |row: u32| {
            examples.cancel.check()?;
            Ok(*seen.entry(Point(x.row(row), examples.class(row as usize))).or_insert(row))
        };
        let first_equal: Vec<u32> = (0..x.rows as u32).map(first_equal).collect::<Result<_>>()?;
        let distinct: Vec<u32> = (0..x.rows as u32).filter(|&row| first_equal[row as usize] == row).collect();
        let scales = match scaled {
            true => Spread::of(x, &distinct.iter().map(|&row| (row, 1.0)).collect::<Vec<_>>())?.scales(),
            false => vec![1.0; x.width],
        };
        // Boxes rule out less as columns are added, so the leaves grow, and the search tends to a plain scan.
        let leaf_size = TILE * (3 * x.width / 2).clamp(4, 32);
        let row_of_point = arrange(x, &scales, &distinct, leaf_size, examples.cancel)?;
        let mut point_of_first = vec![0; x.rows];
        row_of_point.iter().zip(0..).for_each(|(&row, point)| point_of_first[row as usize] = point);
        let point_of_row = first_equal.into_iter().map(|first| point_of_first[first as usize]).collect();
        let points = RowSet::from_iter(row_of_point.into_iter().map(|row| row as usize)).gather_matrix(examples.x);
        Ok(Self { point_of_row, points: points.into(), leaf_size })
    }
}

/// Features, which are never NaN, and a class.
#[derive(PartialEq)]
struct Point<'a>(&'a [f64], u32);

impl Eq for Point<'_> {}

impl Hash for Point<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&value| state.write_u64(cell_key(value)));
        state.write_u32(self.1);
    }
}

/// `rows` in k-d order. A node of n leaves, each of `leaf_size` rows, has the first ⌊n / 2⌋ on its left.
pub(super) fn arrange(
    x: Matrix<'_>,
    scales: &[f64],
    rows: &[u32],
    leaf_size: usize,
    cancel: Cancel<'_>,
) -> Result<Vec<u32>> {
    let mut keyed: Vec<(f64, u32)> = rows.iter().map(|&row| (0.0, row)).collect();
    split(x, scales, &mut keyed, leaf_size, cancel);
    cancel.check()?;
    Ok(keyed.into_iter().map(|(_, row)| row).collect())
}

fn split(x: Matrix<'_>, scales: &[f64], rows: &mut [(f64, u32)], leaf_size: usize, cancel: Cancel<'_>) {
    if rows.len() <= leaf_size || x.width == 0 || cancel.is_raised() {
        return;
    }
    let column = widest_column(x, scales, rows);
    rows.iter_mut().for_each(|(key, row)| *key = x.row(*row)[column]);
    let middle = rows.len().div_ceil(leaf_size) / 2 * leaf_size;
    rows.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
    let (left, right) = rows.split_at_mut(middle);
    if middle < LEAST_PARALLEL {
        split(x, scales, left, leaf_size, cancel);
        split(x, scales, right, leaf_size, cancel);
    } else {
        parallel::join(|| split(x, scales, left, leaf_size, cancel), || split(x, scales, right, leaf_size, cancel));
    }
}

/// The column with the largest mean absolute deviation in a sample of `rows`.
fn widest_column(x: Matrix<'_>, scales: &[f64], rows: &[(f64, u32)]) -> usize {
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE)).map(|&(_, row)| x.row(row));
    let share = 1.0 / sample.len() as f64;
    let mut moments = vec![0.0; 2 * x.width];
    let (means, widths) = moments.split_at_mut(x.width);
    sample.clone().for_each(|row| means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value * share));
    for row in sample {
        widths.iter_mut().zip(row.iter().zip(&*means)).for_each(|(width, (x, mean))| *width += (x - mean).abs());
    }
    first_largest(widths.iter().zip(scales).map(|(width, scale)| width * scale))
}
