//! What a fitted model remembers of its training rows and its score, for new rows to be held against.
//!
//! These types are also their own stored form, so a change to one changes the format of saved models.

use std::sync::Arc;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::data::Task;
use crate::metric::Metric;
use crate::numeric::once::Once;
#[cfg(feature = "serde")]
use crate::store::{Loaded, check_count, require};

/// A summary that holds no rows.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Reference {
    pub rows: u64,
    /// The rows in a group, if groups are unseen. Large groups count for more.
    pub group_size: Option<f64>,
    /// Whether times are unseen.
    pub follows_time: bool,
    pub has_weights: bool,
    /// One for each of the schema's sources.
    pub columns: Vec<ColumnReference>,
    /// `None` if the score has no interval.
    pub score: Option<ExpectedScore>,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct ColumnReference {
    pub bins: Bins,
    /// The rows in each bin. The others are gaps.
    pub counts: Vec<u64>,
    /// How many rows are worth one independent row: Kish's design effect.
    pub design_effect: f64,
    /// From 0 to 1. `None` if the model fails on altered rows.
    pub importance: Option<f64>,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields, rename_all = "snake_case"))]
pub(crate) enum Bins {
    /// A number's bin is the count of these that it exceeds.
    Edges(Vec<f64>),
    /// A bin for each level. `lone` rows have a level that no other unit has, and so foretell the share of unseen ones.
    Levels { lone: u64 },
    /// One bin, since later rows always have other values.
    Time,
}

/// A score with its 95% interval, and the number of rows behind it.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct ExpectedScore {
    pub metric: String,
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub rows: u64,
}

impl Bins {
    /// `None` for a gap.
    pub fn of(&self, value: f64) -> Option<usize> {
        (!value.is_nan()).then(|| match self {
            Self::Edges(edges) => edges.partition_point(|&edge| edge < value),
            Self::Levels { .. } => value as usize,
            Self::Time => 0,
        })
    }

    /// The number of `values` in each bin, for a column of this many `levels`.
    pub fn count(&self, values: &[f64], levels: usize) -> Vec<u64> {
        let mut counts = vec![0; self.len(levels)];
        values.iter().filter_map(|&value| self.of(value)).for_each(|bin| counts[bin] += 1);
        counts
    }

    fn len(&self, levels: usize) -> usize {
        match self {
            Self::Edges(edges) => edges.len() + 1,
            Self::Levels { .. } => levels,
            Self::Time => 1,
        }
    }
}

impl ExpectedScore {
    pub fn is_valid(&self) -> bool {
        self.low.is_finite() && self.high.is_finite() && (self.low..=self.high).contains(&self.value) && self.rows > 0
    }
}

#[cfg(feature = "serde")]
impl Reference {
    /// Checks all that a comparison with rows of `schema` takes for granted.
    pub fn check(&self, schema: &crate::data::Schema) -> Loaded<()> {
        let sources = schema.sources();
        check_count("summaries of columns", self.columns.len(), sources.len())?;
        require(self.rows > 0, "a summary must be of some rows")?;
        require(self.group_size.is_none_or(|size| size >= 1.0), "a group must have a row")?;
        require(self.score.iter().all(ExpectedScore::is_valid), "the expected score must lie in its interval")?;
        for (own, (_, features)) in self.columns.iter().zip(sources) {
            let column = &schema.columns()[features.start];
            let suits = match &own.bins {
                Bins::Edges(edges) => column.is_numeric() && edges.is_sorted(),
                Bins::Levels { lone } => !column.is_numeric() && *lone <= self.rows,
                Bins::Time => true,
            };
            require(suits, "a summary's bins must suit their column")?;
            check_count("counts in a summary", own.counts.len(), own.bins.len(column.levels().len()))?;
            let total = own.counts.iter().try_fold(0_u64, |total, &count| total.checked_add(count));
            require(total.is_some_and(|total| total <= self.rows), "a summary's counts must not exceed its rows")?;
            require(own.design_effect >= 1.0, "a design effect must be at least 1")?;
            require(own.importance.iter().all(|one| (0.0..=1.0).contains(one)), "an importance must be from 0 to 1")?;
        }
        Ok(())
    }
}

/// A [`Reference`] that is made when first read, and the metric of its score. Cheap to clone.
#[derive(Clone)]
pub(crate) struct LazyReference<'m, T: Task> {
    made: Arc<Once<Option<Reference>>>,
    make: Arc<dyn Fn() -> Option<Reference> + Send + Sync + 'm>,
    /// The ranking metric. A file holds only a name.
    pub metric: Option<Arc<dyn Metric<T> + Send + Sync + 'm>>,
}

impl<'m, T: Task> LazyReference<'m, T> {
    pub fn new(metric: Arc<dyn Metric<T> + Send + Sync + 'm>, make: impl Fn() -> Reference + Send + Sync + 'm) -> Self {
        Self { made: Arc::default(), make: Arc::new(move || Some(make())), metric: Some(metric) }
    }

    #[cfg(feature = "serde")]
    pub fn loaded(reference: Option<Reference>) -> Self {
        Self { made: Arc::new(reference.into()), make: Arc::new(|| None), metric: None }
    }

    /// `None` if the model's file had none.
    pub fn get(&self) -> Option<&Reference> {
        self.made.get_or_race(|| (self.make)()).as_ref()
    }
}
