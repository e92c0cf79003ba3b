use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::{ArcArray2, Array2, ArrayView2};

use super::cancel::Cancel;
use super::{
    CancelToken, Classification, Inputs, RowSet, Schema, Structure, Table, TargetColumn, Task, Units, check_weights,
    number_keys,
};
use crate::error::{DataError, ModelError, Result};
use crate::numeric::once::Once;
use crate::numeric::random::{DEFAULT_SEED, Random};
use crate::numeric::weights::weight_of;

/// Some rows of a table. A column is gathered when it is first read, once for all readers.
pub(super) struct View {
    pub table: Arc<Table>,
    pub set: RowSet,
    x: Once<ArcArray2<f64>>,
    numeric: Once<Result<(), DataError>>,
    targets: Once<TargetColumn>,
    weights: Once<Arc<Vec<f64>>>,
    times: Once<Arc<Vec<i64>>>,
    ids: Once<Arc<Vec<usize>>>,
}

impl View {
    fn new(table: Arc<Table>, set: RowSet) -> Arc<Self> {
        let (x, numeric, targets, weights, times, ids) = Default::default();
        Arc::new(Self { table, set, x, numeric, targets, weights, times, ids })
    }

    pub fn len(&self) -> usize {
        self.set.len()
    }

    fn shared_x(&self) -> &ArcArray2<f64> {
        if self.set.is_all() {
            &self.table.x
        } else {
            self.x.get_or_make(|| self.set.gather_matrix(self.table.x.view()).into())
        }
    }

    pub fn raw_x(&self) -> ArrayView2<'_, f64> {
        self.shared_x().view()
    }

    pub fn x(&self) -> Result<ArrayView2<'_, f64>> {
        let x = self.raw_x();
        self.numeric.get_or_make(|| self.table.schema.check_numeric(x, |row| self.ids()[row])).clone()?;
        Ok(x)
    }

    fn weights(&self) -> Option<&Arc<Vec<f64>>> {
        let all = self.table.weights.as_ref()?;
        Some(self.weights.get_or_make(|| self.set.gather_shared(all)))
    }

    pub fn times(&self) -> Option<&[i64]> {
        let all = self.table.structure.times.as_ref()?;
        Some(self.times.get_or_make(|| self.set.gather_shared(all)))
    }

    pub fn ids(&self) -> &[usize] {
        self.ids.get_or_make(|| self.table.structure.gather_ids(&self.set))
    }
}

/// The rows that a model is fitted on. Cheap to clone.
pub struct Rows<T> {
    pub(super) view: Arc<View>,
    seed: u64,
    cancel: Option<CancelToken>,
    /// The share of its iterations that a fit should run.
    effort: f64,
    task: PhantomData<fn() -> T>,
}

impl<T: Task> Rows<T> {
    pub(crate) fn all(table: Table) -> Self {
        let set = RowSet::all(table.len());
        Self { view: View::new(Arc::new(table), set), seed: DEFAULT_SEED, cancel: None, effort: 1.0, task: PhantomData }
    }

    /// The number of rows, which is at least 1.
    #[allow(clippy::len_without_is_empty, reason = "a model is never fitted on no rows")]
    pub fn len(&self) -> usize {
        self.view.len()
    }

