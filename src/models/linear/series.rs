//! Exact leave-one-out for ridge when the penalty itself depends on the row that is left out.
//!
//! Each row has a part Δ in the penalty matrix. With G the inverse of the penalised cross-products, the inverse without
//! that part is G + GΔG + GΔGΔG + ..., and Δ is about 1 / n of the penalty, so two or three terms usually do.

use std::ops::Range;

use faer::{Mat, MatRef};

use super::centred::Moments;
use super::design::Design;
use super::directions::Directions;
use super::recipe::Aim;
use crate::numeric::matrix::{multiply, multiply_into};
use crate::numeric::simd::vectorised;
use crate::preprocess::{Census, Fill};

/// The series is slow for a row that changes the penalty by more than this share, so that row is really left out.
const MOST_CHANGE: f64 = 0.5;

/// The series stops when its next term is below this share of the fit.
const SERIES_ERROR: f64 = 1e-10;

/// What the penalty matrix, which is diagonal, depends on.
pub(super) struct PenaltyChange {
    /// Its diagonal at a penalty of 1: each term's centred sum of squares if `scaled`, or else the total weight.
    diagonal: Vec<f64>,
    scaled: bool,
    gaps: Vec<Gaps>,
}

/// A filled column and its indicator.
struct Gaps {
    fill: Fill,
    indicator: usize,
    /// Their centred cross-product.
    cross: f64,
}

/// The parts Δ of a block of rows, at a penalty of 1. The rows are in falling order of their shares of the penalty.
struct Parts {
    /// Each row's position in the block, and its share.
    rows: Vec<(usize, f64)>,
    centred: Mat<f64>,
    diagonal: Mat<f64>,
    /// Rows × gaps: the cell that links the filled column to its indicator.
    links: Mat<f64>,
}

impl PenaltyChange {
    pub fn new(moments: &Moments, scaled: bool, fills: &[Fill]) -> Self {
        let whole = |term: usize| if scaled { moments.squares(term) } else { moments.centre.weight };
        let gaps = |&fill: &Fill| {
            fill.indicator.map(|indicator| Gaps { fill, indicator, cross: moments.cross[(fill.made, indicator)] })
        };
        Self {
            diagonal: (0..moments.terms()).map(whole).collect(),
            scaled,
            gaps: fills.iter().filter_map(gaps).collect(),
        }
    }

    /// `terms` holds the `rows` of the design.
    ///
    /// If a fill moves by δ, the column x becomes x + δg for its indicator g. In terms of the old columns, the penalty
    /// is then a βₓ² + b (β_g − δ βₓ)², where a and b are what the diagonal would hold for the new ones.
    fn parts(&self, directions: &Directions, block: &Block<'_, '_>) -> Parts {
        let (centre, (count, width)) = (&directions.centre, block.terms.shape());
        let centred = Mat::from_fn(count, width, |row, term| block.terms[(row, term)] - centre.means[term]);
        let weights: Vec<f64> = block.rows.clone().map(|row| block.design.weight(row)).collect();
        // A row's part in a centred cross-product is its own product times this.
        let factors: Vec<f64> =
            weights.iter().map(|weight| weight * centre.weight / (centre.weight - weight)).collect();
        let own = |row: usize, term: usize| {
            if self.scaled { factors[row] * centred[(row, term)].powi(2) } else { weights[row] }
        };
        let (mut diagonal, mut links) = (Mat::from_fn(count, width, own), Mat::zeros(count, self.gaps.len()));
        let mut linked = vec![0.0_f64; count];
        for (number, &Gaps { ref fill, indicator, cross }) in self.gaps.iter().enumerate() {
            for (row, position) in block.rows.clone().enumerate() {
                let shift =
                    block.census.and_then(|census| census.shift_without(fill, position)).unwrap_or(f64::INFINITY);
                if shift != 0.0 {
                    let link = shift * (self.diagonal[indicator] - diagonal[(row, indicator)]);
                    let cross = cross - factors[row] * centred[(row, fill.made)] * centred[(row, indicator)];
                    diagonal[(row, fill.made)] -= shift * if self.scaled { 2.0 * (cross + link) } else { link };
                    links[(row, number)] = link;
                    let share = link.abs() / self.diagonal[fill.made].sqrt() / self.diagonal[indicator].sqrt();
                    linked[row] = if share.is_finite() { linked[row].max(share) } else { f64::INFINITY };
                }
            }
        }
        let mut shares = vec![0.0_f64; count];
        for (term, whole) in self.diagonal.iter().enumerate().filter(|(_, whole)| **whole > 0.0) {
            shares
                .iter_mut()
                .zip(diagonal.col_as_slice(term))
                .for_each(|(share, part)| *share = share.max(part.abs() / whole));
        }
        let mut rows: Vec<(usize, f64)> = (0..count).map(|row| (row, shares[row] + linked[row])).collect();
        rows.retain(|&(_, share)| share <= MOST_CHANGE);
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        let sorted =
            |all: Mat<f64>| Mat::from_fn(rows.len(), all.ncols(), |place, column| all[(rows[place].0, column)]);
        Parts { centred: sorted(centred), diagonal: sorted(diagonal), links: sorted(links), rows }
    }

