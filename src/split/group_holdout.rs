//! Chooses whole groups that add up to a number of rows, in the strata's proportions.

use super::groups::Groups;
use super::strata::Strata;
use crate::numeric::random::Random;

/// Whether each group is held out, by group number. There must be two groups, and both sides get at least one.
pub(super) fn choose_groups(groups: &Groups, strata: &Strata, count: usize, random: &mut Random) -> Vec<bool> {
    let mut order = groups.present.clone();
    random.shuffle(&mut order);
    let quotas = strata.quotas(count, random);
    let (held, of_stratum) = (vec![false; groups.sizes.len()], vec![0; quotas.len()]);
    let mut choice = Choice { groups, strata, quotas, held, of_stratum, room: count };

    choice.take(&order, |choice, group| choice.brings_new_stratum(group) && choice.spares_every_stratum(group));
    choice.take(&order, |choice, group| choice.nears_quotas(group) && choice.spares_every_stratum(group));
    choice.take(&order, Choice::spares_every_stratum);
    choice.take(&order, |_, _| true);

    // No group fits now. The smallest is added if overshooting comes closer, or if nothing is held out yet.
    let Choice { mut held, room, .. } = choice;
    order.retain(|&group| !held[group]);
    if let Some(&smallest) = order.iter().min_by_key(|&&group| groups.sizes[group]) {
        held[smallest] = room == count || order.len() > 1 && groups.sizes[smallest] < 2 * room;
    }
    held
}

struct Choice<'a> {
    groups: &'a Groups,
    strata: &'a Strata,
    quotas: Vec<usize>,
    held: Vec<bool>,
    /// The rows held out so far.
    of_stratum: Vec<usize>,
    /// The rows still to hold out.
    room: usize,
}

impl Choice<'_> {
    /// Holds out each group in turn that fits and is `wanted`.
    fn take(&mut self, order: &[usize], wanted: impl Fn(&Self, usize) -> bool) {
        for &group in order {
            if !self.held[group] && self.groups.sizes[group] <= self.room && wanted(self, group) {
                self.held[group] = true;
                self.room -= self.groups.sizes[group];
                self.groups.mix(group).for_each(|(stratum, rows)| self.of_stratum[stratum] += rows);
            }
        }
    }

    fn brings_new_stratum(&self, group: usize) -> bool {
        self.groups.mix(group).any(|(stratum, _)| self.of_stratum[stratum] == 0 && self.quotas[stratum] > 0)
    }

    /// Whether each of the group's strata would still have a row to learn from.
    fn spares_every_stratum(&self, group: usize) -> bool {
        self.groups.mix(group).all(|(stratum, rows)| self.of_stratum[stratum] + rows < self.strata.sizes[stratum])
    }

    /// Whether the group lowers Σ (held − quota)² / stratum size.
    fn nears_quotas(&self, group: usize) -> bool {
        let change = |(stratum, rows): (usize, usize)| {
            let excess = self.of_stratum[stratum] as f64 - self.quotas[stratum] as f64;
            rows as f64 * (rows as f64 + 2.0 * excess) / self.strata.sizes[stratum] as f64
        };
        self.groups.mix(group).map(change).sum::<f64>() < 0.0
    }
}
