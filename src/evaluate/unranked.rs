//! The candidates that a ranking leaves out, and why.

use std::fmt;

use crate::description::Description;
use crate::error::Error;

/// A candidate that failed on some fold, or won and then failed when refitted, and so is not ranked.
#[derive(Debug, Clone)]
pub struct Failure {
    pub(crate) position: usize,
    pub(crate) name: Box<str>,
    pub(crate) cause: Error,
}

impl Failure {
    /// The candidate's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why it failed.
    pub fn cause(&self) -> &Error {
        &self.cause
    }
}

/// A candidate that was not scored on every fold with full effort, and so is not ranked.
#[derive(Debug, Clone)]
pub struct Dropped {
    pub(super) position: usize,
    pub(super) description: Description,
    pub(super) name: String,
    pub(super) reason: DropReason,
    pub(super) partial_score: Option<f64>,
}

impl Dropped {
    /// The model's name with its hyperparameters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hyperparameters and complexity, to read back.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Where the candidate was listed, from 0, counting each member of a family.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Why it went no further.
    pub fn reason(&self) -> &DropReason {
        &self.reason
    }

    /// Its score after its last round of racing or halving. It does not compare with the scores of the ranking.
    pub fn partial_score(&self) -> Option<f64> {
        self.partial_score
    }
}

/// Why a candidate was dropped.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// Racing showed it to be worse than the leader.
    Outraced {
        /// The number of folds that it ran.
        folds: usize,
        /// The name of the leader at that point.
        by: String,
    },
    /// It was not among the best in a round of halving.
    Halved {
        /// The round, from 1.
        round: usize,
    },
    /// The budget of fits did not reach it.
    OutOfFits,
    /// The time was up.
    OutOfTime,
    /// The run was cancelled.
    Cancelled,
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outraced { folds, by } => write!(f, "worse than {by} in round {folds} of racing"),
            Self::Halved { round } => write!(f, "cut in round {round} of halving"),
            Self::OutOfFits => f.write_str("out of fits"),
            Self::OutOfTime => f.write_str("out of time"),
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}
