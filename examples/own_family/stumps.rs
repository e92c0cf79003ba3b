//! Gradient boosting of one-split trees, as a family: one long fit serves every earlier stopping point.

use std::sync::Arc;

use heldout::Result;
use heldout::ndarray::ArrayView2;
use heldout::prelude::*;

/// One candidate for each number of rounds.
pub struct BoostedStumps {
    pub rate: f64,
    pub rounds: Vec<usize>,
}

struct Stump {
    column: usize,
    threshold: f64,
    below: f64,
    above: f64,
}

/// The first `rounds` stumps of a fit that all members share.
pub struct Boosted {
    mean: f64,
    stumps: Arc<[Stump]>,
    rounds: usize,
}

impl Family<Regression> for BoostedStumps {
    type Fitted = Boosted;

    fn size(&self) -> usize {
        self.rounds.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        let rounds = self.rounds[member];
        let description = Description::new("BoostedStumps").with("rate", self.rate).with("rounds", rounds);
        description.with_complexity(self.rate * rounds as f64).with_version("1")
    }

    fn fit_members(&self, rows: &Rows<Regression>, members: &[usize]) -> Result<Vec<Result<Boosted>>> {
        // `iterations` lets halving ask for a shorter fit.
        let stops: Vec<usize> = members.iter().map(|&member| rows.iterations(self.rounds[member])).collect();
        let (x, mean) = (rows.x()?, rows.y().iter().sum::<f64>() / rows.len() as f64);
        let orders: Vec<Vec<usize>> = (0..x.ncols()).map(|column| rows_by(x, column)).collect();
        let mut residuals: Vec<f64> = rows.y().iter().map(|y| y - mean).collect();
        let mut stumps = Vec::new();
        for _ in 0..stops.iter().copied().max().unwrap_or(0) {
            if rows.is_cancelled() {
                return Err(heldout::Error::custom("stopped"));
            }
            let Some(stump) = best_stump(x, &orders, &residuals, self.rate) else { break };
            residuals.iter_mut().enumerate().for_each(|(row, residual)| *residual -= stump.predict(x, row));
            stumps.push(stump);
        }
        let stumps: Arc<[Stump]> = stumps.into();
        Ok(stops.into_iter().map(|rounds| Ok(Boosted { mean, stumps: stumps.clone(), rounds })).collect())
    }
}

impl Predictor<Regression> for Boosted {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
        let x = inputs.x()?;
        let boost = |row| self.stumps.iter().take(self.rounds).map(|stump| stump.predict(x, row)).sum::<f64>();
        Ok((0..x.nrows()).map(|row| self.mean + boost(row)).collect())
    }
}

impl Stump {
    fn predict(&self, x: ArrayView2<f64>, row: usize) -> f64 {
        if x[[row, self.column]] <= self.threshold { self.below } else { self.above }
    }
}

fn rows_by(x: ArrayView2<f64>, column: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..x.nrows()).collect();
    order.sort_by(|&a, &b| x[[a, column]].total_cmp(&x[[b, column]]));
    order
}

/// The split that removes the most squared error, with its steps shrunk by `rate`.
fn best_stump(x: ArrayView2<f64>, orders: &[Vec<usize>], residuals: &[f64], rate: f64) -> Option<Stump> {
    let (total, mut best_gain, mut best) = (residuals.iter().sum::<f64>(), 0.0, None);
    for (column, order) in orders.iter().enumerate() {
        let mut sum = 0.0;
        for (count, pair) in (1..).zip(order.windows(2)) {
            sum += residuals[pair[0]];
            let (below, above) = (sum / count as f64, (total - sum) / (order.len() - count) as f64);
            let (gain, threshold) = (sum * below + (total - sum) * above, x[[pair[0], column]]);
            if gain > best_gain && threshold < x[[pair[1], column]] {
                (best_gain, best) = (gain, Some(Stump { column, threshold, below: rate * below, above: rate * above }));
            }
        }
    }
    best
}
