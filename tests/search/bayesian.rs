use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use heldout::data::CancelToken;
use heldout::metric::FScore;
use heldout::model::{FnModel, LogTarget, Thresholds, Unweighted};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::select::{DropReason, Event, Progress};
use heldout::{Error, Result};

use super::probe::{Slope, line, slopes, watched};
use crate::common::layouts::{Layout, Simulated};
use crate::common::on_threads;

/// A model whose mean absolute error on [`zeros`] is `loss`. It fails if that is NaN.
fn losing(loss: f64) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    FnModel::regression("Losing", move |_| Ok(loss), |&loss, inputs| Ok(Predictions::new(vec![loss; inputs.len()])))
}

fn zeros() -> Dataset<Regression> {
    Dataset::regression(Array2::<f64>::zeros((4, 1)), vec![0.0; 4]).unwrap()
}

fn least_of<F>(family: F) -> Selection<'static, Regression>
where
    F: Family<Regression, Fitted: Send + Sync + 'static> + Send + Sync + 'static,
{
    ModelSelector::new(MeanAbsoluteError).cross_validator(KFold::new(2)).candidates(family).select(&zeros()).unwrap()
}

fn unit(name: &str) -> Space<f64> {
    Space::linear(name, 0.0..=1.0)
}

fn slope_search(count: usize) -> Search<f64, fn(f64) -> Slope> {
    Search::bayesian(Space::linear("slope", -4.0..=9.0), count, 3, (|slope| slopes([slope]).remove(0)) as _).unwrap()
}

/// Every candidate in the order listed, with its score or its fate.
fn account<T: heldout::data::Task, L>(selection: &Selection<'_, T, L>) -> Vec<String> {
    let ranked = selection.ranking().iter().map(|row| (row.position(), format!("{row:?}")));
    let dropped = selection.dropped().iter().map(|one| (one.position(), format!("{one:?}")));
    let mut all = Vec::from_iter(ranked.chain(dropped));
    all.sort();
    all.into_iter().map(|(_, text)| text).collect()
}

/// A ball of radius 0.05 fills π²/2 × 0.05⁴ of the cube, so 60 random points would hit it once in 540 searches.
#[test]
fn it_finds_what_random_points_would_not_in_any_units() {
    for (seed, scale) in [1e-200, 1e-6, 1.0, 1e9, 1e200].into_iter().enumerate() {
        let distance = |x: [f64; 4]| x.iter().zip([0.2, 0.9, 0.6, 0.35]).map(|(x, at)| (x - at).powi(2)).sum::<f64>();
        let space = Space::from((unit("a"), unit("b"), unit("c"), unit("d"))).map(<[f64; 4]>::from);
        let search = Search::bayesian(space, 60, seed as u64, move |x| losing(scale * (1.0 + distance(x)))).unwrap();
        let selection = least_of(search.clone());
        assert_eq!(selection.ranking().len(), 60);
        assert!(distance(search.point(selection.best().member()).unwrap()).sqrt() < 0.05, "{scale}");
    }
}

#[test]
fn it_finds_the_best_branch_and_the_best_point_in_it() {
    let found = (0..20).filter(|&seed| {
        let space = Space::list("kernel", ["linear", "radial", "poly"]).then(|kernel| match kernel {
            "linear" => Space::fixed(0.5),
            "radial" => Space::log("gamma", 1e-4..=1e2).map(|gamma| (gamma.log10() + 2.0).abs()),
            _ => Space::integers("degree", 2..=5).then(|degree| unit("shift").map(move |x| 0.1 * degree as f64 + x)),
        });
        least_of(Search::bayesian(space, 40, seed, losing).unwrap()).best().validation_score() < 0.02
    });
    // Random points would in 1 − (1 − 0.04 / 6 / 3)⁴⁰ = 9% of searches.
    assert!(found.count() >= 16);
}

#[test]
fn a_small_space_is_tried_whole_and_once() {
    let inner = Space::list("flag", [true, false]).then(|flag| Space::integers("n", 0..=u8::from(flag)));
    let space = Space::from((inner, Space::variants("v", ['x', 'y']))).then(|(n, _)| Space::list("m", [9, n + 1, 4]));
    let all = Search::grid(space.clone(), |m| losing(m.into())).unwrap();
    let search = Search::bayesian(space, 100, 0, |m| losing(m.into())).unwrap();
    let names = |selection: Selection<Regression>| {
        let mut names = Vec::from_iter(selection.ranking().iter().map(|row| row.name().to_owned()));
        names.sort();
        names
    };
    assert_eq!(search.len(), 18);
    assert_eq!(names(least_of(search)), names(least_of(all)));
    assert_eq!(least_of(Search::bayesian(Space::fixed(2.0), 9, 0, losing).unwrap()).ranking().len(), 1);
}

