//! The derivatives of each row's loss, and the draw of the rows that a tree's splits are chosen on.
//!
//! Rows with a small slope hardly move a sum. Where there are many rows, each such row is therefore kept with a chance
//! in proportion to its slope, and counts that much more if it is (after Ibragimov and Gusev, 2019). Sums stay
//! unbiased. With chances |g|/τ their variance grows by at most τ²/4 a row. Here τ² is from 1 to 4 times the mean g²,
//! which is the variance that a row brings anyway. The values of leaves come from all rows.

use std::iter::Sum;

use crate::models::ensemble::{Cell, Quantiser, cap};
use crate::numeric::parallel;
use crate::numeric::simd::vectorised;
use crate::numeric::sum::lane_sum;

/// Up to this many rows are all kept.
const MOST_UNTHINNED: usize = 1 << 12;

/// A row of the mean curvature has at least this chance when τ is least, so that the sizes of leaves are known too.
const CHANCE_OF_MEAN_CURVATURE: f64 = 0.4;

/// The largest τ, over the root mean square of the slopes.
const BOLDEST: f64 = 2.0;

/// Thinning leaves every row this chance, which bounds how many rows one can stand for.
const LEAST_CHANCE: f64 = 0.125;

const ROWS_PER_JOB: usize = 1 << 13;

/// By row, each times the row's weight.
pub(super) struct Slopes {
    /// The gradient, with its sign turned.
    pub slopes: Vec<f64>,
    pub curvatures: Vec<f64>,
}

/// Sums over rows.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    magnitudes: f64,
    squares: f64,
    curvatures: f64,
}

impl Totals {
    #[inline(always)]
    pub fn of(slopes: &[f64], curvatures: &[f64]) -> Self {
        Self {
            magnitudes: lane_sum(slopes, slopes, |slope, _| slope.abs()),
            squares: lane_sum(slopes, slopes, |slope, _| slope * slope),
            curvatures: lane_sum(curvatures, curvatures, |curvature, _| curvature),
        }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            magnitudes: a.magnitudes + b.magnitudes,
            squares: a.squares + b.squares,
            curvatures: a.curvatures + b.curvatures,
        })
    }
}

impl Slopes {
    pub fn new(rows: usize) -> Self {
        Self { slopes: vec![0.0; rows], curvatures: vec![0.0; rows] }
    }

    /// A copy in which the rows whose curvature passes the [`cap`] are scaled down to it, if there are any.
    ///
    /// Capping their weights would not do. Once such a row was predicted with confidence, the search for splits would
    /// overlook it, though it still decides the value of its leaf.
    pub fn capped(&self) -> Option<(Self, Totals)> {
        let cap = cap(&self.curvatures)?;
        let scaled = |(&slope, &curvature): (&f64, &f64)| (slope * (cap / curvature).min(1.0), curvature.min(cap));
        let (slopes, curvatures): (Vec<f64>, Vec<f64>) = self.slopes.iter().zip(&self.curvatures).map(scaled).unzip();
        let totals = Totals::of(&slopes, &curvatures);
        Some((Self { slopes, curvatures }, totals))
    }

    /// Fills `cells` for about `share` of the rows, less those that are thinned out, and empties the others.
    pub fn draw(&self, totals: Totals, share: f64, seed: u64, cells: &mut [Cell]) -> Quantiser {
        let rows = cells.len() as f64;
        let least = if is_thinned(cells.len()) { LEAST_CHANCE } else { 1.0 };
        // The cells must not overflow even if every row is kept against the odds.
        let quantiser = Quantiser::new(totals.magnitudes / least, totals.curvatures / least);
        // τ over the root mean square of the slopes. More rows can spare more.
        let boldness = (rows / MOST_UNTHINNED as f64).cbrt().sqrt().min(BOLDEST);
        let per_slope = (rows / totals.squares).sqrt().min(f64::MAX) / boldness;
        let per_curvature = CHANCE_OF_MEAN_CURVATURE * rows / totals.curvatures / boldness;
        parallel::for_each_run(cells, ROWS_PER_JOB, &|rows, cells| {
            let (first, slopes, curvatures) = (rows.start as u32, &self.slopes[rows.clone()], &self.curvatures[rows]);
            let larger = |a: f64, b: f64| if a > b { a } else { b };
            vectorised(
                #[inline(always)]
                move || {
                    for (place, ((cell, &slope), &curvature)) in
                        cells.iter_mut().zip(slopes).zip(curvatures).enumerate()
                    {
                        let chance = larger(larger(slope.abs() * per_slope, curvature * per_curvature), least);
                        let chance = if chance < 1.0 { chance } else { 1.0 };
                        let (is_kept, count) =
                            (uniform(seed, first.wrapping_add(place as u32)) < chance * share, chance.recip());
                        *cell =
                            if is_kept { quantiser.cell(slope * count, curvature * count) } else { Cell::default() };
                    }
                },
            );
        });
        quantiser
    }
}

/// Whether rows with small slopes are thinned out among this many.
pub(super) fn is_thinned(rows: usize) -> bool {
    rows > MOST_UNTHINNED
}

/// A number from 0 up to 1 that depends only on `seed` and `row`, so that rows can be drawn in any order.
#[inline(always)]
fn uniform(seed: u64, row: u32) -> f64 {
    let mut bits = (row ^ seed as u32).wrapping_mul(0x9E37_79B1);
    bits = (bits ^ bits >> 16).wrapping_add((seed >> 32) as u32).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ bits >> 13).wrapping_mul(0xC2B2_AE35);
    f64::from((bits >> 1) as i32) / f64::from(1_u32 << 31)
}
