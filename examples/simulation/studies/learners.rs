//! Real learners on made-up data of the kinds that mislead intervals: panels, few groups, skew and rare classes.

use heldout::Result;
use heldout::metric::{AveragePrecision, RocAuc};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::coverage::{SKEWED, USUAL, coverage};
use super::draws::Draws;
use super::{Effort, Figure};

const RUNS: usize = 1000;

/// The rows that tell a winner's true score.
const POPULATION: usize = 30_000;

/// Each row's group and time.
type Layout = Vec<(usize, usize)>;

type Arrange = fn(&mut Draws) -> Layout;

/// The standard deviations of what a group shares and what a time shares. A row's own noise has 1.
type Effects = (f64, f64);

/// Rows at `layout`, with groups and times numbered from `first`. Times are declared if `is_timed`.
fn dependent(
    draws: &mut Draws,
    layout: &Layout,
    effects: Effects,
    is_timed: bool,
    first: usize,
) -> Result<Dataset<Regression>> {
    let shared: Vec<Effects> =
        layout.iter().map(|_| (effects.0 * draws.normal(), effects.1 * draws.normal())).collect();
    let x = Array2::from_shape_simple_fn((layout.len(), 2), || draws.normal());
    let target = |(row, &(group, time)): (usize, &(usize, usize))| {
        x[[row, 0]] + shared[group].0 + shared[time].1 + draws.normal()
    };
    let y: Vec<f64> = layout.iter().enumerate().map(target).collect();
    let data = Dataset::regression(x, y)?.with_groups(layout.iter().map(|(group, _)| first + group))?;
    if is_timed { data.with_times(layout.iter().map(|(_, time)| (first + time) as i64)) } else { Ok(data) }
}

fn grid(groups: usize, times: usize) -> Layout {
    (0..groups * times).map(|row| (row / times, row % times)).collect()
}

/// Groups whose sizes are log-normal, about 10 rows on average.
pub fn unequal(draws: &mut Draws, groups: usize) -> Layout {
    (0..groups).flat_map(|group| vec![(group, 0); (6.0 * draws.normal().exp()).ceil() as usize]).collect()
}

fn skewed(draws: &mut Draws, rows: usize, skew: f64) -> Result<Dataset<Regression>> {
    let x = Array2::from_shape_simple_fn((rows, 2), || draws.normal());
    let y: Vec<f64> = x.column(0).iter().map(|x| x + (skew * draws.normal()).exp() / skew).collect();
    Dataset::regression(x, y)
}

/// A `share` of positives, whose first feature is `shift` higher.
pub fn rare(draws: &mut Draws, rows: usize, share: f64, shift: f64) -> Result<Dataset<Classification, bool>> {
    let labels: Vec<bool> = (0..rows).map(|row| (row as f64) < share * rows as f64).collect();
    let feature = |(row, column): (usize, usize)| draws.normal() + shift * f64::from(labels[row] && column == 0);
    Dataset::classification(Array2::from_shape_fn((rows, 2), feature), labels)
}

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let by_rmse = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).candidates(Tree::depths([2, 4]));
    let layouts: [(&str, Arrange, Effects, bool); 8] = [
        ("panel of 30 groups and 50 times, group effects", |_| grid(30, 50), (1.0, 0.0), true),
        ("the same, time effects", |_| grid(30, 50), (0.0, 1.0), true),
        ("the same, both", |_| grid(30, 50), (1.0, 1.0), true),
        ("the same, neither", |_| grid(30, 50), (0.0, 0.0), true),
        ("10 groups", |_| grid(10, 40), (1.0, 0.0), false),
        ("50 groups", |_| grid(50, 10), (1.0, 0.0), false),
        ("30 unequal groups", |draws| unequal(draws, 30), (1.0, 0.0), false),
        ("150 unequal groups", |draws| unequal(draws, 150), (1.0, 0.0), false),
    ];
    for (name, layout, effects, is_timed) in layouts {
        let alone = (0..POPULATION).map(|row| (row, row)).collect();
        let others = dependent(&mut Draws::new(name, RUNS), &alone, effects, is_timed, POPULATION)?;
        // A panel's intervals allow for effects that a few groups and times cannot rule out, so with none they err wide.
        let target = if effects == (0.0, 0.0) { *USUAL.start()..=1.0 } else { USUAL };
        figures.extend(coverage(effort, (&format!("RMSE, {name}"), RUNS, target), &by_rmse, |draws| {
            let layout = layout(draws);
            Ok((dependent(draws, &layout, effects, is_timed, 0)?, TestSet::seal(others.clone())))
        })?);
    }
    for skew in [0.5, 1.0] {
        let name = format!("RMSE, log-normal noise of shape {skew}, 500 rows");
        let others = skewed(&mut Draws::new(&name, RUNS), 5 * POPULATION, skew)?;
        let sample = |draws: &mut Draws| Ok((skewed(draws, 500, skew)?, TestSet::seal(others.clone())));
        figures.extend(coverage(effort, (&name, RUNS, SKEWED), &by_rmse, sample)?);
    }
    for (rows, shift) in [(1000, 1.2), (1000, 2.3), (2500, 1.2), (2500, 2.3)] {
        let others = rare(&mut Draws::new("rare", RUNS), 2 * POPULATION, 0.04, shift)?;
        let sample = |draws: &mut Draws| Ok((rare(draws, rows, 0.04, shift)?, TestSet::seal(others.clone())));
        let selectors = [
            ("AUC", ModelSelector::new(RocAuc::of(true))),
            ("average precision", ModelSelector::new(AveragePrecision::of(true))),
        ];
        for (metric, selector) in selectors {
            let name = format!("{metric}, {} positives shifted by {shift}", rows / 25);
            let selector = selector.candidate(Logistic::new(0.01)).candidate(Tree::new().max_depth(2));
            figures.extend(coverage(effort, (&name, RUNS, USUAL), &selector, sample)?);
        }
    }
    Ok(figures)
}
