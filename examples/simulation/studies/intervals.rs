//! A fixed model with a known score, on fresh test rows.

use heldout::Result;
use heldout::data::Task;
use heldout::metric::{AveragePrecision, BalancedAccuracy, FScore, MedianAbsoluteError, RSquared, RocAuc};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

use super::draws::Draws;
use super::scripted::{Column, estimates, guesses};
use super::{Effort, Figure};

const RUNS: usize = 2000;

/// The share of test sets from `data` whose interval holds `truth`.
fn coverage<T: Task, L: PartialEq + Send + Sync>(
    (effort, level): (Effort, f64),
    name: String,
    metric: impl Metric<T> + Clone + Send + Sync + 'static,
    truth: f64,
    data: impl Fn(&mut Draws) -> Result<Dataset<T, L>> + Sync,
) -> Result<Figure>
where
    Column: Predictor<T>,
{
    let selector = ModelSelector::new(metric.clone()).candidate(Column(0));
    effort.rate(name, RUNS, 0.92..=0.98, |draws| {
        let (test, mut development) = (data(draws)?, data(draws)?);
        // Two draws with no mistake are the same table, which a test set refuses.
        while development.x() == test.x() && development.y() == test.y() {
            development = data(draws)?;
        }
        let selection = selector.select(&apart(development)?)?;
        Ok(TestSet::seal(test).evaluate(&selection)?.interval_at(level, &metric)?.contains(&truth))
    })
}

/// `data` with negative groups and times, which no test set has.
fn apart<T: Task, L>(data: Dataset<T, L>) -> Result<Dataset<T, L>> {
    let rows = data.structure().clone();
    match (rows.groups(), rows.times()) {
        (Some(groups), _) => data.with_groups(groups.iter().map(|&group| -1 - i64::from(group))),
        (_, Some(times)) => data.with_times(times.iter().map(|time| time - times.len() as i64)),
        _ => Ok(data),
    }
}

/// Rows from `row`, which gives a prediction and a label.
fn labelled(rows: usize, row: impl FnMut(usize) -> (f64, bool)) -> Result<Dataset<Classification, bool>> {
    let (x, labels): (Vec<f64>, Vec<bool>) = (0..rows).map(row).unzip();
    Dataset::classification(Array2::from_shape_fn((rows, 1), |(row, _)| x[row]), labels)
}

/// 10% positives. The model finds 70% of them, and raises as many false alarms as it has misses: F1 is 0.7.
fn rare_positives(draws: &mut Draws, rows: usize) -> Result<Dataset<Classification, bool>> {
    labelled(rows, |_| {
        let is_positive = draws.chance(0.1);
        (f64::from(draws.chance(if is_positive { 0.7 } else { 0.03 / 0.9 })), is_positive)
    })
}

/// Gaussian scores, `shift` apart. The first `positives` rows are positive.
fn binormal(draws: &mut Draws, rows: usize, positives: usize, shift: f64) -> Result<Dataset<Classification, bool>> {
    labelled(rows, |row| {
        let score = draws.normal() + shift * (f64::from(row < positives) - 0.5);
        (1.0 / (1.0 + (-score).exp()), row < positives)
    })
}

/// The average precision of Gaussian scores `shift` apart in equal classes: the mean precision over recalls.
fn binormal_average_precision(shift: f64) -> f64 {
    let precision =
        |recall: f64| recall / (recall + Normal::standard().cdf(Normal::standard().inverse_cdf(recall) - shift));
    (0..10_000).map(|step| precision((f64::from(step) + 0.5) / 1e4)).sum::<f64>() / 1e4
}

/// Standard Gaussian noise, half of whose variance is shared within each of 30 groups.
fn grouped_noise(draws: &mut Draws, rows: usize) -> (Vec<f64>, Vec<usize>) {
    let shared: Vec<f64> = (0..30).map(|_| draws.normal()).collect();
    (0..rows).map(|row| ((shared[row % 30] + draws.normal()) / 2f64.sqrt(), row % 30)).unzip()
}

