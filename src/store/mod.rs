//! What the journal and the ledger share: stable hashes, and records that show when they are damaged.

mod digest;
mod line;

pub(crate) use digest::Digest;
pub(crate) use line::{decode_line, encode_line};
