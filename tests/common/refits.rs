//! Awkward data, and the check that a family scores as its members do when each is fitted alone.

use heldout::data::Task;
use heldout::ndarray::{Array1, Array2};
use heldout::prelude::*;
use heldout::split::{Bootstrap, TimeWindows};

use crate::common::Draws;

/// Columns that are plain, tied, constant, collinear, offset, sparse, and plain but for one wild outlier.
pub struct Awkward {
    pub x: Array2<f64>,
    pub signal: Array1<f64>,
    pub weights: Option<Vec<f64>>,
}

impl Awkward {
    pub fn new(seed: u64, rows: usize, weighted: bool) -> Self {
        let mut draws = Draws::new(seed);
        let mut x = draws.normal_matrix(rows, 7);
        let signal = x.rows().into_iter().map(|row| row[0] + row[1] - row[4] + row[6] + draws.normal()).collect();
        for mut row in x.rows_mut() {
            (row[1], row[2], row[3]) = (row[1].round(), 0.3, 2.0 * row[0]);
            (row[4], row[5]) = (row[4] + 1.7e9, (row[5] - 1.0).max(0.0));
        }
        x[[draws.below(rows), 6]] = 1e9;
        let weight = |row: usize| if row % 11 == 5 { 0.0 } else { 0.1 + 3.0 * draws.uniform() };
        Self { x, signal, weights: weighted.then(|| (0..rows).map(weight).collect()) }
    }

    /// `classes` classes. If `rare`, one row has a further class, which is therefore absent from some folds.
    pub fn labels(&self, classes: usize, rare: bool) -> Vec<usize> {
        let label =
            |signal: &f64| ((signal / 4.0 + 0.5) * classes as f64).clamp(0.0, classes as f64 - 1.0) as usize + 1;
        let mut labels: Vec<usize> = self.signal.iter().map(label).collect();
        if rare {
            labels[self.signal.len() * 2 / 3] = 0;
        }
        labels
    }

    pub fn classification(&self, classes: usize, rare: bool) -> Dataset<Classification, usize> {
        self.weigh(Dataset::classification(self.x.clone(), self.labels(classes, rare)).unwrap())
    }

    pub fn regression(&self) -> Dataset<Regression> {
        self.weigh(Dataset::regression(self.x.clone(), &self.signal + 1e6).unwrap())
    }

    fn weigh<T: Task, L>(&self, data: Dataset<T, L>) -> Dataset<T, L> {
        self.weights.iter().fold(data, |data, weights| data.with_weights(weights.clone()).unwrap())
    }
}

pub const SCHEMES: usize = 4;

/// Each candidate's validation and training score, as listed, under k-fold, repeats, the bootstrap or time windows.
pub fn scores<T: Task, L>(selector: ModelSelector<'static, T>, data: &Dataset<T, L>, scheme: usize) -> Vec<f64> {
    let selection = match scheme {
        0 => selector.cross_validator(KFold::new(4)).select(data),
        1 => selector.cross_validator(KFold::new(3).repeats(2)).select(data),
        2 => selector.cross_validator(Bootstrap::new(3)).select(data),
        _ => {
            let times = (0..data.len() as i64).map(|row| row * 7 % 40);
            selector.cross_validator(TimeWindows::expanding(3)).select(&data.clone().with_times(times).unwrap())
        }
    };
    let selection = selection.unwrap();
    assert!(selection.failures().is_empty(), "{:?}", selection.failures());
    let mut rows = Vec::from_iter(selection.ranking());
    rows.sort_by_key(|row| row.position());
    rows.iter().flat_map(|row| [row.validation_score(), row.training_score().unwrap()]).collect()
}
