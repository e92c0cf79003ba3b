//! What the files that we write share: stable hashes, exact numbers, and records that show when they are damaged.

#[cfg(feature = "serde")]
mod check;
#[cfg(feature = "serde")]
mod columns;
#[cfg(feature = "serde")]
mod digest;
#[cfg(feature = "serde")]
mod line;
#[cfg(feature = "serde")]
mod number;
#[cfg(feature = "serde")]
mod own_state;
mod save;

#[cfg(feature = "serde")]
pub(crate) use check::{Loaded, check_count, check_position, check_target, invalid, require};
#[cfg(feature = "serde")]
pub(crate) use columns::StoredColumns;
#[cfg(feature = "serde")]
pub(crate) use digest::Digest;
#[cfg(feature = "serde")]
pub(crate) use line::{decode_line, encode_line, verified_json};
#[cfg(feature = "serde")]
pub(crate) use number::{Number, Numbers};
#[cfg(feature = "serde")]
pub use own_state::State;
#[cfg(feature = "serde")]
pub(crate) use own_state::StoredState;
pub(crate) use save::Save;
#[cfg(feature = "serde")]
pub(crate) use save::{SavedPart, Tag};
