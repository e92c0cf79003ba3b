use heldout::data::Task;
use heldout::prelude::*;

/// One member of a family as a model of its own, which the selector can only fit fold by fold.
pub struct Alone<F>(pub F, pub usize);

impl<T: Task, F: Family<T>> Model<T> for Alone<F> {
    type Fitted = F::Fitted;

    fn describe(&self) -> Description {
        self.0.describe_member(self.1)
    }

    fn fit(&self, rows: &Rows<T>) -> heldout::Result<F::Fitted> {
        self.0.fit_members(rows, &[self.1])?.remove(0)
    }
}

/// Every member of `family`, each [`Alone`].
pub fn one_by_one<T: Task, F: Family<T> + Clone>(family: F) -> Vec<Alone<F>> {
    (0..family.size()).map(|member| Alone(family.clone(), member)).collect()
}
