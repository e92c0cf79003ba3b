//! 500 development rows, and 500 test rows that are like them or twice as hard.

use heldout::Result;
use heldout::data::Task;
use heldout::prelude::*;
use heldout::test_set::TestVerdict;

use super::draws::Draws;
use super::fit_verdicts::{cubic, sample};
use super::scripted::{columns, estimates, guesses};
use super::{Effort, Figure};

const ROWS: usize = 500;

fn is_worse<T: Task, L>(
    selector: &ModelSelector<'static, T>,
    development: Dataset<T, L>,
    test: Dataset<T, L>,
) -> Result<bool> {
    Ok(TestSet::seal(test).evaluate(&selector.select(&development)?)?.verdict()? == TestVerdict::ClearlyWorse)
}

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let by_accuracy = |draws: &mut Draws, count: usize, rows: usize, [before, after]: [f64; 2]| {
        let selector = ModelSelector::new(Accuracy).candidates(columns(count)).training_scores(false);
        is_worse(&selector, guesses(draws, rows, &vec![before; count])?, guesses(draws, ROWS, &vec![after; count])?)
    };
    let by_mse = |draws: &mut Draws, count: usize, after: f64| {
        let selector = ModelSelector::new(MeanSquaredError).candidates(columns(count)).training_scores(false);
        is_worse(&selector, estimates(draws, ROWS, &vec![1.0; count])?, estimates(draws, ROWS, &vec![after; count])?)
    };
    let mut figures = Vec::new();
    for (count, among) in [(1, "one candidate"), (10, "best of 10")] {
        let name = |case: &str| format!("{case}, {among}");
        figures.extend([
            effort.rate(name("same MSE"), 500, 0.0..=0.07, |draws| by_mse(draws, count, 1.0))?,
            effort.rate(name("same error rate"), 500, 0.0..=0.07, |draws| by_accuracy(draws, count, ROWS, [0.1; 2]))?,
            effort.rate(name("MSE doubles"), 500, 0.9..=1.0, |draws| by_mse(draws, count, 2.0))?,
            effort.rate(name("error rate goes from 0.1 to 0.2"), 500, 0.9..=1.0, |draws| {
                by_accuracy(draws, count, ROWS, [0.1, 0.2])
            })?,
        ]);
    }
    for rows in [100, ROWS] {
        let name = |case: &str| format!("{case}, {rows} development rows");
        figures.extend([
            effort.rate(name("best of 100 coin flips"), 400, 0.0..=0.07, |draws| {
                by_accuracy(draws, 100, rows, [0.5; 2])
            })?,
            effort.rate(name("same error rate of 0.01"), 500, 0.0..=0.07, |draws| {
                by_accuracy(draws, 10, rows, [0.01; 2])
            })?,
        ]);
    }
    let polynomials = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=20));
    figures.push(effort.rate("degrees 1 to 20 on 60 rows: corrected to twice the MSE", 500, 0.0..=0.01, |draws| {
        let (x, y) = sample(draws, (60, 1), cubic, 0.3);
        let selection = polynomials.select(&Dataset::regression(x, y)?)?;
        Ok(selection.corrected_score()? > 2.0 * selection.best().validation_score())
    })?);
    figures.push(effort.rate("degrees 1 to 20 on 60 rows: clearly worse or better", 500, 0.0..=0.07, |draws| {
        let (x, y) = sample(draws, (75, 1), cubic, 0.3);
        let (selection, test) = polynomials.run(Dataset::regression(x, y)?)?;
        Ok(matches!(test.evaluate(&selection)?.verdict()?, TestVerdict::ClearlyWorse | TestVerdict::ClearlyBetter))
    })?);
    Ok(figures)
}
