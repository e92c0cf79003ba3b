//! Reading files, records and Arrow batches, and predicting named rows.

mod amounts;
#[cfg(feature = "arrow")]
mod arrow;
mod columns;
mod dialects;
mod exactness;
mod new_rows;
mod properties;
mod real_files;
#[cfg(feature = "serde")]
mod records;
#[cfg(all(feature = "arrow", feature = "serde"))]
mod routes;
mod sealed;
mod times;

use heldout::data::{ColumnKind, Csv, CsvSummary};
use heldout::error::{CellProblem, CsvError};
use heldout::prelude::*;

fn csv(text: &str) -> Csv {
    Csv::from_reader(text.as_bytes()).unwrap()
}

/// Reads the target `y`.
fn read(csv: Csv) -> (Dataset<Regression>, CsvSummary) {
    csv.regression("y").unwrap()
}

fn names<T: heldout::data::Task, L>(data: &Dataset<T, L>) -> Vec<&str> {
    data.schema().columns().iter().map(|column| column.name()).collect()
}

fn levels(names: &[&str]) -> ColumnKind {
    ColumnKind::Categorical(names.iter().map(|&name| name.to_owned()).collect())
}

/// A file whose column `c` holds `cells`, beside the target.
fn column_of(cells: &[&str]) -> Csv {
    csv(&cells.iter().fold("c,y\n".to_owned(), |text, cell| format!("{text}\"{cell}\",1\n")))
}

/// The features as text, in which NaN equals itself.
fn shown(x: heldout::ndarray::ArrayView2<'_, f64>) -> String {
    format!("{:?}", x.iter().collect::<Vec<_>>())
}

fn least_squares(data: &Dataset<Regression>) -> Selection<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(data).unwrap()
}

fn refusal<V: std::fmt::Debug>(result: heldout::Result<V>) -> CsvError {
    match result.unwrap_err() {
        heldout::Error::Csv(error) => error,
        other => panic!("not a CSV error: {other}"),
    }
}

fn cell(line: usize, column: &str, value: &str, problem: CellProblem) -> CsvError {
    CsvError::Cell { line, column: column.into(), value: value.into(), problem }
}
