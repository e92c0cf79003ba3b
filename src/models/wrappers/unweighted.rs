use super::forward::forward_with_other_rows;
use crate::data::{Rows, Task};
use crate::description::{Description, WeightUse};
use crate::error::Result;

/// Fits a model or family without the weights of its rows. Scores still use them, and the report says so.
#[derive(Debug, Clone)]
pub struct Unweighted<M>(pub M);

impl<M> Unweighted<M> {
    fn mark(&self, description: Description) -> Description {
        Description {
            weights: WeightUse::IgnoredOnPurpose,
            ..description.wrapped_in(Description::built_in("Unweighted").with("weighted", false))
        }
    }

    fn training_rows<T: Task>(&self, rows: &Rows<T>) -> Result<Rows<T>> {
        Ok(rows.with_weights(None))
    }
}

forward_with_other_rows!(Unweighted.0 for T where T: Task);
