//! Whether the test rows can give a score at all, found without showing them to a model.

use ndarray::Array2;

use crate::data::{RowSet, Rows, Targets, Task};
use crate::error::{Error, MetricError, Result, TestSetError};
use crate::evaluate::checked_score;
use crate::metric::{Metric, Needs, Outcomes, Predictions};
use crate::model::{Predictor, predict_checked};

/// Refuses `test` rows on which `metric` has no finite value for any of three stand-ins for the winner's predictions.
///
/// The first is the best that the `development` rows could teach. Some metrics are undefined only at such extremes, as
/// a deviance is for a predicted zero, so the second is a blind guess. The third is what the `winner` says of
/// development rows, since it may give a chance to a class that it was never shown.
pub(super) fn check_scorable<T: Task>(
    metric: &dyn Metric<T>,
    test: &Rows<T>,
    development: &Rows<T>,
    winner: &dyn Predictor<T>,
) -> Result<()> {
    let score = |predictions: Predictions<T>| checked_score(metric, &Outcomes::of_rows(test, &predictions));
    let is_finite = |score: &Result<f64>| score.as_ref().is_ok_and(|score| score.is_finite());
    let taught = taught_classes(development);
    let stand_in = |knows_truth| score(stand_in(test, development, &taught, knows_truth, metric.needs()));
    let elsewhere = || {
        let rows = development.subset(&RowSet::from_iter((0..test.len()).map(|row| row % development.len())));
        score(predict_checked(winner, &rows.inputs())?)
    };
    let best = stand_in(true);
    if is_finite(&best) || is_finite(&stand_in(false)) || is_finite(&elsewhere()) {
        return Ok(());
    }
    let untaught = match T::targets(test.y()) {
        Targets::Classes(codes) => codes.iter().find(|code| taught.binary_search(code).is_err()),
        Targets::Values(_) => None,
    };
    let reason = match (best, untaught) {
        // The row's values stay sealed.
        (Err(Error::Metric(MetricError::InvalidRow { row, rule, .. })), _) => {
            format!("the target of row {row} leaves it undefined ({rule})")
        }
        (Err(Error::Metric(MetricError::Undefined { reason, .. })), _) => reason,
        (Err(other), _) => return Err(other),
        (Ok(_), None) => "it is infinite".to_owned(),
        (Ok(_), Some(&class)) => {
            format!(
                "it is infinite, since no development row has the class {:?}",
                test.schema().classes()[class as usize]
            )
        }
    };
    Err(TestSetError::Unscorable { metric: metric.name(), reason }.into())
}

/// The rising codes of the classes that have any weight in `rows`. Empty for regression.
fn taught_classes<T: Task>(rows: &Rows<T>) -> Vec<u32> {
    let Targets::Classes(codes) = T::targets(rows.y()) else { return Vec::new() };
    let mut is_taught = vec![false; rows.schema().classes().len()];
    for (row, &code) in codes.iter().enumerate() {
        is_taught[code as usize] |= rows.weight(row) > 0.0;
    }
    (0..).zip(is_taught).filter_map(|(code, is_taught)| is_taught.then_some(code)).collect()
}

/// Predictions that are right wherever a model could be if it `knows_truth`, and are guesses elsewhere.
fn stand_in<T: Task>(
    test: &Rows<T>,
    development: &Rows<T>,
    taught: &[u32],
    knows_truth: bool,
    needs: Needs,
) -> Predictions<T> {
    let Targets::Classes(truth) = T::targets(test.y()) else {
        let largest = development.y().iter().map(|&value| value.into()).fold(f64::MIN, f64::max);
        return Predictions::new(if knows_truth { test.y().to_vec() } else { vec![T::from_f64(largest); test.len()] });
    };
    let known = |row: usize| Some(truth[row]).filter(|code| knows_truth && taught.binary_search(code).is_ok());
    let values = (0..test.len()).map(|row| T::from_f64(known(row).unwrap_or(taught[row % taught.len()]).into()));
    let scores = (needs != Needs::Predictions).then(|| {
        let mut scores = Array2::zeros((test.len(), test.schema().classes().len()));
        for (row, mut scores) in scores.rows_mut().into_iter().enumerate() {
            match known(row) {
                Some(code) => scores[code as usize] = 1.0,
                None => taught.iter().for_each(|&code| scores[code as usize] = 1.0 / taught.len() as f64),
            }
        }
        scores
    });
    Predictions { values: values.collect(), are_probabilities: scores.is_some(), scores }
}
