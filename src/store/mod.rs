//! What the files that we write share: stable hashes, exact numbers, and records that show when they are damaged.

mod check;
mod columns;
mod digest;
mod line;
mod number;

pub(crate) use check::{Loaded, check_count, check_position, check_target, invalid, require};
pub(crate) use columns::StoredColumns;
pub(crate) use digest::Digest;
pub(crate) use line::{decode_line, encode_line, verified_json};
pub(crate) use number::{Number, Numbers};
