//! The user's own ids of groups, kept so that two datasets can tell which groups they share.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::number_keys;
use crate::numeric::order::code_bound;

/// A hash of each id, with the number of its group. Groups that were merged have several ids.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct GroupIds(Arc<[(u64, u32)]>);

impl GroupIds {
    /// Each row's group number, in order of first appearance, and the ids behind the numbers.
    pub fn number<G: Hash + Eq>(ids: impl Iterator<Item = G>) -> (Vec<u32>, Self) {
        let (groups, numbers) = number_keys(ids);
        let mut hashes = vec![(0, 0); numbers.len()];
        for (id, number) in numbers {
            let mut hasher = IdHasher::default();
            id.hash(&mut hasher);
            hashes[number as usize] = (hasher.finish(), number);
        }
        (groups, Self(hashes.into()))
    }

    /// Whether the user gave any ids.
    pub fn are_declared(&self) -> bool {
        !self.0.is_empty()
    }

    /// The ids after each row has moved from its group in `old` to that in `new`. Groups with no row are left out.
    pub fn renumbered(&self, old: &[u32], new: &[u32]) -> Self {
        let moved: HashMap<u32, u32> = old.iter().copied().zip(new.iter().copied()).collect();
        Self(self.0.iter().filter_map(|(id, group)| Some((*id, *moved.get(group)?))).collect())
    }

    /// Numbers `groups` so that they can stand beside `others`: a shared id has their number, and the rest have new ones.
    ///
    /// Returns the ids of both together too.
    pub fn number_beside(&self, groups: &[u32], other_ids: &Self, others: &[u32]) -> (Vec<u32>, Self) {
        if self.are_declared() && self == other_ids {
            return (groups.to_vec(), self.clone());
        }
        let other_ids = other_ids.renumbered(others, others);
        let known: HashMap<u64, u32> = other_ids.0.iter().copied().collect();
        let shared: HashMap<u32, u32> = self.0.iter().filter_map(|(id, own)| Some((*own, *known.get(id)?))).collect();
        let first_free = code_bound(others) as u32;
        let numbers: Vec<u32> = groups.iter().map(|own| shared.get(own).copied().unwrap_or(first_free + own)).collect();
        let own_ids = self.renumbered(groups, &numbers);
        let new_ids = own_ids.0.iter().filter(|(id, _)| !known.contains_key(id));
        (numbers, Self(other_ids.0.iter().chain(new_ids).copied().collect()))
    }
}

/// Hashes an id by its value, whatever its type: `7_u8`, `7_i64` and `"7"` are alike.
#[derive(Default)]
struct IdHasher {
    hash: u64,
    is_after_text: bool,
}

impl IdHasher {
    fn integer(&mut self, value: i128) {
        *self = Self { hash: xxh3_64_with_seed(&value.to_le_bytes(), !self.hash), is_after_text: false };
    }
}

macro_rules! write_integers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, value: $type) {
            self.integer(value as i128);
        }
    )*};
}

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        let number = str::from_utf8(bytes).ok().and_then(|text| text.parse::<i128>().ok());
        match number.filter(|number| number.to_string().as_bytes() == bytes) {
            Some(number) => self.integer(number),
            None => self.hash = xxh3_64_with_seed(bytes, self.hash),
        }
        self.is_after_text = true;
    }

    fn write_u8(&mut self, value: u8) {
        // `str` ends its bytes with 0xff, which is no part of the id.
        if !(std::mem::take(&mut self.is_after_text) && value == 0xff) {
            self.integer(value.into());
        }
    }

    write_integers!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_usize: usize);
    write_integers!(write_i8: i8, write_i16: i16, write_i32: i32, write_i64: i64, write_isize: isize);

    fn finish(&self) -> u64 {
        self.hash
    }
}
