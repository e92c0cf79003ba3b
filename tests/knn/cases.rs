//! Small inputs with answers worked out by hand.

use approx::assert_relative_eq;
use heldout::Error;
use heldout::error::ModelError;
use heldout::model::FittedKnn;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::column;

fn regress(model: Knn, x: &[f64], y: &[f64], at: &[f64]) -> Vec<f64> {
    let fitted = model.fit(&Dataset::regression(column(x), y.to_vec()).unwrap().rows()).unwrap();
    let queries = Dataset::regression(column(at), vec![0.0; at.len()]).unwrap().rows();
    Predictor::<Regression>::predict(&fitted, &queries.inputs()).unwrap().values().to_vec()
}

fn classify(k: usize, x: &[f64], labels: &[&'static str], at: f64) -> &'static str {
    let data = Dataset::classification(column(x), labels.to_vec()).unwrap();
    let selector = ModelSelector::new(Accuracy).cross_validator(LeaveOneOut).candidate(Knn::new(k));
    selector.select(&data).unwrap().model().predict(&array![[at]]).unwrap()[0]
}

#[test]
fn a_large_offset_loses_no_neighbour() {
    let (x, y) = ([1.7e9, 1.7e9 + 1.0, 1.7e9 + 3.0], [0.0, 10.0, 30.0]);
    assert_eq!(regress(Knn::new(1), &x, &y, &x), y);
    assert_eq!(regress(Knn::new(1).unscaled(), &x, &y, &x), y);
}

#[test]
fn extreme_units_lose_no_neighbour() {
    for unit in [1e-300, 1e300] {
        let (x, y) = ([0.0, unit, 3.0 * unit], [0.0, 10.0, 30.0]);
        for model in [Knn::new(1), Knn::new(1).unscaled()] {
            assert_eq!(regress(model, &x, &y, &[0.4 * unit, 1.9 * unit, 2.1 * unit]), y);
        }
    }
}

#[test]
fn rows_tied_at_the_last_place_share_it() {
    assert_eq!(regress(Knn::new(1), &[-1.0, 1.0], &[0.0, 10.0], &[0.0]), [5.0]);
    assert_eq!(regress(Knn::new(1), &[1.0, -1.0], &[10.0, 0.0], &[0.0]), [5.0]);
    // (8 + (0 + 4) / 2) / 2
    assert_eq!(regress(Knn::new(2), &[0.0, -1.0, 1.0], &[8.0, 0.0, 4.0], &[0.0]), [5.0]);
}

#[test]
fn rounding_breaks_no_tie() {
    assert_eq!(regress(Knn::new(1), &[0.0, 2.0, 7.0], &[0.0, 10.0, 99.0], &[1.0]), [5.0]);
    assert_eq!(regress(Knn::new(1), &[0.1, 0.3, 0.8], &[0.0, 10.0, 99.0], &[0.2]), [5.0]);
}

#[test]
fn a_tied_vote_goes_to_the_nearer_class_whatever_its_name() {
    assert_eq!(classify(2, &[1.0, 2.0, 9.0], &["a", "b", "a"], 0.0), "a");
    assert_eq!(classify(2, &[1.0, 2.0, 9.0], &["b", "a", "a"], 0.0), "b");
}

#[test]
fn a_vote_tied_in_distance_too_goes_to_the_first_label() {
    assert_eq!(classify(2, &[-1.0, 1.0, 9.0], &["a", "b", "b"], 0.0), "a");
    assert_eq!(classify(2, &[-1.0, 1.0, 9.0], &["b", "a", "b"], 0.0), "a");
}

#[test]
fn distance_weights_favour_near_rows_and_an_exact_match_decides() {
    let predicted = regress(Knn::new(2).distance_weighted(), &[0.0, 4.0], &[0.0, 8.0], &[1.0, 4.0]);
    assert_relative_eq!(&predicted[..], &[2.0, 8.0][..], max_relative = 1e-15);
}

#[test]
fn leaving_out_whole_groups_takes_away_the_twins() {
    let x: Vec<f64> = (0..12).map(|row| f64::from(row / 2)).collect();
    let data = Dataset::classification(column(&x), [0, 0, 1, 1].repeat(3)).unwrap();
    assert_eq!(cross_validate(Knn::new(1), &data, LeaveOneOut, Accuracy).unwrap().validation_score(), 1.0);
    let grouped = data.with_groups((0..12).map(|row| row / 2)).unwrap();
    assert_eq!(
        cross_validate(Knn::new(1), &grouped, heldout::split::LeaveOneGroupOut, Accuracy).unwrap().validation_score(),
        0.0
    );
}

#[test]
fn equal_rows_all_share_the_vote() {
    let (rows, total) = (100_000, 100_000.0 * 99_999.0 / 2.0);
    for width in [0, 3] {
        let data = Dataset::regression(Array2::<f64>::ones((rows, width)), Vec::from_iter((0..100_000).map(f64::from)));
        let scored = cross_validate(Knn::new(3), &data.unwrap(), LeaveOneOut, MeanSquaredError).unwrap();
        let predicted = scored.out_of_fold().unwrap().predicted;
        assert_eq!((predicted[0], predicted[70_000]), (total / 99_999.0, (total - 70_000.0) / 99_999.0));
    }
}

#[test]
fn an_impossible_k_fails_alone() {
    let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0]), vec![1.0, 2.0, 3.0, 4.0]).unwrap();
    let selector =
        ModelSelector::new(MeanSquaredError).training_scores(false).candidates(Knn::neighbors([0, 1, usize::MAX]));
    for (selector, rows) in
        [(selector.clone().cross_validator(LeaveOneOut), 3), (selector.cross_validator(KFold::new(2)), 2)]
    {
        let selection = selector.select(&data).unwrap();
        assert_eq!(selection.best().name(), "Knn(k=1)");
        let [zero, huge] = selection.failures() else { panic!("{:?}", selection.failures()) };
        assert_eq!(zero.cause().to_string(), "k is 0; it must be at least 1");
        assert!(matches!(huge.cause(), Error::Model(ModelError::TooFewRows { found, .. }) if *found == rows));
    }
}

#[test]
fn the_winner_shows_its_k_and_scales() {
    let data = Dataset::regression(array![[0.0, 5.0], [8.0, 5.0]], vec![1.0, 2.0]).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(Knn::new(1));
    let selection = selector.select(&data).unwrap();
    let fitted = selection.model().downcast_ref::<FittedKnn>().unwrap();
    assert_eq!((fitted.k(), fitted.scales()), (1, vec![0.25, 0.0]));
    assert!(selection.model().predict(&Array2::zeros((0, 2))).unwrap().is_empty());
}