/// Standard Gaussian noise whose neighbours in time have a correlation of 0.7.
fn serial_noise(draws: &mut Draws, rows: usize) -> Vec<f64> {
    let mut last = draws.normal();
    let next = |_| {
        last = 0.7 * last + 0.51f64.sqrt() * draws.normal();
        last
    };
    (0..rows).map(next).collect()
}

fn predicting_zero(y: Vec<f64>) -> Result<Dataset<Regression>> {
    Dataset::regression(Array2::<f64>::zeros((y.len(), 1)), y)
}

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    at_level(effort, 0.95)
}

/// The figures of intervals at `level`, against the target for 95%.
pub fn at_level(effort: Effort, level: f64) -> Result<Vec<Figure>> {
    let effort = (effort, level);
    let quantile = |share: f64| Normal::standard().inverse_cdf(share);
    let mut figures = Vec::new();
    for rows in [100, 500] {
        let name = |case: &str| format!("{case}, {rows} rows");
        for accuracy in [0.8, 0.97] {
            let data = |draws: &mut Draws| guesses(draws, rows, &[1.0 - accuracy]);
            figures.push(coverage(effort, name(&format!("accuracy {accuracy}")), Accuracy, accuracy, data)?);
        }
        let gaussian = |draws: &mut Draws| estimates(draws, rows, &[1.0]);
        let (shift, wrong_above) = (2f64.sqrt() * quantile(0.95), quantile(0.8));
        figures.extend([
            coverage(effort, name("MSE"), MeanSquaredError, 1.0, gaussian)?,
            coverage(effort, name("F1, 10% positives"), FScore::of(true), 0.7, |draws| rare_positives(draws, rows))?,
            coverage(effort, name("AUC 0.95, 30 positives"), RocAuc::of(true), 0.95, |draws| {
                binormal(draws, rows, 30, shift)
            })?,
            coverage(effort, name("MSE, 30 groups"), MeanSquaredError, 1.0, |draws| {
                let (noise, groups) = grouped_noise(draws, rows);
                predicting_zero(noise)?.with_groups(groups)
            })?,
            coverage(effort, name("accuracy 0.8, 30 groups"), Accuracy, 0.8, |draws| {
                let (noise, groups) = grouped_noise(draws, rows);
                let row = |row: usize| (f64::from((row % 7 < 3) != (noise[row] > wrong_above)), row % 7 < 3);
                labelled(rows, row)?.with_groups(groups)
            })?,
        ]);
    }
    for auc in [0.6, 0.8, 0.95] {
        let data = |draws: &mut Draws| binormal(draws, 60, 30, 2f64.sqrt() * quantile(auc));
        figures.push(coverage(effort, format!("AUC {auc}, 30 rows per class"), RocAuc::of(true), auc, data)?);
    }
    let (name, gaussian) =
        (|case: &str| format!("{case}, 100 rows"), |draws: &mut Draws| estimates(draws, 100, &[1.0]));
    figures.extend([
        coverage(effort, "MSE, correlated in time, 500 rows".to_owned(), MeanSquaredError, 1.0, |draws| {
            predicting_zero(serial_noise(draws, 500))?.with_times((0..500).collect::<Vec<i64>>())
        })?,
        coverage(effort, name("MSE, unequal weights"), MeanSquaredError, 1.0, |draws| {
            gaussian(draws)?.with_weights((0..100).map(|_| draws.uniform()).collect::<Vec<f64>>())
        })?,
        coverage(effort, name("R²"), RSquared, 0.75, gaussian)?,
        coverage(effort, name("median absolute error"), MedianAbsoluteError, quantile(0.75), gaussian)?,
        coverage(effort, name("balanced accuracy 0.9"), BalancedAccuracy, 0.9, |draws| guesses(draws, 100, &[0.1]))?,
        coverage(
            effort,
            name("average precision"),
            AveragePrecision::of(true),
            binormal_average_precision(1.5),
            |draws| {
                let positives = (0..100).filter(|_| draws.chance(0.5)).count();
                binormal(draws, 100, positives, 1.5)
            },
        )?,
    ]);
    Ok(figures)
}
