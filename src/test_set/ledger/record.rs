//! What the ledger keeps of one opening.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::content::{Content, HashedColumn, row_hashes};
use crate::store::decode_line;

/// Of a test set with more cells than this, a sample of rows is kept.
const MOST_CELLS: usize = 1_000_000;
const LEAST_SAMPLE: usize = 100;

/// One line of the file.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Opened(Record),
    Predicted(Predicted),
}

impl Entry {
    /// `None` for a line that is torn or damaged.
    pub fn decode(line: &[u8]) -> Option<Self> {
        decode_line(line).map(Self::Opened).or_else(|| decode_line(line).map(Self::Predicted))
    }
}

/// The hash of the predictions for the latest opening that has this key, and none yet.
#[derive(Serialize, Deserialize)]
pub(super) struct Predicted {
    pub key: String,
    pub predictions: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub time: String,
    pub winner: String,
    pub rows: usize,
    /// See [`OpeningKey`](super::identity::OpeningKey).
    pub key: String,
    /// Whether no result is shown until a [`Predicted`] has followed. Format 1 has no such line.
    #[serde(default)]
    pub awaits_predictions: bool,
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
        Self { time, winner: winner.to_owned(), rows: content.rows, key, awaits_predictions: true, columns }
    }
}
