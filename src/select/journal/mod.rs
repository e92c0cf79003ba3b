//! Finished results on disk, so that a run can resume or be shared among processes.

mod array;
mod file;
mod format;
mod key;

pub use array::ArrayTask;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;

use super::candidate::Candidate;
use super::monitor::lock;
use super::record::Part;
use super::round::Store;
use super::study::Study;
use super::{Effort, ModelSelector};
use crate::data::Task;
use crate::error::Result;
use file::JournalFile;
use format::{Line, StoredPart};

impl<T: Task, K> ModelSelector<'_, T, K> {
    /// Writes each finished fit's scores into `folder`, and reuses those that are there. It creates the folder.
    ///
    /// A run that was stopped, however abruptly, resumes to the same ranking. Candidates may be added or removed
    /// between runs. Failed fits are tried again, and the winner is refitted each time.
    ///
    /// Selecting then fails with a [`JournalError`](crate::error::JournalError) if the folder belongs to other data,
    /// folds, metrics or settings, if a candidate has no [version](crate::model::Description::with_version), or if
    /// a record cannot be written.
    #[doc(alias("checkpoint", "resume"))]
    pub fn journal(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.controls.journal = Some(folder.into());
        self
    }
}

pub(super) struct Journal<T: Task> {
    file: Mutex<JournalFile>,
    /// What the folder held at the start, by key.
    known: HashMap<String, Part<T>>,
    run: u128,
}

impl<T: Task> Journal<T> {
    /// Reads every file in `folder`, and gets ready to add to the one called `name`.
    pub fn open(folder: &Path, name: &str, study: &Study<'_, T>, candidates: &[&Candidate]) -> Result<Self> {
        key::check_candidates(candidates)?;
        let (header, mut known) = (key::header(study), HashMap::default());
        let file = JournalFile::open(folder, name, &header, |stored| {
            known.extend(stored.restore().map(|part| (stored.key, part)));
        })?;
        Ok(Self { file: Mutex::new(file), known, run: key::of_run(&header) })
    }
}

impl<T: Task> Store<T> for Journal<T> {
    fn recall(&self, study: &Study<'_, T>, effort: Effort, batch: usize, candidate: &Candidate) -> Option<Part<T>> {
        self.known.get(&key::of_result(self.run, study, effort, batch, candidate)).cloned()
    }

    fn keep(&self, study: &Study<'_, T>, effort: Effort, batch: usize, parts: &[(&Candidate, &Part<T>)]) -> Result<()> {
        if parts.is_empty() {
            return Ok(());
        }
        let store = |&(candidate, part): &(&Candidate, &Part<T>)| {
            let key = key::of_result(self.run, study, effort, batch, candidate);
            StoredPart::new(key, candidate.description.to_string(), study.folds_of(batch).start, part)
        };
        let line = Line::Results(parts.iter().map(store).collect()).encode();
        Ok(lock(&self.file).append(&line)?)
    }
}
