//! Conformal ranges and sets, from out-of-fold errors.

use std::sync::Arc;

use super::{Draft, Slot};
use crate::data::{Classification, PerTask, Regression, RowSet, Rows, TargetColumn, Task};
use crate::description::Description;
use crate::error::{Error, ModelError, OutOfRange, Result, SelectError};
use crate::metric::Predictions;
use crate::model::{Model, Predictor};
use crate::models::finish::{Ranges, Sets};
use crate::models::{Boosting, FittedBoosting, Objective};
use crate::numeric::quantiles::quantiles;
use crate::select::Results;

/// The size of errors is learned from at most this many rows.
const MOST_ROWS: usize = 20_000;

/// There, an error counts as at most this quantile, so that one wild row does not widen the ranges of its neighbours.
const LARGEST_ERROR: f64 = 0.995;

/// And it counts as this share of that quantile more, so that no range shrinks to a point by chance.
const ADDED_ERROR: f64 = 0.005;

/// Sets may miss at most so many times as often as was asked in the share of rows where the model is least sure.
/// Otherwise the easy rows alone could make up the coverage.
const DOUBTFUL_MISSES: f64 = 1.5;
const DOUBTFUL: f64 = 0.2;

pub(super) fn added_to<'m, T: Task>(results: &Results<'m, T>, coverage: f64) -> Result<Results<'m, T>> {
    struct Cover;
    impl PerTask for Cover {
        type Of<T: Task> = fn(&mut Draft<'_, T>, f64) -> Result<()>;
    }
    OutOfRange::check("the coverage", coverage, coverage > 0.0 && coverage < 1.0, "between 0 and 1")?;
    let cover = T::pick::<Cover>(|| add_ranges, || add_sets);
    results.with_step(Slot::Coverage, Arc::new(move |draft| cover(draft, coverage)))
}

fn described<T: Task>(draft: &Draft<'_, T>, coverage: f64) -> Description {
    draft.description().clone().wrapped_in(Description::built_in("Coverage").with("coverage", coverage))
}

/// The least value that a new row's `score` stays within, with probability `coverage`.
///
/// A new row is as likely to take any place among n rows and itself, so that is the quantile at coverage × (n + 1) / n.
fn conformal<T: Task>(rows: &Rows<T>, coverage: f64, score: impl Fn(usize) -> f64 + Sync) -> Result<f64> {
    let mut weights = vec![0.0; rows.table().len()];
    rows.positions().to_vec().into_iter().enumerate().for_each(|(row, position)| weights[position] = rows.weight(row));
    // Distinct rows of unequal weight are worth (Σ w)² / Σ w².
    let total: f64 = weights.iter().sum();
    let n = weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>().recip().round();
    let share = coverage * (n + 1.0) / n;
    let too_few = || SelectError::TooFewToCover {
        coverage,
        needed: (coverage / (1.0 - coverage)).round() as usize,
        found: n as usize,
    };
    Ok(quantiles(rows.len(), score, rows.weights(), [share.min(1.0)])
        .filter(|_| share as f32 <= 1.0)
        .ok_or_else(too_few)?[0])
}

fn add_sets(draft: &mut Draft<'_, Classification>, coverage: f64) -> Result<()> {
    let Draft { rows, predictions, .. } = &*draft;
    let missing = || ModelError::NoProbabilities { model: draft.description().to_string() };
    let probabilities = predictions.probabilities().ok_or_else(missing)?;
    let weights = rows.class_weights();
    let total: f64 = weights.iter().sum();
    let shares = weights.iter().map(|weight| weight / total).collect();
    let sets = Sets { coverage, limit: 0.0, shares };
    let least_limit = |row: usize| {
        let mut limits = sets.limits(probabilities.row(row), predictions.values()[row]).into_iter();
        limits.find(|(class, _)| *class == rows.y()[row]).expect("every class has a limit").1
    };
    let limits = Vec::from_iter((0..rows.len()).map(least_limit));
    let limit = conformal(rows, coverage, |row| limits[row])?;

    let confidence = Vec::from_iter(probabilities.rows().into_iter().map(|row| row.fold(0.0, |a: f64, &b| a.max(b))));
    let [low] = quantiles(rows.len(), |row| confidence[row], rows.weights(), [DOUBTFUL]).expect("a row has weight");
    let doubtful = Vec::from_iter((0..rows.len()).filter(|&row| confidence[row] <= low));
    let least_coverage = (1.0 - DOUBTFUL_MISSES * (1.0 - coverage)).max(0.0);
    // If the doubtful rows are too few to have such a quantile, the limit stays that of all rows.
    let theirs = conformal(&rows.subset(&doubtful.clone().into()), least_coverage, |row| limits[doubtful[row]]);
    draft.add(Sets { limit: theirs.map_or(limit, |theirs| limit.max(theirs)), ..sets }, described(draft, coverage));
    Ok(())
}

fn add_ranges(draft: &mut Draft<'_, Regression>, coverage: f64) -> Result<()> {
    let (rows, predicted) = (&draft.rows, draft.predictions.values());
    let errors = Vec::from_iter(rows.y().iter().zip(predicted).map(|(y, predicted)| (y - predicted).abs()));
    conformal(rows, coverage, |row| errors[row])?;
    let [largest] =
        quantiles(rows.len(), |row| errors[row], rows.weights(), [LARGEST_ERROR]).expect("a row has weight");
    // Where nearly all errors are 0, any one size serves for all rows.
    let size = |error: &f64| if largest > 0.0 { error.min(largest) + ADDED_ERROR * largest } else { 1.0 };
    let schema = Ranges::schema_after(rows.schema());
    let mut table = rows.with_features(Ranges::features(rows.raw_x(), predicted), schema.clone()).to_table();
    table.structure.targets = TargetColumn::Values(Arc::new(errors.iter().map(size).collect()));
    let sizes = rows.with_table(table);

    let learn = |positions: &RowSet| spread_of(&sizes.subset(&rows.sample_of(positions, MOST_ROWS)));
    let predict = |spread: &FittedBoosting, positions: &RowSet| spread.predict(&sizes.subset(positions).inputs());
    let (spread, expected): (_, Predictions<Regression>) = draft.cross_fit(learn, predict)?;
    let factor = conformal(rows, coverage, |row| errors[row] / expected.values()[row])?;
    draft.add(Ranges { coverage, factor, spread, schema }, described(draft, coverage));
    Ok(())
}

/// A small model of the size of errors. Where that does not vary, it stops at once and gives every row the same.
fn spread_of(sizes: &Rows<Regression>) -> Result<FittedBoosting> {
    let model = Boosting::new().objective(Objective::Poisson).rate(0.35).max_leaves(6).min_leaf_size(20);
    // An inner fold may hold only rows of no weight. They then count equally.
    let sizes = if sizes.check_total_weight().is_ok() { sizes.clone() } else { sizes.with_weights(None) };
    match model.fit(&sizes) {
        Err(Error::Model(ModelError::CannotStopEarly { .. })) => model.rounds(1).fit(&sizes),
        fitted => fitted,
    }
}
