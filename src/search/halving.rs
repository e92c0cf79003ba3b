use super::subsample::subsample_folds;
use crate::data::Task;
use crate::error::{Error, ModelError, OutOfRange, Result, SearchError};
use crate::evaluate::{DropReason, Effort, Entry, Plan, Request, Standings, Strategy};

/// Successive halving: each round keeps the best third of the candidates, and gives them more effort.
///
/// By default the rounds get a ninth, a third and all of the effort, and those in the last round are ranked.
/// Every round scores all the validation rows of every fold. Small samples favour simple models, so raise
/// [`min_share`](Self::min_share) if the candidates' learning curves cross late. It drops nobody under a
/// [`Constrained`](crate::metric::Constrained) metric, since less effort cannot show who will hold the bound.
///
/// ```
/// use heldout::prelude::*;
///
/// let selector = ModelSelector::new(Accuracy).halving(Halving::over_rows().factor(2).min_share(0.05));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("HalvingGridSearchCV", "HalvingRandomSearchCV"))]
pub struct Halving {
    over_rows: bool,
    factor: usize,
    min_share: f64,
}

impl Halving {
    /// Early rounds fit on a sample of each fold's training rows.
    ///
    /// A sample has at least 30 rows and every class. It is stratified, or takes whole groups, or the latest times. A
    /// candidate that fails on it with [`ModelError::TooFewRows`] goes on to the next round. Leave-one-out is refused.
    pub fn over_rows() -> Self {
        Self { over_rows: true, factor: 3, min_share: 1.0 / 9.0 }
    }

    /// Early rounds run fewer epochs or rounds. A model asks how many with [`Rows::iterations`](crate::data::Rows::iterations).
    ///
    /// Of the built-in models, only boosting and forests do.
    pub fn over_iterations() -> Self {
        Self { over_rows: false, ..Self::over_rows() }
    }

    /// Keeps one candidate in `factor` after each round, rounding up, and multiplies the effort by as much, at most.
    ///
    /// It must be at least 2.
    pub fn factor(self, factor: usize) -> Self {
        Self { factor, ..self }
    }

    /// Sets the least share of the full effort that a round gets, between 0 and 1. A smaller one makes more rounds.
    ///
    /// The first round gets more if fewer rounds leave a single candidate.
    pub fn min_share(self, share: f64) -> Self {
        Self { min_share: share, ..self }
    }

    pub(crate) fn strategy<'m, T: Task>(self, plan: &Plan<'m, T>) -> Result<Box<dyn Strategy<'m, T>>> {
        OutOfRange::check("the halving factor", self.factor as f64, self.factor >= 2, "at least 2")?;
        OutOfRange::check(
            "the least share",
            self.min_share,
            self.min_share > 0.0 && self.min_share < 1.0,
            "between 0 and 1",
        )?;
        if self.over_rows && plan.folds().is_leave_one_out() {
            let folds = plan.folds().name().to_owned();
            return Err(SearchError::UnsuitableFolds { method: "halving over rows", folds }.into());
        }
        Ok(Box::new(HalvingRun { settings: self, sizes: Vec::new(), done: 0 }))
    }

    /// The number of equal ratios, none above the factor, that lead from the least share to full effort.
    fn steps(self) -> usize {
        // Single precision keeps a whole logarithm whole.
        (-self.min_share.log(self.factor as f64) as f32).ceil() as usize
    }

    /// The effort and the plan of the round that is `steps_left` steps below full effort.
    fn reduce<'m, T: Task>(self, full: &Plan<'m, T>, steps_left: usize) -> (Effort, Plan<'m, T>) {
        // Single precision hides how `powf` differs between machines, so that their journals agree.
        // Rounding down keeps a ninth of 900 at 100.
        let share = self.min_share.powf(steps_left as f64 / self.steps() as f64);
        let share = f64::from(share as f32) * (1.0 - f64::from(f32::EPSILON));
        match self.over_rows {
            true => (Effort::Rows(share), full.reduced(subsample_folds(full.rows(), full.folds(), share), 1.0)),
            false => (Effort::Iterations(share), full.reduced(full.folds().clone(), share)),
        }
    }
}

/// Halving under way. It stops short of the last round, which has full effort.
struct HalvingRun {
    settings: Halving,
    /// The candidates in each round, once the first is known.
    sizes: Vec<usize>,
    done: usize,
}

impl<'m, T: Task> Strategy<'m, T> for HalvingRun {
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>> {
        if self.done == 0 {
            let next_size = |&size: &usize| (size > 1).then(|| size.div_ceil(self.settings.factor));
            self.sizes = std::iter::successors(Some(standings.running.len()), next_size)
                .take(self.settings.steps() + 1)
                .collect();
        }
        let (later, folds) = (&self.sizes[self.done + 1..], standings.plan.folds().len());
        (!later.is_empty() && standings.can_narrow(folds, folds)).then(|| Request {
            reduced: Some(self.settings.reduce(standings.plan, later.len())),
            later_fits: later.iter().sum::<usize>() * folds,
            ..Request::of((0..standings.plan.batches()).collect())
        })
    }

    fn tell(&mut self, request: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>) {
        self.done += 1;
        let (_, reduced) = request.reduced.as_ref().expect("each of its rounds has less effort");
        // A candidate that needs more rows than the sample has is neither failed nor judged: it goes on.
        let needs_rows = |entry: &Entry<'_, 'm, T>| {
            self.settings.over_rows && matches!(entry.failure, Some((_, Error::Model(ModelError::TooFewRows { .. }))))
        };
        standings.announce_failures(needs_rows);
        standings.running.iter_mut().filter(|entry| !entry.scores.is_complete(reduced)).for_each(Entry::clear_scores);
        standings.keep_those_with(&request.batches, needs_rows);
        standings.end_round(reduced);
        standings.note_luck(&reduced.on_folds(standings.plan.folds().clone()));
        standings.running.iter_mut().for_each(Entry::clear_scores);
        let is_cut = |place: usize, entry: &Entry<'_, 'm, T>| place >= self.sizes[self.done] && !needs_rows(entry);
        standings.drop_if(|place, entry| is_cut(place, entry).then_some(DropReason::Halved { round: self.done }));
        standings.running.iter_mut().for_each(|entry| entry.failure = None);
    }
}
