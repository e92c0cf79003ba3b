//! What is in a winning blend, and what it costs.

use std::time::Instant;

use super::number::{score, significant};
use crate::data::{RowSet, Task};
use crate::model::{Part, Predictor, predict_checked};
use crate::select::Results;

/// Prediction is timed on about this many development rows.
const TIMED_ROWS: usize = 1000;

/// Nothing, unless the winner is a blend.
pub(super) fn blend_lines<T: Task>(selection: &Results<'_, T>) -> Vec<String> {
    let (single, mut members) = (selection.best_single(), Vec::from_iter(selection.best().description().members()));
    if members.is_empty() {
        return Vec::new();
    }
    members.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lines = Vec::from_iter(members.iter().map(|(weight, one)| format!("  {:3.0}% {one}", 100.0 * weight)));

    let rows = selection.rows();
    let rows = rows.subset(&RowSet::from_iter((0..rows.len()).step_by(rows.len().div_ceil(TIMED_ROWS))));
    // The rows are gathered when first read, which is no part of predicting.
    rows.raw_x();
    let microseconds = |member: &&dyn Predictor<T>| {
        let start = Instant::now();
        predict_checked(*member, &rows.inputs()).ok()?;
        Some(start.elapsed().as_secs_f64() * 1e6 / rows.len() as f64)
    };
    let blend = Part::all_of(&**selection.winner()).find(|part| part.inner.len() > 1);
    let times: Option<Vec<f64>> = blend.and_then(|blend| blend.inner.iter().map(microseconds).collect());
    let times = times.map_or_else(String::new, |times| {
        let [all, alone] = [times.iter().sum(), times[0]].map(|time| significant(time, 2));
        format!(", and predicts a row in about {alone} µs where the blend takes {all}")
    });
    let rank = 1 + selection.ranking().partition_point(|row| row.rank_against(single).is_lt());
    lines.push(format!("Its best member, at rank {rank}, scores {} alone{times}.", score(single.validation_score())));
    lines
}
