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
mod matrix;
mod search;
mod shared;
mod spread;
#[cfg(feature = "serde")]
mod stored;
mod vote;

pub use fitted::FittedKnn;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredKnn;

use std::hash::Hash;
use std::sync::Arc;

use super::derive::{family, for_both_tasks, model, predictor};
use crate::data::{RowSet, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::model::BuiltIn;

use ballot::Examples;
use index::{Index, Options};
use layout::Layout;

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
/// - A level that training did not see is equally far from every level.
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
/// Fitting fails if `k` is 0 or more than the training rows, a value is missing, a column is categorical, or there
/// are more than 2³⁰ rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias("KNeighborsClassifier", "KNeighborsRegressor"))]
pub struct Knn {
    k: usize,
    options: Options,
}

/// [`Knn`] for several values of `k`, which one search at the largest serves. Made by [`Knn::neighbors`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnnFamily(Vec<Knn>);

impl Knn {
    /// `k` neighbours with equal votes, on standardised columns.
    pub fn new(k: usize) -> Self {
        Self { k, options: Options { scaled: true, by_distance: false } }
    }

    /// One candidate for each `k`.
    pub fn neighbors(ks: impl IntoIterator<Item = usize>) -> KnnFamily {
        KnnFamily::of(ks.into_iter().map(Self::new))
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
    /// Sets [`Knn::unscaled`] for every member.
    pub fn unscaled(self) -> Self {
        self.map(Knn::unscaled)
    }

    /// Sets [`Knn::distance_weighted`] for every member.
    pub fn distance_weighted(self) -> Self {
        self.map(Knn::distance_weighted)
    }
}

impl<T: Task> BuiltIn<T> for Knn {
    type Fitted = FittedKnn;

    fn description(&self) -> Description {
        let mut description =
            Description::built_in("Knn").with("k", self.k).with_complexity(1.0 / self.k.max(1) as f64);
        if self.options.by_distance {
            description = description.with("votes", "distance");
        }
        if self.options.scaled { description } else { description.with("scaled", false) }
    }

    fn fit_settings(&self) -> impl Hash {
        self.options
    }

    for_both_tasks!(Knn => FittedKnn, fit: fit_together, predict: FittedKnn::predict_together, shortcut: shared::prepare);
}

model!(Knn as Knn => FittedKnn, for T where T: Task);
predictor!(Knn => FittedKnn, for T where T: Task);
family!(KnnFamily of Knn => FittedKnn, for T where T: Task);

fn fit_together<T: Task>(models: &[Knn], rows: &Rows<T>) -> Result<Vec<Result<FittedKnn>>> {
    let (examples, options) = (Examples::of(rows)?, models[0].options);
    let layout = Layout::new(&examples, options.scaled)?;
    let index = Arc::new(Index::new(&examples, &layout, &RowSet::all(rows.len()), options)?);
    Ok(models.iter().map(|model| FittedKnn::new(&index, model.k)).collect())
}
