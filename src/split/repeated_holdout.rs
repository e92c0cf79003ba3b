use super::checks::{MOST_REPEATS, check_repeats, refuse_times};
use super::{CrossValidator, Folds, Holdout};
use crate::data::Structure;
use crate::error::{Result, SplitError};
use crate::numeric::random::derive_seed;
use crate::text::counted;

/// Validates on independent random holdouts (Monte Carlo cross-validation). Made by [`Holdout::repeats`].
///
/// A row may be validated several times, or never. There may be up to a million repeats.
#[derive(Debug, Clone)]
#[doc(alias("ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit", "mc_cv"))]
pub struct RepeatedHoldout {
    holdout: Holdout,
    repeats: usize,
}

impl Holdout {
    /// Cross-validates on `repeats` independent draws.
    pub fn repeats(self, repeats: usize) -> RepeatedHoldout {
        RepeatedHoldout { holdout: self, repeats }
    }
}

impl CrossValidator for RepeatedHoldout {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        refuse_times(rows, "RepeatedHoldout", "TimeWindows")?;
        if self.holdout.needs_times() {
            return Err(SplitError::CannotRepeatInTime.into());
        }
        check_repeats(self.repeats, MOST_REPEATS)?;
        let (urn, seed) = (self.holdout.urn(rows)?, self.holdout.seed);
        let whole = if urn.groups.is_some() { " of whole groups" } else { "" };
        let name = counted(self.repeats, &format!("{}random holdout", urn.strata.adjective())) + whole;
        Ok(Folds::from_fn(self.repeats, move |draw| urn.draw(derive_seed(seed, draw as u64)).into_fold()).named(name))
    }
}
