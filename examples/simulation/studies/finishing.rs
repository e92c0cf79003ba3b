//! What is added after the choice, judged on many new rows.

use std::ops::RangeInclusive;

use heldout::Result;
use heldout::data::{AllowMissing, Task};
use heldout::metric::{Constrained, Precision, Recall};
use heldout::model::{ClassWeighted, Clip, FittedModel};
use heldout::ndarray::{Array2, ArrayView2};
use heldout::prelude::*;

use super::draws::Draws;
use super::{Effort, Figure, tables};

const RUNS: usize = 60;
const RUNS_ON_A_TABLE: usize = 20;
const COVERAGE: f64 = 0.9;
const COVERS: RangeInclusive<f64> = 0.88..=0.92;

/// The test rows are the last three quarters.
const ROWS: usize = 4000;
const ROWS_PER_GROUP: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Layout {
    Rows,
    /// A group shares a third of the noise, and the column that sets its size.
    Groups,
    Times,
    /// The noise doubles from the first time to the last.
    TimesWithGrowingNoise,
}

/// The columns, the signal with its noise, and the size of that noise.
fn simulated(layout: Layout, draws: &mut Draws) -> (Array2<f64>, Vec<f64>, Vec<f64>) {
    let mut x = Array2::from_shape_simple_fn((ROWS, 4), || draws.normal());
    let shared = Vec::from_iter((0..ROWS).map(|_| draws.normal()));
    let (mut y, mut sizes) = (Vec::new(), Vec::new());
    for row in 0..ROWS {
        let (first, mut noise) = (row - row % ROWS_PER_GROUP, draws.normal());
        if layout == Layout::Groups {
            (x[[row, 2]], noise) = (x[[first, 2]], (2_f64.sqrt() * noise + shared[first]) / 3_f64.sqrt());
        }
        let growth = if layout == Layout::TimesWithGrowingNoise { 1.0 + row as f64 / ROWS as f64 } else { 1.0 };
        sizes.push(growth * (0.5 * x[[row, 2]]).exp());
        y.push(x[[row, 0]] + x[[row, 1]] + sizes[row] * noise);
    }
    (x, y, sizes)
}

fn cut<T: Task, L>(data: Dataset<T, L>, layout: Layout) -> Result<(Dataset<T, L>, TestSet<T>)> {
    match layout {
        Layout::Rows => Ok(data),
        Layout::Groups => data.with_groups((0..ROWS).map(|row| row / ROWS_PER_GROUP)),
        Layout::Times | Layout::TimesWithGrowingNoise => data.with_times(0..ROWS as i64),
    }?
    .hold_out(Holdout::fraction(0.75))
}

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for layout in [Layout::Rows, Layout::Groups, Layout::Times, Layout::TimesWithGrowingNoise] {
        // Nothing promises coverage in a future that is unlike the past.
        let is_promised = layout != Layout::TimesWithGrowingNoise;
        figures.extend(covering(effort, (&format!("{layout:?}, ranges"), RUNS, is_promised), |draws| {
            let (x, y, sizes) = simulated(layout, draws);
            of_ranges(cut(Dataset::regression(x, y)?, layout)?, &sizes)
        })?);
        figures.extend(covering(effort, (&format!("{layout:?}, sets"), RUNS, is_promised), |draws| {
            let (x, y, _) = simulated(layout, draws);
            let nearness = Vec::from_iter(x.rows().into_iter().map(|row| -((row[0] + row[1]).abs() - 1.0).abs()));
            let classes = y.iter().map(|&y| u8::from(y > -1.0) + u8::from(y > 1.0));
            of_sets(cut(Dataset::classification(x, classes)?, layout)?, &nearness)
        })?);
    }
    figures.extend(calibrations(effort, ("simulated", RUNS), true, |draws| cut(logistic(draws)?, Layout::Rows))?);
    figures.push(effort.rate("a threshold's bound holds on new rows", RUNS, 0.8..=1.0, holds_bound)?);
    for file in tables::files()? {
        figures.extend(of_table(effort, &file.file_stem().unwrap_or_default().to_string_lossy(), &Csv::open(&file)?)?);
    }
    Ok(figures)
}

