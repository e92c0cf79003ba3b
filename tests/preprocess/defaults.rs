//! What data read from a file gets unasked.

use approx::assert_relative_eq;
use heldout::model::{FittedImpute, FittedTree};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::data_file;
use crate::preprocess::spy::{Spy, features};

fn penguins() -> Dataset<Classification, String> {
    Csv::open(data_file("penguins.csv")).unwrap().classification("species").unwrap().0
}

fn small() -> Dataset<Regression> {
    let text = "town,age,y\nEly,1,1\nAyr,3,2\nEly,NA,3\nAyr,100,4\n";
    Csv::from_reader(text.as_bytes()).unwrap().regression("y").unwrap().0
}

fn table(head: &str, rows: usize, row: impl Fn(usize) -> String) -> Csv {
    let text = (0..rows).fold(format!("{head}\n"), |text, number| text + &row(number) + "\n");
    Csv::from_reader(text.as_bytes()).unwrap()
}

fn chosen<M>(model: M, data: &Dataset<Regression>) -> heldout::model::FittedModel<'static, Regression>
where
    M: Model<Regression, Fitted: Send + Sync> + Send + Sync + 'static,
{
    ModelSelector::new(MeanSquaredError).candidate(model).select(data).unwrap().model().clone()
}

#[test]
fn candidates_score_as_if_imputed_and_encoded_and_keep_their_names() {
    let steps = Pipeline::new().step(OneHot::new()).step(Impute::median().with_indicators());
    let [by_default, spelt_out] = [
        ModelSelector::new(Accuracy).candidates(Tree::depths(1..=3)).candidates(Knn::neighbors([1, 5])),
        ModelSelector::new(Accuracy)
            .candidates(steps.then(Tree::depths(1..=3)))
            .candidates(steps.then(Knn::neighbors([1, 5]))),
    ]
    .map(|selector| selector.select(&penguins()).unwrap());
    assert_eq!(by_default.ranking().len(), 5);
    for (short, long) in by_default.ranking().iter().zip(spelt_out.ranking()) {
        assert_eq!(format!("OneHot > Impute(indicators=true) > {}", short.name()), long.name());
        assert_eq!(short.validation_score(), long.validation_score());
    }
}

#[test]
fn the_default_steps_learn_from_each_folds_training_rows() {
    let spy = Spy::default();
    cross_validate(spy.clone(), &small(), LeaveOneOut, MeanSquaredError).unwrap();
    let seen = spy.fits().into_iter().find(|seen| seen.ids == [0, 1, 2]).unwrap();
    assert_eq!(seen.names, ["town=Ayr", "town=Ely", "age", "age is missing"]);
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
    assert_eq!(seen.x, array![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.5, 1.0]]);
}

#[test]
fn arrays_get_no_default_steps() {
    let data = features(array![[0.0], [f64::NAN], [2.0]]);
    let failure = |data| cross_validate(Tree::new(), data, LeaveOneOut, MeanSquaredError).unwrap_err().to_string();
    assert!(failure(&data).contains("with an `Impute` step"));
    let categorical = data.clone().with_categories("x0", ["a", "b", "c"]).unwrap();
    assert!(failure(&categorical).contains("with a `OneHot` step"));
}

#[test]
fn a_gap_carries_its_own_effect_in_a_category_and_in_a_number() {
    let cells = |row: usize| ["lift,1,5", ",1,25", "lift,,12", ",3,27", "lift,2,6"][row % 5].to_owned();
    let data = table("extra,floors,y", 60, cells).regression("y").unwrap().0;
    let x = array![[0.0, 1.0], [f64::NAN, 1.0], [0.0, f64::NAN]];
    for model in [chosen(Linear::new(), &data), chosen(Tree::new(), &data), chosen(Knn::new(3), &data)] {
        for (found, expected) in model.predict(&x).unwrap().iter().zip([5.0, 25.0, 12.0]) {
            assert_relative_eq!(*found, expected, max_relative = 1e-9);
        }
    }
}

