//! The factor that turns the exponential of a predicted logarithm into a mean.
//!
//! It is Σ target / Σ exp(prediction). Duan's mean of exp(error) estimates the same where errors have one spread. Where
//! small targets have the larger errors, as counts do, it inflates the large predictions, and this ratio does not.

use crate::data::{Inputs, Regression, Rows};
use crate::error::Result;
use crate::metric::Predictions;
use crate::numeric::random::derive_seed;
use crate::split::default_folds;

/// The noise of a factor from m rows adds about 1 / m to the squared error, so no fold is fitted beyond this many.
const ENOUGH_ROWS: usize = 1000;

/// Each model's predictions of some inputs: after a fit on the given rows, or else as it was fitted on all of them.
pub(super) type Predict<'a> =
    &'a dyn Fn(Option<&Rows<Regression>>, &Inputs<'_>) -> Vec<Result<Predictions<Regression>>>;

/// One row of positive weight. Its target and its prediction are logarithms.
#[derive(Clone, Copy)]
struct Pair {
    target: f64,
    predicted: f64,
    weight: f64,
}

/// The logarithm of the factor, for each of `count` models. The targets of `rows` are logarithms.
pub(super) fn log_factors(rows: &Rows<Regression>, count: usize, predict: Predict<'_>) -> Result<Vec<Result<f64>>> {
    rows.check_total_weight()?;
    let structure = rows.structure();
    let (mut held_out, mut judged_rows) = (vec![Vec::new(); count], 0);
    let folds = default_folds(&structure).ok();
    // With times, the last folds have the most training rows.
    for (number, fold) in folds.iter().flat_map(|folds| (0..folds.len()).rev().map(|at| (at, folds.fold(at)))) {
        let training = rows.subset(&fold.training).with_seed(derive_seed(rows.seed(), number as u64));
        let judged = rows.subset(&fold.validation);
        if judged_rows >= ENOUGH_ROWS {
            break;
        } else if training.check_total_weight().is_err() {
            continue;
        }
        let predicted = predict(Some(&training), &judged.inputs());
        rows.check_cancelled()?;
        for (all, predicted) in held_out.iter_mut().zip(predicted) {
            all.extend(pairs(&judged, predicted).into_iter().flatten());
        }
        judged_rows += (0..judged.len()).filter(|&row| judged.weight(row) > 0.0).count();
    }

    let targets = (0..rows.len()).filter(|&row| rows.weight(row) > 0.0).map(|row| rows.y()[row]);
    let range = [targets.clone().fold(f64::MAX, f64::min), targets.fold(f64::MIN, f64::max)];
    let mut in_sample = held_out.iter().any(Vec::is_empty).then(|| predict(None, &rows.inputs()).into_iter());
    let factor = |held_out: Vec<Pair>| match in_sample.as_mut().and_then(Iterator::next) {
        Some(predicted) if held_out.is_empty() => Ok(log_factor(pairs(rows, predicted)?, range, false)),
        _ => Ok(log_factor(held_out, range, structure.binding_times().is_some())),
    };
    Ok(held_out.into_iter().map(factor).collect())
}

fn pairs(rows: &Rows<Regression>, predicted: Result<Predictions<Regression>>) -> Result<Vec<Pair>> {
    let predicted = predicted?;
    predicted.check(rows.len(), 0, &|row| rows.ids()[row])?;
    let pair = |row| Pair { target: rows.y()[row], predicted: predicted.values()[row], weight: rows.weight(row) };
    Ok((0..rows.len()).map(pair).filter(|pair| pair.weight > 0.0).collect())
}

/// `least` and `most` bound the targets.
///
/// If the rows `are_later` than those that were fitted on, their mean error is a change of level that a fit on all
/// rows has seen, so only the spread of the errors counts.
fn log_factor(mut pairs: Vec<Pair>, [least, most]: [f64; 2], are_later: bool) -> f64 {
    let total: f64 = pairs.iter().map(|pair| pair.weight).sum();
    // One wild extrapolation would otherwise outweigh all the other rows.
    pairs.iter_mut().for_each(|pair| pair.predicted = pair.predicted.clamp(least, most));
    let mean = |of: &dyn Fn(&Pair) -> f64| pairs.iter().map(|pair| pair.weight / total * of(pair)).sum::<f64>();
    let log_mean = |of: fn(&Pair) -> f64| {
        let top = pairs.iter().map(of).fold(f64::MIN, f64::max);
        top + mean(&|pair| (of(pair) - top).exp()).ln()
    };
    let level = if are_later { mean(&|pair| pair.target - pair.predicted) } else { 0.0 };
    log_mean(|pair| pair.target) - log_mean(|pair| pair.predicted) - level
}
