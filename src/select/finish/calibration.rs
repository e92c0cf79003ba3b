//! Learning a [`Calibration`], and whether it helps.

use std::sync::Arc;

use super::{Draft, Slot};
use crate::data::{Classification, RowSet};
use crate::description::Description;
use crate::error::{ModelError, Result};
use crate::evaluate::checked_score;
use crate::metric::{LogLoss, Outcomes, Predictions, reads_classes};
use crate::models::finish::Calibration;
use crate::models::wrappers::threshold_of;
use crate::numeric::moments::Moments;
use crate::select::Results;

/// What may be added to each probability before its logarithm is taken. The best suits how much a zero can be trusted.
const FLOORS: [f64; 4] = [1e-9, 1e-3, 1e-2, 5e-2];

/// To count, it must lower the log loss by this share, and by this much in all rows together.
const LEAST_GAIN: f64 = 0.005;
const LEAST_TOTAL_GAIN: f64 = 1.0;

/// The pull of the slope towards 1 and of each bias towards 0, in rows. It keeps them finite where classes separate.
const PRIOR: f64 = 0.5;

/// Newton's method ends after so many steps, or when one lowers the total loss by less than this.
const MOST_STEPS: usize = 50;
const LEAST_PROGRESS: f64 = 1e-3;

/// It learns from no more scores than this.
const MOST_NUMBERS: usize = 400_000;

pub(super) fn added_to<'m>(results: &Results<'m, Classification>) -> Result<Results<'m, Classification>> {
    results.with_step(Slot::Calibration, Arc::new(calibrate))
}

fn calibrate(draft: &mut Draft<'_, Classification>) -> Result<()> {
    let (raw, metric) = (&draft.predictions, &draft.metrics[0]);
    let missing = || ModelError::NoProbabilities { model: draft.description().to_string() };
    let scores = raw.scores().ok_or_else(missing)?;
    // A threshold inside a nested selector, an earlier winner or a user's model shows only in the classes it predicts.
    let mut each = scores.rows().into_iter().zip(raw.values());
    let has_own_rule = each.any(|(scores, &class)| scores.iter().any(|&score| score > scores[class as usize]));
    let keeps_classes = reads_classes(&**metric) || threshold_of(draft.description()).is_some() || has_own_rule;
    let learn = |positions: &RowSet| {
        let sample = draft.rows.sample_of(positions, MOST_NUMBERS.div_ceil(draft.rows.schema().classes().len()));
        let (rows, raw) = (draft.rows.subset(&sample), raw.pick(&sample));
        let floors = if raw.are_probabilities { FLOORS.map(Some).to_vec() } else { vec![None] };
        let start =
            |floor| Calibration { floor, slope: 1.0, biases: vec![0.0; rows.schema().classes().len()], keeps_classes };
        let fits = floors
            .into_iter()
            .map(|floor| Problem::new(&start(floor), &raw, rows.y(), rows.weights()).solve(start(floor)));
        Ok(fits.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a floor").0)
    };
    let (calibration, calibrated) =
        draft.cross_fit(learn, |own, positions| Ok(own.apply(raw.pick(positions)).ok_or_else(missing)?))?;

    let loss = |predictions| checked_score(&LogLoss, &Outcomes::of_rows(&draft.rows, predictions));
    let (before, after) = (loss(raw).unwrap_or(f64::INFINITY), loss(&calibrated)?);
    if before - after > (LEAST_GAIN * after).max(LEAST_TOTAL_GAIN / draft.rows.len() as f64) {
        draft.predictions = calibrated;
        let wrapper = Description::built_in("Calibration").with("calibrated", true);
        draft.add(calibration, draft.description().clone().wrapped_in(wrapper));
    }
    Ok(())
}

/// The total log loss of some rows, with the prior.
struct Problem<'a> {
    /// Rows × classes.
    evidence: Vec<f64>,
    classes: &'a [u32],
    /// Their mean is 1, unless all are 0.
    weights: Vec<f64>,
    /// The slope that the prior pulls towards. Scores that are no probabilities come on any scale.
    usual_slope: f64,
}

