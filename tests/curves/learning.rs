use std::sync::Mutex;

use heldout::model::FnModel;

use super::*;

#[test]
fn a_validation_curve_runs_from_simple_to_complex() {
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).candidates(Knn::neighbors([1, 30, 5]));
    let curves = selector.select(&noisy_line(200, 1.0, 1)).unwrap().validation_curves();
    assert_eq!(curves.len(), 1);
    let training = Vec::from_iter(curves[0].points.iter().map(|point| point.training.unwrap()));
    assert!(training[0] > training[1] && training[2] == 0.0, "{}", curves[0]);
    assert_eq!(curves[0].points.iter().filter(|point| point.is_chosen).count(), 1);
}

#[test]
fn a_learning_curve_ends_at_the_validation_score_and_keeps_failures() {
    let selection = only(Knn::new(30), &noisy_line(100, 3.0, 1));
    let curve = selection.learning_curve(4).unwrap();
    assert_eq!(Vec::from_iter(curve.points.iter().map(|point| point.rows)), [20.0, 40.0, 60.0, 80.0]);
    assert!(curve.points[0].validation.is_err() && curve.to_string().contains("On 20 rows: "), "{curve}");
    let score = |point: usize| curve.points[point].validation.clone().unwrap();
    approx::assert_relative_eq!(score(3), selection.best().validation_score(), max_relative = 1e-12);
    assert!(score(1) > score(3));
    let refusal = selection.learning_curve(1).unwrap_err();
    assert!(matches!(refusal, heldout::Error::OutOfRange(_)) && refusal.to_string().contains("from 2 to 1,000"));
}

/// The rows of each fit behind a learning curve of two points.
fn training_sets(data: Dataset<Regression>) -> Vec<Vec<usize>> {
    let seen = Mutex::new(Vec::new());
    let record = |rows: &Rows<Regression>| {
        seen.lock().unwrap().push(rows.ids().to_vec());
        Ok(())
    };
    let spy = FnModel::regression("Spy", record, |(), rows| Ok(Predictions::new(vec![0.0; rows.len()])));
    let selection = ModelSelector::new(MeanSquaredError).candidate(spy).sequential().select(&data).unwrap();
    seen.lock().unwrap().clear();
    selection.learning_curve(2).unwrap();
    seen.lock().unwrap().clone()
}

#[test]
fn smaller_training_sets_are_whole_groups() {
    let sets = training_sets(noisy_line(60, 1.0, 1).with_groups((0..60).map(|row| row / 3)).unwrap());
    assert_eq!(sets[0].len(), 24);
    assert!(sets.iter().all(|rows| rows.chunks(3).all(|group| group[0] % 3 == 0 && group[2] == group[0] + 2)));
}

#[test]
fn smaller_training_sets_are_the_latest_rows() {
    let sets = training_sets(noisy_line(60, 1.0, 1).with_times(0..60).unwrap());
    assert_eq!(sets[..5], [5..10, 10..20, 15..30, 20..40, 25..50].map(Vec::from_iter));
}
