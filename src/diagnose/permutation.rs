//! What a selection achieves when the targets are cut loose from the features.

use crate::data::{RowSet, Rows, Structure, Table, Task, compiled_here, number_keys};
use crate::error::{DiagnoseError, OutOfRange, Result};
use crate::numeric::random::{Random, derive_seed};
use crate::select::{Results, Selection};

/// The best validation score, beside the best scores that the same search finds on rearranged targets.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PermutationTest {
    /// The name of the ranking metric.
    pub metric: String,
    /// The best score on the real targets.
    pub score: f64,
    /// The best score after each rearrangement.
    pub chance_scores: Vec<f64>,
    /// How the targets were rearranged.
    pub rearrangement: Rearrangement,
    /// (1 + chance scores at least as good) / (1 + chance scores).
    pub p_value: f64,
}

/// How a [`PermutationTest`] rearranges targets, so that rows which depend on each other still do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rearrangement {
    /// Among all rows, which must be independent.
    AmongRows,
    /// Among whole groups, where each group has a single target.
    AmongGroups,
    /// Within each group. Only what the features say about differences within a group is tested.
    WithinGroups,
    /// Along time by a random offset, wrapping around. It assumes no trend, and seasons make it cautious.
    AlongTime,
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Repeats the whole selection on `permutations` rearrangements of the targets, to test it against chance.
    ///
    /// The least possible p-value is 1 / (`permutations` + 1). Weights stay with their rows. A small p-value shows that
    /// the features say something about the target: not that the model is good, or that nothing leaked.
    ///
    /// # Errors
    /// Unless `permutations` is from 1 to a million, or if all targets are equal or a repeat fails.
    #[doc(alias("permutation_test_score"))]
    pub fn permutation_test(&self, permutations: usize) -> Result<PermutationTest> {
        compiled_here!(
            (|results, permutations| results.permutation_test(permutations))
                as fn(&Results<'_, T>, usize) -> Result<PermutationTest>
        )(self.results(), permutations)
    }
}

impl<T: Task> Results<'_, T> {
    pub fn permutation_test(&self, permutations: usize) -> Result<PermutationTest> {
        let is_allowed = (1..=1_000_000).contains(&permutations);
        OutOfRange::check("the number of permutations", permutations as f64, is_allowed, "from 1 to 1,000,000")?;
        let (rows, metric) = (self.rows(), self.metric());
        check_targets_differ(rows)?;
        let table = self.table();
        let mixer = Mixer::new(&table.structure, rows.y());
        let chance_score = |permutation: usize| {
            let sources = mixer.sources(&mut Random::new(derive_seed(rows.seed(), permutation as u64)));
            self.top_score_on(with_targets_of(table, sources))
        };
        let chance_scores: Vec<f64> = (0..permutations).map(chance_score).collect::<Result<_>>()?;
        let score = self.ranking()[0].validation_score();
        let as_good = chance_scores.iter().filter(|&&chance| metric.direction().compare(chance, score).is_le()).count();
        let p_value = (1 + as_good) as f64 / (1 + permutations) as f64;
        Ok(PermutationTest { metric: metric.name(), score, chance_scores, rearrangement: mixer.kind, p_value })
    }
}

pub(super) fn check_targets_differ<T: Task>(rows: &Rows<T>) -> Result<(), DiagnoseError> {
    if rows.y().iter().all(|target| *target == rows.y()[0]) { Err(DiagnoseError::ConstantTarget) } else { Ok(()) }
}

/// `table` with each row's target taken from its source row.
pub(super) fn with_targets_of(table: &Table, sources: Vec<usize>) -> Table {
    let mut table = table.clone();
    table.structure.targets = table.structure.targets.gather(&RowSet::from(sources));
    table
}

/// Draws the row that each row takes its target from.
struct Mixer {
    kind: Rearrangement,
    /// Each group's rows. Otherwise one list of all rows, in order of time if there are times.
    lists: Vec<Vec<usize>>,
}

impl Mixer {
    fn new<V: PartialEq>(rows: &Structure, targets: &[V]) -> Self {
        let groups = rows.groups().map(|groups| {
            let (numbers, distinct) = number_keys(groups);
            let mut lists = vec![Vec::new(); distinct.len()];
            numbers.iter().enumerate().for_each(|(row, &group)| lists[group as usize].push(row));
            lists
        });
        let has_one_target = |group: &Vec<usize>| group.iter().all(|&row| targets[row] == targets[group[0]]);
        let mut all: Vec<usize> = (0..rows.len()).collect();
        let (kind, lists) = match (groups, rows.binding_times()) {
            (Some(groups), None) if groups.iter().all(has_one_target) => (Rearrangement::AmongGroups, groups),
            (Some(groups), None) => (Rearrangement::WithinGroups, groups),
            (None, None) => (Rearrangement::AmongRows, vec![all]),
            (_, Some(times)) => {
                all.sort_by_key(|&row| times[row]);
                (Rearrangement::AlongTime, vec![all])
            }
        };
        Self { kind, lists }
    }

    fn sources(&self, random: &mut Random) -> Vec<usize> {
        let mut from = self.lists.clone();
        match self.kind {
            Rearrangement::AmongRows | Rearrangement::WithinGroups => {
                from.iter_mut().for_each(|list| random.shuffle(list))
            }
            Rearrangement::AmongGroups => random.shuffle(&mut from),
            Rearrangement::AlongTime => from[0].rotate_left(random.below(self.lists[0].len())),
        }
        let mut sources = vec![0; self.lists.iter().map(Vec::len).sum()];
        for (rows, from) in self.lists.iter().zip(&from) {
            rows.iter().zip(from.iter().cycle()).for_each(|(&row, &source)| sources[row] = source);
        }
        sources
    }
}
