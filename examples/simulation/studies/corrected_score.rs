//! The corrected score beside the truth: of the best of many coin flips, and of the winner of a Bayesian search.

use heldout::Result;
use heldout::model::FnModel;
use heldout::ndarray::{Array2, arr1};
use heldout::prelude::*;

use super::draws::Draws;
use super::scripted::{columns, guesses};
use super::{Effort, Figure};

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let selector = ModelSelector::new(Accuracy).candidates(columns(100)).training_scores(false);
    let (singly, holdout) = (LeaveOneOut, Holdout::fraction(0.5));
    let schemes = [
        ("5 folds", selector.clone()),
        ("leave-one-out", selector.clone().cross_validator(singly)),
        ("one validation set", selector.clone().cross_validator(holdout)),
        ("halving", selector.clone().halving(Halving::over_rows())),
        ("racing", selector.clone().racing(Racing::new())),
    ];
    let mut figures = vec![effort.mean("validation accuracy on 100 rows, uncorrected", 400, 0.61..=0.64, |draws| {
        Ok(selector.select(&guesses(draws, 100, &[0.5; 100])?)?.best().validation_score())
    })?];
    for (scheme, selector) in schemes {
        figures.push(effort.mean(format!("corrected accuracy, {scheme}"), 400, 0.49..=0.51, |draws| {
            selector.select(&guesses(draws, 100, &[0.5; 100])?)?.corrected_score()
        })?);
    }
    // One run's accuracy has a standard error of 0.02 to 0.03.
    for (signal, races) in [(0.0, false), (0.0, true), (0.85, false), (0.85, true)] {
        let name = format!("Bayesian search, signal {signal}, racing {races}");
        let (plain, corrected) = effort.trials(&name, 200, |draws| climb(draws, signal, races))?.into_iter().unzip();
        figures.push(effort.mean_of(format!("{name}: validation less truth"), plain, 0.02..=0.12));
        figures.push(effort.mean_of(format!("{name}: corrected less truth"), corrected, -0.02..=0.02));
    }
    Ok(figures)
}

/// How far the validation and corrected accuracies are above the truth, in the worst case for a search: its
/// hyperparameters are the six slopes of a classifier. The class is the sign of a number whose correlation with the
/// first column is `signal`.
fn climb(draws: &mut Draws, signal: f64, races: bool) -> Result<(f64, f64)> {
    let x = Array2::from_shape_simple_fn((300, 6), || draws.normal());
    let classes = x.column(0).mapv(|x| signal * x + (1.0 - signal * signal).sqrt() * draws.normal() > 0.0);
    let slope = || Space::linear("slope", -1.0..=1.0);
    let space =
        Space::from((slope(), slope(), slope(), slope(), slope(), slope())).map(|six| arr1(&<[f64; 6]>::from(six)));
    let search = Search::bayesian(space, 60, draws.seed(), |slopes| {
        FnModel::classification(
            "Sign",
            move |_| Ok(slopes.clone()),
            |slopes, inputs| Ok(inputs.x()?.dot(slopes).iter().map(|&sum| u32::from(sum > 0.0)).collect()),
        )
    })?;
    let selector = ModelSelector::new(Accuracy).candidates(search.clone()).training_scores(false);
    let selector = if races { selector.racing(Racing::new()) } else { selector };
    let selection = selector.select(&Dataset::classification(x, classes)?)?;
    let slopes = search.point(selection.best().member()).expect("the winner is of the search");
    // Two normal numbers of correlation r differ in sign with probability arccos(r) / π.
    let truth = 1.0 - (signal * slopes[0] / slopes.dot(&slopes).sqrt()).acos() / std::f64::consts::PI;
    Ok((selection.best().validation_score() - truth, selection.corrected_score()? - truth))
}
