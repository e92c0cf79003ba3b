//! The noise in validation scores, from stored results alone.

mod climb;
mod interval;
mod layers;
mod luck;

pub(super) use luck::luck_of_field;

use super::Evaluated;
use super::fold_overlap::FoldOverlap;
use crate::data::Task;
use crate::error::{Error, Result, StatsError};
use crate::metric::Metric;
use crate::stats::{
    Comparison, LEVEL, ROUNDING, Variance, corrected_variance, effective_groups, mean, normal_critical,
};
use layers::{CandidateScores, Layer};

impl<T: Task> super::Plan<'_, T> {
    /// The number of rows that any fold validates.
    pub fn distinct_validated(&self) -> usize {
        self.overlap().validated
    }
}

/// Standard errors and paired tests for some rows of one ranking, which are named by their index among those rows.
///
/// Building it reads every stored result of the rows once. Each question after that is cheap.
pub(crate) struct Uncertainty<'a, 'm, T: Task> {
    rows: Vec<&'a Evaluated<'m, T>>,
    overlap: FoldOverlap,
    /// The layers for each [way](crate::data::Units::ways) of cutting the rows into independent units.
    ways: Result<Vec<Vec<Layer<'a, T>>>>,
    /// The effective number of validated groups, if they are unseen.
    groups: f64,
    /// With each fold as a unit, if there are several folds of many rows.
    folds: Option<Layer<'a, T>>,
}

impl<'a, 'm, T: Task> Uncertainty<'a, 'm, T> {
    /// There must be at least one row.
    pub fn of(rows: impl IntoIterator<Item = &'a Evaluated<'m, T>>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        Self::by(rows[0].plan().objective(), rows)
    }

    /// For the spread by any `metric`. Scores and their differences stay those of the ranking.
    pub fn by(metric: &'a (dyn Metric<T> + Sync), rows: Vec<&'a Evaluated<'m, T>>) -> Self {
        let plan = rows[0].plan();
        let stored = CandidateScores::new(plan, metric, rows.iter().map(|row| &row.scores).collect());
        let is_grouped = plan.rows().table().structure.binding_groups().is_some();
        let groups = is_grouped.then(|| effective_groups(plan.validated())).flatten().unwrap_or(f64::INFINITY);
        let overlap = plan.overlap();
        let has_folds = overlap.folds > 1 && !plan.folds().is_leave_one_out();
        let folds = has_folds.then(|| stored.by_batch(0..overlap.folds, overlap.folds as f64).ok()).flatten();
        Self { ways: stored.ways(&overlap), groups, rows, overlap, folds }
    }

    fn metric_name(&self) -> String {
        self.rows[0].plan().metric().name()
    }

    fn finite_score(&self, row: usize) -> Result<f64> {
        let score = Some(self.rows[row].validation_score()).filter(|score| score.is_finite());
        Ok(score.ok_or_else(|| StatsError::Infinite { metric: self.metric_name() })?)
    }

