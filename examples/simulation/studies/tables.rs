//! Real learners on samples of real tables. The rest of each table tells the winner's true score.

use std::path::{Path, PathBuf};

use heldout::data::{Csv, Task};
use heldout::metric::{AveragePrecision, RocAuc};
use heldout::prelude::*;
use heldout::{Error, Result};

use super::coverage::{SKEWED, USUAL, coverage};
use super::draws::Draws;
use super::{Effort, Figure};

/// Names a folder of CSV files, each with a column `target`.
const FOLDER: &str = "HELDOUT_TABLES";

const RUNS: usize = 400;

/// A sample has this many rows, or a quarter of a smaller table.
const ROWS: usize = 1000;

/// Average precision is studied too where the rarer of two classes has less than this share.
const RARE: f64 = 0.1;

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    Ok(files()?.iter().map(|file| of_table(effort, file)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The tables, if there is a folder of them.
pub fn files() -> Result<Vec<PathBuf>> {
    let Some(folder) = std::env::var_os(FOLDER) else { return Ok(Vec::new()) };
    let files = std::fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut files: Vec<PathBuf> = files.map_err(|cause| Error::custom(format!("{FOLDER}: {cause}")))?;
    files.sort();
    Ok(files)
}

/// A sample of `table`, and the rest as its test set.
pub fn sample<T: Task, L: Clone>(table: &Dataset<T, L>, draws: &mut Draws) -> Result<(Dataset<T, L>, TestSet<T>)> {
    table.clone().hold_out(Holdout::rows(table.len() - ROWS.min(table.len() / 4)).seed(draws.seed()))
}

fn of_table(effort: Effort, file: &Path) -> Result<Vec<Figure>> {
    let (csv, table) = (Csv::open(file)?, file.file_stem().unwrap_or_default().display());
    if let Ok((data, _)) = csv.regression("target") {
        let selector = ModelSelector::new(RootMeanSquaredError).candidates(Ridge::penalties([1.0, 0.1, 0.01]));
        let target = if skewness(data.y().to_vec()).abs() > 1.0 { SKEWED } else { USUAL };
        return on_samples(
            effort,
            (&format!("{table}, RMSE"), RUNS, target),
            &selector.candidates(Tree::depths([3, 6])),
            &data,
        );
    }
    let (data, _) = csv.classification("target")?;
    let share = |class: &&String| data.y().iter().filter(|label| label == class).count() as f64 / data.len() as f64;
    let rarest = data.classes().iter().min_by(|a, b| share(a).total_cmp(&share(b))).expect("a table has classes");
    let selectors = match data.classes().len() {
        2 if share(&rarest) < RARE => vec![
            ("AUC", ModelSelector::new(RocAuc::of(rarest.clone()))),
            ("average precision", ModelSelector::new(AveragePrecision::of(rarest.clone()))),
        ],
        2 => vec![("AUC", ModelSelector::new(RocAuc::of(rarest.clone())))],
        _ => vec![("accuracy", ModelSelector::new(Accuracy))],
    };
    let mut figures = Vec::new();
    for (metric, selector) in selectors {
        let selector = selector.candidates(Logistic::penalties([0.3, 0.03])).candidates(Tree::depths([3, 6]));
        figures.extend(on_samples(effort, (&format!("{table}, {metric}"), RUNS, USUAL), &selector, &data)?);
    }
    Ok(figures)
}

fn on_samples<T: Task, L: Clone + Send + Sync>(
    effort: Effort,
    case: (&str, usize, std::ops::RangeInclusive<f64>),
    selector: &ModelSelector<'_, T>,
    table: &Dataset<T, L>,
) -> Result<Vec<Figure>> {
    Ok(coverage(effort, case, selector, |draws| sample(table, draws))?.into())
}

fn skewness(values: Vec<f64>) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let moment = |power| values.iter().map(|value| (value - mean).powi(power)).sum::<f64>() / values.len() as f64;
    moment(3) / moment(2).powf(1.5)
}
