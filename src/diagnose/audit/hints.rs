//! The findings of the audit that would change what a user does, and can be had cheaply enough to show unasked.
//!
//! A sample of the rows names the suspects. The audit's own checks then confirm them, so the two always agree.

use ndarray::ArrayView1;

use super::distinct_rows::{DistinctRows, row_order};
use super::neighbours::Neighbours;
use super::twins::Contents;
use super::{ExactFormula, HiddenGroups, TellingFeature, Twins, exact_formula, hidden_groups};
use crate::data::{RowSet, Task};
use crate::numeric::once::Once;
use crate::numeric::random::Random;
use crate::select::Results;

/// Twins are sought in all the rows, up to this many cells. So is drift, in a report.
pub(crate) const MOST_CELLS: usize = 5_000_000;

/// The other checks read a sample of at most this many rows and cells, and seek a formula in this many columns.
const SAMPLED_ROWS: usize = 5000;
const SAMPLED_CELLS: usize = 500_000;
const FORMULA_COLUMNS: usize = 200;

/// A column looks like an identifier if its values explain this share of the target, and the next value under half as
/// much.
const IDENTIFYING_SHARE: f64 = 0.5;

/// Most files are sorted by something. Their order is taken for time if it explains this much, or a column counts it.
const TIME_SHARE: f64 = 0.8;
const LEAST_TICKS: usize = 30;

pub(crate) struct Hints {
    pub twins: Option<Twins>,
    pub telling: Option<TellingFeature>,
    pub formula: Option<ExactFormula>,
    pub groups: Option<HiddenGroups>,
    pub is_ordered: bool,
}

impl Hints {
    /// The order of the rows does not count, as in [`Audit::is_clean`](super::Audit::is_clean).
    #[cfg(feature = "plot")]
    pub fn show_a_leak(&self) -> bool {
        self.twins.is_some() || self.telling.is_some() || self.formula.is_some() || self.groups.is_some()
    }
}

impl<T: Task> Results<'_, T> {
    pub fn hints(&self) -> Hints {
        let (table, columns) = (self.table(), self.rows().schema().columns());
        let (contents, distinct, neighbours) = (Once::default(), Once::default(), Once::default());
        let contents = || contents.get_or_race(|| Contents::of(table));
        let all = || distinct.get_or_race(|| DistinctRows::of(table, contents()));
        let all_neighbours = || neighbours.get_or_race(|| all().neighbours());

        let size = table.len().min(SAMPLED_ROWS).min((SAMPLED_CELLS / columns.len().max(1)).max(1));
        let sample = table.gather(&RowSet::from(Random::new(self.rows().seed()).spread_sample(size, table.len())));
        let sample = DistinctRows::of(&sample, &Contents::of(&sample));
        let (neighbours, x) = (sample.neighbours(), &sample.table.x);
        let explained = sample.explained(&neighbours);

        // A lone feature is there to give the target, and rows sorted by it are not rows in time.
        let (has_several, is_small) = (columns.len() > 1, table.x.len() <= MOST_CELLS);
        let telling = (0..columns.len())
            .filter(|&column| has_several && sample.telling(&neighbours, column, explained[column]).is_some());
        let confirm =
            |column| all().telling(all_neighbours(), column, all_neighbours().by_feature(all().table.x.column(column)));
        let formula = |rows: &DistinctRows| exact_formula::find(&rows.table).ok().flatten();
        let has_formula = has_several && columns.len() <= FORMULA_COLUMNS && formula(&sample).is_some();

        let is_identifier = |column: usize| {
            explained[column].is_some_and(|share| {
                share >= IDENTIFYING_SHARE
                    && hidden_groups::as_groups(x.column(column)).is_some()
                    && neighbours.by_next_value(x.column(column)).is_some_and(|next| next < share / 2.0)
            })
        };
        // Groups are confirmed by refitting, which a user's model may be too slow for.
        let seeks_groups =
            is_small && self.best_single().description().is_built_in() && (0..columns.len()).any(is_identifier);
        let groups = seeks_groups.then(|| {
            let explained = all().explained(all_neighbours());
            hidden_groups::find(self, &all().positions, &explained, &is_identifier, &mut Vec::new())
        });

        // Sampled rows are not neighbours in the file, so its first rows stand in for them here.
        let start = table.structure.gather(&(0..size).into());
        let starts_in_order = row_order(&start, &Neighbours::new(&start)).is_some();
        let has_clock =
            x.columns().into_iter().zip(columns).any(|(values, column)| column.is_numeric() && is_clock(values));
        let is_like_time = |share: f64| if has_clock { has_several } else { share >= TIME_SHARE };
        Hints {
            twins: is_small.then(|| contents().across(self.folds())).filter(|twins| twins.flatter(self.chosen_row())),
            telling: telling.filter_map(confirm).reduce(|a, b| if b.explained > a.explained { b } else { a }),
            formula: has_formula.then(|| formula(all())).flatten(),
            // A column that is the same throughout a group passes for one too, with fewer values.
            groups: groups.into_iter().flatten().max_by_key(|found| found.groups),
            is_ordered: starts_in_order
                && row_order(&all().table.structure, all_neighbours()).is_some_and(is_like_time),
        }
    }
}

/// Whether the values run one way from row to row, in many steps.
fn is_clock(values: ArrayView1<'_, f64>) -> bool {
    let is_monotone = values.iter().is_sorted() || values.iter().is_sorted_by(|a, b| a >= b);
    is_monotone && values.windows(2).into_iter().filter(|two| two[0] != two[1]).count() >= LEAST_TICKS
}
