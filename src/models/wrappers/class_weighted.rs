use super::forward::forward_with_other_rows;
use crate::data::{Classification, Label, Rows, distinct_names, label_name, listed};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::metric::class_code;

/// Fits a model or family with each training row's weight multiplied by a factor for its class.
///
/// Scores keep the data's own weights. The model must [use weights](Description::uses_weights). Its probabilities
/// then describe the reweighted classes, not the real ones.
///
/// ```
/// use heldout::{model::ClassWeighted, ndarray::Array2, prelude::*};
///
/// let data = Dataset::classification(Array2::<f64>::zeros((4, 1)), ["ok", "ok", "ok", "fraud"])?;
/// let rows = data.rows();
/// let predictions = ClassWeighted::balanced(Constant).fit(&rows)?;
/// let predictions: Predictions<Classification> = predictions.predict(&rows.inputs())?;
/// assert_eq!(predictions.probabilities().unwrap()[[0, 0]], 0.5);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "class_weight")]
pub struct ClassWeighted<M> {
    model: M,
    /// By class name. `None` balances the classes.
    factors: Option<Result<Vec<(String, f64)>>>,
}

impl<M> ClassWeighted<M> {
    /// Gives every class in the training rows the same total weight.
    pub fn balanced(model: M) -> Self {
        Self { model, factors: None }
    }

    /// Gives each listed label its factor, and every other class 1.
    pub fn new(model: M, factors: impl IntoIterator<Item = (impl Label, f64)>) -> Self {
        let factors = listed("class weights", factors.into_iter().map(|(label, factor)| (label_name(&label), factor)));
        Self { model, factors: Some(factors.map_err(Into::into)) }
    }

    fn mark(&self, description: Description) -> Description {
        let wrapper = Description::built_in("ClassWeighted");
        description.wrapped_in(match &self.factors {
            Some(factors) => factors
                .iter()
                .flatten()
                .fold(wrapper, |own, (class, factor)| own.with(format!("weight of {class}"), *factor)),
            None => wrapper.with("class_weights", "balanced"),
        })
    }

    fn training_rows(&self, rows: &Rows<Classification>) -> Result<Rows<Classification>> {
        let (codes, classes) = (rows.y(), rows.schema().classes());
        let factors = match &self.factors {
            Some(factors) => factors_by_code(factors.as_ref().map_err(Clone::clone)?, classes)?,
            None => balancing_factors(&rows.class_weights()),
        };
        rows.reweighted(codes.iter().map(|&code| factors[code as usize]).collect())
    }
}

fn factors_by_code(named: &[(String, f64)], classes: &[String]) -> Result<Vec<f64>> {
    distinct_names(named.iter().map(|(class, _)| class))?;
    let mut factors = vec![1.0; classes.len()];
    for &(ref class, value) in named {
        OutOfRange::check_not_negative("a class weight", value)?;
        factors[class_code(class, classes)? as usize] = value;
    }
    Ok(factors)
}

/// Factors that share the total weight equally among the classes that have any.
fn balancing_factors(totals: &[f64]) -> Vec<f64> {
    let each = totals.iter().sum::<f64>() / totals.iter().filter(|&&total| total > 0.0).count() as f64;
    totals.iter().map(|&total| if total > 0.0 { each / total } else { 0.0 }).collect()
}

forward_with_other_rows!(ClassWeighted.model for Classification);
