use super::{Description, Family, Model, WeightUse};
use crate::data::{Inputs, Rows, Task};
use crate::error::Result;
use crate::metric::Predictions;

/// Fits a model or family without the weights of its rows. Scores still use them, and the report says so.
#[derive(Debug, Clone)]
pub struct Unweighted<M>(pub M);

fn marked(description: Description) -> Description {
    Description { weights: WeightUse::IgnoredOnPurpose, ..description.with("weighted", false) }
}

impl<T: Task, M: Model<T>> Model<T> for Unweighted<M> {
    type Fitted = M::Fitted;

    fn describe(&self) -> Description {
        marked(self.0.describe())
    }

    fn fit(&self, rows: &Rows<T>) -> Result<M::Fitted> {
        self.0.fit(&rows.with_weights(None))
    }
}

impl<T: Task, F: Family<T>> Family<T> for Unweighted<F> {
    type Fitted = F::Fitted;

    fn size(&self) -> usize {
        self.0.size()
    }

    fn describe_member(&self, member: usize) -> Description {
        marked(self.0.describe_member(member))
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<F::Fitted>>> {
        self.0.fit_members(&rows.with_weights(None), members)
    }

    fn predict_members(&self, fitted: &[&F::Fitted], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        self.0.predict_members(fitted, inputs)
    }

    fn shares_work(&self) -> bool {
        self.0.shares_work()
    }
}
