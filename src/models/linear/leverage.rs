//! Leave-one-out from the one fit on all rows.
//!
//! Without row i, its residual is e / (1 − h), where e is its residual in the full fit and h its leverage. That holds
//! for a fixed penalty matrix. Ours is added to the mean loss of standardised columns, so it changes with the total
//! weight and the scaling when a row is left out. `series` corrects for that.

use std::ops::Range;

use faer::{Mat, MatRef};

use super::design::{BLOCK, Design, Picked};
use super::directions::Directions;
use super::recipe::Aim;
use super::series::{Block, PenaltyChange};
use crate::numeric::matrix::{Svd, multiply, multiply_into, svd};
use crate::numeric::parallel;
use crate::numeric::simd::vectorised;
use crate::preprocess::Census;

/// Dividing by a smaller 1 − h would lose too many digits, so such a row is really left out.
const LEAST_SLACK: f64 = 1e-4;

pub(super) struct Formula {
    directions: Directions,
    aims: Vec<Aim>,
    /// `None` if the penalty is the same without any row, and the aims allow for that.
    change: Option<PenaltyChange>,
    /// From the table's columns to the directions. Its first row, for the column of ones, centres the terms.
    rotation: Mat<f64>,
    /// From the rotated rows to the centred fits, and from their squares to zᵀGz; both before `mix`.
    to_fits: Mat<f64>,
    to_spreads: Mat<f64>,
    mix: Option<Mat<f64>>,
}

/// Ridge gains vary smoothly with the penalty, so to rounding a few columns combine into all of them.
///
/// Returns those columns and their mix, if that takes fewer multiplications.
fn few_gains(gains: MatRef<'_, f64>, variances: &[f64]) -> Option<(Mat<f64>, Mat<f64>)> {
    let (count, members) = gains.shape();
    let affordable = count * members / (count + members);
    if affordable < 8 || variances.contains(&0.0) {
        return None;
    }
    let shrinkage = Mat::from_fn(count, members, |direction, member| gains[(direction, member)] * variances[direction]);
    let Svd { left, values, right } = svd(shrinkage.as_ref())?;
    let rank =
        values.iter().position(|value| *value <= 4.0 * f64::EPSILON * values[0]).filter(|&rank| rank < affordable)?;
    let few = Mat::from_fn(count, rank, |direction, own| left[(direction, own)] * values[own] / variances[direction]);
    Some((few, right.get(.., ..rank).transpose().to_owned()))
}

impl Formula {
    pub fn new(directions: Directions, aims: Vec<Aim>, change: Option<PenaltyChange>) -> Self {
        let shifts = directions.project(&directions.centre.means);
        let rotation = Mat::from_fn(directions.axes.nrows() + 1, shifts.len(), |row, direction| match row {
            0 => -shifts[direction],
            _ => directions.axes[(row - 1, direction)],
        });
        let gains = directions.gains(&aims);
        let few = directions.variances().and_then(|variances| few_gains(gains.as_ref(), variances));
        let (to_spreads, mix) = few.map_or((gains, None), |(few, mix)| (few, Some(mix)));
        let to_fits = Mat::from_fn(shifts.len(), to_spreads.ncols(), |direction, column| {
            to_spreads[(direction, column)] * directions.projections[direction]
        });
        Self { directions, aims, change, rotation, to_fits, to_spreads, mix }
    }

    /// For the aims at `places`, each row's prediction by the fit without it, or NaN where the formula cannot be trusted.
    pub fn predict(
        &self,
        design: &Design<'_>,
        census: Option<&Census<'_>>,
        run: Range<usize>,
        places: &[usize],
    ) -> Vec<Vec<f64>> {
        let centre = &self.directions.centre;
        let level = design.basis.target_origin + centre.means[design.terms];
        let own_leverage = if design.basis.intercept { centre.weight.recip() } else { 0.0 };
        let aims: Vec<(usize, Aim)> = places.iter().map(|&place| (place, self.aims[place])).collect();

        let mut predictions = vec![vec![0.0; run.len()]; places.len()];
        let (height, mut cells) = (run.len().min(BLOCK), Vec::new());
        let [mut rotated, mut fitted, mut spread] =
            [self.rotation.ncols(), self.aims.len(), self.aims.len()].map(|width| Mat::zeros(height, width));
        for rows in parallel::runs(run.clone(), BLOCK).take_while(|_| !design.cancel.is_raised()) {
            let carry = |product: &mut Mat<f64>, rotated: &Mat<f64>, factor: &Mat<f64>| {
                let (product, rotated) = (product.get_mut(..rows.len(), ..), rotated.get(..rows.len(), ..));
                match &self.mix {
                    Some(mix) => multiply_into(product, multiply(rotated, factor.as_ref()).as_ref(), mix.as_ref()),
                    None => multiply_into(product, rotated, factor.as_ref()),
                }
            };
            let weights: Vec<f64> = rows.clone().map(|row| design.weight(row)).collect();
            let table =
                design.unweighted().table(&Picked::Run(rows.clone()), &mut cells).get(.., ..self.rotation.nrows());
            multiply_into(rotated.get_mut(..rows.len(), ..), table, self.rotation.as_ref());
            carry(&mut fitted, &rotated, &self.to_fits);
            vectorised(
                #[inline(always)]
                || {
                    for direction in 0..rotated.ncols() {
                        rotated.col_as_slice_mut(direction).iter_mut().for_each(|cell| *cell *= *cell);
                    }
                },
            );
            carry(&mut spread, &rotated, &self.to_spreads);
            if let Some(change) = &self.change {
                let block = Block { design, census, rows: rows.clone(), terms: table.get(.., 1..) };
                change.correct(&self.directions, &aims, &block, [&mut fitted, &mut spread]);
            }
            vectorised(
                #[inline(always)]
                || {
                    for (&member, predictions) in places.iter().zip(&mut predictions) {
                        let fits = fitted.col_as_slice(member).iter().zip(spread.col_as_slice(member));
                        let cases = design.y[rows.clone()].iter().zip(&weights).zip(fits);
                        for (prediction, ((y, weight), (fit, spread))) in
                            predictions[rows.start - run.start..].iter_mut().zip(cases)
                        {
                            let leverage = weight * (own_leverage + spread);
                            let pull = (y - level - fit) * leverage / (1.0 - leverage);
                            *prediction = if 1.0 - leverage > LEAST_SLACK { level + (fit - pull) } else { f64::NAN };
                        }
                    }
                },
            );
        }
        predictions
    }
}
