use std::sync::Arc;

use super::checks::{check_leave_one_out, check_size};
use super::ignored::Ignored;
use super::verify::{check_fold, check_partition};
use crate::data::{Partition, RowSet, Structure, count_codes, listed};
use crate::error::{DataError, Result, SplitError};
use crate::text::counted;

/// The rows that one fit learns from, and the rows that judge it.
#[derive(Debug, Clone)]
pub struct Fold {
    /// The rows to fit on. Under the bootstrap they repeat.
    pub training: RowSet,
    /// The rows to score on.
    pub validation: RowSet,
}

/// The folds of a scheme. Each is built when asked for, so memory stays linear in the rows.
///
/// Make them with [`from_fn`](Self::from_fn), or collect them from [`Fold`]s.
#[derive(Clone)]
pub struct Folds {
    name: String,
    layout: Layout,
    pub(super) ignored: Ignored,
    /// Why the folds could not be collected.
    refusal: Option<DataError>,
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
        Self::new(counted(count, "fold"), Layout::Lazy(count, Arc::new(fold)))
    }

    pub(crate) fn of_partitions(partitions: Vec<Arc<Partition>>) -> Self {
        Self::new(counted(partitions[0].parts(), "fold"), Layout::Partitions(partitions))
    }

    pub(crate) fn leave_one_out(rows: usize) -> Self {
        Self::new("leave-one-out".to_owned(), Layout::LeaveOneOut(rows))
    }

    fn new(name: String, layout: Layout) -> Self {
        Self { name, layout, ignored: Ignored::default(), refusal: None }
    }

    /// Sets the words that reports use for the scheme.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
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

    /// Calls `visit` with each fold, each row that it validates, and whether it trains on a row with the same code.
    ///
    /// There is a code below `bound` for each row.
    pub(crate) fn for_each_validated(&self, codes: &[u32], bound: usize, mut visit: impl FnMut(usize, usize, bool)) {
        let trains_on_the_rest = !matches!(self.layout, Layout::Lazy(..));
        let mut in_training = count_codes(codes, bound);
        for (number, Fold { training, validation }) in self.iter().enumerate() {
            // Counting down from all rows spares a pass over each training set, which would be quadratic.
            if trains_on_the_rest {
                validation.for_each(|row| in_training[codes[row] as usize] -= 1);
            } else {
                in_training.fill(0);
                training.for_each(|row| in_training[codes[row] as usize] += 1);
            }
            validation.for_each(|row| visit(number, row, in_training[codes[row] as usize] > 0));
            validation.for_each(|row| in_training[codes[row] as usize] += 1);
        }
    }

    /// Checks that every fold's sides are apart and obey what `rows` declares. A selector does this itself.
    ///
    /// # Errors
    /// If there are no folds, or one has a [`Flaw`](crate::error::Flaw).
    pub fn verify(&self, rows: &Structure) -> Result<()> {
        check_size(rows.len())?;
        self.refusal.clone().map_or(Ok(()), Err)?;
        if self.is_empty() {
            return Err(SplitError::TooFewFolds { folds: 0, least: 1 }.into());
        }
        let rows = self.obeyed(rows);
        match &self.layout {
            Layout::Partitions(partitions) => (partitions.iter().enumerate())
                .try_for_each(|(repeat, partition)| check_partition(partition, repeat * partition.parts(), &rows)),
            Layout::LeaveOneOut(count) => {
                DataError::check_rows("folds", *count, rows.len())?;
                Ok(check_leave_one_out(&rows)?)
            }
            Layout::Lazy(..) => self.iter().enumerate().try_for_each(|(number, fold)| {
                check_fold(&fold.training, &fold.validation, &rows).map_err(|flaw| flaw.at(Some(number)))
            }),
        }
    }

    /// `rows` without the structure that these folds ignore.
    pub(crate) fn obeyed(&self, rows: &Structure) -> Structure {
        self.ignored.strip(rows)
    }

    /// The declared structure that the user chose to ignore: any of "groups", "times" and "classes".
    pub fn ignored(&self) -> Vec<&'static str> {
        self.ignored.names()
    }
}

impl FromIterator<Fold> for Folds {
    fn from_iter<I: IntoIterator<Item = Fold>>(folds: I) -> Self {
        match listed("folds", folds) {
            Ok(folds) => Self::from_fn(folds.len(), move |fold| folds[fold].clone()),
            Err(refusal) => Self { refusal: Some(refusal), ..Self::from_iter(Vec::new()) },
        }
    }
}

impl std::fmt::Debug for Folds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Folds").field(&self.name).finish()
    }
}
