//! The winner's folds again, for questions that need more of it than the selection kept.

use std::borrow::Cow;

use crate::data::{RowSet, Rows, Task, Units};
use crate::error::{DataError, Result};
use crate::metric::{Needs, Pooling, Predictions};
use crate::model::{AnyPredictor, FoldContext, predict_checked};
use crate::numeric::random::Random;
use crate::select::Results;
use crate::split::Strata;

/// The winner is refitted on no more folds than this.
const MOST_FOLDS: usize = 20;

/// A fold's training rows, and those of its validation rows that are judged.
pub(super) struct JudgedFold<T> {
    pub training: Rows<T>,
    pub judged: Rows<T>,
}

impl<'m, T: Task> Results<'m, T> {
    /// Some of the folds, with about `most_rows` rows to judge among them. Each row has weight, and is judged only once.
    pub(super) fn judged_folds(&self, most_rows: usize) -> Result<Vec<JudgedFold<T>>> {
        let (rows, folds) = (self.rows(), self.folds_for_refits()?);
        let (mut is_new, mut all, mut total) = (first_sight(rows), Vec::new(), 0);
        // With times, the last folds have the most training rows. Of a fold for each group, all stretches take part.
        let step = folds.partitions().map_or(1, |partitions| partitions[0].parts().div_ceil(MOST_FOLDS));
        for number in (0..folds.len()).rev().step_by(step).take(MOST_FOLDS) {
            let FoldContext { training, validation, .. } = FoldContext::new(rows, &folds, number);
            let judged: RowSet = validation.positions().to_vec().into_iter().filter(|&row| is_new(row)).collect();
            total += judged.len();
            all.extend((!judged.is_empty()).then(|| JudgedFold { training, judged: rows.subset(&judged) }));
            // More rows of the same groups or times cannot make up for those of other folds.
            if total >= most_rows && matches!(rows.units(), Units::Rows) {
                break;
            }
        }
        if total == 0 {
            return Err(DataError::InvalidTotalWeight { total: 0.0 }.into());
        }
        for JudgedFold { training, judged } in all.iter_mut().filter(|_| total > most_rows) {
            let count = (judged.len() * most_rows).div_ceil(total);
            let sample = Strata::of(&judged.structure()).sample(count, &mut Random::new(training.seed()));
            *judged = judged.subset(&sample.into());
        }
        Ok(all)
    }

    /// The winner as it was on `fold`.
    pub(super) fn fitted_on(&self, fold: &JudgedFold<T>) -> Result<AnyPredictor<'m, T>> {
        if self.plan().keeps_models() { Ok(self.winner().clone()) } else { self.best().candidate().fit(&fold.training) }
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

    /// The validation rows that have weight, in their order, each with the winner's prediction in its last fold.
    pub(super) fn predicted_once(&self) -> Result<(Rows<T>, Predictions<T>)> {
        self.predicted_within(usize::MAX)
    }

    /// The same, of only as many folds as `refits` if the predictions were not kept.
    pub(super) fn predicted_within(&self, refits: usize) -> Result<(Rows<T>, Predictions<T>)> {
        let kept = match self.plan().objective().pooling() {
            Pooling::MeanOfFolds => self.best().comparable_predictions(),
            _ => self.best().predictions(),
        };
        let (rows, predictions) = match kept {
            Ok(kept) => (self.plan().validated().clone(), kept),
            Err(_) => {
                let mut folds = self.judged_folds(usize::MAX)?;
                folds.truncate(refits);
                let predict = |fold: &JudgedFold<T>| {
                    self.predict_on_fold(&self.fitted_on(fold)?, &fold.judged, fold.judged.raw_x())
                };
                let each = folds.iter().map(predict).collect::<Result<Vec<_>>>()?;
                (self.judged_rows(&folds), Cow::Owned(Predictions::concatenate(each.iter())))
            }
        };
        let (positions, mut is_new) = (rows.positions().to_vec(), first_sight(self.rows()));
        let mut order = Vec::from_iter((0..rows.len()).rev().filter(|&row| is_new(positions[row])));
        order.sort_unstable_by_key(|&row| positions[row]);
        let order = order.into();
        Ok((rows.subset(&order), predictions.pick(&order)))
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
