//! From a sheet to a dataset.

use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;

use super::cells::Fault;
use super::feature::{Verdict, judge};
use super::grid::{Values, complete};
use super::levels::{Levels, composed};
use super::mark::read_numbers;
use super::numbers::{Numbers, refuse_gaps, require_numbers};
use super::roles::{Roles, Wish};
use super::sheet::Sheet;
use super::time::read_times;
use super::{ColumnSummary, ColumnUse, Csv, CsvSummary, DecimalMark, LeftOut};
use crate::data::{AllowMissing, Classification, Column, ColumnKind, Dataset, Labels, Regression, Task};
use crate::error::{CellProblem, CsvError, Result};

pub(super) fn regression(csv: &Csv, target: &str) -> Result<(Dataset<Regression>, CsvSummary)> {
    let values = |_: &Sheet<'_>, _: &Roles, numbers: Option<Numbers>| {
        without_gaps(numbers.expect("a numeric target is read as numbers"), CellProblem::MissingTarget)
    };
    read(csv, target, true, values, |x, y| Dataset::regression(AllowMissing(x), y))
}

pub(super) fn classification(csv: &Csv, target: &str) -> Result<(Dataset<Classification, String>, CsvSummary)> {
    let classes = |sheet: &Sheet<'_>, roles: &Roles, _| {
        let cells = sheet.cells(roles.target);
        let levels = Levels::of(cells)?;
        cells.refuse_gaps(CellProblem::MissingTarget)?;
        if !roles.target_is_declared {
            levels.check_spellings()?;
        }
        Ok((levels.codes().map(|code| code as u16).collect::<Vec<_>>(), levels.names))
    };
    read(csv, target, false, classes, |x, (codes, names)| {
        // Borrowed labels sort and print as owned ones do, and need no copy for each row.
        let labels = codes.into_iter().map(|code| names[usize::from(code)].as_str());
        let table = Dataset::classification(AllowMissing(x), labels)?.table;
        Ok(Dataset { table, labels: Labels::of(names) })
    })
}

