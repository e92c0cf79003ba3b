//! A model for a real table: called with `[MODEL] TASK DIR`, it prints its seconds as JSON.
//!
//! `TASK` is `regression` or `classification`. `DIR` holds `train.csv`, with a column `target`, and `test.csv`. It writes
//! `predicted.csv` there: a column `target`, or one of probabilities for each class. `MODEL` is `auto`, which is the
//! default, or a number for `auto` with that effort. The others are one fit: `boosting`, `forest`, or `like-lightgbm` for
//! boosting with LightGBM's default settings.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::data::{AllowMissing, Task};
use heldout::ndarray::Array2;
use heldout::prelude::*;

type Result<V> = std::result::Result<V, Box<dyn Error>>;

/// `wrap` makes a dataset of the new rows, with any targets.
fn one_fit<T: Task, L>(
    model: &str,
    data: &Dataset<T, L>,
    new: &Csv,
    wrap: impl FnOnce(AllowMissing<Array2<f64>>, Vec<f64>) -> heldout::Result<Dataset<T, L>>,
) -> Result<Predictions<T>> {
    let x = data.schema().encode_csv(new)?;
    let targets = vec![0.0; x.nrows()];
    let (rows, new) = (data.rows(), wrap(AllowMissing(x), targets)?.rows());
    let plain = Boosting::new().rounds(100).rate(0.1).max_leaves(31).min_leaf_size(20).penalty(0.0);
    Ok(match model {
        "boosting" => Boosting::new().fit(&rows)?.predict(&new.inputs())?,
        "like-lightgbm" => plain.row_share(1.0).column_share(1.0).fit(&rows)?.predict(&new.inputs())?,
        "forest" => Forest::new().fit(&rows)?.predict(&new.inputs())?,
        _ => return Err(format!("there is no model {model:?}").into()),
    })
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    let [model @ .., task, folder] = &arguments[..] else {
        eprintln!("usage: tables [MODEL] TASK DIR");
        return Ok(());
    };
    let (model, folder, start) = (model.first().map_or("auto", String::as_str), Path::new(folder), Instant::now());
    let (training, new) = (Csv::open(folder.join("train.csv"))?, Csv::open(folder.join("test.csv"))?);
    let effort: Option<f64> = if model == "auto" { Some(1.0) } else { model.parse().ok() };
    let (names, cells): (Vec<String>, Vec<f64>) = if task == "regression" {
        let (data, _) = training.regression("target")?;
        let values = match effort.map(|effort| ModelSelector::new(RootMeanSquaredError).auto_with_effort(effort)) {
            Some(selector) => selector.select(&data)?.model().predict_csv(&new)?.to_vec(),
            None => one_fit(model, &data, &new, Dataset::regression)?.values().to_vec(),
        };
        (vec!["target".into()], values)
    } else {
        let (data, _) = training.classification("target")?;
        let wrap = |x, y: Vec<f64>| Dataset::classification(x, y.iter().map(f64::to_string));
        let probabilities = match effort.map(|effort| ModelSelector::new(LogLoss).auto_with_effort(effort)) {
            Some(selector) => {
                selector.select(&data)?.model().predict_probabilities(&data.schema().encode_csv(&new)?)?
            }
            None => one_fit(model, &data, &new, wrap)?.probabilities().ok_or("no probabilities")?.to_owned(),
        };
        (data.classes().to_vec(), probabilities.into_iter().collect())
    };
    let seconds = start.elapsed().as_secs_f64();

    let mut file = csv::Writer::from_path(folder.join("predicted.csv"))?;
    file.write_record(&names)?;
    cells.chunks(names.len()).try_for_each(|row| file.write_record(row.iter().map(f64::to_string)))?;
    file.flush()?;
    println!("{}", serde_json::json!({ "seconds": seconds }));
    Ok(())
}
