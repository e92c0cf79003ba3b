//! Selecting among models that cannot, or should not, run on the thread pool.

use std::marker::PhantomData;

use super::ModelSelector;
use crate::data::Task;
use crate::model::{Family, Local, Model, Single};
use crate::models::ThreadBound;

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Fits one candidate on one fold at a time, on the calling thread. The result is the same.
    ///
    /// Use it for models that bring their own threads, or share a GPU.
    #[doc(alias("n_jobs"))]
    pub fn sequential(mut self) -> Self {
        self.settings.controls.is_sequential = true;
        self
    }

    /// Adds a candidate that is not `Send` or `Sync`, and makes the selector [`sequential`](Self::sequential).
    ///
    /// ```
    /// use std::rc::Rc;
    /// use heldout::{model::FnModel, ndarray::Array2, prelude::*};
    ///
    /// let guess = Rc::new(2.0);
    /// let model = FnModel::regression("Guess", |_| Ok(guess.clone()), |guess, rows| Ok(Predictions::new(vec![**guess; rows.len()])));
    /// let data = Dataset::regression(Array2::<f64>::zeros((10, 1)), vec![2.0; 10])?;
    /// let selection = ModelSelector::new(MeanSquaredError).local_candidate(model).select(&data)?;
    /// assert_eq!(selection.best().validation_score(), 0.0);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// The selector, and the selection, model and report that come from it, cannot leave this thread:
    ///
    /// ```compile_fail,E0277
    /// use heldout::prelude::*;
    ///
    /// let selector = ModelSelector::new(MeanSquaredError).local_candidate(Constant);
    /// std::thread::spawn(move || drop(selector));
    /// ```
    pub fn local_candidate<M>(self, model: M) -> ModelSelector<'m, T, Local>
    where
        M: Model<T, Fitted: 'm> + 'm,
    {
        self.local_candidates(Single(model))
    }

    /// Adds a family, or a `Vec` of models, as [`local_candidate`](Self::local_candidate) adds one.
    pub fn local_candidates<F>(self, family: F) -> ModelSelector<'m, T, Local>
    where
        F: Family<T, Fitted: 'm> + 'm,
    {
        ModelSelector {
            settings: self.sequential().candidates(ThreadBound::new(family)).settings,
            threading: PhantomData,
        }
    }
}