#[test]
fn it_steers_away_from_failures_and_from_models_that_cannot_be_built() {
    for seed in 0..5 {
        let build = |(x, y): (f64, f64)| {
            assert!(x < 0.8, "no such model");
            losing(if x > 0.4 { f64::NAN } else { (x - 0.2).abs() + (y - 0.5).abs() })
        };
        let selection = least_of(Search::bayesian((unit("x"), unit("y")), 60, seed, build).unwrap());
        // Random points would fail 36 times, give or take 4.
        assert!(selection.failures().len() <= 18, "{}", selection.failures().len());
        assert_eq!(selection.failures().len() + selection.ranking().len(), 60);
        assert!(selection.failures().iter().any(|one| one.cause().to_string().contains("no such model")));
    }
}

#[test]
fn equal_absurd_and_missing_losses_stop_nothing() {
    let losses: [fn(f64) -> f64; 3] = [|_| 1.0, |x| if x > 0.5 { 1e300 } else { x }, |x| (x - 0.93).ln().abs()];
    for loss in losses {
        let selection = least_of(Search::bayesian(unit("x"), 200, 1, move |x| losing(loss(x))).unwrap());
        assert_eq!(selection.ranking().len() + selection.failures().len(), 200);
    }
}

#[test]
fn the_same_points_are_tried_on_any_threads_and_in_any_layout() {
    for layout in Layout::ALL {
        let table = Simulated::new(layout, 400, 2, 1);
        let data = table.regression(|row| table.x[[row, 0]] + table.noise[row]);
        let space = (Space::integers("max_depth", 1..=9), Space::integers("min_leaf_size", 1..=60));
        let trees = Search::bayesian(space, 24, 5, |(depth, leaf)| Tree::new().max_depth(depth).min_leaf_size(leaf));
        let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).candidates(trees.unwrap());
        let selector = selector.candidates(slope_search(14)).racing(Racing::new());
        let run = |threads| on_threads(threads, || selector.select(&data).unwrap());
        let (one, eight) = (run(1), run(8));
        assert_eq!(account(&one).len(), 39);
        assert_eq!(account(&one), account(&eight), "{layout:?}");
        assert_eq!(one.corrected_score().unwrap(), eight.corrected_score().unwrap());
    }
}

#[test]
fn a_proposed_candidate_scores_as_it_would_alone() {
    let data = line(60);
    let search = Search::bayesian(Space::log("penalty", 1e-3..=1e3), 16, 0, Ridge::new).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut);
    for row in selector.candidates(search.clone()).select(&data).unwrap().ranking() {
        let alone =
            cross_validate(Ridge::new(search.point(row.member()).unwrap()), &data, LeaveOneOut, MeanSquaredError);
        approx::assert_relative_eq!(row.validation_score(), alone.unwrap().validation_score(), max_relative = 1e-10);
    }
}

#[test]
fn later_batches_race_the_best_so_far() {
    let fits = Arc::new(AtomicUsize::new(0));
    let counter = fits.clone();
    let build = move |(slope, _): (f64, f64)| {
        let counter = counter.clone();
        watched([slope], move |_, _| Ok(_ = counter.fetch_add(1, Ordering::Relaxed))).remove(0)
    };
    // The listed slope is the true one, and no point of the space comes near it. Only the first 8 get every fold.
    let search = Search::bayesian((Space::linear("slope", 2.0..=9.0), unit("idle")), 30, 0, build).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidates(search.clone()).candidates(slopes([1.0]));
    let selection = selector.racing(Racing::new()).select(&line(500)).unwrap();
    assert_eq!((selection.ranking().len(), fits.load(Ordering::Relaxed)), (1 + 8, 8 * 5 + 22));
    let by = "Slope(slope=1)".to_owned();
    assert!(selection.dropped().iter().all(|one| *one.reason() == DropReason::Outraced { folds: 1, by: by.clone() }));
    // It learned from the dropped all the same.
    let slope = |one: &heldout::select::Dropped| one.description().hyperparameter("slope").unwrap().as_f64().unwrap();
    assert!(selection.dropped().iter().filter(|one| slope(one) < 2.7).count() > 12);
}

#[test]
fn a_budget_ends_the_search_and_progress_counts_what_is_to_come() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let observer = move |_: &Event, progress: &Progress| log.lock().unwrap().push((progress.done, progress.planned));
    let selector = ModelSelector::new(MeanSquaredError).candidates(slope_search(30)).observer(observer);
    let whole = selector.select(&line(100)).unwrap();
    assert!(seen.lock().unwrap().iter().all(|&(_, planned)| planned == 150));
    assert_eq!(seen.lock().unwrap().last(), Some(&(150, 150)));

    let cut = selector.max_fits(14 * 5 + 4).select(&line(100)).unwrap();
    assert_eq!((cut.ranking().len(), cut.dropped().len()), (14, 2));
    assert_eq!(account(&cut)[..14], account(&whole)[..14]);
}

