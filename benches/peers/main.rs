//! Our side of `compare.py`: called with `WORKLOAD DIR`, it prints one line of JSON.
//!
//! With `--single` first, it times one fit of the winner on all rows instead of the whole selection. With
//! `--predict`, it times the predictions that `prediction.py` compares.

mod job;
mod prediction;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::data::Task;
use heldout::metric::{BrierScore, MisclassificationRate, RocAuc, Truth};
use heldout::prelude::*;
use job::Job;

/// The seconds that one run took, and the validation error at each grid value.
type Answer = (f64, Vec<f64>);

#[derive(Clone, Copy)]
struct Timer {
    leave_one_out: bool,
    single: bool,
}

impl Timer {
    /// Times from arrays in memory to the ranking and the refitted winner.
    fn select<T: Task, L>(
        self,
        data: impl FnOnce() -> heldout::Result<Dataset<T, L>>,
        fold: Vec<usize>,
        metric: impl Metric<T> + Send + Sync + 'static,
        family: impl Family<T, Fitted: Send + Sync + 'static> + Clone + Send + Sync + 'static,
    ) -> heldout::Result<Answer> {
        let start = Instant::now();
        let data = data()?;
        let building = start.elapsed();
        let selector = ModelSelector::new(metric).training_scores(false).candidates(family.clone());
        let selection = match self.leave_one_out {
            true => selector.cross_validator(LeaveOneOut).select(&data),
            false => selector.cross_validator(Predefined::new(fold)).select(&data),
        }?;
        let mut took = start.elapsed();

        if self.single {
            let start = Instant::now();
            family.fit_members(&data.rows(), &[selection.best().position()])?;
            took = building + start.elapsed();
        }
        if let Some(failure) = selection.failures().first() {
            return Err(failure.cause().clone());
        }
        let mut errors = vec![f64::NAN; selection.ranking().len()];
        selection.ranking().iter().for_each(|row| errors[row.position()] = row.validation_score());
        Ok((took.as_secs_f64(), errors))
    }

    fn run(self, workload: &str, Job { x, y, fold, grid }: Job) -> heldout::Result<Answer> {
        let whole: Vec<usize> = grid.iter().map(|&value| value as usize).collect();
        let is_positive = |&class: &f64| class > 0.0;
        if workload == "auc" {
            let start = Instant::now();
            let area =
                RocAuc::of(true).score(&Truth::labels(y.iter().map(is_positive)).scores_of(true, x.column(0))?)?;
            return Ok((start.elapsed().as_secs_f64(), vec![area]));
        }
        if matches!(workload, "boost" | "boost_classes" | "forest") {
            let data = || Dataset::classification(x, y.iter().map(|&class| class as u32));
            return match workload {
                "forest" => self.select(data, fold, BrierScore, Forest::new().over_trees(whole)),
                _ => self.select(data, fold, LogLoss, boosting().over_rounds(whole)),
            };
        }
        if matches!(workload, "logistic" | "knn" | "knn_low" | "tree") {
            let data = || Dataset::classification(x, y.iter().map(is_positive));
            return match workload {
                "logistic" => self.select(data, fold, LogLoss, Logistic::penalties(grid).unscaled()),
                "tree" => self.select(data, fold, MisclassificationRate, Tree::depths(whole)),
                _ => self.select(data, fold, MisclassificationRate, Knn::neighbors(whole).unscaled()),
            };
        }
        let data = || Dataset::regression(x, y);
        match workload {
            "poly" | "poly_loo" => self.select(data, fold, MeanSquaredError, Polynomial::degrees(whole)),
            "ridge" => self.select(data, fold, MeanSquaredError, Ridge::penalties(grid)),
            "ridge_loo" => self.select(data, fold, MeanSquaredError, Ridge::penalties(grid).unscaled()),
            "lasso" | "lasso_wide" => self.select(data, fold, MeanSquaredError, Lasso::penalties(grid).unscaled()),
            "boost_small" => self.select(data, fold, MeanSquaredError, boosting().over_rounds(whole)),
            "forest_values" => self.select(data, fold, MeanSquaredError, Forest::new().over_trees(whole)),
            _ => Err(heldout::Error::custom(format!("there is no workload {workload:?}"))),
        }
    }
}

/// With the settings that `ensembles.py` gives the peers.
fn boosting() -> Boosting {
    Boosting::new().rate(0.1).max_leaves(31).min_leaf_size(20).penalty(1.0).row_share(1.0).column_share(1.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, arguments): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let [workload, folder] = &arguments[..] else {
        eprintln!("usage: peers [--single | --predict] WORKLOAD DIR; `benches/peers/compare.py` calls it");
        return Ok(());
    };
    let timer =
        Timer { leave_one_out: workload.ends_with("_loo"), single: flags.iter().any(|flag| flag == "--single") };
    let job = Job::read(Path::new(folder))?;
    if flags.iter().any(|flag| flag == "--predict") {
        let [one, all] = prediction::seconds(&job, boosting())?;
        println!("{}", serde_json::json!({ "one": one, "all": all }));
        return Ok(());
    }
    let (_, errors) = timer.run(workload, job.clone())?;
    let mut seconds = (0..5).map(|_| Ok(timer.run(workload, job.clone())?.0)).collect::<heldout::Result<Vec<f64>>>()?;
    seconds.sort_by(f64::total_cmp);
    println!("{}", serde_json::json!({ "seconds": seconds[2], "errors": errors }));
    Ok(())
}
