use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use heldout::data::{AllowMissing, Task};
use heldout::model::{FittedScale, FittedTree, Step, TopFeatures, Transform};
use heldout::ndarray::{Array1, Array2, Axis, array};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::{Draws, column, seeded};
use crate::preprocess::spy::{Spy, features, through};

/// A user's step that applies a function, and counts its fits.
#[derive(Clone)]
struct Apply(fn(Array2<f64>) -> Array2<f64>, Arc<AtomicUsize>);

impl<T: Task> Step<T> for Apply {
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Apply")
    }

    fn fit(&self, _: &Rows<T>) -> heldout::Result<Self> {
        self.1.fetch_add(1, Ordering::Relaxed);
        Ok(self.clone())
    }
}

impl Transform for Apply {
    fn transform(&self, inputs: &Inputs) -> heldout::Result<Array2<f64>> {
        Ok(self.0(inputs.raw_x().to_owned()))
    }
}

fn apply(function: fn(Array2<f64>) -> Array2<f64>) -> Apply {
    Apply(function, Arc::default())
}

fn noise(rows: usize) -> Dataset<Regression> {
    features(Draws::new(1).normal_matrix(rows, 2))
}

#[test]
fn a_step_changes_only_its_columns_and_keeps_their_places() {
    let x = array![[1.0, 0.0, 10.0, 7.0], [3.0, 1.0, 30.0, 8.0]];
    let data = features(x.clone()).with_categories("x1", ["no", "yes"]).unwrap();
    let steps = Pipeline::new().step_on(["x2", "x0"], Scale::standard()).step(OneHot::new());
    let (names, x) = through(steps.step_on(["x1=yes"], apply(|x| x * 5.0)), &data, x).unwrap();
    assert_eq!(names, ["x0", "x1=no", "x1=yes", "x2", "x3"]);
    assert_eq!(x, array![[-1.0, 1.0, 0.0, -1.0, 7.0], [1.0, 0.0, 5.0, 1.0, 8.0]]);
}

#[test]
fn steps_before_a_family_are_fitted_once_per_fold() {
    let step = apply(|x| x);
    let steps = Pipeline::new().step(step.clone());
    let selector = ModelSelector::new(MeanSquaredError).candidates(steps.then(Tree::depths(1..=6)));
    let selector = selector.candidates(steps.then(vec![Tree::new().max_depth(7), Tree::new().max_depth(8)]));
    assert_eq!(selector.select(&noise(40)).unwrap().ranking().len(), 8);
    assert_eq!(step.1.load(Ordering::Relaxed), 5 + 1, "one pool of trees on five folds, and the refit");
}

#[test]
fn a_validation_row_does_not_reach_the_steps() {
    let spy = Spy::default();
    let model = Pipeline::new().step(Scale::standard()).then(spy.clone());
    cross_validate(model, &features(column(&[1.0, 3.0, 101.0])), LeaveOneOut, MeanSquaredError).unwrap();
    assert_eq!(spy.fits().iter().find(|seen| seen.ids == [0, 1]).unwrap().x, column(&[-1.0, 1.0]));
}

#[test]
fn the_winner_shows_its_model_steps_and_columns() {
    let x = Array2::from_shape_fn((20, 2), |(row, column)| [(row % 2) as f64, row as f64][column]);
    let family = Pipeline::new().step(Scale::range()).step(TopFeatures::new(1)).then(Tree::depths([2]));
    let selection = ModelSelector::new(MeanSquaredError).candidates(family).select(&features(x)).unwrap();
    let model = selection.model();
    assert!(selection.best().name().starts_with("Scale(by=range) > TopFeatures(k=1) > Tree("));
    assert_eq!(model.downcast_ref::<FittedTree>().unwrap().leaves(), 4);
    assert_eq!(model.step::<FittedScale>().unwrap().spreads(), [1.0, 19.0]);
    assert!(model.transformed_columns().iter().map(|column| column.name()).eq(["x1"]));
    assert_eq!(model.predict(&array![[0.0, 0.0]]).unwrap(), array![2.0]);
}

#[test]
fn a_faulty_step_is_named_in_the_failure() {
    let failure = |step: Apply, data: &Dataset<Regression>| {
        let model = Pipeline::new().step(step).then(Constant);
        cross_validate(model, data, LeaveOneOut, MeanSquaredError).unwrap_err().to_string()
    };
    let data = Dataset::regression(column(&[1.0, 2.0, -1.0]), vec![0.0; 3]).unwrap();
    assert!(failure(apply(|x| x.ln()), &data).starts_with("Apply made NaN in row 2, column \"x0\""));
    let transposed = Pipeline::new().step(apply(|x| x.reversed_axes())).then(Constant).fit(&data.rows());
    assert!(transposed.unwrap_err().to_string().starts_with("Apply returned (rows, columns) = (1, 3), not (3, 1)"));
    let weighted = data.with_weights(vec![1.0, 2.0, 3.0]).unwrap();
    assert!(failure(apply(|x| x), &weighted).contains("which Apply > Constant would ignore"));
}

