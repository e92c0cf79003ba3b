//! Test rows that repeat development rows.

use foldhash::HashSet;

use super::twins::{LEAST_DISTINCT, LEAST_EFFECT, NEARLY_ALL, digests, digests_of};
use crate::data::{RowSet, Rows, Table, Task};
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::{Metric, Outcomes, Predictions};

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

/// How many of `rows` repeat a row of `known`.
pub(crate) fn twins_among(known: &Table, rows: &Table) -> usize {
    let known: HashSet<u128> = digests(known).into_iter().collect();
    digests(rows).iter().filter(|row| known.contains(row)).count()
}
