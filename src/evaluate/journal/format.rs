//! The records of a journal, one per line.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::data::Task;
use crate::error::{Error, MetricError, Result};
use crate::evaluate::scores::{BatchScores, Measure};
use crate::metric::{Predictions, Tally};
use crate::store::encode_line;

pub(super) const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line {
    Header(Header),
    /// Results that were fitted together.
    Results(Vec<StoredBatch>),
}

/// The run that a file belongs to. Every format version starts a file with a header that has a `version`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Header {
    pub version: u64,
    pub data: String,
    pub folds: String,
    pub metrics: String,
    pub settings: String,
}

impl Header {
    /// Each hash, with its name in errors.
    pub fn fields(&self) -> [(&'static str, &str); 4] {
        [("data", &self.data), ("folds", &self.folds), ("metrics", &self.metrics), ("settings", &self.settings)]
    }
}

impl Line {
    /// The leading line break ends whatever an interrupted write left before it.
    pub fn encode(&self) -> Vec<u8> {
        format!("\n{}", encode_line(self)).into_bytes()
    }
}

/// Numbers in the shortest text that reads back exactly, with spaces between. JSON's own cannot be infinite.
#[derive(Serialize, Deserialize)]
struct Numbers(String);

impl Numbers {
    fn new(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self(numbers.into_iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(" "))
    }

    fn read(&self) -> Option<Vec<f64>> {
        self.0.split_ascii_whitespace().map(|number| number.parse().ok()).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredMeasure {
    Tally(Numbers),
    Score(Numbers),
    Undefined { metric: String, reason: String },
    Error(String),
}

impl StoredMeasure {
    fn new(measure: &Result<Measure>) -> Self {
        match measure.clone() {
            Ok(Measure::Tally(tally)) => Self::Tally(Numbers::new(tally.0)),
            Ok(Measure::Score(score)) => Self::Score(Numbers::new([score])),
            Err(Error::Metric(MetricError::Undefined { metric, reason })) => Self::Undefined { metric, reason },
            Err(cause) => Self::Error(cause.to_string()),
        }
    }

    fn restore(&self) -> Option<Result<Measure>> {
        Some(match self {
            Self::Tally(sums) => Ok(Measure::Tally(Tally(sums.read()?))),
            Self::Score(score) => Ok(Measure::Score(score.read()?.pop()?)),
            Self::Undefined { metric, reason } => {
                Err(MetricError::Undefined { metric: metric.clone(), reason: reason.clone() }.into())
            }
            Self::Error(message) => Err(Error::custom(message.as_str())),
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredPredictions {
    values: Numbers,
    /// Row-major.
    scores: Option<Numbers>,
    are_probabilities: bool,
}

impl StoredPredictions {
    fn restore<T: Task>(&self) -> Option<Predictions<T>> {
        let values: Vec<T::Target> = self.values.read()?.into_iter().map(T::from_f64).collect();
        let matrix = |cells: Vec<f64>| {
            Array2::from_shape_vec((values.len(), cells.len().checked_div(values.len())?), cells).ok()
        };
        let scores = match &self.scores {
            Some(cells) => Some(matrix(cells.read()?)?),
            None => None,
        };
        Some(Predictions { values, scores, are_probabilities: self.are_probabilities })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBatch {
    pub key: String,
    /// This and `fold` are for people who read the file. The key alone identifies the result.
    candidate: String,
    fold: usize,
    validation: Vec<StoredMeasure>,
    training: Vec<StoredMeasure>,
    predictions: Option<StoredPredictions>,
    blocks: Vec<Numbers>,
    losses: Numbers,
}

impl StoredBatch {
    pub fn new<T: Task>(key: String, candidate: String, fold: usize, scores: &BatchScores<T>) -> Self {
        let BatchScores { validation, training, predictions, blocks, losses } = scores;
        Self {
            key,
            candidate,
            fold,
            validation: validation.iter().map(StoredMeasure::new).collect(),
            training: training.iter().map(StoredMeasure::new).collect(),
            predictions: predictions.as_ref().map(|predictions| StoredPredictions {
                values: Numbers::new(predictions.values.iter().map(|&value| value.into())),
                scores: predictions.scores.as_ref().map(|scores| Numbers::new(scores.iter().copied())),
                are_probabilities: predictions.are_probabilities,
            }),
            blocks: blocks.iter().map(|tally| Numbers::new(tally.0.iter().copied())).collect(),
            losses: Numbers::new(losses.iter().copied()),
        }
    }

    pub fn restore<T: Task>(&self) -> Option<BatchScores<T>> {
        Some(BatchScores {
            validation: self.validation.iter().map(StoredMeasure::restore).collect::<Option<_>>()?,
            training: self.training.iter().map(StoredMeasure::restore).collect::<Option<_>>()?,
            predictions: match &self.predictions {
                Some(predictions) => Some(predictions.restore()?),
                None => None,
            },
            blocks: self.blocks.iter().map(|sums| sums.read().map(Tally)).collect::<Option<_>>()?,
            losses: self.losses.read()?,
        })
    }
}
