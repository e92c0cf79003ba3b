//! The rows in order of their scores for one class.

use std::ops::Range;

use ndarray::{ArrayView1, Axis};

use super::buckets::{Buckets, key_of, score_of, sorted};
use super::pairs::doubled_wins;
use crate::data::Classification;
use crate::error::{MetricError, Result};
use crate::metric::Outcomes;
use crate::numeric::order::accumulate;
use crate::numeric::{parallel, sum};

/// The rows that one task deals into buckets.
const RUN: usize = 1 << 16;

/// The weight of some positive rows, and of some negative rows.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Mass {
    pub positive: f64,
    pub negative: f64,
}

impl Mass {
    pub fn total(self) -> f64 {
        self.positive + self.negative
    }
}

impl std::ops::Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { positive: self.positive + other.positive, negative: self.negative + other.negative }
    }
}

/// One distinct score.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub score: f64,
    /// The rows with this score.
    pub own: Mass,
    /// The rows with this score or a higher one.
    pub reached: Mass,
}

/// A run of rows dealt into piles: for each bucket, its negative rows and then its positive rows.
struct Run {
    keys: Vec<u64>,
    /// Empty if the rows have no weights.
    weights: Vec<f64>,
    ends: Vec<u32>,
}

impl Run {
    fn deal(buckets: &Buckets, scores: ArrayView1<'_, f64>, truth: &[u32], class: u32, weights: &[f64]) -> Self {
        let scores = scores.as_standard_layout();
        let scores = scores.as_slice().expect("the layout is standard");
        let pile =
            |(&score, &truth): (&f64, &u32)| (2 * buckets.bucket(key_of(score)) + usize::from(truth == class)) as u16;
        let piles: Vec<u16> = scores.iter().zip(truth).map(pile).collect();
        let mut next = vec![0u32; 2 * buckets.len];
        piles.iter().for_each(|&pile| next[usize::from(pile)] += 1);
        accumulate(&mut next);
        let (mut keys, mut dealt_weights) = (vec![0; scores.len()], vec![0.0; weights.len()]);
        for (row, (&pile, &score)) in piles.iter().zip(scores).enumerate() {
            let place = &mut next[usize::from(pile)];
            keys[*place as usize] = key_of(score);
            if let Some(&weight) = weights.get(row) {
                dealt_weights[*place as usize] = weight;
            }
            *place += 1;
        }
        Self { keys, weights: dealt_weights, ends: next }
    }

    fn pile(&self, bucket: usize, is_positive: bool) -> Range<usize> {
        let pile = 2 * bucket + usize::from(is_positive);
        pile.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[pile] as usize
    }

    fn mass(&self, bucket: usize) -> Mass {
        let weigh = |pile: Range<usize>| self.weights.get(pile.clone()).map_or(pile.len() as f64, sum::total);
        Mass { positive: weigh(self.pile(bucket, true)), negative: weigh(self.pile(bucket, false)) }
    }
}

/// Rows in buckets that run from the highest scores down. A bucket is put in order only while it is read.
pub(super) struct Ranked {
    runs: Vec<Run>,
    /// The rows of all earlier buckets, for each bucket and then for the end.
    before: Vec<Mass>,
}

impl Ranked {
    /// `metric` names the caller in an error.
    pub fn new(outcomes: &Outcomes<'_, Classification>, class: u32, metric: &dyn Fn() -> String) -> Result<Self> {
        let missing =
            || MetricError::MissingScores { metric: metric(), needed: "scores or probabilities of its class" };
        let scores = outcomes.class_scores(class).ok_or_else(missing)?;
        let buckets = Buckets::of(scores);
        let runs = parallel::map(0..outcomes.len().div_ceil(RUN), |run| {
            let rows = run * RUN..outcomes.len().min((run + 1) * RUN);
            let weights = outcomes.weights().map_or(&[][..], |weights| &weights[rows.clone()]);
            Run::deal(
                &buckets,
                scores.slice_axis(Axis(0), rows.clone().into()),
                &outcomes.truth()[rows],
                class,
                weights,
            )
        });
        let mut before = parallel::map(0..buckets.len, |bucket| {
            runs.iter().fold(Mass::default(), |sum, run| sum + run.mass(bucket))
        });
        before.push(Mass::default());
        accumulate(&mut before);
        Ok(Self { runs, before })
    }

    fn buckets(&self) -> usize {
        self.before.len() - 1
    }

    pub fn total(&self) -> Mass {
        self.before[self.buckets()]
    }

