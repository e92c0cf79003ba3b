//! Rows with the same features and target.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::data::{Dataset, RowSet, Rows, Table, Targets, Task, count_codes, number_keys};
use crate::error::Result;
use crate::evaluate::{Evaluated, checked_score};
use crate::metric::{Metric, Outcomes, Predictions};
use crate::numeric::cell::cell_key;
use crate::numeric::parallel;
use crate::split::Folds;

/// Where fewer of the rows than this are distinct, the features are coarse and twins are to be expected.
const LEAST_DISTINCT: f64 = 0.1;

/// Twins matter if they hide this share of the error.
const LEAST_EFFECT: f64 = 0.05;

/// From this share of twins on, the other rows are too few to show what the twins hide.
const NEARLY_ALL: f64 = 0.9;

/// Development rows that have the same features and target as another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Twins {
    /// The rows that repeat an earlier row.
    pub repeated: usize,
    /// The validation rows that have a twin among their fold's training rows, over all folds.
    pub in_training: usize,
    /// The validation rows, over all folds.
    pub validated: usize,
}

/// Test rows that have the same features as a development row.
///
/// Their targets may differ. Matching on those too would pick out the easy rows, whatever the model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TestTwins {
    /// Their positions among the test rows.
    pub positions: Vec<usize>,
    /// How many of them repeat its target too.
    pub copies: usize,
    /// The share of development rows that are distinct. Where it is low, twins are to be expected.
    pub distinct_share: f64,
    /// The name of the ranking metric.
    pub metric: String,
    /// The score on all test rows.
    pub score: f64,
    /// The score on the test rows that have no twin, or `None` if there are none.
    pub score_without: Option<Result<f64>>,
}

impl Twins {
    /// Whether they improve a candidate's validation score by enough to matter.
    pub(super) fn flatter<T: Task>(&self, row: &Evaluated<'_, T>) -> bool {
        let (share, rows) = (self.in_training as f64 / self.validated as f64, row.plan().rows().len());
        let error = row.plan().metric().direction().error(row.validation_score(), row.plan().metric().range());
        // A twin scores as a training row does, so the other rows' gap is larger than it seems.
        let hidden = row.generalisation_gap().unwrap_or(error) * share / (1.0 - share);
        1.0 - self.repeated as f64 / rows as f64 >= LEAST_DISTINCT
            && (share >= NEARLY_ALL || hidden > LEAST_EFFECT * error)
    }
}

impl TestTwins {
    /// Whether they improve the score of `rows` rows by enough to matter, and by more than chance would.
    ///
    /// `worse_end` is that of the score's interval, if it has one.
    pub(crate) fn flatter<T: Task>(&self, metric: &dyn Metric<T>, rows: usize, worse_end: Option<f64>) -> bool {
        let (share, direction) = (self.positions.len() as f64 / rows as f64, metric.direction());
        let by_chance = worse_end.map_or(0.0, |end| (end - self.score).abs() * (share / (1.0 - share)).sqrt());
        let least = by_chance.max(LEAST_EFFECT * direction.error(self.score, metric.range()));
        let is_worse_without =
            matches!(self.score_without, Some(Ok(without)) if direction.as_loss(without - self.score) > least);
        self.distinct_share >= LEAST_DISTINCT && (self.copies as f64 >= NEARLY_ALL * rows as f64 || is_worse_without)
    }
}

/// A number for each row, shared by twins and given in order of first appearance.
pub(super) struct Contents {
    of_row: Vec<u32>,
    copies: Vec<usize>,
}

impl Contents {
    pub fn of(table: &Table) -> Self {
        let (of_row, distinct) = number_keys(digests(table));
        Self { copies: count_codes(&of_row, distinct.len()), of_row }
    }

    pub fn first_rows(&self) -> RowSet {
        let mut seen = 0;
        let is_first = |&row: &usize| {
            let is_new = self.of_row[row] == seen;
            seen += u32::from(is_new);
            is_new
        };
        (0..self.of_row.len()).filter(is_first).collect()
    }

