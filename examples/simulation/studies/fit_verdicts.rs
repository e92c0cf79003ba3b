//! Each grid runs from too rigid to too flexible for data of a known shape, so the right verdicts are known.

use std::f64::consts::TAU;

use heldout::Result;
use heldout::diagnose::FitVerdict::{self, FitsWell, NoBetterThanConstant, Overfits, TooLittleData, Underfits};
use heldout::ndarray::{Array2, ArrayView1};
use heldout::prelude::*;

use super::draws::Draws;
use super::{Effort, Figure};

const KS: [usize; 9] = [1, 2, 3, 5, 9, 15, 25, 75, 301];

/// Each candidate's position in the grid, and its verdict, best first.
type Verdicts = Vec<(usize, FitVerdict)>;

type Shape = fn(ArrayView1<'_, f64>) -> f64;

/// Features uniform between -1 and 1, and a target of that `shape` plus Gaussian noise.
pub fn sample(draws: &mut Draws, size: (usize, usize), shape: Shape, noise: f64) -> (Array2<f64>, Vec<f64>) {
    let x = Array2::from_shape_simple_fn(size, || 2.0 * draws.uniform() - 1.0);
    let y = x.rows().into_iter().map(|row| shape(row) + noise * draws.normal()).collect();
    (x, y)
}

pub fn cubic(x: ArrayView1<'_, f64>) -> f64 {
    4.0 * x[0].powi(3) - 2.0 * x[0]
}

/// A tree of depth 3.
fn steps(x: ArrayView1<'_, f64>) -> f64 {
    1.2 * x[0].signum() + x[1].signum() + 0.8 * x[2].signum()
}

fn wave(x: ArrayView1<'_, f64>) -> f64 {
    (TAU * 0.75 * x[0]).sin() + 0.5 * x[1]
}

fn regress<F>(family: F, (x, y): (Array2<f64>, Vec<f64>)) -> Result<Verdicts>
where
    F: Family<Regression, Fitted: Send + Sync> + Send + Sync,
{
    let selection = ModelSelector::new(MeanSquaredError).candidates(family).select(&Dataset::regression(x, y)?)?;
    Ok(selection.ranking().iter().map(|row| row.position()).zip(selection.verdicts()?).collect())
}

/// The class is the target's sign, flipped in 15% of the rows.
fn classify<F>(family: F, (x, y): (Array2<f64>, Vec<f64>), draws: &mut Draws) -> Result<Verdicts>
where
    F: Family<Classification, Fitted: Send + Sync> + Send + Sync,
{
    let data = Dataset::classification(x, y.iter().map(|&y| (y > 0.0) != draws.chance(0.15)))?;
    let selection = ModelSelector::new(Accuracy).candidates(family).select(&data)?;
    Ok(selection.ranking().iter().map(|row| row.position()).zip(selection.verdicts()?).collect())
}

struct Planted {
    name: &'static str,
    verdicts: fn(&mut Draws) -> Result<Verdicts>,
    /// The setting and position of a candidate that underfits, one that fits well and one that overfits.
    candidates: [(&'static str, usize); 3],
}

const PLANTED: [Planted; 5] = [
    Planted {
        name: "polynomials on a cubic, 60 rows",
        verdicts: |draws| regress(Polynomial::degrees(1..=20), sample(draws, (60, 1), cubic, 0.3)),
        candidates: [("degree 1", 0), ("degree 3", 2), ("degree 20", 19)],
    },
    Planted {
        name: "regression trees on steps, 400 rows",
        verdicts: |draws| regress(Tree::depths(1..=20), sample(draws, (400, 5), steps, 1.0)),
        candidates: [("depth 1", 0), ("depth 3", 2), ("depth 20", 19)],
    },
    Planted {
        name: "classification trees on steps, 1,000 rows",
        verdicts: |draws| classify(Tree::depths(1..=20), sample(draws, (1000, 5), steps, 0.0), draws),
        candidates: [("depth 1", 0), ("depth 3", 2), ("depth 20", 19)],
    },
    Planted {
        name: "k-NN regression on a wave, 500 rows",
        verdicts: |draws| regress(Knn::neighbors(KS), sample(draws, (500, 2), wave, 0.5)),
        candidates: [("k = 301", 8), ("k = 9", 4), ("k = 1", 0)],
    },
    Planted {
        name: "k-NN classification on a wave, 1,000 rows",
        verdicts: |draws| classify(Knn::neighbors(KS), sample(draws, (1000, 2), wave, 0.0), draws),
        candidates: [("k = 301", 8), ("k = 15", 5), ("k = 1", 0)],
    },
];

pub fn run(effort: Effort) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for Planted { name, verdicts, candidates } in PLANTED {
        for ((setting, position), right) in candidates.into_iter().zip([Underfits, FitsWell, Overfits]) {
            let is_right = |draws: &mut Draws| Ok(verdicts(draws)?.contains(&(position, right)));
            figures.push(effort.rate(format!("{name}: {setting} {right}"), 200, 0.9..=1.0, is_right)?);
        }
    }
    figures.push(effort.rate("only deep trees, 400 rows: the winner overfits", 200, 0.9..=1.0, |draws| {
        Ok(regress(Tree::depths(15..=20), sample(draws, (400, 5), steps, 1.0))?[0].1 == Overfits)
    })?);
    figures.push(effort.rate("k-NN on noise, 500 rows: the winner is not said to fit", 200, 0.9..=1.0, |draws| {
        let verdicts = classify(Knn::neighbors(KS), sample(draws, (500, 2), |_| 0.0, 1.0), draws)?;
        Ok(matches!(verdicts[0].1, NoBetterThanConstant | TooLittleData))
    })?);
    Ok(figures)
}
