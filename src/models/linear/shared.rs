//! Sharing work across folds: one pass gives every fold's cross-products, and a training set is the total less a fold.

use std::ops::Range;
use std::sync::Arc;

use faer::Mat;

use super::FittedLinear;
use super::basis::Basis;
use super::design::{Design, Picked};
use super::left_out::LeaveOneOut;
use super::recipe::Recipe;
use super::solution::{Solution, Solutions};
use super::solve::{MOST_SQUARE, is_wide, weighing_only};
use super::totals::{Sums, Totals};
use crate::data::{Cancel, Inputs, Regression, Rows};
use crate::error::Result;
use crate::metric::{Predictions, SquaredError};
use crate::model::built_in::fits;
use crate::model::{AnyPredictor, Fits, FoldContext, Setup, Shortcut, Side, for_usable};
use crate::numeric::matrix::multiply;
use crate::numeric::simd::dot;
use crate::preprocess::{Census, Chain, Encoder, needs_default_steps};

/// Every fold's sums are kept if they take no more numbers than this, or than the table does.
const FEW_NUMBERS: usize = 1 << 22;

/// A squared error from cross-products is trusted down to this share of the sums that cancel in it.
const LEAST_ERROR_SHARE: f64 = 1e-6;

struct Shared<'a> {
    recipe: Recipe,
    rows: &'a Rows<Regression>,
    /// If the rows need the default steps.
    census: Option<Census<'a>>,
    basis: Arc<Basis>,
    wide: bool,
    /// If each fold trains on the rest.
    totals: Option<Totals<'a>>,
    /// The sums of each fold's validation rows, or none.
    by_fold: Vec<Mat<f64>>,
}

pub(super) fn prepare<'a>(recipe: Recipe, setup: &Setup<'a, Regression>) -> Option<Box<dyn Shortcut<Regression> + 'a>> {
    let (rows, folds) = (setup.rows, setup.folds);
    rows.check_total_weight().ok()?;
    if folds.is_leave_one_out() {
        return Some(Box::new(LeaveOneOut::new(recipe, setup)?));
    }
    let census = needs_default_steps(rows.schema()).then(|| Census::of(rows));
    let basis = Arc::new(match &census {
        None => Basis::new(rows, recipe.degree(&recipe.valid(rows.x().ok()?.ncols())?), recipe.intercept).ok()?,
        // Products of filled columns follow from no cheap map.
        Some(_) if recipe.is_polynomial() => return None,
        Some(census) => {
            let held = folds.iter().take_while(|_| folds.partitions().is_some()).map(|fold| fold.validation);
            Basis::encoding(rows, census.wide_encoder(held), None, recipe.intercept).ok()?
        }
    });
    let design = Design::new(rows, &basis);
    let wide = is_wide(&design) || design.terms > MOST_SQUARE;
    if wide && census.is_some() {
        return None;
    }

    let (mut totals, mut by_fold) = (None, Vec::new());
    if let Some(partitions) = folds.partitions().filter(|_| !wide) {
        let total = if folds.len().saturating_mul(design.width().pow(2)) <= FEW_NUMBERS.max(rows.len() * basis.columns)
        {
            by_fold = partitions.iter().flat_map(|partition| design.sums_by_part(partition)).collect();
            by_fold[1..partitions[0].parts()].iter().fold(by_fold[0].clone(), |total, part| total + part)
        } else {
            design.sums(&design.all())
        };
        totals = Some(Totals::new(rows, basis.clone(), total));
    }
    design.cancel.check().ok()?;
    Some(Box::new(Shared { recipe, rows, census, basis, wide, totals, by_fold }))
}

impl Shared<'_> {
    fn solve(&self, sums: &Sums<'_>, members: &[usize], cancel: Cancel<'_>) -> Option<Solutions> {
        match &self.totals {
            Some(totals) => totals.solve(sums, &self.recipe, members, cancel),
            None => sums.solve(&self.recipe, members, cancel),
        }
    }

    fn training_sums(&self, fold: &FoldContext<Regression>) -> Option<Sums<'_>> {
        let (training, held) = (fold.training.positions(), fold.validation.positions());
        if let Some(totals) = &self.totals {
            return Some(totals.without(self.census.as_ref(), (training, held), self.by_fold.get(fold.number)));
        }
        fold.training.check_total_weight().ok()?;
        let training = training.to_vec();
        let Some(census) = &self.census else { return Some(Sums::of(self.rows, self.basis.clone(), &training)) };
        let basis =
            Basis::encoding(self.rows, census.among(&training).encoder(), Some(&training), self.recipe.intercept);
        Some(Sums::of(self.rows, Arc::new(basis.ok()?), &training))
    }
}

