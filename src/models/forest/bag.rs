//! The rows that each tree learns from.

use crate::data::number_keys;
use crate::models::ensemble::Sample;
use crate::numeric::random::{Random, derive_seed};

/// Bootstrap samples of whole groups, or of rows if there are no groups.
pub(super) struct Bags {
    /// Each row's group, numbered among those present.
    groups: Option<Vec<u32>>,
    units: usize,
    seed: u64,
}

impl Bags {
    pub fn new(sample: &Sample<'_>) -> Self {
        let numbered = sample.structure.binding_groups().map(|groups| number_keys(groups.iter()));
        let units = numbered.as_ref().map_or(sample.len(), |(_, distinct)| distinct.len());
        Self { groups: numbered.map(|(groups, _)| groups), units, seed: sample.seed }
    }

    /// How many times each row is in the bag of `tree`, and the generator for the rest of that tree's draws.
    pub fn draw(&self, tree: usize) -> (Vec<u32>, Random) {
        let (mut counts, mut random) = (vec![0; self.units], Random::new(derive_seed(self.seed, tree as u64)));
        (0..self.units).for_each(|_| counts[random.below(self.units)] += 1);
        match &self.groups {
            Some(groups) => (groups.iter().map(|&group| counts[group as usize]).collect(), random),
            None => (counts, random),
        }
    }
}
