//! What is stored of a candidate's trials, and how it adds up to scores.

use std::borrow::Cow;

use super::racing::cluster_losses;
use super::study::Study;
use super::uncertainty::deal_blocks;
use crate::data::{Rows, Task};
use crate::error::{MetricError, Result, catch_panic};
use crate::metric::{Metric, Outcomes, Pooling, Predictions, Tally, pool};
use crate::model::shortcut::{Evidence, Trial};

/// Where predictions are not kept, the validation rows are tallied in about this many blocks in all.
const BLOCKS: usize = 40;

/// One metric on one side of one batch.
#[derive(Debug, Clone)]
pub(crate) enum Measure {
    Tally(Tally),
    Score(f64),
}

/// One candidate's results on one batch.
#[derive(Debug, Clone)]
pub(crate) struct Part<T: Task> {
    /// One for each metric.
    pub validation: Vec<Result<Measure>>,
    /// One for each metric, or none if training scores are off.
    pub training: Vec<Result<Measure>>,
    /// The validation rows' predictions, if the study keeps them.
    pub predictions: Option<Predictions<T>>,
    /// Otherwise the ranking metric's tallies of blocks of validation rows, if they were predicted.
    /// The blocks are consecutive, unless the study deals them.
    pub blocks: Vec<Tally>,
    /// The losses that racing pairs, if the study keeps them and the ranking metric has them.
    pub losses: Vec<f64>,
}

