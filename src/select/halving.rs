use super::entrant::Entrant;
use super::executor::Executor;
use super::round::Round;
use super::study::Study;
use super::subsample::subsample_folds;
use super::tournament::Tournament;
use super::uncertainty::note_luck_of_field;
use super::{DropReason, Event};
use crate::data::Task;
use crate::error::{Error, ModelError, OutOfRange, Result, SearchError};

/// What each fit of a round is given.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Effort {
    /// Everything.
    Full,
    /// This share of its training rows.
    Rows(f64),
    /// This share of its iterations.
    Iterations(f64),
}

/// Successive halving: each round keeps the best third of the candidates, and gives them more effort.
///
/// By default the rounds get a ninth, a third and all of the effort, and those in the last round are ranked.
/// Every round scores all the validation rows of every fold.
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
    /// A sample has at least 30 rows and every class. It takes whole groups, or with times the latest rows.
    pub fn over_rows() -> Self {
        Self { over_rows: true, factor: 3, min_share: 1.0 / 9.0 }
    }

    /// Early rounds run fewer epochs or rounds. A model asks how many with [`Rows::iterations`](crate::data::Rows::iterations).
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

    fn check<T: Task>(self, study: &Study<'_, T>) -> Result<()> {
        let invalid = |name, value, rule| Err(OutOfRange { name, value, rule }.into());
        if self.factor < 2 {
            invalid("the halving factor", self.factor as f64, "at least 2")
        } else if !(self.min_share > 0.0 && self.min_share < 1.0) {
            invalid("the least share", self.min_share, "between 0 and 1")
        } else if self.over_rows && study.folds.is_leave_one_out() {
            Err(SearchError::UnsuitableFolds { method: "halving over rows", folds: study.folds.name().to_owned() }
                .into())
        } else {
            Ok(())
        }
    }

    /// The number of equal ratios, none above the factor, that lead from the least share to full effort.
    fn steps(self) -> usize {
        // Single precision keeps a whole logarithm whole.
        (-self.min_share.log(self.factor as f64) as f32).ceil() as usize
    }

    /// The effort and the study of the round that is `steps_left` steps below full effort.
    fn stage<'m, T: Task>(self, full: &Study<'m, T>, steps_left: usize) -> (Effort, Study<'m, T>) {
        // Single precision hides how `powf` differs between machines, so that their journals agree.
        // Rounding down keeps a ninth of 900 at 100.
        let share = self.min_share.powf(steps_left as f64 / self.steps() as f64);
        let share = f64::from(share as f32) * (1.0 - f64::from(f32::EPSILON));
        match self.over_rows {
            true => {
                (Effort::Rows(share), full.reduced(full.rows.clone(), subsample_folds(&full.rows, &full.folds, share)))
            }
            false => {
                (Effort::Iterations(share), full.reduced(full.rows.clone().with_effort(share), full.folds.clone()))
            }
        }
    }

    pub(super) fn narrow<T: Task>(self, tournament: &mut Tournament<'_, '_, T>) -> Result<()> {
        let (full, settings, monitor) = (tournament.study(), tournament.settings, tournament.full.monitor);
        self.check(full)?;
        let next_size = |&size: &usize| (size > 1).then(|| size.div_ceil(self.factor));
        let sizes: Vec<usize> =
            std::iter::successors(Some(tournament.field.len()), next_size).take(self.steps() + 1).collect();
        let (folds, batches) = (full.folds.len(), Vec::from_iter(0..full.batches()));
        for round in 0..sizes.len() - 1 {
            if !tournament.pay_for_round(folds, folds) {
                break;
            }
            let (effort, study) = self.stage(full, sizes.len() - 1 - round);
            let executor = Executor::new(&study, &settings.families, settings.parallel).watching(&settings.controls);
            monitor.plan((tournament.field.len() + sizes[round + 1..].iter().sum::<usize>()) * folds);
            monitor.tell(Event::Round { candidates: tournament.field.len(), effort });
            Round { executor: &executor, effort, ..tournament.full }.run(&mut tournament.field, &batches);

            // A candidate that needs more rows than the sample has is neither failed nor judged: it goes on.
            let needs_rows = |entrant: &Entrant<'_, T>| {
                self.over_rows && matches!(entrant.failure, Some((_, Error::Model(ModelError::TooFewRows { .. }))))
            };
            for entrant in &mut tournament.field {
                match &entrant.failure {
                    Some((_, cause)) if !needs_rows(entrant) => {
                        monitor.tell(Event::Failed { candidate: &entrant.candidate.description, cause });
                    }
                    None if !entrant.is_complete(&study) => entrant.parts.clear(),
                    _ => {}
                }
            }
            tournament.keep_those_with(&batches, needs_rows);
            tournament.take_standings(&study);
            note_luck_of_field(full, &study.on_folds(full.folds.clone()), &tournament.field);
            tournament.field.iter_mut().for_each(|entrant| entrant.parts.clear());
            let is_cut = |place: usize, entrant: &Entrant<'_, T>| place >= sizes[round + 1] && !needs_rows(entrant);
            tournament.drop_if(|place, one| is_cut(place, one).then_some(DropReason::Halved { round: round + 1 }));
            tournament.field.iter_mut().for_each(|entrant| entrant.failure = None);
        }
        Ok(())
    }
}
