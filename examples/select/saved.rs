//! Predicts and checks a new file with a saved model.

use std::error::Error;
use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use heldout::data::Task;
use heldout::error::LoadProblem;
use heldout::model::{FittedModel, RowPrediction};
use heldout::prelude::*;

use crate::options::Options;

/// The exit status if the check finds drift or decay. An error is 1.
const ALARM: u8 = 3;

pub fn apply(path: &Path, options: &Options) -> Result<ExitCode, Box<dyn Error>> {
    match FittedModel::<Regression>::load(path) {
        Err(heldout::Error::Load(error)) if matches!(error.problem, LoadProblem::WrongTask { .. }) => {
            predict_and_check(&FittedModel::<Classification, String>::load(path)?, options, |label| as_text(label))
        }
        model => predict_and_check(&model?, options, f64::to_string),
    }
}

fn predict_and_check<T: Task, L: Clone>(
    model: &FittedModel<'_, T, L>,
    options: &Options,
    cell: fn(&L) -> String,
) -> Result<ExitCode, Box<dyn Error>> {
    if let Some(path) = &options.predictions {
        let rows = model.predict_each(&options.csv)?;
        write(path, model.schema().classes(), &rows, cell)
            .map_err(|cause| format!("cannot write {path:?}: {cause}"))?;
        let failed = rows.iter().filter(|row| row.is_err()).count();
        eprintln!("Wrote {}. Rows predicted: {}. Failed: {failed}.", path.display(), rows.len() - failed);
    }
    let checkup = model.check_source(&options.csv)?;
    writeln!(stdout(), "{checkup}")?;
    Ok(if checkup.has_drifted() || checkup.has_decayed().unwrap_or(false) { ALARM.into() } else { ExitCode::SUCCESS })
}

/// A line for each row of the file, in its order. One that cannot be predicted has only its note.
fn write<L>(
    path: &Path,
    classes: &[String],
    rows: &[heldout::Result<RowPrediction<L>>],
    cell: fn(&L) -> String,
) -> csv::Result<()> {
    let classes = if rows.iter().flatten().any(|row| !row.probabilities.is_empty()) { classes } else { &[] };
    let mut file = csv::Writer::from_path(path)?;
    let headings = classes.iter().map(|class| as_text(&format!("probability of {class}")));
    file.write_record(["prediction".to_owned()].into_iter().chain(headings).chain(["note".to_owned()]))?;
    for row in rows {
        let mut cells = Vec::from_iter(row.iter().map(|row| cell(&row.value)));
        cells.extend(row.iter().flat_map(|row| &row.probabilities).map(|(_, share)| share.to_string()));
        cells.resize(1 + classes.len(), String::new());
        cells.push(as_text(&row.as_ref().map_or_else(ToString::to_string, note)));
        file.write_record(cells)?;
    }
    Ok(file.flush()?)
}

fn note<L>(row: &RowPrediction<L>) -> String {
    let parts =
        [("unseen", &row.unseen), ("filled", &row.filled)].into_iter().filter(|(_, columns)| !columns.is_empty());
    Vec::from_iter(parts.map(|(what, columns)| format!("{what}: {}", columns.join(", ")))).join(" | ")
}

/// Puts an apostrophe before whatever a spreadsheet might take for a formula, also where one might start a new cell.
fn as_text(text: &str) -> String {
    let guarded = |piece: &str| {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '"');
        let is_risky = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\'']);
        format!("{}{piece}", if is_risky { "'" } else { "" })
    };
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_number { text.to_owned() } else { text.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect() }
}
