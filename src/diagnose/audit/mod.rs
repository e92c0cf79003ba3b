//! Signs that a validation score is better than the model will be in use.

mod distinct_rows;
mod drift;
mod exact_formula;
mod hidden_groups;
mod hints;
mod neighbours;
mod test_twins;
mod twin_groups;
mod twins;

pub use drift::Drift;
pub use exact_formula::ExactFormula;
pub use hidden_groups::HiddenGroups;
pub use test_twins::TestTwins;
pub use twins::Twins;

pub(crate) use drift::drift;
pub(crate) use hints::{Hints, MOST_CELLS};
pub(crate) use test_twins::{test_twins, twins_among};
pub(crate) use twin_groups::keep_twins_together;

use crate::data::{Task, compiled_here};
use crate::numeric::parallel;
use crate::select::{Results, Selection};
use distinct_rows::{DistinctRows, row_order};
use twins::Contents;

/// What the development rows show of leaks. A finding is a reason to look, and a clean audit is no proof.
///
/// | Finding | Reported when | Limits |
/// |---|---|---|
/// | `twins` | A validation row has the features and target of a training row | Near-copies are missed. With few distinct values, honest rows repeat too |
/// | `telling_features` | One feature explains 98% of the target, or 75% by being present or missing | Needs 16 distinct rows. An easy problem looks the same |
/// | `exact_formula` | Least squares leaves residuals under 0.01% of the target's spread | Regression only, on numeric columns without gaps, with 10 more rows than columns. Products and ratios are missed |
/// | `hidden_groups` | See [`HiddenGroups`] | A winner too simple to recognise groups shows none. A column that is merely important, such as a month, can be reported too |
/// | `row_order` | The previous row explains 20% of the target, and at least 4 / √rows | Also arises from rows sorted by group or by a feature. Rows sorted by target, or nearly, are passed over |
///
/// The share that a feature *explains* comes from sorting the rows by it, and comparing neighbours' ranks or classes
/// with those of random pairs. It finds curved relations as well as straight ones. Twins count once, and weights are
/// not used.
///
/// # In a printed selection
///
/// A selection prints the findings that would change what you do. It seeks suspects in a seeded sample of up to 5,000
/// rows and 500,000 cells, and confirms them by the same checks. So the audit always agrees, and may find more.
///
/// | Sign | Shown when |
/// |---|---|
/// | Twins | They hide 5% of the winner's error, judging by its gap, or 90% of validation rows have one. A tenth of the rows must be distinct. Up to 5 million cells |
/// | An exact formula, or else the most telling feature | There are several features. A formula is sought in up to 200 |
/// | Undeclared groups | The column explains half of the target, and rows of its next value under half as much. Confirming it refits the winner, so it takes a built-in model and at most 5 million cells |
/// | Row order | It explains 80% of the target, or one of several features runs one way in at least 30 steps, as a clock does |
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// Rows with the same features and target as another.
    pub twins: Twins,
    /// Features that give the target away by themselves, the most telling first.
    pub telling_features: Vec<TellingFeature>,
    /// A linear combination of features that is the target.
    pub exact_formula: Option<ExactFormula>,
    /// Columns that act as groups that were not declared, the most harmful first.
    pub hidden_groups: Vec<HiddenGroups>,
    /// If no times are declared, yet a row's target resembles that of the row before: the share that this explains.
    pub row_order: Option<f64>,
    /// Each check that could not be made, and why.
    pub skipped: Vec<String>,
}

/// A feature that predicts the target by itself.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TellingFeature {
    /// Its name.
    pub column: String,
    /// The share of the variation in the target's rank, or class, that it explains.
    pub explained: f64,
    /// Whether that is by the mere presence of a value, as when only survivors have a lifeboat.
    pub by_presence: bool,
}

impl Audit {
    /// Whether no leak was found. The note on row order does not count.
    pub fn is_clean(&self) -> bool {
        self.twins.in_training == 0
            && self.telling_features.is_empty()
            && self.exact_formula.is_none()
            && self.hidden_groups.is_empty()
    }
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Looks for leaks in the development rows. It never reads the test set, and refits the winner at most 30 times.
    ///
    /// ```
    /// use heldout::{ndarray::Array2, prelude::*};
    ///
    /// let x = Array2::from_shape_fn((50, 3), |(row, column)| ((row * row + 7) * (column + 3) % 23) as f64 + row as f64 / 99.0);
    /// let total = &x.column(0) + &x.column(2);
    /// let data = Dataset::regression(x, total)?.with_names(["net", "age", "tax"])?;
    /// let audit = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(&data)?.audit();
    /// let columns: Vec<String> = audit.exact_formula.unwrap().terms.into_iter().map(|(name, _)| name).collect();
    /// assert_eq!(columns, ["net", "tax"]);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn audit(&self) -> Audit {
        compiled_here!((|results| results.audit()) as fn(&Results<'_, T>) -> Audit)(self.results())
    }
}

impl<T: Task> Results<'_, T> {
    pub fn audit(&self) -> Audit {
        self.audit_trying(&|_| true)
    }

    /// The same, refitting the winner only for those suspects of being groups that pass `is_tried`.
    pub fn audit_trying(&self, is_tried: &dyn Fn(usize) -> bool) -> Audit {
        let (contents, mut skipped) = (Contents::of(self.table()), Vec::new());
        let rows = DistinctRows::of(self.table(), &contents);
        let (neighbours, columns) = (rows.neighbours(), 0..self.table().x.ncols());
        let explained = rows.explained(&neighbours);
        if explained.contains(&None) {
            skipped.push("single features: too few distinct rows, or too little variation in the target".to_owned());
        }
        let telling = parallel::map(columns, |column| rows.telling(&neighbours, column, explained[column]));
        let mut telling_features = Vec::from_iter(telling.into_iter().flatten());
        telling_features.sort_by(|a, b| b.explained.total_cmp(&a.explained));

        Audit {
            twins: contents.across(self.folds()),
            telling_features,
            exact_formula: exact_formula::find(&rows.table).unwrap_or_else(|why| {
                skipped.push(format!("linear combinations: {why}"));
                None
            }),
            hidden_groups: hidden_groups::find(self, &rows.positions, &explained, is_tried, &mut skipped),
            row_order: row_order(&rows.table.structure, &neighbours),
            skipped,
        }
    }
}
