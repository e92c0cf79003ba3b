//! How much of the target an ordering of the rows explains, from the differences between neighbours.
//!
//! Two rows drawn at random differ by twice the variance on average, and neighbours by twice the unexplained variance.
//! The target is taken as ranks, so any monotone or smooth relation shows, whatever its outliers.

use ndarray::ArrayView1;

use crate::data::{Structure, Targets, count_codes};
use crate::numeric::order::midranks;
use crate::numeric::random::{DEFAULT_SEED, Random};

/// Fewer pairs of neighbours than this can line up by chance.
const LEAST_PAIRS: usize = 15;

/// Rows are sorted by their target if this share of its changes go one way, or a class comes in this few runs.
const ONE_WAY: f64 = 0.9;
const RUNS_PER_CLASS: usize = 3;

pub(super) struct Neighbours<'a> {
    /// Midranks or class codes.
    targets: Vec<f64>,
    /// The number of classes that have rows, or 0 for a numeric target.
    classes: usize,
    /// The mean difference between two rows drawn at random.
    by_chance: f64,
    groups: Option<&'a [u32]>,
    shuffled: Vec<usize>,
}

impl<'a> Neighbours<'a> {
    pub fn new(rows: &'a Structure) -> Self {
        let len = rows.len() as f64;
        let (targets, classes, by_chance) = match rows.targets().expect("a dataset has targets") {
            Targets::Values(values) => {
                let ranks = midranks(values);
                let variance = ranks.iter().map(|rank| (rank - (len - 1.0) / 2.0).powi(2)).sum::<f64>() / len;
                (ranks, 0, 2.0 * variance)
            }
            Targets::Classes(codes) => {
                let sizes = count_codes(codes, rows.class_names().len());
                let same: f64 = sizes.iter().map(|&size| (size as f64 / len).powi(2)).sum();
                (
                    codes.iter().map(|&code| code.into()).collect(),
                    sizes.iter().filter(|&&size| size > 0).count(),
                    1.0 - same,
                )
            }
        };
        let mut shuffled: Vec<usize> = (0..rows.len()).collect();
        Random::new(DEFAULT_SEED).shuffle(&mut shuffled);
        Self { targets, classes, by_chance, groups: rows.binding_groups(), shuffled }
    }

    /// Rows with equal values come in random order, so that the order of the file explains nothing.
    fn sorted_by(&self, feature: ArrayView1<'_, f64>) -> Vec<(f64, usize)> {
        let mut sorted: Vec<(f64, usize)> = self.shuffled.iter().map(|&row| (feature[row] + 0.0, row)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        sorted
    }

    pub fn by_feature(&self, feature: ArrayView1<'_, f64>) -> Option<f64> {
        self.explained(self.sorted_by(feature).windows(2).map(|pair| [pair[0].1, pair[1].1]))
    }

    /// `None` also if no value is missing.
    pub fn by_presence(&self, feature: ArrayView1<'_, f64>) -> Option<f64> {
        let has_gaps = feature.iter().any(|value| value.is_nan());
        has_gaps.then(|| self.by_feature(feature.mapv(|value| f64::from(value.is_nan())).view())).flatten()
    }

    /// Pairs rows only with rows of the feature's next value, which tell nothing if the values are mere labels.
    pub fn by_next_value(&self, feature: ArrayView1<'_, f64>) -> Option<f64> {
        let sorted = self.sorted_by(feature);
        let runs = Vec::from_iter(sorted.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()));
        self.explained(runs.windows(2).flat_map(|runs| runs[0].iter().zip(runs[1]).map(|(a, b)| [a.1, b.1])))
    }

    /// `None` also if the rows are just sorted by their target, which says nothing of time.
    pub fn by_row_order(&self) -> Option<f64> {
        let is_sorted = match self.classes {
            0 => {
                let steps =
                    |way: fn(&f64, &f64) -> bool| self.targets.windows(2).filter(|two| way(&two[0], &two[1])).count();
                steps(f64::lt).max(steps(f64::gt)) as f64 >= ONE_WAY * steps(f64::ne) as f64
            }
            classes => self.targets.chunk_by(|a, b| a == b).count() <= RUNS_PER_CLASS * classes,
        };
        self.explained((1..self.targets.len()).map(|row| [row - 1, row])).filter(|_| !is_sorted)
    }

    /// Neighbours from one declared group are passed over: no split lets one predict the other.
    fn explained(&self, neighbours: impl Iterator<Item = [usize; 2]>) -> Option<f64> {
        let (mut pairs, mut total) = (0, 0.0);
        for pair in neighbours.filter(|pair| self.groups.is_none_or(|groups| groups[pair[0]] != groups[pair[1]])) {
            let difference = self.targets[pair[0]] - self.targets[pair[1]];
            total += if self.classes == 0 { difference * difference } else { f64::from(difference != 0.0) };
            pairs += 1;
        }
        // Even a perfect order changes class this often.
        let unavoidable = self.classes.saturating_sub(1) as f64;
        let room = pairs as f64 * self.by_chance - unavoidable;
        (pairs >= LEAST_PAIRS && room >= 2.0).then(|| 1.0 - (total - unavoidable).max(0.0) / room)
    }
}
