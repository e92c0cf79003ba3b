//! What the files that we write share: stable hashes, exact numbers, and records that show when they are damaged.

mod digest;
mod line;
mod number;
mod replace;

pub(crate) use digest::Digest;
pub(crate) use line::{decode_line, encode_line, verified_json};
pub(crate) use number::{Number, Numbers};
pub(crate) use replace::replace_file;
