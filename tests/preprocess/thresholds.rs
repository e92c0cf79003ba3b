use heldout::metric::{Constrained, CostMatrix, FalsePositiveRate, Precision, Recall, RocAuc, Truth};
use heldout::model::{FittedTree, Threshold, Thresholds};
use heldout::ndarray::{Array2, Axis, array};
use heldout::prelude::*;

use crate::common::Draws;
use crate::preprocess::spy::Spy;

/// Takes the features as the class probabilities, or as mere scores.
#[derive(Clone, Copy)]
struct Given(fn(Array2<f64>) -> Predictions<Classification>);

const PROBABILITIES: Given = Given(Predictions::from_probabilities);

impl Model<Classification> for Given {
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Given")
    }

    fn fit(&self, _: &Rows<Classification>) -> heldout::Result<Self> {
        Ok(*self)
    }
}

impl Predictor<Classification> for Given {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Classification>> {
        Ok(self.0(inputs.x()?.to_owned()))
    }
}

/// Probabilities 0.95, 0.85 ... 0.05, of which the first three, the fifth and the ninth are positive.
fn ladder() -> Dataset<Classification, bool> {
    let x = Array2::from_shape_fn((10, 2), |(row, class)| [0.05 + 0.1 * row as f64, 0.95 - 0.1 * row as f64][class]);
    Dataset::classification(x, (0..10).map(|row| [0, 1, 2, 4, 8].contains(&row))).unwrap()
}

fn select(
    metric: impl Metric<Classification> + Send + Sync + 'static,
    copies: usize,
    repeats: usize,
) -> heldout::Result<Selection<'static, Classification, bool>> {
    let (ladder, rows) = (ladder(), Vec::from_iter((0..10 * copies).map(|row| row % 10)));
    let data = Dataset::classification(ladder.x().select(Axis(0), &rows), ladder.y().select(Axis(0), &rows))?;
    let family = Thresholds::of_model(PROBABILITIES, true).at((0..=10).rev().map(|tenths| f64::from(tenths) / 10.0));
    ModelSelector::new(metric).cross_validator(KFold::new(5).repeats(repeats)).candidates(family).select(&data)
}

/// On 20 copies of the ladder.
fn choose(metric: impl Metric<Classification> + Send + Sync + 'static) -> (f64, f64) {
    let selection = select(metric, 20, 1).unwrap();
    assert!(selection.failures().is_empty());
    let threshold = selection.best().description().hyperparameter("threshold").unwrap().as_f64().unwrap();
    (threshold, selection.best().validation_score())
}

#[test]
fn the_threshold_follows_the_cost() {
    let cost = |miss| CostMatrix::new([false, true], array![[0.0, 1.0], [miss, 0.0]]).unwrap();
    assert_eq!(choose(cost(10.0)), (0.1, 0.4));
    assert_eq!(choose(cost(2.0)), (0.5, 0.3));
    assert_eq!(choose(cost(0.5)), (0.7, 0.1));
}

fn at_precision(bound: f64) -> Constrained<Classification, Recall, Precision> {
    Constrained::new(Recall::of(true), Precision::of(true), bound)
}

/// Wilson's 90% interval for 80 of 100 starts at 0.727, and that for 20 of 100 ends at 0.273.
#[test]
fn the_threshold_follows_the_constraint_with_a_margin() {
    assert_eq!(choose(at_precision(0.72)), (0.5, 0.8));
    assert_eq!(choose(at_precision(0.73)), (0.7, 0.6));
    let at_false_alarms = |bound| Constrained::new(Recall::of(true), FalsePositiveRate::of(true), bound);
    assert_eq!([0.28, 0.27].map(|bound| choose(at_false_alarms(bound))), [(0.5, 0.8), (0.7, 0.6)]);
    assert_eq!(at_precision(0.9).name(), "recall of true at precision of true >= 0.9");
}

/// For 3 of 3 it starts at 3 / (3 + 1.645²).
#[test]
fn a_bound_that_too_few_rows_support_is_an_error_however_often_they_are_validated() {
    for repeats in [1, 20] {
        let error = select(at_precision(0.9), 1, repeats).unwrap_err().to_string();
        assert!(error.contains("threshold=0.7), with 1.000, which may be 0.526 on new rows"), "{error}");
    }
}

#[test]
fn thresholds_get_no_fit_verdict_and_those_that_miss_the_bound_never_tie() {
    let selection = select(at_precision(0.9), 20, 1).unwrap();
    assert!(selection.verdicts().unwrap().iter().all(|&verdict| verdict == heldout::diagnose::FitVerdict::NotJudged));
    assert!(selection.tied_with_best().unwrap().iter().all(|row| row.validation_score() >= 0.0));
    assert!((0.5..=0.6).contains(&selection.corrected_score().unwrap()));
    assert!(!selection.to_string().contains("verdict"), "{selection}");
}

