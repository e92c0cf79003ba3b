use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::one_standard_error::within_one_standard_error;
use super::{Results, Scored};
use crate::data::{Dataset, Task, compiled_here};
use crate::error::{Result, SelectError};
use crate::evaluate::{Dropped, Failure};
use crate::model::{FittedModel, LazyReference, Reference, Shared};
use crate::stats::{Comparison, Doubt, Trained};

/// A ranking of candidates, and the winner fitted on all development rows. Cheap to clone.
///
/// It displays as a table. `'m` is `'static` unless a candidate or metric borrows.
pub struct Selection<'m, T: Task, L = f64, K = Shared> {
    results: Results<'m, T>,
    development: Dataset<T, L>,
    ranking: Arc<[Scored<'m, T, L>]>,
    /// The winner, if anything was added to it after the choice.
    finished: Option<Arc<Scored<'m, T, L>>>,
    model: FittedModel<'m, T, L, K>,
}

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    pub(super) fn new(results: Results<'m, T>, development: &Dataset<T, L>) -> Self {
        let row = |place| Scored::new(&results.ranking, place, &development.labels);
        let (kept, reference) = (results.clone(), compiled_here!(reference as fn(&Results<'_, T>) -> Reference));
        let model = FittedModel {
            predictor: results.winner().clone(),
            description: results.best().description().clone(),
            schema: development.table.schema.clone(),
            labels: development.labels.clone(),
            reference: LazyReference::new(results.plan().metrics()[0].clone(), move || reference(&kept)),
            threading: PhantomData,
        };
        Self {
            ranking: (0..results.ranking().len()).map(row).collect(),
            finished: results.finishing.as_ref().map(|own| Scored::new(&own.row, 0, &development.labels).into()),
            development: development.clone(),
            model,
            results,
        }
    }

    pub(crate) fn results(&self) -> &Results<'m, T> {
        &self.results
    }

    /// The candidates that were scored on every fold, best first.
    pub fn ranking(&self) -> &[Scored<'m, T, L>] {
        &self.ranking
    }

    /// The winner's row of the ranking, or a row of its own once it is calibrated or has a threshold or a coverage.
    pub fn best(&self) -> &Scored<'m, T, L> {
        self.finished.as_deref().unwrap_or(&self.ranking[self.results.chosen()])
    }

    /// The candidates that failed, as listed, each with its cause.
    pub fn failures(&self) -> &[Failure] {
        self.results.failures()
    }

    /// The candidates that racing, halving, a budget or cancellation left unfinished, from the one that came nearest.
    ///
    /// If every survivor fails or is infinitely bad, the nearest of these is finished in its place.
    pub fn dropped(&self) -> &[Dropped] {
        self.results.dropped()
    }

    /// The winner, fitted.
    pub fn model(&self) -> &FittedModel<'m, T, L, K> {
        &self.model
    }

    /// The rows that the selection was made on.
    pub fn development(&self) -> &Dataset<T, L> {
        &self.development
    }

    /// What [`Constant`](crate::model::Constant) scores on the same validation rows, whether or not it was a candidate.
    ///
    /// Under leave-one-out it is fitted once, on all rows. Refitting would make it look worse than chance, since
    /// leaving a row out of balanced classes makes that row's class the rarer one.
    ///
    /// # Errors
    /// If the ranking metric is undefined for a constant, as precision can be.
    pub fn constant_score(&self) -> Result<f64> {
        compiled_here!((|results| Ok(results.constant()?.validation_score())) as fn(&Results<'_, T>) -> Result<f64>)(
            &self.results,
        )
    }

    /// The winner's validation score, corrected for its having been chosen on those same rows. Nothing is refitted.
    ///
    /// The best of many candidates is partly the luckiest. This repeats the choice on bootstrap resamples of the
    /// stored validation results, and scores each choice on the rows that its resample left out (BBC-CV).
    /// It is never better than the validation score, and equals it if there is one candidate or a clear winner.
    /// Candidates that racing or halving [`dropped`](Self::dropped) count through their results before the first cut.
    /// [`stats`](crate::stats) has the details of this, of the interval and of comparisons.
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
    /// If the best score is infinite, or there is only one validation row, group or time. Also if a race was decided
    /// on too few rows to repeat its choice.
    #[doc(alias = "BBC-CV")]
    pub fn corrected_score(&self) -> Result<f64> {
        compiled_here!((|results| results.corrected_score()) as fn(&Results<'_, T>) -> Result<f64>)(&self.results)
    }

    /// A 95% interval for the winner's score on new rows, around the [`corrected_score`](Self::corrected_score).
    ///
    /// It reaches further on the better side, by what the winner may have gained from its refit on all rows.
    ///
    /// # Errors
    /// As [`corrected_score`](Self::corrected_score), or if the stored results cannot show any spread.
    pub fn interval(&self) -> Result<RangeInclusive<f64>> {
        compiled_here!((|results| results.interval()) as fn(&Results<'_, T>) -> Result<RangeInclusive<f64>>)(
            &self.results,
        )
    }

    /// Why the [`interval`](Self::interval) is unreliable, if it is.
    pub fn interval_doubt(&self) -> Option<Doubt> {
        compiled_here!((|results| results.interval_doubt()) as fn(&Results<'_, T>) -> Option<Doubt>)(&self.results)
    }

    /// Tests whether two rows of the ranking differ, by the corrected resampled t-test of Nadeau and Bengio.
    ///
    /// The winner counts as it was ranked, without what was added after the choice.
    ///
    /// # Errors
    /// If a row is not of this ranking, a score is infinite, or the stored results cannot show any spread.
    pub fn compare(&self, first: &Scored<'m, T, L>, second: &Scored<'m, T, L>) -> Result<Comparison> {
        let places = [self.place_of(first)?, self.place_of(second)?];
        compiled_here!(
            (|results, places| results.compare(places)) as fn(&Results<'_, T>, [usize; 2]) -> Result<Comparison>
        )(&self.results, places)
    }

    /// The other candidates that cannot be told from the winner, best first.
    ///
    /// These are the ones that [`compare`](Self::compare) does not find different at the 5% level, unless a few wild
    /// errors are all that hides a wide gap. A candidate that cannot be compared, has an infinite score or misses a
    /// bound is never among them.
    ///
    /// # Errors
    /// If the winner's score is infinite, or the stored results cannot show any spread.
    pub fn tied_with_best(&self) -> Result<Vec<&Scored<'m, T, L>>> {
        let ties = compiled_here!((|results| results.ties()) as fn(&Results<'_, T>) -> Result<Vec<Result<bool>>>);
        let ties = ties(&self.results)?;
        let others = (0..ties.len()).filter(|&place| place != self.results.chosen());
        Ok(others.filter(|&place| matches!(ties[place], Ok(true))).map(|place| &self.ranking[place]).collect())
    }

    /// The same ranking with another winner: the row that `rule` picks, refitted. No candidate is scored again.
    ///
    /// ```
    /// use heldout::{ndarray::array, prelude::*};
    ///
    /// let data = Dataset::regression(array![[0.0], [1.0], [2.0]], vec![1.0, 2.0, 6.0])?;
    /// let selection = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(Constant).select(&data)?;
    /// let plain = selection.choose_by(|ranking| ranking.iter().find(|row| row.description().model() == "Constant"))?;
    /// assert_eq!(plain.best().name(), "Constant");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rule returns `None`, or its choice fails when refitted.
    pub fn choose_by<'s>(
        &'s self,
        rule: impl FnOnce(&'s [Scored<'m, T, L>]) -> Option<&'s Scored<'m, T, L>>,
    ) -> Result<Self> {
        self.choosing(self.place_of(rule(&self.ranking).ok_or(SelectError::NothingChosen)?)?)
    }

    /// The same ranking, won by the simplest candidate within one standard error of the top score, refitted.
    ///
    /// The standard error is the plain one of the top candidate's fold scores. Where folds have no scores of their own
    /// (one validation set, leave-one-out), it comes from the rows. Only candidates that are
    /// [simpler than](crate::model::Description::is_simpler_than) the top one take part.
    ///
    /// # Errors
    /// If the top candidate has rivals of its model but states no complexity, its standard error cannot be estimated, or the refit fails.
    #[doc(alias("one_standard_error", "select_by_one_std_err", "lambda.1se"))]
    pub fn choose_within_one_standard_error(&self) -> Result<Self> {
        self.choosing(compiled_here!(within_one_standard_error as fn(&Results<'_, T>) -> Result<usize>)(&self.results)?)
    }

    fn choosing(&self, place: usize) -> Result<Self> {
        let choosing = compiled_here!(
            (|results, place| results.choosing(place)) as for<'m> fn(&Results<'m, T>, usize) -> Result<Results<'m, T>>
        );
        Ok(Self::new(choosing(&self.results, place)?, &self.development))
    }

    fn place_of(&self, row: &Scored<'m, T, L>) -> Result<usize> {
        let finished = self.results.finishing.as_ref().and_then(|own| row.place_in(&own.row));
        let place = row.place_in(&self.results.ranking).or(finished.map(|_| self.results.chosen()));
        Ok(place.ok_or_else(|| SelectError::NotRanked { name: row.name().to_owned() })?)
    }
}

fn reference<T: Task>(results: &Results<'_, T>) -> Reference {
    let trained = Trained { model: &**results.winner(), rows: results.rows(), is_sequential: results.is_sequential() };
    let score = results.expected_score().and_then(|score| Ok((score, results.interval()?)));
    trained.reference(results.plan().objective().name(), score, results.plan().distinct_validated())
}

impl<T: Task, L, K> Clone for Selection<'_, T, L, K> {
    fn clone(&self) -> Self {
        let Self { results, development, ranking, finished, model } = self;
        Self {
            results: results.clone(),
            development: development.clone(),
            ranking: ranking.clone(),
            finished: finished.clone(),
            model: model.clone(),
        }
    }
}

impl<T: Task, L, K> fmt::Debug for Selection<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection")
            .field("ranking", &self.ranking)
            .field("failures", &self.failures())
            .field("dropped", &self.dropped())
            .finish_non_exhaustive()
    }
}
