use faer::Mat;

use super::centred::Centre;
use crate::error::ModelError;

/// One member's parameters, in terms of the basis.
#[derive(Debug, Clone)]
pub(super) struct Solution {
    pub offset: f64,
    pub slopes: Vec<f64>,
    /// The training mean of each term that has a slope, or 0 without an intercept. An older file has none.
    pub means: Option<Vec<f64>>,
    pub penalty: f64,
    /// The mean squared error before each step of gradient descent, and after the last.
    pub losses: Vec<f64>,
}

pub(super) type Solutions = Vec<Result<Solution, ModelError>>;

impl Solution {
    pub fn new(centre: &Centre, slopes: Vec<f64>, penalty: f64) -> Self {
        let means = Some(centre.means[..slopes.len()].to_vec());
        Self { offset: centre.offset(&slopes), slopes, means, penalty, losses: Vec::new() }
    }

    /// One column per solution: its offset, its slopes, and zeros up to `height`.
    pub fn stack<'a>(solutions: impl ExactSizeIterator<Item = &'a Self>, height: usize) -> Mat<f64> {
        let mut stacked = Mat::zeros(height, solutions.len());
        for (member, solution) in solutions.enumerate() {
            let column = stacked.col_as_slice_mut(member);
            column[0] = solution.offset;
            column[1..=solution.slopes.len()].copy_from_slice(&solution.slopes);
        }
        stacked
    }
}
