//! The winner of a selection, put to work on other rows or folds.

use std::sync::Arc;

use rayon::prelude::*;

use super::executor::Executor;
use super::study::{Recording, Study};
use super::{Scored, Selection};
use crate::data::{Rows, Task};
use crate::error::Result;
use crate::metric::{Metric, Predictions};
use crate::model::predict_checked;
use crate::split::Folds;

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// Scores the winner on `folds` of the development rows, by the ranking metric and then `also`.
    pub(crate) fn rescore(
        &self,
        folds: Folds,
        also: Option<Arc<dyn Metric<T> + Send + Sync + 'm>>,
    ) -> Result<Scored<'m, T, L>> {
        let (settings, winner) = (&self.selector.settings, &self.best().candidate);
        let metrics = std::iter::once(settings.metrics[0].clone()).chain(also).collect();
        let recording = Recording { training_scores: true, all_predictions: false };
        let study = Arc::new(Study::new(self.study().rows.clone(), folds, metrics, 1, recording)?);
        // The other families would prepare shared work that nobody reads.
        let family = &settings.families[winner.family..=winner.family];
        let alone = super::candidate::Candidate { family: 0, ..winner.clone() };
        let record = Executor::new(&study, family, settings.parallel).score(&[&alone]).remove(0);
        Scored::new(winner.clone(), record, &study, &self.development.labels).map_err(|failure| failure.cause)
    }

    /// For each of `count` training sets, the predictions for `judged` of the winner fitted on it.
    pub(crate) fn refit_and_predict(
        &self,
        count: usize,
        training: impl Fn(usize) -> Rows<T> + Sync,
        judged: &Rows<T>,
    ) -> Result<Vec<Predictions<T>>> {
        let (settings, winner) = (&self.selector.settings, &self.best().candidate);
        let (family, member) = (&settings.families[winner.family], winner.member);
        let predict = |set| predict_checked(&*family.fit_member(&training(set), member)?, &judged.inputs());
        let results: Vec<_> = match settings.parallel {
            true => (0..count).into_par_iter().map(predict).collect(),
            false => (0..count).map(predict).collect(),
        };
        results.into_iter().collect()
    }
}
