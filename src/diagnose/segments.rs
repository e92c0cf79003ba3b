//! Where the winner does worse than elsewhere.

use std::any::Any;
use std::ops::RangeInclusive;

use super::refits::{Predicted, Refits};
use super::segment_values::{SegmentValues, cut};
use crate::data::{Regression, RowSet, Rows, Task, compiled_here};
use crate::error::{Result, StatsError};
use crate::evaluate::checked_score;
use crate::metric::{Direction, ExplainedVariance, Metric, Outcomes, Predictions, RSquared, RootMeanSquaredError};
use crate::numeric::parallel;
use crate::select::{Results, Selection};
use crate::stats::{Comparison, Measured, Scoring};

/// A segment is tested only if it and the other rows each have this many.
const LEAST_ROWS: usize = 10;

/// A search tests this many segments in full, which takes a pass over all rows each, and lists this many.
const MOST_EXAMINED: usize = 50;
const MOST_LISTED: usize = 10;

/// On very many rows any difference is significant. One below this share of the other rows' error is not worth a claim.
const LEAST_EXCESS: f64 = 0.05;

/// The winner's score on the validation rows that have some values in one column.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Segment {
    /// The column's name.
    pub column: String,
    /// What the rows hold in it.
    pub values: SegmentValues,
    /// The number of rows, apart from those of weight 0.
    pub rows: usize,
    /// Their score, or why it is undefined.
    pub score: Result<f64>,
    /// A 95% interval for it, had this been the only segment.
    pub interval: Result<RangeInclusive<f64>>,
    /// Its score less that of all other rows. The adjusted p-value allows for all the segments that were compared.
    pub against_rest: Result<Comparison>,
    /// Whether it is worse than the other rows: with an adjusted p-value below 0.05, and by over 5% of their error.
    pub is_clearly_worse: bool,
}

/// The winner's validation scores by segment. It displays as a table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Segments {
    /// The winner's name.
    pub model: String,
    /// The name of the metric.
    pub metric: String,
    /// Which way it is better.
    pub direction: Direction,
    /// The number of validation rows that were scored.
    pub rows: usize,
    /// Their score.
    pub score: f64,
    /// The number of segments that were compared with their other rows, listed or not.
    pub compared: usize,
    /// Those of one column in the order of their values, or those of a search. A search lists the clearly worse
    /// from the worst, and then others from the most suspect.
    pub segments: Vec<Segment>,
}

