//! The winner's folds again, for questions that need more of it than the selection kept.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::data::{Rows, Task, Units};
use crate::error::{DataError, Result};
use crate::metric::{Needs, Pooling, Predictions};
use crate::model::{AnyPredictor, FoldContext, predict_checked};
use crate::numeric::random::Random;
use crate::select::Results;
use crate::split::{Folds, Strata, default_folds};

/// The winner is refitted on no more folds than this.
const MOST_FOLDS: usize = 20;

/// Leave-one-out is refitted fold by fold up to this many rows.
const MOST_SINGLE_ROW_FOLDS: usize = 10;

/// A fold's training rows, and those of its validation rows that are judged.
pub(super) struct JudgedFold<T> {
    number: usize,
    pub training: Rows<T>,
    pub judged: Rows<T>,
}

/// Validation rows that have weight, in their order, each with the winner's prediction in its last fold.
pub(crate) struct Predicted<T: Task> {
    pub rows: Rows<T>,
    pub predictions: Predictions<T>,
    /// On how many folds the winner was refitted for them, and out of how many. `None` if it was not.
    #[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only a page tells of it"))]
    pub refitted: Option<[usize; 2]>,
}

/// The winner on some of its folds, fitted when first needed.
pub(crate) struct Refits<'a, 'm, T: Task> {
    pub results: &'a Results<'m, T>,
    most_folds: usize,
    /// By fold, if several questions share the fits. One question holds only one fit at a time.
    kept: Option<HashMap<usize, AnyPredictor<'m, T>>>,
}

impl<'a, 'm, T: Task> Refits<'a, 'm, T> {
    pub(super) fn for_one_question(results: &'a Results<'m, T>) -> Self {
        Self { results, most_folds: MOST_FOLDS, kept: None }
    }

    /// For several questions, on as many folds as `fitted_rows` training rows pay for, and at least one.
    #[cfg(feature = "plot")]
    pub fn shared(results: &'a Results<'m, T>, fitted_rows: usize) -> Self {
        let most_folds = (fitted_rows / results.rows().len()).clamp(1, MOST_FOLDS);
        Self { results, most_folds, kept: Some(HashMap::default()) }
    }

    /// Some of the folds, with about `most_rows` rows to judge among them. Each row has weight, and is judged only
    /// once.
    pub(super) fn folds(&self, most_rows: usize) -> Result<Vec<JudgedFold<T>>> {
        let (rows, folds) = (self.results.rows(), self.results.folds_for_refits()?);
        let (mut is_new, mut all, mut total) = (first_sight(rows), Vec::new(), 0);
        // With times, the last folds have the most training rows. Of very many folds, an even spread is taken.
        let step = folds.partitions().map_or(1, |partitions| partitions[0].parts().div_ceil(MOST_FOLDS));
        for number in (0..folds.len()).rev().step_by(step).take(MOST_FOLDS) {
            let FoldContext { training, validation, .. } = FoldContext::new(rows, &folds, number);
            let judged = validation.positions().filter(&mut is_new);
            total += judged.len();
            all.extend((!judged.is_empty()).then(|| JudgedFold { number, training, judged: rows.subset(&judged) }));
            // More rows of the same groups or times cannot make up for those of other folds.
            if all.len() == self.most_folds || total >= most_rows && matches!(rows.units(), Units::Rows) {
                break;
            }
        }
        if total == 0 {
            return Err(DataError::InvalidTotalWeight { total: 0.0 }.into());
        }
        for JudgedFold { training, judged, .. } in all.iter_mut().filter(|_| total > most_rows) {
            let count = (judged.len() * most_rows).div_ceil(total);
            let sample = Strata::of(&judged.structure()).sample(count, &mut Random::new(training.seed()));
            *judged = judged.subset(&sample.into());
        }
        Ok(all)
    }

