//! A selection's results, read-only and without its label type. All that lies above `select` reads this.

use std::sync::Arc;

use super::finish::Finishing;
use super::run::{Choice, choose};
use super::settings::Settings;
use crate::data::{Rows, Table, Task};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::{AnyMetric, Candidate, Dropped, Evaluated, Failure, Plan, RunResult};
use crate::metric::Metric;
use crate::model::AnyPredictor;
use crate::numeric::once::Once;
use crate::split::Folds;

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Results<'m, T: Task> {
    pub(super) run: Arc<Run<'m, T>>,
    pub(super) ranking: Arc<[Evaluated<'m, T>]>,
    pub(super) chosen: usize,
    /// The chosen candidate, fitted.
    pub(super) winner: AnyPredictor<'m, T>,
    /// What was added to it after the choice.
    pub(super) finishing: Option<Finishing<'m, T>>,
}

/// What does not depend on which candidate is chosen.
pub(super) struct Run<'m, T: Task> {
    pub settings: Settings<'m, T>,
    listed: Vec<Arc<Candidate<'m, T>>>,
    failures: Vec<Failure>,
    dropped: Vec<Dropped>,
    luck_of_field: Option<f64>,
    pub luck: Once<Result<f64>>,
    pub constant: Once<Result<Evaluated<'m, T>>>,
}

/// Runs a selection on `rows`, which must be a whole table.
pub(super) fn select<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<Results<'m, T>> {
    let Choice { listed, outcome: RunResult { ranking, failures, dropped, luck_of_field }, winner } =
        choose(settings, rows)?;
    let run = Run {
        settings: settings.detached(),
        listed,
        failures,
        dropped,
        luck_of_field,
        luck: Once::default(),
        constant: Once::default(),
    };
    Ok(Results { run: Arc::new(run), ranking: ranking.into(), chosen: 0, winner, finishing: None })
}

impl<'m, T: Task> Results<'m, T> {
    /// Best first. There is at least one.
    pub fn ranking(&self) -> &[Evaluated<'m, T>] {
        &self.ranking
    }

    /// The winner's place in the ranking.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// The winner's row as it was ranked.
    pub fn chosen_row(&self) -> &Evaluated<'m, T> {
        &self.ranking[self.chosen]
    }

    /// The winner with all that was added after the choice. If anything was, its results pair with no other row's.
    pub fn best(&self) -> &Evaluated<'m, T> {
        self.finishing.as_ref().map_or(self.chosen_row(), |finishing| &finishing.row[0])
    }

    /// The winner's row, or that of its best member if it is a blend.
    pub fn best_single(&self) -> &Evaluated<'m, T> {
        let member = self.best().description().members().next();
        member
            .and_then(|(_, member)| self.ranking.iter().find(|row| row.description() == member))
            .unwrap_or(self.chosen_row())
    }

    /// The [`best`](Self::best), fitted.
    pub fn winner(&self) -> &AnyPredictor<'m, T> {
        self.finishing.as_ref().map_or(&self.winner, |finishing| &finishing.model)
    }

    pub fn failures(&self) -> &[Failure] {
        &self.run.failures
    }

    pub fn dropped(&self) -> &[Dropped] {
        &self.run.dropped
    }

    /// Every candidate, ranked or not.
    pub fn listed(&self) -> impl Iterator<Item = &Description> {
        self.run.listed.iter().map(|candidate| &candidate.description)
    }

    /// Whether the winner is one that the user listed, and not a blend or one of `auto`'s.
    pub fn user_listed_winner(&self) -> bool {
        self.best().position() < self.run.settings.listed_by_user()
    }

    pub fn plan(&self) -> &Plan<'m, T> {
        self.chosen_row().plan()
    }

    /// Those of the plan, and that of any threshold. The first one ranks.
    pub fn metrics(&self) -> &[AnyMetric<'m, T>] {
        self.best().plan().metrics()
    }

    /// The development rows.
    pub fn rows(&self) -> &Rows<T> {
        self.plan().rows()
    }

    /// The same as a table.
    pub fn table(&self) -> &Table {
        self.rows().table()
    }

    pub fn folds(&self) -> &Folds {
        self.plan().folds()
    }

    /// The metric that ranks.
    pub fn metric(&self) -> &(dyn Metric<T> + Send + Sync + 'm) {
        self.plan().metric()
    }

    /// The gap in time that the folds leave before their validation rows.
    pub fn time_gap(&self) -> u64 {
        self.run.settings.time_gap()
    }

    /// Whether the models must stay on the calling thread.
    pub fn is_sequential(&self) -> bool {
        self.run.settings.controls.is_sequential
    }

    pub(super) fn luck_of_field(&self) -> Option<f64> {
        self.run.luck_of_field
    }

    /// The model that the test compares the winner with.
    pub fn baseline(&self) -> Result<Candidate<'m, T>> {
        Candidate::only(self.run.settings.baseline.clone())
    }
}
