use heldout::data::Task;
use heldout::model::{FittedKnn, FittedLinear, FittedLogistic, FittedModel, FittedScale, FittedTree};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::common::{Draws, column, seeded};
use crate::saving::zoo::*;

fn bits<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<u64> {
    values.into_iter().map(|value| value.to_bits()).collect()
}

fn reload(model: &Regressor) -> Regressor {
    FittedModel::from_bytes(&model.to_bytes().unwrap()).unwrap()
}

fn assert_same_outline<T: Task, L: Serialize>(saved: &FittedModel<T, L>, loaded: &FittedModel<T, L>) {
    assert_eq!((saved.description(), saved.schema()), (loaded.description(), loaded.schema()));
    assert_eq!(saved.transformed_columns(), loaded.transformed_columns());
    assert_eq!(saved.step::<FittedScale>(), loaded.step::<FittedScale>());
    let rules = |model: &FittedModel<T, L>| {
        model.downcast_ref().map(|tree: &FittedTree| (tree.to_string(), tree.importances()))
    };
    assert_eq!(rules(saved), rules(loaded));
    let scales = |model: &FittedModel<T, L>| model.downcast_ref().map(FittedKnn::scales);
    assert_eq!(scales(saved), scales(loaded));
    assert_eq!(saved.to_bytes().unwrap(), loaded.to_bytes().unwrap());
}

const RECORD: [(&str, &str); 4] =
    [("sex", "NA"), ("island", "Dream"), ("flipper_length_mm", "190"), ("bill_length_mm", "")];

#[test]
fn regressors_predict_the_same_bits_after_loading() {
    let all = penguins(1);
    for (name, saved) in regressors() {
        let loaded = reload(&saved);
        assert_eq!(bits(&saved.predict_csv(&all).unwrap()), bits(&loaded.predict_csv(&all).unwrap()), "{name}");
        assert_eq!(saved.predict_record(RECORD).unwrap(), loaded.predict_record(RECORD).unwrap(), "{name}");
        assert_same_outline(&saved, &loaded);
        let summary = |fit: &FittedLinear| {
            (fit.terms(), bits(fit.coefficients()), fit.intercept(), fit.penalty(), fit.loss_history().to_vec())
        };
        assert_eq!(saved.downcast_ref().map(summary), loaded.downcast_ref().map(summary), "{name}");
    }
}

#[test]
fn classifiers_give_the_same_labels_and_probabilities_after_loading() {
    let x = species().schema().encode_csv(&penguins(1)).unwrap();
    for (name, saved) in classifiers() {
        let loaded = Classifier::from_bytes(&saved.to_bytes().unwrap()).unwrap();
        let answers = |model: &Classifier| {
            (
                model.predict(&x).unwrap(),
                bits(&model.predict_probabilities(&x).unwrap()),
                model.predict_record(RECORD).unwrap(),
            )
        };
        assert_eq!(answers(&saved), answers(&loaded), "{name}");
        assert_eq!(loaded.classes(), ["Adelie", "Chinstrap", "Gentoo"]);
        assert_eq!(saved.downcast_ref::<FittedLogistic>(), loaded.downcast_ref(), "{name}");
        assert_same_outline(&saved, &loaded);
    }
}

#[test]
fn a_linear_model_keeps_its_refined_coefficients_and_none_of_its_rows() {
    let saved_on = |rows: i32| {
        let x: Vec<f64> = (0..rows).map(|row| f64::from(2000 + row)).collect();
        let data = Dataset::regression(column(&x), Vec::from_iter(x.iter().map(|x| (x - 2005.0).powi(3)))).unwrap();
        winner(by_error().candidate(Polynomial::new(3)), &data)
    };
    let loaded = reload(&saved_on(11));
    let fit: &FittedLinear = loaded.downcast_ref().unwrap();
    assert_eq!((fit.intercept(), fit.coefficients()), (-8_060_150_125.0, &[12_060_075.0, -6015.0, 1.0][..]));
    assert!(saved_on(5000).to_bytes().unwrap().len() < 1500);
}

#[test]
fn labels_come_back_in_their_own_type() {
    #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    enum Risk {
        Low,
        High(u8),
    }
    fn saved<L: heldout::data::Label + Serialize>(low: L, high: L) -> Vec<u8> {
        let labels = [low.clone(), low.clone(), low, high.clone(), high.clone(), high];
        let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0]), labels).unwrap();
        winner(by_accuracy().candidate(Knn::new(1)), &data).to_bytes().unwrap()
    }
    fn predictions<L: heldout::data::Label + serde::de::DeserializeOwned>(file: Vec<u8>) -> Vec<L> {
        FittedModel::<Classification, L>::from_bytes(&file).unwrap().predict(&array![[1.0], [11.0]]).unwrap().to_vec()
    }
    assert_eq!(predictions::<Risk>(saved(Risk::Low, Risk::High(3))), [Risk::Low, Risk::High(3)]);
    assert_eq!(predictions::<bool>(saved(true, false)), [true, false]);
    assert_eq!(predictions::<u64>(saved(u64::MAX, 0)), [u64::MAX, 0]);
    assert_eq!(predictions::<i64>(saved(4_i8, -2)), [4, -2]);
    assert_eq!(predictions::<String>(saved("a\n\"b\"", "é")), ["a\n\"b\"", "é"]);
}

#[test]
fn a_model_refitted_on_all_rows_saves_as_refitted() {
    let (selection, test) = by_error().candidate(Knn::new(3)).run(masses()).unwrap();
    let refitted = test.evaluate(&selection).unwrap().refit_on_all_rows().unwrap();
    let predict = |model: &Regressor| model.predict_csv(&penguins(1)).unwrap();
    assert_eq!(predict(&reload(&refitted)), predict(&refitted));
    assert_ne!(predict(&reload(&refitted)), predict(selection.model()));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn ties_weights_and_odd_units_survive(seed: u64, columns in 0..4_usize, exponent in -60..60_i32, kind in 0..5) {
        let mut draws = Draws::new(seed);
        let mut grid = |rows| Array2::from_shape_simple_fn((rows, columns), || draws.below(6) as f64 * 10_f64.powi(exponent));
        let (x, new) = (grid(300), grid(50));
        let y = Vec::from_iter((0..300).map(|_| draws.normal()));
        let weights = Vec::from_iter((0..300).map(|_| draws.below(4) as f64 / 3.0));
        let data = Dataset::regression(x, y).unwrap().with_weights(weights).unwrap();
        let selector = match kind {
            0 => by_error().candidates(Knn::neighbors(5..40)),
            1 => by_error().cross_validator(LeaveOneOut).candidate(Knn::new(7).distance_weighted()),
            2 => by_error().candidates(Tree::depths(3..8)),
            3 => by_error().candidates(Polynomial::degrees(0..4)),
            _ => by_error().candidate(Linear::new().without_intercept()),
        };
        let saved = winner(selector, &data);
        prop_assert_eq!(bits(&saved.predict(&new).unwrap()), bits(&reload(&saved).predict(&new).unwrap()));
    }
}
