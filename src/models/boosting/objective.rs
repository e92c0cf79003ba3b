//! What boosting minimises.

use super::slopes::{Slopes, Totals};
use crate::error::{ModelError, OutOfRange, Result};
use crate::models::ensemble::Sample;
use crate::models::logistic::link::margins_for;
use crate::numeric::logarithm::ln;
use crate::numeric::quantiles::quantiles;
use crate::numeric::simd::vectorised;
use crate::numeric::{parallel, sum};

/// Where the loss is nearly flat, Newton's step in a logarithm would be far too long.
const LONGEST_LOG_STEP: f64 = 4.0;

const ROWS_PER_JOB: usize = 1 << 13;

/// The loss that [`Boosting`](super::Boosting) minimises in a regression.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Objective {
    /// Predicts the mean. This is the default.
    SquaredError,
    /// Predicts the median.
    AbsoluteError,
    /// Predicts this quantile, which lies strictly between 0 and 1.
    Pinball(f64),
    /// Predicts the mean of counts or rates through its logarithm. No target may be negative.
    Poisson,
}

impl Objective {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::SquaredError => "squared_error",
            Self::AbsoluteError => "absolute_error",
            Self::Pinball(_) => "pinball",
            Self::Poisson => "poisson",
        }
    }

    pub(super) fn quantile(self) -> Option<f64> {
        if let Self::Pinball(quantile) = self { Some(quantile) } else { None }
    }

    pub(super) fn check(self) -> Result<()> {
        let check =
            |share: f64| OutOfRange::check("the quantile", share, share > 0.0 && share < 1.0, "between 0 and 1");
        self.quantile().map_or(Ok(()), check)
    }
}

/// A loss of either task. A *margin* is a sum of trees, and a *response* is what the link makes of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Loss {
    Squared,
    Pinball(f64),
    Poisson,
    Log { classes: usize },
}

/// The targets of some rows, in the units of the responses.
#[derive(Clone, Copy)]
pub(super) struct Truth<'a> {
    pub targets: &'a [f64],
    pub weights: &'a [f64],
}

impl Loss {
    pub fn new(objective: Option<Objective>, classes: usize) -> Self {
        match objective {
            _ if classes > 0 => Self::Log { classes },
            None | Some(Objective::SquaredError) => Self::Squared,
            Some(Objective::AbsoluteError) => Self::Pinball(0.5),
            Some(Objective::Pinball(quantile)) => Self::Pinball(quantile),
            Some(Objective::Poisson) => Self::Poisson,
        }
    }

    /// The number of margins that a row has.
    pub fn outputs(self) -> usize {
        if let Self::Log { classes } = self { margins_for(classes) } else { 1 }
    }

    pub fn check_targets(self, sample: &Sample<'_>) -> Result<(), ModelError> {
        match sample.targets.iter().position(|&target| target < 0.0).filter(|_| self == Self::Poisson) {
            Some(row) => Err(ModelError::NegativeTarget { row: sample.structure.id(row), value: sample.targets[row] }),
            None => Ok(()),
        }
    }

    /// What targets are divided by. It keeps sums in range, and a penalty free of the targets' units.
    pub fn scale(self, sample: &Sample<'_>) -> f64 {
        let scale = sample.target_scale();
        match self {
            Self::Log { .. } => 1.0,
            Self::Poisson => (sample.mean(&sample.scaled_targets(scale)) * scale).max(f64::MIN_POSITIVE),
            _ => scale,
        }
    }

    /// The margins before any tree.
    pub fn start(self, sample: &Sample<'_>, targets: &[f64]) -> Vec<f64> {
        match self {
            Self::Squared => vec![sample.mean(targets)],
            Self::Pinball(share) => vec![quantile(targets.len(), |row| targets[row], &sample.weights, share)],
            Self::Poisson => vec![0.0],
            Self::Log { .. } => match sample.class_shares()[..] {
                [first, second] => vec![ln(second / first)],
                ref shares => shares.iter().map(|&share| ln(share)).collect(),
            },
        }
    }

