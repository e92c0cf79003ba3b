//! A selection's results as plain data.

use foldhash::HashSet;
use serde::Serialize;

use super::sheet::Sheet;
use super::values::{Candidate, Interval, Known, Named, Score, VERSION, better};
use crate::data::Task;
use crate::diagnose::Reading;
use crate::evaluate::Evaluated;
use crate::report::selection::overrides;
use crate::select::{Dropped, Failure, Results};
use crate::store::Number;

#[derive(Serialize)]
pub(super) struct Ranking {
    format: &'static str,
    version: u64,
    task: &'static str,
    rows: usize,
    cross_validator: String,
    folds: usize,
    /// The first one ranks.
    metrics: Vec<MetricEntry>,
    chosen: String,
    corrected_score: Score,
    interval: Known<Interval>,
    interval_doubt: Option<String>,
    ranking: Vec<Ranked>,
    failures: Vec<Failed>,
    dropped: Vec<Unfinished>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct MetricEntry {
    name: String,
    better: &'static str,
}

#[derive(Serialize)]
struct Ranked {
    rank: usize,
    #[serde(flatten)]
    candidate: Candidate,
    chosen: bool,
    scores: Named<Scores>,
    standard_error: Score,
    /// `None` for the winner itself, and if no comparison can be made.
    tied_with_chosen: Option<bool>,
    verdict: Option<String>,
    /// `None` under leave-one-out.
    fold_scores: Option<Known<Vec<Score>>>,
}

#[derive(Serialize)]
struct Scores {
    validation: Score,
    training: Option<Score>,
}

#[derive(Serialize)]
struct Failed {
    name: String,
    cause: String,
}

#[derive(Serialize)]
struct Unfinished {
    #[serde(flatten)]
    candidate: Candidate,
    reason: String,
    partial_score: Option<Number>,
}

impl Ranking {
    pub fn of<T: Task>(selection: &Results<'_, T>) -> Self {
        let (plan, reading) = (selection.plan(), Reading::of(selection));
        let (interval, doubt) = selection.interval_and_doubt();
        let metrics: Named<_> = plan.metrics().iter().map(|metric| (metric.name(), better(&**metric))).collect();
        let failed = |one: &Failure| Failed { name: one.name().to_owned(), cause: one.cause().to_string() };
        let unfinished = |one: &Dropped| Unfinished {
            candidate: Candidate::of(one.description()),
            reason: one.reason().to_string(),
            partial_score: one.partial_score().map(Number),
        };
        Self {
            format: "heldout ranking",
            version: VERSION,
            task: T::NAME,
            rows: plan.rows().len(),
            cross_validator: plan.folds().name().to_owned(),
            folds: plan.folds().len(),
            metrics: metrics.0.into_iter().map(|(name, better)| MetricEntry { name, better }).collect(),
            chosen: selection.best().name().to_owned(),
            corrected_score: selection.corrected_score().into(),
            interval: Known::new(interval, Interval::of),
            interval_doubt: doubt.map(|doubt| doubt.to_string()),
            ranking: ranked(selection, &reading),
            failures: selection.failures().iter().map(failed).collect(),
            dropped: selection.dropped().iter().map(unfinished).collect(),
            notes: overrides(selection),
        }
    }

    /// The ranked candidates, then the dropped, then the failed.
    pub fn to_csv(&self) -> String {
        let ranked = || self.ranking.iter();
        let described = || ranked().map(|row| &row.candidate).chain(self.dropped.iter().map(|row| &row.candidate));
        let counts = [("ranked", self.ranking.len()), ("dropped", self.dropped.len()), ("failed", self.failures.len())];
        let mut sheet = Sheet::new(counts.iter().map(|(_, count)| count).sum());

        sheet.column("rank", ranked().map(|row| row.rank));
        let names = described().map(|one| &*one.name).chain(self.failures.iter().map(|one| &*one.name));
        sheet.column("candidate", names);
        sheet.column("status", counts.into_iter().flat_map(|(status, count)| std::iter::repeat_n(status, count)));
        sheet.column("chosen", ranked().map(|row| row.chosen));
        for (position, MetricEntry { name, .. }) in self.metrics.iter().enumerate() {
            let scores = || ranked().map(|row| &row.scores.0[position].1);
            sheet.scores(&format!("validation_{name}"), scores().map(|scores| Some(&scores.validation)));
            sheet.scores(&format!("training_{name}"), scores().map(|scores| scores.training.as_ref()));
        }
        sheet.scores("standard_error", ranked().map(|row| Some(&row.standard_error)));
        sheet.sparse_column("tied_with_chosen", ranked().map(|row| row.tied_with_chosen));
        sheet.sparse_column("verdict", ranked().map(|row| row.verdict.as_deref()));
        sheet.column("model", described().map(|one| &*one.model));

        let mut seen = HashSet::default();
        let names = described().flat_map(|one| &one.hyperparameters.0).map(|(name, _)| name);
        for name in names.filter(|&name| seen.insert(name)) {
            let value = |one: &Candidate| Some(one.hyperparameters.0.iter().find(|entry| entry.0 == *name)?.1.clone());
            sheet.sparse_column(&format!("param_{name}"), described().map(value));
        }
        let reasons = self.dropped.iter().map(|one| &one.reason).chain(self.failures.iter().map(|one| &one.cause));
        reasons.zip(self.ranking.len()..).for_each(|(reason, row)| sheet.note(row, reason.clone()));
        self.notes.iter().for_each(|note| sheet.note(0, note.clone()));
        sheet.finish()
    }
}

fn ranked<T: Task>(selection: &Results<'_, T>, reading: &Reading<'_, '_, T>) -> Vec<Ranked> {
    let (plan, uncertainty) = (selection.plan(), &reading.uncertainty);
    let ties = selection.ties_given(uncertainty).ok();
    let describe = |(place, row): (usize, &Evaluated<'_, T>)| {
        let scores = |metric: usize| Scores {
            validation: row.validation_score_at(metric).into(),
            training: row.training_score_at(metric).map(Score::from),
        };
        let chosen = place == selection.chosen();
        let fold_scores =
            || Known::new(row.fold_scores(), |folds| folds.into_iter().map(|fold| fold.validation.into()).collect());
        Ranked {
            rank: place + 1,
            candidate: Candidate::of(row.description()),
            chosen,
            scores: plan.metrics().iter().enumerate().map(|(at, metric)| (metric.name(), scores(at))).collect(),
            standard_error: uncertainty.variance(place).map(|variance| variance.standard_error()).into(),
            tied_with_chosen: ties.as_ref().filter(|_| !chosen).and_then(|ties| ties[place].clone().ok()),
            verdict: reading.verdict(place).map(|verdict| verdict.to_string()),
            fold_scores: (!plan.folds().is_leave_one_out()).then(fold_scores),
        }
    };
    selection.ranking().iter().enumerate().map(describe).collect()
}
