use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use crate::data::{Dataset, Inputs, Labels, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Model, Predictor, Shared};
use crate::select::ModelSelector;

/// The winner that a [`ModelSelector`] chose and fitted when it was used as a [`Model`].
pub struct FittedSelector<'m, T: Task, K = Shared> {
    winner: Description,
    predictor: AnyPredictor<'m, T>,
    threading: PhantomData<K>,
}

impl<T: Task, K> FittedSelector<'_, T, K> {
    /// The candidate that won on these training rows.
    pub fn winner(&self) -> &Description {
        &self.winner
    }
}

/// A selector is a model whose fit is a whole selection, so cross-validating it is nested cross-validation.
///
/// Each outer training set keeps its classes, groups, times and weights, and the inner folds obey them.
/// Observers, the journal and the cancellation token of the inner selector are not used.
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
        let candidates =
            self.settings.families.iter().map(|family| family.member_count()).fold(0, usize::saturating_add);
        // Each inner candidate is checked for weights, and given default preprocessing, by itself.
        Description::new("ModelSelector").with("candidates", candidates).uses_weights().reads_raw_features()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        let mut selector = self.clone();
        selector.settings.controls.detach();
        let model = selector.select(&Dataset::of(rows.to_table(), Labels::unchanged()))?.model;
        Ok(FittedSelector { winner: model.description, predictor: model.predictor, threading: PhantomData })
    }
}

impl<T: Task, K> Predictor<T> for FittedSelector<'_, T, K> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.predictor.predict(inputs)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.winner)
    }

    fn inner(&self) -> Option<&dyn Predictor<T>> {
        Some(&*self.predictor)
    }
}

impl<T: Task, K> fmt::Debug for FittedSelector<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FittedSelector({})", self.winner)
    }
}
