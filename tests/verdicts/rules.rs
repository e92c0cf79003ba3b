use approx::assert_relative_eq;
use heldout::diagnose::FitVerdict::{self, *};
use heldout::error::SelectError;
use heldout::metric::Precision;
use heldout::prelude::*;
use heldout::{Error, Result};

use crate::common::{Draws, column};
use crate::verdicts::three_students::{questions, students};
use crate::verdicts::{by_mse, curve};

/// The verdicts in the order in which the candidates were listed.
fn as_listed(selection: &Selection<'_, Regression>) -> Vec<FitVerdict> {
    let mut rows: Vec<_> = selection.ranking().iter().zip(selection.verdicts().unwrap()).collect();
    rows.sort_by_key(|(row, _)| row.position());
    rows.into_iter().map(|(_, verdict)| verdict).collect()
}

#[test]
fn the_guesser_underfits_the_memoriser_overfits_and_the_checker_fits_well() -> Result<()> {
    let usual = students();
    for selector in
        [usual.clone().cross_validator(LeaveOneOut), usual.clone().cross_validator(Holdout::fraction(0.4)), usual]
    {
        let (selection, _) = selector.run(questions()?)?;
        assert_eq!(as_listed(&selection)[..2], [Underfits, Overfits]);
        assert_eq!((selection.best().description().model(), selection.verdict()?), ("Polynomial", FitsWell));
    }
    Ok(())
}

#[test]
fn verdicts_do_not_depend_on_units_or_on_which_way_the_metric_runs() -> Result<()> {
    let data = questions()?;
    let by_r2 = ModelSelector::new(RSquared).candidate(Constant).candidate(Knn::new(1)).candidate(Polynomial::new(2));
    let by_mse = by_mse().candidate(Constant).candidate(Knn::new(1)).candidate(Polynomial::new(2));
    for (selector, unit) in [(&by_r2, 1.0), (&by_mse, 1e-30), (&by_mse, 1e30)] {
        let selection = selector.select(&Dataset::regression(data.x().to_owned(), data.y() * unit)?)?;
        assert_eq!(as_listed(&selection), [Underfits, Overfits, FitsWell]);
        assert!(selection.ranking()[1].generalisation_gap().unwrap() > 0.0);
    }
    Ok(())
}

#[test]
fn the_gap_is_validation_less_training() -> Result<()> {
    // Left out, the errors are 3, 1.5 and 4.5. About the mean of 3 they are 2, 1 and 3.
    let data = Dataset::regression(column(&[0.0; 3]), vec![1.0, 2.0, 6.0])?;
    let selection = by_mse().cross_validator(LeaveOneOut).candidate(Constant).select(&data)?;
    assert_relative_eq!(selection.best().generalisation_gap().unwrap(), 10.5 - 14.0 / 3.0, max_relative = 1e-14);
    assert_eq!(selection.verdict()?, TooLittleData);
    Ok(())
}

#[test]
fn a_large_gap_is_no_fault_once_a_restrained_rival_does_worse() -> Result<()> {
    let data = curve(400, 0.3, |x| (120.0 * x).sin());
    let alone = by_mse().candidate(Knn::new(1));
    assert_eq!(alone.select(&data)?.verdict()?, Overfits);
    assert_eq!(as_listed(&alone.candidate(Knn::new(30)).select(&data)?), [FitsDespiteGap, Underfits]);
    Ok(())
}

#[test]
fn stated_complexity_decides_between_models_that_all_reproduce_their_training_rows() -> Result<()> {
    let x = crate::common::Draws::new(2).normal_matrix(1000, 4);
    let y = x.column(0).to_owned() + curve(1000, 0.5, |_| 0.0).y();
    let selector = by_mse().candidates(Knn::neighbors([1, 12, 700]).distance_weighted());
    assert_eq!(as_listed(&selector.select(&Dataset::regression(x, y)?)?), [Overfits, FitsDespiteGap, Underfits]);
    Ok(())
}

#[test]
fn the_way_to_the_best_of_a_model_names_the_fault_of_its_other_members() -> Result<()> {
    let mut draws = crate::common::Draws::new(1);
    let x = draws.normal_matrix(1000, 30);
    let y = Vec::from_iter(x.rows().into_iter().map(|x| x.sum() + draws.normal()));
    let selector = by_mse().candidate(Linear::new()).candidates(Knn::neighbors([2, 9, 300]));
    assert_eq!(as_listed(&selector.select(&Dataset::regression(x, y)?)?), [FitsWell, Overfits, Outclassed, Underfits]);
    Ok(())
}

#[test]
fn a_constant_has_no_gap_though_its_training_rows_are_sampled() -> Result<()> {
    let data = Dataset::classification(curve(10_000, 0.0, |x| x).x().to_owned(), (0..10_000).map(|row| row % 20 == 0))?;
    let selection = ModelSelector::new(Accuracy).candidate(Constant).select(&data)?;
    assert_relative_eq!(selection.best().training_score().unwrap(), 0.95, max_relative = 1e-12);
    assert!(selection.to_string().contains("accuracy can hide a signal. Rank by `LogLoss`"), "{selection}");
    Ok(())
}

