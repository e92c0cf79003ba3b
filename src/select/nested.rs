//! A selector as a model, for nested cross-validation.

use std::fmt;
use std::marker::PhantomData;

use super::ModelSelector;
use super::run::choose;
use super::settings::Settings;
use crate::data::{Inputs, Rows, Task, compiled_here};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Model, Part, Predictor, Shared};
use crate::models::wrappers::Chosen;

/// The winner that a [`ModelSelector`] chose and fitted when it was used as a [`Model`].
pub struct FittedSelector<'m, T: Task, K = Shared> {
    chosen: Chosen<'m, T>,
    threading: PhantomData<K>,
}

impl<T: Task, K> FittedSelector<'_, T, K> {
    /// The candidate that won on these training rows.
    pub fn winner(&self) -> &Description {
        &self.chosen.winner
    }
}

/// A selector is a model whose fit is a whole selection, so cross-validating it is nested cross-validation.
///
/// The result estimates the score of choosing and refitting on a training set of the outer folds' size. Those folds may
/// choose different winners, so it describes the procedure and names no model.
/// [`corrected_score`](super::Selection::corrected_score) estimates much the same without refitting.
///
/// Each outer training set keeps its classes, groups, times and weights, and the inner folds obey them.
/// Cancelling the outer selector stops the inner one, whose own token, observers and journal are not used.
///
/// ```
/// use heldout::{ndarray::Array2, prelude::*};
///
/// let x = Array2::from_shape_fn((60, 1), |(row, _)| row as f64);
/// let data = Dataset::regression(x.clone(), x.column(0).mapv(f64::sqrt))?;
/// let selector = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=4));
/// let nested = cross_validate(selector, &data, KFold::new(5), MeanSquaredError)?;
/// assert!(nested.validation_score() < 0.1);
/// # Ok::<(), heldout::Error>(())
/// ```
impl<'m, T: Task, K> Model<T> for ModelSelector<'m, T, K> {
    type Fitted = FittedSelector<'m, T, K>;

    fn describe(&self) -> Description {
        let description = Description::new("ModelSelector").with("candidates", self.settings.listed_by_user());
        #[cfg(feature = "models")]
        let description = description.with_given("auto", self.settings.auto_effort);
        let description = if self.settings.blends { description.with("blend", true) } else { description };
        // Each inner candidate is checked for weights, and given default preprocessing, by itself.
        description.uses_weights().reads_raw_features()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        let fit = compiled_here!(fit as for<'m> fn(&Settings<'m, T>, &Rows<T>) -> Result<Chosen<'m, T>>);
        Ok(FittedSelector { chosen: fit(&self.settings, rows)?, threading: PhantomData })
    }
}

fn fit<'m, T: Task>(settings: &Settings<'m, T>, rows: &Rows<T>) -> Result<Chosen<'m, T>> {
    let choice = choose(&settings.detached(), rows.with_table(rows.to_table()))?;
    Ok(Chosen { winner: choice.outcome.ranking[0].description().clone(), model: choice.winner })
}

impl<T: Task, K> Predictor<T> for FittedSelector<'_, T, K> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.chosen.predict(inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        self.chosen.part()
    }
}

impl<T: Task, K> fmt::Debug for FittedSelector<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FittedSelector({})", self.winner())
    }
}
