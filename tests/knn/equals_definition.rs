//! The family, its shortcuts and plain fits all give what the brute-force definition gives.

use approx::assert_relative_eq;
use heldout::data::{Structure, Task};
use heldout::model::KnnFamily;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::select::Scored;
use heldout::split::{Fold, Folds};
use proptest::prelude::*;

use crate::common::{Draws, on_threads, seeded};
use crate::knn::definition::{Definition, election, mean};

const CLASSES: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Scheme {
    KFold,
    LeaveOneOut,
    Bootstrap,
    Windows,
}

impl CrossValidator for Scheme {
    fn folds(&self, structure: &Structure) -> heldout::Result<Folds> {
        let rows = structure.len();
        let bootstrap = move |fold: usize| {
            let mut draws = Draws::new(fold as u64);
            let drawn: Vec<usize> = (0..rows).map(|_| draws.below(rows)).collect();
            Fold { validation: (0..rows).filter(|row| !drawn.contains(row)).collect(), training: drawn.into() }
        };
        let window = move |fold: usize| {
            let (start, end) = (rows * (fold + 3) / 6, rows * (fold + 4) / 6);
            Fold { training: (0..start).collect(), validation: (start..end).collect() }
        };
        match self {
            Self::KFold => KFold::new(4).folds(structure),
            Self::LeaveOneOut => LeaveOneOut.folds(structure),
            Self::Bootstrap => Ok(Folds::from_fn(3, bootstrap)),
            Self::Windows => Ok(Folds::from_fn(3, window)),
        }
    }
}

/// Awkward data, and the settings to fit it with.
struct Problem {
    x: Array2<f64>,
    y: Vec<f64>,
    labels: Vec<usize>,
    weights: Vec<f64>,
    scaled: bool,
    by_distance: bool,
    ks: Vec<usize>,
}

impl Problem {
    fn draw(seed: u64, rows: usize, ks: &[usize]) -> Self {
        let mut draws = Draws::new(seed);
        let width = [1, 2, 3, 5, 9, 20][draws.below(6)];
        let (mut x, discrete) = (draws.normal_matrix(rows, width), draws.below(3) == 0);
        for j in 0..width {
            let kind = draws.below(8);
            for row in 0..rows {
                let value = if discrete { x[[row, j]].round() } else { x[[row, j]] };
                x[[row, j]] = match kind {
                    0 => 0.3,
                    1 => 2.0 * x[[row, 0]],
                    2 => value + 1.7e9,
                    3 => value + 1e7 * (row % 2) as f64,
                    4 => f64::from(row == 7),
                    _ => value,
                };
            }
        }
        let mut y: Vec<f64> = (0..rows).map(|_| 10.0 + draws.normal()).collect();
        if draws.below(3) == 0 {
            let row = draws.below(rows);
            (x[[row, draws.below(width)]], y[row]) = ([1e4, -1e16, 1e60][draws.below(3)], 1e15);
        }
        x *= [1.0, 1e-60, 1e60][draws.below(3)];
        // The last class has one row, so it is absent from some training sets.
        let labels = (0..rows).map(|row| if row == rows - 1 { CLASSES - 1 } else { row % (CLASSES - 1) }).collect();
        let weighted = draws.below(2) == 0;
        let weights = (0..rows).map(|_| if weighted { [0.0, 0.1, 1.0, 1.0, 2.0, 7.0][draws.below(6)] } else { 1.0 });
        let weights = weights.collect();
        Self { x, y, labels, weights, scaled: draws.below(2) == 0, by_distance: draws.below(2) == 0, ks: ks.to_vec() }
    }

    fn family(&self) -> KnnFamily {
        let family = Knn::neighbors(self.ks.clone());
        let family = if self.scaled { family } else { family.unscaled() };
        if self.by_distance { family.distance_weighted() } else { family }
    }

