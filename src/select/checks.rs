//! Refusing to pick a winner from scores that cannot tell the candidates apart.

use foldhash::HashMap;
use ndarray::Array2;

use crate::data::{RowSet, Targets, Task};
use crate::error::{Result, SelectError};
use crate::evaluate::{Evaluated, Lineup, Plan, checked_score};
use crate::metric::{Bound, Needs, Outcomes, Predictions};
use crate::models::is_ensemble;
use crate::models::wrappers::threshold_of;
use crate::numeric::weights::has_weight;

/// The squares of differences outside this range, summed over many rows, do not fit in an `f64`.
const SQUARABLE: std::ops::RangeInclusive<f64> = 1e-145..=1e145;

/// The targets' scale is judged from this many of them, unless those are equal or extreme.
const SAMPLED: usize = 64;

pub(super) fn check_before_fitting<T: Task>(plan: &Plan<'_, T>, lineup: &Lineup<'_, T>) -> Result<()> {
    check_scale(plan)?;
    check_thresholds(plan, lineup)?;
    // A user's model may give some probability to a class that it has not seen, as an ensemble does.
    let has_ensemble = lineup.candidates().any(|candidate| is_ensemble(&candidate.description));
    if lineup.is_all_built_in() && !has_ensemble { check_classes(plan) } else { Ok(()) }
}