/// How noisy a row is comes from fits on the whole table that did not see it.
fn of_table(effort: Effort, name: &str, csv: &Csv) -> Result<Vec<Figure>> {
    let boosting = || Boosting::new().rate(0.1);
    if let Ok((data, _)) = csv.regression("target") {
        let all = cross_validate(boosting(), &data, KFold::new(3), MeanSquaredError)?.out_of_fold()?;
        let errors = Dataset::regression(AllowMissing(all.x()), (&all.truth - &all.predicted).abs())?;
        let noise =
            cross_validate(boosting(), &errors, KFold::new(3), MeanSquaredError)?.out_of_fold()?.predicted.to_vec();
        let case = (&*format!("{name}, ranges"), RUNS_ON_A_TABLE, true);
        return covering(effort, case, |draws| of_ranges(tables::sample(&data, draws)?, &noise));
    }
    let (data, _) = csv.classification("target")?;
    let all = cross_validate(boosting(), &data, KFold::new(3), LogLoss)?.out_of_fold()?;
    let probabilities = all.probabilities.expect("boosting gives them");
    let noise = Vec::from_iter(probabilities.rows().into_iter().map(|row| -row.fold(0.0, |most, p| p.max(most))));
    let case = (&*format!("{name}, sets"), RUNS_ON_A_TABLE, true);
    let mut figures = covering(effort, case, |draws| of_sets(tables::sample(&data, draws)?, &noise))?;
    figures.extend(calibrations(effort, (name, RUNS_ON_A_TABLE), false, |draws| tables::sample(&data, draws))?);
    Ok(figures)
}

/// The shares of the test rows that are held: of all, of the noisiest fifth, and by the prediction alone.
type Held = [f64; 3];

fn covering(
    effort: Effort,
    (name, runs, is_promised): (&str, usize, bool),
    trial: impl Fn(&mut Draws) -> Result<Held> + Sync,
) -> Result<Vec<Figure>> {
    let all = effort.trials(name, runs, trial)?;
    let of = |part: usize| Vec::from_iter(all.iter().map(|held| held[part]));
    // A set is never empty, so it holds at least as many rows as the model gets right.
    let right = of(2).iter().sum::<f64>() / all.len() as f64;
    let most = COVERS.end().max(right + COVERS.end() - COVERAGE);
    let [overall, noisiest] = if is_promised { [*COVERS.start()..=most, 0.83..=1.0] } else { [0.0..=1.0, 0.0..=1.0] };
    Ok(vec![
        effort.mean_of(format!("{name}: all rows"), of(0), overall),
        effort.mean_of(format!("{name}: the noisiest fifth"), of(1), noisiest),
    ])
}

fn of_ranges(cut: (Dataset<Regression>, TestSet<Regression>), noise: &[f64]) -> Result<Held> {
    let selector =
        ModelSelector::new(MeanSquaredError).candidate(Pipeline::new().step(Clip::outliers()).then(Ridge::new(0.03)));
    held(selector.select(&cut.0)?, cut.1, noise, |model, x, y| {
        Ok(model.predict_ranges(x)?.iter().zip(y).map(|(range, y)| range.contains(y)).collect())
    })
}

fn of_sets<L: Clone + PartialEq>(
    cut: (Dataset<Classification, L>, TestSet<Classification>),
    noise: &[f64],
) -> Result<Held> {
    held(ModelSelector::new(LogLoss).candidate(Logistic::new(0.03)).select(&cut.0)?, cut.1, noise, |model, x, y| {
        Ok(model.predict_sets(x)?.iter().zip(y).map(|(set, y)| set.contains(&y)).collect())
    })
}

