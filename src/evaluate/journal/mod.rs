//! Finished results on disk, so that a run can resume or be shared among processes.

mod file;
mod format;
mod key;

use std::path::Path;
use std::sync::Mutex;

use foldhash::HashMap;

use super::fit_cache::{FitCache, FitKey};
use super::scores::BatchScores;
use super::{Lineup, Plan};
use crate::data::Task;
use crate::error::Result;
use crate::numeric::parallel::lock;
use file::JournalFile;
use format::{Line, StoredBatch};

pub(crate) struct Journal<T: Task> {
    file: Mutex<JournalFile>,
    /// What the folder held at the start, by key.
    known: HashMap<String, BatchScores<T>>,
    run: u128,
}

impl<T: Task> Journal<T> {
    /// Reads every file in `folder`, and gets ready to add to the one called `name`.
    pub fn open(folder: &Path, name: &str, plan: &Plan<'_, T>, lineup: &Lineup<'_, T>) -> Result<Self> {
        let candidates = lineup.candidates().map(|candidate| &candidate.description);
        key::check_candidates(candidates.filter(|candidate| candidate.check_weights(plan.rows()).is_ok()))?;
        let (header, mut known) = (key::header(plan), HashMap::default());
        let file = JournalFile::open(folder, name, &header, |stored| {
            known.extend(stored.restore().map(|scores| (stored.key, scores)));
        })?;
        Ok(Self { file: Mutex::new(file), known, run: key::of_run(&header) })
    }
}

impl<T: Task> FitCache<T> for Journal<T> {
    fn recall(&self, fit: &FitKey<'_, '_, T>) -> Option<BatchScores<T>> {
        self.known.get(&key::of_result(self.run, fit)).cloned()
    }

    fn keep(&self, results: &[(FitKey<'_, '_, T>, &BatchScores<T>)]) -> Result<()> {
        if results.is_empty() {
            return Ok(());
        }
        // A Bayesian search adds candidates after the start.
        key::check_candidates(results.iter().map(|(fit, _)| fit.candidate))?;
        let store = |(fit, scores): &(FitKey<'_, '_, T>, &BatchScores<T>)| {
            let fold = fit.plan.folds_of(fit.batch).start;
            StoredBatch::new(key::of_result(self.run, fit), fit.candidate.to_string(), fold, scores)
        };
        let line = Line::Results(results.iter().map(store).collect()).encode();
        Ok(lock(&self.file).append(&line)?)
    }
}
