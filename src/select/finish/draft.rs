//! A winner while steps are put around it.

use std::sync::Arc;

use crate::data::{RowSet, Rows, Task};
use crate::description::Description;
use crate::error::{Result, StatsError};
use crate::evaluate::{AnyMetric, Candidate, Evaluated};
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Erased, Model, Single};
use crate::models::finish::{Finish, finished};
use crate::numeric::parallel;
use crate::split::{Fold, Folds};

const INNER_FOLDS: usize = 5;

type Wrap<'m, T> = Arc<dyn Fn(AnyPredictor<'m, T>) -> AnyPredictor<'m, T> + Send + Sync + 'm>;

pub(in crate::select) struct Draft<'m, T: Task> {
    /// The validated rows.
    pub rows: Rows<T>,
    /// Each row's, by a fit and by steps that have not seen it.
    pub predictions: Predictions<T>,
    /// The first one ranks.
    pub metrics: Vec<AnyMetric<'m, T>>,
    folds: Vec<Fold>,
    model: Wrapped<'m, T>,
}

/// A candidate inside steps that are learned already. A refit changes only the candidate.
#[derive(Clone)]
struct Wrapped<'m, T: Task> {
    candidate: Arc<Candidate<'m, T>>,
    description: Description,
    /// From the innermost.
    wraps: Vec<Wrap<'m, T>>,
}

impl<'m, T: Task> Draft<'m, T> {
    pub fn new(row: &Evaluated<'m, T>, predictions: Predictions<T>) -> Result<Self> {
        let rows = row.plan().validated().clone();
        let mut folds = whole_folds(row.plan().folds()).map_or_else(|| rows.inner_folds(INNER_FOLDS), Ok)?;
        // The first stretch of time has no past. Later rows still keep it from being judged by its own targets.
        for fold in folds.iter_mut().filter(|fold| fold.training.is_empty()) {
            let own = fold.validation.to_vec();
            fold.training = (0..rows.len()).filter(|row| own.binary_search(row).is_err()).collect();
        }
        let model =
            Wrapped { candidate: row.candidate().clone(), description: row.description().clone(), wraps: Vec::new() };
        Ok(Self { rows, predictions, metrics: row.plan().metrics().to_vec(), folds, model })
    }

    pub fn description(&self) -> &Description {
        &self.model.description
    }

    /// What `learn` makes of all the rows, and what `predict` makes of each row with what was learned from others.
    ///
    /// Both are given positions among the rows.
    pub fn cross_fit<S: Send + Sync, U: Task>(
        &self,
        learn: impl Fn(&RowSet) -> Result<S> + Sync,
        predict: impl Fn(&S, &RowSet) -> Result<Predictions<U>> + Sync,
    ) -> Result<(S, Predictions<U>)> {
        self.check_units()?;
        let of_fold = |fold: &Fold| predict(&learn(&fold.training)?, &fold.validation);
        let (whole, each) =
            parallel::join(|| learn(&RowSet::all(self.rows.len())), || parallel::map(&self.folds, of_fold));
        Ok((whole?, Predictions::of_folds(&self.folds, &each.into_iter().collect::<Result<Vec<_>>>()?)))
    }

    /// What `learn` makes of all the rows, and what `predict` makes of them with that.
    pub fn fit_in_sample<S>(
        &self,
        learn: impl Fn(&RowSet) -> Result<S>,
        predict: impl Fn(&S, &RowSet) -> Result<Predictions<T>>,
    ) -> Result<(S, Predictions<T>)> {
        self.check_units()?;
        let all = RowSet::all(self.rows.len());
        let learned = learn(&all)?;
        predict(&learned, &all).map(|predictions| (learned, predictions))
    }

    fn check_units(&self) -> Result<()> {
        if self.folds.len() < 2 {
            return Err(StatsError::TooFew { what: self.rows.units().name(), found: 1, needed: 2 }.into());
        }
        Ok(())
    }

    /// Puts `finish` around the winner, which then has this `description`.
    pub fn add(&mut self, finish: impl Finish<T>, description: Description) {
        let finish = Arc::new(finish);
        self.model.wraps.push(Arc::new(move |model| finished(finish.clone(), model)));
        self.model.description = description;
    }

    /// The steps so far around a fit of the candidate.
    pub fn around(&self, fitted: AnyPredictor<'m, T>) -> AnyPredictor<'m, T> {
        self.model.around(fitted)
    }

    pub fn candidate(&self) -> Result<Candidate<'m, T>> {
        let Candidate { position, kin, .. } = *self.model.candidate;
        Ok(Candidate { position, kin, ..Candidate::only(Arc::new(Erased(Single(self.model.clone()))))? })
    }
}

/// Inner folds of the validated rows that split no `outer` fold, if those are one partition. A step that keeps the order
/// of the rows then keeps each fold's AUC.
fn whole_folds(outer: &Folds) -> Option<Vec<Fold>> {
    outer.partitions().filter(|partitions| partitions.len() == 1 && outer.len() > 1)?;
    let inner = outer.iter().enumerate().flat_map(|(number, fold)| vec![number % INNER_FOLDS; fold.validation.len()]);
    let inner = Vec::from_iter(inner);
    let rows = |own: usize, is_in: bool| (0..inner.len()).filter(|&row| (inner[row] == own) == is_in).collect();
    let fold = |own| Fold { training: rows(own, false), validation: rows(own, true) };
    Some((0..outer.len().min(INNER_FOLDS)).map(fold).collect())
}

impl<'m, T: Task> Wrapped<'m, T> {
    fn around(&self, fitted: AnyPredictor<'m, T>) -> AnyPredictor<'m, T> {
        self.wraps.iter().fold(fitted, |model, wrap| wrap(model))
    }
}

impl<'m, T: Task> Model<T> for Wrapped<'m, T> {
    type Fitted = AnyPredictor<'m, T>;

    /// The candidate gets its default steps by itself, inside the others.
    fn describe(&self) -> Description {
        self.description.clone().reads_raw_features()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        Ok(self.around(self.candidate.fit(rows)?))
    }
}