    /// Finds the slope and curvature of each row's loss in one of its margins.
    pub fn differentiate(self, output: usize, truth: Truth<'_>, responses: &[&[f64]], slopes: &mut Slopes) -> Totals {
        match self {
            Self::Squared => fill(truth, responses, slopes, |target, mean| (target - mean, 1.0)),
            Self::Pinball(share) => fill(truth, responses, slopes, |target, response| {
                (if target > response { share } else { 0.0 } + if target < response { share - 1.0 } else { 0.0 }, 1.0)
            }),
            Self::Poisson => fill(truth, responses, slopes, |count, mean| (count - mean, mean + f64::EPSILON)),
            Self::Log { classes } => {
                // With a margin for each class, all move at once, and each must take a shorter step (Friedman, 2001).
                let (class, factor) =
                    if classes > 2 { (output as f64, classes as f64 / (classes - 1) as f64) } else { (1.0, 1.0) };
                let class = if classes == 1 { 0.0 } else { class };
                fill(truth, responses, slopes, |target, p| {
                    (if target == class { 1.0 - p } else { -p }, factor * p * (1.0 - p) + f64::EPSILON)
                })
            }
        }
    }

    /// The longest change of margin that a leaf may ask for.
    pub fn longest_step(self) -> f64 {
        if matches!(self, Self::Poisson | Self::Log { .. }) { LONGEST_LOG_STEP } else { f64::INFINITY }
    }

    /// The weighted sum of the losses of some rows, up to a constant. `responses` has one output after another.
    pub fn total(self, Truth { targets, weights }: Truth<'_>, responses: &[f64]) -> f64 {
        let mut losses = vec![0.0; targets.len()];
        let rows = losses.iter_mut().zip(targets.iter().zip(responses));
        match self {
            Self::Squared => rows.for_each(|(loss, (target, mean))| *loss = (target - mean).powi(2)),
            Self::Pinball(share) => rows.for_each(|(loss, (target, response))| {
                // The loss at a response of 0 is a constant, and is taken off. The difference is the same with the target
                // clamped between 0 and the response, so a wild target cannot drown the other rows.
                let (target, at) = (target.max(response.min(0.0)).min(response.max(0.0)), *response);
                let pinball = |response: f64| (share * (target - response)).max((1.0 - share) * (response - target));
                *loss = pinball(at) - pinball(0.0);
            }),
            Self::Poisson => rows.for_each(|(loss, (count, &mean))| *loss = mean - count * ln(mean)),
            Self::Log { classes } => {
                for (row, (loss, (&class, &second))) in rows.enumerate() {
                    *loss = match classes {
                        2 => (1.0 - class - second).abs(),
                        _ => responses[class as usize * targets.len() + row],
                    };
                }
                vectorised(
                    #[inline(always)]
                    || losses.iter_mut().for_each(|loss| *loss = -ln(loss.max(f64::EPSILON))),
                );
            }
        }
        sum::weighted_total(&losses, Some(weights))
    }
}

pub(super) fn quantile(len: usize, value: impl Fn(usize) -> f64 + Sync, weights: &[f64], share: f64) -> f64 {
    quantiles(len, value, Some(weights), [share]).expect("a sample's rows have weight")[0]
}

/// `derivatives` takes a target and a response. `responses` are in blocks of one size, but for the last.
fn fill(
    truth: Truth<'_>,
    responses: &[&[f64]],
    slopes: &mut Slopes,
    derivatives: impl Fn(f64, f64) -> (f64, f64) + Sync,
) -> Totals {
    let size = responses[0].len();
    let given = truth.targets.chunks(size).zip(truth.weights.chunks(size)).zip(responses);
    let blocks = given.zip(slopes.slopes.chunks_mut(size).zip(slopes.curvatures.chunks_mut(size)));
    let totals = parallel::map_in_batches(blocks, ROWS_PER_JOB.div_ceil(size), |(given, (slopes, curvatures))| {
        let ((targets, weights), responses) = given;
        vectorised(
            #[inline(always)]
            || {
                let rows = targets.iter().zip(weights).zip(*responses);
                for ((slope, curvature), ((&target, weight), &response)) in
                    slopes.iter_mut().zip(&mut *curvatures).zip(rows)
                {
                    let own = derivatives(target, response);
                    (*slope, *curvature) = (weight * own.0, weight * own.1);
                }
                Totals::of(slopes, curvatures)
            },
        )
    });
    totals.into_iter().sum()
}
