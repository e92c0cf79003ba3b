//! Both models under the selector's controls, and through to a sealed test set.

use std::sync::{Arc, Mutex};

use heldout::model::{FittedBoosting, FittedForest, FnModel};
use heldout::prelude::*;
use heldout::select::{Event, Progress};

use super::Messy;
use crate::common::on_threads;

fn candidates(selector: ModelSelector<'static, Classification>) -> ModelSelector<'static, Classification> {
    let boosted = [1e-4, 1e-3, 0.2].map(|rate| Boosting::new().rate(rate).max_leaves(6).rounds(27));
    selector.candidates(Vec::from(boosted)).candidates(Forest::new().max_depth(1).over_trees([3, 9]))
}

#[test]
fn racing_and_halving_drop_weak_candidates_and_keep_the_winner() -> heldout::Result<()> {
    let data = Messy::new(1, 500, true).classification(2);
    let all = candidates(ModelSelector::new(LogLoss).cross_validator(KFold::new(8)));
    let whole = all.select(&data)?;
    for selector in [
        all.clone().racing(Racing::new()),
        all.clone().halving(Halving::over_rows()),
        all.halving(Halving::over_iterations()),
    ] {
        let selection = selector.select(&data)?;
        assert!(!selection.dropped().is_empty());
        assert_eq!(selection.best().name(), "Boosting(rounds=27, rate=0.2, max_leaves=6)");
        assert_eq!(selection.best().validation_score(), whole.best().validation_score());
    }
    Ok(())
}

#[test]
fn halving_over_iterations_runs_that_share_of_the_rounds_and_trees() -> heldout::Result<()> {
    let sizes = Arc::new(Mutex::new(Vec::new()));
    let seen = sizes.clone();
    let fit = move |rows: &Rows<Classification>| {
        let (boosted, forest): (FittedBoosting, FittedForest) =
            (Boosting::new().rounds(18).fit(rows)?, Forest::new().trees(9).fit(rows)?);
        seen.lock().unwrap().push((boosted.rounds(), forest.trees()));
        Ok(boosted)
    };
    let spy = FnModel::classification("Spy", fit, |boosted: &FittedBoosting, inputs| boosted.predict(inputs));
    let selector = ModelSelector::new(LogLoss).candidate(spy).candidates(Forest::new().max_depth(0).over_trees([1, 2]));
    selector.halving(Halving::over_iterations().factor(3)).select(&Messy::new(2, 200, false).classification(2))?;
    sizes.lock().unwrap().dedup();
    assert_eq!(*sizes.lock().unwrap(), [(6, 3), (18, 9)]);
    Ok(())
}

#[test]
fn an_observer_hears_of_every_fit() -> heldout::Result<()> {
    let done = Arc::new(Mutex::new(Vec::new()));
    let heard = done.clone();
    let selector = candidates(ModelSelector::new(LogLoss)).observer(move |event: &Event, progress: &Progress| {
        if matches!(event, Event::Fitted { .. }) {
            heard.lock().unwrap().push((progress.done, progress.planned));
        }
    });
    selector.select(&Messy::new(3, 100, false).classification(2))?;
    assert_eq!(*done.lock().unwrap(), Vec::from_iter((1..=25).map(|done| (done, 25))));
    Ok(())
}

#[test]
fn with_groups_times_weights_and_a_rare_class_both_beat_the_baseline_on_a_sealed_test_set() {
    let mut messy = Messy::new(4, 1500, true);
    messy.signal.mapv_inplace(|signal| if signal > 4.0 { 9.0 } else { 0.6 * signal.signum() - 0.7 });
    let data = messy.classification(3).with_groups((0..1500).map(|row| row / 5)).unwrap();
    let data = data.with_times((0..1500).map(|row| row / 15)).unwrap();
    let selector = || ModelSelector::new(LogLoss).cross_validator(TimeWindows::expanding(2));
    for selector in [selector().candidate(Boosting::new().rate(0.2)), selector().candidate(Forest::new().trees(30))] {
        let (selection, test) = on_threads(8, || selector.run(data.clone()).unwrap());
        let report = test.evaluate(&selection).unwrap();
        assert!(report.score() < 0.8 * report.baseline_score().unwrap(), "{report}");
    }
}
