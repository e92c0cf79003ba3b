//! Ways to cut rows in two, once or many times.
//!
//! Every scheme obeys what the data declares: it keeps class shares, keeps groups whole and trains on the past.
//! One that cannot refuses and names the one to use, unless it is wrapped in [`Ignoring`]. A seed gives the same split
//! on every machine and in every release.
//!
//! | Scheme | Classes | Groups | Times |
//! |---|---|---|---|
//! | [`Holdout`] | stratified | whole | the latest rows |
//! | [`RepeatedHoldout`] | stratified | whole | refused |
//! | [`HashHoldout`] | on average | the key must not divide one | refused |
//! | [`KFold`] | stratified | whole | refused |
//! | [`LeaveOneOut`] | | refused | refused |
//! | [`LeaveOneGroupOut`] | | needed | refused |
//! | [`Predefined`] | as given | must not be divided | refused |
//! | [`Bootstrap`] | stratified, unless there are groups | drawn whole | refused |
//! | [`TimeWindows`] | not stratified | see [`Unseen`](crate::data::Unseen) | needed |
//!
//! Schemes need no dataset, only a [`Structure`](crate::data::Structure):
//!
//! ```
//! use heldout::prelude::*;
//!
//! let speakers = ["ann", "ann", "bo", "bo", "cy", "cy"];
//! let recordings = Structure::rows(6).with_groups(speakers)?;
//! for fold in KFold::new(3).folds(&recordings)?.iter() {
//!     let validation: Vec<usize> = fold.validation.to_vec();
//!     assert_eq!(speakers[validation[0]], speakers[validation[1]]);
//! }
//! # Ok::<(), heldout::Error>(())
//! ```

mod bootstrap;
mod checks;
mod cut;
mod defaults;
mod folds;
mod group_holdout;
mod groups;
mod hash_holdout;
mod holdout;
mod ignored;
mod ignoring;
mod inner;
mod k_fold;
mod leave_one_out;
mod predefined;
mod repeated_holdout;
mod scheme;
mod strata;
mod summary;
mod time_windows;
mod timeline;
mod verify;

pub use bootstrap::Bootstrap;
pub use cut::Split;
pub use folds::{Fold, Folds};
pub use hash_holdout::HashHoldout;
pub use holdout::Holdout;
pub use ignoring::Ignoring;
pub use k_fold::KFold;
pub use leave_one_out::{LeaveOneGroupOut, LeaveOneOut};
pub use predefined::Predefined;
pub use repeated_holdout::RepeatedHoldout;
pub use scheme::{CrossValidator, Splitter};
pub use summary::{FoldSummary, FoldsSummary};
pub use time_windows::TimeWindows;

pub(crate) use defaults::{default_folds, default_splitter};
pub(crate) use strata::Strata;
