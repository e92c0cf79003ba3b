//! What `auto` claims and what it costs: `cargo bench --bench auto -- chance|bias [SEEDS]`, or `-- ROWS COLUMNS CLASSES`.
//!
//! `chance` and `bias` read the CSV files in the folder that `HELDOUT_TABLES` names, each with a column `target`.
//! Three numbers time one run on a made-up table of that shape. No classes make it a regression.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::Draws;
use heldout::Result;
use heldout::data::{AllowMissing, ColumnKind, Structure, Task};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::split::{Fold, Split};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    let numbers: Vec<usize> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    match (arguments.first().map(String::as_str), &numbers[..]) {
        (_, &[rows, columns, classes]) => of_shape(rows, columns, classes),
        (Some(study @ ("chance" | "bias")), seeds) => {
            on_tables(study == "chance", seeds.first().map_or(1, |n| *n as u64))
        }
        _ => {
            eprintln!("usage: auto chance|bias [SEEDS], or auto ROWS COLUMNS CLASSES");
            Ok(())
        }
    }
}

/// Twenty columns matter, each less than the one before, with curves and products. Many classes are normal clouds.
fn of_shape(rows: usize, columns: usize, classes: usize) -> Result<()> {
    let mut draws = Draws::new(1);
    let mut x = draws.normal_matrix(rows, columns);
    if classes > 2 {
        let centres = draws.normal_matrix(classes, columns);
        x.indexed_iter_mut().for_each(|((row, column), cell)| *cell += centres[[row % classes, column]]);
        return timed(ModelSelector::new(LogLoss), Dataset::classification(x, (0..rows).map(|row| row % classes))?);
    }
    let term = |row: usize, column: usize| {
        let (own, other) = (x[[row, column]], x[[row, (7 * column + 1) % columns]]);
        (2.0 * own + (2.0 * own).sin() + own * other) / (1.0 + column as f64)
    };
    let target = |row| (0..columns.min(20)).map(|column| term(row, column)).sum::<f64>() + 0.5 * draws.normal();
    let y = Vec::from_iter((0..rows).map(target));
    match classes {
        2 => timed(ModelSelector::new(LogLoss), Dataset::classification(x, y.iter().map(|&y| y > 0.0))?),
        _ => timed(ModelSelector::new(RootMeanSquaredError), Dataset::regression(x, y)?),
    }
}

fn timed<T: Task, L>(selector: ModelSelector<'_, T>, data: Dataset<T, L>) -> Result<()> {
    #[cfg(feature = "indicatif")]
    let selector = selector.observer(heldout::ProgressBar::new());
    let start = Instant::now();
    let (selection, test) = selector.auto().run(data)?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{selection}\n\n{seconds:.1} s, and a test score of {:.4}", test.evaluate(&selection)?.score());
    Ok(())
}

fn on_tables(is_shuffled: bool, seeds: u64) -> Result<()> {
    let folder = std::env::var_os("HELDOUT_TABLES").expect("set HELDOUT_TABLES to a folder of tables");
    let mut files =
        Vec::from_iter(std::fs::read_dir(folder).expect("it is a folder").flatten().map(|file| file.path()));
    files.sort();
    let mut figures = Vec::new();
    for (file, seed) in files.iter().flat_map(|file| (0..seeds).map(move |seed| (file, seed))) {
        print!("{:20}", file.file_stem().unwrap_or_default().display());
        let csv = Csv::open(file)?;
        let (by_error, by_log_loss) = (ModelSelector::new(RootMeanSquaredError), ModelSelector::new(LogLoss));
        figures.push(match (csv.regression("target"), is_shuffled) {
            (Ok((data, _)), true) => against_chance(by_error, shuffled(&data, seed, Dataset::regression)?),
            (Ok((data, _)), false) => against_test(by_error, data, seed),
            (Err(_), true) => {
                against_chance(by_log_loss, shuffled(&csv.classification("target")?.0, seed, Dataset::classification)?)
            }
            (Err(_), false) => against_test(by_log_loss, csv.classification("target")?.0, seed),
        }?);
    }
    let (runs, mean) = (figures.len() as f64, figures.iter().sum::<f64>() / figures.len() as f64);
    let variance = figures.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>() / (runs - 1.0);
    println!("mean {mean:+.4}, with a standard error of {:.4}", (variance / runs).sqrt());
    Ok(())
}

fn shuffled<T: Task, L: Clone>(
    data: &Dataset<T, L>,
    seed: u64,
    build: impl FnOnce(AllowMissing<Array2<f64>>, Vec<L>) -> Result<Dataset<T, L>>,
) -> Result<Dataset<T, L>> {
    let (mut y, mut draws, columns) = (data.y().to_vec(), Draws::new(seed), data.schema().columns());
    (1..y.len()).for_each(|last| y.swap(last, draws.below(last + 1)));
    let named =
        build(AllowMissing(data.rows().raw_x().to_owned()), y)?.with_names(columns.iter().map(|one| one.name()))?;
    columns.iter().try_fold(named, |data, column| match column.kind() {
        ColumnKind::Categorical(levels) => data.with_categories(column.name(), levels),
        ColumnKind::Numeric => Ok(data),
    })
}

/// How far the corrected score is above a constant's, in standard errors.
fn against_chance<T: Task, L>(selector: ModelSelector<'_, T>, data: Dataset<T, L>) -> Result<f64> {
    let selection = selector.auto().select(&data)?;
    let (corrected, chance, interval) =
        (selection.corrected_score()?, selection.constant_score()?, selection.interval()?);
    let excess = (corrected - chance) / ((corrected - interval.start()).min(interval.end() - corrected) / 1.96);
    let fitting = selection.verdicts()?.into_iter().filter(|verdict| verdict.to_string() == "fits well").count();
    println!("corrected {corrected:10.4}  chance {chance:10.4}  {excess:+.2} standard errors  {fitting} fit well");
    Ok(excess)
}

/// Holds out the same rows as one fold validates.
struct AsFold(Fold);

impl Splitter for AsFold {
    fn split(&self, _: &Structure) -> Result<Split> {
        Ok(Split::new(self.0.training.clone(), self.0.validation.clone()))
    }
}

/// The logarithm of the corrected score over the test score. Each third of the rows is the test set in turn, so the
/// luck of the split cancels.
fn against_test<T: Task, L: Clone>(selector: ModelSelector<'_, T>, data: Dataset<T, L>, seed: u64) -> Result<f64> {
    let (mut corrected, mut found) = (0.0, 0.0);
    for fold in KFold::new(3).seed(seed).folds(data.structure())?.iter() {
        let (selection, test) = selector.clone().auto().splitter(AsFold(fold)).run(data.clone())?;
        corrected += selection.corrected_score()? / 3.0;
        found += test.evaluate(&selection)?.score() / 3.0;
    }
    println!("corrected {corrected:10.4}  test {found:10.4}  {:+.1}%", 100.0 * (corrected / found - 1.0));
    Ok((corrected / found).ln())
}
