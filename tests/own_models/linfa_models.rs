use approx::assert_relative_eq;
use heldout::model::{Adapter, Unweighted};
use heldout::prelude::*;
use linfa::DatasetBase;
use linfa::dataset::Pr;
use linfa::traits::{Fit, Predict, PredictInplace};
use linfa_ensemble::{AdaBoostParams, EnsembleLearner, EnsembleLearnerParams};
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use linfa_ndarray::{Array1, Array2};
use linfa_rand::SeedableRng;
use linfa_rand::rngs::StdRng;
use linfa_svm::Svm;
use linfa_trees::DecisionTree;

use crate::common::column;
use crate::own_models::by_hand::{Table, label};

fn records(table: &Table) -> Array2<f64> {
    Array2::from_shape_fn(table.x.dim(), |cell| table.x[cell])
}

fn labelled(table: &Table) -> DatasetBase<Array2<f64>, Array1<usize>> {
    DatasetBase::new(records(table), table.y.iter().map(|&y| y as usize).collect())
}

fn flagged(table: &Table) -> DatasetBase<Array2<f64>, Array1<bool>> {
    DatasetBase::new(records(table), table.y.iter().map(|&y| y == 1.0).collect())
}

#[test]
fn binary_probabilities_follow_the_class_that_linfa_reports_on() -> heldout::Result<()> {
    let table = Table::two_irises();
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

#[test]
fn svm_regression_equals_linfa_by_hand() -> heldout::Result<()> {
    let (table, parameters) = (Table::read("iris.csv"), Svm::<_, f64>::params().c_svr(2.0, None).gaussian_kernel(4.0));
    let expected = table.out_of_fold(|training, validation| {
        let svm = parameters.fit(&DatasetBase::new(records(training), Array1::from(training.y.clone()))).unwrap();
        svm.predict(&records(validation)).to_vec()
    });
    let scored = cross_validate(Adapter::linfa_regressor("SVR", parameters), &table.values(), table.folds(), RSquared)?;
    assert_eq!(scored.out_of_fold()?.predicted.to_vec(), expected);
    Ok(())
}

#[test]
fn svm_classes_equal_linfa_by_hand_and_are_not_passed_off_as_probabilities() -> heldout::Result<()> {
    // Unequal costs, so that it matters which class is `true`.
    let (table, parameters) = (Table::two_irises(), Svm::<_, bool>::params().pos_neg_weights(5.0, 0.2));
    let expected = table.out_of_fold(|training, validation| {
        let predicted: Array1<bool> = parameters.fit(&flagged(training)).unwrap().predict(&records(validation));
        predicted.into_iter().map(f64::from).collect()
    });
    let svm = Adapter::linfa_binary_classifier("SVM", parameters);
    let scored = cross_validate(svm.clone(), &table.classes(), table.folds(), Accuracy)?;
    assert_eq!(scored.out_of_fold()?.predicted.to_vec(), Vec::from_iter(expected.iter().map(label)));
    let error = cross_validate(svm, &table.classes(), table.folds(), LogLoss).unwrap_err().to_string();
    assert!(error.contains("probabilities"), "{error}");
    Ok(())
}

#[test]
fn svm_probabilities_equal_linfa_by_hand() -> heldout::Result<()> {
    let (table, parameters) = (Table::two_irises(), Svm::<_, Pr>::params().gaussian_kernel(4.0));
    let expected = table.out_of_fold(|training, validation| {
        let predicted: Array1<Pr> = parameters.fit(&flagged(training)).unwrap().predict(&records(validation));
        predicted.iter().map(|&probability| f64::from(*probability)).collect()
    });
    let svm = Adapter::linfa_binary_classifier("SVM", parameters);
    let found = cross_validate(svm, &table.classes(), table.folds(), LogLoss)?.out_of_fold()?;
    assert_eq!(found.probabilities.unwrap().column(1).to_vec(), expected);
    assert_eq!(found.predicted.to_vec(), Vec::from_iter(expected.iter().map(|p| label(&p.round()))));
    Ok(())
}

/// The last `count` rows of iris, which has 50 of each class in turn. Their schema keeps all three classes.
fn last_irises(count: usize) -> heldout::Result<Rows<Classification>> {
    let newest_first = Table::read("iris.csv").classes().with_times((0..150).rev())?;
    let (training, _) = newest_first.rows().inner_split(1.0 - count as f64 / 150.0)?;
    assert_eq!(training.ids(), Vec::from_iter(150 - count..150));
    Ok(training)
}

#[test]
fn svm_probabilities_skip_a_class_absent_from_training() -> heldout::Result<()> {
    let (iris, parameters) = (Table::read("iris.csv"), Svm::<_, Pr>::params().gaussian_kernel(4.0));
    let direct = parameters.fit(&flagged(&Table::two_irises())).unwrap();
    let expected: Array1<Pr> = direct.predict(&records(&iris));
    let fitted = Adapter::linfa_binary_classifier("SVM", parameters).fit(&last_irises(100)?)?;
    let predictions = fitted.predict(&iris.classes().rows().inputs())?;
    for (found, expected) in predictions.probabilities().unwrap().rows().into_iter().zip(expected) {
        assert_eq!(found.to_vec(), [0.0, 1.0 - f64::from(*expected), f64::from(*expected)]);
    }
    Ok(())
}

#[test]
fn a_model_of_two_classes_refuses_one_or_three() -> heldout::Result<()> {
    let iris = Table::read("iris.csv").classes();
    let svm = Adapter::linfa_binary_classifier("SVM", Svm::<_, bool>::params());
    for (rows, classes) in [(last_irises(50)?, 1), (iris.rows(), 3)] {
        let error = svm.fit(&rows).err().unwrap().to_string();
        assert_eq!(error, format!("SVM needs exactly 2 classes, and its training rows have {classes}"));
    }
    let logistic = Adapter::linfa_classifier("Logistic", LogisticRegression::default());
    assert!(logistic.fit(&iris.rows()).is_err());
    let one_column = Adapter::linfa_classifier("Logistic", MultiLogisticRegression::default())
        .binary_probabilities(|model, x| model.predict_probabilities(x).column(1).to_owned());
    let error = one_column.fit(&iris.rows())?.predict(&iris.rows().inputs()).err().unwrap().to_string();
    assert!(error.contains("2 probabilities per row where 3"), "{error}");
    Ok(())
}

#[test]
fn a_tree_weighs_rows_as_linfa_does_by_hand() -> heldout::Result<()> {
    let table = Table::two_irises();
    // Their mean is 1, so scaling leaves them as they are. One heavy row outweighs all the light ones, so no leaf ties.
    let weights = Vec::from_iter(table.y.iter().map(|&y| if y == 1.0 { 127.0 / 64.0 } else { 1.0 / 64.0 }));
    let parameters = DecisionTree::params().max_depth(Some(1));
    let by_hand = |data| -> Array1<usize> { parameters.fit(&data).unwrap().predict(&records(&table)) };
    let expected = by_hand(labelled(&table).with_weights(weights.iter().map(|&weight| weight as f32).collect()));
    assert_ne!(expected, by_hand(labelled(&table)));
    let rows = table.classes().with_weights(weights)?.rows();
    let tree = Adapter::linfa_classifier(Description::new("Tree").uses_weights(), parameters).fit(&rows)?;
    assert_eq!(tree.predict(&rows.inputs())?.values(), expected.mapv(|class| class as u32).to_vec());
    Ok(())
}

/// A linfa classifier with no ties to break: it predicts the class of the nearest of its first five rows.
#[derive(Clone, Default)]
struct Nearest(Vec<(Array1<f64>, usize)>);

impl Fit<Array2<f64>, Array1<usize>, linfa::Error> for Nearest {
    type Object = Nearest;

    fn fit(&self, data: &DatasetBase<Array2<f64>, Array1<usize>>) -> Result<Nearest, linfa::Error> {
        Ok(Nearest((0..5).map(|row| (data.records.row(row).to_owned(), data.targets[row])).collect()))
    }
}

impl PredictInplace<Array2<f64>, Array1<usize>> for Nearest {
    fn predict_inplace(&self, x: &Array2<f64>, y: &mut Array1<usize>) {
        for (row, y) in x.rows().into_iter().zip(y) {
            let distance = |known: &Array1<f64>| (known - &row).pow2().sum();
            *y = self.0.iter().min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0))).unwrap().1;
        }
    }

    fn default_target(&self, x: &Array2<f64>) -> Array1<usize> {
        Array1::zeros(x.nrows())
    }
}

