//! The settings that boosting and forests have in common.

use std::hash::{Hash, Hasher};

use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};

pub const UNLIMITED: usize = usize::MAX;

/// The most trees in a forest, and rounds of boosting.
const LARGEST_SIZE: usize = 100_000;

/// How each tree grows. `None` leaves a setting to the model.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Growth {
    pub max_depth: Option<usize>,
    pub min_leaf_size: Option<usize>,
    pub column_share: Option<f64>,
}

impl Growth {
    pub fn check(&self) -> Result<()> {
        self.min_leaf_size.map_or(Ok(()), |rows| OutOfRange::check_at_least_one("min_leaf_size", rows))?;
        self.column_share.map_or(Ok(()), |share| check_positive_share("column_share", share))
    }

    /// For a fit on this many `rows`. Few rows lower the model's `usual` size, which would leave them no split.
    pub fn leaf_size(&self, usual: usize, rows: usize) -> usize {
        self.min_leaf_size.unwrap_or((rows / 4).clamp(1, usual))
    }

    /// Adds the settings that were given. `usual_leaf_size` is the model's own.
    pub fn describe(&self, mut description: Description, usual_leaf_size: usize) -> Description {
        description = (description.with_given("max_depth", self.max_depth))
            .with_given("min_leaf_size", self.min_leaf_size)
            .with_given("column_share", self.column_share);
        if let Some(depth) = self.max_depth {
            description = description.with_complexity_in("depth", depth as f64);
        }
        description.with_complexity_in("leaf size", (self.min_leaf_size.unwrap_or(usual_leaf_size) as f64).recip())
    }
}

impl Hash for Growth {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.max_depth, self.min_leaf_size, self.column_share.map(f64::to_bits)).hash(state);
    }
}

pub fn check_positive_share(name: &'static str, share: f64) -> Result<()> {
    OutOfRange::check(name, share, share > 0.0 && share <= 1.0, "above 0 and at most 1")
}

/// A number of trees or rounds, if it is in range.
pub fn check_size(name: &'static str, count: usize) -> Result<usize> {
    OutOfRange::check_at_least_one(name, count)?;
    ModelError::check_limit(name, count, LARGEST_SIZE)?;
    Ok(count)
}
