//! From columns to features, as learned from the training rows alone.

use std::ops::Range;
use std::sync::Arc;

use super::edges::Edges;
use super::levels::{LevelCoder, slot_of};
use super::{Binned, Lane, Sample};
use crate::data::{Cancel, ColumnKind, Schema};
use crate::error::Result;
use crate::numeric::parallel;
use crate::numeric::random::Random;

/// The bin of a missing number, and of the levels that are too rare to have their own.
pub const GAP: u8 = 0;

/// Edges are found in at most this many rows.
const MOST_SORTED: usize = 1 << 15;

/// Bins for each cube root of the rows. That makes [`LEAST_BINS`] at 7,000 rows, and all that there can be at 460,000.
const BINS_PER_CUBE_ROOT: f64 = 3.3;
const LEAST_BINS: f64 = 64.0;

/// Neighbouring columns are read together, as they share the lines of the cache.
const COLUMNS_PER_RUN: usize = 8;

/// Rows are binned in runs that stay in the cache while each column is read.
const ROWS_PER_RUN: usize = 128;
const RUNS_PER_JOB: usize = 16;

/// One way to read a column as bins.
#[derive(Debug, Clone, PartialEq)]
pub struct Feature {
    pub column: usize,
    pub coding: Coding,
}

/// A list of bins has one for each [slot](slot_of).
#[derive(Debug, Clone, PartialEq)]
pub enum Coding {
    Number(Edges),
    /// Levels by how common they are. A split may take any one alone.
    Levels(Vec<u8>),
    /// Levels by their mean target. Training rows have other bins, all below `end`.
    Means {
        bins: Vec<u8>,
        end: usize,
    },
}

impl Feature {
    /// One past the highest bin.
    pub fn end(&self) -> usize {
        match &self.coding {
            Coding::Number(edges) => edges.end(),
            Coding::Levels(bins) => bins.iter().max().map_or(0, |&bin| usize::from(bin)) + 1,
            Coding::Means { end, .. } => *end,
        }
    }

    pub fn lane(&self) -> Lane {
        if matches!(self.coding, Coding::Levels(_)) { Lane::Levels { end: self.end() } } else { Lane::Ordered }
    }

    fn fill(&self, bins: &mut [u8], rows: &[&[f64]]) {
        match &self.coding {
            Coding::Number(edges) => edges.fill(bins, rows, |row| row[self.column]),
            Coding::Levels(by_slot) | Coding::Means { bins: by_slot, .. } => {
                for (bin, row) in bins.iter_mut().zip(rows) {
                    *bin = by_slot.get(slot_of(row[self.column])).copied().unwrap_or(GAP);
                }
            }
        }
    }
}

/// The features of a model. A column that cannot be split has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Binning {
    pub features: Vec<Feature>,
    /// By column, which slots the training rows had. It is empty for numbers.
    pub seen: Vec<Vec<bool>>,
    pub schema: Arc<Schema>,
}

impl Binning {
    /// The features of `sample`, and its bins.
    pub fn fit(sample: &Sample<'_>) -> Result<(Self, Binned)> {
        let columns = sample.schema.columns();
        let coder = columns.iter().any(|column| !column.is_numeric()).then(|| LevelCoder::new(sample));
        let sorted = Random::new(sample.seed).spread_sample(sample.len().min(MOST_SORTED), sample.len());
        let code_run = |run: Range<usize>| {
            let mut cells = Vec::with_capacity(sorted.len() * run.len());
            sorted.iter().for_each(|&row| cells.extend_from_slice(&sample.row(row)[run.clone()]));
            let code = |column: usize| match (columns[column].kind(), &coder) {
                _ if sample.cancel.is_raised() => Default::default(),
                (ColumnKind::Categorical(levels), Some(coder)) => coder.code(column, levels.len()),
                _ => {
                    let feature =
                        number(sample, column, cells[column - run.start..].iter().step_by(run.len()).copied());
                    (Vec::new(), Vec::from_iter(feature.map(|feature| (feature, Vec::new()))))
                }
            };
            parallel::map_in_batches(run.clone(), MOST_SORTED.div_ceil(8 * sample.len()), code)
        };
        let runs = parallel::map(parallel::runs(0..columns.len(), COLUMNS_PER_RUN), code_run);
        let (seen, coded): (_, Vec<_>) = runs.into_iter().flatten().unzip();
        let (features, own_bins): (_, Vec<Vec<u8>>) = coded.into_iter().flatten().unzip();
        let binning = Self { features, seen, schema: sample.schema.clone() };
        let mut binned = binning.apply(sample.len(), &|row| sample.row(row), sample.cancel);
        binned.features_mut().zip(own_bins).for_each(|(bins, own)| bins[..own.len()].copy_from_slice(&own));
        sample.cancel.check()?;
        Ok((binning, binned))
    }

    /// The bins of `rows` new rows. It skips the rest once it is cancelled.
    pub fn apply<'x>(&self, rows: usize, row: &(dyn Fn(usize) -> &'x [f64] + Sync), cancel: Cancel<'_>) -> Binned {
        let mut binned = Binned::zeros(rows, self.features.len());
        parallel::map(binned.runs_mut(ROWS_PER_RUN * RUNS_PER_JOB), |(job, mut parts)| {
            for run in parallel::runs(0..job.len(), ROWS_PER_RUN).take_while(|_| !cancel.is_raised()) {
                let rows = Vec::from_iter(run.clone().map(|place| row(job.start + place)));
                self.features.iter().zip(&mut parts).for_each(|(one, bins)| one.fill(&mut bins[run.clone()], &rows));
            }
        });
        binned
    }

    /// The columns in which a row may have a level that training did not see.
    pub fn columns_with_levels(&self) -> Vec<usize> {
        let categories = (0..self.seen.len()).filter(|&column| !self.seen[column].is_empty());
        categories.chain(self.schema.level_columns.iter().map(|column| column.position)).collect()
    }

    /// By feature, the bin of `row`, which is at `place` in `binned`, unless training did not see its level.
    pub fn known_bins(&self, row: &[f64], binned: &Binned, place: usize) -> Vec<Option<u8>> {
        let bin = |(number, feature): (usize, &Feature)| {
            (!self.is_unknown(row, feature.column)).then(|| binned.get(place, number))
        };
        self.features.iter().enumerate().map(bin).collect()
    }

    /// Whether `row` has a level in `column` that training did not see.
    pub fn is_unknown(&self, row: &[f64], column: usize) -> bool {
        match &self.seen[column][..] {
            [] => self.schema.level_column(column).is_some_and(|column| column.is_unknown_in(row)),
            seen => seen.get(slot_of(row[column])) != Some(&true),
        }
    }
}

/// The feature of a numeric column, from `some` of its cells, unless all are alike.
fn number(sample: &Sample<'_>, column: usize, some: impl Iterator<Item = f64>) -> Option<Feature> {
    let cell = |row: usize| sample.row(row)[column];
    // More rows can tell more bins apart, and pay for scanning them.
    let bins = ((sample.len() as f64).cbrt() * BINS_PER_CUBE_ROOT).max(LEAST_BINS) as usize;
    let mut edges = Edges::of(some, bins);
    // A flag that is set in very few rows may be set in none of those.
    if edges.thresholds().is_empty() && sample.len() > MOST_SORTED {
        edges = Edges::of((0..sample.len()).map(cell), bins);
    }
    let varies = !edges.thresholds().is_empty() || (1..sample.len()).any(|row| cell(row).is_nan() != cell(0).is_nan());
    varies.then_some(Feature { column, coding: Coding::Number(edges) })
}
