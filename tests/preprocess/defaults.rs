//! What data read from a file gets unasked.

use heldout::model::{FittedImpute, FittedTree};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::data_file;
use crate::preprocess::spy::Spy;

fn penguins() -> Dataset<Classification, String> {
    Csv::open(data_file("penguins.csv")).unwrap().classification("species").unwrap().0
}

fn small() -> Dataset<Regression> {
    let text = "town,age,y\nEly,1,1\nAyr,3,2\nEly,NA,3\nAyr,100,4\n";
    Csv::from_reader(text.as_bytes()).unwrap().regression("y").unwrap().0
}

#[test]
fn candidates_score_as_if_imputed_and_encoded_and_keep_their_names() {
    let steps = Pipeline::new().step(Impute::median()).step(OneHot::new());
    let [by_default, spelt_out] = [
        ModelSelector::new(Accuracy).candidates(Tree::depths(1..=3)).candidates(Knn::neighbors([1, 5])),
        ModelSelector::new(Accuracy)
            .candidates(steps.then(Tree::depths(1..=3)))
            .candidates(steps.then(Knn::neighbors([1, 5]))),
    ]
    .map(|selector| selector.select(&penguins()).unwrap());
    assert_eq!(by_default.ranking().len(), 5);
    for (short, long) in by_default.ranking().iter().zip(spelt_out.ranking()) {
        assert_eq!(format!("Impute > OneHot > {}", short.name()), long.name());
        assert_eq!(short.validation_score(), long.validation_score());
    }
}

#[test]
fn the_default_steps_learn_from_each_folds_training_rows() {
    let spy = Spy::default();
    cross_validate(spy.clone(), &small(), LeaveOneOut, MeanSquaredError).unwrap();
    let seen = spy.fits().into_iter().find(|seen| seen.ids == [0, 1, 2]).unwrap();
    assert_eq!(seen.names, ["town=Ayr", "town=Ely", "age"]);
    assert_eq!(seen.x.column(2), array![1.0, 3.0, 2.0]);
}

#[test]
fn the_chosen_model_and_the_baseline_keep_the_default_steps() {
    let selector = ModelSelector::new(Accuracy).candidate(Tree::new()).baseline(Knn::new(3));
    let (selection, test) = selector.run(penguins()).unwrap();
    let report = test.evaluate(&selection).unwrap();
    assert!(report.score() > 0.85 && report.baseline_score().unwrap() > 0.85);
    let model = selection.model();
    assert!(model.step::<FittedImpute>().is_some());
    assert_eq!(model.downcast_ref::<FittedTree>().unwrap().columns(), model.transformed_columns());
    let all_gaps = Array2::from_elem((1, model.schema().columns().len()), f64::NAN);
    assert_eq!(model.predict(&all_gaps).unwrap().len(), 1);
}

#[test]
fn a_users_pipeline_sees_the_raw_columns_first() {
    let spy = Spy::default();
    let inner = Pipeline::new().step_on(["town"], OneHot::new().drop_first()).then(spy.clone());
    let outer = Pipeline::new().step_on(["age"], Scale::range()).then(heldout::model::Unweighted(inner));
    cross_validate(outer, &small(), LeaveOneOut, MeanSquaredError).unwrap();
    let seen = spy.fits().into_iter().find(|seen| seen.ids == [0, 1, 2]).unwrap();
    assert_eq!(seen.x, array![[1.0, 0.0], [0.0, 1.0], [1.0, 0.5]]);
}

#[test]
fn arrays_get_no_default_steps() {
    let data = crate::preprocess::spy::features(array![[0.0], [f64::NAN], [2.0]]);
    let failure = |data| cross_validate(Tree::new(), data, LeaveOneOut, MeanSquaredError).unwrap_err().to_string();
    assert!(failure(&data).contains("with an `Impute` step"));
    let categorical = data.clone().with_categories("x0", ["a", "b", "c"]).unwrap();
    assert!(failure(&categorical).contains("with a `OneHot` step"));
}
