//! What the ledger keeps of one opening.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::content::{Content, HashedColumn, row_hashes};
use crate::data::{RowSet, Task};
use crate::error::Result;
use crate::model::predict_checked;
use crate::select::Selection;
use crate::store::Digest;

/// Of a test set with more cells than this, a sample of rows is kept.
const MOST_CELLS: usize = 1_000_000;
const LEAST_SAMPLE: usize = 100;

/// The winner is known by its predictions for this many development rows.
const PROBED_ROWS: usize = 1000;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub time: String,
    pub winner: String,
    pub rows: usize,
    /// See [`trial_key`].
    pub key: String,
    pub columns: Vec<HashedColumn>,
}

impl Record {
    pub fn new(winner: &str, key: String, content: &Content) -> Self {
        // The rows with the lowest hashes are a random sample that does not depend on the order of the rows.
        let hashes = row_hashes(content.rows, content.columns.iter());
        let mut kept: Vec<usize> = (0..content.rows).collect();
        kept.sort_unstable_by_key(|&row| hashes[row]);
        kept.truncate(LEAST_SAMPLE.max(MOST_CELLS / content.columns.len()));
        let sample = |column: &HashedColumn| HashedColumn {
            name: column.name.clone(),
            cells: kept.iter().map(|&row| column.cells[row]).collect(),
            ..*column
        };
        let (time, columns) = (format!("{:.0}", Timestamp::now()), content.columns.iter().map(sample).collect());
        Self { time, winner: winner.to_owned(), rows: content.rows, key, columns }
    }
}

/// A hash of all that decides a report: the test rows, and the winner and baseline with what they were fitted on.
///
/// A description does not change when a model's code does, so the winner's behaviour goes in too. It goes in as
/// `f32`, since machines differ in the last digits of an `f64`.
pub(super) fn trial_key<T: Task, L, K>(selection: &Selection<'_, T, L, K>, content: &Content) -> Result<String> {
    let (rows, settings) = (&selection.study().rows, &selection.selector.settings);
    let probe = rows.subset(&RowSet::from_iter((0..rows.len()).step_by(rows.len().div_ceil(PROBED_ROWS))));
    let predictions = predict_checked(&*selection.model.predictor, &probe.inputs())?;
    let values = predictions.values.iter().map(|&value| value.into());
    let behaviour = values.chain(predictions.scores.iter().flatten().copied());
    Ok(Digest::default()
        .words([content.test_hash, content.development_hash])
        .description(selection.best().description())
        .description(&settings.baseline.description(0))
        .words(behaviour.map(|value: f64| (value as f32).to_bits().into()))
        .hex())
}
