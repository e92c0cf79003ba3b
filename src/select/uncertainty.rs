//! What a ranking's scores are worth: paired tests, and the winner's score corrected for the choice.

use std::ops::RangeInclusive;

use super::Results;
use crate::data::Task;
use crate::error::{Error, MetricError, Result, SearchError};
use crate::evaluate::Uncertainty;
use crate::metric::Direction;
use crate::split::Fold;
use crate::stats::{Comparison, Doubt};

impl<T: Task> Results<'_, T> {
    /// How much of the top score is owed to its being the best of many.
    pub(super) fn luck(&self) -> Result<f64> {
        self.luck_given(|of_field| Uncertainty::of(self.ranking()).luck(of_field))
    }

    /// The same, for a caller that has the ranking's [`Uncertainty`] at hand to give [its luck](Uncertainty::luck).
    pub fn luck_given(&self, of_ranking: impl FnOnce(f64) -> Result<f64>) -> Result<f64> {
        let luck = || {
            let of_field = match self.judged_and_dropped() {
                0 => 0.0,
                dropped => self.luck_of_field().ok_or(SearchError::ChosenAmongDropped { dropped })?,
            };
            Ok(self.earlier_luck()? + if self.ranking().len() == 1 { of_field } else { of_ranking(of_field)? })
        };
        self.run.luck.get_or_race(luck).clone()
    }

    /// The luck that the top candidate brings from winning another selection, by the share of the rows that chose it there.
    fn earlier_luck(&self) -> Result<f64> {
        let mut choices = self.ranking()[0].description().earlier_choices();
        choices.try_fold(0.0, |most, choice| match choice.seen_among(self.table()) {
            seen if seen == 0 || choice.metric != self.metric().name() => Ok(most),
            seen => Ok((choice.luck.clone()? * seen as f64 / self.rows().len() as f64).max(most)),
        })
    }

    pub fn corrected_score(&self) -> Result<f64> {
        let (top, own, luck) =
            (self.ranking()[0].validation_score(), self.chosen_row().validation_score(), self.luck()?);
        // A rule's choice cannot be repeated on resamples, so it gets no more credit than choosing the top score.
        let corrected = match self.metric().direction() {
            Direction::Minimise => own.max(top + luck),
            Direction::Maximise => own.min(top - luck),
        };
        let range = self.metric().range();
        // What was added after the choice is scored on other rows than it learned from, so it brings no luck.
        Ok(match self.best().validation_score() {
            finished if finished == own => corrected,
            finished if !own.is_finite() => finished,
            finished if self.metric().bound().is_some() => finished + (corrected - own),
            finished => (finished + (corrected - own)).max(*range.start()).min(*range.end()),
        })
    }

    pub fn interval(&self) -> Result<RangeInclusive<f64>> {
        self.interval_given(&Uncertainty::of([self.best()]))
    }

    pub fn interval_doubt(&self) -> Option<Doubt> {
        self.doubt_given(&Uncertainty::of([self.best()]))
    }

    /// The interval and, if there is one, any doubt about it.
    pub fn interval_and_doubt(&self) -> (Result<RangeInclusive<f64>>, Option<Doubt>) {
        let of_winner = Uncertainty::of([self.best()]);
        let interval = self.interval_given(&of_winner);
        let doubt = interval.as_ref().ok().and_then(|_| self.doubt_given(&of_winner));
        (interval, doubt)
    }

    fn interval_given(&self, of_winner: &Uncertainty<'_, '_, T>) -> Result<RangeInclusive<f64>> {
        let (metric, expected) = (self.plan().objective(), self.corrected_score()?);
        if !self.best().can_win() {
            return Err(MetricError::Undefined {
                metric: self.metric().name(),
                reason: "the chosen candidate misses its bound, or is infinitely bad".to_owned(),
            }
            .into());
        }
        let (direction, interval) = (metric.direction(), of_winner.interval(0, expected)?);
        let (better, best) = (direction.best_of(interval.clone()), direction.best_of(metric.range()));
        Ok(direction.widened(interval, better, (self.gain_from_refit() / 2.0).min((better - best).abs()), 0.0))
    }

    fn doubt_given(&self, of_winner: &Uncertainty<'_, '_, T>) -> Option<Doubt> {
        let share_of_fold = 1.0 / self.folds().len() as f64;
        Doubt::of(self.plan().objective(), self.plan().validated(), share_of_fold, || of_winner.skewness(0))
    }

    /// The most that the winner is likely to have gained by training on more rows than its folds did.
    ///
    /// Where excess error falls as 1 / rows, the gain is half the generalisation gap times the share of rows that are
    /// new. Flexible models learn more slowly than that, but from a larger gap, so the half is left out.
    pub fn gain_from_refit(&self) -> f64 {
        let (plan, gap) = (self.plan(), self.best_single().generalisation_gap().unwrap_or(0.0));
        if plan.keeps_models() || plan.folds().is_leave_one_out() {
            return 0.0;
        }
        let rows = plan.rows().len();
        let unused = |fold: Fold| rows.saturating_sub(fold.training.len()).max(fold.validation.len());
        gap.max(0.0) * plan.folds().iter().map(unused).sum::<usize>() as f64 / (rows * plan.folds().len()) as f64
    }

    /// Tests the rows at two places of the ranking.
    pub fn compare(&self, places: [usize; 2]) -> Result<Comparison> {
        let (rivals, has_winner) = (self.contenders() - 1, places.contains(&self.chosen()));
        let comparisons = if has_winner { rivals } else { rivals * self.contenders() / 2 };
        Uncertainty::of(places.map(|place| &self.ranking()[place])).compare(0, 1, comparisons)
    }

    /// The score to hold a test against: the corrected one, or the winner's own if dropped candidates prevent that.
    pub fn expected_score(&self) -> Result<f64> {
        match self.corrected_score() {
            Err(Error::Search(SearchError::ChosenAmongDropped { .. })) => Ok(self.best().validation_score()),
            corrected => corrected,
        }
    }

    /// The number of candidates that took part in the choice.
    pub fn contenders(&self) -> usize {
        self.ranking().len() + self.judged_and_dropped()
    }

    /// The number of candidates that took part in the choice without being ranked.
    pub fn judged_and_dropped(&self) -> usize {
        self.dropped().iter().filter(|one| one.partial_score().is_some()).count()
    }

    /// For each row, whether it cannot be told from the winner, or why that is unknown. The winner ties with itself.
    pub fn ties(&self) -> Result<Vec<Result<bool>>> {
        self.ties_given(&Uncertainty::of(self.ranking()))
    }

    /// The same, from the `uncertainty` of the whole ranking.
    pub fn ties_given(&self, uncertainty: &Uncertainty<'_, '_, T>) -> Result<Vec<Result<bool>>> {
        if self.ranking().len() == 1 {
            return Ok(vec![Ok(true)]);
        }
        let chosen = self.chosen();
        uncertainty.variance(chosen)?;
        let is_apart = |place: usize| uncertainty.is_apart(place.max(chosen), place.min(chosen), self.contenders() - 1);
        Ok((0..self.ranking().len()).map(|place| Ok(place == chosen || !is_apart(place)?)).collect())
    }
}