#[test]
fn one_panicking_member_does_not_fail_the_others() {
    struct Fragile(bool);
    impl Model<Regression> for Fragile {
        type Fitted = heldout::model::FittedConstant;
        fn describe(&self) -> Description {
            Description::new("Fragile").with("breaks", self.0)
        }
        fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<Self::Fitted> {
            assert!(!self.0, "broken");
            Constant.fit(rows)
        }
    }
    let family = Pipeline::new().step(Scale::standard()).then(vec![Fragile(true), Fragile(false)]);
    let selection = ModelSelector::new(MeanSquaredError).candidates(family).select(&noise(20)).unwrap();
    assert_eq!((selection.best().name(), selection.failures().len()), ("Scale > Fragile(breaks=false)", 1));
}

#[test]
fn selecting_features_in_the_folds_gives_chance_accuracy_on_noise() {
    let (mut inside, mut before) = (0.0, 0.0);
    for seed in 0..8 {
        let x = Draws::new(seed).normal_matrix(50, 5000);
        let labels = || (0..50).map(|row| row % 2);
        let data = Dataset::classification(&x, labels()).unwrap();
        let steps = Pipeline::new().step(TopFeatures::new(100));
        inside += cross_validate(steps.then(Knn::new(1)), &data, KFold::new(5), Accuracy).unwrap().validation_score();
        let leaky = Dataset::classification(through(steps, &data, x).unwrap().1, labels()).unwrap();
        before += cross_validate(Knn::new(1), &leaky, KFold::new(5), Accuracy).unwrap().validation_score();
    }
    // Over 400 rows, chance has a standard error near 0.03.
    assert!((inside / 8.0 - 0.5_f64).abs() < 0.09 && before / 8.0 > 0.9, "{inside} and {before} of 8");
}

/// Fills gaps with the mean of `training`, then standardises by those rows.
fn by_hand(x: &Array2<f64>, weights: &Array1<f64>, training: &[usize]) -> Array2<f64> {
    let mut x = x.clone();
    for mut column in x.columns_mut() {
        let mean = |value: &dyn Fn(usize) -> f64| {
            let present = || training.iter().filter(|&&row| !value(row).is_nan());
            present().map(|&row| weights[row] * value(row)).sum::<f64>()
                / present().map(|&row| weights[row]).sum::<f64>()
        };
        let centre = mean(&|row| column[row]);
        column.mapv_inplace(|value| if value.is_nan() { 0.0 } else { value - centre });
        let deviation = mean(&|row| column[row].powi(2)).sqrt();
        column /= deviation;
    }
    x
}

fn assert_equals_plain_refits<F, M>(seed: u64, family: F, members: Vec<M>)
where
    F: Family<Regression, Fitted: Send + Sync + 'static> + Send + Sync + 'static,
    M: Model<Regression>,
{
    let mut draws = Draws::new(seed);
    let mut x = draws.normal_matrix(30, 3) * array![1.0, 1e3, 1e-3] + array![0.0, 1e4, 0.0];
    x.map_inplace(|value| *value = if draws.below(30) == 0 { f64::NAN } else { *value });
    let y = Array1::from_shape_simple_fn(30, || draws.normal());
    let weights = Array1::from_shape_simple_fn(30, || 0.1 + draws.uniform());
    let data = Dataset::regression(AllowMissing(x.clone()), &y).unwrap().with_weights(&weights).unwrap();
    let steps = Pipeline::new().step(Impute::mean()).step(Scale::standard());
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(3)).candidates(steps.then(family));
    let selection = selector.select(&data).unwrap();
    assert_eq!(selection.ranking().len(), members.len());

    for scored in selection.ranking() {
        let mut squares = 0.0;
        for fold in KFold::new(3).folds(data.structure()).unwrap().iter() {
            let (training, validation) = (fold.training.to_vec(), fold.validation.to_vec());
            let x = by_hand(&x, &weights, &training);
            let part = |rows: &[usize]| {
                let part = Dataset::regression(x.select(Axis(0), rows), y.select(Axis(0), rows)).unwrap();
                part.with_weights(weights.select(Axis(0), rows)).unwrap().rows()
            };
            let fitted = members[scored.member()].fit(&part(&training)).unwrap();
            let predicted = fitted.predict(&part(&validation).inputs()).unwrap();
            let errors = validation.iter().zip(predicted.values());
            squares += errors.map(|(&row, predicted)| weights[row] * (y[row] - predicted).powi(2)).sum::<f64>();
        }
        approx::assert_relative_eq!(scored.validation_score(), squares / weights.sum(), max_relative = 1e-9);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_pipeline_before_a_family_equals_plain_refits(seed: u64) {
        let neighbours = (1..=4).map(|k| Knn::new(k).unscaled()).collect();
        assert_equals_plain_refits(seed, Knn::neighbors(1..=4).unscaled(), neighbours);
        assert_equals_plain_refits(seed, Ridge::penalties([1.0, 0.1]), vec![Ridge::new(1.0), Ridge::new(0.1)]);
    }
}
