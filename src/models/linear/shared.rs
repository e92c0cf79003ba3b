//! Sharing work across folds: one pass gives every fold's cross-products, and a training set is the total less a fold.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use faer::{Mat, MatRef};

use super::FittedLinear;
use super::basis::Basis;
use super::centred::Moments;
use super::design::{Design, Picked};
use super::left_out::LeftOut;
use super::recipe::Recipe;
use super::solve::{MOST_SQUARE, Solution, Solutions, is_wide};
use crate::data::{Regression, RowSet, Rows};
use crate::error::Result;
use crate::metric::{Predictions, SquaredError};
use crate::model::shortcut::{Evidence, FoldJob, Shortcut, Trial, Wants};
use crate::model::{AnyPredictor, shortcut};
use crate::numeric::matrix::multiply;
use crate::numeric::simd::dot;
use crate::split::{Fold, Folds};

pub(super) type Plan<'a> = shortcut::Plan<'a, Regression>;
pub(super) type MaybeShortcut<'a> = Option<Box<dyn Shortcut<Regression> + 'a>>;

/// Every fold's sums are kept if they take no more numbers than this, or than the data does.
const FEW_NUMBERS: usize = 1 << 22;

/// A squared error from cross-products is trusted down to this share of the sums that cancel in it.
const LEAST_ERROR_SHARE: f64 = 1e-6;

pub(super) struct Shared<'a> {
    pub recipe: &'a Recipe,
    pub rows: &'a Rows<Regression>,
    folds: &'a Folds,
    pub wants: Wants,
    basis: Arc<Basis>,
    wide: bool,
    /// The sums of all rows, if each fold trains on the rest.
    pub total: Option<Mat<f64>>,
    /// The sums of each fold's validation rows, or none.
    by_fold: Vec<Mat<f64>>,
    left_out: Option<LeftOut>,
}

pub(super) fn prepare<'a>(recipe: &'a Recipe, plan: &Plan<'a>) -> MaybeShortcut<'a> {
    let (rows, folds, x) = (plan.rows, plan.folds, plan.rows.x().ok()?);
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
    let mut shared = Shared { recipe, rows, folds, wants: plan.wants, basis, wide, total, by_fold, left_out: None };
    shared.left_out = folds.is_leave_one_out().then(|| LeftOut::new(&shared, &valid)).flatten();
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

    fn wide_fold(&self, job: &FoldJob<Regression>, members: &[usize]) -> Option<Vec<Result<Trial<Regression>>>> {
        let fitted = self.fit_in_place(&self.folds.fold(job.fold).training, members)?;
        let usable: Vec<&FittedLinear> = fitted.iter().flatten().collect();
        let predict = |rows: &Rows<Regression>| {
            let predictions = FittedLinear::predict_together(&usable, &rows.inputs()).ok()?;
            Some(predictions.into_iter().map(Evidence::Predictions).collect())
        };
        let training = job.training_sample.as_ref().map_or(Some(Vec::new()), |sample| predict(&sample.rows))?;
        Some(trials(
            fitted.iter().map(|one| one.as_ref().map(drop).map_err(Clone::clone)),
            predict(&job.validation)?,
            training,
        ))
    }

    fn tall_fold(&self, job: &FoldJob<Regression>, members: &[usize]) -> Option<Vec<Result<Trial<Regression>>>> {
        let (design, Fold { training, validation }) = (self.design(), self.folds.fold(job.fold));
        let sums_of = |rows: &RowSet| design.sums(&Picked::List(&rows.to_vec()));
        let held = (self.total.is_some() || !self.wants.validation_predictions)
            .then(|| self.by_fold.get(job.fold).map_or_else(|| Cow::Owned(sums_of(&validation)), Cow::Borrowed));
        let (gross, less) = match &self.total {
            Some(total) => (Cow::Borrowed(total), held.as_deref()),
            None => (Cow::Owned(sums_of(&training)), None),
        };
        let solutions: Solutions = self.recipe.solve_moments(&self.moments(&gross, less)?, &self.basis, members)?;

        let solved: Vec<&Solution> = solutions.iter().flatten().collect();
        let mut residuals = Solution::stack(solved.into_iter(), design.width());
        residuals.row_mut(design.terms + 1).fill(-1.0);
        let predict = |rows: &RowSet| -> Vec<Evidence<Regression>> {
            let predictions = design.predict(&Picked::List(&rows.to_vec()), residuals.get(..design.terms + 1, ..));
            predictions.into_iter().map(|values| Evidence::Predictions(Predictions::new(values))).collect()
        };
        let from_sums = |net: &Mat<f64>, gross: &Mat<f64>| {
            squared_errors(net.as_ref(), gross.as_ref(), &residuals, self.basis.target_origin)
        };

        let quick =
            held.as_deref().filter(|_| !self.wants.validation_predictions).and_then(|held| from_sums(held, held));
        let on_validation = quick.unwrap_or_else(|| predict(&validation));
        let on_training = job.training_sample.as_ref().map_or_else(Vec::new, |sample| {
            let net = || less.map_or(Cow::Borrowed(&*gross), |less| Cow::Owned(&*gross - less));
            (!self.wants.training_predictions)
                .then(|| from_sums(&net(), &gross))
                .flatten()
                .unwrap_or_else(|| predict(&sample.positions))
        });
        Some(trials(
            solutions.iter().map(|one| one.as_ref().map(drop).map_err(|cause| cause.clone().into())),
            on_validation,
            on_training,
        ))
    }
}