    /// Updates each row's centred fit zᵀβ and its zᵀGz for each of `aims`, or marks the fit NaN.
    pub fn correct(
        &self,
        directions: &Directions,
        aims: &[(usize, Aim)],
        block: &Block<'_, '_>,
        [fitted, spread]: [&mut Mat<f64>; 2],
    ) {
        let (parts, axes) = (self.parts(directions, block), directions.axes.as_ref());
        let (count, width) = parts.centred.shape();
        let mut is_trusted = vec![false; block.rows.len()];
        parts.rows.iter().for_each(|&(row, _)| is_trusted[row] = true);
        let variances = directions.variances().expect("a penalty has principal axes");
        let least = variances.iter().copied().filter(|&variance| variance > 0.0).fold(f64::INFINITY, f64::min);
        let [mut first, mut latest, mut pushed] = [(); 3].map(|()| Mat::zeros(count, width));

        for &(member, aim) in aims.iter().filter(|(_, aim)| aim.penalty > 0.0) {
            if block.design.cancel.is_raised() {
                return;
            }
            let back = Mat::from_fn(axes.ncols(), width, |direction, term| {
                directions.gain(direction, aim) * axes[(term, direction)]
            });
            let slopes =
                multiply(back.transpose(), MatRef::from_column_major_slice(&directions.projections, axes.ncols(), 1));
            let inverse = (width <= 2 * count).then(|| multiply(axes, back.as_ref()));
            let times_inverse = |product: &mut Mat<f64>, rows: MatRef<'_, f64>| match &inverse {
                Some(inverse) => multiply_into(product.get_mut(..rows.nrows(), ..), rows, inverse.as_ref()),
                None => {
                    multiply_into(product.get_mut(..rows.nrows(), ..), multiply(rows, axes).as_ref(), back.as_ref())
                }
            };
            // Each term shrinks by a row's share times this. Only the first does where columns are collinear.
            let shrinkage = aim.penalty / (least + aim.penalty);
            let later_shrinkage = if variances.contains(&0.0) { 1.0 } else { shrinkage };

            times_inverse(&mut first, parts.centred.as_ref());
            let (mut to_fit, mut to_spread) = (vec![0.0; count], vec![0.0; count]);
            let (mut open, mut order) = (count, 1);
            while open > 0 {
                self.push(&parts, aim.penalty, if order == 1 { &first } else { &latest }, &mut pushed, open);
                vectorised(
                    #[inline(always)]
                    || {
                        for (term, slope) in slopes.col_as_slice(0).iter().enumerate() {
                            let cells = pushed.col_as_slice(term)[..open].iter().zip(first.col_as_slice(term));
                            for ((to_fit, to_spread), (pushed, first)) in
                                to_fit.iter_mut().zip(&mut to_spread).zip(cells)
                            {
                                *to_fit += pushed * slope;
                                *to_spread += pushed * first;
                            }
                        }
                    },
                );
                order += 1;
                let next = |share: f64| share * shrinkage * (share * later_shrinkage).powi(order - 1);
                open = parts.rows[..open].partition_point(|&(_, share)| next(share) > SERIES_ERROR);
                times_inverse(&mut latest, pushed.get(..open, ..));
            }
            let (fitted, spread) = (fitted.col_as_slice_mut(member), spread.col_as_slice_mut(member));
            for (place, &(row, _)) in parts.rows.iter().enumerate() {
                fitted[row] += to_fit[place];
                spread[row] += to_spread[place];
            }
            fitted
                .iter_mut()
                .zip(&is_trusted)
                .filter(|(_, is_trusted)| !**is_trusted)
                .for_each(|(fit, _)| *fit = f64::NAN);
        }
    }

    /// Multiplies each of the first `open` of `rows` by its own Δ.
    fn push(&self, parts: &Parts, penalty: f64, rows: &Mat<f64>, pushed: &mut Mat<f64>, open: usize) {
        vectorised(
            #[inline(always)]
            || {
                for term in 0..rows.ncols() {
                    let cells = parts.diagonal.col_as_slice(term).iter().zip(rows.col_as_slice(term));
                    for (pushed, (part, value)) in pushed.col_as_slice_mut(term)[..open].iter_mut().zip(cells) {
                        *pushed = penalty * part * value;
                    }
                }
                for (number, gaps) in self.gaps.iter().enumerate() {
                    for (from, to) in [(gaps.fill.made, gaps.indicator), (gaps.indicator, gaps.fill.made)] {
                        let cells = parts.links.col_as_slice(number).iter().zip(rows.col_as_slice(from));
                        for (pushed, (link, value)) in pushed.col_as_slice_mut(to)[..open].iter_mut().zip(cells) {
                            *pushed += penalty * link * value;
                        }
                    }
                }
            },
        );
    }
}

/// Some rows that are each left out, with their terms.
pub(super) struct Block<'a, 'rows> {
    pub design: &'a Design<'a>,
    pub census: Option<&'a Census<'rows>>,
    pub rows: Range<usize>,
    pub terms: MatRef<'a, f64>,
}
