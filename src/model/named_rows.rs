//! Predicting rows whose columns are known by name.

use ndarray::Array1;

use super::FittedModel;
use crate::data::Task;
use crate::error::Result;
use crate::read::Csv;

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// Predicts each row of a file. Its columns are matched by name, and encoded as the training data was.
    ///
    /// A category that training did not see is treated as [`OneHot`](crate::model::OneHot) describes.
    ///
    /// For probabilities, pass the matrix from [`Schema::encode_csv`](crate::data::Schema::encode_csv) to
    /// [`predict_probabilities`](FittedModel::predict_probabilities).
    ///
    /// # Errors
    /// If a column is absent, a cell does not suit its column, or the model fails.
    pub fn predict_csv(&self, csv: &Csv) -> Result<Array1<L>> {
        self.predict(&self.schema.encode_csv(csv)?)
    }

    /// Predicts one record of (name, value) pairs, such as an array or a map.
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
    pub fn predict_record(&self, record: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> Result<L> {
        let predictions = self.predict(&self.schema.encode_record(record)?)?;
        Ok(predictions.into_iter().next().expect("each row has a prediction"))
    }
}
