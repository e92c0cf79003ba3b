use approx::assert_relative_eq;
use heldout::model::{FittedLinear, FittedModel, FnModel, Unweighted};
use heldout::prelude::*;

use crate::common::{Draws, column};
use crate::select::{by_id, parabola};

#[test]
fn predictions_come_back_as_the_users_labels() -> heldout::Result<()> {
    let labels: Vec<&str> = (0..100).map(|row| if row % 5 == 0 { "rare" } else { "common" }).collect();
    let data = Dataset::classification(Draws::new(1).normal_matrix(100, 2), labels)?;
    let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).run(data)?;
    assert_eq!(test.evaluate(&selection)?.predictions().to_vec(), ["common"; 20]);
    Ok(())
}

#[test]
fn the_main_path_finds_the_curve_and_ships_it() -> heldout::Result<()> {
    let data = parabola(500);
    let (selection, test) = ModelSelector::new(MeanSquaredError)
        .splitter(Holdout::fraction(0.2).seed(7))
        .cross_validator(KFold::new(10).seed(7))
        .candidates(Polynomial::degrees(1..=2))
        .candidate(Constant)
        .run(data.clone())?;
    assert_eq!(
        (selection.best().name(), selection.development().len(), test.len()),
        ("Polynomial(degree=2)", 400, 100)
    );

    let report = test.evaluate(&selection)?;
    let errors = report.rows().y() - selection.model().predict(report.rows().x())?;
    assert_relative_eq!(report.score(), errors.powi(2).mean().unwrap(), max_relative = 1e-12);
    let from_mean = report.rows().y() - selection.development().y().mean().unwrap();
    assert_relative_eq!(report.baseline_score()?, from_mean.powi(2).mean().unwrap(), max_relative = 1e-12);

    let shipped: FittedModel<'static, Regression> = report.refit_on_all_rows()?;
    drop((report, selection));
    assert_eq!(
        shipped.downcast_ref::<FittedLinear>().unwrap().coefficients(),
        Polynomial::new(2).fit(&data.rows())?.coefficients()
    );
    Ok(())
}

#[test]
fn a_single_validation_set_can_keep_its_fit() -> heldout::Result<()> {
    let counter = FnModel::regression(
        "Counter",
        |rows| Ok(rows.len() as f64),
        |&rows, inputs| Ok(Predictions::new(vec![rows; inputs.len()])),
    );
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Holdout::fraction(0.25)).candidate(counter);
    let rows_fitted =
        |selector: &ModelSelector<Regression>| selector.run(parabola(100))?.0.model().predict(&column(&[0.0]));
    assert_eq!((rows_fitted(&selector)?[0], rows_fitted(&selector.clone().keep_fitted())?[0]), (80.0, 60.0));
    assert!(rows_fitted(&selector.keep_fitted().cross_validator(KFold::new(2))).is_err());
    Ok(())
}

#[test]
fn a_model_may_borrow() -> heldout::Result<()> {
    let data = parabola(20);
    let answers = data.y();
    let cheat = FnModel::regression(
        "Cheat",
        |_| Ok(()),
        |(), inputs| Ok(inputs.ids()?.iter().map(|&id| answers[id]).collect()),
    );
    let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(cheat).run(data)?;
    assert_eq!((selection.best().validation_score(), test.evaluate(&selection)?.score()), (0.0, 0.0));
    Ok(())
}

#[test]
fn weights_reach_fitting_and_scoring() -> heldout::Result<()> {
    let weighted = |x: f64| Dataset::regression(column(&[x, x]), vec![0.0, 10.0])?.with_weights(vec![9.0, 1.0]);
    let twice =
        Dataset::regression(column(&[0.0; 4]), vec![0.0, 10.0, 0.0, 10.0])?.with_weights(vec![9.0, 1.0, 9.0, 1.0])?;
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Predefined::new(vec![0, 0, 1, 1]));
    let selection = selector.candidate(Constant).candidate(Linear::new()).select(&twice)?;
    for row in selection.ranking() {
        assert_relative_eq!(row.validation_score(), 9.0, max_relative = 1e-14);
        assert_relative_eq!(row.training_score().unwrap(), 9.0, max_relative = 1e-14);
    }
    assert_relative_eq!(TestSet::seal(weighted(1.0)?).evaluate(&selection)?.score(), 9.0, max_relative = 1e-14);
    Ok(())
}

#[test]
fn a_model_that_would_ignore_weights_is_refused_unless_told_to() -> heldout::Result<()> {
    let data = parabola(10).with_weights(vec![2.0; 10])?;
    let zero = || by_id("Zero", |_| Ok(0.0));
    let selection =
        ModelSelector::new(MeanSquaredError).candidate(zero()).candidate(Unweighted(zero())).select(&data)?;
    assert!(selection.failures()[0].cause().to_string().contains("wrap it in `Unweighted`"));
    assert!(selection.to_string().contains("fitted without the data's weights"));
    Ok(())
}
