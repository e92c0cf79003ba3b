//! How much the winner's validation score rests on each column.

use std::ops::{Deref, Range, RangeInclusive};

use super::donors::Donors;
use super::refits::{JudgedFold, Refits};
use crate::data::{Targets, Task, Units, compiled_here, count_codes};
use crate::error::{DiagnoseError, Result, StatsError};
use crate::evaluate::checked_score;
use crate::metric::{Outcomes, Predictions};
use crate::model::AnyPredictor;
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};
use crate::select::{Results, Selection};
use crate::stats::{LEVEL, Shuffles, mean};

/// About this many rows are predicted for all columns together, and a number within these bounds for each.
const ROWS_IN_ALL: usize = 500_000;
const ROWS_PER_COLUMN: (usize, usize) = (200, 10_000);

/// A sample grows, by up to this factor, to hold this many rows of the rarest class.
const MOST_GROWTH: usize = 10;
const ROWS_OF_RAREST: usize = 50;

/// Few rows are shuffled up to this many times.
const MOST_SHUFFLES: usize = 10;

/// How much the winner's score rests on one column.
#[derive(Debug, Clone)]
pub struct Importance {
    column: String,
    harm: f64,
    interval: Result<RangeInclusive<f64>>,
}

impl Importance {
    /// The column's name in your data. The calendar features of a date count as that one column.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// How much worse the score is with the column shuffled, in the metric's units, whichever way the metric runs.
    ///
    /// It is near zero, on either side, for a column of no use.
    pub fn harm(&self) -> f64 {
        self.harm
    }

    /// A 95% interval for the harm on new rows. It is for this column alone, so one useless column in 20 misses zero.
    ///
    /// # Errors
    /// If the harm is infinite, or the rows, groups or times are too few to show any spread.
    pub fn interval(&self) -> Result<RangeInclusive<f64>> {
        self.interval.clone()
    }
}

/// Each column's [`Importance`], from the most harm to the least. It is a slice, and displays as a table.
#[derive(Debug, Clone)]
pub struct Importances {
    pub(crate) model: String,
    pub(crate) metric: String,
    pub(crate) rows: usize,
    columns: Vec<Importance>,
}

impl Deref for Importances {
    type Target = [Importance];

    fn deref(&self) -> &[Importance] {
        &self.columns
    }
}

impl IntoIterator for Importances {
    type Item = Importance;
    type IntoIter = std::vec::IntoIter<Importance>;

    fn into_iter(self) -> Self::IntoIter {
        self.columns.into_iter()
    }
}

impl<'a> IntoIterator for &'a Importances {
    type Item = &'a Importance;
    type IntoIter = std::slice::Iter<'a, Importance>;

