//! How often a worst segment is named where no column says anything about the errors.

use heldout::metric::{FScore, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::of_errors;
use crate::common::Draws;
use crate::common::layouts::{Layout, Simulated};

const COLUMNS: usize = 10;

#[derive(Debug, Clone, Copy)]
enum Case {
    /// RMSE of a fitted linear model, with Gaussian noise.
    Linear,
    /// RMSE of lognormal errors.
    HeavyTail,
    /// MAE of errors that are twice as large in the top fifth of one column, which should be found.
    Planted,
    /// The rest judge a classifier that sees the class through noise. A tenth of the rows are positive.
    Accuracy,
    LogLoss,
    F1,
    Auc,
}

/// The number of runs that name a worst segment.
fn alarms(case: Case, layout: Layout, rows: usize, runs: u64) -> usize {
    let has_alarm = |&seed: &u64| {
        let mut table = Simulated::new(layout, rows, COLUMNS, seed);
        // One flag is rare and one is common, so that both sides of a comparison can be small.
        table.x.column_mut(1).mapv_inplace(|x| f64::from(x > 1.5));
        table.x.column_mut(2).mapv_inplace(|x| f64::from(x > 0.0));
        let noise = &table.noise;
        let by = |metric: Box<dyn Metric<Classification> + Send + Sync>| {
            let blur = Draws::new(!seed).normal_matrix(rows, 1);
            let chance = |id: usize| 1.0 / (1.0 + (4.5 - 3.0 * (noise[id] + 0.5 * blur[[id, 0]])).exp());
            let model = FnModel::classification(
                Description::new("Blurred").uses_weights(),
                |_| Ok(()),
                |(), inputs| {
                    let shares = Vec::from_iter(inputs.ids()?.iter().map(|&id| [1.0 - chance(id), chance(id)]));
                    Ok(Predictions::from_probabilities(Array2::from(shares)))
                },
            );
            ModelSelector::new(metric)
                .candidate(model)
                .select(&table.classification(|row| noise[row] > 1.28))?
                .weakest_segments()
        };
        let found = match case {
            Case::Linear => {
                let data = table.regression(|row| table.x[[row, 0]] + noise[row]);
                ModelSelector::new(RootMeanSquaredError)
                    .candidate(Linear::new())
                    .select(&data)
                    .unwrap()
                    .weakest_segments()
            }
            Case::HeavyTail => {
                of_errors(RootMeanSquaredError, &table.regression(|row| noise[row].exp())).weakest_segments()
            }
            Case::Planted => {
                let error = |row: usize| noise[row] * if table.x[[row, 0]] > 0.84 { 2.0 } else { 1.0 };
                of_errors(MeanAbsoluteError, &table.regression(error)).weakest_segments()
            }
            Case::Accuracy => by(Box::new(Accuracy)),
            Case::LogLoss => by(Box::new(LogLoss)),
            Case::F1 => by(Box::new(FScore::of(true))),
            Case::Auc => by(Box::new(RocAuc::of(true))),
        };
        // A fold with no positive row has no AUC.
        found.is_ok_and(|found| found.worst().is_some())
    };
    (0..runs).filter(has_alarm).count()
}

#[test]
fn chance_seldom_names_a_worst_segment() {
    for (case, layout) in
        [(Case::Linear, Layout::Groups), (Case::HeavyTail, Layout::Times), (Case::Accuracy, Layout::Rows)]
    {
        assert!(alarms(case, layout, 200, 40) <= 2, "{case:?} {layout:?}");
    }
}

#[test]
#[ignore = "it prints the figures of the guide"]
fn figures() {
    for case in [Case::Planted, Case::Linear, Case::HeavyTail, Case::Accuracy, Case::LogLoss, Case::F1, Case::Auc] {
        for rows in [200, 2000] {
            println!(
                "{case:?}, {rows} rows, of 100: {:?}",
                Layout::ALL.map(|layout| (layout, alarms(case, layout, rows, 100)))
            );
        }
    }
}

#[test]
#[ignore = "it prints the figures of the guide"]
fn figures_on_many_rows() {
    for case in [Case::Linear, Case::Accuracy] {
        println!("{case:?}, 200,000 rows, of 100: {}", alarms(case, Layout::Rows, 200_000, 100));
    }
}
