use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;
use ndarray::ArrayView2;

use super::{Lagged, LevelColumn, Reading, first_non_finite};
use crate::error::DataError;
use crate::text::list_names;

/// What a column holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ColumnKind {
    /// Numbers.
    Numeric,
    /// The position, from 0, of one of these levels.
    Categorical(Vec<String>),
}

/// One feature's name and kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) kind: ColumnKind,
}

impl Column {
    /// A column of numbers.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: ColumnKind::Numeric }
    }

    /// The name: `x0`, `x1` and so on, unless the dataset was given names.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the column holds.
    pub fn kind(&self) -> &ColumnKind {
        &self.kind
    }

    /// Empty for numbers.
    pub(crate) fn levels(&self) -> &[String] {
        match &self.kind {
            ColumnKind::Numeric => &[],
            ColumnKind::Categorical(levels) => levels,
        }
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.kind == ColumnKind::Numeric
    }
}

/// The columns and classes of a dataset. A chosen model keeps the schema that it was fitted on.
///
/// It also remembers how its rows were read. Two schemas that differ only in that are equal.
#[derive(Clone)]
pub struct Schema {
    pub(crate) columns: Vec<Column>,
    pub(crate) classes: Arc<[String]>,
    pub(crate) allows_missing: bool,
    /// Whether a selector imputes and encodes for models that need plain numbers, as it does for data from a file.
    pub(crate) preprocesses_by_default: bool,
    /// The columns that a step made from categories, in order.
    pub(crate) level_columns: Vec<LevelColumn>,
    /// `None` for data from arrays, and for the columns that a step makes.
    pub(crate) reading: Option<Arc<Reading>>,
    /// What the last columns hold, if they are earlier targets.
    pub(crate) lags: Option<Arc<Lagged>>,
}

impl Schema {
    pub(crate) fn numbered(columns: usize, classes: Arc<[String]>, allows_missing: bool) -> Self {
        let columns = (0..columns).map(|column| Column::numeric(format!("x{column}"))).collect();
        Self {
            columns,
            classes,
            allows_missing,
            preprocesses_by_default: false,
            level_columns: Vec::new(),
            reading: None,
            lags: None,
        }
    }

    /// The same schema with other columns.
    pub(crate) fn with_columns(&self, columns: Vec<Column>) -> Self {
        Self { columns, classes: self.classes.clone(), level_columns: Vec::new(), reading: None, lags: None, ..*self }
    }

    /// The features, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The name of each class, by code. Empty for regression.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Whether NaN may appear among the features, as a missing value.
    pub fn allows_missing(&self) -> bool {
        self.allows_missing
    }

    /// The position of the column called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn position(&self, name: &str) -> Result<usize, DataError> {
        self.columns.iter().position(|column| column.name == name).ok_or_else(|| DataError::UnknownColumn {
            name: name.to_owned(),
            known: list_names(self.columns.iter().map(Column::name)),
        })
    }

    /// Whether rows to predict may have gaps. The default steps fill those of data that was read, even if it had none.
    pub(crate) fn takes_new_gaps(&self) -> bool {
        self.allows_missing || self.reading.is_some()
    }

    /// This schema, widened for what is new in row-major `x`: gaps, and the code after a column's last level.
    pub(crate) fn admitting(&self, x: ArrayView2<'_, f64>) -> Cow<'_, Self> {
        let mut schema = Cow::Borrowed(self);
        if !self.allows_missing && self.takes_new_gaps() && x.to_slice().and_then(first_non_finite).is_some() {
            schema.to_mut().allows_missing = true;
        }
        for (position, (column, codes)) in self.columns.iter().zip(x.columns()).enumerate() {
            if let ColumnKind::Categorical(levels) = &column.kind
                && codes.iter().any(|&code| code == levels.len() as f64)
            {
                schema.to_mut().columns[position].kind =
                    ColumnKind::Categorical([levels, &["(unseen)".into()][..]].concat());
            }
        }
        schema
    }

    /// Checks that row-major `x` holds only what the schema allows.
    pub(crate) fn check(&self, x: ArrayView2<'_, f64>) -> Result<(), DataError> {
        if x.ncols() != self.columns.len() {
            return Err(DataError::WrongColumnCount { expected: self.columns.len(), found: x.ncols() });
        }
        if let Some((row, column, value)) = self.first_forbidden(x) {
            return Err(if value.is_nan() {
                DataError::MissingNotAllowed { row, column }
            } else {
                DataError::InfiniteFeature { row, column, value }
            });
        }
        let categories = self.columns.iter().enumerate().filter_map(|(position, column)| match &column.kind {
            ColumnKind::Categorical(levels) => Some((position, levels.len())),
            ColumnKind::Numeric => None,
        });
        let categories: Vec<(usize, usize)> = categories.collect();
        for (row, cells) in x.rows().into_iter().enumerate().take_while(|_| !categories.is_empty()) {
            for &(position, levels) in &categories {
                let value = cells[position];
                let is_level = value == f64::from(value as u32) && value < levels as f64;
                if !is_level && !value.is_nan() {
                    let column = self.columns[position].name.clone();
                    return Err(DataError::InvalidLevel { row, column, value, levels });
                }
            }
        }
        Ok(())
    }

    /// The row, column name and value of the first cell of row-major `x` that is infinite, or NaN where none may be.
    pub(crate) fn first_forbidden(&self, x: ArrayView2<'_, f64>) -> Option<(usize, String, f64)> {
        let cells = x.to_slice().expect("features are row-major");
        let forbidden = |value: &f64| value.is_infinite() || value.is_nan() && !self.allows_missing;
        let cell = first_non_finite(cells).and_then(|_| cells.iter().position(forbidden))?;
        Some((cell / x.ncols(), self.columns[cell % x.ncols()].name.clone(), cells[cell]))
    }

    /// Checks that row-major `x` holds plain numbers only. `id` gives a row's number for the error.
    pub(crate) fn check_numeric(&self, x: ArrayView2<'_, f64>, id: impl Fn(usize) -> usize) -> Result<(), DataError> {
        if let Some(column) = self.columns.iter().find(|column| !column.is_numeric()) {
            return Err(DataError::CategoryNotEncoded { column: column.name.clone() });
        }
        match x.to_slice().filter(|_| self.allows_missing).and_then(first_non_finite) {
            Some(cell) => Err(DataError::MissingNotImputed {
                row: id(cell / x.ncols()),
                column: self.columns[cell % x.ncols()].name.clone(),
            }),
            None => Ok(()),
        }
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (&self.columns, &self.classes, self.allows_missing) == (&other.columns, &other.classes, other.allows_missing)
    }
}

impl Eq for Schema {}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Schema").field("columns", &self.columns).field("classes", &self.classes))
            .field("allows_missing", &self.allows_missing)
            .finish_non_exhaustive()
    }
}

/// The names as strings, if they all differ.
pub(crate) fn distinct_names(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Vec<String>, DataError> {
    let names: Vec<String> = names.into_iter().map(Into::into).collect();
    let mut seen = HashSet::default();
    let repeated = names.iter().find(|name| !seen.insert(name.as_str())).cloned();
    drop(seen);
    repeated.map_or(Ok(names), |name| Err(DataError::DuplicateName { name }))
}
