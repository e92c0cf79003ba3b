//! Groups as the units of a split, and how they are shared among folds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::strata::Strata;
use crate::data::count_codes;
use crate::numeric::order::{accumulate, code_bound};
use crate::numeric::random::Random;

/// A group goes to the best of this many folds with the fewest rows, so that many folds stay cheap.
const FOLDS_COMPARED: usize = 32;

/// With more (fold, stratum) pairs than this and than rows, most pairs must be empty, and only sizes are balanced.
const MOST_PAIRS: usize = 1 << 20;

/// The groups that have rows, and how many of each stratum.
pub(super) struct Groups {
    /// Each group's rows, by group number.
    pub sizes: Vec<usize>,
    /// The numbers in use, in order.
    pub present: Vec<usize>,
    /// (stratum, rows) for one group after another.
    mixes: Vec<(u32, u32)>,
    starts: Vec<usize>,
}

impl Groups {
    pub fn of(groups: &[u32], strata: &Strata) -> Self {
        let sizes = count_codes(groups, code_bound(groups));
        let present = (0..sizes.len()).filter(|&group| sizes[group] > 0).collect();
        let (mixes, starts) = match strata.of_row() {
            Some(codes) => tally(groups, &sizes, codes, strata.sizes.len()),
            None => (sizes.iter().map(|&size| (0, size as u32)).collect(), (0..=sizes.len()).collect()),
        };
        Self { sizes, present, mixes, starts }
    }

    /// (stratum, rows) for each stratum in `group`.
    pub fn mix(&self, group: usize) -> impl Iterator<Item = (usize, usize)> {
        let mix = &self.mixes[self.starts[group]..self.starts[group + 1]];
        mix.iter().map(|&(stratum, rows)| (stratum as usize, rows as usize))
    }

    /// Each group's fold, by group number. There must be at least `folds` groups.
    ///
    /// Bulky groups go first, each to the fold where it adds least to Σ (a fold's rows of a stratum)² / stratum size.
    /// That sum is least when every fold has an equal part of every stratum.
    pub fn share_out(&self, folds: usize, strata: &Strata, random: &mut Random) -> Vec<u32> {
        let weights: Vec<f64> = strata.sizes.iter().map(|&size| 1.0 / size as f64).collect();
        let pairs = folds.saturating_mul(weights.len());
        let stratified = weights.len() > 1 && pairs <= MOST_PAIRS.max(strata.sizes.iter().sum());
        // Each bulk is multiplied by a random factor from 1 to 4. Otherwise groups of distinct sizes would get the same
        // folds from every seed.
        let mut blurred_bulk = |group: usize| {
            let bulk: f64 = self.mix(group).map(|(stratum, rows)| (rows as f64).powi(2) * weights[stratum]).sum();
            bulk * (u32::MAX as f64 + 3.0 * random.below(u32::MAX as usize) as f64)
        };
        let mut order: Vec<(f64, usize)> = self.present.iter().map(|&group| (blurred_bulk(group), group)).collect();
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let mut loads = vec![0.0; if stratified { pairs } else { 0 }];
        let mut by_size: BinaryHeap<Reverse<(usize, usize)>> = (0..folds).map(|fold| Reverse((0, fold))).collect();
        let (mut fold_of_group, mut lightest) = (vec![0; self.sizes.len()], Vec::new());
        for (_, group) in order {
            let compared = if stratified { FOLDS_COMPARED } else { 1 };
            lightest.extend(std::iter::from_fn(|| by_size.pop()).take(compared).map(|Reverse(fold)| fold));
            let mut best = 0;
            if stratified {
                let cost = |fold: usize| -> f64 {
                    let loads = &loads[fold * weights.len()..];
                    self.mix(group).map(|(stratum, rows)| rows as f64 * loads[stratum]).sum()
                };
                // The first of equal costs is the lightest fold, so an empty fold is always filled first.
                let costs = lightest.iter().map(|&(_, fold)| cost(fold)).enumerate();
                best = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(position, _)| position);
                let loads = &mut loads[lightest[best].1 * weights.len()..];
                self.mix(group).for_each(|(stratum, rows)| loads[stratum] += rows as f64 * weights[stratum]);
            }
            lightest[best].0 += self.sizes[group];
            fold_of_group[group] = lightest[best].1 as u32;
            by_size.extend(lightest.drain(..).map(Reverse));
        }
        fold_of_group
    }
}

/// Counts each group's strata by a counting sort on the group, with no groups × strata table.
fn tally(groups: &[u32], sizes: &[usize], codes: &[u32], strata: usize) -> (Vec<(u32, u32)>, Vec<usize>) {
    let mut next = sizes.to_vec();
    accumulate(&mut next);
    let mut by_group = vec![0; groups.len()];
    for (&group, &code) in groups.iter().zip(codes) {
        by_group[next[group as usize]] = code;
        next[group as usize] += 1;
    }
    let (mut mixes, mut starts, mut counts) = (Vec::new(), vec![0], vec![0; strata]);
    for (&end, &size) in next.iter().zip(sizes) {
        let own = &by_group[end - size..end];
        own.iter().for_each(|&code| counts[code as usize] += 1);
        let counted = own.iter().map(|&code| (code, std::mem::take(&mut counts[code as usize])));
        mixes.extend(counted.filter(|&(_, rows)| rows > 0));
        starts.push(mixes.len());
    }
    (mixes, starts)
}
