use serde::Serialize;

use super::fields::{Fields, Typed};
use super::serializer::put;
use crate::error::Result;
use crate::read::source::Source;

/// Rows from your own structs or maps. [`Source`] has the methods that turn their fields into a dataset.
///
/// Values are read by their type, so only `None`, null, NaN and an absent field are gaps. Strings, enums and booleans
/// are categories, except strings that spell dates or amounts. A nested field is named as in `address.city` or
/// `scores.0`. A string of digits is a code, not a number. A struct's fields keep their order, and a map's are sorted.
///
/// ```
/// use heldout::prelude::*;
///
/// #[derive(serde::Serialize)]
/// struct Customer { id: u64, plan: &'static str, calls: Option<u32>, churned: bool }
///
/// let customer = |id| Customer { id, plan: ["basic", "gold"][id as usize % 2], calls: None, churned: id % 2 == 0 };
/// let customers: Vec<Customer> = (0..40).map(customer).collect();
/// let (data, _) = Records::new(&customers)?.drop(["id"]).classification("churned")?;
/// let selection = ModelSelector::new(Accuracy).candidate(Tree::new()).select(&data)?;
/// assert_eq!(selection.model().predict_records(&[customer(41)])?[0], "false");
/// # Ok::<(), heldout::Error>(())
/// ```
pub type Records = Source<Typed<OfRecords>>;

#[derive(Clone)]
pub struct OfRecords;

impl Records {
    /// Takes a row from each record.
    ///
    /// # Errors
    /// If a limit is passed. A record that has no named fields, or fails to serialise, is an error when it is used.
    pub fn new<R: Serialize>(records: &[R]) -> Result<Self> {
        let mut fields = Fields::new(records.len())?;
        for (row, record) in records.iter().enumerate() {
            fields.row = row;
            put(record, &mut fields).or_else(|error| fields.give_up_row(error))?;
        }
        Ok(fields.into_records())
    }
}
