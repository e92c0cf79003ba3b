//! From rows and penalties to fitted models.

use std::sync::Arc;

use faer::Mat;
use ndarray::ArrayView2;

use super::design::{Basis, Design};
use super::loss::Labels;
use super::problem::Problem;
use super::span::Span;
use super::{FittedLogistic, Logistic, Penalty, path};
use crate::data::{Classification, RowSet, Rows};
use crate::error::{ModelError, Result};
use crate::numeric::moments::Scaling;
use crate::numeric::simd::dot;
use crate::numeric::weights::weight_of;

/// Fits `models`, which differ only in penalty, on the rows at `positions`.
pub(super) fn fit_together(
    models: &[Logistic],
    rows: &Rows<Classification>,
    positions: &RowSet,
) -> Result<Vec<Result<FittedLogistic>>> {
    let (x, training) = (rows.x()?, Training::new(rows, positions)?);
    let scaled = models.iter().all(|model| model.scaled);
    let mut weights = vec![0.0; rows.len()];
    training.rows.iter().zip(&training.shares).for_each(|(&row, share)| weights[row] += share);
    let scaling = Scaling::of(x, Some(&weights))?;
    // The scale on which each column's coefficient is penalised.
    let units: Vec<f64> = match scaled {
        true => scaling.inverse_deviations(),
        false => scaling.deviations.iter().map(|&deviation| f64::from(deviation > 0.0)).collect(),
    };
    let total_variance: f64 = scaling.deviations.iter().zip(&units).map(|(spread, unit)| (spread * unit).powi(2)).sum();
    let penalty = |model: &Logistic| match model.penalty {
        Penalty::Fixed(penalty) => penalty,
        Penalty::Ratio(ratio) => (ratio * total_variance).clamp(f64::MIN_POSITIVE, f64::MAX),
    };
    let penalties: Vec<f64> = models.iter().filter(|model| model.check().is_ok()).map(penalty).collect();

    let (basis, solutions) = training.solve(x, &training.rows, &scaling, &units, &penalties)?;
    let (basis, mut solutions) = (Arc::new(basis), solutions.into_iter());
    let means = Some(Arc::from(scaling.means));
    let fitted = |model: &Logistic| {
        model.check()?;
        let (basis, classes) = (basis.clone(), training.present.clone());
        let coefficients = solutions.next().expect("each valid model has a solution")?;
        Ok(FittedLogistic { basis, coefficients, means: means.clone(), classes, penalty: penalty(model) })
    };
    Ok(models.iter().map(fitted).collect())
}

/// Each penalty's coefficients, and the basis that they are in.
type Solutions = (Basis, Vec<Result<Vec<f64>, ModelError>>);

/// The training rows that have any weight.
struct Training<'a> {
    source: &'a Rows<Classification>,
    rows: Vec<usize>,
    shares: Vec<f64>,
    /// The codes of the classes among them, and each row's position in that list.
    present: Vec<u32>,
    classes: Vec<u32>,
}

impl<'a> Training<'a> {
    fn new(source: &'a Rows<Classification>, positions: &RowSet) -> Result<Self> {
        source.subset(positions).check_total_weight()?;
        let (mut rows, weights, codes) = (positions.to_vec(), source.weights(), source.y());
        let weight = |row: usize| weight_of(weights, row);
        let total: f64 = rows.iter().map(|&row| weight(row)).sum();
        rows.retain(|&row| weight(row) / total > 0.0);

        let mut numbers = vec![None; source.schema().classes().len()];
        rows.iter().for_each(|&row| numbers[codes[row] as usize] = Some(0));
        let present: Vec<u32> = (0..).zip(&numbers).filter_map(|(code, seen)| seen.map(|_| code)).collect();
        numbers.iter_mut().flatten().zip(0..).for_each(|(slot, number)| *slot = number);
        let classes = rows.iter().filter_map(|&row| numbers[codes[row] as usize]).collect();
        Ok(Self { source, shares: rows.iter().map(|&row| weight(row) / total).collect(), rows, present, classes })
    }

    /// Works on standardised columns whatever `units` the penalty is in, since that only reweights the penalty.
    fn solve(
        &self,
        x: ArrayView2<'_, f64>,
        rows: &[usize],
        scaling: &Scaling,
        units: &[f64],
        penalties: &[f64],
    ) -> Result<Solutions> {
        let basis = Basis::around_medians(x, rows, scaling.inverse_deviations());
        if self.present.len() == 1 {
            return Ok((basis, vec![Ok(vec![0.0; x.ncols() + 1]); penalties.len()]));
        }
        let factor = |(scale, &unit): (&f64, &f64)| if unit > 0.0 { (scale / unit).powi(2) } else { 0.0 };
        let design = Design::new(x, rows, &basis, self.source.cancel()).compressed_if_sparse();
        if x.ncols() > rows.len() && design.row_cost() > rows.len() as f64 {
            return self.solve_wide(x, Basis { centres: basis.centres.clone(), scales: units.to_vec() }, penalties);
        }
        let problem = Problem {
            design,
            labels: Labels { classes: &self.classes, shares: &self.shares },
            classes: self.present.len(),
            penalty_factors: basis.scales.iter().zip(units).map(factor).chain([0.0]).collect(),
        };
        let solutions = path::solve(&problem, penalties)?;
        Ok((basis, solutions))
    }

    /// The solution lies in the span of the rows, once they are in the `basis` that the penalty is in.
    fn solve_wide(&self, x: ArrayView2<'_, f64>, basis: Basis, penalties: &[f64]) -> Result<Solutions> {
        let rows = self.rows.len();
        let cell =
            |column: usize, row: usize| (x[[self.rows[row], column]] - basis.centres[column]) * basis.scales[column];
        let span = Span::of(Mat::from_fn(x.ncols(), rows, cell), self.source.cancel())?;
        let narrow = span.coordinates();
        let scaling = Scaling::of(narrow.view(), Some(&self.shares))?;
        let (inner, solutions) =
            self.solve(narrow.view(), &Vec::from_iter(0..rows), &scaling, &vec![1.0; rows], penalties)?;
        let widen = |run: &[f64]| {
            let slopes: Vec<f64> = run.iter().zip(&inner.scales).map(|(slope, scale)| slope * scale).collect();
            let intercept = run[rows] - dot(&slopes, &inner.centres);
            span.vector_at(slopes).into_iter().chain([intercept])
        };
        let widen_all = |narrow: Vec<f64>| {
            self.source.check_cancelled()?;
            Ok(narrow.chunks_exact(rows + 1).flat_map(widen).collect())
        };
        Ok((basis, solutions.into_iter().map(|solution| widen_all(solution?)).collect()))
    }
}
