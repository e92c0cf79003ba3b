//! The constant model on a selection's folds, as the yardstick of its candidates.

use super::candidate::Candidate;
use super::record::{Part, Record};
use super::{Scored, Selection};
use crate::data::{RowSet, Rows, Task};
use crate::error::Result;
use crate::model::shortcut::{Evidence, Trial};
use crate::model::{Model, Predictor};
use crate::models::{Constant, FittedConstant};

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// What [`Constant`] scores on the same validation rows, whether or not it was a candidate.
    ///
    /// Under leave-one-out it is fitted once, on all rows. Refitting would make it look worse than chance, since
    /// leaving a row out of balanced classes makes that row's class the rarer one.
    ///
    /// # Errors
    /// If the ranking metric is undefined for a constant, as precision can be.
    pub fn constant_score(&self) -> Result<f64> {
        Ok(self.constant()?.validation_score())
    }

    /// The constant as a row that the ranking's rows can be compared with. It has no training scores.
    pub(crate) fn constant(&self) -> Result<Scored<'m, T, L>> {
        let study = &self.best().study;
        let measure = |fitted: &FittedConstant, rows: Rows<T>| {
            let predictions = fitted.predict(&rows.inputs().wanting_scores(study.wants.scores))?;
            Part::measure(study, Trial { validation: Evidence::Predictions(predictions), training: None }, &rows, None)
        };
        let fit = |rows: &RowSet| Constant.fit(&study.rows.subset(rows));
        let parts: Result<Vec<Part<T>>> = if study.folds.is_leave_one_out() {
            let fitted = fit(&RowSet::all(study.rows.len()))?;
            let runs = (0..study.batches()).map(|batch| study.folds_of(batch).collect());
            runs.map(|run| measure(&fitted, study.rows.subset(&run))).collect()
        } else {
            study.folds.iter().map(|fold| measure(&fit(&fold.training)?, study.rows.subset(&fold.validation))).collect()
        };
        let candidate = Candidate { description: Model::<T>::describe(&Constant), ..self.best().candidate.clone() };
        let record = parts.map(|parts| Record { parts });
        Scored::new(candidate, record, study, &self.development.labels).map_err(|failure| failure.cause)
    }
}
