//! Our side of `compare.py`: called with `WORKLOAD DIR`, it prints one line of JSON.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::ndarray::{Array1, Array2};
use heldout::prelude::*;
use ndarray_npy::read_npy;

/// One workload's input.
#[derive(Clone)]
struct Job {
    x: Array2<f64>,
    y: Array1<f64>,
    fold: Vec<usize>,
    grid: Vec<f64>,
}

impl Job {
    fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let fold: Array1<i64> = read_npy(folder.join("fold.npy"))?;
        let grid: Array1<f64> = read_npy(folder.join("grid.npy"))?;
        Ok(Self {
            x: read_npy(folder.join("x.npy"))?,
            y: read_npy(folder.join("y.npy"))?,
            fold: fold.iter().map(|&fold| fold as usize).collect(),
            grid: grid.to_vec(),
        })
    }
}

/// The seconds that one run took, and the validation error at each grid value.
type Answer = (f64, Vec<f64>);

/// Times from arrays in memory to the ranking and the refitted winner.
fn time_selection<T: heldout::data::Task, L>(
    select: impl FnOnce() -> heldout::Result<heldout::select::Selection<'static, T, L>>,
) -> heldout::Result<Answer> {
    let start = Instant::now();
    let selection = select()?;
    let seconds = start.elapsed().as_secs_f64();
    if let Some(failure) = selection.failures().first() {
        return Err(failure.cause().clone());
    }
    let mut errors = vec![f64::NAN; selection.ranking().len()];
    selection.ranking().iter().for_each(|row| errors[row.position()] = row.validation_score());
    Ok((seconds, errors))
}

/// Times a family of regression models under the workload's folds, or else leave-one-out.
fn time_regression<F>(job: Job, family: F, leave_one_out: bool) -> heldout::Result<Answer>
where
    F: Family<Regression, Fitted: Send + Sync + 'static> + Send + Sync + 'static,
{
    time_selection(|| {
        let selector = ModelSelector::new(MeanSquaredError).training_scores(false).candidates(family);
        let selector = match leave_one_out {
            true => selector.cross_validator(LeaveOneOut),
            false => selector.cross_validator(Predefined::new(job.fold)),
        };
        selector.select(&Dataset::regression(job.x, job.y)?)
    })
}

/// Times from the labels and scores to the area, with the input checks.
fn time_auc(job: &Job) -> heldout::Result<Answer> {
    use heldout::metric::{Metric, RocAuc, Truth};
    let start = Instant::now();
    let outcomes = Truth::labels(job.y.iter().map(|&y| y > 0.0)).scores_of(true, job.x.column(0))?;
    let area = RocAuc::of(true).score(&outcomes)?;
    Ok((start.elapsed().as_secs_f64(), vec![area]))
}

/// Times a family of classifiers under the workload's folds.
fn time_classifier(
    metric: impl Metric<Classification> + Send + Sync + 'static,
    family: impl Family<Classification, Fitted: Send + Sync + 'static> + Send + Sync + 'static,
    job: Job,
) -> heldout::Result<Answer> {
    time_selection(|| {
        let data = Dataset::classification(job.x, job.y.iter().map(|&class| class as u8))?;
        let selector = ModelSelector::new(metric).cross_validator(Predefined::new(job.fold)).training_scores(false);
        selector.candidates(family).select(&data)
    })
}

fn run(workload: &str, job: Job) -> heldout::Result<Answer> {
    let grid = job.grid.clone();
    match workload {
        "poly" | "poly_loo" => time_regression(
            job,
            Polynomial::degrees(grid.iter().map(|&degree| degree as usize)),
            workload == "poly_loo",
        ),
        "ridge" => time_regression(job, Ridge::penalties(grid), false),
        "ridge_loo" => time_regression(job, Ridge::penalties(grid).unscaled(), true),
        "lasso" | "lasso_wide" => time_regression(job, Lasso::penalties(grid).unscaled(), false),
        "knn" | "knn_low" => time_selection(|| {
            ModelSelector::new(heldout::metric::MisclassificationRate)
                .training_scores(false)
                .cross_validator(Predefined::new(job.fold))
                .candidates(Knn::neighbors(grid.iter().map(|&k| k as usize)).unscaled())
                .select(&Dataset::classification(job.x, job.y.iter().map(|&y| y > 0.0))?)
        }),
        "auc" => time_auc(&job),
        "logistic" => time_classifier(LogLoss, Logistic::penalties(grid).unscaled(), job),
        "tree" => {
            let depths = Tree::depths(grid.iter().map(|&depth| depth as usize));
            time_classifier(Accuracy, depths, job)
                .map(|(seconds, right)| (seconds, right.iter().map(|share| 1.0 - share).collect()))
        }
        _ => Err(heldout::Error::custom(format!("there is no workload {workload:?}"))),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [workload, folder] = &arguments[..] else {
        eprintln!("usage: peers WORKLOAD DIR; `benches/peers/compare.py` calls it");
        return Ok(());
    };
    let job = Job::read(Path::new(folder))?;
    let (_, errors) = run(workload, job.clone())?;
    let mut seconds = (0..5).map(|_| Ok(run(workload, job.clone())?.0)).collect::<heldout::Result<Vec<f64>>>()?;
    seconds.sort_by(f64::total_cmp);
    println!("{}", serde_json::json!({ "seconds": seconds[2], "errors": errors }));
    Ok(())
}
