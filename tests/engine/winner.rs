//! No winner comes from scores that cannot rank, and a failed refit loses nothing else.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heldout::error::SelectError;
use heldout::metric::{AveragePrecision, BrierScore, Constrained, FScore, HuberLoss, Recall};
use heldout::model::{FnModel, Threshold, Thresholds};
use heldout::ndarray::{Array2, ArrayView1};
use heldout::prelude::*;
use heldout::select::{Event, Halving, Progress, Racing};
use heldout::{Error, Result};

use super::{numbers, signal, signs};

fn refusal<R: std::fmt::Debug>(result: Result<R>) -> SelectError {
    match result {
        Err(Error::Select(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

/// The last 30 of 200 days are the only ones with hail.
fn late_class() -> Dataset<Classification, &'static str> {
    let (x, y) = signal(200);
    let label = |day: usize| [["rain", "sun"][usize::from(y[day] > 0.0)], "hail"][usize::from(day >= 170)];
    Dataset::classification(x, (0..200).map(label)).unwrap().with_times(0..200).unwrap()
}

#[test]
fn a_class_that_first_appears_late_is_named_before_any_fit() {
    let fits = AtomicUsize::new(0);
    let count = |event: &Event, _: &Progress| _ = fits.fetch_add(matches!(event, Event::Fitted { .. }).into(), Relaxed);
    let selector = ModelSelector::new(LogLoss).candidates(Logistic::path()).candidate(Constant).observer(count);
    assert_eq!(
        refusal(selector.select(&late_class())).to_string(),
        "cannot rank by log loss, which is infinite for every candidate: fold 4 validates class \"hail\" and trains on no \
         row of it (the data has 30); merge or remove that class, or rank by `BrierScore` or `LogLoss::clipped`"
    );
    assert_eq!(fits.load(Relaxed), 0);
}

#[test]
fn the_remedies_for_an_untrained_class_work() -> Result<()> {
    for selector in [ModelSelector::new(BrierScore), ModelSelector::new(LogLoss::clipped(1e-6))] {
        let selection =
            selector.report(LogLoss).candidate(Constant).candidate(Logistic::new(0.1)).select(&late_class())?;
        assert_eq!(selection.best().name(), "Logistic(penalty=0.1)");
    }
    Ok(())
}

#[test]
fn a_class_in_one_group_or_with_one_weighted_row_is_named() -> Result<()> {
    let (x, _) = signal(60);
    let data = Dataset::classification(x, (0..60).map(|row| if row < 6 { 7 } else { row % 2 }))?;
    let one_weighted = data.clone().with_weights(Vec::from_iter((0..60).map(|row| f64::from(row > 4))))?;
    for (data, count) in [(data.with_groups((0..60).map(|row| row / 6))?, 6), (one_weighted, 1)] {
        let cause = refusal(ModelSelector::new(LogLoss).candidate(Knn::new(3)).select(&data));
        assert!(matches!(cause, SelectError::ClassNotTrained { class, rows, .. } if class == "7" && rows == count));
    }
    Ok(())
}

#[test]
fn an_own_model_is_tried_since_it_may_allow_for_unseen_classes() -> Result<()> {
    let fixed = |name: &'static str, shares: [f64; 3]| {
        let predict = move |(): &(), rows: &Inputs| {
            Ok(Predictions::from_probabilities(Array2::from_shape_fn((rows.len(), 3), |(_, class)| shares[class])))
        };
        FnModel::classification(name, |_| Ok(()), predict)
    };
    let selector = ModelSelector::new(LogLoss).candidate(Constant).candidate(fixed("Blind", [0.0, 0.5, 0.5]));
    assert!(matches!(refusal(selector.select(&late_class())), SelectError::ClassNotTrained { .. }));
    let selection = selector.candidate(fixed("Even", [1.0 / 3.0; 3])).select(&late_class())?;
    assert_eq!(selection.best().name(), "Even");
    approx::assert_relative_eq!(selection.best().validation_score(), 3_f64.ln(), max_relative = 1e-12);
    Ok(())
}

#[test]
fn models_that_are_all_certain_and_wrong_somewhere_have_no_winner() {
    let selector = ModelSelector::new(LogLoss).candidate(Knn::new(1)).candidate(Tree::new());
    for selector in [selector.clone(), selector.clone().racing(Racing::new()), selector.halving(Halving::over_rows())] {
        assert!(
            refusal(selector.select(&signs(200))).to_string().contains("each gave probability 0 to a row's true class")
        );
    }
}

#[test]
fn targets_whose_squares_overflow_or_vanish_are_refused_by_squared_metrics_only() -> Result<()> {
    let (x, y) = signal(300);
    for unit in [1e200, 1e-200] {
        let data = Dataset::regression(&x, Vec::from_iter(y.iter().map(|y| y * unit)))?;
        for selector in [ModelSelector::new(RootMeanSquaredError), ModelSelector::new(RSquared)] {
            assert!(matches!(
                refusal(selector.candidate(Constant).select(&data)),
                SelectError::UnsquarableTargets { .. }
            ));
        }
        let by_size = ModelSelector::new(MeanAbsoluteError).candidate(Constant).candidate(Knn::new(5));
        assert_eq!(by_size.select(&data)?.best().name(), "Knn(k=5)");
    }
    // One absurd target, and a metric that squares without saying so.
    let one_absurd =
        Dataset::regression(&x, Vec::from_iter((0..300).map(|row| if row == 77 { 1e300 } else { y[row] })))?;
    for selector in [ModelSelector::new(MeanSquaredError), ModelSelector::new(HuberLoss::new(1e299))] {
        assert!(refusal(selector.candidate(Constant).select(&one_absurd)).to_string().contains("rescale"));
    }
    Ok(())
}

#[test]
fn thresholds_are_ranked_only_by_a_metric_that_reads_the_classes() -> Result<()> {
    let at = |threshold| Threshold::new(Logistic::new(0.1), true, threshold);
    let selector = ModelSelector::new(AveragePrecision::of(true));
    let piped = Pipeline::new().step(Scale::range()).then(Thresholds::of_family(Logistic::penalties([1.0, 0.1]), true));
    let ignored = [
        selector.clone().candidates(piped),
        selector.clone().candidate(at(0.9)).candidate(Constant).candidate(at(0.4)),
        selector.clone().candidates(Search::grid(Space::list("cut", [0.2, 0.6]), at)?),
    ];
    for selector in ignored {
        assert!(matches!(refusal(selector.select(&signs(100))), SelectError::ThresholdsIgnored { .. }));
    }
    // One threshold for each model leaves the metric the models to tell apart.
    selector.candidate(at(0.3)).candidate(Threshold::new(Knn::new(9), true, 0.6)).select(&signs(100))?;
    let both = Constrained::new(LogLoss, Recall::of(true), 0.8);
    for selector in [ModelSelector::new(both), ModelSelector::new(FScore::of(true)).report(LogLoss)] {
        let selection = selector.candidates(vec![at(0.9999), at(0.3)]).select(&signs(100))?;
        assert_eq!(selection.best().member(), 1);
    }
    Ok(())
}

/// It predicts the signal, but cannot fit all of `rows` rows.
fn frail(rows: usize) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    FnModel::regression(
        "Frail",
        move |given| if given.len() < rows { Ok(()) } else { Err(Error::custom("out of memory")) },
        |(), inputs| Ok(inputs.x()?.rows().into_iter().map(|row| row[0] + row[1]).collect()),
    )
}

#[test]
fn a_winner_that_fails_when_refitted_passes_the_win_on() -> Result<()> {
    let data = numbers(100);
    let selection = ModelSelector::new(MeanSquaredError)
        .candidate(Constant)
        .candidate(frail(100))
        .candidate(Knn::new(3))
        .select(&data)?;
    assert_eq!(Vec::from_iter(selection.ranking().iter().map(|row| row.name())), ["Knn(k=3)", "Constant"]);
    assert_eq!(selection.model().description().to_string(), "Knn(k=3)");

    let errors = data.x().rows().into_iter().zip(data.y()).map(|(row, y)| (row[0] + row[1] - y).powi(2)).sum::<f64>();
    let [failure] = selection.failures() else { panic!("{:?}", selection.failures()) };
    let Error::Select(SelectError::RefitFailed { score, cause, .. }) = failure.cause() else { panic!("{failure:?}") };
    approx::assert_relative_eq!(*score, errors / 100.0, max_relative = 1e-12);
    assert_eq!(cause.to_string(), "out of memory");
    Ok(())
}

#[test]
fn if_no_candidate_can_be_refitted_the_error_has_each_score() {
    let selector = ModelSelector::new(MeanSquaredError).candidate(frail(100));
    assert!(
        refusal(selector.select(&numbers(100))).to_string().contains("Frail was chosen with a validation score of 0.")
    );
}

#[test]
fn a_dropped_candidate_wins_if_no_survivor_can_be_refitted() -> Result<()> {
    let selector =
        ModelSelector::new(MeanSquaredError).candidate(Constant).candidate(frail(300)).candidate(Knn::new(9));
    for selector in [selector.clone().racing(Racing::new()), selector.halving(Halving::over_rows())] {
        let selection = selector.cross_validator(KFold::new(10)).select(&numbers(300))?;
        assert_eq!(selection.best().name(), "Knn(k=9)");
        assert_eq!(Vec::from_iter(selection.failures().iter().map(|failure| failure.name())), ["Frail"]);
    }
    Ok(())
}

/// Whichever fold the absurd prediction falls in, and so whether or not the other has been dropped by then.
#[test]
fn a_dropped_candidate_wins_if_every_survivor_scores_infinity() -> Result<()> {
    let data = numbers(300);
    for odd in signal(300).0.column(0).iter().step_by(30).copied() {
        let guess = move |row: ArrayView1<f64>| if row[0] == odd { 1e200 } else { row[0] + row[1] };
        let wild = FnModel::regression(
            "Wild",
            |_| Ok(()),
            move |(), inputs| Ok(inputs.x()?.rows().into_iter().map(guess).collect()),
        );
        let selector = ModelSelector::new(MeanSquaredError).candidate(wild).candidate(Constant).racing(Racing::new());
        assert_eq!(selector.cross_validator(KFold::new(10)).select(&data)?.best().name(), "Constant");
    }
    Ok(())
}

#[test]
fn a_search_with_no_thresholds_adds_no_candidate() -> Result<()> {
    let search = Search::bayesian(Space::log("penalty", 1e-3..=1.0), 12, 0, Logistic::new)?;
    let selector = ModelSelector::new(Accuracy).candidates(Thresholds::of_family(search, true).at([]));
    let selection = selector.candidate(Constant).select(&signs(100))?;
    assert_eq!((selection.ranking().len(), selection.failures().len()), (1, 0));
    Ok(())
}
