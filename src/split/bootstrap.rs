use super::checks::{MOST_REPEATS, check_repeats, check_splittable, refuse_times};
use super::strata::Strata;
use super::{CrossValidator, Fold, Folds};
use crate::data::{Partition, Structure, positions_where};
use crate::error::{Result, SplitError};
use crate::numeric::random::{DEFAULT_SEED, Random, derive_seed};
use crate::text::counted;

/// Trains on rows drawn with replacement, and validates on those left out ("out of bag").
///
/// With groups it draws whole groups; otherwise it draws within each class. A draw that leaves nothing out is drawn
/// again. A fit sees only about 63% of the distinct rows, so scores are somewhat pessimistic. Timed data is refused.
///
/// ```
/// use heldout::{prelude::*, split::Bootstrap};
///
/// let folds = Bootstrap::new(200).folds(&Structure::rows(50))?;
/// assert!(folds.iter().all(|fold| fold.training.len() == 50 && !fold.validation.is_empty()));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Bootstrap {
    draws: usize,
    seed: u64,
}

impl Bootstrap {
    /// `draws` folds, up to a million.
    pub fn new(draws: usize) -> Self {
        Self { draws, seed: DEFAULT_SEED }
    }

    /// Sets the seed of the draws.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl CrossValidator for Bootstrap {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        refuse_times(rows, "Bootstrap", "TimeWindows")?;
        check_repeats(self.draws, MOST_REPEATS)?;
        let groups = rows.binding_groups().map(Partition::by_code);
        let (strata, units) = match &groups {
            Some(groups) => (Strata::single(groups.parts()), "groups"),
            None => (Strata::of(rows), "rows"),
        };
        check_splittable(strata.sizes.iter().sum(), units)?;
        if strata.sizes.iter().all(|&size| size < 2) {
            return Err(SplitError::NothingOutOfBag.into());
        }
        let whole = if groups.is_some() { " of whole groups" } else { "" };
        let name = counted(self.draws, &format!("{}bootstrap draw", strata.adjective())) + whole;
        let seed = self.seed;
        let fold = move |draw: usize| {
            let copies = draw_copies(&strata, &mut Random::new(derive_seed(seed, draw as u64)));
            match &groups {
                Some(groups) => {
                    fold_of(&Vec::from_iter(groups.part_of_row().iter().map(|&group| copies[group as usize])))
                }
                None => fold_of(&copies),
            }
        };
        Ok(Folds::from_fn(self.draws, fold).named(name))
    }
}

/// How often each unit is drawn. Some stratum has two units, so at least every second try leaves one out.
///
/// A byte is enough: the chance that a unit is drawn 256 times is below 1 / 256!.
fn draw_copies(strata: &Strata, random: &mut Random) -> Vec<u8> {
    loop {
        let copies = strata.deal(random, |_, cards: &mut [u8], random| {
            (0..cards.len()).for_each(|_| cards[random.below(cards.len())] += 1);
        });
        if copies.contains(&0) {
            return copies;
        }
    }
}

fn fold_of(copies: &[u8]) -> Fold {
    // Writing this many copies of every row, and overwriting the surplus, leaves almost no branch to mispredict.
    const USUAL: usize = 4;
    let total: usize = copies.iter().map(|&count| usize::from(count)).sum();
    let (mut training, mut next) = (vec![0; total + USUAL], 0);
    for (row, &count) in copies.iter().enumerate() {
        training[next..next + USUAL].fill(row);
        if usize::from(count) > USUAL {
            training[next..next + usize::from(count)].fill(row);
        }
        next += usize::from(count);
    }
    training.truncate(total);
    Fold { training: training.into(), validation: positions_where(copies, |&count| count == 0).into() }
}
