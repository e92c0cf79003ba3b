use foldhash::HashMap;

use super::level_values::Lookup;
use super::step::built_in;
use super::summary::{Count, level_counts};
use super::{LevelValues, Step};
use crate::data::{Column, Rows, Task, distinct_names, listed};
use crate::description::Description;
use crate::error::{DataError, PreprocessError, Result};

/// Replaces each level of a categorical column by its place in an order, from 0. Gaps stay gaps.
///
/// A level that is new at prediction gets the mean place of the training rows, which favours neither end.
///
/// ```
/// use heldout::{model::Ordinal, prelude::*};
///
/// let rows = "size,price\nsmall,1\nlarge,3\nmedium,2\nlarge,3\nsmall,1\nmedium,2\n";
/// let (data, _) = Csv::from_reader(rows.as_bytes())?.regression("price")?;
/// let model = Pipeline::new().step_on(["size"], Ordinal::new(["small", "medium", "large"])).then(Linear::new());
/// assert!(cross_validate(model, &data, LeaveOneOut, MeanAbsoluteError)?.validation_score() < 1e-9);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// Fitting fails if a level is listed twice, or a column has a level that is not listed.
#[derive(Debug, Clone)]
#[doc(alias = "OrdinalEncoder")]
pub struct Ordinal(Result<Vec<String>, DataError>);

impl Ordinal {
    /// With the `levels` from the lowest to the highest. A column need not have them all.
    pub fn new(levels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(listed("levels", levels.into_iter().map(Into::into)))
    }
}

impl<T: Task> Step<T> for Ordinal {
    type Fitted = LevelValues;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        Description::built_in("Ordinal").with("levels", self.0.as_ref().map_or(String::new(), |all| all.join(" < ")))
    }

    fn fit(&self, rows: &Rows<T>) -> Result<LevelValues> {
        let order = distinct_names(self.0.as_ref().map_err(Clone::clone)?)?;
        let places: HashMap<&String, usize> = order.iter().zip(0..).collect();
        let columns = rows.schema().columns();
        let (all_columns, all_rows) = (Vec::from_iter(0..columns.len()), Vec::from_iter(0..rows.len()));
        let counts = level_counts(rows.raw_x(), rows.weights(), columns, &all_columns, &all_rows);
        let lookup = |(column, counts): (usize, Vec<Count>)| {
            let name = columns[column].name().to_owned();
            let place = |level: &String| {
                let unlisted = || PreprocessError::UnlistedLevel { column: name.clone(), level: level.clone() };
                Ok(*places.get(level).ok_or_else(unlisted)? as f64)
            };
            let mut by_slot = columns[column].levels().iter().map(place).collect::<Result<Vec<f64>>>()?;
            let total: f64 = counts[..by_slot.len()].iter().map(|count| count.weight).sum();
            let seen = by_slot.iter().zip(&counts).filter(|(_, count)| count.rows > 0);
            let unseen = seen.map(|(place, count)| place * (count.weight / total)).sum();
            by_slot.push(f64::NAN);
            Ok(Lookup { name, column, by_slot, unseen })
        };
        Ok(LevelValues { width: columns.len(), lookups: (0..).zip(counts).map(lookup).collect::<Result<_>>()? })
    }

    fn accepts(&self, column: &Column) -> bool {
        !column.is_numeric()
    }
}