    /// The features as plain numbers, rows × columns, in row-major order.
    ///
    /// # Errors
    /// If a value is missing or a column is categorical. A model that handles those reads [`raw_x`](Self::raw_x).
    pub fn x(&self) -> Result<ArrayView2<'_, f64>> {
        self.view.x()
    }

    /// The features with NaN for missing values and level positions for categories.
    pub fn raw_x(&self) -> ArrayView2<'_, f64> {
        self.view.raw_x()
    }

    /// Each row's value, or class code.
    pub fn y(&self) -> &[T::Target] {
        T::typed(self.view.targets.get_or_make(|| self.view.table.structure.targets.gather(&self.view.set)))
    }

    /// Each row's weight, if the data has weights.
    pub fn weights(&self) -> Option<&[f64]> {
        self.view.weights().map(|weights| weights.as_slice())
    }

    /// Each row's time, if the data has times.
    pub fn times(&self) -> Option<&[i64]> {
        self.view.times()
    }

    /// Each row's position in the dataset as it was first built. Bootstrap copies share an id.
    pub fn ids(&self) -> &[usize] {
        self.view.ids()
    }

    /// The columns and classes. It lists every class, including those absent from these rows.
    pub fn schema(&self) -> &Schema {
        &self.view.table.schema
    }

    /// A seed for a model's own randomness. It depends on the selector's seed and the fold only.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether the run was asked to stop. A long fit can poll this and return any error.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(CancelToken::is_cancelled)
    }

    /// How many of its `full` epochs or rounds a fit should run.
    ///
    /// That is all of them, except in the early rounds of [`Halving::over_iterations`](crate::select::Halving::over_iterations).
    pub fn iterations(&self, full: usize) -> usize {
        full.min((full as f64 * self.effort).ceil() as usize)
    }

    /// The same rows without their targets, to predict on.
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs::of_view(&self.view, self.cancel.as_ref())
    }

    /// What an inner split must obey. Copies of one row count as a group.
    pub fn structure(&self) -> Structure {
        let mut structure = self.view.table.structure.gather(&self.view.set);
        let may_repeat = |ids: &&Arc<Vec<usize>>| !ids.is_sorted_by(|a, b| a < b);
        if let (None, None, Some(ids)) =
            (&structure.groups, &structure.times, structure.ids.as_ref().filter(may_repeat))
        {
            let (groups, distinct) = number_keys(ids.iter());
            structure.groups = (distinct.len() < ids.len()).then(|| Arc::new(groups));
        }
        structure
    }

    /// The rows at `positions`, which must be in range.
    pub(crate) fn subset(&self, positions: &RowSet) -> Self {
        Self { view: View::new(self.view.table.clone(), self.view.set.pick(positions)), ..self.clone() }
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn cancel_token(&self) -> Option<&CancelToken> {
        self.cancel.as_ref()
    }

    pub(crate) fn with_cancel(self, cancel: Option<CancelToken>) -> Self {
        Self { cancel, ..self }
    }

    /// With this share of the effort that they had.
    pub(crate) fn with_effort(self, share: f64) -> Self {
        Self { effort: self.effort * share, ..self }
    }

    /// Where these rows lie in the table that they were taken from. For a fold, that is the development rows.
    pub(crate) fn positions(&self) -> &RowSet {
        &self.view.set
    }

    /// The table that these rows were taken from.
    pub(crate) fn table(&self) -> &Table {
        &self.view.table
    }

    /// The kind of unit that is independent, with the numbers of the whole table's rows.
    pub(crate) fn units(&self) -> Units<'_> {
        Units::of(&self.view.table.structure)
    }

    /// Refuses to go on once the run is cancelled.
    pub(crate) fn check_cancelled(&self) -> Result<(), ModelError> {
        self.cancel().check()
    }

    pub(crate) fn cancel(&self) -> Cancel<'_> {
        Cancel(self.cancel.as_ref())
    }

    /// The weight of one row, which is 1 if there are none.
    #[inline]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        weight_of(self.weights(), row)
    }

    /// At most `most` of `positions`, spread over all of them. The rows' seed decides which.
    pub(crate) fn sample_of(&self, positions: &RowSet, most: usize) -> RowSet {
        positions.pick(&Random::new(self.seed()).spread_sample(positions.len().min(most), positions.len()).into())
    }

    pub(crate) fn has_weights(&self) -> bool {
        self.view.table.weights.is_some()
    }

    pub(crate) fn shared_schema(&self) -> &Arc<Schema> {
        &self.view.table.schema
    }

    /// Refuses rows that no model can learn from, because their weights are all zero.
    pub(crate) fn check_total_weight(&self) -> Result<()> {
        Ok(self.weights().map_or(Ok(()), |weights| check_weights(weights, self.len()))?)
    }

    /// The same rows with other features, which must be row-major and fit `schema`.
    pub(crate) fn with_features(&self, x: Array2<f64>, schema: Arc<Schema>) -> Self {
        self.with_table(self.table_around(x.into(), schema))
    }

    /// The same rows with other weights, or none.
    pub(crate) fn with_weights(&self, weights: Option<Vec<f64>>) -> Self {
        self.with_table(Table { weights: weights.map(Arc::new), ..self.to_table() })
    }

    /// These rows as a table of their own.
    pub(crate) fn to_table(&self) -> Table {
        self.table_around(self.view.shared_x().clone(), self.shared_schema().clone())
    }

    /// Other rows, with the same seed and cancellation flag.
    pub(crate) fn with_table(&self, table: Table) -> Self {
        Self { view: Self::all(table).view, ..self.clone() }
    }

    fn table_around(&self, x: ArcArray2<f64>, schema: Arc<Schema>) -> Table {
        let View { table, set, .. } = &*self.view;
        let (structure, weights) = (table.structure.gather(set), self.view.weights().cloned());
        Table { x, schema, structure, weights, cut_from: table.cut_from }
    }
}

impl Rows<Classification> {
    /// The total weight of each class, by code.
    pub(crate) fn class_weights(&self) -> Vec<f64> {
        let (mut totals, weights) = (vec![0.0; self.schema().classes().len()], self.weights());
        self.y().iter().enumerate().for_each(|(row, &code)| totals[code as usize] += weight_of(weights, row));
        totals
    }
}

impl<T> Clone for Rows<T> {
    fn clone(&self) -> Self {
        Self { view: self.view.clone(), seed: self.seed, cancel: self.cancel.clone(), ..*self }
    }
}

impl<T: Task> fmt::Debug for Rows<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("len", &self.len()).finish_non_exhaustive()
    }
}
