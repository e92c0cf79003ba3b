//! What every fit on one fold is given.

use std::sync::Arc;

use super::Side;
use crate::data::{Rows, Task};
use crate::error::Result;
use crate::numeric::once::Once;
use crate::numeric::random::{Random, derive_seed};
use crate::preprocess::Chain;
use crate::split::{Folds, Strata};

/// Over all folds, at least this many training rows are scored, if there are that many.
const LEAST_TRAINING_SAMPLE: usize = 2500;

/// Stratifying reads every training row, which over very many small folds would take longer than their fits.
const MOST_ROWS_PER_STRATIFIED: usize = 100;

/// One fold, the same for plain fits and for shortcuts. Rows are gathered and encoded when first read, once for all.
pub struct FoldContext<T> {
    pub(crate) number: usize,
    /// They carry their positions among the development rows, and the fold's seed, cancel token and effort.
    pub(crate) training: Rows<T>,
    pub(crate) validation: Rows<T>,
    sample_size: usize,
    sample: Once<Rows<T>>,
    default_steps: Once<Result<(Arc<Chain>, Rows<T>)>>,
    /// By side.
    encoded: [Once<Result<Rows<T>>>; 2],
}

impl<T: Task> FoldContext<T> {
    /// Fold `number` of the development `rows`.
    pub(crate) fn new(rows: &Rows<T>, folds: &Folds, number: usize) -> Self {
        let fold = folds.fold(number);
        let training = rows.subset(&fold.training).with_seed(derive_seed(rows.seed(), number as u64));
        let sample_size = fold.validation.len().max(LEAST_TRAINING_SAMPLE.div_ceil(folds.len()));
        Self::of(number, training, rows.subset(&fold.validation), sample_size)
    }

    /// A fit on all `rows` that is judged on some of them, as leave-one-out's training scores are.
    pub(crate) fn in_sample(rows: &Rows<T>, judged: &Rows<T>) -> Self {
        Self::of(0, rows.clone(), judged.clone(), 0)
    }

    fn of(number: usize, training: Rows<T>, validation: Rows<T>, sample_size: usize) -> Self {
        let (sample, default_steps, encoded) = Default::default();
        Self { number, training, validation, sample_size, sample, default_steps, encoded }
    }

    /// The rows that are scored on a side. Of many training rows, that is a seeded, stratified sample.
    pub(crate) fn scored(&self, side: Side) -> &Rows<T> {
        match side {
            Side::Validation => &self.validation,
            Side::Training if self.sample_size >= self.training.len() => &self.training,
            Side::Training => self.sample.get_or_make(|| {
                let strata = match self.training.len() <= self.sample_size * MOST_ROWS_PER_STRATIFIED {
                    true => Strata::of(&self.training.structure()),
                    false => Strata::single(self.training.len()),
                };
                let positions = strata.sample(self.sample_size, &mut Random::new(self.training.seed()));
                self.training.subset(&positions.into())
            }),
        }
    }

    /// The default steps, fitted on the training rows, and those rows as they come out.
    pub(crate) fn default_steps(&self) -> Result<&(Arc<Chain>, Rows<T>)> {
        self.default_steps.get_or_make(|| Chain::fit(&[], &self.training, || false)).as_ref().map_err(Clone::clone)
    }

    /// The [`scored`](Self::scored) rows of a side as they come out of the default steps.
    pub(crate) fn encoded(&self, side: Side) -> Result<&Rows<T>> {
        let (steps, _) = self.default_steps()?;
        let rows = self.scored(side);
        self.encoded[side as usize].get_or_make(|| steps.transform_rows(rows)).as_ref().map_err(Clone::clone)
    }
}
