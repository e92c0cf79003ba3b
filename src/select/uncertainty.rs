//! What a ranking's scores are worth: paired tests, and the winner's score corrected for the choice.

use super::Results;
use crate::data::Task;
use crate::error::{Error, Result, SearchError};
use crate::evaluate::Uncertainty;
use crate::metric::Direction;
use crate::stats::Comparison;

impl<T: Task> Results<'_, T> {
    pub fn corrected_score(&self) -> Result<f64> {
        let of_field = match self.judged_and_dropped() {
            0 => 0.0,
            dropped => self.luck_of_field().ok_or(SearchError::ChosenAmongDropped { dropped })?,
        };
        let (top, own) = (self.ranking()[0].validation_score(), self.best().validation_score());
        let optimism = match self.ranking().len() {
            1 => of_field,
            ranked => Uncertainty::of(self.ranking()).optimism(ranked)?.max(of_field),
        };
        // A rule's choice cannot be repeated on resamples, so it gets no more credit than choosing the top score.
        Ok(match self.metric().direction() {
            Direction::Minimise => own.max(top + optimism),
            Direction::Maximise => own.min(top - optimism),
        })
    }

    /// Tests the rows at two places of the ranking.
    pub(super) fn compare(&self, places: [usize; 2]) -> Result<Comparison> {
        Uncertainty::of(places.map(|place| &self.ranking()[place])).compare(0, 1, self.contenders())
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

    /// The places of the other rows that cannot be told from the winner.
    pub fn tied_with_best(&self) -> Result<Vec<usize>> {
        if self.ranking().len() == 1 {
            return Ok(Vec::new());
        }
        let uncertainty = Uncertainty::of(self.ranking());
        uncertainty.variance(self.chosen())?;
        let candidates = self.contenders();
        let is_tied = |place: &usize| {
            let comparison = uncertainty.compare(*place, self.chosen(), candidates);
            self.ranking()[*place].validation_score().is_finite() && !comparison.is_ok_and(|test| test.is_significant())
        };
        let others = (0..self.ranking().len()).filter(|&place| place != self.chosen());
        Ok(others.filter(is_tied).collect())
    }
}
