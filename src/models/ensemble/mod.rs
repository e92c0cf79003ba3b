//! The histogram engine that boosting and forests share.
//!
//! A fit turns each column into one or more *features* of byte-sized *bins*. A split sends a range of one feature's
//! bins left, which serves for thresholds, either way for gaps, and single levels alike. Splits are found in sums of
//! whole numbers, which are the same in any order and so on any number of threads.

mod binned;
mod binning;
mod cell;
mod edges;
mod explain;
mod levels;
mod locate;
mod partition;
mod predict;
mod sample;
mod scan;
mod settings;
#[cfg(feature = "serde")]
mod stored;
mod table;
mod tree;
mod weights;

pub(super) use binned::Binned;
pub(super) use binning::{Binning, GAP};
pub(super) use cell::{Cell, Quantiser};
pub(super) use locate::locate;
pub(super) use partition::partition;
pub(super) use predict::{Ensemble, ROWS_PER_BLOCK};
pub(super) use sample::Sample;
pub(super) use scan::{Cut, LANES, Lane, Rules};
pub(super) use settings::{Growth, UNLIMITED, check_positive_share, check_size};
#[cfg(feature = "serde")]
pub(super) use stored::StoredEnsemble;
pub(super) use table::{CellRow, ClassTable, Limits, SlopeTable};
pub(super) use tree::{BinRange, BinTree, ClassShares, Leaves};
pub(super) use weights::cap;