    /// The family, and then each member again in a `Vec`, which shares nothing.
    fn select<T: Task, L>(
        &self,
        data: Dataset<T, L>,
        metric: impl Metric<T> + Send + Sync + 'static,
        scheme: Scheme,
    ) -> Selection<'static, T, L> {
        let alone = |&k: &usize| {
            let model = if self.scaled { Knn::new(k) } else { Knn::new(k).unscaled() };
            if self.by_distance { model.distance_weighted() } else { model }
        };
        let selector = ModelSelector::new(metric).cross_validator(scheme).keep_predictions();
        let selector = selector.candidates(self.family()).candidates(self.ks.iter().map(alone).collect::<Vec<_>>());
        let selection = selector.select(&data.with_weights(self.weights.clone()).unwrap()).unwrap();
        assert_eq!(selection.ranking().len(), 2 * self.ks.len(), "{:?}", selection.failures());
        selection
    }

    /// The definition's votes on each validation row, in the order of `out_of_fold`.
    fn votes(&self, folds: &Folds, k: usize) -> Vec<Vec<crate::knn::definition::Vote>> {
        let Self { x, weights, scaled, by_distance, .. } = self;
        let definition = Definition { x, weights, scaled: *scaled, by_distance: *by_distance };
        let mut votes = Vec::new();
        for Fold { training, validation } in folds.iter() {
            let fitted = definition.fit(&training.to_vec());
            votes.extend(validation.to_vec().into_iter().map(|row| (row, definition.votes(&fitted, row, k))));
        }
        votes.sort_by_key(|(row, _)| *row);
        votes.into_iter().map(|(_, votes)| votes).collect()
    }

    fn check(&self, scheme: Scheme) {
        let data = Dataset::regression(self.x.clone(), self.y.clone()).unwrap();
        let selection = self.select(data, MeanSquaredError, scheme);
        let folds = scheme.folds(selection.development().structure()).unwrap();
        for (k, shared, plain) in self.pairs(&selection) {
            assert_relative_eq!(
                shared.training_score().unwrap(),
                plain.training_score().unwrap(),
                epsilon = 1e-20,
                max_relative = 1e-9
            );
            let expected: Vec<f64> = self.votes(&folds, k).iter().map(|votes| mean(votes, &self.y)).collect();
            for row in [shared, plain] {
                let predicted = row.out_of_fold().unwrap().predicted;
                assert_relative_eq!(predicted.as_slice().unwrap(), &expected[..], max_relative = 1e-10);
            }
        }

        let data = Dataset::classification(self.x.clone(), self.labels.clone()).unwrap();
        let selection = self.select(data, Accuracy, scheme);
        let folds = scheme.folds(selection.development().structure()).unwrap();
        for (k, shared, plain) in self.pairs(&selection) {
            assert_eq!(shared.training_score(), plain.training_score());
            let (classes, shares): (Vec<_>, Vec<_>) =
                self.votes(&folds, k).iter().map(|votes| election(votes, &self.labels, CLASSES)).unzip();
            for found in [shared, plain].map(|row| row.out_of_fold().unwrap()) {
                assert_eq!(found.predicted.to_vec(), classes);
                assert_relative_eq!(
                    found.probabilities.unwrap().as_slice().unwrap(),
                    &shares.concat()[..],
                    epsilon = 1e-10
                );
            }
        }
    }

    fn pairs<'s, T: Task, L>(&self, selection: &'s Selection<'static, T, L>) -> Vec<Pair<'s, T, L>> {
        let listed = |position: usize| selection.ranking().iter().find(|row| row.position() == position).unwrap();
        self.ks.iter().enumerate().map(|(member, &k)| (k, listed(member), listed(self.ks.len() + member))).collect()
    }
}

/// A value of k, its row from the family, and its row from plain fits.
type Pair<'s, T, L> = (usize, &'s Scored<'static, T, L>, &'s Scored<'static, T, L>);

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn under_k_fold(seed: u64, rows in 40..300_usize) {
        Problem::draw(seed, rows, &[9, 1, 2, 4]).check(Scheme::KFold);
    }

    #[test]
    fn under_leave_one_out(seed: u64, rows in 20..90_usize) {
        Problem::draw(seed, rows, &[1, 6, 2]).check(Scheme::LeaveOneOut);
    }

    #[test]
    fn under_the_bootstrap(seed: u64, rows in 40..200_usize) {
        Problem::draw(seed, rows, &[1, 2, 7]).check(Scheme::Bootstrap);
    }

    #[test]
    fn under_expanding_windows(seed: u64, rows in 40..200_usize) {
        Problem::draw(seed, rows, &[3, 1, 8]).check(Scheme::Windows);
    }

    #[test]
    fn reversing_the_rows_changes_no_prediction(seed: u64) {
        let problem = Problem::draw(seed, 150, &[4]);
        let predict = |order: Vec<usize>| {
            let x = problem.x.select(heldout::ndarray::Axis(0), &order);
            let data = Dataset::classification(x, order.iter().map(|&row| problem.labels[row])).unwrap();
            let selector = ModelSelector::new(Accuracy).candidates(problem.family());
            let model = selector.select(&data).unwrap().model().clone();
            (model.predict(&problem.x).unwrap(), model.predict_probabilities(&problem.x).unwrap())
        };
        let (forward, backward) = (predict((0..150).collect()), predict((0..150).rev().collect()));
        assert_eq!(forward.0, backward.0);
        assert_relative_eq!(forward.1.as_slice().unwrap(), backward.1.as_slice().unwrap(), epsilon = 1e-12);
    }
}

#[test]
fn with_hundreds_of_neighbours() {
    (0..4).for_each(|seed| Problem::draw(seed, 700, &[150, 3]).check(Scheme::KFold));
}

#[test]
fn leave_one_out_equals_the_definition_on_thousands_of_rows() {
    let problem = Problem { scaled: true, ..Problem::draw(3, 4500, &[5]) };
    let data = Dataset::regression(problem.x.clone(), problem.y.clone()).unwrap();
    let found = cross_validate(Knn::new(5), &data, LeaveOneOut, MeanSquaredError).unwrap().out_of_fold().unwrap();
    let definition = Definition { x: &problem.x, weights: &[1.0; 4500], scaled: true, by_distance: false };
    for row in (0..4500).step_by(97) {
        let others: Vec<usize> = (0..4500).filter(|&other| other != row).collect();
        let expected = mean(&definition.votes(&definition.fit(&others), row, 5), &problem.y);
        assert_relative_eq!(found.predicted[row], expected, max_relative = 1e-10);
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let problem = Problem::draw(5, 10_000, &[1, 12]);
    let data = Dataset::regression(problem.x.clone(), problem.y.clone()).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidates(problem.family());
    let run = || selector.select(&data).unwrap().best().out_of_fold().unwrap().predicted;
    assert_eq!(on_threads(1, run), on_threads(3, run));
}
