//! Counting the rows that a test set shares with an earlier one, whose columns may differ.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::content::{Content, HashedColumn, row_hashes};
use super::record::Record;
use crate::test_set::Opening;

/// `earlier` as an opening, if it had rows of `now`.
pub(super) fn with(now: &Content, earlier: Record) -> Option<Opening> {
    let (pairs, sampled) = (pair_columns(now, &earlier.columns), earlier.columns.first()?.cells.len());
    let mut unmatched: HashMap<u64, usize> = HashMap::default();
    for hash in row_hashes(sampled, pairs.iter().map(|&(_, old)| &earlier.columns[old])) {
        *unmatched.entry(hash).or_default() += 1;
    }
    // Honest data repeats rows, so each earlier row accounts for one row only.
    let take = |hash: &&u64| unmatched.get_mut(hash).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    let found = hashes_now(now, &pairs).iter().filter(take).count();
    let Record { winner, time, rows, .. } = earlier;
    (found > 0 && !pairs.is_empty()).then(|| {
        let shared_rows = (found.saturating_mul(rows) / sampled).min(now.rows);
        Opening { winner, time, rows, shared_rows, is_estimate: sampled < rows }
    })
}

fn hashes_now(now: &Content, pairs: &[(usize, usize)]) -> Vec<u64> {
    row_hashes(now.rows, pairs.iter().map(|&(new, _)| &now.columns[new]))
}

/// The columns to compare rows on, as positions (now, earlier).
///
/// Columns that hold the same values are the same, whatever they are called. If enough of them do, the data is the
/// same, and the other columns were changed. If not, the data has other rows, and names are all there is to go by.
fn pair_columns(now: &Content, earlier: &[HashedColumn]) -> Vec<(usize, usize)> {
    let mut pairing = Pairing { now: &now.columns, earlier, pairs: Vec::new() };
    pairing.add(|column| (column.data_sum, &column.name));
    pairing.add(|column| column.data_sum);
    pairing.add(|column| (column.test_sum, &column.name));
    pairing.add(|column| column.test_sum);
    let varies = |&&(new, _): &&(usize, usize)| now.columns[new].cells.windows(2).any(|pair| pair[0] != pair[1]);
    let are_most = |count: usize| 2 * count > now.columns.len().min(earlier.len());
    let tell_rows_apart = || 2 * HashSet::from_iter(hashes_now(now, &pairing.pairs)).len() > now.rows.max(2);
    if !are_most(pairing.pairs.iter().filter(varies).count()) && !tell_rows_apart() {
        let by_values = pairing.pairs.len();
        pairing.add(|column| &column.name);
        // Unrelated data shares a name or two, if only the target's.
        if !are_most(pairing.pairs.len()) {
            pairing.pairs.truncate(by_values);
        }
    }
    pairing.pairs
}

struct Pairing<'a> {
    now: &'a [HashedColumn],
    earlier: &'a [HashedColumn],
    pairs: Vec<(usize, usize)>,
}

impl<'a> Pairing<'a> {
    /// Pairs the unpaired columns whose key occurs once on each side.
    fn add<K: Hash + Eq>(&mut self, key: impl Fn(&'a HashedColumn) -> K) {
        let (paired_now, paired_earlier): (HashSet<usize>, HashSet<usize>) = self.pairs.iter().copied().unzip();
        let sole = |columns: &'a [HashedColumn], paired: HashSet<usize>| {
            let mut positions: HashMap<K, Option<usize>> = HashMap::default();
            for (position, column) in columns.iter().enumerate().filter(|(position, _)| !paired.contains(position)) {
                positions.entry(key(column)).and_modify(|sole| *sole = None).or_insert(Some(position));
            }
            positions
        };
        let (now, earlier) = (sole(self.now, paired_now), sole(self.earlier, paired_earlier));
        self.pairs.extend(now.iter().filter_map(|(key, &new)| Some((new?, (*earlier.get(key)?)?))));
    }
}
