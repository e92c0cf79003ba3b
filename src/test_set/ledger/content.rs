//! Rows as hashes of their cells. A change to any hash needs a new format version.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::data::{ColumnKind, Table, Targets};
use crate::numeric::cell::cell_key;
use crate::numeric::parallel;

const ROWS_PER_JOB: usize = 1 << 14;

/// Which column this is. No feature can have the name of the target, the time or the ids.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Name {
    Feature(String),
    Target,
    Time,
    /// Only for data with no features, whose rows have nothing else to tell them apart.
    Id,
}

/// One column of the test rows. The sums do not depend on the order of the rows.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HashedColumn {
    pub name: Name,
    /// The sum of the test cells' hashes.
    pub test_sum: u64,
    /// The same with the development cells, which no seed changes.
    pub data_sum: u64,
    pub cells: Vec<u32>,
}

/// The test rows, and a hash of the development rows.
pub(super) struct Content {
    pub columns: Vec<HashedColumn>,
    pub rows: usize,
    /// A hash of each test row with its weight, in order.
    pub test_rows: Vec<u64>,
    /// A hash of each side's rows and weights, in any order.
    pub test_hash: u64,
    pub development_hash: u64,
}

impl Content {
    pub fn new(test: &Table, development: &Table) -> Self {
        let (mut test_rows, mut development_rows) = (weight_hashes(test), weight_hashes(development));
        let features = test.schema.columns().iter().map(|column| Name::Feature(column.name().to_owned()));
        let has_times = test.structure.times().is_some() && development.structure.times().is_some();
        let others = [Some(Name::Target), has_times.then_some(Name::Time), (test.x.ncols() == 0).then_some(Name::Id)];
        let column = |(position, name): (usize, Name)| {
            let (own, rest) = (cell_hashes(test, position, &name), cell_hashes(development, position, &name));
            for (rows, cells) in [(&mut test_rows, &own), (&mut development_rows, &rest)] {
                parallel::for_each_run(rows, ROWS_PER_JOB, &|run, rows| {
                    rows.iter_mut().zip(&cells[run]).for_each(|(row, &cell)| *row = chain(*row, cell));
                });
            }
            let (test_sum, cells) = (sum(&own), own.iter().map(|&hash| hash as u32).collect());
            HashedColumn { name, test_sum, data_sum: test_sum.wrapping_add(sum(&rest)), cells }
        };
        let columns = features.chain(others.into_iter().flatten()).enumerate().map(column).collect();
        Self {
            columns,
            rows: test.len(),
            test_hash: sum(&test_rows),
            development_hash: sum(&development_rows),
            test_rows,
        }
    }
}

/// One hash per row, of its cells in `columns`.
pub(super) fn row_hashes<'a>(rows: usize, columns: impl Iterator<Item = &'a HashedColumn>) -> Vec<u64> {
    let mut hashes = vec![0; rows];
    for column in columns {
        hashes.iter_mut().zip(&column.cells).for_each(|(row, &cell)| *row = chain(*row, cell.into()));
    }
    hashes
}

fn chain(row: u64, cell: u64) -> u64 {
    xxh3_64_with_seed(&cell.to_le_bytes(), row)
}

fn sum(hashes: &[u64]) -> u64 {
    hashes.iter().copied().fold(0, u64::wrapping_add)
}

fn weight_hashes(table: &Table) -> Vec<u64> {
    table
        .weights
        .as_ref()
        .map_or_else(|| vec![0; table.len()], |weights| weights.iter().copied().map(of_number).collect())
}

/// `position` is the column's place among the features, if it is one.
fn cell_hashes(table: &Table, position: usize, name: &Name) -> Vec<u64> {
    let of_texts = |texts: &[String]| texts.iter().map(|text| of_text(text)).collect::<Vec<_>>();
    let of_integer = |value: i64| xxh3_64(&value.to_le_bytes());
    match name {
        Name::Feature(_) => {
            let levels = match table.schema.columns()[position].kind() {
                ColumnKind::Numeric => None,
                ColumnKind::Categorical(levels) => Some(of_texts(levels)),
            };
            let hash = |&cell: &f64| {
                levels
                    .as_ref()
                    .filter(|_| !cell.is_nan())
                    .map_or_else(|| of_number(cell), |levels| levels[cell as usize])
            };
            table.x.column(position).iter().map(hash).collect()
        }
        Name::Target => match table.structure.targets().expect("a dataset has targets") {
            Targets::Values(values) => values.iter().copied().map(of_number).collect(),
            Targets::Classes(codes) => {
                let classes = of_texts(table.schema.classes());
                codes.iter().map(|&code| classes[code as usize]).collect()
            }
        },
        Name::Time => table.structure.times().unwrap_or_default().iter().copied().map(of_integer).collect(),
        Name::Id => (0..table.len()).map(|row| of_integer(table.structure.id(row) as i64)).collect(),
    }
}

fn of_number(value: f64) -> u64 {
    xxh3_64(&cell_key(value).to_le_bytes())
}

/// A number is the same cell whether it is read as a number, a category or a class.
fn of_text(text: &str) -> u64 {
    text.parse().map_or_else(|_| xxh3_64(text.as_bytes()), of_number)
}