#[test]
fn cancelling_keeps_the_batches_so_far() {
    let (token, scored) = (CancelToken::new(), AtomicUsize::new(0));
    let observer = |event: &Event, _: &Progress| {
        if matches!(event, Event::Scored { .. }) && scored.fetch_add(1, Ordering::Relaxed) == 11 {
            token.cancel();
        }
    };
    let selector = ModelSelector::new(MeanSquaredError).candidates(slope_search(40)).cancel_token(token.clone());
    assert_eq!(selector.observer(observer).select(&line(100)).unwrap().ranking().len(), 12);
}

#[cfg(feature = "serde")]
#[test]
fn a_resumed_search_tries_what_an_unbroken_one_does() {
    let (data, folder) = (line(200), tempfile::tempdir().unwrap());
    let selector = || ModelSelector::new(MeanSquaredError).candidates(slope_search(30)).racing(Racing::new());
    let counts = Arc::new(Mutex::new((0, 0)));
    let stopping_at = |fits: usize| {
        let (token, counts) = (CancelToken::new(), counts.clone());
        let selector = selector().journal(folder.path()).cancel_token(token.clone());
        selector.observer(move |_: &Event, progress: &Progress| {
            *counts.lock().unwrap() = (progress.from_journal, progress.done);
            if progress.done >= fits {
                token.cancel();
            }
        })
    };
    for fits in [3, 21, 52] {
        _ = stopping_at(fits).select(&data);
    }
    let (resumed, unbroken) = (stopping_at(usize::MAX).select(&data).unwrap(), selector().select(&data).unwrap());
    let (from_journal, done) = *counts.lock().unwrap();
    assert!(from_journal >= 52 && from_journal < done, "{from_journal} of {done}");
    assert_eq!(account(&resumed), account(&unbroken));
    assert_eq!(resumed.to_string(), unbroken.to_string());
}

#[test]
fn it_learns_through_wrappers_and_in_nested_selection() {
    let table = Simulated::new(Layout::Rows, 300, 1, 2);
    let data = table.regression(|row| (table.x[[row, 0]] + 0.01 * table.noise[row]).exp());
    let wrapped = Pipeline::new().step(Impute::median()).then(Unweighted(LogTarget::new(slope_search(24)).median()));
    let selection = ModelSelector::new(MeanAbsoluteError).local_candidates(wrapped).select(&data).unwrap();
    let slope = selection.best().description().hyperparameter("slope").unwrap().as_f64().unwrap();
    assert!((slope - 1.0).abs() < 0.05 && selection.best().member() >= 24, "{slope}");

    // The noise has a variance of 0.25.
    let inner = ModelSelector::new(MeanSquaredError).candidates(slope_search(20));
    assert!(cross_validate(inner, &line(400), KFold::new(4), MeanSquaredError).unwrap().validation_score() < 0.3);

    let classes = table.classification(|row| table.x[[row, 0]] + table.noise[row] > 1.0);
    let search = Search::bayesian(Space::log("penalty", 1e-3..=1e2), 13, 0, Logistic::new).unwrap();
    let thresholds = Thresholds::of_family(search, true).at([0.2, 0.5, 0.8]);
    let selection = ModelSelector::new(FScore::of(true)).candidates(thresholds).select(&classes).unwrap();
    let names = selection.ranking().iter().map(|row| row.name());
    assert_eq!(HashSet::<&str>::from_iter(names.chain(selection.failures().iter().map(|one| one.name()))).len(), 39);
}

#[test]
fn what_needs_every_candidate_at_the_start_is_refused() {
    let selector = ModelSelector::new(MeanSquaredError).candidates(slope_search(20));
    let message = |result: Result<()>| result.unwrap_err().to_string();
    let halved = selector.clone().halving(Halving::over_rows()).select(&line(100)).map(drop);
    assert!(message(halved).starts_with("halving needs all the candidates at the start; use `Search::random`"));
    #[cfg(feature = "serde")]
    {
        let (folder, task) = (tempfile::tempdir().unwrap(), heldout::select::ArrayTask::new(0, 2).unwrap());
        assert!(
            message(selector.journal(folder.path()).select_task(&line(100), task)).starts_with("a job array needs")
        );
    }
    assert!(matches!(Search::bayesian(unit("x"), 10_001, 0, losing), Err(Error::OutOfRange(_))));
}
