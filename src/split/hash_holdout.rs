use std::fmt::{Display, Write};

use xxhash_rust::xxh3::xxh3_64;

use super::checks::{check_fraction, refuse_times};
use super::predefined::values_by_id;
use super::{CrossValidator, Folds, Split, Splitter};
use crate::data::{Structure, most_rows, read_at_most};
use crate::error::{DataError, Result};
use crate::numeric::random::{DEFAULT_SEED, derive_seed};

/// Holds out rows by a hash of their keys, so that a row stays on its side when the data grows or is reordered.
///
/// A key's text and the seed alone decide its side. The fraction and the class shares therefore hold only on average.
/// With groups, use the group as the key: one that divides a group is refused, and so is timed data.
///
/// One list of keys can serve for a test set and then for a validation set, which gets a fresh draw of its own. If you
/// give the second cut only the keys of the remaining rows, it cannot see the first, and needs another seed.
///
/// ```
/// use heldout::{prelude::*, split::HashHoldout};
///
/// let held_out = |orders: usize| HashHoldout::new(0.2, 0..orders).split(&Structure::rows(orders));
/// let (last_month, today) = (held_out(100)?.held_out.to_vec(), held_out(150)?.held_out.to_vec());
/// assert!(today.starts_with(&last_month));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct HashHoldout {
    fraction: f64,
    hashes: Result<Vec<u64>, DataError>,
    seed: u64,
}

impl HashHoldout {
    /// Holds out about `fraction` of the keys. Give one key per row, as for [`Predefined`](super::Predefined).
    ///
    /// An iterator that does not know its length may give up to ten million.
    pub fn new(fraction: f64, keys: impl IntoIterator<Item = impl Display>) -> Self {
        // Text is the same on every platform and for every integer type, which `Hash` is not.
        let mut text = String::new();
        let hash = |key| {
            text.clear();
            write!(text, "{key}").expect("writing to a string cannot fail");
            xxh3_64(text.as_bytes())
        };
        let keys = keys.into_iter();
        let hashes = read_at_most(most_rows(&keys), "keys", keys, |keys| keys.map(hash).collect());
        Self { fraction, hashes, seed: DEFAULT_SEED }
    }

    /// Sets the seed of the hash.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Splitter for HashHoldout {
    fn split(&self, rows: &Structure) -> Result<Split> {
        refuse_times(rows, "HashHoldout", "Holdout")?;
        check_fraction(self.fraction)?;
        let all = self.hashes.as_ref().map_err(Clone::clone)?;
        let own = values_by_id("keys", all, rows)?;
        let threshold = (self.fraction * u64::MAX as f64) as u64;
        let is_used_up = own.as_ref().is_some_and(|own| was_cut_by(self.seed, all, own));
        let seed = if is_used_up { derive_seed(self.seed, 0) } else { self.seed };
        let hashes = own.as_ref().unwrap_or(all);
        let held: Vec<bool> = hashes.iter().map(|&hash| derive_seed(seed, hash) < threshold).collect();
        let split = Split::of_flags(&held);
        split.verify(rows).map(|()| split)
    }
}

/// Whether the `remaining` hashes are what a holdout with this seed left of `all`.
///
/// Such a holdout took every low draw, so the same seed would now hold out too few rows, or none.
fn was_cut_by(seed: u64, all: &[u64], remaining: &[u64]) -> bool {
    let draw = |hash: &u64| derive_seed(seed, *hash);
    let lowest = remaining.iter().map(draw).min().unwrap_or(0);
    let below = all.iter().filter(|hash| draw(hash) < lowest).count();
    below > 0 && below + remaining.len() == all.len()
}

impl CrossValidator for HashHoldout {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        self.split(rows).map(Split::into_folds)
    }
}