#[test]
fn an_unseen_level_gets_the_mean_effect_from_every_model_whatever_the_names() {
    for names in [["a", "b", "c"], ["c", "a", "b"], ["b", "c", "a"]] {
        // Three fifths of the rows have an effect of 0, and the rest 50 and 200, so the mean is 50.
        let cells = |row: usize| {
            let (level, size) = ([0, 0, 0, 1, 2][row % 5], row / 5 % 2);
            format!("{},{size},{}", names[level], [0, 50, 200][level] + 1000 * size)
        };
        let data = table("town,size,y", 100, cells).regression("y").unwrap().0;
        let spelt_out = Pipeline::new().step(OneHot::new().drop_first()).step(Scale::standard());
        for model in [
            chosen(Linear::new(), &data),
            chosen(Tree::new(), &data),
            chosen(Knn::new(3), &data),
            chosen(spelt_out.then(Linear::new()), &data),
            chosen(spelt_out.then(Tree::new()), &data),
            chosen(spelt_out.then(Knn::new(3)), &data),
        ] {
            for (found, expected) in model.predict(&array![[3.0, 0.0], [3.0, 1.0]]).unwrap().iter().zip([50.0, 1050.0])
            {
                assert_relative_eq!(*found, expected, max_relative = 1e-9);
            }
        }
    }
}

#[test]
fn an_unseen_level_gets_the_class_shares_from_trees_and_neighbours() {
    let cells = |row: usize| ["a,no", "b,yes", "c,yes", "d,yes", "e,no"][row % 5].to_owned();
    let data = table("town,y", 50, cells).classification("y").unwrap().0;
    let selector = || ModelSelector::new(Accuracy);
    for selector in [selector().candidate(Tree::new()), selector().candidate(Knn::new(1))] {
        let model = selector.select(&data).unwrap().model().clone();
        assert_relative_eq!(model.predict_probabilities(&array![[5.0]]).unwrap()[[0, 1]], 0.6, max_relative = 1e-12);
        assert_eq!(model.predict(&array![[5.0]]).unwrap()[0], "yes");
    }
}

#[test]
fn among_thousands_of_levels_an_unseen_one_is_not_taken_for_a_rare_one() {
    // 100 levels with 30 rows each and a target of 0, and 3,000 with one row and a target of 8.
    let codes = Array2::from_shape_fn((6000, 1), |(row, _)| if row < 3000 { row % 100 } else { row - 2900 } as f64);
    let y = codes.column(0).mapv(|code| if code < 100.0 { 0.0 } else { 8.0 });
    let levels = (0..3100).map(|level| format!("shop {level}"));
    let data = Dataset::regression(codes, y).unwrap().with_categories("x0", levels).unwrap();
    let steps = Pipeline::new().step(OneHot::new());
    for model in [chosen(steps.then(Ridge::new(1e-9)), &data), chosen(steps.then(Tree::new()), &data)] {
        assert_eq!(model.transformed_columns().len(), 101);
        for (found, expected) in model.predict(&array![[7.0], [2000.0], [3100.0]]).unwrap().iter().zip([0.0, 8.0, 4.0])
        {
            assert_relative_eq!(*found, expected, epsilon = 1e-6);
        }
    }
}

#[test]
fn a_gap_first_met_at_prediction_gets_the_training_median() {
    let data = table("a,b,y", 9, |row| format!("{},{},{row}", row * row, row % 3)).regression("y").unwrap().0;
    let new = features(array![[f64::NAN, 2.0], [5.0, f64::NAN]]);
    for (steps, expected) in [
        (Pipeline::new(), array![[16.0, 2.0], [5.0, 1.0]]),
        (Pipeline::new().step(Scale::range()), array![[0.25, 1.0], [5.0 / 64.0, 0.5]]),
    ] {
        let spy = Spy::default();
        let _: Predictions<Regression> =
            steps.then(spy.clone()).fit(&data.rows()).unwrap().predict(&new.rows().inputs()).unwrap();
        assert_eq!(spy.last_predicted(), expected);
    }
}
