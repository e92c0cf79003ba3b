use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use heldout::error::SearchError;
use heldout::model::Value;
use heldout::prelude::*;
use heldout::{Error, Result};

use crate::search::probe::{line, slopes};

fn points<P, F>(search: &Search<P, F>) -> Vec<P> {
    (0..search.len()).map(|member| search.point(member).unwrap()).collect()
}

fn grid<P>(space: impl Into<Space<P>>) -> Result<Vec<P>> {
    Search::grid(space, |_| Constant).map(|search| points(&search))
}

fn draws<P>(space: impl Into<Space<P>>, count: usize, seed: u64) -> Vec<P> {
    points(&Search::random(space, count, seed, |_| Constant).unwrap())
}

#[test]
fn ten_draws_from_three_values_make_three_evaluations() -> Result<()> {
    let search = Search::random(Space::list("slope", [1.0, 2.0, 3.0, 2.0]), 10, 0, |slope| slopes([slope]).remove(0))?;
    let selection = ModelSelector::new(MeanSquaredError).candidates(search).select(&line(100))?;
    assert_eq!(crate::search::probe::names(&selection), ["Slope(slope=1)", "Slope(slope=2)", "Slope(slope=3)"]);
    Ok(())
}

#[test]
fn a_grid_of_a_trillion_is_never_expanded() -> Result<()> {
    let built = AtomicUsize::new(0);
    let axis = |name| Space::integers(name, 1..=10_000_u32);
    let search = Search::grid((axis("a"), axis("b"), axis("c")), |_| {
        built.fetch_add(1, Ordering::Relaxed);
        Constant
    })?;
    assert_eq!(search.len(), 1_000_000_000_000);
    assert_eq!(Family::<Regression>::describe_member(&search, 0).to_string(), "Constant(a=1, b=1, c=1)");
    assert_eq!(search.point(999_999_999_999), Some((10_000, 10_000, 10_000)));
    assert_eq!(search.point(1_000_000_000_000), None);
    let refusal = ModelSelector::new(MeanSquaredError).candidates(search).select(&line(20)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "cannot score 1000000000000 candidates; the limit is 1000000, so sample them with `Search::random`"
    );
    assert_eq!(built.load(Ordering::Relaxed), 1);
    Ok(())
}

#[test]
fn a_space_too_large_to_count_can_be_sampled() {
    let axis = || Space::integers("n", 0..=i64::MAX);
    assert!(matches!(grid((axis(), axis(), axis())), Err(Error::Search(SearchError::TooManyCandidates { .. }))));
    assert_eq!(draws((axis(), axis(), axis()), 5, 0).len(), 5);
    assert!(Search::random(axis(), usize::MAX, 0, |_| Constant).is_err());
}

#[test]
fn a_grid_lists_every_combination_with_the_last_changing_fastest() -> Result<()> {
    let listed = grid((Space::integers("n", -1..=0), Space::list("on", [false, true])))?;
    assert_eq!(listed, [(-1, false), (-1, true), (0, false), (0, true)]);
    Ok(())
}

#[test]
fn steps_are_the_numbers_that_one_would_type() -> Result<()> {
    assert_eq!(grid(Space::linear_steps("a", -0.1..=0.4, 6))?, [-0.1, 0.0, 0.1, 0.2, 0.3, 0.4]);
    assert_eq!(grid(Space::log_steps("a", 1e-3..=10.0, 5))?, [1e-3, 1e-2, 0.1, 1.0, 10.0]);
    assert_eq!(grid(Space::log_steps("a", 1.0..=16.0, 5))?, [1.0, 2.0, 4.0, 8.0, 16.0]);
    assert_eq!(grid(Space::linear_steps("a", 1e-30..=3e-30, 3))?, [1e-30, 2e-30, 3e-30]);
    assert_eq!(grid(Space::linear_steps("a", -1e308..=1e308, 3))?, [-1e308, 0.0, 1e308]);
    assert_eq!(grid(Space::linear("a", 2.0..=2.0))?, [2.0]);
    Ok(())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Flat,
    Deep,
}

