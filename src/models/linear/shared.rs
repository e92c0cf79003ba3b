//! Sharing work across folds: one pass gives every fold's cross-products, and a training set is the total less a fold.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use faer::{Mat, MatRef};

use super::FittedLinear;
use super::basis::Basis;
use super::centred::Moments;
use super::design::{Design, Picked};
use super::left_out::WholeFit;
use super::recipe::Recipe;
use super::solve::{MOST_SQUARE, Solution, is_wide};
use crate::data::{Inputs, Regression, RowSet, Rows};
use crate::error::Result;
use crate::metric::{Predictions, SquaredError};
use crate::model::built_in::fits;
use crate::model::{AnyPredictor, Fits, FoldContext, LeftOut, Setup, Shortcut, Side, Wants, for_usable};
use crate::numeric::matrix::multiply;
use crate::numeric::simd::dot;
use crate::preprocess::Chain;

/// Every fold's sums are kept if they take no more numbers than this, or than the data does.
const FEW_NUMBERS: usize = 1 << 22;

/// A squared error from cross-products is trusted down to this share of the sums that cancel in it.
const LEAST_ERROR_SHARE: f64 = 1e-6;

pub(super) struct Shared<'a> {
    pub recipe: Recipe,
    pub rows: &'a Rows<Regression>,
    pub wants: Wants,
    basis: Arc<Basis>,
    wide: bool,
    /// The sums of all rows, if each fold trains on the rest.
    pub total: Option<Mat<f64>>,
    /// The sums of each fold's validation rows, or none.
    by_fold: Vec<Mat<f64>>,
    left_out: Option<WholeFit>,
}

pub(super) fn prepare<'a>(recipe: Recipe, setup: &Setup<'a, Regression>) -> Option<Box<dyn Shortcut<Regression> + 'a>> {
    let (rows, folds, x) = (setup.rows, setup.folds, setup.rows.x().ok()?);
    rows.check_total_weight().ok()?;
    let valid: Vec<usize> =
        (0..recipe.members.len()).filter(|&member| recipe.check(member, x.ncols()).is_ok()).collect();
    valid.first()?;
    let basis = Arc::new(Basis::new(x, rows.y(), rows.weights(), recipe.degree(&valid), recipe.intercept).ok()?);
    let design = Design::new(rows, &basis).ok()?;
    let wide = is_wide(&design) || design.terms > MOST_SQUARE;

    let partitions = folds.partitions().filter(|_| !wide);
    let fit_in_memory = folds.len().saturating_mul(design.width().pow(2)) <= FEW_NUMBERS.max(x.len());
    let by_fold: Vec<Mat<f64>> = partitions
        .iter()
        .filter(|_| fit_in_memory)
        .flat_map(|all| all.iter())
        .flat_map(|one| design.sums_by_part(one))
        .collect();
    let total = match partitions {
        Some(partitions) if fit_in_memory => {
            Some(by_fold[1..partitions[0].parts()].iter().fold(by_fold[0].clone(), |total, part| total + part))
        }
        _ => (partitions.is_some() || folds.is_leave_one_out() && !wide).then(|| design.sums(&design.all())),
    };
    let mut shared = Shared { recipe, rows, wants: setup.wants, basis, wide, total, by_fold, left_out: None };
    shared.left_out = folds.is_leave_one_out().then(|| WholeFit::new(&shared, &valid)).flatten();
    Some(Box::new(shared))
}

impl Shared<'_> {
    pub fn design(&self) -> Design<'_> {
        Design::new(self.rows, &self.basis).expect("the features were read when preparing")
    }

    pub fn moments(&self, sums: &Mat<f64>, held: Option<&Mat<f64>>) -> Option<Moments> {
        Moments::from_sums(sums.as_ref(), held.map(Mat::as_ref), self.basis.intercept)
    }

    /// Fits on the `training` rows by giving the others no weight, which needs no copy of the features.
    pub fn fit_in_place(&self, training: &RowSet, members: &[usize]) -> Option<Vec<Result<FittedLinear>>> {
        let (design, mut weights) = (self.design(), vec![0.0; self.rows.len()]);
        training.for_each(|row| weights[row] += design.weight(row));
        let rows = self.rows.with_weights(Some(weights));
        rows.check_total_weight().ok()?;
        self.recipe.fit(&rows, members).ok()
    }

    fn tall_fold<'a>(&'a self, fold: &'a FoldContext<Regression>, members: &[usize]) -> Option<FoldFits<'a>> {
        let design = self.design();
        let sums_of = |rows: &Rows<Regression>| design.sums(&Picked::List(&rows.positions().to_vec()));
        let held = (self.total.is_some() || !self.wants.validation_predictions).then(|| {
            self.by_fold.get(fold.number).map_or_else(|| Cow::Owned(sums_of(&fold.validation)), Cow::Borrowed)
        });
        let gross = self.total.as_ref().map_or_else(|| Cow::Owned(sums_of(&fold.training)), Cow::Borrowed);
        let moments = self.moments(&gross, held.as_deref().filter(|_| self.total.is_some()))?;
        let solve = |valid: &[usize]| {
            let solutions = self.recipe.solve_moments(&moments, &self.basis, valid).ok_or(())?;
            Ok::<_, ()>(solutions.into_iter().map(|solution| Ok(solution?)).collect())
        };
        let solutions = self.recipe.for_valid(members, self.basis.columns, solve).ok()?;
        Some(FoldFits { shared: self, solutions, gross, held })
    }
}

