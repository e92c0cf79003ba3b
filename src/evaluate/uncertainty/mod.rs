//! The noise in validation scores, from stored results alone.

mod layers;
mod luck;

pub(super) use luck::luck_of_field;

use super::Evaluated;
use super::fold_overlap::FoldOverlap;
use crate::data::Task;
use crate::error::{Error, Result, StatsError};
use crate::stats::{Comparison, ROUNDING, Variance, corrected_variance, mean};
use layers::{CandidateScores, Layer};

/// Standard errors and paired tests for some rows of one ranking, which are named by their index among those rows.
///
/// Building it reads every stored result of the rows once. Each question after that is cheap.
pub(crate) struct Uncertainty<'a, 'm, T: Task> {
    rows: Vec<&'a Evaluated<'m, T>>,
    overlap: FoldOverlap,
    layers: Result<Vec<Layer<'a, T>>>,
    folds: Option<Layer<'a, T>>,
}

impl<'a, 'm, T: Task> Uncertainty<'a, 'm, T> {
    /// There must be at least one row.
    pub fn of(rows: impl IntoIterator<Item = &'a Evaluated<'m, T>>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let plan = rows[0].plan();
        let stored = CandidateScores { plan, candidates: rows.iter().map(|row| &row.scores).collect() };
        let overlap = plan.overlap();
        let has_folds = overlap.folds > 1 && !plan.folds().is_leave_one_out();
        let folds = has_folds.then(|| stored.by_batch(0..overlap.folds, overlap.folds as f64).ok()).flatten();
        Self { layers: stored.layers(&overlap), rows, overlap, folds }
    }

    fn metric_name(&self) -> String {
        self.rows[0].plan().metric().name()
    }

    fn finite_score(&self, row: usize) -> Result<f64> {
        let score = Some(self.rows[row].validation_score()).filter(|score| score.is_finite());
        Ok(score.ok_or_else(|| StatsError::Infinite { metric: self.metric_name() })?)
    }

    /// The variance of the score of `row` less that of `other`, if the folds overlap by `ratio` (see [`corrected_variance`]).
    ///
    /// A few folds estimate one fold's variance poorly, so it comes from the finer units, unless the folds clearly vary by more than
    /// their rows explain, as those of an unstable model do.
    fn estimate(&self, row: usize, other: Option<usize>, ratio: f64) -> Result<Variance> {
        let of_layer = |layer: &Layer<'_, T>| {
            let without =
                |unit: usize| layer.jackknife[row][unit] - other.map_or(0.0, |other| layer.jackknife[other][unit]);
            Some(layer.panel.variance(without).times(layer.folds_worth)).filter(|variance| variance.value.is_finite())
        };
        let within = self.layers.as_ref().ok().and_then(|layers| {
            let each: Vec<Variance> = layers.iter().map(of_layer).collect::<Option<_>>()?;
            Some(Variance { value: mean(&each.iter().map(|one| one.value).collect::<Vec<_>>()), ..each[0] })
        });
        let over_folds = |between| corrected_variance(between, self.overlap.folds as f64, ratio);
        // Repeating the folds adds no rows.
        let over_rows = |within| corrected_variance(within, self.overlap.coverage, ratio);
        match (self.folds.as_ref().and_then(of_layer), within) {
            (Some(between), Some(within))
                if between.clearly_exceeds(within) && over_folds(between).value > over_rows(within).value =>
            {
                Ok(over_folds(between))
            }
            (_, Some(within)) => Ok(over_rows(within)),
            (Some(between), None) => Ok(over_folds(between)),
            (None, None) => Err(self.layers.as_ref().err().cloned().unwrap_or_else(|| self.fragile())),
        }
    }

    fn fragile(&self) -> Error {
        StatsError::Fragile { metric: self.metric_name() }.into()
    }

    /// The variance of a row's validation score, widened because folds share training rows.
    pub fn variance(&self, row: usize) -> Result<Variance> {
        self.finite_score(row)?;
        self.estimate(row, None, self.overlap.validation_per_training_row)
    }

    /// The standard error of a row's validation score as if the folds were independent.
    pub fn plain_standard_error(&self, row: usize) -> Result<f64> {
        self.finite_score(row)?;
        Ok(self.estimate(row, None, 0.0)?.standard_error())
    }

    /// The score of `row` less that of `other`, with its standard error, adjusted for the pairs of `candidates`.
    pub fn compare(&self, row: usize, other: usize, candidates: usize) -> Result<Comparison> {
        let (score, other_score) = (self.finite_score(row)?, self.finite_score(other)?);
        let mut variance = self.estimate(row, Some(other), self.overlap.validation_per_training_row)?;
        variance.value = variance.value.max((ROUNDING * score).powi(2));
        Ok(Comparison::new(score - other_score, variance, candidates))
    }

    /// How much of the first row's score is owed to its being the best of the first `among` rows. Never negative.
    pub fn optimism(&self, among: usize) -> Result<f64> {
        self.finite_score(0)?;
        // An infinite loss on one row would win the resamples that miss the row, and make the mean infinite.
        let mut contenders = Vec::from_iter((0..among).filter(|&row| self.rows[row].validation_score().is_finite()));
        if contenders.len() < 2 {
            return Ok(0.0);
        }
        contenders.sort_unstable_by_key(|&row| self.rows[row].position());
        let layers = self.layers.as_ref().map_err(Clone::clone)?;
        luck::luck(layers, &contenders, self.overlap.coverage, self.rows[0].plan().rows().seed())
    }
}
