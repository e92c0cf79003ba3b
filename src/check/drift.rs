//! Each column of the new rows, against its summary.

use std::cmp::Ordering;
use std::ops::Range;

use crate::data::{Rows, Task};
use crate::model::{Bins, ColumnReference, Reference};
use crate::numeric::parallel;
use crate::stats::{
    LEAST_EXPECTED, LEAST_SHIFT, SHIFT_SIGNIFICANCE, chi_squared, group_size, kolmogorov_tail, rank_sum,
};

/// How one of your columns differs between the training rows and the new rows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColumnDrift {
    /// Its name. The calendar features of a date count as that one column.
    pub column: String,
    /// From 0 to 1, the share of rows that would have to change for the two to match, at the least.
    ///
    /// It is the Kolmogorov-Smirnov distance for numbers and the total variation distance for categories, or else the
    /// change in the share of gaps or of unseen levels. Half a standard deviation is about 0.2. Weights are not used.
    pub distance: f64,
    /// From 0 to 1, how far predictions move with the column, beside the one that moves them most.
    ///
    /// It is the mean move when a training row takes a different value from another, over the mean move from shuffling
    /// the strongest column. So a rare flag counts for what it does when it is set. Unless there is drift already, a
    /// shifted column is also weighed by what its new values beyond the middle 90% of training do to up to 500
    /// predictions, beside their usual spread. That catches a change of unit in a column of little use.
    ///
    /// It is `None` if the model failed on altered rows, and then counts as 1.
    pub importance: Option<f64>,
    /// Whether the distance is at least 0.05, with p below 0.01 after allowing for all tests of all columns
    /// (Bonferroni).
    ///
    /// Unseen levels count beyond the share that the rare levels of training foretell.
    pub has_shifted: bool,
    /// Whether its numbers are now higher or lower on the whole, if that is clear.
    pub direction: Option<Ordering>,
    /// Whether it is a date, or only rises or only falls with time.
    ///
    /// Later rows always have other values, so only its gaps are compared.
    pub is_time: bool,
    /// The share of the training rows that had a gap.
    pub gaps_before: f64,
    /// The share of the new rows that have one.
    pub gaps: f64,
    /// The share of the new rows whose level no training row had.
    pub unseen: f64,
    /// Those levels, from the commonest.
    pub unseen_levels: Vec<String>,
}

impl ColumnDrift {
    pub(super) fn harm(&self) -> f64 {
        self.distance * self.importance.unwrap_or(1.0)
    }
}

/// A distance, and its p-value.
type Test = (f64, f64);

/// In the order of the columns. `rows` have the model's columns, perhaps without its lags, and no weights.
pub(super) fn of<T: Task>(reference: &Reference, rows: &Rows<T>) -> Vec<ColumnDrift> {
    let (sources, new_group_size) = (rows.schema().sources(), group_size(rows));
    let compare = |((name, features), own): (&(&str, Range<usize>), &ColumnReference)| {
        let levels = rows.schema().columns()[features.start].levels();
        let counts = own.bins.count(&rows.raw_x().column(features.start).to_vec(), levels.len());
        let new_effect = design_effect(own.design_effect, reference.group_size, new_group_size);
        let sides = [
            Side { counts: &own.counts, rows: reference.rows as f64, design_effect: own.design_effect },
            Side { counts: &counts, rows: rows.len() as f64, design_effect: new_effect },
        ];
        compare(name, own, levels, &sides, SHIFT_SIGNIFICANCE / sources.len() as f64)
    };
    parallel::map(sources.iter().zip(&reference.columns), compare)
}

/// The design effect of the new rows. It is 1 + correlation × (group size − 1), so it grows if their groups are larger.
fn design_effect(trained: f64, size: Option<f64>, new_size: Option<f64>) -> f64 {
    match (size, new_size) {
        (Some(size), Some(new)) if size > 1.0 => {
            trained.max(1.0 + ((trained - 1.0) / (size - 1.0)).min(1.0) * (new - 1.0))
        }
        // Training could not show how alike a group's rows are.
        (_, Some(new)) => trained.max(new),
        (_, None) => trained,
    }
}

/// One column of the training rows, or of the new rows.
struct Side<'a> {
    counts: &'a [u64],
    rows: f64,
    design_effect: f64,
}

