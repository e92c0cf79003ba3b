use approx::assert_relative_eq;
use heldout::metric::BrierScore;
use heldout::model::{Adapter, Unweighted};
use heldout::ndarray::array;
use heldout::prelude::*;
use smartcore::ensemble::extra_trees_regressor::{ExtraTreesRegressor, ExtraTreesRegressorParameters};
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};
use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::svm::Kernels;
use smartcore::svm::svc::{MultiClassSVC, SVC, SVCParameters};
use smartcore::svm::svr::{SVR, SVRParameters};
use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};
use smartcore::tree::decision_tree_regressor::{DecisionTreeRegressor, DecisionTreeRegressorParameters};
use smartcore::xgboost::{XGRegressor, XGRegressorParameters};

use crate::common::column;
use crate::own_models::by_hand::{Table, label};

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
        assert!(probabilities.iterator(0).all(|&p| p == 0.0 || p == 1.0), "the docs of `Adapter` say so");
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

#[test]
fn neighbour_probabilities_equal_smartcore_by_hand() -> heldout::Result<()> {
    let (table, parameters) = (Table::read("iris.csv"), KNNClassifierParameters::default().with_k(9));
    let neighbours = Adapter::smartcore_classifier("Knn", KNNClassifier::fit, parameters.clone())
        .probabilities(KNNClassifier::predict_proba);
    let found = cross_validate(neighbours, &table.classes(), table.folds(), LogLoss)?.out_of_fold()?;
    for (class, found) in found.probabilities.unwrap().columns().into_iter().enumerate() {
        let expected = table.out_of_fold(|training, validation| {
            let model = KNNClassifier::fit(&matrix(training), &labels(training), parameters.clone()).unwrap();
            model.predict_proba(&matrix(validation)).unwrap().iter().map(|row| row[class]).collect()
        });
        assert_eq!(found.to_vec(), expected);
    }
    Ok(())
}

fn predicted<M>(model: M, table: &Table, data: &Dataset<Regression>) -> heldout::Result<Vec<f64>>
where
    M: Model<Regression, Fitted: Send + Sync> + Send + Sync,
{
    Ok(cross_validate(model, data, table.folds(), MeanSquaredError)?.out_of_fold()?.predicted.to_vec())
}

#[test]
fn boosting_equals_smartcore_by_hand() -> heldout::Result<()> {
    let table = Table::read("diabetes_raw.csv");
    let parameters = XGRegressorParameters::default().with_n_estimators(5).with_max_depth(2).with_subsample(0.5);
    let expected = table.out_of_fold(|training, validation| {
        let model = XGRegressor::fit(&matrix(training), &training.y, parameters.clone()).unwrap();
        model.predict(&matrix(validation)).unwrap()
    });
    let boosting = Adapter::smartcore_regressor("Boosting", XGRegressor::fit, parameters);
    assert_eq!(predicted(boosting, &table, &table.values())?, expected);
    Ok(())
}

#[test]
fn weighted_regressors_equal_smartcore_by_hand_with_weights_and_without() -> heldout::Result<()> {
    let table = Table::read("diabetes_raw.csv");
    let weighted = table.values().with_weights(table.weights())?;
    macro_rules! check {
        ($model:ident, $parameters:expr) => {
            let with = table.out_of_fold(|training, validation| {
                let model = $model::fit_with_weights(&matrix(training), &training.y, &training.weights(), $parameters);
                model.unwrap().predict(&matrix(validation)).unwrap()
            });
            let without = table.out_of_fold(|training, validation| {
                $model::fit(&matrix(training), &training.y, $parameters).unwrap().predict(&matrix(validation)).unwrap()
            });
            assert_ne!(with, without);
            let model = Adapter::smartcore_weighted_regressor("Model", $model::fit_with_weights, $parameters);
            assert_eq!(predicted(model.clone(), &table, &weighted)?, with);
            assert_eq!(predicted(model, &table, &table.values())?, without);
        };
    }
    check!(DecisionTreeRegressor, DecisionTreeRegressorParameters::default().with_max_depth(3));
    check!(RandomForestRegressor, RandomForestRegressorParameters::default().with_n_trees(3));
    check!(ExtraTreesRegressor, ExtraTreesRegressorParameters::default().with_n_trees(3));
    Ok(())
}

#[test]
fn a_plain_fit_refuses_weights_whatever_the_description_says() -> heldout::Result<()> {
    let table = Table::read("diabetes_raw.csv");
    let weighted = table.values().with_weights(table.weights())?;
    let tree = |description| Adapter::smartcore_regressor(description, DecisionTreeRegressor::fit, Default::default());
    let (silent, claiming) = (tree(Description::new("Tree")), tree(Description::new("Tree").uses_weights()));
    assert!(predicted(silent.clone(), &table, &weighted).unwrap_err().to_string().contains("would ignore"));
    assert!(predicted(claiming, &table, &weighted).unwrap_err().to_string().contains("cannot pass on"));
    assert_eq!(predicted(Unweighted(silent.clone()), &table, &weighted)?, predicted(silent, &table, &table.values())?);
    Ok(())
}

#[test]
fn svr_equals_smartcore_by_hand() -> heldout::Result<()> {
    let table = Table::read("iris.csv");
    let parameters = || SVRParameters::default().with_kernel(Kernels::rbf().with_gamma(0.25));
    let expected = table.out_of_fold(|training, validation| {
        SVR::fit(&matrix(training), &training.y, &parameters()).unwrap().predict(&matrix(validation)).unwrap()
    });
    assert_eq!(predicted(Adapter::smartcore_svr("SVR", parameters), &table, &table.values())?, expected);
    let error = predicted(Adapter::smartcore_svr("SVR", SVRParameters::default), &table, &table.values());
    assert!(error.unwrap_err().to_string().contains("with_kernel"));
    Ok(())
}

#[test]
fn svc_equals_smartcore_by_hand_for_two_classes_and_for_three() -> heldout::Result<()> {
    let parameters = || SVCParameters::default().with_kernel(Kernels::rbf().with_gamma(0.25));
    for (table, classes) in [(Table::two_irises(), 2), (Table::read("iris.csv"), 3)] {
        let (x, y, own) = (matrix(&table), Vec::from_iter(table.y.iter().map(|&y| y as u32)), parameters());
        let expected = match classes {
            2 => SVC::fit(&x, &y, &own).unwrap().predict(&x).unwrap(),
            _ => MultiClassSVC::fit(&x, &y, &own).unwrap().predict(&x).unwrap(),
        };
        let selector = ModelSelector::new(Accuracy).cross_validator(table.folds());
        let selection = selector.local_candidate(Adapter::smartcore_svc("SVC", parameters)).select(&table.classes())?;
        assert_eq!(selection.model().predict(&table.x)?.to_vec(), Vec::from_iter(expected.iter().map(label)));
        assert!(selection.best().validation_score() > 0.9);
    }
    Ok(())
}