/// The loss at some parameters, and the step that Newton's method takes from there.
struct Descent {
    loss: f64,
    slope: f64,
    biases: Vec<f64>,
}

impl<'a> Problem<'a> {
    fn new(
        start: &Calibration,
        raw: &Predictions<Classification>,
        classes: &'a [u32],
        weights: Option<&[f64]>,
    ) -> Self {
        let evidence = Vec::from_iter(raw.scores.iter().flatten().map(|&score| start.evidence(score)));
        let mut weights = weights.map_or_else(|| vec![1.0; classes.len()], <[f64]>::to_vec);
        let mean = Moments::of(weights.iter().map(|&weight| (weight, 1.0))).mean();
        weights.iter_mut().filter(|weight| **weight > 0.0).for_each(|weight| *weight /= mean);
        let range =
            |row: &[f64]| row.iter().fold(f64::MIN, |a, &b| a.max(b)) - row.iter().fold(f64::MAX, |a, &b| a.min(b));
        let typical = Moments::of(evidence.chunks(start.biases.len()).map(|row| (range(row), 1.0))).mean();
        let usual_slope = if start.floor.is_none() && typical.is_normal() { typical.recip() } else { 1.0 };
        Self { evidence, classes, weights, usual_slope }
    }

    /// The best calibration with the floor of `start`, and its loss.
    fn solve(&self, start: Calibration) -> (Calibration, f64) {
        let mut best = Calibration { slope: self.usual_slope, ..start };
        let (mut here, mut length) = (self.descent(&best), 1.0);
        for _ in 0..MOST_STEPS {
            let biases = best.biases.iter().zip(&here.biases).map(|(bias, step)| bias + length * step).collect();
            // A negative slope would turn the model's order of the classes round.
            let next = Calibration { slope: (best.slope + length * here.slope).max(0.0), biases, ..best };
            let there = self.descent(&next);
            match here.loss - there.loss {
                progress if progress >= LEAST_PROGRESS => (best, here, length) = (next, there, 1.0),
                progress if progress >= 0.0 => break,
                _ => length /= 4.0,
            }
        }
        (best, here.loss)
    }

    /// Twice its diagonal bounds the biases' curvature, exactly so for two classes. The step then has a closed form.
    fn descent(&self, at: &Calibration) -> Descent {
        let excess = at.slope / self.usual_slope - 1.0;
        let mut loss = PRIOR / 2.0 * (excess * excess + at.biases.iter().map(|bias| bias * bias).sum::<f64>());
        // The slope is counted in usual slopes.
        let (mut gradient, mut curvature) = (PRIOR * excess, PRIOR);
        // For each bias: its gradient, its curvature, and its curvature with the slope.
        let mut by_class = Vec::from_iter(at.biases.iter().map(|bias| [PRIOR * bias, PRIOR, 0.0]));
        let mut probabilities = vec![0.0; at.biases.len()];
        for ((evidence, &class), &weight) in self.evidence.chunks(at.biases.len()).zip(self.classes).zip(&self.weights)
        {
            at.softmax(evidence.iter().copied(), &mut probabilities);
            let expected: f64 = evidence.iter().zip(&probabilities).map(|(evidence, p)| evidence * p).sum();
            loss -= weight * probabilities[class as usize].ln();
            gradient += weight * self.usual_slope * (expected - evidence[class as usize]);
            by_class[class as usize][0] -= weight;
            for ((sums, evidence), &p) in by_class.iter_mut().zip(evidence).zip(&probabilities) {
                let deviation = self.usual_slope * (evidence - expected);
                curvature += weight * p * deviation * deviation;
                *sums =
                    [sums[0] + weight * p, sums[1] + 2.0 * weight * p * (1.0 - p), sums[2] + weight * p * deviation];
            }
        }
        for [own_gradient, own_curvature, shared] in &by_class {
            gradient -= shared * own_gradient / own_curvature;
            curvature -= shared * shared / own_curvature;
        }
        let step = -gradient / curvature;
        let biases = by_class.iter().map(|[gradient, curvature, shared]| -(gradient + shared * step) / curvature);
        Descent { loss, slope: step * self.usual_slope, biases: biases.collect() }
    }
}
