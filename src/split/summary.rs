use super::Folds;
use super::strata::Strata;
use crate::data::{RowSet, Structure, Targets};
use crate::error::Result;

/// A fold's pattern has one letter per row up to this many rows, and beyond that one per stretch of rows.
const MOST_LETTERS: usize = 60;

/// What each fold holds. It displays as a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FoldsSummary {
    /// The scheme in a few words.
    pub name: String,
    /// The names of the classes, if there are any.
    pub classes: Vec<String>,
    /// One entry per fold.
    pub folds: Vec<FoldSummary>,
}

/// What one fold holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FoldSummary {
    /// The rows in order, or in order of time: `T` for training, `V` for validation and `.` for unused.
    ///
    /// Beyond 60 rows a letter stands for a stretch of rows, and is `:` if that has rows of both sides.
    pub pattern: String,
    /// The number of training rows, counting copies.
    pub training: usize,
    /// The number of validation rows.
    pub validation: usize,
    /// Each class's share of the validation rows.
    pub class_shares: Vec<f64>,
}

impl Folds {
    /// Describes each fold of `rows`, to print. It takes time in proportion to folds × rows.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let days = Structure::rows(6).with_times(1..=6)?;
    /// let summary = TimeWindows::expanding(2).folds(&days)?.summary(&days)?;
    /// assert_eq!(summary.folds[0].pattern, "TTVV..");
    /// println!("{summary}");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folds do not [`verify`](Self::verify) against `rows`.
    pub fn summary(&self, rows: &Structure) -> Result<FoldsSummary> {
        self.verify(rows)?;
        let letters = rows.len().min(MOST_LETTERS);
        let mut order: Vec<usize> = (0..rows.len()).collect();
        rows.binding_times().into_iter().for_each(|times| order.sort_by_key(|&row| times[row]));
        let mut letter_of_row = vec![0; rows.len()];
        order.iter().enumerate().for_each(|(place, &row)| letter_of_row[row] = place * letters / rows.len());

        let shares = |side: &RowSet| match rows.targets() {
            Some(Targets::Classes(_)) => {
                Strata::of(&rows.gather(side)).sizes.iter().map(|&size| size as f64 / side.len() as f64).collect()
            }
            _ => Vec::new(),
        };
        let folds = self.iter().map(|fold| {
            let mut sides = vec![0; letters];
            fold.training.for_each(|row| sides[letter_of_row[row]] |= 1);
            fold.validation.for_each(|row| sides[letter_of_row[row]] |= 2);
            FoldSummary {
                pattern: sides.into_iter().map(|sides: usize| ['.', 'T', 'V', ':'][sides]).collect(),
                training: fold.training.len(),
                validation: fold.validation.len(),
                class_shares: shares(&fold.validation),
            }
        });
        Ok(FoldsSummary { name: self.name().to_owned(), classes: rows.class_names().to_vec(), folds: folds.collect() })
    }
}
