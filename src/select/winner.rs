//! A selection's winner, as a model again.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::finish::Steps;
use super::results::select;
use super::settings::Settings;
use super::{Results, Selection};
use crate::data::{Dataset, Rows, Task, compiled_here};
use crate::description::{Description, EarlierChoice};
use crate::error::Result;
use crate::evaluate::{Candidate, Recording};
use crate::model::{AnyFitted, Erased, Model, Poolable, Shared, Single};

/// The candidate that won a selection, unfitted: to wrap, or to enter in another selection.
///
/// To fit it on newer rows with its preprocessing, call [`Selection::refit_on`].
///
/// ```
/// use heldout::prelude::*;
///
/// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
/// let first = ModelSelector::new(MeanSquaredError).candidates(Tree::depths(1..=6)).select(&data)?;
/// let second = ModelSelector::new(MeanSquaredError).candidate(first.winner()).candidate(Constant).select(&data)?;
/// assert_eq!(second.best().name(), first.best().name());
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// It keeps what was chosen, which is the hyperparameters, and a blend's members and weights. It keeps no rows. A
/// calibration, threshold or coverage that was added after the choice is learned anew in every fit, by cross-validation
/// inside that fit's rows, with the first selector's metric, and its scheme if it was given one. Such a winner has no
/// version, so a journal refuses it. Its ranges or sets are offered only if no other wrapper is around it.
///
/// It remembers which rows chose it. If it wins again, a test set that has any of them is refused. And as far as it wins
/// on those rows by the same metric, the corrected score counts the luck of both choices. Rows are known by their position
/// in the table that they were cut from, so they count as new in a table that differs in any cell.
pub struct Winner<'m, T: Task, K = Shared> {
    candidate: Arc<Candidate<'m, T>>,
    /// The candidate's, with the choice.
    description: Description,
    /// The steps after the choice, and a selection of the candidate alone to learn them from.
    finishing: Option<(Steps<'m, T>, Settings<'m, T>)>,
    threading: PhantomData<K>,
}

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// The winner as a [`Model`] again. [`model`](Self::model) gives it fitted.
    pub fn winner(&self) -> Winner<'m, T, K> {
        let plain = self.plain_winner();
        let finishing = self.steps().map(|steps| (steps.clone(), self.alone(plain.clone())));
        Winner { candidate: plain.candidate, description: plain.description, finishing, threading: PhantomData }
    }

    /// A selection of the winner alone on other `data`, such as next month's, with the same metrics and kind of folds.
    ///
    /// It is scored on those folds and fitted on all of `data`, and any calibration, threshold or coverage is learned anew.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let read = || Csv::open("examples/data/windsor_houses.csv")?.regression("price");
    /// let (selection, _test) = ModelSelector::new(RootMeanSquaredError).candidates(Ridge::path()).run(read()?.0)?;
    /// let later = selection.with_coverage(0.9)?.refit_on(&read()?.0)?;
    /// assert_eq!(later.model().predict_ranges(later.development().x())?.len(), 546);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folds do not suit `data`, or the winner or a step after the choice fails on it.
    pub fn refit_on(&self, data: &Dataset<T, L>) -> Result<Self> {
        Ok(Self::new(select_and_finish(&self.alone(self.plain_winner()), self.steps(), data.rows())?, data))
    }

    fn steps(&self) -> Option<&Steps<'m, T>> {
        self.results().finishing.as_ref().map(|finishing| &finishing.steps)
    }

    fn plain_winner(&self) -> Winner<'m, T> {
        let description = compiled_here!(with_choice as fn(&Results<'_, T>) -> Description)(self.results());
        let candidate = self.results().chosen_row().candidate().clone();
        Winner { candidate, description, finishing: None, threading: PhantomData }
    }

    /// The selector's settings, with no candidate but `winner`, and no budget.
    fn alone(&self, winner: Winner<'m, T>) -> Settings<'m, T> {
        let first = &self.results().run.settings;
        // The default is several folds, though `auto` may have given the first selection only one.
        let models = first.recording.models && first.cross_validator.is_some();
        Settings {
            families: vec![Arc::new(Erased(Single(winner)))],
            recording: Recording { all_predictions: true, models, ..first.recording },
            elimination: None,
            blends: false,
            #[cfg(feature = "models")]
            auto_effort: None,
            controls: first.controls.unlimited(),
            ..first.clone()
        }
    }
}

fn with_choice<T: Task>(results: &Results<'_, T>) -> Description {
    let choice = EarlierChoice::new(results.table(), results.metric().name(), results.luck());
    results.chosen_row().description().clone().chosen_in(choice)
}

impl<'m, T: Task, K> Model<T> for Winner<'m, T, K> {
    type Fitted = AnyFitted<'m, T, K>;

    fn describe(&self) -> Description {
        let description = self.description.clone();
        match &self.finishing {
            // It has no version, since this does not tell all that the steps do. Their selection adds the default steps.
            Some((steps, _)) => description.wrapped_in(steps.describe()).reads_raw_features(),
            None => description,
        }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        Ok(AnyFitted::new(match &self.finishing {
            Some((steps, settings)) => {
                select_and_finish(settings, Some(steps), rows.with_table(rows.to_table()))?.winner().clone()
            }
            None => self.candidate.family.fit_one(rows, self.candidate.member)?,
        }))
    }

    fn poolable(&self) -> Option<Poolable<T>> {
        self.candidate.family.poolable(self.candidate.member).filter(|_| self.finishing.is_none())
    }
}

fn select_and_finish<'m, T: Task>(
    settings: &Settings<'m, T>,
    steps: Option<&Steps<'m, T>>,
    rows: Rows<T>,
) -> Result<Results<'m, T>> {
    fn run<'m, T: Task>(
        settings: &Settings<'m, T>,
        steps: Option<Steps<'m, T>>,
        rows: Rows<T>,
    ) -> Result<Results<'m, T>> {
        let results = select(settings, rows)?;
        match steps {
            Some(steps) => results.finished_by(steps),
            None => Ok(results),
        }
    }
    let run =
        compiled_here!(run as for<'m> fn(&Settings<'m, T>, Option<Steps<'m, T>>, Rows<T>) -> Result<Results<'m, T>>);
    run(settings, steps.cloned(), rows)
}

impl<T: Task, K> Clone for Winner<'_, T, K> {
    fn clone(&self) -> Self {
        Self {
            candidate: self.candidate.clone(),
            description: self.description.clone(),
            finishing: self.finishing.clone(),
            threading: PhantomData,
        }
    }
}

impl<T: Task, K> fmt::Debug for Winner<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Winner({})", self.describe())
    }
}
