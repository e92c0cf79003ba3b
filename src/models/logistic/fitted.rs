use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::dense::some_columns;
use super::design::{Basis, Design};
use super::link::{LEAST_EXPONENT, margins_for, probabilities};
use crate::data::{Classification, Inputs, first_non_finite};
use crate::error::{ModelError, Result};
use crate::metric::{Predictions, with_absent_classes};
use crate::numeric::order::first_largest;

/// A fitted [`Logistic`](super::Logistic).
///
/// With two classes it has one row of coefficients, for the log odds of the second class. With more it has one
/// row for each of its [`classes`](Self::classes), and each column adds up to 0.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedLogistic {
    /// Predictions are made in it, so that a large offset in a column costs no digits.
    pub(super) basis: Arc<Basis>,
    /// For each margin, a slope for each column of the basis and then an intercept.
    pub(super) coefficients: Vec<f64>,
    /// The training mean of each column. An older file has none.
    pub(super) means: Option<Arc<[f64]>>,
    pub(super) classes: Vec<u32>,
    pub(super) penalty: f64,
}

impl FittedLogistic {
    /// Margins × columns of coefficients, in the units of your columns.
    pub fn coefficients(&self) -> Array2<f64> {
        let scales = &self.basis.scales;
        Array2::from_shape_fn((self.margins(), scales.len()), |(margin, column)| {
            self.coefficients[margin * (scales.len() + 1) + column] * scales[column]
        })
    }

    /// The intercept of each row of [`coefficients`](Self::coefficients).
    pub fn intercepts(&self) -> Array1<f64> {
        let at_centre = self.coefficients.iter().skip(self.basis.scales.len()).step_by(self.basis.scales.len() + 1);
        Array1::from_iter(at_centre.copied()) - self.coefficients().dot(&ndarray::aview1(&self.basis.centres))
    }

    /// The codes of the classes that had training rows. Any other class has probability 0.
    pub fn classes(&self) -> &[u32] {
        &self.classes
    }

    /// The penalty that it was fitted with. For a member of [`Logistic::path`](super::Logistic::path), what its ratio came to.
    pub fn penalty(&self) -> f64 {
        self.penalty
    }

    fn margins(&self) -> usize {
        margins_for(self.classes.len())
    }

    /// From rows × margins.
    fn predictions(&self, margins: Vec<f64>, inputs: &Inputs<'_>) -> Result<Predictions<Classification>> {
        let (present, classes) = (self.classes.len(), inputs.schema().classes().len());
        if let Some(cell) = first_non_finite(&margins) {
            let row = inputs.id(cell / self.margins());
            return Err(ModelError::InvalidPrediction { row, value: margins[cell] }.into());
        }
        let values = match self.classes[..] {
            [first, second] => margins.iter().map(|&margin| if margin > 0.0 { second } else { first }).collect(),
            _ => margins.chunks_exact(present).map(|row| self.classes[first_largest(row.iter().copied())]).collect(),
        };
        let scores = inputs.wants_scores().then(|| {
            let own = Array2::from_shape_vec((inputs.len(), present), probabilities(margins, present, LEAST_EXPONENT));
            with_absent_classes(own.expect("one probability for each row and class"), &self.classes, classes)
        });
        Ok(Predictions { values, are_probabilities: scores.is_some(), scores })
    }
}

/// Predicts with models that were fitted together, from one product.
pub(super) fn predict_together(
    fitted: &[&FittedLogistic],
    inputs: &Inputs<'_>,
) -> Result<Vec<Predictions<Classification>>> {
    let (mut predictions, rows) = (Vec::with_capacity(fitted.len()), Vec::from_iter(0..inputs.len()));
    for models in fitted.chunk_by(|a, b| Arc::ptr_eq(&a.basis, &b.basis)) {
        let (basis, each) = (&*models[0].basis, models[0].margins());
        let design = Design::new(inputs.x_of_width(basis.scales.len())?, &rows, basis, inputs.cancel());
        let (columns, width) = design.columns(models.iter().map(|model| &model.coefficients[..]));
        let margins = design.margins(&columns, width);
        for (position, model) in models.iter().enumerate() {
            inputs.check_cancelled()?;
            predictions.push(model.predictions(some_columns(&margins, width, position * each, each), inputs)?);
        }
    }
    Ok(predictions)
}
