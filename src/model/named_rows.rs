//! Predicting rows whose columns are known by name.

use std::collections::BTreeMap;

use ndarray::{Array1, ArrayView2, Axis};

use super::FittedModel;
use crate::data::{Classification, Task};
use crate::error::Result;
use crate::read::{Csv, FieldValue, Format, Source};

/// One row's prediction, and which of its cells the model had to do without.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RowPrediction<L = f64> {
    /// The number or the label.
    pub value: L,
    /// Each label's probability, in the order of the classes. Empty if the model gives none.
    pub probabilities: Vec<(L, f64)>,
    /// The columns that held a category which the training data lacks. Such a category favours no known one.
    pub unseen: Vec<String>,
    /// The columns that had a gap, or were absent. The model made up for them from its training rows.
    pub filled: Vec<String>,
}

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// Predicts each row of a file, in its order. Columns are matched by name, and read as the training data's were.
    ///
    /// Gaps are filled from the training rows, and a new category favours no known one.
    /// [`predict_each`](Self::predict_each) says where that happened.
    ///
    /// # Errors
    /// If a column is absent, a cell does not suit its column, or the model fails.
    pub fn predict_csv(&self, csv: &Csv) -> Result<Array1<L>> {
        self.predict(&self.schema.encode(csv)?)
    }

    /// Predicts each of your structs or maps, which are read as [`Records`](crate::data::Records).
    ///
    /// A map may lack a field, which is then a gap, unless it has an unknown one with a like name.
    ///
    /// # Errors
    /// As [`predict_csv`](Self::predict_csv).
    #[cfg(feature = "serde")]
    pub fn predict_records<R: serde::Serialize>(&self, records: &[R]) -> Result<Array1<L>> {
        self.predict(&self.schema.encode(&crate::read::Records::new(records)?)?)
    }

    /// Predicts each row of the batches, which are read as [`Arrow`](crate::data::Arrow).
    ///
    /// # Errors
    /// As [`predict_csv`](Self::predict_csv).
    #[cfg(feature = "arrow")]
    pub fn predict_arrow(&self, batches: &[arrow_array::RecordBatch]) -> Result<Array1<L>> {
        self.predict(&self.schema.encode(&crate::read::Arrow::new(batches)?)?)
    }

    /// Predicts one [`Record`](crate::data::Record) of (name, value) pairs, such as an array or a map.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.keep(["island", "body_mass_g"]).classification("species")?;
    /// let selection = ModelSelector::new(Accuracy).candidate(Constant).select(&data)?;
    /// assert_eq!(selection.model().predict_record([("body_mass_g", "3750"), ("island", "Dream")])?, "Adelie");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a field is absent, a value does not suit its column, or the model fails.
    pub fn predict_record(&self, record: impl IntoIterator<Item = (impl AsRef<str>, impl FieldValue)>) -> Result<L> {
        let predictions = self.predict(&self.schema.encode_record(record)?)?;
        Ok(predictions.into_iter().next().expect("each row has a prediction"))
    }
}

impl<T: Task, L: Clone, K> FittedModel<'_, T, L, K> {
    /// A result for each row of any source, in its order, so that one bad row does not lose the others.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.keep(["island", "body_mass_g"]).classification("species")?;
    /// let selection = ModelSelector::new(Accuracy).candidate(Tree::new()).select(&data)?;
    /// let rows = Csv::from_reader("island,body_mass_g\nAnvers,5500\nDream,heavy\n".as_bytes())?;
    /// let results = selection.model().predict_each(&rows)?;
    /// assert_eq!(results[0].as_ref().unwrap().unseen, ["island"]);
    /// assert!(results[1].is_err());
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the source as a whole cannot be read, as when it lacks a column.
    pub fn predict_each(&self, source: &Source<impl Format>) -> Result<Vec<Result<RowPrediction<L>>>> {
        let mut read = self.schema.encode_each(source)?;
        let rows = read.x.nrows();
        let x = read.x.select(Axis(0), &Vec::from_iter((0..rows).filter(|row| !read.faults.contains_key(row))));
        let alone = |row| Ok(self.row_predictions(row)?.remove(0));
        let mut predicted = match self.row_predictions(x.view()) {
            Ok(all) => all.into_iter().map(Ok).collect(),
            // The model itself may fail on some rows only.
            Err(_) => Vec::from_iter(x.axis_chunks_iter(Axis(0), 1).map(alone)),
        }
        .into_iter();
        let result = |row| match read.faults.remove(&row) {
            Some(fault) => Err(fault.into()),
            None => predicted.next().expect("each row that was read has a result"),
        };
        Ok((0..rows).map(result).collect())
    }

    fn row_predictions(&self, x: ArrayView2<'_, f64>) -> Result<Vec<RowPrediction<L>>> {
        let (predictions, unseen_and_gaps) = (self.predictions(x, true)?, self.schema.unseen_and_gaps());
        let shares = predictions.scores.as_ref().filter(|_| predictions.are_probabilities);
        let of_row = |(row, value)| {
            let [unseen, filled] = unseen_and_gaps(x.row(row));
            let by_label = |shares: &ndarray::Array2<f64>| {
                self.labels.classes().iter().cloned().zip(shares.row(row).to_vec()).collect()
            };
            RowPrediction { value, probabilities: shares.map_or_else(Vec::new, by_label), unseen, filled }
        };
        Ok(self.labels.decode(predictions.values()).into_iter().enumerate().map(of_row).collect())
    }
}

impl<L: Clone + Ord, K> FittedModel<'_, Classification, L, K> {
    /// Each label's probability, for one record as [`predict_record`](Self::predict_record) takes it.
    ///
    /// For structs and whole sources, [`predict_each`](Self::predict_each) has them.
    ///
    /// # Errors
    /// As `predict_record`, or if the model gives no probabilities.
    pub fn predict_record_probabilities(
        &self,
        record: impl IntoIterator<Item = (impl AsRef<str>, impl FieldValue)>,
    ) -> Result<BTreeMap<L, f64>> {
        let shares = self.predict_probabilities(&self.schema.encode_record(record)?)?;
        Ok(self.classes().iter().cloned().zip(shares).collect())
    }
}
