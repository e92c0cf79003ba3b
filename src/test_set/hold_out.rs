use super::TestSet;
use crate::data::{Dataset, Table, Task};
use crate::error::Result;
use crate::numeric::parallel;
use crate::select::{ModelSelector, Selection};
use crate::split::{Splitter, default_splitter};

impl<T: Task, L> Dataset<T, L> {
    /// Cuts the data into development rows and a sealed test set.
    ///
    /// # Errors
    /// If the splitter cannot cut these rows, or its cut ignores their groups or times.
    #[doc(alias("train_test_split", "initial_split"))]
    pub fn hold_out(self, splitter: impl Splitter) -> Result<(Self, TestSet<T>)> {
        self.cut(&splitter, 0)
    }

    fn cut(self, splitter: &dyn Splitter, gap: u64) -> Result<(Self, TestSet<T>)> {
        let (development, test, ignored) = cut(&self.table, splitter, gap)?;
        Ok((Self::of(development, self.labels), TestSet::new(test, ignored)))
    }
}

/// The development rows, the test rows, and the declared structure that the split ignored.
fn cut(table: &Table, splitter: &dyn Splitter, gap: u64) -> Result<(Table, Table, Vec<&'static str>)> {
    let split = splitter.split(&table.structure)?;
    split.verify(&table.structure)?;
    let split = split.leaving_gap(gap, &table.structure)?;
    let (kept, (held_out, source)) =
        parallel::join(|| table.gather(&split.kept), || (table.gather(&split.held_out), table.source()));
    let [kept, held_out] = [kept, held_out].map(|side| Table { cut_from: Some(source), ..side });
    Ok((kept, held_out, split.ignored()))
}

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Holds out a test set, then selects on the rest: [`Dataset::hold_out`] and [`select`](Self::select) in one call.
    ///
    /// A gap in time that the cross-validator leaves before its validation rows also goes before the test set.
    ///
    /// # Errors
    /// As those two.
    pub fn run<L>(&self, data: Dataset<T, L>) -> Result<(Selection<'m, T, L, K>, TestSet<T>)> {
        let (development, test) = self.cut(data)?;
        Ok((self.select(&development)?, test))
    }

    /// Does one task's share of [`run`](Self::run). It holds out the same test rows, and discards them unopened.
    ///
    /// # Errors
    /// As [`Dataset::hold_out`] and [`select_task`](Self::select_task).
    #[cfg(feature = "serde")]
    pub fn run_task<L>(&self, data: Dataset<T, L>, task: crate::select::ArrayTask) -> Result<()> {
        self.select_task(&self.cut(data)?.0, task)
    }

    fn cut<L>(&self, data: Dataset<T, L>) -> Result<(Dataset<T, L>, TestSet<T>)> {
        match self.test_split() {
            (Some(splitter), gap) => data.cut(splitter, gap),
            (None, gap) => data.cut(&default_splitter(), gap),
        }
    }
}
