use std::sync::Arc;

use super::checks::{MOST_REPEATS, check_repeats, check_size, refuse_times};
use super::groups::Groups;
use super::strata::Strata;
use super::{CrossValidator, Folds};
use crate::data::{Partition, Structure};
use crate::error::{Result, SplitError};
use crate::numeric::random::{DEFAULT_SEED, Random};

/// Each repeat stores a fold number per row, and all repeats together at most this many.
const MOST_FOLD_NUMBERS: usize = 1 << 30;

/// Divides the rows at random into folds, and validates on each in turn.
///
/// Classes are stratified and groups stay whole, as the data declares. Without groups, fold sizes differ by at most one
/// row, and so do the folds' counts of each class. With groups, both are balanced by a greedy search, which may miss
/// the best balance. Timed data is refused: use [`TimeWindows`](super::TimeWindows).
///
/// ```
/// use heldout::prelude::*;
///
/// let rows = Structure::rows(12).with_classes("aaaabbbbcccc".chars())?;
/// let folds = KFold::new(4).repeats(2).seed(7).folds(&rows)?;
/// assert_eq!((folds.len(), folds.name()), (8, "4 stratified folds, repeated 2 times"));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("StratifiedKFold", "GroupKFold", "StratifiedGroupKFold", "RepeatedKFold", "vfold_cv"))]
pub struct KFold {
    folds: usize,
    repeats: usize,
    seed: u64,
}

impl KFold {
    /// `folds` folds: at least 2, and no more than there are rows or groups.
    pub fn new(folds: usize) -> Self {
        Self { folds, repeats: 1, seed: DEFAULT_SEED }
    }

    /// Divides the rows `repeats` times over, each time afresh. Repeats × rows may be at most 2³⁰.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Sets the seed of the shuffle.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl CrossValidator for KFold {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        let Self { folds, repeats, seed } = *self;
        refuse_times(rows, "KFold", "TimeWindows")?;
        check_size(rows.len())?;
        if folds < 2 {
            return Err(SplitError::TooFewFolds { folds, least: 2 }.into());
        }
        check_repeats(repeats, (MOST_FOLD_NUMBERS / rows.len().max(1)).clamp(1, MOST_REPEATS))?;
        let strata = Strata::of(rows);
        let groups = rows.binding_groups().map(|of_row| (of_row, Groups::of(of_row, &strata)));
        let (available, units) = groups.as_ref().map_or((rows.len(), "rows"), |(_, all)| (all.present.len(), "groups"));
        if folds > available {
            return Err(SplitError::TooManyFolds { folds, available, units }.into());
        }

        let mut random = Random::new(seed);
        let partition = |_| {
            let fold_of_row = match &groups {
                Some((of_row, groups)) => {
                    let fold_of_group = groups.share_out(folds, &strata, &mut random);
                    of_row.iter().map(|&group| fold_of_group[group as usize]).collect()
                }
                None => deal_rows(folds, &strata, &mut random),
            };
            Arc::new(Partition::new(fold_of_row, folds))
        };
        let whole = if groups.is_some() { " of whole groups" } else { "" };
        let repeated = if repeats > 1 { format!(", repeated {repeats} times") } else { String::new() };
        let name = format!("{folds} {}folds{whole}{repeated}", strata.adjective());
        Ok(Folds::of_partitions((0..repeats).map(partition).collect()).named(name))
    }
}

/// Each stratum carries on the count where the last stopped, which keeps the folds' totals level too.
fn deal_rows(folds: usize, strata: &Strata, random: &mut Random) -> Vec<u32> {
    let mut numbers = (0..folds as u32).cycle();
    strata.deal(random, |_, cards, random| {
        cards.iter_mut().zip(&mut numbers).for_each(|(card, fold)| *card = fold);
        random.shuffle(cards);
    })
}
