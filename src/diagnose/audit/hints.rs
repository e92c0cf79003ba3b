//! The part of the audit that is cheap enough to run unasked.

use super::neighbours::Neighbours;
use super::twins::Contents;
use super::{ExactFormula, TELLING_SHARE, exact_formula, hidden_groups, row_order};
use crate::data::{RowSet, Task};
use crate::numeric::parallel;
use crate::numeric::random::Random;
use crate::select::Results;

/// Twins are sought in all the rows, up to this many cells. So is drift, in a report.
pub(crate) const MOST_CELLS: usize = 5_000_000;

/// The other checks read a sample of at most this many rows and cells, and seek a formula in this many columns.
const SAMPLED_ROWS: usize = 5000;
const SAMPLED_CELLS: usize = 500_000;
const FORMULA_COLUMNS: usize = 200;

/// Where fewer of the rows than this are distinct, the features are coarse and twins are to be expected.
pub(crate) const LEAST_DISTINCT: f64 = 0.1;

/// Twins in a smaller share of the validation rows move a score little.
const LEAST_TWINNED: f64 = 0.05;

/// A column looks like an identifier if its values explain this share of the target, and the next value under half as much.
const IDENTIFYING_SHARE: f64 = 0.5;

/// Signs of a leak, found without refitting a candidate.
pub(crate) struct Hints<'a> {
    /// The share of validation rows that have a twin in training.
    pub twinned: Option<f64>,
    /// The feature that best gives the target by itself, with the share that it explains.
    pub telling: Option<(&'a str, f64)>,
    pub formula: Option<ExactFormula>,
    /// The column that is most like an identifier of groups, with its number of values.
    pub identifier: Option<(&'a str, usize)>,
    pub is_ordered: bool,
}

impl<T: Task> Results<'_, T> {
    pub fn hints(&self) -> Hints<'_> {
        let (table, columns) = (self.table(), self.rows().schema().columns());
        let twins = (table.x.len() <= MOST_CELLS).then(|| Contents::of(table).across(self.folds()));
        let twinned = twins
            .filter(|twins| 1.0 - twins.repeated as f64 / table.len() as f64 >= LEAST_DISTINCT)
            .map(|twins| twins.in_training as f64 / twins.validated as f64)
            .filter(|&share| share >= LEAST_TWINNED);

        let size = table.len().min(SAMPLED_ROWS).min((SAMPLED_CELLS / columns.len().max(1)).max(1));
        let sample = table.gather(&RowSet::from(Random::new(self.rows().seed()).spread_sample(size, table.len())));
        let sample = sample.gather(&Contents::of(&sample).first_rows());
        let neighbours = Neighbours::new(&sample.structure);
        let explain = |column: usize| Some((column, neighbours.by_feature(sample.x.column(column))?));
        let mut explained: Vec<(usize, f64)> = parallel::map(0..columns.len(), explain).into_iter().flatten().collect();
        explained.sort_by(|a, b| b.1.total_cmp(&a.1));

        let is_undeclared = table.structure.groups().is_none() && table.structure.times().is_none();
        let as_identifier = |&(column, share): &(usize, f64)| {
            let (_, values) = hidden_groups::as_groups(sample.x.column(column))?;
            (neighbours.by_next_value(sample.x.column(column))? < share / 2.0).then(|| (columns[column].name(), values))
        };
        let mut suspects = explained.iter().take_while(|(_, share)| is_undeclared && *share >= IDENTIFYING_SHARE);
        // A lone feature is there to give the target, and rows sorted by it are not rows in time.
        let has_several = columns.len() > 1;
        let follows_lone_feature = columns.len() == 1 && sample.x.iter().is_sorted();
        let telling = explained.first().filter(|(_, share)| has_several && *share >= TELLING_SHARE);
        let seeks_formula = has_several && columns.len() <= FORMULA_COLUMNS;
        Hints {
            twinned,
            telling: telling.map(|&(column, share)| (columns[column].name(), share)),
            formula: seeks_formula.then(|| exact_formula::find(&sample).ok().flatten()).flatten(),
            identifier: suspects.find_map(as_identifier),
            is_ordered: !follows_lone_feature && row_order(&neighbours, &sample.structure).is_some(),
        }
    }
}
