use std::time::Duration;

use heldout::data::CancelToken;
use heldout::error::{SearchError, SelectError};
use heldout::prelude::*;
use heldout::select::{DropReason, Event, Progress};
use heldout::{Error, Result};

use crate::common::on_threads;
use crate::search::probe::{Together, everything, line, logged, names, slopes, tenths, watched};

fn selector() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError)
}

fn reasons(selection: &Selection<'_, Regression>) -> Vec<DropReason> {
    selection.dropped().iter().map(|one| one.reason().clone()).collect()
}

#[test]
fn a_budget_that_is_not_reached_changes_nothing() -> Result<()> {
    let failing = watched([7.0], |_, rows| Err(Error::custom(format!("from row {:?}", &rows.ids()[..3]))));
    let base = selector().candidates(slopes(tenths(4))).candidates(failing);
    let single = base.clone().cross_validator(Holdout::fraction(0.3)).keep_fitted();
    let base = base.candidates(Together(slopes([0.9, 1.1])));
    for plain in [base.clone(), base.cross_validator(LeaveOneOut), single] {
        let data = line(60);
        let limited = plain.clone().max_fits(usize::MAX).max_time(Duration::MAX).cancel_token(CancelToken::new());
        let (plain, limited) = (plain.select(&data)?, on_threads(4, || limited.select(&data))?);
        assert_eq!(everything(&plain), everything(&limited));
        assert_eq!(plain.model().predict(data.x())?, limited.model().predict(data.x())?);
    }
    Ok(())
}

#[test]
fn a_budget_of_fits_goes_to_whole_candidates_in_order() -> Result<()> {
    let (candidates, log) = logged([3.0, 2.0, 1.0, 0.0]);
    let selection = selector().candidates(candidates).max_fits(14).select(&line(100))?;
    assert_eq!(names(&selection), ["Slope(slope=2)", "Slope(slope=3)"]);
    assert_eq!(reasons(&selection), [DropReason::OutOfFits, DropReason::OutOfFits]);
    assert_eq!(log.lock().unwrap().len(), 10 + 1);
    assert!(selection.to_string().contains("dropped: Slope(slope=1): out of fits"));
    Ok(())
}

#[test]
fn a_budget_below_one_candidate_is_refused() {
    let refusal = selector().candidate(Constant).max_fits(4).select(&line(100)).unwrap_err();
    assert_eq!(refusal.to_string(), "a budget of 4 fits cannot score one candidate on 5 folds; allow at least 5");
}

#[test]
fn racing_and_halving_keep_within_any_budget_and_still_finish_a_candidate() -> Result<()> {
    for fits in 5..100 {
        for method in [selector().racing(Racing::new().min_folds(3)), selector().halving(Halving::over_rows())] {
            let (candidates, log) = logged(tenths(12));
            let selection = method.candidates(candidates).max_fits(fits).select(&line(200))?;
            assert!(log.lock().unwrap().len() <= fits + 1);
            assert_eq!(selection.ranking().len() + selection.dropped().len(), 12);
            assert!(fits < 65 || selection.best().position() >= 9, "{selection}");
        }
    }
    Ok(())
}

#[test]
fn with_no_time_the_first_candidate_that_works_is_still_scored() -> Result<()> {
    let failing = watched([7.0], |_, _| Err(Error::custom("broken")));
    let base = selector().candidates(failing).candidates(slopes([3.0, 2.0, 1.0])).max_time(Duration::ZERO);
    for selector in [base.clone(), base.clone().racing(Racing::new()), base.halving(Halving::over_rows())] {
        let selection = selector.select(&line(100))?;
        assert_eq!(names(&selection), ["Slope(slope=3)"]);
        assert_eq!(reasons(&selection), [DropReason::OutOfTime, DropReason::OutOfTime]);
    }
    Ok(())
}

#[test]
fn when_time_runs_out_in_a_race_the_leader_is_finished() -> Result<()> {
    let time = Duration::from_secs(1);
    let use_up_the_time = move |event: &Event, _: &Progress| {
        if let Event::Dropped { reason: DropReason::Outraced { .. }, .. } = event {
            std::thread::sleep(time);
        }
    };
    let selector = selector().candidates(slopes([9.0, 1.0, 1.0])).racing(Racing::new()).observer(use_up_the_time);
    let selection = selector.max_time(time).select(&line(500))?;
    assert_eq!((selection.ranking().len(), selection.best().position()), (1, 1));
    assert_eq!(selection.dropped()[0].reason(), &DropReason::OutOfTime);
    Ok(())
}

#[test]
fn a_fit_that_stops_for_cancellation_is_no_failure_and_the_winner_is_still_refitted() -> Result<()> {
    for stops_with_an_error in [true, false] {
        let token = CancelToken::new();
        let flag = token.clone();
        let candidates = watched([3.0, 2.0, 1.0, 0.0], move |slope, rows| {
            if slope == 1.0 {
                flag.cancel();
                assert!(rows.is_cancelled());
            }
            if stops_with_an_error && rows.is_cancelled() { Err(Error::custom("stopped")) } else { Ok(()) }
        });
        let selector = selector().cross_validator(Holdout::fraction(0.3)).candidates(candidates).cancel_token(token);
        let selection = on_threads(1, || selector.select(&line(100)))?;
        assert_eq!(names(&selection), ["Slope(slope=2)", "Slope(slope=3)"]);
        assert_eq!(reasons(&selection), [DropReason::Cancelled, DropReason::Cancelled]);
        assert!(selection.failures().is_empty());
    }
    Ok(())
}

#[test]
fn cancelling_before_any_result_is_an_error_and_stops_leave_one_out_at_once() {
    let token = CancelToken::new();
    let (flag, (counted, log)) = (token.clone(), logged([1.0]));
    let candidates = watched([1.0], move |slope, rows| {
        flag.cancel();
        (counted[0].on_fit)(slope, rows)
    });
    let selector = selector().cross_validator(LeaveOneOut).candidates(candidates).cancel_token(token);
    let result = on_threads(1, || selector.select(&line(100)));
    assert!(matches!(result, Err(Error::Search(SearchError::Cancelled))));
    assert_eq!(log.lock().unwrap().len(), 1);
}

#[test]
fn if_every_candidate_fails_each_cause_is_given() {
    let base = selector().candidates(watched(tenths(4), |_, _| Err(Error::custom("broken"))));
    for selector in [base.clone().max_fits(99), base.clone().racing(Racing::new()), base.halving(Halving::over_rows())]
    {
        let result = selector.select(&line(100));
        assert!(matches!(result, Err(Error::Select(SelectError::AllFailed { failures })) if failures.len() == 4));
    }
}
