//! What a portfolio may know of a table: its counts, and none of its values.

use crate::data::{ColumnKind, Rows, Structure, Task};
use crate::error::Result;
use crate::evaluate::AnyMetric;
use crate::preprocess::LEVELS_KEPT;
use crate::split::{CrossValidator, Folds, Holdout, KFold, default_folds};

/// Fewer rows get ten folds. A fit on four fifths of them would be much worse than the refit, and its score too low.
const MOST_ROWS_FOR_TEN: usize = 12_000;

/// That is, if the rows times the trees in a round are at most this.
const MOST_TREE_ROWS_FOR_TEN: usize = 40_000;

/// One validation set will do for more rows than this. With many classes, which cost more, it will for fewer.
const MOST_FOLDED_ROWS: usize = 100_000;
const ALWAYS_FOLDED_ROWS: usize = 20_000;

/// A tree costs what this many more rows and columns would, for scanning its bins and for its slopes.
const FIXED_ROWS: usize = 2_000;
const FIXED_COLUMNS: usize = 20;

/// The folds of a selector that is given no cross-validator.
pub(in crate::select) fn folds<T: Task>(rows: &Structure, metrics: &[AnyMetric<'_, T>]) -> Result<Folds> {
    let outputs = outputs(rows.class_names().len());
    if rows.len() > (MOST_FOLDED_ROWS / outputs).max(ALWAYS_FOLDED_ROWS) {
        return Holdout::fraction(0.2).folds(rows);
    }
    // It refuses times, and too few rows or groups.
    let many = (rows.len() <= MOST_ROWS_FOR_TEN.min(MOST_TREE_ROWS_FOR_TEN / outputs))
        .then(|| KFold::new(10).folds(rows).ok())
        .flatten();
    let suits = |folds: &Folds| metrics.iter().all(|metric| metric.check_folds(rows, folds).is_ok());
    many.filter(suits).map_or_else(|| default_folds(rows), Ok)
}

/// The trees in a round of boosting.
fn outputs(classes: usize) -> usize {
    if classes > 2 { classes } else { 1 }
}

pub(super) struct Shape {
    pub rows: usize,
    /// In the smallest training set.
    pub least_rows: usize,
    pub numbers: usize,
    pub categories: usize,
    /// The columns if each level gets its own.
    pub encoded_columns: usize,
    pub outputs: usize,
    /// The rows that a candidate is fitted on, over all folds and the refit.
    fitted_rows: f64,
}

impl Shape {
    pub fn of<T: Task>(rows: &Rows<T>, folds: &Folds) -> Self {
        let columns = rows.schema().columns();
        let numbers = columns.iter().filter(|column| column.is_numeric()).count();
        let width = |kind: &ColumnKind| match kind {
            ColumnKind::Numeric => 1,
            ColumnKind::Categorical(levels) => levels.len().min(LEVELS_KEPT),
        };
        let fits = Vec::from_iter(folds.iter().map(|fold| fold.training.len()).chain([rows.len()]));
        Self {
            rows: rows.len(),
            least_rows: fits.iter().copied().fold(rows.len(), usize::min),
            numbers,
            categories: columns.len() - numbers,
            encoded_columns: columns.iter().map(|column| width(column.kind())).sum(),
            outputs: outputs(rows.schema().classes().len()),
            fitted_rows: fits.iter().map(|rows| (rows + FIXED_ROWS) as f64).sum(),
        }
    }

    /// The cells that one round of boosting reads in all its fits, if it sees at most so many numeric columns.
    pub fn work(&self, most_numbers: usize) -> f64 {
        self.fitted_rows * ((self.numbers.min(most_numbers) + self.categories + FIXED_COLUMNS) * self.outputs) as f64
    }
}
