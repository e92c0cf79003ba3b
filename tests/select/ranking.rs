use heldout::Error;
use heldout::error::SelectError;
use heldout::model::FnModel;
use heldout::prelude::*;

use crate::common::{column, on_threads};
use crate::select::{by_id, parabola};

/// Three folds of one row with target 0, so that a fold's error is the size of its prediction.
fn three_folds() -> (ModelSelector<'static, Regression>, Dataset<Regression>) {
    let selector =
        ModelSelector::new(MeanAbsoluteError).cross_validator(Predefined::new(vec![0, 1, 2])).training_scores(false);
    (selector, Dataset::regression(column(&[0.0; 3]), vec![0.0; 3]).unwrap())
}

#[derive(Debug, thiserror::Error)]
#[error("out of memory")]
struct OutOfMemory;

#[test]
fn a_candidate_that_fails_on_any_fold_is_listed_and_not_ranked() -> heldout::Result<()> {
    let (selector, data) = three_folds();
    let failing = selector
        .candidate(by_id("Fails", |id| if id == 0 { Ok(0.1) } else { Err(Error::custom(OutOfMemory)) }))
        .candidate(by_id("Panics", |id| if id == 2 { panic!("row {id} is too hard") } else { Ok(0.0) }))
        .candidate(by_id("NaN", |id| Ok(if id == 1 { f64::NAN } else { 0.0 })))
        .candidate(FnModel::regression("Short", |_| Ok(()), |(), _| Ok(Predictions::new(vec![]))));
    assert!(
        matches!(failing.select(&data), Err(Error::Select(SelectError::AllFailed { failures })) if failures.len() == 4)
    );

    for selector in [failing.clone(), failing.cross_validator(LeaveOneOut)] {
        let selection = selector.candidate(by_id("Steady", |_| Ok(0.3))).select(&data)?;
        assert_eq!(selection.ranking().iter().map(|row| row.name()).collect::<Vec<_>>(), ["Steady"]);
        let causes: Vec<String> =
            selection.failures().iter().map(|failure| format!("{}: {}", failure.name(), failure.cause())).collect();
        let expected = [
            "Fails: out of memory",
            "Panics: panicked: row 2 is too hard",
            "NaN: the model predicted NaN for row 1",
            "Short: the model returned 0 predictions where 1 were asked for",
        ];
        assert_eq!(causes, expected);
        assert!(matches!(selection.failures()[0].cause(), Error::Custom(own) if own.is::<OutOfMemory>()));
    }
    Ok(())
}

#[test]
fn the_same_fold_scores_in_another_order_tie_exactly() -> heldout::Result<()> {
    for (first, second) in [([0.3, 0.2, 0.1], [0.1, 0.2, 0.3]), ([0.1, 0.2, 0.3], [0.3, 0.2, 0.1])] {
        let (selector, data) = three_folds();
        let selection = selector
            .candidate(by_id("First", move |id| Ok(first[id])))
            .candidate(by_id("Second", move |id| Ok(second[id])))
            .select(&data)?;
        assert_eq!(selection.best().name(), "First");
        assert_eq!(selection.ranking()[0].validation_score(), selection.ranking()[1].validation_score());
        let folds: Vec<f64> =
            selection.best().fold_scores()?.into_iter().map(|fold| fold.validation.unwrap()).collect();
        assert_eq!(folds, first);
    }
    Ok(())
}

#[test]
fn a_tie_goes_to_the_simpler_of_a_family() -> heldout::Result<()> {
    let (selector, data) = three_folds();
    assert_eq!(
        selector.candidates(Polynomial::degrees([3, 1, 2])).select(&data)?.best().name(),
        "Polynomial(degree=1)"
    );
    Ok(())
}

#[test]
fn a_higher_score_wins_when_the_metric_says_so() -> heldout::Result<()> {
    let selection = ModelSelector::new(RSquared)
        .report(MeanSquaredError)
        .candidates(Polynomial::degrees(1..=2))
        .select(&parabola(200))?;
    let (best, spread) = (selection.best(), parabola(200).y().var(0.0));
    assert_eq!(best.name(), "Polynomial(degree=2)");
    approx::assert_relative_eq!(
        best.validation_score(),
        1.0 - best.validation_score_by(MeanSquaredError)? / spread,
        max_relative = 1e-12
    );
    Ok(())
}

#[test]
fn every_candidate_sees_the_same_folds_and_seeds_on_any_thread_count() {
    let seeded = |name| {
        let learn = |rows: &Rows<Regression>| Ok((rows.seed() % 1000) as f64 + rows.ids().iter().sum::<usize>() as f64);
        FnModel::regression(name, learn, |&value, inputs| Ok(Predictions::new(vec![value; inputs.len()])))
    };
    let selector = ModelSelector::new(MeanSquaredError).candidate(seeded("A")).candidate(seeded("B"));
    let scores = || -> Vec<_> {
        let selection = selector.select(&parabola(5000)).unwrap();
        selection.ranking().iter().map(|row| (row.validation_score(), row.training_score())).collect()
    };
    let (one, two) = (on_threads(1, scores), on_threads(2, scores));
    assert_eq!((&one, one[0]), (&two, one[1]));
}

#[test]
fn large_data_keeps_predictions_only_on_request() -> heldout::Result<()> {
    let (data, selector) =
        (parabola(20_001), ModelSelector::new(MeanSquaredError).candidate(by_id("Id", |id| Ok(id as f64))));
    assert!(selector.select(&data)?.best().out_of_fold().is_err());
    let kept = selector.keep_predictions().select(&data)?.best().out_of_fold()?;
    assert!(
        kept.predicted.iter().zip(0..).all(|(&predicted, id)| predicted == f64::from(id)) && kept.truth == data.y()
    );
    Ok(())
}

#[test]
fn names_cannot_drive_the_terminal() -> heldout::Result<()> {
    let (selector, data) = three_folds();
    let selection = selector
        .candidate(by_id("\x1b[2Jwipe", |_| Ok(0.0)))
        .candidate(by_id("bad", |_| Err(Error::custom("\x07"))))
        .select(&data)?;
    assert!(selection.to_string().chars().all(|character| character == '\n' || !character.is_control()));
    Ok(())
}
