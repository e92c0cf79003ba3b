//! Whether the winner can fit pure noise.

use super::permutation::{check_targets_differ, with_targets_of};
use super::plain_loss::PlainLoss;
use crate::data::{Rows, Task, compiled_here};
use crate::error::{DiagnoseError, Result};
use crate::evaluate::checked_score;
use crate::metric::{Metric, Outcomes};
use crate::numeric::random::Random;
use crate::select::{Results, Selection};

/// How well the winner fits training rows whose targets are shuffled, where there is nothing to learn.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Memorisation {
    /// The winner's name.
    pub model: String,
    /// The name of the ranking metric.
    pub metric: String,
    /// The score on the training rows with their real targets.
    pub real_score: f64,
    /// The score on the training rows with shuffled targets.
    pub shuffled_score: f64,
    /// The share of a constant's squared error, or errors, that it removes on shuffled targets: 1 if it memorises all.
    pub memorised: f64,
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Fits the winner to shuffled targets, and scores it on the rows that it was fitted on.
    ///
    /// It takes two fits. Memorising is no fault in itself: it means that a good training score says nothing.
    ///
    /// # Errors
    /// If all targets are equal, the fit fails, or the ranking metric is undefined.
    pub fn memorisation(&self) -> Result<Memorisation> {
        compiled_here!((|results| results.memorisation()) as fn(&Results<'_, T>) -> Result<Memorisation>)(
            self.results(),
        )
    }
}

impl<T: Task> Results<'_, T> {
    pub fn memorisation(&self) -> Result<Memorisation> {
        let (real, metric) = (self.rows(), self.metric());
        check_targets_differ(real)?;
        let mut sources: Vec<usize> = (0..real.len()).collect();
        Random::new(real.seed()).shuffle(&mut sources);
        let shuffled = real.with_table(with_targets_of(self.table(), sources));
        let fit = |rows: &Rows<T>| self.refit_and_predict(1, |_| rows.clone(), rows).map(|mut fits| fits.remove(0));
        let (on_real, on_shuffled) = (fit(real)?, fit(&shuffled)?);
        let outcomes = Outcomes::of_rows(&shuffled, &on_shuffled);
        let constant = PlainLoss::of_constant(&shuffled)?;
        if constant == 0.0 {
            return Err(DiagnoseError::ConstantTarget.into());
        }
        Ok(Memorisation {
            model: self.best().name().to_owned(),
            metric: metric.name(),
            real_score: checked_score(metric, &Outcomes::of_rows(real, &on_real))?,
            shuffled_score: checked_score(metric, &outcomes)?,
            memorised: 1.0 - PlainLoss.score(&outcomes)? / constant,
        })
    }
}
