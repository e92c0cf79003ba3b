use std::panic::RefUnwindSafe;

use super::{Reading, Schema, Table};
use crate::error::Result;

/// The cells that a dataset was read from. Sealed as a test set, it is read from them again as the training data was.
pub(crate) trait Origin: Send + Sync + RefUnwindSafe {
    /// `own`, the table that came from these cells, with all that `reading` covers read for `schema`.
    fn read_again(&self, own: &Table, schema: &Schema, reading: &Reading) -> Result<Table>;
}