impl Side<'_> {
    fn count(&self, bin: usize) -> f64 {
        self.counts.get(bin).map_or(0.0, |&count| count as f64)
    }

    /// The number of rows without a gap.
    fn present(&self) -> f64 {
        self.counts.iter().sum::<u64>() as f64
    }

    /// How many independent rows so many `rows` are worth.
    fn worth(&self, rows: f64) -> f64 {
        (rows / self.design_effect).max(1.0)
    }
}

fn compare(
    name: &str,
    own: &ColumnReference,
    levels: &[String],
    sides: &[Side<'_>; 2],
    significance: f64,
) -> ColumnDrift {
    let ([old, new], present) = (sides, sides.each_ref().map(Side::present));
    let (of_all, of_present) =
        ([0, 1].map(|at| sides[at].worth(sides[at].rows)), [0, 1].map(|at| sides[at].worth(present[at])));
    let gaps = [0, 1].map(|at| (sides[at].rows - present[at]) / sides[at].rows);
    let has_levels = matches!(own.bins, Bins::Levels { .. });
    let mut unseen =
        Vec::from_iter((0..new.counts.len()).filter(|&at| has_levels && old.count(at) == 0.0 && new.count(at) > 0.0));
    unseen.sort_by_key(|&level| std::cmp::Reverse(new.counts[level]));
    let unseen_rows = unseen.iter().fold(0.0, |rows, &level| rows + new.count(level));

    let shares = |bin: usize| [0, 1].map(|at| sides[at].count(bin) / present[at]);
    // A change among the values reaches only the rows that have one.
    let among_all = |(distance, p_value): Test| (distance * (1.0 - gaps[1]), p_value);
    let (mut tests, mut direction) = (vec![two_shares(gaps, of_all)], None);
    match own.bins {
        _ if present.contains(&0.0) => {}
        Bins::Time => {}
        Bins::Edges(_) => {
            let shares = Vec::from_iter((0..old.counts.len()).map(shares));
            let (distance, (lead, p_value)) = (largest_gap(&shares), rank_sum(&shares, of_present));
            let test = beyond_a_few_rows((distance, p_value), of_present);
            direction = lead.partial_cmp(&0.0).filter(|_| test.1 < significance);
            tests.extend([(distance, kolmogorov_tail(distance, of_present)), test].map(among_all));
        }
        Bins::Levels { lone } => {
            let seen = (0..old.counts.len()).filter(|&level| old.count(level) > 0.0).map(shares).collect();
            let test = chi_squared(seen, [0.0, unseen_rows / present[1]], of_present);
            tests.push(among_all(beyond_a_few_rows(test, of_present)));
            let expected = lone as f64 / old.rows;
            tests.push(two_shares([expected, expected.max(unseen_rows / new.rows)], of_all));
        }
    }
    let is_clear =
        |&(distance, p_value): &Test| distance >= LEAST_SHIFT && p_value * (tests.len() as f64) < significance;
    let has_shifted = tests.iter().any(is_clear);
    ColumnDrift {
        column: name.to_owned(),
        distance: tests.iter().filter(|test| !has_shifted || is_clear(test)).fold(0.0, |most, test| test.0.max(most)),
        importance: own.importance,
        has_shifted,
        direction: direction.filter(|_| has_shifted),
        is_time: matches!(own.bins, Bins::Time),
        gaps_before: gaps[0],
        gaps: gaps[1],
        unseen: unseen_rows / new.rows,
        unseen_levels: unseen.into_iter().map(|level| levels[level].clone()).collect(),
    }
}

/// The Kolmogorov-Smirnov distance, as far as the edges of the bins show it.
fn largest_gap(shares: &[[f64; 2]]) -> f64 {
    let step = |(gap, most): (f64, f64), [a, b]: &[f64; 2]| (gap + a - b, most.max((gap + a - b).abs()));
    shares.iter().fold((0.0, 0.0), step).1.min(1.0)
}

fn two_shares([a, b]: [f64; 2], sizes: [f64; 2]) -> Test {
    beyond_a_few_rows(((a - b).abs(), chi_squared(vec![[1.0 - a, 1.0 - b]], [a, b], sizes).1), sizes)
}

/// A normal approximation makes far too much of one or two rows of a rare kind.
fn beyond_a_few_rows((distance, p_value): Test, [m, n]: [f64; 2]) -> Test {
    (distance, if distance * m.min(n) >= LEAST_EXPECTED { p_value } else { 1.0 })
}
