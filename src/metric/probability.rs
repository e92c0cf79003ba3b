//! Mean losses of class probabilities and scores.

use std::ops::{Range, RangeInclusive};

use super::mean_loss::{MeanLoss, mean_loss_metric, row_losses};
use super::{Direction, Needs, Outcomes, SamplingForm};
use crate::data::Classification;
use crate::error::{MetricError, OutOfRange, Result};
use crate::numeric::sum::Fill;

/// `loss` of each row's true class and its scores.
fn each_row<M: MeanLoss<Classification>>(
    metric: &M,
    outcomes: &Outcomes<'_, Classification>,
    loss: impl Fn(usize, &[f64]) -> f64 + Sync,
) -> Result<impl Fill> {
    let (scores, needed) = match M::NEEDS {
        Needs::Probabilities => (outcomes.probabilities(), "class probabilities"),
        _ => (outcomes.scores(), "scores for every class"),
    };
    let scores = scores.ok_or_else(|| MetricError::MissingScores { metric: metric.title(), needed })?;
    let (truth, classes, cells) = (outcomes.truth(), scores.ncols(), scores.to_slice().expect("scores are row-major"));
    Ok(move |rows: Range<usize>, losses: &mut [f64]| {
        let pairs = truth[rows.clone()].iter().zip(cells[rows.start * classes..].chunks_exact(classes));
        losses.iter_mut().zip(pairs).for_each(|(slot, (&truth, scores))| *slot = loss(truth as usize, scores));
    })
}

/// The mean of −ln(the probability given to the true class).
///
/// It is infinite if that probability is ever 0, unless you choose a [clip](Self::clipped). So a selector will not rank
/// by it if a fold validates a class that it has no training row of. Merge or remove that class, clip, or use
/// [`BrierScore`].
#[derive(Debug, Clone, Copy)]
#[doc(alias = "CrossEntropy")]
pub struct LogLoss;

impl LogLoss {
    /// Log loss with every probability first moved into `clip..=1 − clip`. The clip is above 0 and below 0.5.
    pub fn clipped(clip: f64) -> ClippedLogLoss {
        ClippedLogLoss { clip }
    }
}

impl MeanLoss<Classification> for LogLoss {
    const NEEDS: Needs = Needs::Probabilities;

    fn title(&self) -> String {
        "log loss".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        each_row(self, outcomes, |truth, probabilities| -probabilities[truth].ln())
    }
}

/// Log loss that stays finite: see [`LogLoss::clipped`].
#[derive(Debug, Clone, Copy)]
pub struct ClippedLogLoss {
    clip: f64,
}

impl MeanLoss<Classification> for ClippedLogLoss {
    const NEEDS: Needs = Needs::Probabilities;

    fn title(&self) -> String {
        format!("log loss (clip {:e})", self.clip)
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        each_row(self, outcomes, |truth, probabilities| -probabilities[truth].clamp(self.clip, 1.0 - self.clip).ln())
    }

    fn check(&self, _: &[String]) -> Result<()> {
        OutOfRange::check("the clip", self.clip, self.clip > 0.0 && self.clip < 0.5, "above 0 and below 0.5")
    }
}

/// The mean over rows of Σ(probability − 1 for the true class, or − 0 for the others)².
///
/// With two classes it is halved, as is usual: the mean of (p − y)², from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub struct BrierScore;

impl MeanLoss<Classification> for BrierScore {
    const NEEDS: Needs = Needs::Probabilities;
    const RANGE: RangeInclusive<f64> = 0.0..=2.0;

    fn title(&self) -> String {
        "Brier score".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        let scale = if outcomes.classes().len() == 2 { 0.5 } else { 1.0 };
        each_row(self, outcomes, move |truth, probabilities| {
            let gaps = probabilities.iter().enumerate().map(|(class, p)| p - f64::from(class == truth));
            scale * gaps.map(|gap| gap * gap).sum::<f64>()
        })
    }
}

/// The share of rows whose true class is among the k with the highest scores.
///
/// Of classes with equal scores, the later in order ranks higher, as in scikit-learn.
#[derive(Debug, Clone, Copy)]
pub struct TopKAccuracy {
    k: usize,
}

impl TopKAccuracy {
    /// Accepts any of the best `k` classes. `k` must be at least 1.
    pub fn new(k: usize) -> Self {
        Self { k }
    }
}

impl MeanLoss<Classification> for TopKAccuracy {
    const NEEDS: Needs = Needs::Scores;
    const RANGE: RangeInclusive<f64> = 0.0..=1.0;
    const COUNTS_HITS: bool = true;

    fn title(&self) -> String {
        format!("top-{} accuracy", self.k)
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        each_row(self, outcomes, |truth, scores| {
            let own = scores[truth];
            let is_ahead = |&(class, &score): &(usize, &f64)| (score > own) | ((score == own) & (class > truth));
            f64::from(scores.iter().enumerate().filter(is_ahead).count() >= self.k)
        })
    }

    fn check(&self, _: &[String]) -> Result<()> {
        OutOfRange::check_at_least_one("k", self.k)
    }

    fn scale(&self) -> (Direction, fn(f64) -> f64) {
        (Direction::Maximise, |loss| 1.0 - loss)
    }

    fn form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
        let hits = |losses: Vec<f64>| losses.iter().map(|&loss| Some(loss == 0.0)).collect();
        row_losses(self, outcomes).map(hits).map_or(SamplingForm::Other, SamplingForm::Proportion)
    }
}

mean_loss_metric!(Classification: LogLoss, ClippedLogLoss, BrierScore, TopKAccuracy);
