//! Exact k nearest neighbours.
//!
//! Equal rows merge into one point (`ballot`), and the points are put in k-d order (`layout`). An `index` of some
//! training rows keeps them in `f32`. The `filter` walks it to rule out most points, `search` measures the rest in
//! `f64`, and `vote` turns one sorted list of neighbours into a prediction for every k.

mod ballot;
mod filter;
mod fitted;
mod index;
mod layout;
mod search;
mod shared;
mod spread;
#[cfg(feature = "serde")]
mod stored;
mod vote;

pub use fitted::FittedKnn;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredKnn;

use std::sync::Arc;

use crate::data::{Inputs, RowSet, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::family::grid;
use crate::model::shortcut::{Plan, Shortcut};
use crate::model::{Family, Model};
use ballot::Examples;
use index::Index;
use layout::Layout;
use shared::SharedLayout;

/// Predicts from the `k` training rows that are nearest in Euclidean distance: their mean, or their commonest class.
///
/// The search is exact, and the answer does not depend on the order of the rows.
///
/// - Each column is divided by its standard deviation on the training rows. A constant column is ignored.
/// - Rows tied at the k-th distance share the places that are left: if three tie for the last place, each has a third
///   of a vote. Squared distances that agree to 12 digits are tied, so rounding does not break a tie.
/// - A row's weight multiplies its vote. A row of weight zero is not a neighbour.
/// - Class probabilities are shares of the vote. A tied vote goes to the class with the nearest row, and if that ties
///   too, to the label that sorts first.
///
/// ```
/// use heldout::{ndarray::array, prelude::*};
///
/// let x = array![[1.0], [2.0], [3.0], [11.0], [12.0], [13.0]];
/// let data = Dataset::classification(x, ["low", "low", "low", "high", "high", "high"])?;
/// let selection = ModelSelector::new(Accuracy)
///     .cross_validator(LeaveOneOut)
///     .candidates(Knn::neighbors(1..=5).distance_weighted())
///     .select(&data)?;
/// assert_eq!(selection.model().predict(&array![[4.0], [9.0]])?, array!["low", "high"]);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// Fitting fails if `k` is 0 or more than the training rows, a value is missing, or a column is categorical.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias("KNeighborsClassifier", "KNeighborsRegressor"))]
pub struct Knn {
    k: usize,
    options: Options,
}

/// [`Knn`] for several values of `k`, which one search at the largest serves. Made by [`Knn::neighbors`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnnFamily {
    ks: Vec<usize>,
    options: Options,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Options {
    scaled: bool,
    by_distance: bool,
}

impl Options {
    const DEFAULT: Self = Self { scaled: true, by_distance: false };

    fn describe(self, k: usize) -> Description {
        let mut description = Description::built_in("Knn").with("k", k).with_complexity(1.0 / k.max(1) as f64);
        if self.by_distance {
            description = description.with("votes", "distance");
        }
        if self.scaled { description } else { description.with("scaled", false) }
    }

    fn index<T: Task>(self, rows: &Rows<T>) -> Result<Arc<Index>> {
        let examples = Examples::of(rows)?;
        let layout = Layout::new(&examples, self.scaled)?;
        Index::new(&examples, &layout, &RowSet::all(rows.len()), self).map(Arc::new)
    }
}

impl Knn {
    /// `k` neighbours with equal votes, on standardised columns.
    pub fn new(k: usize) -> Self {
        Self { k, options: Options::DEFAULT }
    }

    /// One candidate for each `k`.
    pub fn neighbors(ks: impl IntoIterator<Item = usize>) -> KnnFamily {
        KnnFamily { ks: grid(ks).collect(), options: Options::DEFAULT }
    }

    /// Measures distances in the columns' own units.
    pub fn unscaled(mut self) -> Self {
        self.options.scaled = false;
        self
    }

    /// Divides each vote by its distance. If some neighbours are at distance zero, only they vote.
    pub fn distance_weighted(mut self) -> Self {
        self.options.by_distance = true;
        self
    }
}

impl KnnFamily {
    /// As [`Knn::unscaled`], for every member.
    pub fn unscaled(mut self) -> Self {
        self.options.scaled = false;
        self
    }

    /// As [`Knn::distance_weighted`], for every member.
    pub fn distance_weighted(mut self) -> Self {
        self.options.by_distance = true;
        self
    }
}

impl<T: Task> Model<T> for Knn {
    type Fitted = FittedKnn;

    fn describe(&self) -> Description {
        self.options.describe(self.k)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedKnn> {
        FittedKnn::new(&self.options.index(rows)?, self.k)
    }

    fn shortcut<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        SharedLayout::prepare(plan, std::slice::from_ref(&self.k), self.options)
    }
}

impl<T: Task> Family<T> for KnnFamily {
    type Fitted = FittedKnn;

    fn size(&self) -> usize {
        self.ks.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.options.describe(self.ks[member])
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<FittedKnn>>> {
        let index = self.options.index(rows)?;
        Ok(members.iter().map(|&member| FittedKnn::new(&index, self.ks[member])).collect())
    }

    fn predict_members(&self, fitted: &[&FittedKnn], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        Ok(FittedKnn::predict_together(fitted, inputs)?.into_iter().map(Ok).collect())
    }

    fn family_shortcut<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        SharedLayout::prepare(plan, &self.ks, self.options)
    }
}
