use super::{CrossValidator, Fold, Folds, Holdout, KFold, Split, Splitter};
use crate::data::{Rows, Structure, Task};
use crate::error::{Error, OutOfRange, Result, SplitError};
use crate::numeric::order::distinct_times;

impl<T: Task> Rows<T> {
    /// Cuts these rows into (training, validation), for a model that stops early or tunes itself.
    ///
    /// It is a [`Holdout`] of `fraction`, drawn from [`seed`](Self::seed), so it obeys classes, groups and times.
    /// Bootstrap copies of one row stay on one side.
    ///
    /// # Errors
    /// If `fraction` is not between 0 and 1, or there are not two rows, groups or times to put on the two sides.
    pub fn inner_split(&self, fraction: f64) -> Result<(Self, Self)> {
        let Split { kept, held_out, .. } = Holdout::fraction(fraction).seed(self.seed()).split(&self.structure())?;
        Ok((self.subset(&kept), self.subset(&held_out)))
    }

    /// Folds of these rows, for a wrapper that learns from out-of-fold predictions. [`take`](Self::take) gives their rows.
    ///
    /// There are `count`, or fewer if there are fewer rows or groups. They are drawn from [`seed`](Self::seed), keep
    /// the class shares, and split no group. Times are cut into up to `count` stretches that each learn from those before, so
    /// the first is never validated. With both groups and times, each stretch has a fold for each part of the groups.
    ///
    /// # Errors
    /// If `count` is below 2, or no fold can have rows on both sides.
    pub fn inner_k_fold(&self, count: usize) -> Result<Vec<Fold>> {
        OutOfRange::check("the number of inner folds", count as f64, count >= 2, "at least 2")?;
        let mut folds = self.inner_folds(count)?;
        folds.retain(|fold| !fold.training.is_empty());
        if folds.is_empty() {
            return Err(SplitError::TooManyFolds { folds: count, available: 1, units: self.units().name() }.into());
        }
        Ok(folds)
    }

    /// Folds that validate each of these rows once, for learning something about a row from other rows only.
    ///
    /// Rows or groups are dealt into `count` parts, and times are cut into as many stretches. Unlike a scheme, it
    /// leaves no row out and refuses none, so a fold may have no training rows: the first stretch of time has none.
    pub(crate) fn inner_folds(&self, count: usize) -> Result<Vec<Fold>> {
        let structure = self.structure();
        let Some(times) = structure.binding_times() else { return dealt(&structure, count, self.seed()) };
        let all = || Fold { training: (0..self.len()).into(), validation: (0..self.len()).into() };
        let parts = match structure.binding_groups() {
            Some(_) => dealt(&Structure { times: None, ..structure.clone() }, count, self.seed())?,
            None => vec![all()],
        };
        let (distinct, mut folds) = (distinct_times(times), Vec::new());
        for stretch in distinct.chunks(distinct.len().div_ceil(count)) {
            let stretch = stretch[0]..=stretch[stretch.len() - 1];
            folds.extend(parts.iter().map(|Fold { training, validation }| Fold {
                training: training.filter(|row| times[row] < *stretch.start()),
                validation: validation.filter(|row| stretch.contains(&times[row])),
            }));
        }
        folds.retain(|fold| !fold.validation.is_empty());
        Ok(folds)
    }
}

/// `count` folds of rows or groups, or as many as there are.
fn dealt(rows: &Structure, count: usize, seed: u64) -> Result<Vec<Fold>> {
    if count < 2 || rows.len() < 2 {
        return Ok(vec![Fold { training: (0..0).into(), validation: (0..rows.len()).into() }]);
    }
    match KFold::new(count).seed(seed).folds(rows) {
        Err(Error::Split(SplitError::TooManyFolds { available, .. })) => dealt(rows, available, seed),
        folds => folds.map(|folds: Folds| folds.iter().collect()),
    }
}