    /// The winner as it was on `fold`.
    pub(super) fn model(&mut self, fold: &JudgedFold<T>) -> Result<AnyPredictor<'m, T>> {
        if self.results.plan().keeps_models() {
            return Ok(self.results.winner().clone());
        }
        let fit = || self.results.best().candidate().fit(&fold.training);
        let Some(kept) = &mut self.kept else { return fit() };
        match kept.entry(fold.number) {
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => Ok(entry.insert(fit()?).clone()),
        }
    }

    /// Predictions that the ranking metric can score together, though they come from several folds.
    pub(super) fn for_scoring(&mut self) -> Result<Predicted<T>> {
        let results = self.results;
        let kept = match results.plan().objective().pooling() {
            Pooling::MeanOfFolds => results.best().comparable_predictions(),
            _ => results.best().predictions(),
        };
        self.kept_or(kept.ok(), |model, judged| results.predict_on_fold(model, judged, judged.raw_x()))
    }

    /// Predictions as the winner gives them, with any class scores.
    #[cfg(feature = "plot")]
    pub fn with_all_outputs(&mut self) -> Result<Predicted<T>> {
        let best = self.results.best();
        let kept = best.predictions().ok().filter(|_| best.plan().has_all_outputs());
        self.kept_or(kept, |model, judged| predict_checked(&**model, &judged.inputs()))
    }

    /// From the predictions that the selection `kept`, or else from what the refits `predict`.
    fn kept_or(
        &mut self,
        kept: Option<Cow<'_, Predictions<T>>>,
        predict: impl Fn(&AnyPredictor<'m, T>, &Rows<T>) -> Result<Predictions<T>>,
    ) -> Result<Predicted<T>> {
        let results = self.results;
        let (rows, predictions, refitted) = match kept {
            Some(kept) => (results.plan().validated().clone(), kept, None),
            None => {
                let folds = self.folds(usize::MAX)?;
                let each = folds.iter().map(|fold| predict(&self.model(fold)?, &fold.judged));
                let joined = Predictions::concatenate(each.collect::<Result<Vec<_>>>()?.iter());
                let refitted =
                    (!results.plan().keeps_models()).then_some([folds.len(), results.folds_for_refits()?.len()]);
                (results.judged_rows(&folds), Cow::Owned(joined), refitted)
            }
        };
        let (positions, mut is_new) = (rows.positions().to_vec(), first_sight(results.rows()));
        let mut order = Vec::from_iter((0..rows.len()).rev().filter(|&row| is_new(positions[row])));
        order.sort_unstable_by_key(|&row| positions[row]);
        let order = order.into();
        Ok(Predicted { rows: rows.subset(&order), predictions: predictions.pick(&order), refitted })
    }
}

impl<'m, T: Task> Results<'m, T> {
    /// The selection's folds, or the default ones in place of a long leave-one-out.
    pub(super) fn folds_for_refits(&self) -> Result<Folds> {
        let plan = self.plan();
        if plan.folds().is_leave_one_out() && plan.rows().len() > MOST_SINGLE_ROW_FOLDS {
            return default_folds(&plan.folds().obeyed(&plan.rows().structure()));
        }
        Ok(plan.folds().clone())
    }

    /// What a fold's `model` predicts for its `judged` rows with features `x`, fit to be scored with other folds' rows.
    pub(super) fn predict_on_fold(
        &self,
        model: &AnyPredictor<'m, T>,
        judged: &Rows<T>,
        x: ndarray::ArrayView2<'_, f64>,
    ) -> Result<Predictions<T>> {
        let metric = self.plan().objective();
        let wants_scores = metric.needs() > Needs::Predictions;
        let inputs = judged.inputs().with_features(x, judged.schema()).wanting_scores(wants_scores);
        let mut predictions = predict_checked(&**model, &inputs)?;
        predictions.scores.take_if(|_| !wants_scores);
        Ok(if matches!(metric.pooling(), Pooling::MeanOfFolds) { predictions.comparable() } else { predictions })
    }

    /// The judged rows of all `folds`, one fold after another.
    pub(super) fn judged_rows(&self, folds: &[JudgedFold<T>]) -> Rows<T> {
        self.rows().subset(&folds.iter().flat_map(|fold| fold.judged.positions().to_vec()).collect())
    }
}

/// A test that passes each position among `rows` that has weight, the first time that it is shown.
fn first_sight<T: Task>(rows: &Rows<T>) -> impl FnMut(usize) -> bool {
    let mut is_due = Vec::from_iter((0..rows.len()).map(|row| rows.weight(row) > 0.0));
    move |row| std::mem::take(&mut is_due[row])
}
