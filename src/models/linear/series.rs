//! Exact leave-one-out for ridge when the penalty itself depends on the row that is left out.

use std::borrow::Cow;

use faer::{Mat, MatRef};

use super::directions::Directions;
use super::recipe::Aim;
use crate::numeric::matrix::multiply;
use crate::numeric::simd::vectorised;

/// The series is slow for a row that changes the penalty by more than this share, so that row is really left out.
const MOST_CHANGE: f64 = 0.5;

/// The series stops when its next term is below this share of the first.
const SERIES_ERROR: f64 = 1e-10;

/// What a row adds to the penalty matrix, which at penalty 1 is diagonal.
pub(super) enum PenaltyChange {
    /// Nothing; or the same for every row, and already taken off the aims.
    Settled,
    /// Its weight, out of the total.
    Weight,
    /// Its part in each term's centred sum of squares, out of these.
    Squares(Vec<f64>),
}

/// Corrects for each row's part Δ in the penalty. With G the inverse of the penalised cross-products, the inverse
/// without it is G + GΔG + GΔGΔG + ..., and Δ is about 1 / n of the penalty, so one or two terms usually do.
pub(super) struct Series<'a> {
    directions: &'a Directions,
    change: &'a PenaltyChange,
    aims: &'a [Aim],
    /// Terms × aims.
    slopes: Mat<f64>,
}

impl<'a> Series<'a> {
    pub fn new(directions: &'a Directions, change: &'a PenaltyChange, aims: &'a [Aim]) -> Option<Self> {
        let slopes = || directions.slopes(&directions.projections, aims);
        (!matches!(change, PenaltyChange::Settled)).then(|| Self { directions, change, aims, slopes: slopes() })
    }

    /// Updates each row's centred fit zᵀβ and its zᵀGz, or marks them NaN.
    pub fn correct(&self, terms: MatRef<'_, f64>, weights: &[f64], fitted: &mut Mat<f64>, spread: &mut Mat<f64>) {
        let Self { directions, change, .. } = self;
        let (centre, axes, (rows, width)) = (&directions.centre, directions.axes.as_ref(), terms.shape());
        let centred = Mat::from_fn(rows, width, |row, term| terms[(row, term)] - centre.means[term]);
        let (parts, wholes) = match change {
            PenaltyChange::Squares(squares) => {
                let factors: Vec<f64> =
                    weights.iter().map(|weight| weight * centre.weight / (centre.weight - weight)).collect();
                (Mat::from_fn(rows, width, |row, term| factors[row] * centred[(row, term)].powi(2)), squares.clone())
            }
            _ => (Mat::from_fn(rows, width, |row, _| weights[row]), vec![centre.weight; width]),
        };
        let share = |row: usize| {
            (0..width)
                .filter(|&term| wholes[term] > 0.0)
                .map(|term| parts[(row, term)] / wholes[term])
                .fold(0.0, f64::max)
        };
        let shares: Vec<f64> = (0..rows).map(share).collect();
        let rotated = multiply(centred.as_ref(), axes);
        let variances = directions.variances.as_deref().expect("a penalty has principal axes");
        let least = variances.iter().copied().fold(f64::INFINITY, f64::min);

        for (member, &aim) in self.aims.iter().enumerate().filter(|(_, aim)| aim.penalty > 0.0) {
            let back = Mat::from_fn(axes.ncols(), width, |direction, term| {
                directions.gain(direction, aim) * axes[(term, direction)]
            });
            let ratio = |row: usize| shares[row] * aim.penalty / (least + aim.penalty);
            let (fitted, spread) = (fitted.col_as_slice_mut(member), spread.col_as_slice_mut(member));
            let trusted = |row: usize| shares[row] <= MOST_CHANGE;
            (0..rows).filter(|&row| !trusted(row)).for_each(|row| fitted[row] = f64::NAN);

            let first = multiply(rotated.as_ref(), back.as_ref());
            let (mut open, mut latest, mut order) = ((0..rows).collect::<Vec<usize>>(), None, 1);
            loop {
                let (first, parts) = (rows_of(&first, &open), rows_of(&parts, &open));
                let current: &Mat<f64> = latest.as_ref().unwrap_or(&first);
                let (mut to_fit, mut to_spread) = (vec![0.0; open.len()], vec![0.0; open.len()]);
                vectorised(
                    #[inline(always)]
                    || {
                        for (term, slope) in self.slopes.col_as_slice(member).iter().enumerate() {
                            let cells = parts
                                .col_as_slice(term)
                                .iter()
                                .zip(current.col_as_slice(term))
                                .zip(first.col_as_slice(term));
                            for ((to_fit, to_spread), ((part, current), first)) in
                                to_fit.iter_mut().zip(&mut to_spread).zip(cells)
                            {
                                *to_fit += part * current * slope;
                                *to_spread += part * current * first;
                            }
                        }
                    },
                );
                for (place, &row) in open.iter().enumerate() {
                    fitted[row] += aim.penalty * to_fit[place];
                    spread[row] += aim.penalty * to_spread[place];
                }
                order += 1;
                let going: Vec<usize> = (0..open.len())
                    .filter(|&place| trusted(open[place]) && ratio(open[place]).powi(order) > SERIES_ERROR)
                    .collect();
                if going.is_empty() {
                    break;
                }
                let pushed = Mat::from_fn(going.len(), width, |place, term| {
                    aim.penalty * parts[(going[place], term)] * current[(going[place], term)]
                });
                latest = Some(multiply(multiply(pushed.as_ref(), axes).as_ref(), back.as_ref()));
                open = going.into_iter().map(|place| open[place]).collect();
            }
        }
    }
}

fn rows_of<'a>(matrix: &'a Mat<f64>, rows: &[usize]) -> Cow<'a, Mat<f64>> {
    match rows.len() == matrix.nrows() {
        true => Cow::Borrowed(matrix),
        false => Cow::Owned(Mat::from_fn(rows.len(), matrix.ncols(), |place, column| matrix[(rows[place], column)])),
    }
}
