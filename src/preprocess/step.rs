use std::any::Any;

use ndarray::{Array2, ArrayView2};

use super::MOST_CELLS;
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{ModelError, Result};
use crate::numeric::parallel;

const CELLS_PER_TASK: usize = 1 << 17;

/// One step of a [`Pipeline`](crate::model::Pipeline), with its settings. It sees only the columns that it is given.
///
/// Steps come before the default filling of gaps, so `raw_x` may hold NaN, in training or only in a served row. Skip
/// those, or put [`Impute`](super::Impute) before your step. For a journal, it needs a version as a model does.
///
/// ```
/// use heldout::model::{Step, Transform};
/// use heldout::{data::Task, ndarray::Array2, prelude::*};
///
/// /// Takes logarithms. It learns nothing, so it is its own fitted type.
/// struct Log;
///
/// impl<T: Task> Step<T> for Log {
///     type Fitted = Log;
///     fn describe(&self) -> Description {
///         Description::new("Log").uses_weights()
///     }
///     fn fit(&self, _: &Rows<T>) -> heldout::Result<Log> {
///         Ok(Log)
///     }
/// }
///
/// impl Transform for Log {
///     fn transform(&self, inputs: &Inputs) -> heldout::Result<Array2<f64>> {
///         Ok(inputs.raw_x().ln())
///     }
/// }
///
/// let model = Pipeline::<Regression>::new().step_on(["income"], Log).then(Constant);
/// assert_eq!(model.describe().to_string(), "Log[income] > Constant");
/// ```
pub trait Step<T: Task> {
    /// The step with its parameters learned.
    type Fitted: Transform;

    /// Whether its description is known to tell all that it does.
    #[doc(hidden)]
    const IS_BUILT_IN: bool = false;

    /// The name and settings. On weighted data it must say [`uses_weights`](Description::uses_weights).
    fn describe(&self) -> Description;

    /// Learns from the training rows.
    ///
    /// # Errors
    /// If it cannot.
    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted>;

    /// Learns from the training rows, and gives their new features if `transform` would give their own targets away.
    #[doc(hidden)]
    fn fit_with_features(&self, rows: &Rows<T>) -> Result<(Self::Fitted, Option<Array2<f64>>)> {
        Ok((self.fit(rows)?, None))
    }

    /// Whether the step works on a column of this kind. By default, it takes the numeric ones.
    fn accepts(&self, column: &Column) -> bool {
        column.is_numeric()
    }
}

/// A fitted [`Step`].
pub trait Transform: Any + Send + Sync {
    /// The new features: one row for each of `inputs`, computed from that row alone.
    ///
    /// # Errors
    /// If it cannot.
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>>;

    /// The columns that come out when `given` go in. By default, the same ones.
    fn columns(&self, given: &[Column]) -> Vec<Column> {
        given.to_vec()
    }

    /// Return `Some(State::new("YourName", self))` to let a winner behind this step be
    /// [saved](crate::model::FittedModel::save).
    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<crate::store::State> {
        None
    }
}

/// A fitted step that a saved model can hold.
pub(super) trait HasStoredForm {}

#[cfg(not(feature = "serde"))]
impl<F: Transform> HasStoredForm for F {}

/// The [`Step::IS_BUILT_IN`] of this crate's steps. It does not compile for one that could not be saved.
pub(super) const fn built_in<F: HasStoredForm>() -> bool {
    true
}

/// Refuses to make `width` columns of `x`, if those hold more than [`MOST_CELLS`] and more than `x` itself.
pub(super) fn check_size(x: ArrayView2<'_, f64>, width: usize) -> Result<(), ModelError> {
    ModelError::check_limit("transformed values", x.nrows().saturating_mul(width), MOST_CELLS.max(x.len()))
}

/// A matrix of `width` columns, whose rows start as zeros and are each filled from that row of `x`.
pub(super) fn map_rows(
    x: ArrayView2<'_, f64>,
    width: usize,
    fill: impl Fn(&[f64], &mut [f64]) + Sync,
) -> Result<Array2<f64>> {
    check_size(x, width)?;
    let (given, mut made) = (x.to_slice().expect("features are row-major"), vec![0.0; x.nrows() * width]);
    let (given_width, made_width) = (x.ncols().max(1), width.max(1));
    let rows_per_task = CELLS_PER_TASK.div_ceil(made_width);
    let tasks = given.chunks(rows_per_task * given_width).zip(made.chunks_mut(rows_per_task * made_width));
    parallel::map(tasks, |(given, made)| {
        given
            .chunks_exact(given_width)
            .zip(made.chunks_exact_mut(made_width))
            .for_each(|(given, made)| fill(given, made));
    });
    Ok(Array2::from_shape_vec((x.nrows(), width), made).expect("one row of cells per row"))
}

/// The columns of `x` at `positions`.
pub(super) fn pick_columns(x: ArrayView2<'_, f64>, positions: &[usize]) -> Result<Array2<f64>> {
    map_rows(x, positions.len(), |given, made| {
        made.iter_mut().zip(positions).for_each(|(made, &column)| *made = given[column]);
    })
}
