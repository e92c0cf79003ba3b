use super::{CrossValidator, Fold, Folds, Split, Splitter};
use crate::data::Structure;
use crate::error::{Result, SplitError};
use crate::random::{DEFAULT_SEED, Random};

/// Holds out a share of the rows.
#[derive(Debug, Clone)]
pub struct Holdout {
    fraction: f64,
    seed: u64,
}

impl Holdout {
    /// Holds out `fraction` of the rows.
    pub fn fraction(fraction: f64) -> Self {
        Self { fraction, seed: DEFAULT_SEED }
    }

    /// Sets the seed of the draw.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Splitter for Holdout {
    fn split(&self, rows: &Structure) -> Result<Split> {
        if !(self.fraction > 0.0 && self.fraction < 1.0) {
            return Err(SplitError::InvalidFraction { fraction: self.fraction }.into());
        }
        let count = (self.fraction * rows.len() as f64).round() as usize;
        let mut held: Vec<bool> = (0..rows.len()).map(|row| row < count).collect();
        Random::new(self.seed).shuffle(&mut held);
        let side = |wanted: bool| (0..rows.len()).filter(|&row| held[row] == wanted).collect();
        Ok(Split { kept: side(false), held_out: side(true) })
    }
}

impl CrossValidator for Holdout {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        let Split { kept, held_out } = self.split(rows)?;
        Ok(Folds::from_fn(1, move |_| Fold { training: kept.clone(), validation: held_out.clone() }))
    }
}
