//! How often the first candidate is told from the winner: where all are equal, and where it has twice the error.

use heldout::Result;
use heldout::data::Task;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::draws::Draws;
use super::scripted::{columns, estimates, guesses};
use super::{Effort, Figure};

/// 1-NN on one feature. Its errors on neighbouring rows are strongly correlated, which is the hard case.
struct NearestOn(usize);

struct Sorted<T: Task> {
    column: usize,
    points: Vec<(f64, T::Target)>,
}

impl<T: Task> Model<T> for NearestOn {
    type Fitted = Sorted<T>;

    fn describe(&self) -> Description {
        Description::new("1-NN").with("column", self.0)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Sorted<T>> {
        let mut points: Vec<_> = rows.x()?.column(self.0).iter().copied().zip(rows.y().iter().copied()).collect();
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Sorted { column: self.0, points })
    }
}

impl<T: Task> Predictor<T> for Sorted<T> {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<T>> {
        let nearest = |&x: &f64| {
            let above = self.points.partition_point(|point| point.0 < x).clamp(1, self.points.len() - 1);
            let (below, above) = (self.points[above - 1], self.points[above]);
            if x - below.0 < above.0 - x { below.1 } else { above.1 }
        };
        Ok(inputs.x()?.column(self.column).iter().map(nearest).collect())
    }
}

/// Two classes, and features that are equally informative.
fn equal_features(draws: &mut Draws, rows: usize, features: usize) -> Result<Dataset<Classification, bool>> {
    let labels: Vec<bool> = (0..rows).map(|row| row % 2 == 0).collect();
    let x = Array2::from_shape_fn((rows, features), |(row, _)| f64::from(labels[row]) + draws.normal());
    Dataset::classification(x, labels)
}

fn first_differs<T: Task, L>(selection: Selection<T, L>) -> Result<bool> {
    Ok(selection.best().position() != 0 && selection.tied_with_best()?.iter().all(|row| row.position() != 0))
}

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (folds, count) in [(5, 2), (10, 2), (5, 20), (10, 20)] {
        let by_accuracy = ModelSelector::new(Accuracy).cross_validator(KFold::new(folds)).training_scores(false);
        let by_mse = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(folds)).training_scores(false);
        let nearest = by_accuracy.clone().candidates((0..count).map(NearestOn).collect::<Vec<_>>());
        let (by_accuracy, by_mse) = (by_accuracy.candidates(columns(count)), by_mse.candidates(columns(count)));
        let name = |case: &str| format!("{folds} folds, {count} candidates, {case}");
        let doubling_first = |error: f64| [vec![2.0 * error], vec![error; count - 1]].concat();
        figures.extend([
            effort.rate(name("equal error rates"), 1000, 0.0..=0.05, |draws| {
                first_differs(by_accuracy.select(&guesses(draws, 200, &vec![0.2; count])?)?)
            })?,
            effort.rate(name("equal MSE"), 1000, 0.0..=0.05, |draws| {
                first_differs(by_mse.select(&estimates(draws, 200, &vec![1.0; count])?)?)
            })?,
            effort.rate(name("equal 1-NN"), 1000, 0.0..=0.05, |draws| {
                first_differs(nearest.select(&equal_features(draws, 200, count)?)?)
            })?,
            effort.rate(name("one errs 0.2 against 0.1"), 500, 0.9..=1.0, |draws| {
                first_differs(by_accuracy.select(&guesses(draws, 1000, &doubling_first(0.1))?)?)
            })?,
            effort.rate(name("one has twice the MSE"), 500, 0.9..=1.0, |draws| {
                first_differs(by_mse.select(&estimates(draws, 1000, &doubling_first(1.0))?)?)
            })?,
        ]);
    }
    let repeated = ModelSelector::new(Accuracy).cross_validator(KFold::new(5).repeats(5)).training_scores(false);
    let repeated = repeated.candidates(vec![NearestOn(0), NearestOn(1)]);
    figures.push(effort.rate("5 folds, 5 times, 2 candidates, equal 1-NN", 1000, 0.0..=0.05, |draws| {
        first_differs(repeated.select(&equal_features(draws, 200, 2)?)?)
    })?);
    Ok(figures)
}
