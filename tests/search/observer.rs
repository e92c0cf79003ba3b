use std::sync::Mutex;

use heldout::prelude::*;
use heldout::select::{Event, Progress};
use heldout::{Error, Result};

use crate::common::on_threads;
use crate::search::probe::{line, slopes, tenths, watched};

#[test]
fn an_observer_hears_each_step_with_the_count_and_the_best_so_far() -> Result<()> {
    let heard = Mutex::new(Vec::new());
    let selector = ModelSelector::new(MeanSquaredError)
        .cross_validator(KFold::new(2))
        .candidates(slopes([2.0, 1.0]))
        .candidates(watched([5.0], |_, _| Err(Error::custom("broken"))))
        .observer(|event: &Event, progress: &Progress| {
            let what = match event {
                Event::Fitted { fold, training_rows, .. } => format!("fold {fold} on {training_rows}"),
                Event::Scored { candidate, .. } => format!("scored {candidate}"),
                Event::Failed { cause, .. } => cause.to_string(),
                Event::Refitting { candidate } => format!("refitting {candidate}"),
                other => format!("{other:?}"),
            };
            let best = progress.best.as_ref().map(|(best, _)| format!(", best {best}")).unwrap_or_default();
            heard.lock().unwrap().push(format!("{}/{} {what}{best}", progress.done, progress.planned));
        });
    on_threads(1, || selector.select(&line(100)))?;
    let expected = [
        "0/6 Started",
        "0/6 Round { candidates: 3, effort: Full }",
        "1/6 fold 0 on 50",
        "2/6 fold 1 on 50",
        "2/6 scored Slope(slope=2), best Slope(slope=2)",
        "3/6 fold 0 on 50, best Slope(slope=2)",
        "4/6 fold 1 on 50, best Slope(slope=2)",
        "4/6 scored Slope(slope=1), best Slope(slope=1)",
        "5/6 broken, best Slope(slope=1)",
        "6/6 Finished, best Slope(slope=1)",
        "6/6 refitting Slope(slope=1), best Slope(slope=1)",
        "6/6 Refitted, best Slope(slope=1)",
    ];
    assert_eq!(*heard.lock().unwrap(), expected);
    Ok(())
}

#[test]
fn the_count_ends_at_the_plan_and_the_best_is_the_winner() -> Result<()> {
    let base = ModelSelector::new(MeanSquaredError).candidates(slopes(tenths(20)));
    let methods = [
        base.clone().racing(Racing::new()),
        base.clone().halving(Halving::over_rows()),
        base.cross_validator(LeaveOneOut),
    ];
    for selector in methods {
        let states = std::sync::Arc::new(Mutex::new(Vec::new()));
        let writer = states.clone();
        let selector = selector.observer(move |_: &Event, now: &Progress| writer.lock().unwrap().push(now.clone()));
        let selection = on_threads(4, || selector.select(&line(200)))?;
        let states = states.lock().unwrap();
        let last = states.last().unwrap();
        assert!(states.is_sorted_by_key(|state| state.done));
        assert_eq!((states[0].time_left(), last.time_left()), (None, Some(std::time::Duration::ZERO)));
        assert_eq!(last.done, last.planned);
        assert_eq!(last.best, Some((selection.best().description().clone(), selection.best().validation_score())));
    }
    Ok(())
}

#[test]
#[cfg(feature = "indicatif")]
fn the_bar_shows_the_count_the_time_left_and_the_best_so_far() -> Result<()> {
    let bar = indicatif::ProgressBar::hidden();
    let selector = ModelSelector::new(MeanSquaredError).candidates(slopes([2.0, 1.0]));
    selector.observer(heldout::ProgressBar::from(bar.clone())).select(&line(100))?;
    assert_eq!((bar.position(), bar.length(), bar.is_finished()), (10, Some(10), true));
    assert!(bar.message().starts_with(", 0s left, best 0.") && bar.message().ends_with(" by Slope(slope=1)"));
    Ok(())
}
