//! Fitting several trees by growing one, and many folds by sorting once.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::grow::Grower;
use super::order::{MOST_ROWS, Orders};
use super::prune::{Pruning, stops, trimmed};
use super::scan::Scanner;
use super::targets::{Impurity, Sample};
use super::{FittedTree, Tree};
use crate::data::{Inputs, RowSet, Rows, Task};
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::model::built_in::{fits, pick};
use crate::model::{AnyPredictor, Fits, FoldContext, Setup, Shortcut};
use crate::numeric::moments::power_of_two_below;
use crate::numeric::weights::weight_of;
use crate::preprocess::Chain;

/// Sorting a row costs about as much as skipping this many in a sorted column.
const SORTING_COST: usize = 16;

/// Rows whose columns are sorted.
struct Sorted<'a, T> {
    rows: &'a Rows<T>,
    x: ArrayView2<'a, f64>,
    orders: Orders,
}

impl<'a, T: Task> Sorted<'a, T> {
    fn new(rows: &'a Rows<T>) -> Result<Self> {
        ModelError::check_limit("rows", rows.len(), MOST_ROWS)?;
        let x = rows.x()?;
        Ok(Self { rows, x, orders: Orders::sort(x, rows.cancel())? })
    }

    /// Fits `trees`, which differ only in depth and pruning, on the rows at `positions`.
    fn fit(&self, trees: &[Tree], positions: &RowSet) -> Result<Vec<Result<FittedTree>>> {
        ModelError::check_limit("rows", positions.len(), MOST_ROWS)?;
        let is_regression = self.rows.schema().classes().is_empty();
        let valid = || trees.iter().filter(|tree| tree.check(is_regression).is_ok());
        let Some(&Tree { max_depth, min_leaf_size, entropy, .. }) = valid().max_by_key(|tree| tree.max_depth) else {
            return Ok(trees.iter().filter_map(|tree| tree.check(is_regression).err()).map(Err).collect());
        };
        let impurity = match (is_regression, entropy) {
            (true, _) => Impurity::SquaredError,
            (false, false) => Impurity::Gini,
            (false, true) => Impurity::Entropy,
        };
        let (samples, weighted) = (self.samples(positions)?, self.rows.has_weights());
        let cancel = self.rows.cancel();
        let orders = self.orders.restrict(&samples.iter().map(|sample| sample.row).collect::<Vec<_>>(), cancel)?;
        let scanner = Scanner::new(impurity, min_leaf_size, samples.len(), weighted);
        let grower = Grower { x: self.x.view(), impurity, weighted, max_depth, min_leaf_size, scanner, cancel };
        let nodes = Arc::new(grower.grow(samples, orders)?);

        let read_off = |tree: &Tree| {
            tree.check(is_regression)?;
            cancel.check()?;
            let (mut nodes, mut stops) = (nodes.clone(), stops(&nodes, tree.max_depth, tree.pruning));
            if trees.len() == 1 && tree.pruning != Pruning::Penalty(0.0) {
                nodes = Arc::new(trimmed(&nodes, &stops));
                stops = (0..nodes.len() as u32).collect();
            }
            Ok(FittedTree { nodes, stops, schema: self.rows.shared_schema().clone() })
        };
        Ok(trees.iter().map(read_off).collect())
    }

    /// The rows at `positions` that have any weight.
    fn samples(&self, positions: &RowSet) -> Result<Vec<Sample>> {
        let (y, weights) = (self.rows.y(), self.rows.weights());
        let mut samples = positions.map(|row| Sample { target: y[row].into(), weight: weight_of(weights, row), row });
        if weights.is_some() {
            self.rows.subset(positions).check_total_weight()?;
            let scale = power_of_two_below(samples.iter().map(|sample| sample.weight).sum()).recip();
            samples.iter_mut().for_each(|sample| sample.weight *= scale);
            samples.retain(|sample| sample.weight > 0.0);
        }
        Ok(samples)
    }
}

/// Fits `trees`, which differ only in depth and pruning.
pub(super) fn fit_together<T: Task>(trees: &[Tree], rows: &Rows<T>) -> Result<Vec<Result<FittedTree>>> {
    Sorted::new(rows)?.fit(trees, &RowSet::all(rows.len()))
}

/// Predicts with trees that were fitted together. Each row walks down once.
pub(super) fn predict_together<T: Task>(fitted: &[&FittedTree], inputs: &Inputs<'_>) -> Result<Vec<Predictions<T>>> {
    let mut predictions = Vec::with_capacity(fitted.len());
    for trees in fitted.chunk_by(|a, b| Arc::ptr_eq(&a.nodes, &b.nodes)) {
        let leaves = trees[0].locate(inputs)?;
        for tree in trees {
            inputs.check_cancelled()?;
            predictions.push(tree.predict_located(&leaves, inputs.wants_scores()));
        }
    }
    Ok(predictions)
}

/// Sorts the development rows once, for every fold and the refit.
struct SharedSort<'a, T> {
    trees: &'a [Tree],
    sorted: Sorted<'a, T>,
}

pub(super) fn prepare<'a, T: Task>(trees: &'a [Tree], setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
    Some(Box::new(SharedSort { trees, sorted: Sorted::new(setup.rows).ok()? }))
}

impl<T: Task> Shortcut<T> for SharedSort<'_, T> {
    fn fit<'a>(&'a self, fold: &'a FoldContext<T>, members: &[usize]) -> Option<Box<dyn Fits<T> + 'a>> {
        if fold.training.len() * SORTING_COST < self.sorted.rows.len() {
            return None;
        }
        Some(fits::<T, Tree>(self.sorted.fit(&pick(self.trees, members), fold.training.positions()).ok()?))
    }

    fn refit(&self, rows: &Rows<T>, _: &Chain, member: usize) -> Option<AnyPredictor<'static, T>> {
        Some(Arc::new(self.sorted.fit(&self.trees[member..=member], rows.positions()).ok()?.remove(0).ok()?))
    }
}