/// `read_target` gets the target column's numbers if `target_is_numeric`.
fn read<T: Task, L, Y>(
    csv: &Csv,
    target: &str,
    target_is_numeric: bool,
    read_target: impl FnOnce(&Sheet<'_>, &Roles, Option<Numbers>) -> Result<Y, Fault>,
    build: impl FnOnce(Array2<f64>, Y) -> Result<Dataset<T, L>>,
) -> Result<(Dataset<T, L>, CsvSummary)> {
    let mut sheet = Sheet::find(csv, target, csv.skip_unlabelled)?;
    let roles = Roles::assign(&sheet, target)?;
    let mut request = roles.request();
    if target_is_numeric { &mut request.numbers } else { &mut request.texts }.push(roles.target);
    let (mark, mut numbers) = read_numbers(&mut sheet, request)?;
    let grid = sheet.take_grid();
    let target_numbers = numbers.pop_if(|_| target_is_numeric);
    let y = read_target(&sheet, &roles, target_numbers).map_err(sheet.locate(roles.target))?;
    let weights = roles.weights.and_then(|column| Some(read_weights(numbers.pop()?).map_err(sheet.locate(column))));
    let weights = weights.transpose()?;
    let features = Features::read(&sheet, &grid, &roles, numbers, mark)?;

    let mut data = build(complete(grid, &features.values), y)?;
    let schema = Arc::make_mut(&mut data.table.schema);
    schema.columns = features.columns;
    schema.preprocesses_by_default = true;
    schema.allows_missing = features.summaries.iter().any(|column| column.gaps > 0);
    if let Some(weights) = weights {
        data = data.with_weights(weights)?;
    }
    if let Some(column) = roles.groups {
        let cells = sheet.cells(column);
        cells.refuse_gaps(CellProblem::Missing { what: "group" }).map_err(sheet.locate(column))?;
        data = data.with_groups(cells.present().map(|(_, cell)| composed(cell)))?;
    }
    let mut time_unit = None;
    if !roles.time.is_empty() {
        let (unit, times) = read_times(&sheet, &roles.time, mark)?;
        (time_unit, data) = (Some(unit), data.with_times(times)?);
    }
    let summary = CsvSummary {
        rows: sheet.rows(),
        unlabelled_rows: sheet.unlabelled(),
        header_line: sheet.header_line,
        separator: sheet.separator(),
        decimal_mark: mark,
        time_unit,
        columns: features.summaries,
    };
    Ok((data, summary))
}

/// The numbers of the target or the weights.
fn without_gaps(numbers: Numbers, problem: CellProblem) -> Result<Vec<f64>, Fault> {
    let Values::Listed(values) = require_numbers(numbers)? else {
        unreachable!("only features are read into the grid")
    };
    refuse_gaps(&values, problem).map(|()| values)
}

fn read_weights(numbers: Numbers) -> Result<Vec<f64>, Fault> {
    let weights = without_gaps(numbers, CellProblem::Missing { what: "weight" })?;
    match weights.iter().position(|&weight| weight < 0.0) {
        Some(row) => Err(Fault { row, problem: CellProblem::NegativeWeight }),
        None => Ok(weights),
    }
}

/// The features, and what became of every column of the file.
struct Features<'a> {
    columns: Vec<Column>,
    /// Each column's slot in the grid, and its values.
    values: Vec<(usize, Values<'a>)>,
    summaries: Vec<ColumnSummary>,
}

impl<'a> Features<'a> {
    /// `numbers` has an entry for each candidate feature that is not declared categorical.
    fn read(
        sheet: &'a Sheet<'_>,
        grid: &Array2<f64>,
        roles: &Roles,
        numbers: Vec<Numbers>,
        mark: DecimalMark,
    ) -> Result<Self, CsvError> {
        let (names, mut numbers) = (sheet.names.all(), numbers.into_iter());
        let with_numbers =
            |&(column, wish)| (column, wish, if wish == Wish::Categorical { None } else { numbers.next() });
        let jobs: Vec<_> = roles.features.iter().map(with_numbers).collect();
        let verdict = |(column, wish, numbers): (usize, Wish, Option<Numbers>)| match numbers {
            Some(numbers) => judge(sheet, grid, column, numbers, mark, wish),
            None => Levels::of(sheet.cells(column)).map(Verdict::from),
        };
        let verdicts: Vec<Result<Verdict<'_>, Fault>> = jobs.into_par_iter().map(verdict).collect();
        let has_feature = verdicts.iter().any(|verdict| matches!(verdict, Ok(Verdict::Feature(..))));

        let unread = |(name, role): (&String, &Option<ColumnUse>)| {
            let reason = if name.is_empty() { LeftOut::Unnamed } else { LeftOut::Dropped };
            ColumnSummary {
                name: name.clone(),
                used_as: role.unwrap_or(ColumnUse::LeftOut(reason)),
                feature: None,
                gaps: 0,
            }
        };
        let summaries = names.iter().zip(&roles.uses).map(unread).collect();
        let mut features = Self { columns: Vec::new(), values: Vec::new(), summaries };
        for (slot, (&(column, _), verdict)) in roles.features.iter().zip(verdicts).enumerate() {
            let summary = &mut features.summaries[column];
            let (kind, values) = match verdict.map_err(sheet.locate(column))? {
                Verdict::Feature(kind, values) => (kind, values),
                Verdict::RowCounter(values) if !has_feature => (ColumnKind::Numeric, values),
                left_out => {
                    let reason = if let Verdict::LeftOut(reason) = left_out { reason } else { LeftOut::Identifier };
                    summary.used_as = ColumnUse::LeftOut(reason);
                    continue;
                }
            };
            sheet.names.position(&summary.name)?;
            summary.used_as = roles.uses[column].unwrap_or(ColumnUse::Feature);
            (summary.feature, summary.gaps) = (Some(kind.clone()), values.gaps());
            features.columns.push(Column { name: summary.name.clone(), kind });
            features.values.push((slot, values));
        }
        if features.columns.is_empty() { Err(CsvError::NoFeatures) } else { Ok(features) }
    }
}