impl Segments {
    /// The segment with the worst score among those that are [clearly worse](Segment::is_clearly_worse), if any is.
    pub fn worst(&self) -> Option<&Segment> {
        let loss = |segment: &Segment| self.direction.as_loss(*segment.score.as_ref().unwrap_or(&self.score));
        self.segments.iter().rev().filter(|one| one.is_clearly_worse).max_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// The winner's validation score for each level of a column, or each fifth of its numbers, and for its gaps.
    ///
    /// A category gives its 100 commonest levels and the rest. Up to 12 different numbers get a segment each. Intervals
    /// are found as [for a test set](crate::test_set::Report::interval). A segment is compared with the other rows if
    /// each side has 10 rows.
    ///
    /// The score is the ranking metric, or its objective if it has a bound, on the folds' rows together. R² and
    /// explained variance depend on each segment's own spread, so RMSE stands in for them. An AUC is lower within any
    /// segment of a strong column. If the winner's predictions were not kept, it is refitted on up to 20 folds.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (penguins, _) = Csv::open("examples/data/penguins.csv")?.keep(["island", "body_mass_g"]).classification("species")?;
    /// let selection = ModelSelector::new(Accuracy).candidate(Logistic::new(0.01)).select(&penguins)?;
    /// let islands = selection.scores_by("island")?;
    /// println!("{islands}");
    /// assert_eq!(islands.worst().unwrap().to_string(), "island = Dream");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no feature has that name, a refit fails, or the score of all rows is undefined.
    #[doc(alias("MetricFrame", "slices"))]
    pub fn scores_by(&self, column: &str) -> Result<Segments> {
        let column = self.development().schema().position(column)?;
        compiled_here!(segments as fn(&Results<'_, T>, Option<usize>) -> Result<Segments>)(self.results(), Some(column))
    }

    /// Searches the segments of every column, as [`scores_by`](Self::scores_by) cuts them, and lists up to ten weak
    /// ones.
    ///
    /// Some segment is always the worst by chance. [`Segments::worst`] names one only if the search cannot explain it.
    /// Each interval is for one segment alone, so those of the weakest lean towards the worse. With few groups or
    /// distinct times, finding no segment says little.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (houses, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// let selection = ModelSelector::new(MeanAbsoluteError).candidates(Ridge::path()).select(&houses)?;
    /// let weakest = selection.weakest_segments()?;
    /// println!("{weakest}");
    /// assert!(weakest.worst().is_some());
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a refit fails, or the score of all rows is undefined.
    pub fn weakest_segments(&self) -> Result<Segments> {
        compiled_here!(segments as fn(&Results<'_, T>, Option<usize>) -> Result<Segments>)(self.results(), None)
    }
}

/// The segments of `column`, or else the weakest of all columns.
fn segments<T: Task>(results: &Results<'_, T>, column: Option<usize>) -> Result<Segments> {
    segments_of(&mut Refits::for_one_question(results), column)
}

#[cfg(feature = "plot")]
impl Segments {
    pub(crate) fn weakest<T: Task>(refits: &mut Refits<'_, '_, T>) -> Result<Self> {
        segments_of(refits, None)
    }
}

fn segments_of<T: Task>(refits: &mut Refits<'_, '_, T>, column: Option<usize>) -> Result<Segments> {
    let (results, Predicted { rows, predictions, .. }) = (refits.results, refits.for_scoring()?);
    let metric = absolute(results.plan().objective());
    let all = Scoring { metric, rows: &rows, predictions: &predictions, seed: rows.seed() };
    let score = checked_score(metric, &Outcomes::of_rows(&rows, &predictions))?;

    let columns = column.map_or(0..rows.schema().columns().len(), |column| column..column + 1);
    let mut found = Vec::from_iter(parallel::map(columns, |column| glance(&all, column, score)).into_iter().flatten());
    let compared = found.iter().filter(|one| one.excess.is_some()).count();
    if column.is_none() {
        found.retain(|one| one.excess > Some(0.0));
        found.sort_by(|a, b| b.excess.unwrap_or(0.0).total_cmp(&a.excess.unwrap_or(0.0)));
        found.truncate(MOST_EXAMINED);
    }
    let mut segments = parallel::map(found, |one| examine(&all, &one, compared));
    if column.is_none() {
        let rank = |one: &Segment| match (&one.score, &one.against_rest) {
            (Ok(score), _) if one.is_clearly_worse => (0, -metric.direction().as_loss(*score)),
            (_, test) => (1, test.as_ref().map_or(1.0, |test| test.p_value)),
        };
        segments.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
        segments.truncate(MOST_LISTED);
    }
    let (model, direction) = (results.best().name().to_owned(), metric.direction());
    Ok(Segments { model, metric: metric.name(), direction, rows: rows.len(), score, compared, segments })
}

/// `metric`, unless it is relative to the targets' spread. Any column that predicts well would then show weak segments.
fn absolute<T: Task>(metric: &(dyn Metric<T> + Sync)) -> &(dyn Metric<T> + Sync) {
    let rmse: &'static (dyn Metric<Regression> + Sync) = &RootMeanSquaredError;
    let is_relative = [RSquared.name(), ExplainedVariance.name()].contains(&metric.name());
    match (&rmse as &dyn Any).downcast_ref::<&'static (dyn Metric<T> + Sync)>() {
        Some(&rmse) if is_relative => rmse,
        _ => metric,
    }
}

/// A segment, before its noise is known. It does not hold its rows, which for all columns would be a second table.
struct Glance {
    column: usize,
    /// Its place among the column's segments.
    place: usize,
    /// How much worse it is than all rows, in proportion to what chance gives at its size. `None` if it cannot be
    /// tested.
    excess: Option<f64>,
}

fn cut_by<T: Task>(rows: &Rows<T>, column: usize) -> Vec<(SegmentValues, Vec<usize>)> {
    let x = &rows.table().x;
    cut(&rows.positions().map(|row| x[[row, column]]), rows.schema().columns()[column].kind())
}

/// Shows `work` some of `all` rows, with their score.
fn on_part<T: Task, R>(all: &Scoring<'_, T>, part: RowSet, work: impl FnOnce(&Scoring<'_, T>, Result<f64>) -> R) -> R {
    let (rows, predictions): (_, Predictions<T>) = (all.rows.subset(&part), all.predictions.pick(&part));
    let score = checked_score(all.metric, &Outcomes::of_rows(&rows, &predictions));
    work(&Scoring { rows: &rows, predictions: &predictions, ..*all }, score)
}

fn check_sizes(own: usize, all: usize) -> Result<()> {
    let (what, found) = ("rows in the segment or outside it", own.min(all - own));
    if found < LEAST_ROWS { Err(StatsError::TooFew { what, found, needed: LEAST_ROWS }.into()) } else { Ok(()) }
}

fn glance<T: Task>(all: &Scoring<'_, T>, column: usize, overall: f64) -> Vec<Glance> {
    let excess = |part: Vec<usize>| {
        check_sizes(part.len(), all.rows.len()).ok()?;
        let size = part.len() as f64 / (all.rows.len() - part.len()) as f64;
        let score = on_part(all, part.into(), |_, score| score).ok().filter(|score| score.is_finite())?;
        Some(all.metric.direction().as_loss(score - overall) * size.sqrt())
    };
    let segments = cut_by(all.rows, column).into_iter().enumerate();
    segments.map(|(place, (_, part))| Glance { column, place, excess: excess(part) }).collect()
}

fn examine<T: Task>(all: &Scoring<'_, T>, &Glance { column, place, .. }: &Glance, compared: usize) -> Segment {
    let ((values, part), metric) = (cut_by(all.rows, column).swap_remove(place), all.metric);
    let (rows, mut is_outside) = (part.len(), vec![true; all.rows.len()]);
    part.iter().for_each(|&row| is_outside[row] = false);
    let (score, own) =
        on_part(all, part.into(), |own, score| (score.clone(), score.and_then(|score| Measured::new(own, score))));
    let compare = || {
        let own = check_sizes(rows, all.rows.len()).and(own.as_ref().map_err(Clone::clone))?;
        let outside = (0..all.rows.len()).filter(|&row| is_outside[row]).collect();
        let rest = on_part(all, outside, |rest, score| Measured::new(rest, score?))?;
        let (test, direction) = (own.compare(&rest, compared, metric.name())?, metric.direction());
        let matters = direction.as_loss(test.difference) > LEAST_EXCESS * direction.error(rest.score, metric.range());
        Ok((test, matters && test.is_significant()))
    };
    let tested: Result<(Comparison, bool)> = compare();
    Segment {
        column: all.rows.schema().columns()[column].name().to_owned(),
        values,
        rows,
        score,
        is_clearly_worse: matches!(tested, Ok((_, true))),
        against_rest: tested.map(|(test, _)| test),
        interval: own.map(|own| own.interval),
    }
}
