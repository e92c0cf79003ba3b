//! The features of a categorical column.
//!
//! One has a bin for each common level, and splits one from the rest. A column of many levels also gets the mean target
//! of each level as a number. The mean of a few rows would give their own targets away. So in a small level, a training
//! row's mean comes only from the rows before it (the ordered target statistics of Prokhorenkova et al., 2018).

use std::cmp::Reverse;

use super::Sample;
use super::binning::{Coding, Feature};
use super::edges::{Edges, MOST_BINS};
use crate::data::Units;
use crate::numeric::random::derive_seed;
use crate::preprocess::{classes_to_encode, prior_weight};

/// With fewer levels, splitting off one at a time soon reaches any set of them.
const LEAST_FOR_MEANS: usize = 8;

/// A level with this many independent units has one mean for all its rows. It says little of any one of them,
/// though enough to flatter a score on those same rows.
const LEAST_LARGE_LEVEL: usize = 32;

const BINS_OF_MEANS: usize = 32;

/// Where tables by level hold a cell's entry. A gap counts as a level, and comes first.
#[inline]
pub fn slot_of(cell: f64) -> usize {
    if cell.is_nan() { 0 } else { (cell as usize).saturating_add(1) }
}

/// What all categorical columns of a sample need.
pub struct LevelCoder<'a> {
    sample: &'a Sample<'a>,
    /// Each row with the key of its unit, in the order in which targets become known. Times keep theirs.
    order: Vec<(i64, u32)>,
    /// What means are taken of, by row, each less its own mean.
    outcomes: Vec<Vec<f64>>,
}

impl<'a> LevelCoder<'a> {
    pub fn new(sample: &'a Sample<'a>) -> Self {
        let units = Units::of(&sample.structure);
        let key = |row: usize| match units {
            Units::Times(times) => times[row],
            _ => derive_seed(sample.seed, units.key(row) as u64) as i64,
        };
        let mut order: Vec<(i64, u32)> = (0..sample.len()).map(|row| (key(row), row as u32)).collect();
        order.sort_unstable();
        let centred = |outcome: &dyn Fn(f64) -> f64| {
            let values: Vec<f64> = sample.targets.iter().map(|&target| outcome(target)).collect();
            let mean = sample.mean(&values);
            values.into_iter().map(|value| value - mean).collect()
        };
        let outcomes = match sample.classes() {
            0 => {
                let scale = sample.target_scale();
                vec![centred(&|target| target / scale)]
            }
            _ => {
                let classes = classes_to_encode(&sample.class_shares()).into_iter();
                classes.map(|class| centred(&|target| f64::from(target == class as f64))).collect()
            }
        };
        Self { sample, order, outcomes }
    }

    /// Which slots of `column` the sample has, and its features, each with the bins of the sample's rows.
    pub fn code(&self, column: usize, levels: usize) -> (Vec<bool>, Vec<(Feature, Vec<u8>)>) {
        let slots: Vec<usize> = (0..self.sample.len()).map(|row| slot_of(self.sample.row(row)[column])).collect();
        let mut counts = vec![0_usize; levels + 1];
        slots.iter().for_each(|&slot| counts[slot] += 1);
        let mut commonest = Vec::from_iter((0..=levels).filter(|&slot| counts[slot] > 0));
        commonest.sort_by_key(|&slot| Reverse(counts[slot]));

        let mut features = Vec::new();
        if commonest.len() > 1 && counts[commonest[0]] > 1 {
            let mut bins = vec![0; levels + 1];
            let common = commonest.iter().take(MOST_BINS).take_while(|&&slot| counts[slot] > 1);
            common.enumerate().for_each(|(rank, &slot)| bins[slot] = rank as u8 + 1);
            let own = slots.iter().map(|&slot| bins[slot]).collect();
            features.push((Feature { column, coding: Coding::Levels(bins) }, own));
        }
        if commonest.len() >= LEAST_FOR_MEANS {
            features.extend(self.outcomes.iter().filter_map(|outcomes| self.means(column, &slots, levels, outcomes)));
        }
        (counts.into_iter().map(|count| count > 0).collect(), features)
    }

    fn means(&self, column: usize, slots: &[usize], levels: usize, outcomes: &[f64]) -> Option<(Feature, Vec<u8>)> {
        let empty = Level {
            sum: 0.0,
            weight: prior_weight(slots, levels + 1, outcomes, &self.sample.weights),
            units: 0,
            last_unit: None,
        };
        let (mut totals, mut means) = (vec![empty; levels + 1], vec![0.0; slots.len()]);
        for (number, unit) in self.order.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let rows = unit.iter().map(|&(_, row)| row as usize);
            rows.clone().for_each(|row| means[row] = totals[slots[row]].mean());
            rows.for_each(|row| totals[slots[row]].add(outcomes[row], self.sample.weights[row], number));
        }
        for (mean, level) in means.iter_mut().zip(slots.iter().map(|&slot| &totals[slot])) {
            *mean = if level.units >= LEAST_LARGE_LEVEL && !self.sample.is_judged { level.mean() } else { *mean };
        }
        let edges = Edges::of(means.iter().copied(), BINS_OF_MEANS);
        let (mut by_slot, mut by_row) = (vec![0; levels + 1], vec![0; slots.len()]);
        edges.fill(&mut by_slot, &totals, Level::mean);
        edges.fill(&mut by_row, &means, |&mean| mean);
        let end = edges.end();
        (!edges.thresholds().is_empty())
            .then_some((Feature { column, coding: Coding::Means { bins: by_slot, end } }, by_row))
    }
}

/// The rows of one level so far.
#[derive(Clone, Copy)]
struct Level {
    sum: f64,
    weight: f64,
    units: usize,
    last_unit: Option<usize>,
}

impl Level {
    fn add(&mut self, outcome: f64, weight: f64, unit: usize) {
        self.sum += weight * outcome;
        self.weight += weight;
        self.units += usize::from(self.last_unit.replace(unit) != Some(unit));
    }

    fn mean(&self) -> f64 {
        self.sum / self.weight
    }
}
