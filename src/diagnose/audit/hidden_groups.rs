use std::sync::Arc;

use ndarray::ArrayView1;

use crate::data::{RowSet, Structure, Task, number_keys};
use crate::diagnose::plain_loss::PlainLoss;
use crate::error::Result;
use crate::numeric::cell::cell_key;
use crate::select::Results;
use crate::split::{Fold, default_folds};

/// A column can be groups if it has this many values, each on this many rows on average.
const LEAST_GROUPS: usize = 10;
const LEAST_MEAN_SIZE: usize = 2;

/// This many of them are tried: those that explain the most of the target, from this share on.
const MOST_TRIED: usize = 5;
const LEAST_EXPLAINED: f64 = 0.1;

/// Grouping matters if it raises the plain loss by this share of a constant's loss, and by this factor.
const LEAST_RISE: f64 = 0.15;
const LEAST_FACTOR: f64 = 1.25;

/// A column whose values the winner recognises: it does much worse on values that it has not seen.
///
/// A column is a suspect if it has at least 10 values, with 2 rows each on average, and explains a tenth of the target.
/// The five that explain most are tried, each on 5 folds of the distinct rows. One is reported if grouping raises the
/// squared error, or error rate, by a quarter and by 15% of a constant's. Data that declares groups or times is not
/// searched. A blend's best member stands in for the winner.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct HiddenGroups {
    /// The column's name.
    pub column: String,
    /// Its distinct values.
    pub groups: usize,
    /// The name of the ranking metric.
    pub metric: String,
    /// The winner's score on 5 folds of shuffled rows.
    pub shuffled_score: f64,
    /// Its score on 5 folds that keep each value's rows together.
    pub grouped_score: f64,
}

/// Each row's group and the number of groups, if the column has enough values that repeat enough.
pub(super) fn as_groups(column: ArrayView1<'_, f64>) -> Option<(Vec<u32>, usize)> {
    let (of_row, values) = number_keys(column.iter().copied().map(cell_key));
    (LEAST_GROUPS..=column.len() / LEAST_MEAN_SIZE).contains(&values.len()).then_some((of_row, values.len()))
}

/// `explained` is each column's share of the target. Data that already declares groups or times is left alone.
///
/// Only the `distinct` rows are used: grouping by any column would unite twins, and so seem to matter.
pub(super) fn find<T: Task>(
    selection: &Results<'_, T>,
    distinct: &RowSet,
    explained: &[Option<f64>],
    is_tried: &dyn Fn(usize) -> bool,
    skipped: &mut Vec<String>,
) -> Vec<HiddenGroups> {
    let (table, rows) = (selection.table(), &selection.table().structure);
    if rows.groups().is_some() || rows.times().is_some() {
        return Vec::new();
    }
    let mut suspects: Vec<(usize, f64)> = explained
        .iter()
        .enumerate()
        .filter_map(|(column, share)| Some((column, share.filter(|&share| share >= LEAST_EXPLAINED)?)))
        .collect();
    suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
    let with_groups = |(column, _): (usize, f64)| {
        let (of_row, groups) = as_groups(table.x.column(column))?;
        Some((column, of_row, groups))
    };
    let scores = |rows: &Structure| -> Result<(f64, f64)> {
        let in_all_rows =
            |fold: Fold| Fold { training: distinct.pick(&fold.training), validation: distinct.pick(&fold.validation) };
        let folds = default_folds(&rows.gather(distinct))?.iter().map(in_all_rows).collect();
        let scored = selection.rescore(selection.best_single(), folds, Some(Arc::new(PlainLoss)))?;
        Ok((scored.validation_score(), scored.validation_score_at(1)?))
    };

    let (mut ungrouped, mut found) = (None, Vec::new());
    let likeliest = suspects.into_iter().filter_map(with_groups).take(MOST_TRIED);
    for (column, of_row, groups) in likeliest.filter(|(column, ..)| is_tried(*column)) {
        let column = table.schema.columns()[column].name();
        let ungrouped: &Result<_> =
            ungrouped.get_or_insert_with(|| Ok((scores(rows)?, PlainLoss::of_constant(selection.rows())?)));
        let grouped = Structure { groups: Some(Arc::new(of_row)), ..rows.clone() };
        match ungrouped.clone().and_then(|ungrouped| Ok((ungrouped, scores(&grouped)?))) {
            Ok((((shuffled_score, before), constant), (grouped_score, after))) => {
                if after - before > LEAST_RISE * constant && after > LEAST_FACTOR * before {
                    let (column, metric) = (column.to_owned(), selection.metric().name());
                    found.push((after, HiddenGroups { column, groups, metric, shuffled_score, grouped_score }));
                }
            }
            Err(cause) => skipped.push(format!("column {column:?} as groups: {cause}")),
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, finding)| finding).collect()
}
