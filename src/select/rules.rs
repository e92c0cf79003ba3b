//! Choosing a candidate other than the top one, from stored results.

use super::{Scored, Selection, Uncertainty};
use crate::data::Task;
use crate::error::{Result, SelectError};
use crate::model::FittedModel;
use crate::stats::Variance;

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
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
        let winner = rule(&self.ranking).ok_or(SelectError::NothingChosen)?;
        let chosen = self.place_of(winner)?;
        if chosen == self.chosen {
            return Ok(self.clone());
        }
        let (settings, study) = (&self.selector.settings, self.study());
        let rows = if settings.keep_fitted { study.job(0).training } else { study.rows.clone() };
        let predictor = settings.families[winner.candidate.family]
            .fit_member(&rows, winner.candidate.member)
            .map_err(|cause| SelectError::RefitFailed { name: winner.name().to_owned(), cause: cause.into() })?;
        let model = FittedModel { predictor, description: winner.description().clone(), ..self.model.clone() };
        Ok(Self { chosen, model, ..self.clone() })
    }

    /// The same ranking, won by the simplest candidate within one standard error of the top score, refitted.
    ///
    /// The standard error is the plain one of the top candidate's fold scores. Where folds have no scores of their own
    /// (one validation set, leave-one-out), it comes from the rows. Only candidates of the top one's model take part,
    /// since the complexities of different models do not compare.
    ///
    /// # Errors
    /// If the top candidate has rivals of its model but states no complexity, its standard error cannot be estimated, or the refit fails.
    #[doc(alias("one_standard_error", "select_by_one_std_err", "lambda.1se"))]
    pub fn choose_within_one_standard_error(&self) -> Result<Self> {
        let top = &self.ranking[0];
        if !self.ranking[1..].iter().any(|row| row.description().model() == top.description().model()) {
            return self.choose_by(<[_]>::first);
        }
        if top.description().complexity().is_none() {
            return Err(SelectError::NoComplexity { name: top.name().to_owned() }.into());
        }
        let direction = self.study().ranking_metric().direction();
        let limit = direction.as_loss(top.validation_score()) + plain_standard_error(top)?;
        let complexity = |row: &Scored<'m, T, L>| row.description().complexity().unwrap_or(f64::INFINITY);
        self.choose_by(|ranking| {
            let close = ranking.iter().take_while(|row| direction.as_loss(row.validation_score()) <= limit);
            let alike = close.filter(|row| row.description().model() == top.description().model());
            alike.min_by(|a, b| complexity(a).total_cmp(&complexity(b)))
        })
    }
}

fn plain_standard_error<T: Task, L>(row: &Scored<'_, T, L>) -> Result<f64> {
    let folds = if row.study.folds.is_leave_one_out() { Vec::new() } else { row.fold_scores()? };
    let finite = folds.into_iter().map(|fold| fold.validation.ok().filter(|score| score.is_finite()));
    match finite.collect::<Option<Vec<f64>>>() {
        Some(scores) if scores.len() > 1 => {
            Ok(Variance::of_sample(&scores).times(1.0 / scores.len() as f64).standard_error())
        }
        _ => Uncertainty::of([row]).plain_standard_error(0),
    }
}
