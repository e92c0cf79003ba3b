//! What a ranking's scores are worth: paired tests, and the winner's score corrected for the choice.

use super::{Scored, Selection, Uncertainty};
use crate::data::Task;
use crate::error::{Error, Result, SearchError, SelectError};
use crate::metric::Direction;
use crate::stats::Comparison;

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// The winner's validation score, corrected for its having been chosen on those same rows. Nothing is refitted.
    ///
    /// The best of many candidates is partly the luckiest. This repeats the choice on bootstrap resamples of the
    /// stored validation results, and scores each choice on the rows that its resample left out (BBC-CV).
    /// It is never better than the validation score, and equals it if there is one candidate or a clear winner.
    /// Candidates that racing or halving [`dropped`](Self::dropped) count through their results before the first cut.
    ///
    /// ```
    /// use heldout::{ndarray::array, prelude::*};
    ///
    /// let data = Dataset::regression(array![[0.0], [0.0], [0.0]], vec![1.0, 2.0, 6.0])?;
    /// let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(Constant);
    /// assert_eq!(selector.select(&data)?.corrected_score()?, 10.5);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the best score is infinite, or there is only one validation row, group or time. Also if a budget ended a race
    /// early, or the race was decided on too few rows to repeat its choice.
    #[doc(alias = "BBC-CV")]
    pub fn corrected_score(&self) -> Result<f64> {
        let of_field = match self.judged_and_dropped() {
            0 => 0.0,
            dropped => self
                .study()
                .luck_of_field
                .get()
                .copied()
                .flatten()
                .ok_or(SearchError::ChosenAmongDropped { dropped })?,
        };
        let (top, own) = (self.ranking[0].validation_score(), self.best().validation_score());
        let optimism = match self.ranking.len() {
            1 => of_field,
            ranked => Uncertainty::of(self.ranking()).optimism(ranked)?.max(of_field),
        };
        // A rule's choice cannot be repeated on resamples, so it gets no more credit than choosing the top score.
        Ok(match self.study().ranking_metric().direction() {
            Direction::Minimise => own.max(top + optimism),
            Direction::Maximise => own.min(top - optimism),
        })
    }

    /// Tests whether two rows of the ranking differ, by the corrected resampled t-test of Nadeau and Bengio.
    ///
    /// # Errors
    /// If a row is not of this ranking, a score is infinite, or the stored results cannot show any spread.
    pub fn compare(&self, first: &Scored<'m, T, L>, second: &Scored<'m, T, L>) -> Result<Comparison> {
        let rows = [&self.ranking[self.place_of(first)?], &self.ranking[self.place_of(second)?]];
        Uncertainty::of(rows).compare(0, 1, self.contenders())
    }

    /// The score to hold a test against: the corrected one, or the winner's own if dropped candidates prevent that.
    pub(crate) fn expected_score(&self) -> Result<f64> {
        match self.corrected_score() {
            Err(Error::Search(SearchError::ChosenAmongDropped { .. })) => Ok(self.best().validation_score()),
            corrected => corrected,
        }
    }

    /// The number of candidates that took part in the choice.
    pub(crate) fn contenders(&self) -> usize {
        self.ranking.len() + self.judged_and_dropped()
    }

    /// The number of candidates that took part in the choice without being ranked.
    pub(crate) fn judged_and_dropped(&self) -> usize {
        self.dropped.iter().filter(|one| one.partial_score().is_some()).count()
    }

    /// The other candidates that cannot be told from the winner, best first.
    ///
    /// These are the ones that [`compare`](Self::compare) does not find different at the 5% level, over all pairs.
    /// A candidate with an infinite score is never among them.
    ///
    /// # Errors
    /// If the winner's score is infinite, or the stored results cannot show any spread.
    pub fn tied_with_best(&self) -> Result<Vec<&Scored<'m, T, L>>> {
        if self.ranking.len() == 1 {
            return Ok(Vec::new());
        }
        let uncertainty = Uncertainty::of(self.ranking());
        uncertainty.variance(self.chosen)?;
        let candidates = self.contenders();
        let is_tied = |place: &usize| {
            let comparison = uncertainty.compare(*place, self.chosen, candidates);
            self.ranking[*place].validation_score().is_finite() && !comparison.is_ok_and(|test| test.is_significant())
        };
        let others = (0..self.ranking.len()).filter(|&place| place != self.chosen);
        Ok(others.filter(is_tied).map(|place| &self.ranking[place]).collect())
    }

    pub(super) fn place_of(&self, row: &Scored<'m, T, L>) -> Result<usize> {
        let place = self.ranking.iter().position(|known| std::ptr::eq(known, row));
        Ok(place.ok_or_else(|| SelectError::NotRanked { name: row.name().to_owned() })?)
    }
}