#[test]
fn seeded_ensembles_equal_linfa_by_hand() -> heldout::Result<()> {
    let table = Table::two_irises();
    let rows = table.classes().rows();
    let generator = || StdRng::seed_from_u64(rows.seed());
    let codes = |classes: Array1<usize>| classes.mapv(|class| class as u32).to_vec();

    let bagging = |generator| EnsembleLearnerParams::new_fixed_rng(Nearest::default(), generator).ensemble_size(3);
    let expected = bagging(generator()).fit(&labelled(&table)).unwrap().predict(&records(&table));
    let fitted = Adapter::linfa_ensemble("Bagging", bagging).fit(&rows)?;
    assert_eq!(fitted.predict(&rows.inputs())?.values(), codes(expected));

    let boosting = |generator| AdaBoostParams::new_fixed_rng(Nearest::default(), generator).n_estimators(3);
    let expected = boosting(generator()).fit(&labelled(&table)).unwrap().predict(&records(&table));
    let fitted = Adapter::linfa_ensemble("AdaBoost", boosting).fit(&rows)?;
    assert_eq!(fitted.predict(&rows.inputs())?.values(), codes(expected));
    Ok(())
}

#[test]
fn an_ensemble_follows_the_seed_of_the_selector() -> heldout::Result<()> {
    let table = Table::two_irises();
    let drawn = |seed| -> heldout::Result<_> {
        let bagging = Adapter::linfa_ensemble("Bagging", |generator| {
            EnsembleLearnerParams::new_fixed_rng(Nearest::default(), generator)
        });
        let selection = ModelSelector::new(Accuracy).seed(seed).candidate(bagging).select(&table.classes())?;
        Ok(selection.model().downcast_ref::<EnsembleLearner<Nearest>>().unwrap().models[0].0.clone())
    };
    assert_eq!(drawn(1)?, drawn(1)?);
    assert_ne!(drawn(1)?, drawn(2)?);
    Ok(())
}

