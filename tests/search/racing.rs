use heldout::error::SearchError;
use heldout::prelude::*;
use heldout::select::DropReason;
use heldout::split::{Fold, Folds};
use heldout::{Error, Result};

use crate::common::on_threads;
use crate::search::probe::{OfEachFold, Together, everything, line, logged, names, slopes, tenths, watched};

fn selector() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10))
}

fn folds_run(selection: &Selection<'_, Regression>) -> Vec<usize> {
    let folds = |reason: &DropReason| match reason {
        DropReason::Outraced { folds, .. } => *folds,
        other => panic!("dropped as {other}"),
    };
    selection.dropped().iter().map(|one| folds(one.reason())).collect()
}

#[test]
fn racing_finds_the_grids_winner_and_scores_with_a_fraction_of_the_fits() -> Result<()> {
    // The second size is past the limit up to which predictions are kept.
    for data in [line(2000), line(21_000)] {
        let (candidates, log) = logged(tenths(30));
        let raced = selector().candidates(candidates).racing(Racing::new()).select(&data)?;
        let full = selector().candidates(slopes(tenths(30))).select(&data)?;
        assert_eq!(raced.best().name(), full.best().name());
        assert_eq!(raced.best().validation_score(), full.best().validation_score());
        assert_eq!(raced.ranking().len() + raced.dropped().len(), 30);
        let fits = log.lock().unwrap().len();
        assert_eq!(fits, raced.ranking().len() * 10 + folds_run(&raced).iter().sum::<usize>() + 1);
        assert!(fits < 75, "{fits} fits");
    }
    Ok(())
}

#[test]
fn dropped_candidates_are_printed_from_the_nearest() -> Result<()> {
    let selection = selector().candidates(slopes([9.0, 1.0, 5.0])).racing(Racing::new()).select(&line(500))?;
    assert_eq!(selection.dropped().iter().map(|one| one.position()).collect::<Vec<_>>(), [2, 0]);
    let text = selection.to_string();
    assert!(text.contains("dropped: Slope(slope=5): worse than Slope(slope=1) in round 1 of racing\n"), "{text}");
    Ok(())
}

#[test]
fn a_clear_winner_of_a_race_keeps_its_score() -> Result<()> {
    let (base, data) = (selector().candidates(slopes([9.0, 1.0, 5.0])), line(500));
    for selector in [base.clone().racing(Racing::new()), base.clone().halving(Halving::over_rows()), base.max_fits(20)]
    {
        let selection = selector.select(&data)?;
        assert_eq!(selection.corrected_score()?, selection.best().validation_score());
    }
    Ok(())
}

#[test]
fn the_test_report_after_a_race_counts_the_dropped_candidates() -> Result<()> {
    let (selection, test) = selector().candidates(slopes([9.0, 1.0, 1.0])).racing(Racing::new()).run(line(500))?;
    let text = test.evaluate(&selection)?.to_string();
    assert!(text.contains("Corrected for choosing among 3 candidates"), "{text}");
    Ok(())
}

#[test]
fn a_race_that_a_budget_cut_short_counts_the_candidates_that_it_left() -> Result<()> {
    let selector = selector().cross_validator(KFold::new(10)).candidates(slopes([1.0; 3])).racing(Racing::new());
    let (selection, test) = selector.max_fits(12).run(line(500))?;
    // Choosing among equals brings no luck.
    assert_eq!((selection.dropped().len(), selection.corrected_score()?), (2, selection.best().validation_score()));
    let text = test.evaluate(&selection)?.to_string();
    assert!(text.contains("Corrected for choosing among 3 candidates"), "{text}");
    Ok(())
}

#[test]
fn a_race_on_too_few_rows_to_repeat_has_a_verdict_and_a_warning() -> Result<()> {
    // The only fold that all three run has one row.
    let folds = Predefined::new((0..400).map(|row| usize::from(row > 0)).collect());
    let (development, test) = line(500).hold_out(Holdout::fraction(0.2))?;
    let selector = selector().cross_validator(folds).candidates(slopes([1.0; 3])).racing(Racing::new());
    let selection = selector.max_fits(4).select(&development)?;
    assert!(matches!(selection.corrected_score(), Err(Error::Search(SearchError::ChosenAmongDropped { dropped: 2 }))));
    let report = test.evaluate(&selection)?;
    let text = report.to_string();
    assert!(text.contains("not corrected for the 2 dropped candidates") && !text.contains("Corrected for"), "{text}");
    report.verdict().map(drop)
}

#[test]
fn equal_candidates_all_finish() -> Result<()> {
    let selection = selector().candidates(slopes([1.0; 4])).racing(Racing::new()).select(&line(300))?;
    assert_eq!(selection.ranking().len(), 4);
    Ok(())
}

