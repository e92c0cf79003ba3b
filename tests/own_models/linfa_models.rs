use approx::assert_relative_eq;
use heldout::model::Adapter;
use heldout::prelude::*;
use linfa::DatasetBase;
use linfa::traits::{Fit, Predict, PredictInplace};
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use linfa_ndarray::{Array1, Array2};
use linfa_trees::DecisionTree;

use crate::common::column;
use crate::own_models::by_hand::Table;

fn records(table: &Table) -> Array2<f64> {
    Array2::from_shape_fn(table.x.dim(), |cell| table.x[cell])
}

fn labelled(table: &Table) -> DatasetBase<Array2<f64>, Array1<usize>> {
    DatasetBase::new(records(table), table.y.iter().map(|&y| y as usize).collect())
}

#[test]
fn binary_probabilities_follow_the_class_that_linfa_reports_on() -> heldout::Result<()> {
    let iris = Table::read("iris.csv");
    let mut table = iris.pick(|row| row >= 50);
    table.y.iter_mut().for_each(|y| *y -= 1.0);
    let positives = std::cell::RefCell::new(Vec::new());
    let expected = table.mean_loss(|training, validation| {
        let model = LogisticRegression::default().fit(&labelled(training)).unwrap();
        let positive = model.labels().pos.class as f64;
        positives.borrow_mut().push(positive);
        let probabilities = model.predict_probabilities(&records(validation));
        probabilities
            .iter()
            .zip(&validation.y)
            .map(|(&p, &y)| -(if y == positive { p } else { 1.0 - p }).ln())
            .collect()
    });
    assert!(positives.borrow().contains(&0.0) && positives.borrow().contains(&1.0), "the majority must change sides");
    let model = Adapter::linfa_classifier("Logistic", LogisticRegression::default())
        .binary_probabilities(|model, x| model.predict_probabilities(x));
    let scored = cross_validate(model, &table.classes(), table.folds(), LogLoss)?;
    assert_relative_eq!(scored.validation_score(), expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn multinomial_log_loss_equals_linfa_by_hand() -> heldout::Result<()> {
    let table = Table::read("iris.csv");
    let expected = table.mean_loss(|training, validation| {
        let model = MultiLogisticRegression::default().fit(&labelled(training)).unwrap();
        let probabilities = model.predict_probabilities(&records(validation));
        validation.y.iter().enumerate().map(|(row, &y)| -probabilities[[row, y as usize]].ln()).collect()
    });
    let model = Adapter::linfa_classifier("Logistic", MultiLogisticRegression::default())
        .probabilities(|model, x| model.predict_probabilities(x));
    let scored = cross_validate(model, &table.classes(), table.folds(), LogLoss)?;
    assert_relative_eq!(scored.validation_score(), expected, max_relative = 1e-12);
    Ok(())
}

#[test]
fn tree_accuracy_equals_linfa_by_hand_and_the_tree_comes_back() -> heldout::Result<()> {
    let (table, parameters) = (Table::read("breast_cancer.csv"), DecisionTree::params().max_depth(Some(1)));
    let expected = table.mean_loss(|training, validation| {
        let predicted: Array1<usize> = parameters.fit(&labelled(training)).unwrap().predict(&records(validation));
        predicted.iter().zip(&validation.y).map(|(&class, &y)| f64::from(class as f64 == y)).collect()
    });
    let selector = ModelSelector::new(Accuracy).cross_validator(table.folds());
    let selection = selector.candidate(Adapter::linfa_classifier("Tree", parameters)).select(&table.classes())?;
    assert_relative_eq!(selection.best().validation_score(), expected, max_relative = 1e-12);
    assert_eq!(selection.model().downcast_ref::<DecisionTree<f64, usize>>().unwrap().max_depth(), 1);
    Ok(())
}

/// A linfa regressor that predicts the weighted mean target.
struct Mean(f64);

impl Fit<Array2<f64>, Array1<f64>, linfa::Error> for Mean {
    type Object = Mean;

    fn fit(&self, data: &DatasetBase<Array2<f64>, Array1<f64>>) -> Result<Mean, linfa::Error> {
        let weights = data.weights.mapv(f64::from);
        Ok(Mean(weights.dot(&data.targets) / weights.sum()))
    }
}

impl PredictInplace<Array2<f64>, Array1<f64>> for Mean {
    fn predict_inplace(&self, _: &Array2<f64>, y: &mut Array1<f64>) {
        y.fill(self.0);
    }

    fn default_target(&self, x: &Array2<f64>) -> Array1<f64> {
        Array1::zeros(x.nrows())
    }
}

#[test]
fn a_regressor_gets_weights_of_any_magnitude_if_it_says_it_uses_them() -> heldout::Result<()> {
    let data = Dataset::regression(column(&[0.0; 3]), vec![0.0, 8.0, 4.0])?.with_weights(vec![3e-60, 1e-60, 1e-60])?;
    let score = |description| {
        cross_validate(Adapter::linfa_regressor(description, Mean(0.0)), &data, LeaveOneOut, MeanSquaredError)
    };
    assert_eq!(score(Description::new("Mean").uses_weights())?.out_of_fold()?.predicted.to_vec(), [6.0, 1.0, 2.0]);
    assert!(score(Description::new("Mean")).unwrap_err().to_string().contains("would ignore"));
    Ok(())
}
