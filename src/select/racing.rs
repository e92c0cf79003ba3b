use statrs::distribution::{ContinuousCDF, StudentsT};

use super::entrant::Entrant;
use super::record::combine;
use super::study::Study;
use super::tournament::Tournament;
use super::uncertainty::note_luck_of_field;
use super::{DropReason, Effort, Event};
use crate::data::{Rows, Task};
use crate::error::{OutOfRange, Result, SearchError, catch_panic};
use crate::metric::{Metric, Outcomes, Predictions};

/// A fold's row losses are summed in at most this many clusters, so that memory does not grow with the rows.
const MOST_CLUSTERS: usize = 1024;

/// Losses that are close in time are alike, so rows with times are summed in this many stretches.
const STRETCHES: usize = 16;

/// Fewer pairs than this say too little about their own spread.
const LEAST_PAIRS: usize = 3;

/// Drops a candidate once paired results show that it is unlikely to overtake the leader on the remaining folds.
///
/// It pairs the losses of rows where the metric has them, and otherwise the scores of folds. Those that finish get
/// the scores that they would get without racing. More folds save more work.
///
/// ```
/// use heldout::prelude::*;
///
/// let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10)).racing(Racing::new());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("tune_race_anova", "F-race"))]
pub struct Racing {
    risk: f64,
    min_folds: usize,
}

impl Default for Racing {
    fn default() -> Self {
        Self::new()
    }
}

impl Racing {
    /// Racing at a risk of 0.05, from the first fold on.
    pub fn new() -> Self {
        Self { risk: 0.05, min_folds: 1 }
    }

    /// Drops a candidate when its chance of overtaking the leader is below `risk`, which lies between 0 and 0.5.
    pub fn risk(self, risk: f64) -> Self {
        Self { risk, ..self }
    }

    /// Drops nobody before `folds` folds. Raise it for models whose quality varies much from one fit to the next.
    pub fn min_folds(self, folds: usize) -> Self {
        Self { min_folds: folds, ..self }
    }

    pub(super) fn narrow<T: Task>(self, race: &mut Tournament<'_, '_, T>) -> Result<()> {
        let (study, monitor) = (race.study(), race.full.monitor);
        if !(self.risk > 0.0 && self.risk < 0.5) {
            let rule = "between 0 and 0.5";
            return Err(OutOfRange { name: "the risk", value: self.risk, rule }.into());
        }
        let folds = study.folds.len();
        if study.folds.is_leave_one_out() || folds == 1 {
            return Err(SearchError::UnsuitableFolds { method: "racing", folds: study.folds.name().to_owned() }.into());
        }
        for seen in 1..folds {
            if !race.pay_for_round(1, folds - seen) {
                break;
            }
            // The last windows of a time series are the most like the refit. The first would favour simple models.
            let fold = if study.rows.times().is_some() { folds - seen } else { seen - 1 };
            monitor.plan(race.field.len() * (folds - seen + 1));
            monitor.tell(Event::Round { candidates: race.field.len(), effort: Effort::Full });
            race.full.run(&mut race.field, &[fold]);
            race.keep_those_with(&[fold], |_| false);
            race.take_standings(study);
            let Some(leader) = race.field.first().filter(|_| seen >= self.min_folds) else { continue };
            let (by, unseen) = (leader.candidate.description.to_string(), 1.0 - seen as f64 / folds as f64);
            let is_beaten = |entrant| chance_to_overtake(&excess_losses(study, entrant, leader), unseen) < self.risk;
            let beaten: Vec<bool> = race.field.iter().map(is_beaten).collect();
            if beaten.contains(&true) {
                let so_far = study.on_folds(leader.parts.keys().map(|&fold| study.folds.fold(fold)).collect());
                note_luck_of_field(study, &so_far, &race.field);
            }
            race.drop_if(|place, _| beaten[place].then(|| DropReason::Outraced { folds: seen, by: by.clone() }));
        }
        Ok(())
    }
}

/// The weighted losses of `rows`, summed in clusters that are about independent. Empty if the metric has none.
pub(super) fn cluster_losses<T: Task>(
    metric: &dyn Metric<T>,
    rows: &Rows<T>,
    predictions: &Predictions<T>,
) -> Vec<f64> {
    let losses = catch_panic(|| Ok(metric.row_losses(&Outcomes::of_rows(rows, predictions))));
    let Some(losses) = losses.ok().flatten().filter(|losses| losses.len() == rows.len()) else { return Vec::new() };
    let structure = rows.structure();
    let (key, most): (&dyn Fn(usize) -> i64, usize) = match (structure.times(), structure.groups()) {
        (Some(times), _) => (&move |row| times[row], STRETCHES),
        (None, Some(groups)) => (&move |row| i64::from(groups[row]), MOST_CLUSTERS),
        (None, None) => (&|row| row as i64, MOST_CLUSTERS),
    };
    let mut order: Vec<usize> = (0..rows.len()).filter(|&row| rows.weights().is_none_or(|w| w[row] > 0.0)).collect();
    order.sort_by_key(|&row| key(row));
    let units: Vec<&[usize]> = order.chunk_by(|&a, &b| key(a) == key(b)).collect();
    let weighted = |&row: &usize| losses[row] * rows.weights().map_or(1.0, |weights| weights[row]);
    let clusters = units.chunks(units.len().div_ceil(most).max(1));
    clusters.map(|cluster| cluster.iter().copied().flatten().map(weighted).sum()).collect()
}

/// How much more `entrant` loses than `leader`: on each cluster, or else on each fold where both have a score.
fn excess_losses<T: Task>(study: &Study<'_, T>, entrant: &Entrant<'_, T>, leader: &Entrant<'_, T>) -> Vec<f64> {
    let pairs = entrant.parts.values().zip(leader.parts.values());
    if pairs.clone().all(|(own, other)| !own.losses.is_empty() && own.losses.len() == other.losses.len()) {
        return pairs.flat_map(|(own, other)| own.losses.iter().zip(&other.losses).map(|(a, b)| a - b)).collect();
    }
    let loss = |measure| {
        combine(study, 0, std::iter::once(measure)).ok().map(|score| study.ranking_metric().direction().as_loss(score))
    };
    pairs.filter_map(|(own, other)| Some(loss(&own.validation[0])? - loss(&other.validation[0])?)).collect()
}

/// The chance that the mean of `excess` ends up negative, once the `unseen` share of the pairs is in as well.
///
/// With n pairs of mean d and deviation s, the final mean is d + t s √(unseen / n), where t has Student's
/// distribution with n − 1 degrees of freedom: the usual test, with the correction for a finite population.
fn chance_to_overtake(excess: &[f64], unseen: f64) -> f64 {
    let n = excess.len() as f64;
    let mean = excess.iter().sum::<f64>() / n;
    if mean == f64::INFINITY {
        return 0.0;
    }
    // In units of the mean, squares neither overflow nor vanish.
    let variance = excess.iter().map(|value| (value / mean - 1.0).powi(2)).sum::<f64>() / (n - 1.0);
    match StudentsT::new(0.0, 1.0, n - 1.0) {
        Ok(student) if mean > 0.0 && excess.len() >= LEAST_PAIRS => student.sf((n / (variance * unseen)).sqrt()),
        _ => 1.0,
    }
}
