//! The other claims of a printout, each on data where it is known to be true or false.

use heldout::error::SelectError;
use heldout::metric::{AveragePrecision, Constrained, Precision, Recall};
use heldout::model::Thresholds;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::{Error, Result};

use super::draws::Draws;
use super::learners::{rare, unequal};
use super::scripted::{Column, estimates, guesses};
use super::{Effort, Figure};

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let mut figures = vec![false_drift(effort)?, average_precision_bias(effort)?];
    figures.extend(leads(effort)?);
    for rows in [1000, 4000] {
        figures.push(bound_is_met(effort, rows)?);
    }
    Ok(figures)
}

fn false_drift(effort: Effort) -> Result<Figure> {
    effort.rate("drift is found, though 100 unequal groups are alike", 1000, 0.0..=0.02, |draws| {
        let (layout, shared) = (unequal(draws, 100), Array2::from_shape_simple_fn((100, 3), || draws.normal()));
        let x = Array2::from_shape_fn((layout.len(), 3), |(row, column)| shared[[layout[row].0, column]]);
        let y: Vec<f64> = layout.iter().map(|_| draws.normal()).collect();
        let data = Dataset::regression(x, y)?.with_groups(layout.iter().map(|(group, _)| *group))?;
        let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(data)?;
        Ok(!test.evaluate(&selection)?.drift().is_empty())
    })
}

fn average_precision_bias(effort: Effort) -> Result<Figure> {
    let others = rare(&mut Draws::new("bias", 0), 100_000, 1.0 / 32.0, 1.2)?;
    let selector = ModelSelector::new(AveragePrecision::of(true)).candidate(Logistic::new(1e-3));
    effort.mean("average precision over its true value, 5 positives a fold", 500, 0.85..=1.15, |draws| {
        let selection = selector.select(&rare(draws, 800, 1.0 / 32.0, 1.2)?)?;
        Ok(selection.corrected_score()? / TestSet::seal(others.clone()).evaluate(&selection)?.score())
    })
}

/// The baseline is a column too, so the true lead is known.
fn leads(effort: Effort) -> Result<[Figure; 2]> {
    let by_mse = ModelSelector::new(MeanSquaredError).candidate(Column(0)).baseline(Column(1));
    let by_accuracy = ModelSelector::new(Accuracy).candidate(Column(0)).baseline(Column(1));
    Ok([
        effort.rate("the interval holds the lead over the baseline: MSE 1 and 1.5", 2000, 0.92..=0.98, |draws| {
            let (selection, test) = by_mse.run(estimates(draws, 500, &[1.0, 1.5])?)?;
            Ok(test.evaluate(&selection)?.lead_over_baseline()?.contains(&0.5))
        })?,
        effort.rate("the same: accuracy 0.9 and 0.8", 2000, 0.92..=0.98, |draws| {
            let (selection, test) = by_accuracy.run(guesses(draws, 500, &[0.1, 0.2])?)?;
            Ok(test.evaluate(&selection)?.lead_over_baseline()?.contains(&0.1))
        })?,
    ])
}

/// Of the selections that return a winner, how many have one that meets the bound on new rows.
fn bound_is_met(effort: Effort, rows: usize) -> Result<Figure> {
    let name = format!("new rows meet a precision of 0.9, {rows} rows");
    let others = rare(&mut Draws::new(&name, 500), 30_000, 0.2, 2.3)?;
    let thresholds = Thresholds::of_model(Logistic::new(1e-3), true).at((25..50).map(|step| f64::from(step) / 50.0));
    let selector =
        ModelSelector::new(Constrained::new(Recall::of(true), Precision::of(true), 0.9)).candidates(thresholds);
    let met = effort.trials(&name, 500, |draws| match selector.select(&rare(draws, rows, 0.2, 2.3)?) {
        Err(Error::Select(SelectError::BoundMissed { .. })) => Ok(None),
        selection => {
            Ok(Some(TestSet::seal(others.clone()).evaluate(&selection?)?.score_by(Precision::of(true))? >= 0.9))
        }
    })?;
    Ok(effort.share(name, met.into_iter().flatten().collect(), 0.8..=1.0))
}
