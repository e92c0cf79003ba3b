//! The trait implementations of a wrapper that changes only the rows that a model is fitted on.

/// Implements `Model` and `Family` for a wrapper whose field `$inner` holds the model or family.
///
/// The wrapper provides `mark(&self, Description) -> Description` and
/// `training_rows(&self, &Rows<$task>) -> Result<Rows<$task>>`. The model inside is not offered for pooling, since
/// a pool would read the unchanged rows.
macro_rules! forward_with_other_rows {
    ($wrapper:ident.$inner:tt for $task:ty $(where $generic:ident: Task)?) => {
        const _: () = {
            use $crate::data::{Inputs, Rows};
            use $crate::error::Result;
            use $crate::metric::Predictions;
            use $crate::description::Description;
            use $crate::model::{Family, Model, Proposer};

            impl<$($generic: Task,)? M: Model<$task>> Model<$task> for $wrapper<M> {
                type Fitted = M::Fitted;

                fn describe(&self) -> Description {
                    self.mark(self.$inner.describe())
                }

                fn fit(&self, rows: &Rows<$task>) -> Result<M::Fitted> {
                    let rows = self.training_rows(rows)?;
                    self.describe().check_weights(&rows)?;
                    self.$inner.fit(&rows)
                }
            }

            impl<$($generic: Task,)? F: Family<$task>> Family<$task> for $wrapper<F> {
                type Fitted = F::Fitted;

                fn size(&self) -> usize {
                    self.$inner.size()
                }

                fn describe_member(&self, member: usize) -> Description {
                    self.mark(self.$inner.describe_member(member))
                }

                fn fit_members(&self, rows: &Rows<$task>, members: &[usize]) -> Result<Vec<Result<F::Fitted>>> {
                    let rows = self.training_rows(rows)?;
                    members.iter().try_for_each(|&member| self.describe_member(member).check_weights(&rows))?;
                    self.$inner.fit_members(&rows, members)
                }

                fn predict_members(
                    &self,
                    fitted: &[&F::Fitted],
                    inputs: &Inputs<'_>,
                ) -> Result<Vec<Result<Predictions<$task>>>> {
                    self.$inner.predict_members(fitted, inputs)
                }

                fn proposer(&self) -> Option<Box<dyn Proposer>> {
                    self.$inner.proposer()
                }

                fn shares_work(&self) -> bool {
                    self.$inner.shares_work()
                }
            }
        };
    };
}

pub(super) use forward_with_other_rows;
