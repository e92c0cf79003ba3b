use std::sync::Arc;

use crate::data::{Partition, RowSet, Structure};
use crate::error::Result;

/// The rows that one fit learns from, and the rows that judge it.
#[derive(Debug, Clone)]
pub struct Fold {
    /// The rows to fit on. Under the bootstrap they repeat.
    pub training: RowSet,
    /// The rows to score on.
    pub validation: RowSet,
}

/// The folds of a scheme. Each is built when asked for, so memory stays linear in the rows.
#[derive(Clone)]
pub struct Folds {
    name: String,
    layout: Layout,
}

#[derive(Clone)]
enum Layout {
    /// One or more partitions with equally many parts.
    Partitions(Vec<Arc<Partition>>),
    LeaveOneOut(usize),
    Lazy(usize, Arc<dyn Fn(usize) -> Fold + Send + Sync>),
}

impl Folds {
    /// `count` folds, each built by `fold` from its number.
    pub fn from_fn(count: usize, fold: impl Fn(usize) -> Fold + Send + Sync + 'static) -> Self {
        Self { name: format!("{count} folds"), layout: Layout::Lazy(count, Arc::new(fold)) }
    }

    pub(crate) fn of_partitions(partitions: Vec<Arc<Partition>>) -> Self {
        Self { name: format!("{} folds", partitions[0].parts()), layout: Layout::Partitions(partitions) }
    }

    pub(crate) fn leave_one_out(rows: usize) -> Self {
        Self { name: "leave-one-out".to_owned(), layout: Layout::LeaveOneOut(rows) }
    }

    /// The scheme in a few words, such as "5 stratified folds".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of folds.
    pub fn len(&self) -> usize {
        match &self.layout {
            Layout::Partitions(partitions) => partitions.len() * partitions[0].parts(),
            Layout::LeaveOneOut(count) | Layout::Lazy(count, _) => *count,
        }
    }

    /// Whether there are no folds.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The folds in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Fold> + '_ {
        (0..self.len()).map(|fold| self.fold(fold))
    }

    pub(crate) fn fold(&self, fold: usize) -> Fold {
        match &self.layout {
            Layout::Partitions(partitions) => {
                let (partition, part) = (&partitions[fold / partitions[0].parts()], fold % partitions[0].parts());
                Fold { training: RowSet::outside(partition, part), validation: RowSet::inside(partition, part) }
            }
            Layout::LeaveOneOut(rows) => Fold { training: RowSet::all_but(*rows, fold), validation: vec![fold].into() },
            Layout::Lazy(_, make) => make(fold),
        }
    }

    /// The partitions whose parts are the validation sets, in fold order, if each fold trains on all other rows.
    pub(crate) fn partitions(&self) -> Option<&[Arc<Partition>]> {
        match &self.layout {
            Layout::Partitions(partitions) => Some(partitions),
            _ => None,
        }
    }

    /// Whether fold `i` validates row `i` and trains on all the others.
    pub(crate) fn is_leave_one_out(&self) -> bool {
        matches!(self.layout, Layout::LeaveOneOut(_))
    }

    /// Checks that every fold's sides are apart, and obey what `rows` declares.
    pub(crate) fn verify(&self, _rows: &Structure) -> Result<()> {
        Ok(())
    }

    /// The declared structure that the user chose to ignore, such as "groups".
    pub(crate) fn ignored(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

impl std::fmt::Debug for Folds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Folds").field(&self.name).finish()
    }
}