    /// The variance of the score of `row`, less that of any `other`. `ratio` is as in [`corrected_variance`].
    ///
    /// A few folds estimate one fold's variance poorly, so it comes from the finer units, unless the folds clearly vary
    /// by more than their rows explain, as those of an unstable model do.
    fn estimate(&self, row: usize, other: Option<usize>, ratio: f64) -> Result<Variance> {
        let of_layer = |layer: &Layer<'_, T>| {
            let without =
                |unit: usize| layer.jackknife[row][unit] - other.map_or(0.0, |other| layer.jackknife[other][unit]);
            Some(layer.panel.variance(without).times(layer.folds_worth)).filter(|variance| variance.value.is_finite())
        };
        let of_way = |layers: &Vec<Layer<'_, T>>| {
            let each: Vec<Variance> = layers.iter().map(of_layer).collect::<Option<_>>()?;
            Some(Variance { value: mean(&each.iter().map(|one| one.value).collect::<Vec<_>>()), ..each[0] })
        };
        let ways = self.ways.as_ref().ok().and_then(|ways| ways.iter().map(of_way).collect::<Option<Vec<_>>>());
        let over_folds = |between| corrected_variance(between, self.overlap.folds as f64, ratio);
        // Repeating the folds adds no rows.
        let over_rows = |within| corrected_variance(within, self.overlap.coverage, ratio);
        let variance = match (self.folds.as_ref().and_then(of_layer), ways.map(|ways| Variance::across(&ways))) {
            // The folds' variance is taken only where it is large, which makes up for its few degrees of freedom.
            (Some(between), Some(within)) if between.clearly_exceeds(within) => {
                Variance { value: over_folds(between).value.max(over_rows(within).value), ..within }
            }
            (_, Some(within)) => over_rows(within),
            (Some(between), None) => over_folds(between),
            (None, None) => return Err(self.ways.as_ref().err().cloned().unwrap_or_else(|| self.fragile())),
        };
        Ok(variance.on_at_most(self.groups))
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
    fn plain_standard_error(&self, row: usize) -> Result<f64> {
        self.finite_score(row)?;
        Ok(self.estimate(row, None, 0.0)?.standard_error())
    }

    /// The standard deviation of a row's fold scores, over the root of the folds that its rows are worth.
    ///
    /// Repeated folds count once, since they add no rows. Where folds have no finite scores, it is the plain one.
    pub fn standard_error_of_folds(&self, row: usize) -> Result<f64> {
        let own = self.rows[row];
        let folds = if own.plan().folds().is_leave_one_out() { Vec::new() } else { own.fold_scores()? };
        let finite = folds.into_iter().map(|fold| fold.validation.ok().filter(|score| score.is_finite()));
        match finite.collect::<Option<Vec<f64>>>() {
            Some(scores) if scores.len() > 1 => {
                Ok(Variance::of_sample(&scores).times(self.overlap.coverage.recip()).standard_error())
            }
            _ => self.plain_standard_error(row),
        }
    }

    /// The score of `row` less that of `other`, with its standard error, as one of several `comparisons`.
    pub fn compare(&self, row: usize, other: usize, comparisons: usize) -> Result<Comparison> {
        let (score, other_score) = (self.finite_score(row)?, self.finite_score(other)?);
        let mut variance = self.estimate(row, Some(other), self.overlap.validation_per_training_row)?;
        variance.value = variance.value.max((ROUNDING * score).powi(2));
        Ok(Comparison::new(score - other_score, variance, comparisons))
    }

    /// Whether a row can be told from a `better` one, as one of several `comparisons`.
    ///
    /// The paired test is blind to a model that is wildly wrong on a few rows, since those rows also swell its
    /// variance. So it also counts if the two would differ were both as steady as the better one, and independent.
    pub fn is_apart(&self, row: usize, better: usize, comparisons: usize) -> Result<bool> {
        let lead = (self.rows[row].validation_score() - self.rows[better].validation_score()).abs();
        let reach = normal_critical(1.0 - (1.0 - LEVEL) / comparisons.max(1) as f64) * std::f64::consts::SQRT_2;
        let is_far = || {
            let noise = self.variance(better).map_or(0.0, Variance::standard_error);
            noise > (ROUNDING * self.rows[better].validation_score()).abs() && lead > reach * noise
        };
        Ok(!self.rows[row].can_win() || is_far() || self.compare(row, better, comparisons)?.is_significant())
    }

    /// All the luck in the first row's score, where that of choosing among dropped candidates too was `of_field`.
    pub fn luck(&self, of_field: f64) -> Result<f64> {
        Ok(self.optimism()?.max(of_field) + self.climbed_luck()?)
    }

    /// How much of the first row's score is owed to its being the best of the rows. Never negative.
    fn optimism(&self) -> Result<f64> {
        self.finite_score(0)?;
        // An infinite loss on one row would win the resamples that miss the row, and make the mean infinite.
        let contends = |row: &Evaluated<'_, T>| row.can_win() && row.validation_score().is_finite();
        let mut contenders = Vec::from_iter((0..self.rows.len()).filter(|&row| contends(self.rows[row])));
        if contenders.len() < 2 {
            return Ok(0.0);
        }
        contenders.sort_unstable_by_key(|&row| self.rows[row].position());
        let ways = self.ways.as_ref().map_err(Clone::clone)?;
        luck::luck(ways, &contenders, self.overlap.coverage, self.rows[0].plan().rows().seed())
    }
}