    fn into_iter(self) -> Self::IntoIter {
        self.columns.iter()
    }
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// How much worse the winner scores on validation rows when each column in turn is shuffled, most first.
    ///
    /// The winner is refitted on up to 20 folds, or one for a large table of plain rows, so no row is judged by a fit
    /// that saw it. The folds' rows are scored together, by the ranking metric, or its objective if it has a bound.
    /// About 500,000 rows are predicted in all: 200 to 10,000 for each column, and up to ten times as many if a class
    /// is rare.
    ///
    /// | The data has | A row takes its value from | The interval counts |
    /// |---|---|---|
    /// | Plain rows | Another validation row of its fold | Rows |
    /// | Groups | Another group of its fold, or of the training rows if the fold has only one | Groups |
    /// | Times | Another time, of its fold or the training rows | Stretches of time, and groups if those are unseen too |
    /// | Weights | A row drawn in proportion to its weight | Weighted rows |
    ///
    /// The harm is what this model loses, not cause and effect. Columns that carry the same information share it, and
    /// shuffling one of them makes rows unlike any in training.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (houses, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// let selection = ModelSelector::new(RootMeanSquaredError).candidates(Ridge::path()).select(&houses)?;
    /// let importances = selection.importances()?;
    /// println!("{importances}");
    /// assert_eq!(importances[0].column(), "lotsize");
    /// assert!(*importances[0].interval()?.start() > 0.0);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a refit fails or its score is not finite, or if the model or the metric fails on shuffled rows.
    #[doc(alias("permutation_importance", "feature_importances"))]
    pub fn importances(&self) -> Result<Importances> {
        compiled_here!(
            (|results| Importances::of(&mut Refits::for_one_question(results)))
                as fn(&Results<'_, T>) -> Result<Importances>
        )(self.results())
    }
}

/// One fold's predictions: as they are, and by column and then by shuffle.
struct Shuffled<T: Task> {
    plain: Predictions<T>,
    /// By shuffle, the position of each row's donor among the development rows.
    donors: Vec<Vec<usize>>,
    by_column: Vec<Result<Vec<Predictions<T>>>>,
}

impl Importances {
    pub(crate) fn of<T: Task>(refits: &mut Refits<'_, '_, T>) -> Result<Self> {
        let results = refits.results;
        let (columns, metric) = (results.rows().schema().sources(), results.plan().objective());
        let budget = results.rows_per_column(columns.len());
        let folds = refits.folds(budget)?;
        let rows = results.judged_rows(&folds);
        let shuffles = (budget / rows.len()).clamp(1, MOST_SHUFFLES);
        let structure = results.folds().obeyed(&results.table().structure);
        let shuffle = |fold| results.shuffled(fold, &refits.model(fold)?, Units::of(&structure), &columns, shuffles);
        let predicted = folds.iter().map(shuffle).collect::<Result<Vec<_>>>()?;

        let loss = |predictions: &Predictions<T>| {
            checked_score(metric, &Outcomes::of_rows(&rows, predictions)).map(|score| metric.direction().as_loss(score))
        };
        let infinite = || StatsError::Infinite { metric: metric.name() };
        let plain = Predictions::concatenate(predicted.iter().map(|fold| &fold.plain));
        let plain_loss = Some(loss(&plain)?).filter(|loss| loss.is_finite()).ok_or_else(infinite)?;
        let donors = |shuffle: usize| Vec::from_iter(predicted.iter().flat_map(|fold| &fold.donors[shuffle]).copied());
        let donors = Vec::from_iter((0..shuffles).map(donors));
        let noise = Shuffles::new(metric, results.rows(), &rows.positions().to_vec(), &donors, &plain);
        let widening = widening(&folds, Units::of(&structure));
        let measure = |column: usize| {
            let parts = predicted.iter().map(|fold| fold.by_column[column].as_ref().map_err(Clone::clone));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            let joined = |shuffle| Predictions::concatenate(parts.iter().map(move |fold| &fold[shuffle]));
            let shuffled = Vec::from_iter((0..shuffles).map(joined));
            let harm = mean(&shuffled.iter().map(|one| Ok(loss(one)? - plain_loss)).collect::<Result<Vec<_>>>()?);
            let interval = || {
                harm.is_finite().then_some(()).ok_or_else(infinite)?;
                let margin = noise.as_ref().map_err(Clone::clone)?.variance(&shuffled)?.times(widening).margin(LEVEL);
                Ok(harm - margin..=harm + margin)
            };
            Ok(Importance { column: columns[column].0.to_owned(), harm, interval: interval() })
        };
        let named = |column: usize| {
            measure(column).map_err(|cause: crate::Error| DiagnoseError::FailedShuffled {
                column: columns[column].0.to_owned(),
                cause: cause.to_string(),
            })
        };
        let mut columns = parallel::map(0..columns.len(), named).into_iter().collect::<Result<Vec<_>, _>>()?;
        columns.sort_by(|a, b| b.harm.total_cmp(&a.harm));
        Ok(Self { model: results.best().name().to_owned(), metric: metric.name(), rows: rows.len(), columns })
    }
}

impl<'m, T: Task> Results<'m, T> {
    fn rows_per_column(&self, columns: usize) -> usize {
        let (rows, usual) = (self.rows(), (ROWS_IN_ALL / columns.max(1)).clamp(ROWS_PER_COLUMN.0, ROWS_PER_COLUMN.1));
        let Targets::Classes(codes) = T::targets(rows.y()) else { return usual };
        let rarest = count_codes(codes, rows.schema().classes().len()).into_iter().filter(|&size| size > 0).min();
        (rows.len().saturating_mul(ROWS_OF_RAREST) / rarest.unwrap_or(1)).clamp(usual, usual * MOST_GROWTH)
    }

    fn shuffled(
        &self,
        fold: &JudgedFold<T>,
        model: &AnyPredictor<'m, T>,
        units: Units<'_>,
        columns: &[(&str, Range<usize>)],
        shuffles: usize,
    ) -> Result<Shuffled<T>> {
        let (judged, all) = (&fold.judged, &self.table().x);
        let (donors, mut random) = (Donors::of(fold, units), Random::new(derive_seed(fold.training.seed(), u64::MAX)));
        let draws = Vec::from_iter((0..shuffles).map(|_| judged.positions().map(|row| donors.draw(row, &mut random))));
        let plain = self.predict_on_fold(model, judged, judged.raw_x())?;
        let shuffle = |(_, features): &(&str, Range<usize>)| {
            let mut x = judged.raw_x().to_owned();
            let predict = |donors: &Vec<usize>| {
                for (row, &donor) in donors.iter().enumerate() {
                    features.clone().for_each(|feature| x[[row, feature]] = all[[donor, feature]]);
                }
                self.predict_on_fold(model, judged, x.view())
            };
            draws.iter().map(predict).collect()
        };
        let by_column = parallel::map_if(!self.is_sequential(), columns, shuffle);
        Ok(Shuffled { plain, donors: draws, by_column })
    }
}

/// What the variance between rows must be multiplied by.
///
/// A chance link between a column and the target, in two folds that train on each other, counts once in each. Where all
/// rows are judged, that doubles a linear model's variance, and hardly adds to a forest's. Half of it is allowed for.
/// Folds in time train one way only.
fn widening<T: Task>(folds: &[JudgedFold<T>], units: Units<'_>) -> f64 {
    let judged: usize = folds.iter().map(|fold| fold.judged.len()).sum();
    let shared = |fold: &JudgedFold<T>| ((judged - fold.judged.len()) as f64 / fold.training.len() as f64).min(1.0);
    if matches!(units, Units::Times(_)) { 1.0 } else { 1.0 + mean(&Vec::from_iter(folds.iter().map(shared))) / 2.0 }
}
