//! The classes or quantile bins whose shares a random split keeps.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::data::{Structure, TargetColumn, count_codes};
use crate::numeric::random::Random;
use crate::numeric::{parallel, sum};

#[derive(Debug)]
pub(crate) struct Strata {
    /// `None` when all rows are one stratum.
    of_row: Option<Arc<Vec<u32>>>,
    /// The rows in each stratum. Some may have none.
    pub sizes: Vec<usize>,
}

impl Strata {
    pub fn of(rows: &Structure) -> Self {
        let (codes, count) = match (&rows.targets, rows.quantiles) {
            (TargetColumn::Classes(codes), _) => (codes.clone(), rows.class_names.len()),
            (TargetColumn::Values(values), Some(bins)) if !values.is_empty() => {
                (Arc::new(quantile_bins(values, bins)), bins)
            }
            _ => return Self::single(rows.len()),
        };
        Self { sizes: count_codes(&codes, count), of_row: Some(codes) }
    }

    pub fn single(rows: usize) -> Self {
        Self { of_row: None, sizes: vec![rows] }
    }

    pub fn of_row(&self) -> Option<&[u32]> {
        self.of_row.as_deref().map(Vec::as_slice)
    }

    /// "stratified " or nothing, for a scheme's name.
    pub fn adjective(&self) -> &'static str {
        if self.of_row.is_some() { "stratified " } else { "" }
    }

    /// The strata in a random order.
    pub fn shuffled(&self, random: &mut Random) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.sizes.len()).collect();
        random.shuffle(&mut order);
        order
    }

    /// `count` different rows, in order. Each stratum has its share to within two rows, spread evenly over its rows.
    pub fn sample(&self, count: usize, random: &mut Random) -> Vec<usize> {
        let places = random.spread_sample(count, self.sizes.iter().sum());
        let Some(strata) = self.of_row() else { return places };
        let mut by_stratum = Vec::from_iter(0..strata.len());
        by_stratum.sort_by_key(|&row| strata[row]);
        let mut sample = Vec::from_iter(places.into_iter().map(|place| by_stratum[place]));
        sample.sort_unstable();
        sample
    }

    /// A value, or "card", for each row. `pile` writes the cards of one stratum, and that stratum's rows take them in turn.
    ///
    /// The strata come to `pile` in a random order.
    pub fn deal<V: Copy + Default>(
        &self,
        random: &mut Random,
        mut pile: impl FnMut(usize, &mut [V], &mut Random),
    ) -> Vec<V> {
        let mut cards = vec![V::default(); self.sizes.iter().sum()];
        let (mut next, mut start) = (vec![0; self.sizes.len()], 0);
        for stratum in self.shuffled(random) {
            next[stratum] = start;
            start += self.sizes[stratum];
            pile(stratum, &mut cards[next[stratum]..start], random);
        }
        let Some(strata) = self.of_row() else { return cards };
        let take = |&stratum: &u32| {
            next[stratum as usize] += 1;
            cards[next[stratum as usize] - 1]
        };
        strata.iter().map(take).collect()
    }

    /// How many of `count` held-out rows come from each stratum.
    ///
    /// Each gets its exact share rounded up or down, by largest remainder. A stratum that would miss the smaller side
    /// goes first, and failing that takes one row from a large one. A stratum of one row is kept where possible.
    pub fn quotas(&self, count: usize, random: &mut Random) -> Vec<usize> {
        let (sizes, rows) = (&self.sizes, self.sizes.iter().sum::<usize>());
        let holds_fewer = count <= rows - count;
        let smaller = count.min(rows - count);
        let exact = |stratum: usize| smaller as u128 * sizes[stratum] as u128;
        let mut quotas: Vec<usize> = (0..sizes.len()).map(|stratum| (exact(stratum) / rows as u128) as usize).collect();
        let belongs = |stratum: usize| sizes[stratum] > usize::from(holds_fewer);
        let remainder = |stratum: usize| exact(stratum) % rows as u128;

        let mut order = self.shuffled(random);
        order.retain(|&stratum| remainder(stratum) > 0);
        order.sort_by_key(|&stratum| (!belongs(stratum), quotas[stratum] > 0, Reverse(remainder(stratum))));
        let (raised, passed_over) = order.split_at(smaller - quotas.iter().sum::<usize>());
        raised.iter().for_each(|&stratum| quotas[stratum] += 1);

        let missing: Vec<usize> = passed_over.iter().copied().filter(|&one| belongs(one) && quotas[one] == 0).collect();
        let mut donors: Vec<usize> = (0..sizes.len()).filter(|&stratum| quotas[stratum] > 1).collect();
        donors.sort_by_key(|&stratum| Reverse(sizes[stratum]));
        for (stratum, donor) in missing.into_iter().zip(donors) {
            quotas[stratum] += 1;
            quotas[donor] -= 1;
        }
        if holds_fewer { quotas } else { sizes.iter().zip(quotas).map(|(size, kept)| size - kept).collect() }
    }
}

/// Each value's bin among `bins` of about equal size. Equal values share a bin.
fn quantile_bins(values: &[f64], bins: usize) -> Vec<u32> {
    let mut sorted = values.to_vec();
    parallel::sort_by(&mut sorted, f64::total_cmp);
    let tops: Vec<f64> = (1..bins).map(|bin| sorted[(bin * sorted.len()).div_ceil(bins) - 1]).collect();
    sum::values(values.len(), &|rows, bins: &mut [u32]| {
        bins.iter_mut()
            .zip(&values[rows])
            .for_each(|(bin, value)| *bin = tops.partition_point(|top| top < value) as u32);
    })
}
