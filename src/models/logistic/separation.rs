//! Telling when the likelihood has no maximum, because a hyperplane separates classes.

use faer::Mat;

use super::problem::Problem;
use crate::error::ModelError;
use crate::numeric::matrix::eigenvalues;

/// A row has ruled a class out once it gives it a probability, and a share of the mean loss, below these.
const RULED_OUT_PROBABILITY: f64 = 1e-4;
const RULED_OUT_LOSS: f64 = 1e-11;

/// On a unit diagonal, an eigenvalue below the first is rounding, and one above the second is not.
const ZERO_EIGENVALUE: f64 = 1e-12;
const POSITIVE_EIGENVALUE: f64 = 1e-8;

/// A row that is not classified correctly has a loss of at least ln 2, so a low enough total proves that none is left.
pub(super) fn is_wholly_separated(problem: &Problem<'_>, loss: f64) -> bool {
    problem.labels.shares.iter().all(|share| loss < share / 2.0)
}

/// Whether some direction of the coefficients moves only margins that have already ruled a class out.
///
/// Nothing then holds it back. This finds one class that is apart from the rest, and rows that lie on the hyperplane.
pub(super) fn is_partly_separated(problem: &Problem<'_>, coefficients: &[f64]) -> Result<bool, ModelError> {
    let contrasts = |only_in_doubt: bool| {
        problem.sum_over_pairs(coefficients, |row, probabilities, [first, second]| {
            let own = problem.labels.classes[row] as usize;
            let rival = probabilities[if own == first { second } else { first }];
            let in_doubt = rival > RULED_OUT_PROBABILITY || rival * problem.labels.shares[row] > RULED_OUT_LOSS;
            f64::from((own == first || own == second) && (in_doubt || !only_in_doubt))
        })
    };
    let cancel = problem.design.cancel;
    let rank = |matrix: Mat<f64>, least| cancel.decompose(matrix.shape(), move || rank(&matrix, least));
    let held = rank(contrasts(true), ZERO_EIGENVALUE)?;
    Ok(held < (problem.classes - 1) * problem.design.terms() && held < rank(contrasts(false), POSITIVE_EIGENVALUE)?)
}

fn rank(matrix: &Mat<f64>, least_eigenvalue: f64) -> usize {
    let scale = |i: usize| if matrix[(i, i)].is_normal() { matrix[(i, i)].sqrt().recip() } else { 0.0 };
    let scales: Vec<f64> = (0..matrix.nrows()).map(scale).collect();
    let unit = Mat::from_fn(scales.len(), scales.len(), |i, j| matrix[(i, j)] * scales[i] * scales[j]);
    eigenvalues(unit.as_ref()).into_iter().flatten().filter(|&value| value > least_eigenvalue).count()
}
