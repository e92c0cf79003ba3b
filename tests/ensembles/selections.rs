//! Ensembles among other candidates, and on awkward targets.

use heldout::diagnose::FitVerdict;
use heldout::model::Objective;
use heldout::prelude::*;

use super::{Messy, predictions};
use crate::common::{Draws, column};

#[test]
fn a_gap_that_is_theirs_by_nature_is_no_fault() -> heldout::Result<()> {
    let (data, deep) = (Messy::new(1, 600, false).regression(), Forest::new().min_leaf_size(1).column_share(1.0));
    let alone = ModelSelector::new(MeanSquaredError).candidate(deep).select(&data)?;
    assert!(alone.best().generalisation_gap().unwrap() > 0.5 * alone.best().validation_score());
    assert_eq!(alone.verdict()?, FitVerdict::FitsWell);

    let x = Draws::new(2).normal_matrix(600, 8);
    let y = Vec::from_iter(x.rows().into_iter().map(|x| x.sum() + 0.1 * (99.0 * x[0]).sin()));
    let beside_a_line = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).candidate(deep);
    assert_eq!(beside_a_line.select(&Dataset::regression(x, y)?)?.verdicts()?[1], FitVerdict::Outclassed);
    Ok(())
}

#[test]
fn a_class_of_one_row_has_a_finite_log_loss() -> heldout::Result<()> {
    let x = Vec::from_iter((0..101).map(f64::from));
    let data = Dataset::classification(column(&x), (0..101).map(|row| row / 50))?;
    let selector = ModelSelector::new(LogLoss).candidate(Constant).candidate(Forest::new().trees(10));
    let selection = selector.candidate(Boosting::new().rounds(10)).select(&data)?;
    assert!(selection.ranking()[..2].iter().all(|row| row.validation_score().is_finite()));
    Ok(())
}

#[test]
fn absurd_targets_do_not_stop_a_median_early() -> heldout::Result<()> {
    let x = Vec::from_iter((0..600).map(|row| f64::from(row) / 600.0));
    let y = Vec::from_iter((0..600).map(|row| if row % 30 == 7 { 1e30 } else { x[row] }));
    let data = Dataset::regression(column(&x), y)?;
    let found = predictions(Boosting::new().objective(Objective::AbsoluteError), &data, &data);
    assert!(found.values().iter().zip(&x).filter(|(found, x)| (*found - *x).abs() < 0.05).count() > 500);
    Ok(())
}
