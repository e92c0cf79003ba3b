use heldout::data::Structure;
use heldout::split::{Bootstrap, Folds};

use super::*;

/// Runs a scheme, and fails the fit unless each inner fold's (training, validation) row ids pass a test.
struct Checked<S>(S, fn(usize, usize) -> bool);

impl<S: CrossValidator> CrossValidator for Checked<S> {
    fn folds(&self, rows: &Structure) -> heldout::Result<Folds> {
        let folds = self.0.folds(rows)?;
        for fold in folds.iter() {
            let [training, validation] = [fold.training, fold.validation].map(|side| side.to_vec());
            assert!(training.iter().all(|&a| validation.iter().all(|&b| self.1(rows.id(a), rows.id(b)))));
        }
        Ok(folds)
    }
}

#[test]
fn no_inner_fold_splits_a_group() {
    let x = [0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0, 5.0, 5.0];
    let data = Dataset::classification(crate::common::column(&x), [0, 0, 1, 1].repeat(3)).unwrap();
    let data = data.with_groups(x.map(|x| x as u8)).unwrap();
    let inner = ModelSelector::new(Accuracy)
        .candidate(Knn::new(1))
        .cross_validator(Checked(KFold::new(3), |a, b| a / 2 != b / 2));
    assert_eq!(cross_validate(inner, &data, LeaveOneGroupOut, Accuracy).unwrap().validation_score(), 0.0);
}

#[test]
fn time_and_bootstrap_copies_reach_the_inner_folds() {
    let inner = ModelSelector::new(MeanSquaredError).candidate(Linear::new());
    let timed = noisy_line(60, 1.0, 1).with_times((0..60).rev()).unwrap();
    let in_time = inner.clone().cross_validator(Checked(TimeWindows::expanding(2), |a, b| a > b));
    cross_validate(in_time, &timed, TimeWindows::expanding(3), MeanSquaredError).unwrap();
    let without_copies = inner.cross_validator(Checked(KFold::new(3), |a, b| a != b));
    cross_validate(without_copies, &noisy_line(60, 1.0, 1), Bootstrap::new(3), MeanSquaredError).unwrap();
}

#[test]
fn nesting_equals_selecting_by_hand_on_each_fold() {
    let (data, outer) = (noisy_line(45, 1.0, 3), KFold::new(3).seed(4));
    let inner =
        ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=4)).candidates(Knn::neighbors([3, 9]));
    let mut squares = 0.0;
    for fold in outer.folds(data.structure()).unwrap().iter() {
        let axis = heldout::ndarray::Axis(0);
        let pick = |rows: Vec<usize>| (data.x().select(axis, &rows), data.y().select(axis, &rows));
        let ((x, y), (new_x, new_y)) = (pick(fold.training.to_vec()), pick(fold.validation.to_vec()));
        let selection = inner.select(&Dataset::regression(x, y).unwrap()).unwrap();
        squares += (selection.model().predict(&new_x).unwrap() - new_y).pow2().sum();
    }
    let nested = cross_validate(inner, &data, outer, MeanSquaredError).unwrap();
    approx::assert_relative_eq!(nested.validation_score(), squares / 45.0, max_relative = 1e-12);
}
