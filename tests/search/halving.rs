use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use heldout::data::Structure;
use heldout::error::ModelError;
use heldout::model::FittedConstant;
use heldout::prelude::*;
use heldout::select::{DropReason, Event, Progress};
use heldout::split::{Fold, Folds};
use heldout::{Error, Result};

use crate::common::Draws;
use crate::search::probe::{line, logged, names, slopes, tenths, watched};

/// Notes the class codes that each fit sees.
struct Census<'a>(usize, &'a Mutex<Vec<Vec<u32>>>);

impl Model<Classification> for Census<'_> {
    type Fitted = FittedConstant;

    fn describe(&self) -> Description {
        Description::new("Census").with("number", self.0)
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<FittedConstant> {
        self.1.lock().unwrap().push(rows.y().to_vec());
        Constant.fit(rows)
    }
}

/// One fold: the first 800 rows, then the last 200.
struct Tail;

impl CrossValidator for Tail {
    fn folds(&self, _: &Structure) -> Result<Folds> {
        Ok(Folds::from_fn(1, |_| Fold { training: (0..800).collect(), validation: (800..1000).collect() }))
    }
}

#[test]
fn halving_243_by_3_ends_with_one_on_all_rows_and_never_loses_a_class() -> Result<()> {
    let labels = (0..1000).map(|row| if row < 10 { 2 } else { row % 2 });
    let data = Dataset::classification(Draws::new(1).normal_matrix(1000, 1), labels)?;
    let (seen, rounds) = (Mutex::default(), Mutex::new(Vec::new()));
    let selection = ModelSelector::new(Accuracy)
        .candidates((0..243).map(|number| Census(number, &seen)).collect::<Vec<_>>())
        .halving(Halving::over_rows().factor(3).min_share(1.0 / 243.0))
        .observer(|event: &Event, _: &Progress| {
            if let Event::Round { candidates, .. } = event {
                rounds.lock().unwrap().push(*candidates);
            }
        })
        .select(&data)?;
    assert_eq!(*rounds.lock().unwrap(), [243, 81, 27, 9, 3, 1]);
    let seen = seen.lock().unwrap();
    assert_eq!(seen.len(), 364 * 5 + 1);
    assert!(seen.iter().all(|codes| codes.iter().collect::<BTreeSet<_>>().len() == 3));
    assert!(seen[0].len() < 35);
    assert_eq!(seen.iter().rev().take(6).map(Vec::len).collect::<Vec<_>>(), [1000, 800, 800, 800, 800, 800]);
    assert_eq!((selection.ranking().len(), selection.dropped().len()), (1, 242));
    Ok(())
}

#[test]
fn the_winner_ranks_first_with_its_full_score_and_the_rest_are_listed_by_round() -> Result<()> {
    let (data, selector) = (line(600), ModelSelector::new(MeanSquaredError));
    let halved = selector.clone().candidates(slopes(tenths(27))).halving(Halving::over_rows()).select(&data)?;
    let alone = selector.candidates(slopes([1.0])).select(&data)?;
    assert_eq!((halved.best().name(), halved.ranking().len()), ("Slope(slope=1)", 3));
    assert_eq!(halved.best().validation_score(), alone.best().validation_score());
    let expected = [(2, 6), (1, 18)].map(|(round, count)| vec![DropReason::Halved { round }; count]).concat();
    assert_eq!(halved.dropped().iter().map(|one| one.reason().clone()).collect::<Vec<_>>(), expected);
    Ok(())
}

/// The distinct training sets of the rounds, smallest first, when 9 candidates are halved from a sixteenth of 800 rows.
fn samples(data: &Dataset<Regression>) -> Vec<BTreeSet<usize>> {
    let (candidates, log) = logged(tenths(9));
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Tail).candidates(candidates);
    selector.halving(Halving::over_rows().factor(4).min_share(1.0 / 16.0)).select(data).unwrap();
    let mut samples: Vec<BTreeSet<usize>> =
        log.lock().unwrap().iter().map(|fit| fit.1.iter().copied().collect()).collect();
    samples.dedup();
    samples.pop();
    samples
}