#[test]
fn exact_fits_that_differ_by_rounding_all_fit_well() -> Result<()> {
    let selection = by_mse().candidates(Polynomial::degrees(1..=6)).select(&curve(100, 0.0, |x| x * x))?;
    assert_eq!(as_listed(&selection), [Underfits, FitsWell, FitsWell, FitsWell, FitsWell, FitsWell]);
    Ok(())
}

#[test]
fn on_noise_a_line_is_no_better_than_a_constant_and_a_memoriser_overfits() -> Result<()> {
    let selection = by_mse().candidate(Linear::new()).candidate(Knn::new(1)).select(&curve(400, 1.0, |_| 0.0))?;
    assert_eq!(as_listed(&selection), [NoBetterThanConstant, Overfits]);
    Ok(())
}

#[test]
fn the_constant_is_scored_on_the_same_folds_without_being_a_candidate() -> Result<()> {
    // Each fold is predicted by the other's mean: (0 - 6)², (2 - 6)², (4 - 1)² and (8 - 1)².
    let data = Dataset::regression(column(&[0.0, 1.0, 2.0, 3.0]), vec![0.0, 2.0, 4.0, 8.0])?;
    let selector = by_mse().cross_validator(Predefined::new(vec![0, 0, 1, 1])).candidate(Knn::new(1));
    assert_eq!(selector.select(&data)?.constant_score()?, 27.5);
    Ok(())
}

#[test]
fn leave_one_out_does_not_push_the_constant_below_chance() -> Result<()> {
    let data = Dataset::classification(curve(200, 0.0, |x| x).x().to_owned(), (0..200).map(|row| row % 2))?;
    let selection = ModelSelector::new(Accuracy).cross_validator(LeaveOneOut).candidate(Knn::new(9)).select(&data)?;
    assert_eq!(selection.constant_score()?, 0.5);
    assert_ne!(selection.verdict()?, FitsWell);
    Ok(())
}

#[test]
fn a_metric_that_gives_a_constant_no_score_still_gets_verdicts() -> Result<()> {
    let line = curve(300, 0.02, |x| x);
    let data = Dataset::classification(line.x().to_owned(), line.y().mapv(|y| y > 0.7))?;
    let selection = ModelSelector::new(Precision::of(true)).candidate(Knn::new(9)).select(&data)?;
    assert!(selection.constant_score().is_err());
    assert_eq!(selection.verdict()?, FitsWell);
    Ok(())
}

#[test]
fn verdicts_need_no_stored_predictions() -> Result<()> {
    let selector = by_mse().candidates(Polynomial::degrees(1..=2)).candidate(Knn::new(1));
    for selector in [selector.clone().cross_validator(LeaveOneOut), selector] {
        let selection = selector.select(&curve(30_000, 0.1, |x| 4.0 * x * x))?;
        assert!(selection.best().out_of_fold().is_err());
        assert_eq!(as_listed(&selection), [Underfits, FitsWell, Overfits]);
    }
    Ok(())
}

#[test]
fn verdicts_are_refused_without_training_scores() -> Result<()> {
    let selection = students().training_scores(false).select(&questions()?)?;
    assert!(matches!(selection.verdicts(), Err(Error::Select(SelectError::NoTrainingScores))));
    assert_eq!(selection.best().generalisation_gap(), None);
    Ok(())
}

/// On a trend, a constant's validation error is far above its training error, and no restraint could close that gap.
#[test]
fn a_constant_that_time_leaves_behind_is_outclassed() -> Result<()> {
    let days = Vec::from_iter((0..300).map(f64::from));
    let sales = Vec::from_iter(days.iter().map(|day| day + (1e3 * day * day).sin()));
    let data = Dataset::regression(column(&days), sales)?.with_times(0..300)?;
    assert_eq!(
        as_listed(&by_mse().candidate(Constant).candidate(Linear::new()).select(&data)?),
        [Outclassed, FitsWell]
    );
    Ok(())
}

/// Most of the tree's error is its gap, so capacity is no cure. Nor is restraint: even its training score trails the line.
#[test]
fn a_tree_on_a_plane_is_outclassed() -> Result<()> {
    let x = Draws::new(2).normal_matrix(600, 8);
    let y = Vec::from_iter(x.rows().into_iter().map(|x| x.sum() + 0.1 * (99.0 * x[0]).sin()));
    let selector = by_mse().candidate(Tree::new().max_depth(8)).candidate(Linear::new());
    assert_eq!(as_listed(&selector.select(&Dataset::regression(x, y)?)?), [Outclassed, FitsWell]);
    Ok(())
}