fn held<T: Task, L: Clone + PartialEq>(
    selection: Selection<'static, T, L>,
    test: TestSet<T>,
    noise: &[f64],
    holds: impl Fn(&FittedModel<'static, T, L>, ArrayView2<'_, f64>, &[L]) -> Result<Vec<bool>>,
) -> Result<Held> {
    let selection = selection.with_coverage(COVERAGE)?;
    let report = test.evaluate(&selection)?;
    let (y, rows) = (report.rows().y().to_vec(), report.rows().rows());
    let mut by_noise = Vec::from_iter(holds(selection.model(), rows.raw_x(), &y)?.into_iter().zip(rows.ids()));
    by_noise.sort_by(|a, b| noise[*b.1].total_cmp(&noise[*a.1]));
    let share = |count: usize| by_noise[..count].iter().filter(|(is_held, _)| *is_held).count() as f64 / count as f64;
    let right = report.predictions().iter().zip(&y).filter(|(predicted, y)| predicted == y).count();
    Ok([share(y.len()), share(y.len() / 5), right as f64 / y.len() as f64])
}

/// About one row in five is `true`, with log odds that are linear in two columns.
fn logistic(draws: &mut Draws) -> Result<Dataset<Classification, bool>> {
    let x = Array2::from_shape_simple_fn((ROWS, 4), || draws.normal());
    let odds = |row: usize| (1.5 * x[[row, 0]] + x[[row, 1]] - 2.0).exp();
    let y = Vec::from_iter((0..ROWS).map(|row| draws.chance(odds(row) / (1.0 + odds(row)))));
    Dataset::classification(x, y)
}

/// The log loss on new rows with calibration, as a share of that without. `is_logistic` says that it is the true model.
fn calibrations<L: Clone>(
    effort: Effort,
    (name, runs): (&str, usize),
    is_logistic: bool,
    cut: impl Fn(&mut Draws) -> Result<(Dataset<Classification, L>, TestSet<Classification>)> + Sync,
) -> Result<Vec<Figure>> {
    // Unclipped, one wrong zero makes k-NN's loss infinite, and any calibration a gain.
    let (metric, none) = (LogLoss::clipped(1e-3), || ModelSelector::new(LogLoss::clipped(1e-3)));
    // On a real table, classes may be even and a forest well calibrated, so all that is promised is no harm.
    let (gains, costs_little) = (if is_logistic { 0.0..=0.99 } else { 0.0..=1.01 }, 0.0..=1.01);
    let cases = [
        ("k-NN", none().candidate(Knn::new(15)), gains.clone()),
        ("a forest", none().candidate(Forest::new().trees(50)), gains.clone()),
        ("class weights", none().candidate(ClassWeighted::balanced(Logistic::new(0.01))), gains),
        ("logistic", none().candidate(Logistic::new(if is_logistic { 1e-4 } else { 0.01 })), costs_little),
    ];
    let figure = |(model, selector, target): (&str, ModelSelector<'static, Classification>, _)| {
        effort.mean(format!("{name}, {model}: share of the log loss after calibration"), runs, target, |draws| {
            let (development, test) = cut(draws)?;
            let plain = selector.select(&development)?;
            let report = test.evaluate(&plain.calibrated()?)?;
            let rows = report.rows().rows();
            let before = plain.model().predict_probabilities(rows.raw_x())?;
            let truth =
                heldout::metric::Truth::labels(rows.y().iter().copied()).with_classes(0..before.ncols() as u32)?;
            Ok(report.score() / metric.score(&truth.probabilities(&before)?)?)
        })
    };
    cases.into_iter().map(figure).collect()
}

fn holds_bound(draws: &mut Draws) -> Result<bool> {
    let (development, test) = cut(logistic(draws)?, Layout::Rows)?;
    let selection = ModelSelector::new(LogLoss).candidate(Logistic::new(1e-3)).select(&development)?;
    let selection = selection.with_threshold(true, Constrained::new(Recall::of(true), Precision::of(true), 0.6))?;
    Ok(test.evaluate(&selection)?.score_by(Precision::of(true))? >= 0.6)
}
