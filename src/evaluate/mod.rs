//! Scoring candidates on folds.
//!
//! A [`Plan`] holds the rows, folds and metrics, and a [`Lineup`] the candidates. The [`Scheduler`] asks a
//! [`Strategy`] what to score, runs that as one round of jobs, and tells it the results.

mod blend;
mod candidate;
mod controls;
mod evaluated;
mod feed;
mod fit_cache;
mod fitter;
mod fold_overlap;
#[cfg(feature = "serde")]
mod journal;
mod lineup;
mod margin;
mod monitor;
mod observer;
mod plan;
mod round;
mod scheduler;
mod scorer;
mod scores;
mod standings;
mod strategy;
mod uncertainty;
mod unranked;

pub use evaluated::FoldScore;
pub use observer::{Effort, Event, Observer, Progress};
pub use unranked::{DropReason, Dropped, Failure};

pub(crate) use candidate::{Candidate, Origin};
pub(crate) use controls::Controls;
pub(crate) use evaluated::Evaluated;
pub(crate) use fit_cache::FitCache;
#[cfg(feature = "serde")]
pub(crate) use journal::Journal;
pub(crate) use lineup::Lineup;
pub(crate) use margin::{cautious_score, score_with_margins};
pub(crate) use plan::{AnyMetric, Plan, Recording};
pub(crate) use scheduler::Scheduler;
pub(crate) use scores::checked_score;
pub(crate) use standings::{Entry, RunResult, Standings};
pub(crate) use strategy::{Request, Strategy};
pub(crate) use uncertainty::Uncertainty;
