//! A constant for each of many folds: the sums of all rows, less those of the fold.

use super::{Constant, FittedConstant};
use crate::data::{RowSet, Rows, Targets, Task};
use crate::model::built_in::fits;
use crate::model::{Fits, FoldContext, Setup, Shortcut};
use crate::numeric::weights::weight_of;

/// Up to this many folds, refitting costs next to nothing.
const FEW_FOLDS: usize = 32;

/// A fold that leaves less than this share of a sum has cancelled too many digits, and is fitted plainly.
const LEAST_LEFT: f64 = 1e-3;

/// Sums of terms that are not negative, so that cancellation shows: the weight, then the weight of each class or,
/// for numbers, how far the targets lie above and below `origin`.
struct Totals<'a, T> {
    rows: &'a Rows<T>,
    origin: f64,
    sums: Vec<f64>,
}

pub(super) fn prepare<'a, T: Task>(_: &'a [Constant], setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
    setup.folds.partitions().filter(|_| setup.folds.len() > FEW_FOLDS)?;
    let totals = Totals { rows: setup.rows, origin: FittedConstant::of(setup.rows).ok()?.prediction, sums: Vec::new() };
    Some(Box::new(Totals { sums: totals.sums_of(&RowSet::all(setup.rows.len())), ..totals }))
}

impl<T: Task> Totals<'_, T> {
    fn sums_of(&self, positions: &RowSet) -> Vec<f64> {
        let (targets, weights) = (T::targets(self.rows.y()), self.rows.weights());
        let mut sums = vec![0.0; 1 + self.rows.schema().classes().len().max(2)];
        positions.for_each(|row| {
            let (slot, size) = match targets {
                Targets::Values(y) => (usize::from(y[row] < self.origin), (y[row] - self.origin).abs()),
                Targets::Classes(codes) => (codes[row] as usize, 1.0),
            };
            let weight = weight_of(weights, row);
            sums[0] += weight;
            sums[1 + slot] += weight * size;
        });
        sums
    }
}

impl<T: Task> Shortcut<T> for Totals<'_, T> {
    fn fit<'a>(&'a self, fold: &'a FoldContext<T>, members: &[usize]) -> Option<Box<dyn Fits<T> + 'a>> {
        let held = self.sums_of(fold.validation.positions());
        let left =
            |(all, held): (&f64, &f64)| Some(all - held).filter(|left| *left >= LEAST_LEFT * all && all.is_finite());
        let sums: Vec<f64> = self.sums.iter().zip(&held).map(left).collect::<Option<_>>()?;
        let fitted = match self.rows.schema().classes().len() {
            0 => FittedConstant { prediction: self.origin + (sums[1] - sums[2]) / sums[0], shares: Vec::new() },
            classes => FittedConstant::of_classes(sums[1..=classes].to_vec(), sums[0]),
        };
        Some(fits::<T, Constant>(vec![Ok(fitted); members.len()]))
    }
}
