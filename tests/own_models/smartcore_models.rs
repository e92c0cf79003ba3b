use approx::assert_relative_eq;
use heldout::metric::BrierScore;
use heldout::model::Adapter;
use heldout::ndarray::array;
use heldout::prelude::*;
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};
use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};

use crate::common::column;
use crate::own_models::by_hand::Table;

fn matrix(table: &Table) -> DenseMatrix<f64> {
    DenseMatrix::from_2d_vec(&table.x.rows().into_iter().map(|row| row.to_vec()).collect()).unwrap()
}

fn labels(table: &Table) -> Vec<i32> {
    table.y.iter().map(|&y| y as i32).collect()
}

#[test]
fn forest_accuracy_equals_smartcore_by_hand() -> heldout::Result<()> {
    let (table, parameters) =
        (Table::read("breast_cancer.csv"), RandomForestClassifierParameters::default().with_n_trees(5));
    let expected = table.mean_loss(|training, validation| {
        let forest = RandomForestClassifier::fit(&matrix(training), &labels(training), parameters.clone()).unwrap();
        let predicted = forest.predict(&matrix(validation)).unwrap();
        predicted.iter().zip(labels(validation)).map(|(&class, y)| f64::from(class == y)).collect()
    });
    let forest = Adapter::smartcore_classifier("Forest", RandomForestClassifier::fit, parameters);
    let scored = cross_validate(forest, &table.classes(), table.folds(), Accuracy)?;
    assert_relative_eq!(scored.validation_score(), expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn forest_squared_error_equals_smartcore_by_hand() -> heldout::Result<()> {
    let (table, parameters) =
        (Table::read("diabetes_raw.csv"), RandomForestRegressorParameters::default().with_n_trees(5));
    let expected = table.mean_loss(|training, validation| {
        let forest = RandomForestRegressor::fit(&matrix(training), &training.y, parameters.clone()).unwrap();
        let predicted = forest.predict(&matrix(validation)).unwrap();
        predicted.iter().zip(&validation.y).map(|(predicted, y)| (predicted - y).powi(2)).collect()
    });
    let forest = Adapter::smartcore_regressor("Forest", RandomForestRegressor::fit, parameters);
    let scored = cross_validate(forest, &table.values(), table.folds(), MeanSquaredError)?;
    assert_relative_eq!(scored.validation_score(), expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn tree_brier_score_equals_smartcore_by_hand() -> heldout::Result<()> {
    let (table, parameters) =
        (Table::read("breast_cancer.csv"), DecisionTreeClassifierParameters::default().with_max_depth(1));
    let expected = table.mean_loss(|training, validation| {
        let tree = DecisionTreeClassifier::fit(&matrix(training), &labels(training), parameters.clone()).unwrap();
        let probabilities = tree.predict_proba(&matrix(validation)).unwrap();
        validation.y.iter().enumerate().map(|(row, &y)| (probabilities.get((row, 1)) - y).powi(2)).collect()
    });
    let tree = Adapter::smartcore_classifier("Tree", DecisionTreeClassifier::fit, parameters)
        .probabilities(DecisionTreeClassifier::predict_proba);
    let scored = cross_validate(tree, &table.classes(), table.folds(), BrierScore)?;
    assert_relative_eq!(scored.validation_score(), expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn a_class_absent_from_training_keeps_its_column() -> heldout::Result<()> {
    let data =
        Dataset::classification(column(&[0.0, 1.0, 10.0, 11.0, 0.5, 10.5, 12.0]), ["a", "a", "c", "c", "a", "c", "b"])?;
    let neighbours =
        Adapter::smartcore_classifier("Knn", KNNClassifier::fit, KNNClassifierParameters::default().with_k(2))
            .probabilities(KNNClassifier::predict_proba);
    let out_of_fold =
        cross_validate(neighbours, &data, Predefined::new(vec![0, 0, 0, 0, 1, 1, 1]), Accuracy)?.out_of_fold()?;
    assert_eq!(out_of_fold.predicted[6], "c");
    assert_eq!(out_of_fold.probabilities.unwrap().row(6), array![0.0, 0.0, 1.0]);
    Ok(())
}