fn dependent(depths: u32) -> Space<u32> {
    Space::variants("kind", [Kind::Flat, Kind::Deep]).then(|kind| match kind {
        Kind::Flat => Space::fixed(0),
        Kind::Deep => Space::integers("depth", 1..=depths),
    })
}

#[test]
fn a_dependent_choice_appears_only_where_it_applies() -> Result<()> {
    let search = Search::grid(dependent(2), |_| Constant)?;
    let names: Vec<String> = (0..3).map(|at| Family::<Regression>::describe_member(&search, at).to_string()).collect();
    assert_eq!(names, ["Constant(kind=Flat)", "Constant(kind=Deep, depth=1)", "Constant(kind=Deep, depth=2)"]);
    assert_eq!(grid((dependent(1), Space::list("n", [7, 8])))?, [(0, 7), (0, 8), (1, 7), (1, 8)]);
    Ok(())
}

#[test]
fn draws_can_use_up_a_lopsided_space_without_a_repeat() {
    assert_eq!(draws(dependent(3000), 5000, 1).into_iter().collect::<HashSet<_>>(), (0..=3000).collect());
    let flat_first = (0..400).filter(|&seed| draws(dependent(3000), 1, seed) == [0]).count();
    assert!((160..240).contains(&flat_first), "{flat_first}");
}

#[test]
fn draws_are_even_on_their_scale_and_follow_the_seed() {
    let space = || (Space::linear("a", 10.0..=20.0), Space::log("b", 1e-4..=1.0));
    let drawn = draws(space(), 4000, 3);
    assert!(drawn.iter().all(|(a, b)| (10.0..=20.0).contains(a) && (1e-4..=1.0).contains(b)));
    assert!((900..1100).contains(&drawn.iter().filter(|(a, _)| *a < 12.5).count()));
    assert!((900..1100).contains(&drawn.iter().filter(|(_, b)| *b < 1e-3).count()));
    assert_eq!(draws(space(), 10, 3), drawn[..10]);
    assert_ne!(draws(space(), 10, 4), drawn[..10]);
}

#[test]
fn the_winners_hyperparameters_can_be_read_back() -> Result<()> {
    let space = (Space::linear_steps("slope", 0.0..=2.0, 5), Space::list("unused", ["a"]));
    let search = Search::grid(space, |(slope, _)| slopes([slope]).remove(0))?;
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).candidates(search.clone());
    let selection = selector.select(&line(200))?;
    assert_eq!(selection.best().name(), "Slope(slope=1, unused=a)");
    assert_eq!(selection.best().description().hyperparameter("slope"), Some(&Value::Real(1.0)));
    assert_eq!(search.point(selection.best().member()), Some((1.0, "a")));
    Ok(())
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_bad_space_is_refused_by_name() {
    let refusal = |space: Space<f64>| grid((Space::list("fine", [1]), space)).unwrap_err().to_string();
    assert_eq!(refusal(Space::list("c", [])), "cannot search over c: the list is empty");
    assert_eq!(refusal(Space::log("c", 0.0..=1.0)), "cannot search over c: a log range must be positive");
    assert_eq!(refusal(Space::integers("c", 2..=1).map(f64::from)), "cannot search over c: the range is empty");
    assert!(refusal(Space::linear("c", 0.0..=f64::NAN)).contains("finite"));
    assert!(refusal(Space::linear_steps("c", 0.0..=1.0, 1)).contains("at least 2 steps"));
    assert!(refusal(Space::linear("c", 0.0..=1.0)).starts_with("c is continuous"));
    assert!(refusal(Space::integers("c", 0..=u64::MAX).map(|n| n as f64)).contains("too wide"));
    assert!(refusal(Space::linear("c", 0.0..=1.0).then(Space::fixed)).contains("at most 100000 points"));
}
