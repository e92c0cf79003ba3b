use std::fmt;

use ndarray::ArrayView2;

use super::cancel::Cancel;
use super::rows::View;
use super::{CancelToken, RowSet, Schema};
use crate::error::{DataError, ModelError, Result};

/// The rows that a fitted model predicts. They carry no targets.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Features that replace those of `view`, or stand alone.
    features: Option<(ArrayView2<'a, f64>, &'a Schema)>,
    view: Option<&'a View>,
    /// The ids of rows that come with nothing else.
    bare_ids: Option<&'a [usize]>,
    wants_scores: bool,
    cancel: Option<&'a CancelToken>,
}

impl<'a> Inputs<'a> {
    pub(super) fn of_view(view: &'a View, cancel: Option<&'a CancelToken>) -> Self {
        Self { features: None, view: Some(view), bare_ids: None, wants_scores: true, cancel }
    }

    /// Rows from no dataset. `x` must be row-major and fit `schema`.
    pub(crate) fn of_matrix(x: ArrayView2<'a, f64>, schema: &'a Schema) -> Self {
        Self { features: Some((x, schema)), view: None, bare_ids: None, wants_scores: true, cancel: None }
    }

    /// Rows that are known by their ids alone.
    pub(crate) fn of_ids(ids: &'a [usize], schema: &'a Schema) -> Self {
        let no_columns = ArrayView2::from_shape((ids.len(), 0), &[]).expect("no columns need no cells");
        Self { bare_ids: Some(ids), ..Self::of_matrix(no_columns, schema) }
    }

    /// The same rows with other features, which must be row-major and fit `schema`.
    pub(crate) fn with_features<'b>(&self, x: ArrayView2<'b, f64>, schema: &'b Schema) -> Inputs<'b>
    where
        'a: 'b,
    {
        Inputs {
            features: Some((x, schema)),
            view: self.view,
            bare_ids: self.bare_ids,
            wants_scores: self.wants_scores,
            cancel: self.cancel,
        }
    }

    pub(crate) fn wanting_scores(self, wants_scores: bool) -> Self {
        Self { wants_scores, ..self }
    }

    /// Where the rows lie in the table that they were taken from, unless they came as a matrix or were transformed.
    pub(crate) fn positions(&self) -> Option<&'a RowSet> {
        self.view.filter(|_| self.features.is_none()).map(|view| &view.set)
    }

    /// Refuses to go on once the run is cancelled.
    pub(crate) fn check_cancelled(&self) -> Result<(), ModelError> {
        self.cancel().check()
    }

    pub(crate) fn cancel(&self) -> Cancel<'a> {
        Cancel(self.cancel)
    }

    fn view(&self) -> &'a View {
        self.view.expect("inputs have features or a view")
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.features.map_or_else(|| self.view().len(), |(x, _)| x.nrows())
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The features as plain numbers, rows × columns, in row-major order.
    ///
    /// # Errors
    /// If a value is missing or a column is categorical. A model that handles those reads [`raw_x`](Self::raw_x).
    pub fn x(&self) -> Result<ArrayView2<'a, f64>> {
        let Some((x, schema)) = self.features else { return self.view().x() };
        if self.bare_ids.is_some() && x.ncols() < schema.columns.len() {
            return Err(DataError::OnlyRowIds.into());
        }
        schema.check_numeric(x, |row| self.id(row))?;
        Ok(x)
    }

    /// [`x`](Self::x) for a model that was fitted on `columns` columns.
    pub(crate) fn x_of_width(&self, columns: usize) -> Result<ArrayView2<'a, f64>> {
        self.x().and_then(|_| self.raw_x_of_width(columns))
    }

    /// [`raw_x`](Self::raw_x) for a step that was fitted on `columns` columns.
    pub(crate) fn raw_x_of_width(&self, columns: usize) -> Result<ArrayView2<'a, f64>> {
        match self.raw_x() {
            x if x.ncols() == columns => Ok(x),
            x => Err(DataError::WrongColumnCount { expected: columns, found: x.ncols() }.into()),
        }
    }

    /// The features with NaN for missing values and level positions for categories.
    pub fn raw_x(&self) -> ArrayView2<'a, f64> {
        self.features.map_or_else(|| self.view().raw_x(), |(x, _)| x)
    }

    /// The columns and classes.
    pub fn schema(&self) -> &'a Schema {
        self.features.map_or_else(|| &*self.view().table.schema, |(_, schema)| schema)
    }

    /// Each row's position in the dataset as it was first built.
    ///
    /// # Errors
    /// If the rows came as a matrix.
    pub fn ids(&self) -> Result<&'a [usize]> {
        Ok(self.view.map(View::ids).or(self.bare_ids).ok_or(DataError::NoRowIds)?)
    }

    /// The number by which an error names `row`.
    pub(crate) fn id(&self, row: usize) -> usize {
        self.ids().map_or(row, |ids| ids[row])
    }

    /// Each row's time, if the rows have times.
    pub fn times(&self) -> Option<&'a [i64]> {
        self.view?.times()
    }

    /// Whether anything will read class probabilities or scores. If not, a classifier may skip them.
    pub fn wants_scores(&self) -> bool {
        self.wants_scores
    }
}

impl fmt::Debug for Inputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").field("len", &self.len()).finish_non_exhaustive()
    }
}
