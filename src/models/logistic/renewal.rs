//! When a new [`Curvature`](super::curvature::Curvature) saves time, and in what detail.
//!
//! One is formed only once as much time has gone on trials, and only if it promises to repay itself, so neither kind
//! of work can be more than about half wasted. Costs come from the sizes alone, so the steps never depend on a clock.

use super::curvature::Detail;
use super::dense::{TILE, padded};
use super::descent::Descent;
use super::problem::Problem;

/// The side of the largest Hessian that is formed. No curvature, with its factors, has more cells than that.
pub(super) const LARGEST_HESSIAN: usize = 4096;

/// About how many trials a descent needs after a fresh Hessian.
pub(super) const NEWTON_TRIALS: f64 = 3.0;

/// About what share of its trials a descent still needs after a fresh part of the Hessian: a larger one, or the same.
const SHARE_AFTER_MORE_DETAIL: f64 = 0.25;
const SHARE_AFTER_REFRESHING: f64 = 0.5;

/// A part of the Hessian ages slowly, so it is refreshed only after this many times its cost.
const PATIENCE: f64 = 8.0;

/// In multiplications: an exponential with its logarithm, reading a cell of a factor, and making a cell of a matrix.
const LINK_COST: f64 = 50.0;
const READING_COST: f64 = 12.0;
const WRITING_COST: f64 = 30.0;

/// The costs of working in some detail, in passes over the rows.
pub(super) struct Costs {
    detail: Detail,
    /// All penalties share this.
    forming: f64,
    /// Each penalty pays this again.
    factorising: f64,
    trial: f64,
}

impl Costs {
    /// For `models` descents side by side. `None` if it would take too much memory.
    pub fn of(detail: Detail, problem: &Problem<'_>, models: usize) -> Option<Self> {
        let (design, classes, margins) = (&problem.design, problem.classes, problem.margins());
        let (squares, blocks) = match detail {
            Detail::Diagonal => return Some(Self { detail, forming: 3.0, factorising: 0.0, trial: 1.0 }),
            Detail::Classes => (margins, margins as f64),
            Detail::Full => (classes * (classes - 1) / 2, 1.0),
        };
        let width = padded(models * margins).max(TILE / 2) as f64;
        let pass = design.rows.len() as f64 * width * (2.0 * design.row_cost() + LINK_COST);
        let side = (margins * design.stride()) as f64 / blocks;
        let cells = models as f64 * blocks * side * side;
        (cells <= LARGEST_HESSIAN.pow(2) as f64).then(|| Self {
            detail,
            forming: 1.0 + (design.squares_cost(squares) + WRITING_COST * blocks * side * side) / pass,
            factorising: cells * (side / 3.0 + WRITING_COST) / pass,
            trial: 1.0 + cells * READING_COST / pass,
        })
    }

    pub fn total(&self) -> f64 {
        self.forming + self.factorising
    }
}

pub(super) struct Renewal {
    /// In rising detail, each with the time spent on trials since a curvature of at least that detail was formed.
    choices: Vec<(Costs, f64)>,
}

impl Renewal {
    pub fn new(problem: &Problem<'_>, models: usize) -> Self {
        let [diagonal, classes, full] =
            [Detail::Diagonal, Detail::Classes, Detail::Full].map(|detail| Costs::of(detail, problem, models));
        let classes = classes.filter(|own| full.as_ref().is_none_or(|full| 2.0 * own.total() < full.total()));
        Self { choices: [diagonal, classes, full].into_iter().flatten().map(|costs| (costs, 0.0)).collect() }
    }

    /// The detail to start with.
    pub fn first(&self) -> Detail {
        let cheap = self.choices.iter().rfind(|(costs, _)| costs.total() <= 2.0 * NEWTON_TRIALS);
        cheap.map_or(Detail::Diagonal, |(costs, _)| costs.detail)
    }

    /// Counts one pass, made with a curvature in this `detail`.
    pub fn count_pass(&mut self, detail: Detail) {
        let trial = self.trial_cost(detail);
        self.choices.iter_mut().for_each(|(_, spent)| *spent += trial);
    }

    /// The detail of a curvature that is now worth forming for the `slowest` descent.
    pub fn take_due(&mut self, slowest: &Descent<'_>) -> Option<Detail> {
        let (known, left) = (slowest.curvature.detail, slowest.trials_left());
        let trial = self.trial_cost(known);
        let is_due = |(costs, spent): &(Costs, f64)| {
            let is_finer = costs.detail > known && slowest.trials as f64 * trial >= costs.factorising;
            let (wait, saving) = match costs.detail {
                detail if detail != known && !is_finer => return false,
                Detail::Full => (1.0, left * trial - NEWTON_TRIALS * costs.trial),
                _ if is_finer => (1.0, left * (trial - SHARE_AFTER_MORE_DETAIL * costs.trial)),
                _ => (PATIENCE, left * (trial - SHARE_AFTER_REFRESHING * costs.trial)),
            };
            *spent >= wait * costs.total() && saving > costs.total()
        };
        let due = self.choices.iter().rposition(is_due)?;
        self.choices[..=due].iter_mut().for_each(|(_, spent)| *spent = 0.0);
        Some(self.choices[due].0.detail)
    }

    fn trial_cost(&self, detail: Detail) -> f64 {
        self.choices.iter().find(|(costs, _)| costs.detail == detail).map_or(1.0, |(costs, _)| costs.trial)
    }
}