    /// One bucket's distinct scores, from the highest down. Rows of weight zero make no step.
    fn for_each_step(&self, bucket: usize, mut visit: impl FnMut(Step)) {
        let piles = |run: &Run| run.pile(bucket, false).len() + run.pile(bucket, true).len();
        let mut rows = Vec::with_capacity(self.runs.iter().map(piles).sum());
        for run in &self.runs {
            // A row's sign carries its class through the sort.
            for (is_positive, sign) in [(true, 1.0), (false, -1.0)] {
                let signed = |row: usize| (run.keys[row], sign * run.weights.get(row).unwrap_or(&1.0));
                rows.extend(run.pile(bucket, is_positive).map(signed));
            }
        }
        let mut passed = Mass::default();
        for tie in sorted(&rows).chunk_by(|a, b| a.0 == b.0) {
            let mass = |&(_, signed): &(u64, f64)| Mass { positive: signed.max(0.0), negative: (-signed).max(0.0) };
            let own = tie.iter().map(mass).fold(Mass::default(), |sum, row| sum + row);
            if own.total() > 0.0 {
                passed = passed + own;
                visit(Step { score: score_of(tie[0].0), own, reached: self.before[bucket] + passed });
            }
        }
    }

    /// The sum of `term` over the distinct scores.
    pub fn sum(&self, term: impl Fn(Step) -> f64 + Sync) -> f64 {
        sum::total(&parallel::map(0..self.buckets(), |bucket| {
            let mut sum = 0.0;
            self.for_each_step(bucket, |step| sum += term(step));
            sum
        }))
    }

    /// What `pick` makes of the distinct scores from the highest down, as a list for each bucket.
    pub fn filter_map<V: Send>(&self, pick: impl Fn(Step) -> Option<V> + Sync) -> Vec<Vec<V>> {
        parallel::map(0..self.buckets(), |bucket| {
            let mut picked = Vec::new();
            self.for_each_step(bucket, |step| picked.extend(pick(step)));
            picked
        })
    }

    /// The `N` columns of `point` at each distinct score from the highest down, after the point `first`.
    pub fn columns<const N: usize>(
        &self,
        first: Option<[f64; N]>,
        point: impl Fn(Step) -> [f64; N] + Sync,
    ) -> [Vec<f64>; N] {
        let parts = self.filter_map(|step| Some(point(step)));
        let len = parts.iter().map(Vec::len).sum::<usize>() + 1;
        let columns = parallel::map(0..N, |column| {
            let mut values = Vec::with_capacity(len);
            values.extend(first.map(|first| first[column]));
            parts.iter().for_each(|points| values.extend(points.iter().map(|point| point[column])));
            values
        });
        columns.try_into().expect("there are N columns")
    }

    /// The chance that a positive row outscores a negative one, with ties counting half. Both must exist.
    pub fn concordance(&self) -> f64 {
        let total = self.total();
        if self.runs.iter().any(|run| !run.weights.is_empty()) {
            let area = self.sum(|Step { own, reached, .. }| {
                own.negative / total.negative * ((reached.positive - own.positive / 2.0) / total.positive)
            });
            return area.min(1.0);
        }
        let wins = parallel::map(0..self.buckets(), |bucket| {
            let keys = |is_positive| {
                self.runs.iter().map(|run| &run.keys[run.pile(bucket, is_positive)]).collect::<Vec<_>>().concat()
            };
            let (positives, negatives) = (keys(true), keys(false));
            2 * self.before[bucket].positive as u128 * negatives.len() as u128 + doubled_wins(&positives, &negatives)
        });
        wins.iter().sum::<u128>() as f64 / (2.0 * total.positive * total.negative)
    }
}

/// Which rows a ranking metric cannot do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    Positives,
    Both,
}

impl Sides {
    /// Ranks the rows by their scores for `class`, and checks that these sides have some.
    pub fn rank(
        self,
        outcomes: &Outcomes<'_, Classification>,
        class: u32,
        metric: &dyn Fn() -> String,
    ) -> Result<Ranked> {
        let ranked = Ranked::new(outcomes, class, metric)?;
        let cause = match ranked.total() {
            Mass { positive: 0.0, .. } => "no row truly is",
            Mass { negative: 0.0, .. } if self == Self::Both => "every row truly is",
            _ => return Ok(ranked),
        };
        Err(MetricError::undefined(metric(), format!("{cause} {:?}", outcomes.classes()[class as usize])).into())
    }
}
