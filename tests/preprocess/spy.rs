//! A model that shows what reaches it.

use std::sync::{Arc, Mutex};

use heldout::data::{AllowMissing, Task};
use heldout::ndarray::Array2;
use heldout::prelude::*;

pub struct Seen {
    pub names: Vec<String>,
    pub x: Array2<f64>,
    pub ids: Vec<usize>,
    pub weights: Option<Vec<f64>>,
}

/// Predicts as `Constant` does, and records the rows of every fit and the features of every prediction.
#[derive(Clone, Default)]
pub struct Spy {
    fits: Arc<Mutex<Vec<Seen>>>,
    predicted: Arc<Mutex<Vec<Array2<f64>>>>,
}

impl Spy {
    pub fn fits(&self) -> Vec<Seen> {
        std::mem::take(&mut self.fits.lock().unwrap())
    }

    pub fn last_predicted(&self) -> Array2<f64> {
        self.predicted.lock().unwrap().pop().unwrap()
    }
}

pub struct Spying(Spy, heldout::model::FittedConstant);

impl<T: Task> Model<T> for Spy {
    type Fitted = Spying;

    fn describe(&self) -> Description {
        Description::new("Spy").uses_weights()
    }

    fn fit(&self, rows: &Rows<T>) -> heldout::Result<Spying> {
        self.fits.lock().unwrap().push(Seen {
            names: rows.schema().columns().iter().map(|column| column.name().to_owned()).collect(),
            x: rows.raw_x().to_owned(),
            ids: rows.ids().to_vec(),
            weights: rows.weights().map(<[f64]>::to_vec),
        });
        Ok(Spying(self.clone(), Constant.fit(rows)?))
    }
}

impl<T: Task> Predictor<T> for Spying {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<T>> {
        self.0.predicted.lock().unwrap().push(inputs.raw_x().to_owned());
        self.1.predict(inputs)
    }
}

/// Features that may have gaps, with the row number as the target.
pub fn features(x: Array2<f64>) -> Dataset<Regression> {
    let y: Vec<f64> = (0..x.nrows()).map(|row| row as f64).collect();
    Dataset::regression(AllowMissing(x), y).unwrap()
}

/// Fits `steps` on `training`, and returns the names and values that `new` comes out with.
pub fn through<T: Task, L>(
    steps: Pipeline<T>,
    training: &Dataset<T, L>,
    new: Array2<f64>,
) -> heldout::Result<(Vec<String>, Array2<f64>)> {
    let spy = Spy::default();
    let _: Predictions<T> = steps.then(spy.clone()).fit(&training.rows())?.predict(&features(new).rows().inputs())?;
    Ok((spy.fits().remove(0).names, spy.last_predicted()))
}
