//! Reading CSV files, and predicting named rows.

mod columns;
mod dialects;
mod new_rows;
mod properties;
mod quick_paths;
mod real_files;
mod times;

use heldout::data::{Csv, CsvSummary};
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

fn refusal<V: std::fmt::Debug>(result: heldout::Result<V>) -> CsvError {
    match result.unwrap_err() {
        heldout::Error::Csv(error) => error,
        other => panic!("not a CSV error: {other}"),
    }
}

fn cell(line: usize, column: &str, value: &str, problem: CellProblem) -> CsvError {
    CsvError::Cell { line, column: column.into(), value: value.into(), problem }
}