#[test]
fn without_row_losses_folds_are_paired_in_the_metrics_direction() -> Result<()> {
    let selector = ModelSelector::new(OfEachFold(|error| -error)).cross_validator(KFold::new(10));
    let selection = selector.candidates(slopes([4.0, 1.0])).racing(Racing::new()).select(&line(1000))?;
    assert_eq!((names(&selection), folds_run(&selection)), (vec!["Slope(slope=1)".to_owned()], vec![3]));
    Ok(())
}

#[test]
fn nobody_is_dropped_before_the_least_number_of_folds() -> Result<()> {
    let selection = selector().candidates(slopes([4.0, 1.0])).racing(Racing::new().min_folds(4)).select(&line(500))?;
    assert_eq!(folds_run(&selection), [4]);
    Ok(())
}

#[test]
fn the_rows_of_a_group_count_as_one_pair() -> Result<()> {
    let data = line(1000).with_groups((0..1000).map(|row| row / 100))?;
    let selection = selector().candidates(slopes([4.0, 1.0])).racing(Racing::new()).select(&data)?;
    assert_eq!(folds_run(&selection), [3]);
    Ok(())
}

#[test]
fn rows_are_paired_by_their_weights() -> Result<()> {
    // Most rows follow slope 3, and nearly all the weight is on those that follow slope 1.
    let x = line(1000).x().to_owned();
    let y: Vec<f64> = (0..1000).map(|row| x[[row, 0]] * if row % 4 == 0 { 1.0 } else { 3.0 }).collect();
    let weights: Vec<f64> = (0..1000).map(|row| if row % 4 == 0 { 1000.0 } else { 1.0 }).collect();
    let data = Dataset::regression(x, y)?.with_weights(weights)?;
    let selection = selector().candidates(slopes([3.0, 1.0])).racing(Racing::new()).select(&data)?;
    assert_eq!((selection.best().position(), folds_run(&selection)), (1, vec![1]));
    Ok(())
}

#[test]
fn a_time_series_is_raced_from_its_latest_window() -> Result<()> {
    struct Windows;
    impl CrossValidator for Windows {
        fn folds(&self, _: &heldout::data::Structure) -> Result<Folds> {
            let fold = |end: usize| Fold { training: (0..end).collect(), validation: (end..end + 200).collect() };
            Ok(Folds::from_fn(4, move |number| fold(200 * (number + 1))))
        }
    }
    let (candidates, log) = logged([5.0, 1.0]);
    let selector = selector().cross_validator(Windows).candidates(candidates).racing(Racing::new());
    selector.select(&line(1000).with_times(0..1000)?)?;
    let log = log.lock().unwrap();
    assert_eq!(log.iter().filter(|fit| fit.0 == 5.0).map(|fit| fit.1.len()).collect::<Vec<_>>(), [800]);
    Ok(())
}

#[test]
fn if_the_leader_fails_late_the_nearest_dropped_candidate_comes_back() -> Result<()> {
    let data = line(500);
    let marked = KFold::new(10).folds(data.structure())?.iter().last().unwrap().validation.to_vec()[0];
    let candidates = watched([1.0, 9.0, 4.0], move |slope, rows| match slope == 1.0 && !rows.ids().contains(&marked) {
        true => Err(Error::custom("late")),
        false => Ok(()),
    });
    let selection = selector().candidates(candidates).racing(Racing::new()).select(&data)?;
    assert_eq!(names(&selection), ["Slope(slope=4)"]);
    assert_eq!((selection.failures()[0].name(), selection.dropped()[0].name()), ("Slope(slope=1)", "Slope(slope=9)"));
    Ok(())
}

#[test]
fn racing_and_halving_do_not_depend_on_the_thread_count() {
    let base = selector().candidates(slopes(tenths(15))).candidates(Together(slopes(tenths(15).map(|s| s + 0.05))));
    for selector in [base.clone().racing(Racing::new()), base.halving(Halving::over_rows())] {
        let run = |threads| on_threads(threads, || everything(&selector.select(&line(400)).unwrap()));
        assert_eq!(run(1), run(5));
    }
}

#[test]
fn racing_refuses_what_it_cannot_use() {
    let racing = selector().candidate(Constant).racing(Racing::new());
    let unsuitable = |selector: ModelSelector<Regression>| {
        matches!(selector.select(&line(50)), Err(Error::Search(SearchError::UnsuitableFolds { .. })))
    };
    assert!(unsuitable(racing.clone().cross_validator(LeaveOneOut)));
    assert!(unsuitable(racing.clone().cross_validator(Holdout::fraction(0.3))));
    let refusal = racing.racing(Racing::new().risk(f64::NAN)).select(&line(50)).unwrap_err();
    assert_eq!(refusal.to_string(), "the risk is NaN; it must be between 0 and 0.5");
}
