use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use ndarray::{Array1, ArrayView2};

use super::schema::distinct_names;
use super::{
    Classification, ColumnKind, IntoFeatures, IntoValues, Label, Labels, Origin, Reading, Regression, Rows, Schema,
    Structure, Table, Task, Unseen, check_weights, encode_labels, listed, read_at_most,
};
use crate::error::{DataError, Result};

/// Rows of features, each with a target, and what is declared about them.
///
/// Declare weights, groups and times here, once: every split, fit and score then obeys them.
/// `L` is the type of the targets as you gave them. Clones share the rows.
///
/// ```
/// use heldout::{ndarray::array, prelude::*};
///
/// let x = array![[5.1, 0.2], [7.0, 1.4], [4.9, 0.2], [6.4, 1.5]];
/// let data = Dataset::classification(x, vec!["setosa", "versicolor", "setosa", "versicolor"])?
///     .with_names(["sepal", "petal"])?
///     .with_groups(vec!["north", "north", "south", "south"])?;
/// assert_eq!(data.classes(), ["setosa", "versicolor"]);
/// # Ok::<(), heldout::Error>(())
/// ```
pub struct Dataset<T: Task, L = f64> {
    pub(crate) table: Table,
    pub(crate) labels: Labels<T, L>,
    /// The cells that the rows were read from, for as long as the columns are as they were read.
    pub(crate) origin: Option<Arc<dyn Origin>>,
}

impl Dataset<Regression> {
    /// Data whose target is a number.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or a value is NaN or infinite.
    pub fn regression(x: impl IntoFeatures, y: impl IntoValues) -> Result<Self> {
        Self::new(x, |rows| Ok((rows.with_values(y)?, Labels::unchanged())))
    }

    /// Makes splits keep the shares of `bins` equally large ranges of the target, as they do for classes.
    ///
    /// # Errors
    /// If `bins` is below 2 or above the number of rows.
    pub fn stratified_by_quantiles(mut self, bins: usize) -> Result<Self> {
        self.table.structure = self.table.structure.stratified_by_quantiles(bins)?;
        Ok(self)
    }
}

impl<L: Label> Dataset<Classification, L> {
    /// Data whose target is a class. Predictions come back in the type of `labels`.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or a feature is NaN or infinite.
    pub fn classification(x: impl IntoFeatures, labels: impl IntoIterator<Item = L>) -> Result<Self> {
        Self::new(x, |rows| {
            let (codes, classes) = encode_labels(labels.into_iter().take(DataError::most_read(rows.len())));
            Ok((rows.with_codes(codes, &classes)?, Labels::of(classes)))
        })
    }

    /// The distinct labels, sorted; those read as text sort as numbers where they are. A class's code is its position here.
    pub fn classes(&self) -> &[L] {
        self.labels.classes()
    }
}

impl<T: Task, L> Dataset<T, L> {
    pub(crate) fn of(table: Table, labels: Labels<T, L>) -> Self {
        Self { table, labels, origin: None }
    }

    fn new<X: IntoFeatures>(
        x: X,
        add_targets: impl FnOnce(Structure) -> Result<(Structure, Labels<T, L>)>,
    ) -> Result<Self> {
        let x = x.into_features();
        let (structure, labels) = add_targets(Structure::rows(x.nrows()))?;
        if structure.is_empty() {
            return Err(DataError::NoRows.into());
        }
        let schema = Schema::numbered(x.ncols(), structure.class_names.clone(), X::ALLOWS_MISSING);
        schema.check(x.view())?;
        let table = Table { x: x.into(), schema: Arc::new(schema), structure, weights: None, cut_from: None };
        Ok(Self::of(table, labels))
    }