#[test]
fn samples_grow_by_equal_ratios_and_hold_the_earlier_ones() {
    let samples = samples(&line(1000));
    assert_eq!(samples.iter().map(BTreeSet::len).collect::<Vec<_>>(), [50, 200, 800]);
    assert!(samples.is_sorted_by(BTreeSet::is_subset));
    assert!(samples[0].first() < Some(&200) && samples[0].last() > Some(&600));
}

#[test]
fn samples_take_whole_groups() -> Result<()> {
    for sample in samples(&line(1000).with_groups((0..1000).map(|row| row / 8))?) {
        let mut sizes = BTreeMap::new();
        sample.iter().for_each(|row| *sizes.entry(row / 8).or_insert(0) += 1);
        assert!([7, 25, 100].contains(&sizes.len()) && sizes.values().all(|&size| size == 8), "{sizes:?}");
    }
    Ok(())
}

#[test]
fn samples_take_the_latest_times_whole() -> Result<()> {
    let samples = samples(&line(1000).with_times((0..1000).map(|row| row / 8 - 110))?);
    assert_eq!(samples, [(744..800).collect(), (600..800).collect(), (0..800).collect()]);
    Ok(())
}

#[test]
fn a_class_that_only_one_old_group_holds_is_in_every_sample() -> Result<()> {
    let labels = (0..1000).map(|row| if row == 0 { 2 } else { row % 2 });
    let data = Dataset::classification(Draws::new(1).normal_matrix(1000, 1), labels)?;
    for data in [data.clone().with_groups((0..1000).map(|row| row / 4))?, data.with_times(0..1000)?] {
        let seen = Mutex::default();
        let selector = ModelSelector::new(Accuracy).cross_validator(Tail).halving(Halving::over_rows());
        selector.candidates(vec![Census(0, &seen), Census(1, &seen)]).select(&data)?;
        let seen = seen.lock().unwrap();
        assert!(seen[0].len() < 300 && seen.iter().all(|codes| codes.contains(&2)));
    }
    Ok(())
}

#[test]
fn halving_over_iterations_gives_all_rows_and_a_growing_count() -> Result<()> {
    let seen = Arc::new(Mutex::new(BTreeMap::new()));
    let writer = seen.clone();
    let candidates = watched(tenths(9), move |_, rows| {
        *writer.lock().unwrap().entry((rows.iterations(90), rows.len())).or_insert(0) += 1;
        Ok(())
    });
    let halving = Halving::over_iterations();
    ModelSelector::new(MeanSquaredError).candidates(candidates).halving(halving).select(&line(100))?;
    let expected = [((10, 80), 45), ((30, 80), 15), ((90, 80), 5), ((90, 100), 1)];
    assert_eq!(*seen.lock().unwrap(), BTreeMap::from(expected));
    Ok(())
}

#[test]
fn a_candidate_that_needs_more_rows_waits_for_them_and_other_failures_are_final() -> Result<()> {
    let candidates = watched([1.0, 2.0, 3.0, 4.0], |slope, rows| match slope {
        1.0 if rows.len() < 400 => {
            Err(ModelError::TooFewRows { model: "Slope".to_owned(), needed: 400, found: rows.len() }.into())
        }
        4.0 => Err(Error::custom("broken")),
        _ => Ok(()),
    });
    let selector = ModelSelector::new(MeanSquaredError).candidates(candidates).halving(Halving::over_rows());
    let selection = selector.select(&line(600))?;
    assert_eq!(names(&selection), ["Slope(slope=1)", "Slope(slope=2)"]);
    assert_eq!((selection.failures()[0].name(), selection.dropped()[0].name()), ("Slope(slope=4)", "Slope(slope=3)"));
    Ok(())
}

#[test]
fn halving_refuses_bad_settings() {
    let refusal = |halving| {
        let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(Constant);
        selector.halving(halving).select(&line(20)).unwrap_err().to_string()
    };
    assert_eq!(refusal(Halving::over_rows().factor(1)), "the halving factor is 1; it must be at least 2");
    assert_eq!(refusal(Halving::over_rows().min_share(0.0)), "the least share is 0; it must be between 0 and 1");
    assert_eq!(refusal(Halving::over_rows()), "halving over rows cannot use leave-one-out; use `KFold`");
}
