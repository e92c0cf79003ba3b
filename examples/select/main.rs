//! Chooses a model for any CSV file, or predicts and checks a file with a model that it saved.
//!
//! ```sh
//! cargo run --release --features indicatif,plot,serde --example select -- examples/data/penguins.csv --target species
//! ```

mod options;
mod saved;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use heldout::ProgressBar;
use heldout::data::{CsvSummary, Task};
use heldout::error::{CellProblem, CsvError, LedgerError};
use heldout::metric::{
    BalancedAccuracy, BrierScore, FScore, MeanAbsolutePercentageError, MeanSquaredLogError, PoissonDeviance, RocAuc,
};
use heldout::plot::{Page, Plot};
use heldout::prelude::*;
use heldout::test_set::Ledger;
use options::{Options, Problem, TestUse, USAGE, one_of};

/// Whole numbers are taken for classes if there are at most this many, with this many rows each on average.
const MOST_NUMBERED_CLASSES: usize = 10;
const LEAST_ROWS_PER_CLASS: usize = 5;

const LEARNING_POINTS: usize = 5;

fn main() -> ExitCode {
    match run() {
        Ok(status) => status,
        Err(error) => {
            eprintln!("select: {error}");
            match error.downcast_ref() {
                Some(heldout::Error::Csv(_)) => eprintln!("The options for reading a file are listed by --help."),
                Some(heldout::Error::Ledger(LedgerError::AlreadyOpened { .. })) => {
                    eprintln!("To reopen, use --reopen-test.")
                }
                _ => {}
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    match Options::parse()? {
        None => writeln!(stdout(), "{USAGE}")?,
        Some(options) => match &options.model {
            Some(model) => return saved::apply(model, &options),
            None => choose(&options)?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn choose(options: &Options) -> Result<(), Box<dyn Error>> {
    let (csv, target) = (&options.csv, options.target.as_str());
    match options.problem.map_or_else(|| infer_problem(csv, target), Ok)? {
        Problem::Regression => {
            let (data, summary) = csv.regression(target)?;
            let metrics: [(&str, AnyMetric<_>); _] = [
                ("rmse", &RootMeanSquaredError),
                ("mae", &MeanAbsoluteError),
                ("mape", &MeanAbsolutePercentageError),
                ("msle", &MeanSquaredLogError),
                ("poisson", &PoissonDeviance),
                ("r2", &RSquared),
            ];
            select(selector(&metrics, options)?, data, &summary, "regression", options)
        }
        Problem::Classification => {
            let (data, summary) = csv.classification(target)?;
            let (auc, f1) = (RocAuc::macro_average(), FScore::macro_average());
            let metrics: [(&str, AnyMetric<_>); _] = [
                ("log-loss", &LogLoss),
                ("brier", &BrierScore),
                ("auc", &auc),
                ("f1", &f1),
                ("balanced-accuracy", &BalancedAccuracy),
                ("accuracy", &Accuracy),
            ];
            select(selector(&metrics, options)?, data, &summary, "classification", options)
        }
    }
}

type AnyMetric<'m, T> = &'m (dyn Metric<T> + Send + Sync);

/// It ranks by the metric that was asked for, or else the first, and also reports the last, which is the easiest to read.
fn selector<'m, T: Task>(
    metrics: &[(&str, AnyMetric<'m, T>)],
    options: &Options,
) -> Result<ModelSelector<'m, T>, Box<dyn Error>> {
    let metric = options.metric.as_ref().map_or(Ok(metrics[0].1), |name| one_of(name, metrics))?;
    let familiar = metrics.last().map(|(_, last)| *last).filter(|last| last.name() != metric.name());
    let selector = ModelSelector::new(metric).auto_with_effort(options.effort);
    let selector = familiar.into_iter().fold(selector, ModelSelector::report);
    Ok(options.max_time.into_iter().fold(selector, ModelSelector::max_time))
}

fn select<T: Task, L: serde::Serialize>(
    selector: ModelSelector<'_, T>,
    data: Dataset<T, L>,
    summary: &CsvSummary,
    task: &str,
    options: &Options,
) -> Result<(), Box<dyn Error>> {
    writeln!(stdout(), "{summary}\n\nThe task is {task}.\n")?;
    let (selection, test) = selector.observer(ProgressBar::new()).run(data)?;
    writeln!(stdout(), "{selection}\n")?;
    let ledger = Ledger::new(&options.ledger);
    let report = match options.test_use {
        TestUse::Open => Some(ledger.evaluate(test, &selection).map_err(heldout::Error::from)?),
        TestUse::Reopen => Some(ledger.reopen(test, &selection).map_err(heldout::Error::from)?),
        TestUse::Sealed => {
            writeln!(
                stdout(),
                "The {} test rows stay sealed. When you are done choosing, add --open-test.",
                test.len()
            )?;
            None
        }
    };
    report.iter().try_for_each(|report| writeln!(stdout(), "{report}"))?;
    if let Some(path) = &options.save {
        // Sealed rows stay out of the model, so that they can still judge it.
        let model = report.as_ref().map_or_else(|| Ok(selection.model().clone()), Report::refit_on_all_rows)?;
        model.save(path)?;
        eprintln!(
            "Wrote {}, fitted on {} rows.",
            path.display(),
            if report.is_some() { "all" } else { "the development" }
        );
    }
    if let Some(path) = &options.report {
        (report.as_ref().map_or_else(|| Page::of_selection(&selection), Page::of_report))
            .with_title(format!("Predicting {}", options.target))
            .with_source(summary)
            .with_plot(Plot::learning_curve(&selection.learning_curve(LEARNING_POINTS)?))
            .save(path)?;
        eprintln!("Wrote {}.", path.display());
    }
    Ok(())
}

/// Text and a few whole numbers are classes. Numbers with a bad cell among them are an error, not classes.
fn infer_problem(csv: &Csv, target: &str) -> heldout::Result<Problem> {
    match csv.regression(target) {
        Ok((data, _)) => {
            let mut values = data.y().to_vec();
            values.sort_by(f64::total_cmp);
            values.dedup();
            let are_few = values.len() <= MOST_NUMBERED_CLASSES.min(data.len() / LEAST_ROWS_PER_CLASS);
            let are_whole = values.iter().all(|value| value.fract() == 0.0);
            Ok(if are_few && are_whole { Problem::Classification } else { Problem::Regression })
        }
        Err(
            error @ heldout::Error::Csv(CsvError::Cell {
                problem: CellProblem::NotANumber | CellProblem::OtherUnit { .. },
                ..
            }),
        ) => {
            let is_amount = |class: &&String| {
                class.trim_start_matches(['$', '€', '£', '-']).starts_with(|c: char| c.is_ascii_digit())
            };
            let is_number = |class: &&String| class.replace(',', ".").parse::<f64>().is_ok();
            match csv.classification(target) {
                Ok((data, _)) => {
                    let classes = || data.classes().iter();
                    let are_numbers = 2 * classes().filter(is_number).count() > classes().len()
                        || classes().filter(is_amount).count() > MOST_NUMBERED_CLASSES;
                    if are_numbers { Err(error) } else { Ok(Problem::Classification) }
                }
                Err(heldout::Error::Csv(CsvError::Cell { problem: CellProblem::TooManyLevels { .. }, .. })) => {
                    Err(error)
                }
                Err(other) => Err(other),
            }
        }
        Err(error) => Err(error),
    }
}