    /// Names the columns.
    ///
    /// # Errors
    /// Unless there is one distinct name per column.
    pub fn with_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        let columns = &mut Arc::make_mut(&mut self.table.schema).columns;
        let names = read_at_most(DataError::most_read(columns.len()), "names", names.into_iter(), |names| {
            distinct_names(names)
        })??;
        let (found, expected) = (names.len(), columns.len());
        if found != expected {
            return Err(DataError::LengthMismatch { what: "names", found, per: "columns", expected }.into());
        }
        columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
        Ok(Self { origin: None, ..self })
    }

    /// Declares that a column holds categories: 0 for the first of `levels`, 1 for the second, and so on.
    ///
    /// # Errors
    /// If there is no such column, a level is named twice, there are over a million levels, or a cell is not the
    /// position of a level.
    pub fn with_categories(
        mut self,
        column: &str,
        levels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self> {
        let schema = Arc::make_mut(&mut self.table.schema);
        let position = schema.position(column)?;
        schema.columns[position].kind = ColumnKind::Categorical(distinct_names(listed("levels", levels)?)?);
        schema.check(self.table.x.view())?;
        Ok(Self { origin: None, ..self })
    }

    /// Gives each row a weight, which reaches both fitting and scoring.
    ///
    /// Only their ratios matter, and a row of weight zero counts for nothing. Splits count rows, whatever their weights.
    ///
    /// # Errors
    /// Unless there is one finite weight per row, none negative and not all zero.
    pub fn with_weights(mut self, weights: impl IntoValues) -> Result<Self> {
        let weights = weights.into_values();
        check_weights(&weights, self.len())?;
        self.table.weights = Some(Arc::new(weights));
        Ok(self.overruling(|reading| reading.weights = None))
    }

    /// Declares each row's group, such as a patient. No split puts a group on both sides.
    ///
    /// A sealed test set's groups are matched to these by id, so two datasets must not each number theirs from 0.
    /// Integers match across types and match their plain decimal text, also inside tuples and structs: `7_u8`, `7_i64`
    /// and `"7"` are one id, and `"007"` is another.
    ///
    /// # Errors
    /// If there is not one id per row, or the data has lags already.
    pub fn with_groups<G: Hash + Eq>(mut self, ids: impl IntoIterator<Item = G>) -> Result<Self> {
        self.check_no_lags("groups")?;
        self.table.structure = self.table.structure.with_groups(ids)?;
        Ok(self.overruling(|reading| reading.groups = None))
    }

    /// Declares each row's time, in any unit. Every split trains on earlier rows than it judges.
    ///
    /// Rows need not be sorted, and rows of one time are never on both sides. The widths, horizons and gaps of schemes
    /// and lags are in this unit, and a sealed test set's times must be too.
    ///
    /// # Errors
    /// If there is not one time per row, or the data has lags already.
    pub fn with_times(mut self, times: impl IntoIterator<Item = i64>) -> Result<Self> {
        self.check_no_lags("times")?;
        self.table.structure = self.table.structure.with_times(times)?;
        Ok(self.overruling(|reading| reading.time.clear()))
    }

    /// Lags rest on the groups and times that the rows had when they were added.
    pub(super) fn check_no_lags(&self, what: &'static str) -> Result<(), DataError> {
        if self.table.schema.lags.is_some() { Err(DataError::AfterLags { what }) } else { Ok(()) }
    }

    /// Forgets the column that a role was read from, once the user has declared it directly. A test set that is read like
    /// this data then no longer takes that role from the column.
    fn overruling(mut self, forget: fn(&mut Reading)) -> Self {
        if let Some(reading) = &mut Arc::make_mut(&mut self.table.schema).reading {
            forget(Arc::make_mut(reading));
        }
        self
    }

    /// With both groups and times, chooses what splits keep unseen. The default is both.
    ///
    /// # Errors
    /// Unless both groups and times are already declared.
    pub fn generalising_to(mut self, unseen: Unseen) -> Result<Self> {
        self.table.structure = self.table.structure.generalising_to(unseen)?;
        Ok(self)
    }

    /// The number of rows, which is at least 1.
    #[allow(clippy::len_without_is_empty, reason = "a dataset is never empty")]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The features, as rows × columns.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.table.x.view()
    }

    /// The targets, in your own type.
    pub fn y(&self) -> Array1<L> {
        self.labels.decode(T::typed(&self.table.structure.targets))
    }

    /// The columns and classes.
    pub fn schema(&self) -> &Schema {
        &self.table.schema
    }

    /// The targets, groups and times, as a splitting scheme sees them.
    pub fn structure(&self) -> &Structure {
        &self.table.structure
    }

    /// Every row as a model sees it, to call [`Model::fit`](crate::model::Model::fit) yourself.
    pub fn rows(&self) -> Rows<T> {
        Rows::all(self.table.clone())
    }
}

impl<T: Task, L> Clone for Dataset<T, L> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), labels: self.labels.clone(), origin: self.origin.clone() }
    }
}

impl<T: Task, L> fmt::Debug for Dataset<T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset").field("rows", &self.len()).field("schema", self.schema()).finish_non_exhaustive()
    }
}