    pub fn across(&self, folds: &Folds) -> Twins {
        let (mut in_training, mut validated) = (0, 0);
        folds.for_each_validated(&self.of_row, self.copies.len(), |_, _, has_twin| {
            in_training += usize::from(has_twin);
            validated += 1;
        });
        Twins { repeated: self.of_row.len() - self.copies.len(), in_training, validated }
    }
}

/// A 128-bit hash of each row's features and target. All zeros are alike, and all missing values.
fn digests(table: &Table) -> Vec<u128> {
    digests_of(table, table.structure.targets())
}

fn digests_of(table: &Table, targets: Option<Targets<'_>>) -> Vec<u128> {
    const ROWS_PER_JOB: usize = 2048;
    let digest = |cells: &mut Vec<u64>, row: usize| {
        let target = targets.as_ref().map(|targets| match targets {
            Targets::Values(values) => values[row],
            Targets::Classes(codes) => codes[row].into(),
        });
        cells.clear();
        let values = table.x.row(row).into_iter().copied().chain(target);
        cells.extend(values.map(cell_key));
        xxh3_128(bytemuck::cast_slice(cells))
    };
    let digest_run = |rows: Range<usize>| {
        let mut cells = Vec::new();
        rows.map(|row| digest(&mut cells, row)).collect::<Vec<_>>()
    };
    parallel::map(parallel::runs(0..table.len(), ROWS_PER_JOB), digest_run).concat()
}

pub(crate) fn test_twins<T: Task>(
    development: &Table,
    test: &Rows<T>,
    predictions: &Predictions<T>,
    metric: &dyn Metric<T>,
    score: f64,
) -> TestTwins {
    let table = test.to_table();
    let (known, own): (HashSet<u128>, _) =
        (digests_of(development, None).into_iter().collect(), digests_of(&table, None));
    let (positions, fresh): (Vec<usize>, Vec<usize>) = (0..test.len()).partition(|&row| known.contains(&own[row]));
    let fresh = RowSet::from(fresh);
    let score_without = (!fresh.is_empty())
        .then(|| checked_score(metric, &Outcomes::of_rows(&test.subset(&fresh), &predictions.pick(&fresh))));
    let distinct_share = known.len() as f64 / development.len() as f64;
    let copies = if positions.is_empty() { 0 } else { twins_among(development, &table) };
    TestTwins { positions, copies, distinct_share, metric: metric.name(), score, score_without }
}

impl<T: Task, L> Dataset<T, L> {
    /// Makes rows with the same features and target one group, so that no split separates them.
    ///
    /// Call it after declaring groups: those that share a row are merged. Without twins it changes no split.
    /// A test set that repeats one of these rows is then refused.
    pub fn keeping_twins_together(mut self) -> Self {
        keep_twins_together(&mut self.table);
        self
    }
}

pub(crate) fn keep_twins_together(table: &mut Table) {
    let (Contents { of_row, copies }, structure) = (Contents::of(table), &mut table.structure);
    structure.keeps_twins = true;
    if copies.len() == of_row.len() {
        return;
    }
    let declared = structure.groups().unwrap_or(&of_row);
    let groups = merge(&of_row, copies.len(), declared);
    structure.group_ids = structure.group_ids.renumbered(declared, &groups);
    structure.groups = Some(Arc::new(groups));
}

/// How many of `rows` repeat a row of `known`.
pub(crate) fn twins_among(known: &Table, rows: &Table) -> usize {
    let known: HashSet<u128> = digests(known).into_iter().collect();
    digests(rows).iter().filter(|row| known.contains(row)).count()
}

/// The connected components of rows that share a content or a group, by union-find on the contents.
fn merge(contents: &[u32], distinct: usize, groups: &[u32]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut node: u32) -> u32 {
        while parents[node as usize] != node {
            parents[node as usize] = parents[parents[node as usize] as usize];
            node = parents[node as usize];
        }
        node
    }
    let (mut parents, mut first_of_group) = (Vec::from_iter(0..distinct as u32), foldhash::HashMap::default());
    for (&content, &group) in contents.iter().zip(groups) {
        let first = root(&mut parents, *first_of_group.entry(group).or_insert(content));
        let own = root(&mut parents, content);
        parents[own as usize] = first;
    }
    number_keys(contents.iter().map(|&content| root(&mut parents, content))).0
}