impl<T: Task> Part<T> {
    /// Checks and scores a trial. `training` is the rows that its training evidence is about.
    pub fn measure(
        study: &Study<'_, T>,
        trial: Trial<T>,
        validation: &Rows<T>,
        training: Option<&Rows<T>>,
    ) -> Result<Self> {
        let sides = [Some((&trial.validation, validation)), trial.training.as_ref().zip(training)];
        for (evidence, rows) in sides.into_iter().flatten() {
            if let Evidence::Predictions(predictions) = evidence {
                predictions.check(rows.len(), rows.schema().classes().len(), &|row| rows.ids()[row])?;
            }
        }
        let blocks = match &trial.validation {
            Evidence::Predictions(predictions) if !study.keeps_predictions => {
                tally_blocks(study, &Outcomes::of_rows(validation, predictions)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let measure_side = |side: Option<(&Evidence<T>, &Rows<T>)>, blocks: &[Tally]| -> Vec<Result<Measure>> {
            let Some((evidence, rows)) = side else { return Vec::new() };
            let measure_metric = |(position, metric): (usize, &super::study::AnyMetric<'_, T>)| match metric.pooling() {
                Pooling::Tallies(sums) if position == 0 && !blocks.is_empty() => {
                    Ok(Measure::Tally(pool(sums, blocks.iter()).expect("there are blocks")))
                }
                _ => catch_panic(|| measure(&**metric, evidence, rows)),
            };
            study.metrics.iter().enumerate().map(measure_metric).collect()
        };
        let (on_validation, on_training) = (measure_side(sides[0], &blocks), measure_side(sides[1], &[]));
        let blocks = match &trial.validation {
            Evidence::Predictions(predictions) if study.deals_blocks => {
                deal_blocks(study, validation, predictions).unwrap_or_default()
            }
            _ => blocks,
        };
        let losses = match &trial.validation {
            Evidence::Predictions(predictions) if study.keeps_losses && on_validation[0].is_ok() => {
                cluster_losses(study.ranking_metric(), validation, predictions)
            }
            _ => Vec::new(),
        };
        let predictions = match trial.validation {
            Evidence::Predictions(mut predictions) if study.keeps_predictions => {
                predictions.scores.take_if(|_| !study.wants.scores);
                Some(predictions)
            }
            _ => None,
        };
        Ok(Self { validation: on_validation, training: on_training, predictions, blocks, losses })
    }
}

fn tally_blocks<T: Task>(study: &Study<'_, T>, outcomes: &Outcomes<'_, T>) -> Option<Vec<Tally>> {
    let Pooling::Tallies(sums) = study.ranking_metric().pooling() else { return None };
    let size = outcomes.len().div_ceil(BLOCKS.div_ceil(study.batches()));
    let tally = |start: usize| sums.tally(&outcomes.slice(start..outcomes.len().min(start + size)));
    catch_panic(|| (0..outcomes.len()).step_by(size).map(tally).collect()).ok()
}

fn measure<T: Task>(metric: &dyn Metric<T>, evidence: &Evidence<T>, rows: &Rows<T>) -> Result<Measure> {
    match (evidence, metric.pooling()) {
        (Evidence::Predictions(predictions), Pooling::Tallies(sums)) => {
            sums.tally(&Outcomes::of_rows(rows, predictions)).map(Measure::Tally)
        }
        (Evidence::Predictions(predictions), _) => {
            checked_score(metric, &Outcomes::of_rows(rows, predictions)).map(Measure::Score)
        }
        (Evidence::SquaredError(error), Pooling::Tallies(sums)) => {
            Ok(Measure::Tally(sums.tally_squared_error(error).expect("sums are given only if every metric takes them")))
        }
        (Evidence::SquaredError(_), _) => unreachable!("sums are given only if every metric takes them"),
    }
}

/// Scores `outcomes`, turning NaN and panics into errors.
pub(crate) fn checked_score<T: Task>(metric: &dyn Metric<T>, outcomes: &Outcomes<'_, T>) -> Result<f64> {
    not_nan(metric, catch_panic(|| metric.score(outcomes))?)
}

fn not_nan<T: Task>(metric: &dyn Metric<T>, score: f64) -> Result<f64> {
    if score.is_nan() {
        return Err(MetricError::Undefined { metric: metric.name(), reason: "it came out as NaN".to_owned() }.into());
    }
    Ok(score)
}

/// One score from one metric's measures: their tallies pooled, or their scores averaged.
pub(crate) fn combine<'a, T: Task>(
    study: &Study<'_, T>,
    metric: usize,
    measures: impl Iterator<Item = &'a Result<Measure>>,
) -> Result<f64> {
    let metric = &*study.metrics[metric];
    let (mut tallies, mut scores) = (Vec::new(), Vec::new());
    for measure in measures {
        match measure.as_ref().map_err(Clone::clone)? {
            Measure::Tally(tally) => tallies.push(tally),
            Measure::Score(score) => scores.push(*score),
        }
    }
    let combined = match metric.pooling() {
        Pooling::Tallies(sums) => catch_panic(|| {
            sums.finish(&pool(sums, tallies.into_iter()).expect("a study has folds"), study.rows.schema().classes())
        })?,
        Pooling::Rows | Pooling::MeanOfFolds => {
            // In sorted order, the same scores have the same sum whichever folds they came from.
            scores.sort_unstable_by(f64::total_cmp);
            scores.iter().sum::<f64>() / scores.len() as f64
        }
    };
    not_nan(metric, combined)
}

/// One candidate's results on every batch, in order.
#[derive(Debug, Clone)]
pub(crate) struct Record<T: Task> {
    pub parts: Vec<Part<T>>,
}

impl<T: Task> Record<T> {
    /// The predictions of the rows of [`Study::validated`], if they are kept.
    pub fn predictions(&self) -> Option<Cow<'_, Predictions<T>>> {
        let parts: Vec<&Predictions<T>> =
            self.parts.iter().map(|part| part.predictions.as_ref()).collect::<Option<_>>()?;
        Some(match parts[..] {
            [only] => Cow::Borrowed(only),
            _ => Cow::Owned(Predictions::concatenate(parts.iter().copied())),
        })
    }

    pub fn validation_score(&self, study: &Study<'_, T>, metric: usize) -> Result<f64> {
        if let Pooling::Rows = study.metrics[metric].pooling() {
            let predictions = self.predictions().expect("a metric that pools rows keeps them");
            return checked_score(&*study.metrics[metric], &Outcomes::of_rows(&study.validated().1, &predictions));
        }
        combine(study, metric, self.parts.iter().map(|part| &part.validation[metric]))
    }

    pub fn training_score(&self, study: &Study<'_, T>, metric: usize) -> Option<Result<f64>> {
        study.wants.training.then(|| combine(study, metric, self.parts.iter().map(|part| &part.training[metric])))
    }
}
