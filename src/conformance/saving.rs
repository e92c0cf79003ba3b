use super::model::same;
use super::run;
use crate::data::{Dataset, Task};
use crate::error::{Check, Result};
use crate::model::{Loader, Model, predict_checked};
use crate::preprocess::Chain;

/// Checks that a model can be saved, and that `loader` reads it back to predict as it did. It fits once, on `data`.
///
/// Call it before a long search, whose winner could otherwise turn out not to save.
///
/// # Errors
/// If the fit fails, or [`Check::Saving`] does.
pub fn check_saving<T: Task, L, K>(model: impl Model<T>, data: &Dataset<T, L>, loader: &Loader<T, K>) -> Result<()> {
    let description = model.describe();
    let (_, rows) = Chain::fit(&[], &data.rows(), || description.reads_raw_features)?;
    let fitted = model.fit(&rows)?;
    let expected = predict_checked(&fitted, &rows.inputs())?;
    run(&description.to_string(), Check::Saving, || {
        let loaded = loader.round_trip(&fitted, &description, rows.shared_schema())?;
        let how = "after loading; the state, or `Predictor::members`, leaves something out";
        same(&rows, &expected, &predict_checked(&*loaded, &rows.inputs())?, how)
    })
}
