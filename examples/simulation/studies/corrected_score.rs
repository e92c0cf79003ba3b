//! Every candidate flips a coin, so whichever wins has a true accuracy of 0.5.

use heldout::Result;
use heldout::prelude::*;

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
    Ok(figures)
}
