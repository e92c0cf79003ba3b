use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::data::{Task, Units};
use crate::error::{OutOfRange, Result, SearchError};
use crate::evaluate::{DropReason, Origin, Plan, Request, Standings, Strategy};

/// Fewer pairs than this say too little about their own spread.
const LEAST_PAIRS: usize = 3;

/// Drops a candidate once paired results show that it is unlikely to overtake the leader on the remaining folds.
///
/// After each fold it compares every candidate with the leader by a paired t-test. Those that finish get the scores that
/// they would get without racing, and more folds save more work. It refuses leave-one-out and a single validation set,
/// and drops nobody under a [`Constrained`](crate::metric::Constrained) metric, whose margin needs all the folds.
///
/// | Case | What is paired |
/// |---|---|
/// | The metric has row losses, as MSE, accuracy and log loss do | Rows, with their weights |
/// | ...and groups are unseen | Groups |
/// | ...and later times are unseen | 16 stretches of each window, from the latest window back |
/// | Any other metric, such as ROC AUC | Folds, so the first drop comes after three |
///
/// ```
/// use heldout::prelude::*;
///
/// let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10)).racing(Racing::new());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("tune_race_anova", "F-race"))]
pub struct Racing {
    risk: f64,
    min_folds: usize,
}

impl Default for Racing {
    fn default() -> Self {
        Self::new()
    }
}

impl Racing {
    /// Racing at a risk of 0.05, from the first fold on.
    pub fn new() -> Self {
        Self { risk: 0.05, min_folds: 1 }
    }

    /// Drops a candidate when its chance of overtaking the leader is below `risk`, which lies between 0 and 0.5.
    pub fn risk(self, risk: f64) -> Self {
        Self { risk, ..self }
    }

    /// Drops nobody before `folds` folds. Paired rows do not show how much a model varies from one fit to the next,
    /// so raise it for one that depends much on its seed.
    pub fn min_folds(self, folds: usize) -> Self {
        Self { min_folds: folds, ..self }
    }

    pub(crate) fn strategy<'m, T: Task>(self, plan: &Plan<'m, T>) -> Result<Box<dyn Strategy<'m, T>>> {
        OutOfRange::check("the risk", self.risk, self.risk > 0.0 && self.risk < 0.5, "between 0 and 0.5")?;
        if plan.folds().is_leave_one_out() || plan.folds().len() == 1 {
            return Err(SearchError::UnsuitableFolds { method: "racing", folds: plan.folds().name().to_owned() }.into());
        }
        Ok(Box::new(self))
    }
}

/// It stops short of the last fold, after which there would be nothing to save.
impl<'m, T: Task> Strategy<'m, T> for Racing {
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>> {
        let seen = standings.running.first()?.scores.numbers().len();
        let later = standings.plan.folds().len() - seen - 1;
        // The last windows of a time series are the most like the refit. The first would favour simple models.
        let fold = if let Units::Times(_) = standings.plan.rows().units() { later } else { seen };
        (later > 0 && standings.can_narrow(1, later))
            .then(|| Request { later_fits: standings.running.len() * later, ..Request::of(vec![fold]) })
    }

    fn tell(&mut self, request: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>) {
        let plan = standings.plan;
        standings.keep_those_with(&request.batches, |_| false);
        standings.end_round(plan);
        let seen = standings.running.first().map_or(0, |first| first.scores.numbers().len());
        let Some(leader) = standings.leader().filter(|_| seen >= self.min_folds) else { return };
        let (by, unseen) = (leader.candidate.description.to_string(), 1.0 - seen as f64 / plan.folds().len() as f64);
        let excesses = standings.running.iter().map(|entry| entry.scores.excess_losses(&leader.scores, plan));
        let beaten: Vec<bool> = excesses.map(|excess| chance_to_overtake(&excess, unseen) < self.risk).collect();
        // The corrected score needs the full results of a Bayesian search's first batch.
        standings.drop_if(|place, entry| {
            let is_out = beaten[place] && entry.candidate.origin != Origin::Blind;
            is_out.then(|| DropReason::Outraced { folds: seen, by: by.clone() })
        });
    }
}

/// The chance that the mean of `excess` ends up negative, once the `unseen` share of the pairs is in as well.
///
/// With n pairs of mean d and deviation s, the final mean is d + t s √(unseen / n), where t has Student's
/// distribution with n − 1 degrees of freedom: the usual test, with the correction for a finite population.
fn chance_to_overtake(excess: &[f64], unseen: f64) -> f64 {
    let n = excess.len() as f64;
    let mean = excess.iter().sum::<f64>() / n;
    if mean == f64::INFINITY {
        return 0.0;
    }
    // In units of the mean, squares neither overflow nor vanish.
    let variance = excess.iter().map(|value| (value / mean - 1.0).powi(2)).sum::<f64>() / (n - 1.0);
    match StudentsT::new(0.0, 1.0, n - 1.0) {
        Ok(student) if mean > 0.0 && excess.len() >= LEAST_PAIRS => student.sf((n / (variance * unseen)).sqrt()),
        _ => 1.0,
    }
}
