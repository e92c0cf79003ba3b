use heldout::model::{ClassWeighted, Resampled, Unweighted};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::preprocess::spy::{Seen, Spy};

/// Rows 0 to 2 are rare, and the other 17 common.
fn uneven() -> Dataset<Classification, &'static str> {
    let labels = (0..20).map(|row| if row < 3 { "rare" } else { "common" });
    Dataset::classification(Array2::<f64>::zeros((20, 1)), labels).unwrap()
}

fn seen_by<M: Model<Classification>>(data: &Dataset<Classification, &str>, wrap: impl Fn(Spy) -> M) -> Seen {
    let spy = Spy::default();
    wrap(spy.clone()).fit(&data.rows()).unwrap();
    spy.fits().remove(0)
}

#[test]
fn balanced_weights_give_each_class_the_same_total() {
    let weights = seen_by(&uneven(), ClassWeighted::balanced).weights.unwrap();
    assert_eq!((weights[0], weights[19]), (20.0 / 6.0, 20.0 / 34.0));
    let weighted = uneven().with_weights(Vec::from_iter((1..=20).map(f64::from))).unwrap();
    let weights = seen_by(&weighted, ClassWeighted::balanced).weights.unwrap();
    assert_eq!(weights[..3], [17.5, 35.0, 52.5]);
    approx::assert_relative_eq!(weights[3..].iter().sum::<f64>(), 105.0, max_relative = 1e-14);
}

#[test]
fn class_weights_reach_the_fit_and_not_the_score() {
    let model = ClassWeighted::new(Constant, [("rare", 100.0)]);
    assert_eq!(model.describe().to_string(), "Constant(weight of rare=100)");
    let score = cross_validate(model, &uneven(), KFold::new(3), Accuracy).unwrap().validation_score();
    approx::assert_relative_eq!(score, 3.0 / 20.0, max_relative = 1e-14);
}

#[test]
fn resampling_evens_the_classes_as_far_as_asked() {
    let sizes = |seen: Seen| {
        assert!(seen.ids.is_sorted());
        let rare = seen.ids.iter().filter(|&&id| id < 3).count();
        (rare, seen.ids.len() - rare)
    };
    assert_eq!(sizes(seen_by(&uneven(), Resampled::down)), (3, 3));
    assert_eq!(sizes(seen_by(&uneven(), |spy| Resampled::down(spy).ratio(0.5))), (3, 6));
    assert_eq!(sizes(seen_by(&uneven(), |spy| Resampled::up(spy).ratio(0.1))), (3, 17));
    let up = seen_by(&uneven(), Resampled::up);
    assert!((0..3).all(|id| (5..=6).contains(&up.ids.iter().filter(|&&copy| copy == id).count())));
    assert_eq!(sizes(up), (17, 17));
}

#[test]
fn copies_stay_out_of_the_validation_rows() {
    let spy = Spy::default();
    let scored = cross_validate(Resampled::up(spy.clone()), &uneven(), KFold::new(3), Accuracy).unwrap();
    assert_eq!(scored.out_of_fold().unwrap().predicted.len(), 20);
    let mut fitted: Vec<Vec<usize>> = spy.fits().into_iter().map(|seen| seen.ids).collect();
    fitted.iter_mut().for_each(Vec::dedup);
    for fold in KFold::new(3).folds(uneven().structure()).unwrap().iter() {
        assert!(fitted.contains(&fold.training.to_vec()));
    }
}

#[test]
fn unweighted_hides_the_weights_from_the_fit() {
    assert_eq!(seen_by(&uneven().with_weights(vec![2.0; 20]).unwrap(), Unweighted).weights, None);
}

#[test]
fn bad_settings_are_errors_that_name_them() {
    struct Deaf;
    impl Model<Classification> for Deaf {
        type Fitted = heldout::model::FittedConstant;
        fn describe(&self) -> Description {
            Description::new("Deaf")
        }
        fn fit(&self, rows: &Rows<Classification>) -> heldout::Result<Self::Fitted> {
            Constant.fit(rows)
        }
    }
    let rows = uneven().rows();
    for (result, expected) in [
        (ClassWeighted::balanced(Deaf).fit(&rows), "would ignore"),
        (ClassWeighted::new(Constant, [("rar", 2.0)]).fit(&rows), "\"rar\""),
        (ClassWeighted::new(Constant, [("rare", -2.0)]).fit(&rows), "a class weight is -2"),
        (ClassWeighted::new(Constant, [("rare", 0.0), ("common", 0.0)]).fit(&rows), "add up to 0"),
        (Resampled::down(Constant).ratio(0.0).fit(&rows), "the class ratio is 0"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
