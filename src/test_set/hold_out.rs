use super::TestSet;
use crate::data::{Dataset, Table, Task};
use crate::error::Result;
use crate::select::{ModelSelector, Selection};
use crate::split::{Splitter, default_splitter};

impl<T: Task, L> Dataset<T, L> {
    /// Cuts the data into development rows and a sealed test set.
    ///
    /// # Errors
    /// If the splitter cannot cut these rows, or its cut ignores their groups or times.
    #[doc(alias("train_test_split", "initial_split"))]
    pub fn hold_out(self, splitter: impl Splitter) -> Result<(Self, TestSet<T>)> {
        self.cut(&splitter)
    }

    fn cut(self, splitter: &dyn Splitter) -> Result<(Self, TestSet<T>)> {
        let split = splitter.split(self.structure())?;
        split.verify(self.structure())?;
        let table = &self.table;
        let (kept, (held_out, source)) =
            rayon::join(|| table.gather(&split.kept), || (table.gather(&split.held_out), table.source()));
        let test = TestSet::new(Table { cut_from: Some(source), ..held_out }, split.ignored());
        Ok((Self { table: Table { cut_from: Some(source), ..kept }, labels: self.labels }, test))
    }
}

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Holds out a test set, then selects on the rest: [`Dataset::hold_out`] and [`select`](Self::select) in one call.
    ///
    /// # Errors
    /// As those two.
    pub fn run<L>(&self, data: Dataset<T, L>) -> Result<(Selection<'m, T, L, K>, TestSet<T>)> {
        let (development, test) = match &self.settings.splitter {
            Some(splitter) => data.cut(&**splitter)?,
            None => data.cut(&default_splitter())?,
        };
        Ok((self.select(&development)?, test))
    }
}