/// Refuses a top score that is infinitely bad or misses a bound, as all the others then do.
pub(super) fn check_top_score<T: Task>(ranking: &[Evaluated<'_, T>]) -> Result<()> {
    let (plan, metric) = (ranking[0].plan(), ranking[0].plan().metric());
    if ranking[0].can_win() {
        return Ok(());
    }
    check_bounds(ranking)?;
    check_classes(plan)?;
    let advice = match T::targets(&[]) {
        Targets::Classes(_) if metric.needs() == Needs::Probabilities => {
            "each gave probability 0 to a row's true class; add a model with smooth probabilities, such as `Logistic`, or rank by `BrierScore` or `LogLoss::clipped`"
        }
        Targets::Classes(_) => "rank by another metric",
        Targets::Values(_) => "rescale the targets, remove any absurd one, or rank by another metric",
    };
    Err(SelectError::AllInfinite { metric: metric.name(), advice }.into())
}

/// Refuses a ranking in which no candidate holds every bound.
fn check_bounds<T: Task>(ranking: &[Evaluated<'_, T>]) -> Result<()> {
    let mut holding = Vec::from_iter(ranking);
    for bound in Bound::all_of(ranking[0].plan().metric()) {
        let scores = holding.iter().filter_map(|&row| Some((row, row.with_and_without_margin(bound.constraint).ok()?)));
        let scores = Vec::from_iter(scores);
        holding =
            scores.iter().filter(|(_, (cautious, _))| bound.shortfall(*cautious) <= 0.0).map(|(row, _)| *row).collect();
        if holding.is_empty() {
            let nearest = scores.iter().min_by(|(_, a), (_, b)| bound.constraint.direction().compare(a.0, b.0));
            let nearest = nearest.map(|(row, (cautious, plain))| (row.name().to_owned(), *plain, *cautious));
            return Err(
                SelectError::BoundMissed { constraint: bound.constraint.name(), bound: bound.limit, nearest }.into()
            );
        }
    }
    Ok(())
}

fn check_scale<T: Task>(plan: &Plan<'_, T>) -> Result<()> {
    let Targets::Values(y) = T::targets(plan.rows().y()) else { return Ok(()) };
    let spread = |step: usize| y.iter().step_by(step).fold(0.0, |most, value| (value - y[0]).abs().max(most));
    if !plan.metric().pooling().takes_squared_errors() || SQUARABLE.contains(&spread(y.len().div_ceil(SAMPLED))) {
        return Ok(());
    }
    match spread(1) {
        spread if spread == 0.0 || SQUARABLE.contains(&spread) => Ok(()),
        spread => Err(SelectError::UnsquarableTargets { metric: plan.metric().name(), spread }.into()),
    }
}

/// Refuses a fold that validates a class that it has not trained on, if the metric is then infinite.
fn check_classes<T: Task>(plan: &Plan<'_, T>) -> Result<()> {
    let (rows, classes) = (plan.rows(), plan.rows().schema().classes());
    let Targets::Classes(codes) = T::targets(rows.y()) else { return Ok(()) };
    if plan.metric().needs() != Needs::Probabilities {
        return Ok(());
    }
    // Rows of no weight get a code of their own.
    let code = |row: usize| if has_weight(rows.weights(), row) { codes[row] } else { classes.len() as u32 };
    let (codes, mut unseen) = (Vec::from_iter((0..codes.len()).map(code)), None);
    plan.folds().for_each_validated(&codes, classes.len() + 1, |fold, row, in_training| {
        if !in_training && (codes[row] as usize) < classes.len() {
            unseen.get_or_insert((fold, row));
        }
    });
    let Some((fold, row)) = unseen else { return Ok(()) };
    let other = (codes[row] + 1) % classes.len() as u32;
    let loss =
        probe(plan, &vec![row].into(), |_| other, |_| other).map(|score| plan.metric().direction().as_loss(score));
    if loss != Some(f64::INFINITY) {
        return Ok(());
    }
    let (class, rows) =
        (classes[codes[row] as usize].clone(), codes.iter().filter(|&&code| code == codes[row]).count());
    Err(SelectError::ClassNotTrained { metric: plan.metric().name(), class, fold, rows }.into())
}

/// Refuses to rank thresholds on one model by a metric that gives right and wrong classes the same score.
fn check_thresholds<T: Task>(plan: &Plan<'_, T>, lineup: &Lineup<'_, T>) -> Result<()> {
    let Targets::Classes(codes) = T::targets(plan.rows().y()) else { return Ok(()) };
    if plan.metric().needs() == Needs::Predictions {
        return Ok(());
    }
    let mut thresholds = HashMap::default();
    let has_rival = lineup.candidates().any(|candidate| {
        let Some(parts) = threshold_of(&candidate.description) else { return false };
        // As text, a setting that is NaN equals itself.
        let [threshold, model] = parts.each_ref().map(|part| format!("{part:?}"));
        *thresholds.entry((candidate.description.model(), model)).or_insert_with(|| threshold.clone()) != threshold
    });
    if !has_rival {
        return Ok(());
    }
    let (classes, weights) = (plan.rows().schema().classes().len() as u32, plan.rows().weights());
    let counted = (0..codes.len()).rev().filter(|&row| has_weight(weights, row));
    let mut one_of_each = Vec::from_iter(HashMap::from_iter(counted.map(|row| (codes[row], row))).into_values());
    one_of_each.sort_unstable();
    let rows = RowSet::from(one_of_each);
    let [right, wrong] = [0, 1].map(|shift| probe(plan, &rows, |truth| truth, |truth| (truth + shift) % classes));
    if right.is_some() && right == wrong {
        return Err(SelectError::ThresholdsIgnored { metric: plan.metric().name() }.into());
    }
    Ok(())
}

/// The score of made-up predictions: from each row's true class, the one with all the probability and the one predicted.
fn probe<T: Task>(
    plan: &Plan<'_, T>,
    rows: &RowSet,
    certain: impl Fn(u32) -> u32,
    predicted: impl Fn(u32) -> u32,
) -> Option<f64> {
    let rows = plan.rows().subset(rows);
    let Targets::Classes(truth) = T::targets(rows.y()) else { return None };
    let probability = |(row, class): (usize, usize)| f64::from(certain(truth[row]) as usize == class);
    let predictions = Predictions {
        values: truth.iter().map(|&truth| T::from_f64(predicted(truth).into())).collect(),
        scores: Some(Array2::from_shape_fn((truth.len(), rows.schema().classes().len()), probability)),
        are_probabilities: true,
    };
    checked_score(plan.metric(), &Outcomes::of_rows(&rows, &predictions)).ok()
}