/// The members' solutions on one fold, with the sums that they came from.
struct FoldFits<'a> {
    shared: &'a Shared<'a>,
    solutions: Vec<Result<Solution>>,
    /// The sums of the training rows, and of the validation rows too if those were taken off a total.
    gross: Cow<'a, Mat<f64>>,
    /// The sums of the validation rows, if they were needed.
    held: Option<Cow<'a, Mat<f64>>>,
}

impl Fits<Regression> for FoldFits<'_> {
    fn predict(&self, candidates: Range<usize>, inputs: &Inputs<'_>) -> Vec<Result<Predictions<Regression>>> {
        let (design, rows) = (self.shared.design(), inputs.positions().expect("a fold's rows are development rows"));
        for_usable(&self.solutions[candidates], |solved| {
            let coefficients = Solution::stack(solved.iter().copied(), design.terms + 1);
            let predictions = design.predict(&Picked::List(&rows.to_vec()), coefficients.as_ref());
            Ok(predictions.into_iter().map(|values| Ok(Predictions::new(values))).collect())
        })
    }

    fn squared_errors(&self, side: Side) -> Option<Vec<Result<SquaredError>>> {
        let (net, gross) = match (side, self.held.as_deref()) {
            (Side::Validation, held) => (Cow::Borrowed(held?), held?),
            (Side::Training, Some(held)) if self.shared.total.is_some() => {
                (Cow::Owned(&*self.gross - held), &*self.gross)
            }
            (Side::Training, _) => (Cow::Borrowed(&*self.gross), &*self.gross),
        };
        let solved: Vec<&Solution> = self.solutions.iter().flatten().collect();
        let mut residuals = Solution::stack(solved.into_iter(), gross.ncols());
        residuals.row_mut(gross.ncols() - 1).fill(-1.0);
        let errors = squared_errors((*net).as_ref(), gross.as_ref(), &residuals, self.shared.basis.target_origin)?;
        Some(for_usable(&self.solutions, |_| Ok(errors.into_iter().map(Ok).collect())))
    }
}

/// Each column of `residuals` combines the table's columns into a residual, whose sum of squares is rᵀ `sums` r.
fn squared_errors(
    sums: MatRef<'_, f64>,
    gross: MatRef<'_, f64>,
    residuals: &Mat<f64>,
    origin: f64,
) -> Option<Vec<SquaredError>> {
    let (last, weight) = (sums.ncols() - 1, sums[(0, 0)]);
    let mean = sums[(0, last)] / weight;
    let truth_spread = sums[(last, last)] - mean * sums[(0, last)];
    let sizes: Vec<f64> = gross.diagonal().column_vector().iter().copied().collect();
    let products = multiply(sums, residuals.as_ref());
    let error = |member: usize| {
        let residual = residuals.col_as_slice(member);
        let squared_error = dot(residual, products.col_as_slice(member));
        let cancelling: f64 = residual.iter().zip(&sizes).map(|(factor, size)| factor * factor * size).sum();
        let trusted = squared_error > LEAST_ERROR_SHARE * cancelling && truth_spread > LEAST_ERROR_SHARE * sizes[last];
        trusted.then_some(SquaredError { weight, squared_error, truth_mean: origin + mean, truth_spread })
    };
    (0..residuals.ncols()).map(error).collect()
}

impl Shortcut<Regression> for Shared<'_> {
    fn fit<'a>(
        &'a self,
        fold: &'a FoldContext<Regression>,
        members: &[usize],
    ) -> Option<Box<dyn Fits<Regression> + 'a>> {
        Some(match self.wide {
            true => fits::<Regression, Recipe>(self.fit_in_place(fold.training.positions(), members)?),
            false => Box::new(self.tall_fold(fold, members)?),
        })
    }

    fn leave_one_out(&self, run: Range<usize>, members: &[usize]) -> Option<Vec<Option<LeftOut<Regression>>>> {
        let work =
            |valid: &[usize]| self.left_out.as_ref().and_then(|left_out| left_out.predict(self, run, valid)).ok_or(());
        Some(self.recipe.for_valid(members, self.basis.columns, work).ok()?.into_iter().map(Result::ok).collect())
    }

    fn refit(&self, rows: &Rows<Regression>, _: &Chain, member: usize) -> Option<AnyPredictor<'static, Regression>> {
        let solution = match &self.left_out {
            Some(left_out) => left_out.solution(member)?.clone(),
            None => {
                let moments = self.moments(self.total.as_ref()?, None)?;
                self.recipe.solve_moments(&moments, &self.basis, &[member])?.remove(0).ok()?
            }
        };
        Some(Arc::new(FittedLinear::new(&self.recipe, &self.basis, solution, rows)))
    }
}