/// Pairs the evidence, which covers the members that were solved, with all the members.
fn trials(
    solved: impl Iterator<Item = Result<()>>,
    validation: Vec<Evidence<Regression>>,
    training: Vec<Evidence<Regression>>,
) -> Vec<Result<Trial<Regression>>> {
    let (mut validation, mut training) = (validation.into_iter(), training.into_iter());
    let mut trial = |()| Trial {
        validation: validation.next().expect("evidence for each solved member"),
        training: training.next(),
    };
    solved.map(|solved| solved.map(&mut trial)).collect()
}

/// Each column of `residuals` combines the table's columns into a residual, whose sum of squares is rᵀ `sums` r.
fn squared_errors(
    sums: MatRef<'_, f64>,
    gross: MatRef<'_, f64>,
    residuals: &Mat<f64>,
    origin: f64,
) -> Option<Vec<Evidence<Regression>>> {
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
        trusted.then_some(Evidence::SquaredError(SquaredError {
            weight,
            squared_error,
            truth_mean: origin + mean,
            truth_spread,
        }))
    };
    (0..residuals.ncols()).map(error).collect()
}

impl Shortcut<Regression> for Shared<'_> {
    fn fold(&self, job: &FoldJob<Regression>, members: &[usize]) -> Option<Vec<Result<Trial<Regression>>>> {
        let work =
            |valid: &[usize]| if self.wide { self.wide_fold(job, valid) } else { self.tall_fold(job, valid) }.ok_or(());
        self.recipe.for_valid(members, self.basis.columns, work).ok()
    }

    fn leave_one_out(&self, run: Range<usize>, members: &[usize]) -> Option<Vec<Option<Trial<Regression>>>> {
        let work =
            |valid: &[usize]| self.left_out.as_ref().and_then(|left_out| left_out.trials(self, run, valid)).ok_or(());
        Some(self.recipe.for_valid(members, self.basis.columns, work).ok()?.into_iter().map(Result::ok).collect())
    }

    fn refit(&self, member: usize) -> Option<Result<AnyPredictor<'static, Regression>>> {
        let solution = match &self.left_out {
            Some(left_out) => Ok(left_out.solution(member)?.clone()),
            None => {
                self.recipe.solve_moments(&self.moments(self.total.as_ref()?, None)?, &self.basis, &[member])?.remove(0)
            }
        };
        Some(
            solution
                .map_err(Into::into)
                .map(|solution| Arc::new(FittedLinear::new(self.recipe, &self.basis, solution, self.rows)) as _),
        )
    }
}
