use heldout::Error;
use heldout::error::SelectError;
use heldout::ndarray::array;
use heldout::prelude::*;

use crate::stats::scenes::*;

/// Predicts one column, and is simpler the larger its penalty is.
struct Penalised(usize, f64);

impl Model<Regression> for Penalised {
    type Fitted = Column;

    fn describe(&self) -> Description {
        Description::new("Penalised").with("penalty", self.1).with_complexity(-self.1)
    }

    fn fit(&self, _: &Rows<Regression>) -> heldout::Result<Column> {
        Ok(Column(self.0))
    }
}

fn path(scheme: impl CrossValidator + Send + Sync + 'static) -> Selection<'static, Regression> {
    let data = with_losses(&[&[11.1; 3], &[8.0, 10.0, 12.0], &[11.0; 3], &[11.2; 3], &[10.5; 3]]);
    let path = vec![Penalised(0, 0.01), Penalised(1, 0.1), Penalised(2, 1.0), Penalised(3, 10.0)];
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(scheme).candidates(path);
    selector.candidate(Column(4)).select(&data).unwrap()
}

#[test]
fn the_one_standard_error_rule_takes_the_simplest_within_reach() {
    for selection in [path(InOrder(3)), path(LeaveOneOut)] {
        assert_eq!(selection.best().name(), "Penalised(penalty=0.1)");
        let simpler = selection.choose_within_one_standard_error().unwrap();
        assert_eq!(simpler.best().name(), "Penalised(penalty=1)");
        assert_eq!(simpler.ranking()[0].name(), "Penalised(penalty=0.1)");
        assert_eq!(simpler.model().predict(&array![[0.0, 1.0, 2.0, 3.0, 4.0]]).unwrap(), array![2.0]);
        assert!(simpler.corrected_score().unwrap() >= simpler.best().validation_score());
    }
}

#[test]
fn repeated_folds_do_not_shrink_the_standard_error() {
    // Thirty folds that score 8, 10 and 12 in turn have a variance of 80/29. Over 3 rows, that is a standard error of 0.96.
    let data = with_losses(&[&[8.0, 10.0, 12.0], &[10.9; 3], &[11.0; 3]]);
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(3).repeats(10));
    let selection = selector.candidates(vec![Penalised(0, 0.1), Penalised(1, 1.0), Penalised(2, 10.0)]).select(&data);
    assert_eq!(selection.unwrap().choose_within_one_standard_error().unwrap().best().name(), "Penalised(penalty=1)");
}

#[test]
fn the_one_standard_error_rule_needs_a_complexity() {
    let selection = ModelSelector::new(MeanSquaredError)
        .candidates(columns(2))
        .select(&with_losses(&[&[1.0; 9], &[2.0; 9]]))
        .unwrap();
    let chosen = selection.choose_within_one_standard_error();
    assert!(matches!(chosen, Err(Error::Select(SelectError::NoComplexity { .. }))));
}

#[test]
fn a_rules_choice_is_refitted_on_all_rows_and_is_the_one_tested() {
    let data = |y: Vec<f64>| Dataset::regression(crate::common::column(&y), y).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(Column(0)).candidate(Constant);
    let selection = selector.select(&data(vec![1.0, 2.0, 3.0, 4.0, 15.0])).unwrap();
    let last = selection.choose_by(|ranking| ranking.last()).unwrap();
    assert_eq!(TestSet::seal(data(vec![7.0])).evaluate(&last).unwrap().score(), 4.0);
}

#[test]
fn a_rules_choice_keeps_to_the_training_rows_if_the_winner_did() {
    let y: Vec<f64> = (0..10).map(|row| 2f64.powi(row)).collect();
    let data = Dataset::regression(crate::common::column(&y), y).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Holdout::fraction(0.5)).keep_fitted();
    let selection = selector.candidate(Column(0)).candidate(Constant).select(&data).unwrap();
    let last = selection.choose_by(|ranking| ranking.last()).unwrap();
    assert_eq!(last.model().predict(&array![[0.0]]).unwrap()[0], last.best().out_of_fold().unwrap().predicted[0]);
}

#[test]
fn a_rule_that_chooses_nothing_is_an_error() {
    assert!(matches!(path(InOrder(3)).choose_by(|_| None), Err(Error::Select(SelectError::NothingChosen))));
}

#[test]
fn a_winner_that_is_alone_of_its_model_is_its_simplest() {
    let data = estimates(&mut Draws::new("alone", 0), 50, &[0.1]).unwrap();
    let selection =
        ModelSelector::new(MeanSquaredError).candidate(Constant).candidate(Linear::new()).select(&data).unwrap();
    assert_eq!(selection.choose_within_one_standard_error().unwrap().best().name(), "Linear");
}
