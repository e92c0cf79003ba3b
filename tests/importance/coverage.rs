//! How often the intervals of useless columns hold zero.

use heldout::metric::RocAuc;
use heldout::prelude::*;

use crate::common::layouts::{Layout, Simulated};

const COLUMNS: usize = 8;

#[derive(Debug, Clone, Copy)]
enum Learner {
    Linear,
    Forest,
    LogLoss,
    Accuracy,
    Auc,
}

/// The shares of runs in which both causes come first, of useless columns whose interval holds zero, and of runs in
/// which the first cause's interval holds its true harm to a linear model's squared error.
fn shares(learner: Learner, layout: Layout, rows: usize, runs: u64) -> [f64; 3] {
    let mut counts = [0; 3];
    for seed in 0..runs {
        let table = Simulated::new(layout, rows, COLUMNS, seed);
        let signal = |row: usize| 2.0 * table.x[[row, 0]] + 1.5 * table.x[[row, 1]] + table.noise[row];
        let (values, classes) = (table.regression(signal), table.classification(|row| signal(row) > 1.0));
        let by = |metric: Box<dyn Metric<Classification> + Send + Sync>| {
            ModelSelector::new(metric).candidate(Logistic::new(0.01)).select(&classes)?.importances()
        };
        let selector = ModelSelector::new(MeanSquaredError);
        let found = match learner {
            Learner::Linear => selector.candidate(Linear::new()).select(&values).unwrap().importances(),
            Learner::Forest => selector.candidate(Forest::new().trees(20)).select(&values).unwrap().importances(),
            Learner::LogLoss => by(Box::new(LogLoss)),
            Learner::Accuracy => by(Box::new(Accuracy)),
            Learner::Auc => by(Box::new(RocAuc::of(true))),
        };
        for (place, one) in found.unwrap().iter().enumerate() {
            let (is_cause, interval) = (["x0", "x1"].contains(&one.column()), one.interval().unwrap());
            counts[0] += usize::from(is_cause && place < 2);
            counts[1] += usize::from(!is_cause && interval.contains(&0.0));
            counts[2] += usize::from(one.column() == "x0" && interval.contains(&8.0));
        }
    }
    [counts[0] as f64 / 2.0, counts[1] as f64 / (COLUMNS - 2) as f64, counts[2] as f64].map(|count| count / runs as f64)
}

#[test]
fn useless_columns_mostly_have_zero_in_their_interval() {
    for layout in [Layout::Rows, Layout::Groups, Layout::Times] {
        let [first, zero, cause] = shares(Learner::Linear, layout, 400, 40);
        assert!(first > 0.95 && (0.91..0.995).contains(&zero) && cause > 0.8, "{layout:?}: {first} {zero} {cause}");
    }
}

#[test]
#[ignore = "it prints the figures of the guide"]
fn figures() {
    for learner in [Learner::Linear, Learner::Forest, Learner::LogLoss, Learner::Accuracy, Learner::Auc] {
        for (layout, rows) in Layout::ALL.map(|layout| (layout, 1000)).into_iter().chain([(Layout::Rows, 200)]) {
            println!("{learner:?} {layout:?} {rows}: {:.3?}", shares(learner, layout, rows, 100));
        }
    }
}