#[test]
fn a_missed_bound_scores_beyond_the_worst_by_the_amount_missed() {
    let half = Truth::labels([1, 0]).predicted([1, 1]).unwrap();
    let none = Truth::labels([1, 0]).predicted([0, 0]).unwrap();
    let recall = Constrained::new(Recall::of(1), Precision::of(1), 0.75);
    assert_eq!((recall.score(&half).unwrap(), recall.score(&none).unwrap()), (-0.25, -0.75));
    assert_eq!(Constrained::new(FalsePositiveRate::of(1), Recall::of(1), 0.5).score(&none).unwrap(), 1.5);
    let percent = Constrained::new(Recall::of(1), Precision::of(1), 90.0).score(&half);
    assert!(percent.unwrap_err().to_string().contains("90"));
}

#[test]
fn a_bound_on_a_metric_that_is_scored_fold_by_fold_is_refused() {
    let metric = Constrained::new(Accuracy, RocAuc::of(true), 0.5);
    let refusal = cross_validate(PROBABILITIES, &ladder(), KFold::new(2), metric).unwrap_err();
    assert!(refusal.to_string().contains("fold by fold"), "{refusal}");
}

#[test]
fn all_thresholds_share_one_fit_per_fold() {
    let spy = Spy::default();
    let selection = ModelSelector::new(Accuracy).candidates(Thresholds::of_model(spy.clone(), true)).select(&ladder());
    assert_eq!((selection.unwrap().ranking().len(), spy.fits().len()), (135, 5 + 1));
}

#[test]
fn thresholds_over_a_family_equal_separate_fits() {
    let mut draws = Draws::new(3);
    let x = draws.normal_matrix(120, 2);
    let data = Dataset::classification(&x, x.column(0).iter().map(|x| x + draws.normal() > 1.0)).unwrap();
    let family = Thresholds::of_family(Tree::depths(1..=3), true).at([0.1, 0.3, 0.6]);
    let selection = ModelSelector::new(Accuracy).candidates(family).select(&data).unwrap();
    assert_eq!(selection.ranking().len(), 9);
    assert!(selection.model().downcast_ref::<FittedTree>().is_some());
    for scored in selection.ranking() {
        let (depth, threshold) = (scored.member() / 3 + 1, [0.1, 0.3, 0.6][scored.member() % 3]);
        let alone = Threshold::new(Tree::new().max_depth(depth), true, threshold);
        let alone = cross_validate(alone, &data, KFold::new(5), Accuracy).unwrap();
        assert_eq!((scored.name(), scored.validation_score()), (alone.name(), alone.validation_score()));
    }
}

#[test]
fn below_the_threshold_the_likeliest_other_class_is_predicted() {
    let x = array![[0.25, 0.5, 0.25], [0.125, 0.625, 0.25], [0.5, 0.125, 0.375]];
    let rows = Dataset::classification(&x, ["a", "b", "c"]).unwrap().rows();
    let predict = |positive, threshold| {
        Threshold::new(PROBABILITIES, positive, threshold).fit(&rows).unwrap().predict(&rows.inputs()).unwrap()
    };
    assert_eq!(predict("a", 0.25).values(), [0, 1, 0]);
    assert_eq!(predict("b", 0.75).values(), [0, 2, 0]);
    assert_eq!(predict("b", 0.75).probabilities().unwrap(), x);
}

#[test]
fn bad_thresholds_are_errors_that_name_the_cause() {
    for (model, expected) in [
        (Threshold::new(PROBABILITIES, true, 1.5), "the threshold is 1.5"),
        (Threshold::new(PROBABILITIES, "yes", 0.5), "\"yes\""),
        (Threshold::new(Given(Predictions::from_scores), true, 0.5), "Given gives no class probabilities"),
    ] {
        let message = cross_validate(model, &ladder(), KFold::new(2), Accuracy).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_of_two_bounds_must_hold_with_its_margin() {
    let both = |precision| Constrained::new(at_precision(precision), FalsePositiveRate::of(true), 0.5);
    assert_eq!(choose(both(0.73)), (0.7, 0.6));
    let error = select(both(0.99), 20, 1).unwrap_err().to_string();
    assert!(error.starts_with("no candidate keeps precision of true within its bound of 0.99"), "{error}");
}

#[test]
fn a_bound_works_with_racing_a_permutation_test_and_a_test_set_that_misses_it() -> heldout::Result<()> {
    let selection = select(at_precision(0.72), 20, 1)?;
    assert_eq!(selection.permutation_test(19)?.p_value, 0.05);

    let family = Thresholds::of_model(PROBABILITIES, true).at([0.3, 0.5, 0.7, 0.9]);
    let raced = ModelSelector::new(at_precision(0.73)).racing(Racing::new()).candidates(family);
    assert_eq!(raced.select(selection.development())?.best().validation_score(), 0.6);

    // Three of the five alarms are right.
    let test = Dataset::classification(ladder().x().to_owned(), (0..10).map(|row| [0, 1, 2, 8].contains(&row)))?;
    let report = TestSet::seal(test).evaluate(&selection)?;
    let likely = report.interval()?;
    assert!(report.score() < 0.0 && likely.contains(&report.score()) && likely.contains(&0.8), "{report}");
    assert!(report.to_string().contains("The test rows miss the bound: precision of true is 0.6000"), "{report}");
    Ok(())
}
