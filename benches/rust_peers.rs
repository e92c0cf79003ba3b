//! What `compare.py`'s workloads would cost with linfa or smartcore: called with `LIBRARY WORKLOAD DIR`.
//!
//! Neither shares work between fits, and a whole grid could take hours. So this fits the grid's middle value on one
//! fold, and multiplies that time by candidates × folds ÷ threads.

#[path = "peers/job.rs"]
mod job;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::data::Task;
use heldout::model::{Adapter, PolynomialTerms};
use heldout::prelude::*;
use job::Job;
use linfa::metrics::BinaryClassification;
use smartcore::linear::{lasso, linear_regression, logistic_regression, ridge_regression};
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};

/// The seconds to fit on all folds but one, and to predict that one.
fn one_fit<T: Task, L>(
    model: impl Model<T>,
    data: heldout::Result<Dataset<T, L>>,
    folds: usize,
) -> heldout::Result<f64> {
    let (training, validation) = data?.rows().inner_split(1.0 / folds as f64)?;
    let _gathered = (training.x()?, validation.x()?);
    let start = Instant::now();
    model.fit(&training)?.predict(&validation.inputs())?;
    Ok(start.elapsed().as_secs_f64())
}

fn estimate(library: &str, workload: &str, Job { x, y, fold, grid }: &Job) -> Result<f64, Box<dyn Error>> {
    let (folds, value) = (fold.iter().max().map_or(1, |last| last + 1), grid[grid.len() / 2]);
    let summed = value * (y.len() - y.len() / folds) as f64;
    let (numbers, classes) = (|| Dataset::regression(x, y), || Dataset::classification(x, y.iter().map(|&y| y > 0.0)));
    let powers = Pipeline::new().step(Scale::standard()).step(PolynomialTerms::new(value as usize));
    let elastic_net = |l1_share| {
        let parameters = linfa_elasticnet::ElasticNet::params().penalty(value).l1_ratio(l1_share);
        Pipeline::new().step(Scale::standard()).then(Adapter::linfa_regressor("linfa", parameters))
    };
    let start = Instant::now();
    let seconds = match (library, workload.trim_end_matches("_loo")) {
        ("linfa", "poly") => one_fit(
            powers.then(Adapter::linfa_regressor("linfa", linfa_linear::LinearRegression::new())),
            numbers(),
            folds,
        ),
        ("linfa", "ridge") => one_fit(elastic_net(0.0), numbers(), folds),
        ("linfa", "lasso" | "lasso_wide") => one_fit(elastic_net(1.0), numbers(), folds),
        ("linfa", "logistic") => one_fit(
            Adapter::linfa_classifier("linfa", linfa_logistic::LogisticRegression::default().alpha(summed)),
            classes(),
            folds,
        ),
        ("linfa", "tree") => {
            let parameters = linfa_trees::DecisionTree::params().max_depth(Some(value as usize));
            one_fit(Adapter::linfa_classifier("linfa", parameters), classes(), folds)
        }
        ("linfa", "auc") => {
            let scores: Vec<_> = x.iter().map(|&score| linfa::dataset::Pr::new(score as f32)).collect();
            let truth: Vec<bool> = y.iter().map(|&y| y > 0.0).collect();
            std::hint::black_box(scores.as_slice().roc(truth.as_slice())?.area_under_curve());
            return Ok(start.elapsed().as_secs_f64());
        }
        ("smartcore", "poly") => {
            let line =
                Adapter::smartcore_regressor("smartcore", linear_regression::LinearRegression::fit, Default::default());
            one_fit(powers.then(line), numbers(), folds)
        }
        ("smartcore", "ridge") => {
            let parameters = ridge_regression::RidgeRegressionParameters::default().with_alpha(summed);
            one_fit(
                Adapter::smartcore_regressor("smartcore", ridge_regression::RidgeRegression::fit, parameters),
                numbers(),
                folds,
            )
        }
        ("smartcore", "lasso") => {
            let parameters = lasso::LassoParameters::default().with_alpha(value);
            one_fit(Adapter::smartcore_regressor("smartcore", lasso::Lasso::fit, parameters), numbers(), folds)
        }
        ("smartcore", "logistic") => {
            let parameters = logistic_regression::LogisticRegressionParameters::default().with_alpha(summed);
            one_fit(
                Adapter::smartcore_classifier("smartcore", logistic_regression::LogisticRegression::fit, parameters),
                classes(),
                folds,
            )
        }
        ("smartcore", "knn" | "knn_low") => {
            let parameters = KNNClassifierParameters::default().with_k(value as usize);
            one_fit(Adapter::smartcore_classifier("smartcore", KNNClassifier::fit, parameters), classes(), folds)
        }
        ("smartcore", "tree") => {
            let parameters = DecisionTreeClassifierParameters::default().with_max_depth(value as u16);
            one_fit(
                Adapter::smartcore_classifier("smartcore", DecisionTreeClassifier::fit, parameters),
                classes(),
                folds,
            )
        }
        ("smartcore", "auc") => {
            std::hint::black_box(smartcore::metrics::roc_auc_score(&y.to_vec(), &x.column(0).to_vec()));
            return Ok(start.elapsed().as_secs_f64());
        }
        _ => return Err(format!("{library} has no model for {workload}").into()),
    }?;
    Ok(seconds * (grid.len() * folds) as f64 / rayon::current_num_threads() as f64)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [library, workload, folder] = &arguments[..] else {
        eprintln!("usage: rust_peers LIBRARY WORKLOAD DIR; `benches/peers/compare.py --beside` calls it");
        return Ok(());
    };
    let seconds = estimate(library, workload, &Job::read(Path::new(folder))?)?;
    println!("{}", serde_json::json!({ "seconds": seconds, "errors": [] }));
    Ok(())
}
