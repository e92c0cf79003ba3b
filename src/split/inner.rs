use super::{Holdout, Split, Splitter};
use crate::data::{Rows, Task};
use crate::error::Result;

impl<T: Task> Rows<T> {
    /// Cuts these rows into (training, validation), for a model that stops early or tunes itself.
    ///
    /// It is a [`Holdout`] of `fraction`, drawn from [`seed`](Self::seed), so it obeys classes, groups and times.
    /// Bootstrap copies of one row stay on one side.
    ///
    /// # Errors
    /// If `fraction` is not between 0 and 1, or there are not two rows, groups or times to put on the two sides.
    pub fn inner_split(&self, fraction: f64) -> Result<(Self, Self)> {
        let Split { kept, held_out, .. } = Holdout::fraction(fraction).seed(self.seed()).split(&self.structure())?;
        Ok((self.subset(&kept), self.subset(&held_out)))
    }
}