impl Shortcut<Regression> for Shared<'_> {
    fn fit<'a>(
        &'a self,
        fold: &'a FoldContext<Regression>,
        members: &[usize],
    ) -> Option<Box<dyn Fits<Regression> + 'a>> {
        if self.wide {
            let rows = weighing_only(self.rows, fold.training.positions())?;
            return Some(fits::<Regression, Recipe>(self.recipe.fit(&rows, members).ok()?));
        }
        let (sums, cancel) = (self.training_sums(fold)?, self.rows.cancel());
        let solve = |valid: &[usize]| {
            let solutions = self.solve(&sums, valid, cancel);
            solutions.map(|solutions| solutions.into_iter().map(|solution| Ok(solution?)).collect()).ok_or(())
        };
        let solutions = self.recipe.for_valid(members, sums.basis.columns, solve).ok()?;
        Some(Box::new(FoldFits { shared: self, fold, sums, solutions }))
    }

    fn encoder(&self) -> Option<Encoder> {
        self.census.as_ref().map(Census::encoder)
    }

    fn refit(
        &self,
        rows: &Rows<Regression>,
        steps: &Chain,
        member: usize,
    ) -> Option<AnyPredictor<'static, Regression>> {
        let sums = match &self.totals {
            Some(totals) => totals.whole(self.census.as_ref()),
            // A plain refit is as quick, unless it would have to encode a copy of the rows.
            None => self.census.as_ref().map(|_| Sums::of(rows, self.basis.clone(), &Vec::from_iter(0..rows.len())))?,
        };
        self.recipe.check(member, sums.basis.columns).ok()?;
        let solution = self.solve(&sums, &[member], rows.cancel())?.remove(0).ok()?;
        Some(Arc::new(FittedLinear::new(&self.recipe, &sums.basis, solution, rows, steps.schema_after(rows))))
    }
}

/// The members' solutions on one fold, with the sums that they came from.
struct FoldFits<'a, 'rows> {
    shared: &'a Shared<'rows>,
    fold: &'a FoldContext<Regression>,
    sums: Sums<'a>,
    solutions: Vec<Result<Solution>>,
}

impl Fits<Regression> for FoldFits<'_, '_> {
    fn predict(&self, candidates: Range<usize>, inputs: &Inputs<'_>) -> Vec<Result<Predictions<Regression>>> {
        let design = Design::new(self.shared.rows, &self.sums.basis);
        let rows = inputs.positions().expect("a fold's rows are development rows");
        for_usable(&self.solutions[candidates], |solved| {
            let coefficients = Solution::stack(solved.iter().copied(), design.terms + 1);
            let predictions = design.predict(&Picked::List(&rows.to_vec()), coefficients.as_ref());
            design.cancel.check()?;
            Ok(predictions.into_iter().map(|values| Ok(Predictions::new(values))).collect())
        })
    }

    fn squared_errors(&self, side: Side) -> Option<Vec<Result<SquaredError>>> {
        let (Sums { basis, gross, held, .. }, validation) = (&self.sums, self.fold.validation.positions());
        let (design, solved) = (Design::new(self.shared.rows, basis), Vec::from_iter(self.solutions.iter().flatten()));
        let errors = |net: &Mat<f64>, gross: &Mat<f64>| squared_errors(net, gross, &solved, basis);
        let errors = match (side, &self.shared.totals) {
            (Side::Training, _) => match held {
                Some(held) => errors(&(&**gross - &**held), gross),
                None => errors(gross, gross),
            },
            (Side::Validation, Some(totals)) => {
                totals.of_held(&self.sums, validation).and_then(|[net, gross]| errors(&net, &gross))
            }
            (Side::Validation, None) => {
                let sums = design.sums(&Picked::List(&validation.to_vec()));
                errors(&sums, &sums)
            }
        }?;
        design.cancel.check().ok()?;
        Some(for_usable(&self.solutions, |_| Ok(errors.into_iter().map(Ok).collect())))
    }
}

/// A solution combines the table's columns into a residual r, whose sum of squares is rᵀ `sums` r.
fn squared_errors(
    sums: &Mat<f64>,
    gross: &Mat<f64>,
    solutions: &[&Solution],
    basis: &Basis,
) -> Option<Vec<SquaredError>> {
    let (last, weight) = (sums.ncols() - 1, sums[(0, 0)]);
    let mut residuals = Solution::stack(solutions.iter().copied(), last + 1);
    residuals.row_mut(last).fill(-1.0);
    let mean = sums[(0, last)] / weight;
    let truth_spread = sums[(last, last)] - mean * sums[(0, last)];
    let sizes: Vec<f64> = gross.diagonal().column_vector().iter().copied().collect();
    let products = multiply(sums.as_ref(), residuals.as_ref());
    let error = |member: usize| {
        let residual = residuals.col_as_slice(member);
        let squared_error = dot(residual, products.col_as_slice(member));
        let cancelling: f64 = residual.iter().zip(&sizes).map(|(factor, size)| factor * factor * size).sum();
        let trusted = squared_error > LEAST_ERROR_SHARE * cancelling && truth_spread > LEAST_ERROR_SHARE * sizes[last];
        let [weight, squared_error, truth_spread] =
            [weight, squared_error, truth_spread].map(|sum| sum / basis.root_weight_unit / basis.root_weight_unit);
        trusted.then_some(SquaredError { weight, squared_error, truth_mean: basis.target_origin + mean, truth_spread })
    };
    (0..residuals.ncols()).map(error).collect()
}