#[test]
fn ensembles_of_trees_take_the_default_generator() -> heldout::Result<()> {
    // A gap between the classes, which every sample of the rows finds.
    let x = Vec::from_iter((0..120).map(|row| f64::from(row % 2 * 1000 + row)));
    let data = Dataset::classification(column(&x), x.iter().map(|&x| x > 500.0))?;
    let forest =
        Adapter::linfa_ensemble("Forest", |_| EnsembleLearnerParams::new(DecisionTree::params()).ensemble_size(5));
    let boosted = Adapter::linfa_ensemble("AdaBoost", |_| AdaBoostParams::new(DecisionTree::params()));
    assert_eq!(cross_validate(forest, &data, KFold::new(3), Accuracy)?.validation_score(), 1.0);
    assert_eq!(cross_validate(boosted, &data, KFold::new(3), Accuracy)?.validation_score(), 1.0);
    Ok(())
}

#[test]
fn svms_and_ensembles_refuse_weights_whatever_the_description_says() -> heldout::Result<()> {
    let table = Table::two_irises();
    let (data, claim) = (table.classes().with_weights(table.weights())?, Description::new("Claim").uses_weights());
    let svm = Adapter::linfa_binary_classifier(claim.clone(), Svm::<_, bool>::params());
    let forest = Adapter::linfa_ensemble(claim, |_| EnsembleLearnerParams::new(DecisionTree::params()));
    for error in [svm.fit(&data.rows()).err(), forest.fit(&data.rows()).err()] {
        assert!(error.unwrap().to_string().contains("cannot pass on"));
    }
    let unweighted = cross_validate(Unweighted(svm.clone()), &data, table.folds(), Accuracy)?;
    let plain = cross_validate(svm, &table.classes(), table.folds(), Accuracy)?;
    assert_eq!(unweighted.out_of_fold()?.predicted, plain.out_of_fold()?.predicted);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn a_winner_saves_with_its_preprocessing_and_its_classes() -> heldout::Result<()> {
    use heldout::model::{FittedModel, Loader};

    let logistic = || {
        Adapter::linfa_classifier("Logistic", MultiLogisticRegression::default())
            .probabilities(|model, x| model.predict_probabilities(x))
    };
    let (data, _) = Csv::open(crate::common::data_file("penguins.csv"))?.classification("species")?;
    let scaled = Pipeline::new().step(Scale::standard()).then(logistic().saved_as("Logistic"));
    let selection = ModelSelector::new(LogLoss).candidate(scaled).select(&data)?;
    let loaded: FittedModel<Classification, String> =
        Loader::new().adapter("Logistic", logistic()).load_bytes(&selection.model().to_bytes()?)?;
    assert_eq!(loaded.predict_probabilities(data.x())?, selection.model().predict_probabilities(data.x())?);
    Ok(())
}
