//! A test report as plain data.

use std::iter::repeat;

use serde::Serialize;

use super::sheet::Sheet;
use super::values::{Candidate, Interval, Known, Named, Score, VERSION, better};
use crate::data::Task;
use crate::diagnose::Drift;
use crate::evaluate::checked_score;
use crate::metric::ConfusionMatrix;
use crate::report::audit::leak_lines;
use crate::report::findings::unreliable;
use crate::report::ledger::looks;
use crate::report::test_report::{outcomes_as, override_notes};
use crate::stats::LEVEL;
use crate::store::{Number, Numbers};
use crate::test_set::{Coverage, Judgement, Opened, Opening};

#[derive(Serialize)]
pub(super) struct TestReport {
    format: &'static str,
    version: u64,
    task: &'static str,
    chosen: Candidate,
    baseline: Candidate,
    test_rows: usize,
    interval_level: f64,
    /// The first one ranks.
    scores: Named<Scores>,
    lead_over_baseline: Known<Interval>,
    corrected_score: Score,
    verdict: Known<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Covered>,
    twins: Twins,
    drift: Vec<Drifted>,
    /// `None` if no ledger was used.
    other_openings: Option<Vec<Look>>,
    /// `None` for regression.
    confusion: Option<Known<Confusion>>,
    notes: Vec<String>,
    /// What the fields on leaks and looks say, in words, for the CSV.
    #[serde(skip)]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Scores {
    better: &'static str,
    test: Score,
    interval: Known<Interval>,
    interval_doubt: Option<String>,
    validation: Score,
    baseline: Score,
}

#[derive(Serialize)]
struct Covered {
    asked: Number,
    found: Number,
    mean_size: Number,
    by_class: Named<Number>,
}

#[derive(Serialize)]
struct Twins {
    rows: usize,
    score_without: Option<Score>,
}

#[derive(Serialize)]
struct Drifted {
    column: String,
    distance: Number,
    p_value: Number,
}

#[derive(Serialize)]
struct Look {
    winner: String,
    time: String,
    shared_rows: usize,
    is_estimate: bool,
}

#[derive(Serialize)]
struct Confusion {
    classes: Vec<String>,
    /// One row for each true class, and one column for each predicted class.
    cells: Vec<Numbers>,
}

impl Confusion {
    fn of(matrix: ConfusionMatrix) -> Self {
        let cells = matrix.cells().outer_iter().map(|row| Numbers(row.to_vec())).collect();
        Self { classes: matrix.classes().to_vec(), cells }
    }
}

impl TestReport {
    pub fn of<T: Task>(report: &Opened<'_, T>) -> Self {
        let (selection, judged, twins) = (report.results(), Judgement::of(report), report.twins());
        let (winner, corrected) = (selection.best(), selection.corrected_score());
        let verdict = corrected.clone().and(judged.verdict.clone());
        let scores = selection.metrics().iter().enumerate().map(|(position, metric)| {
            let scores = Scores {
                better: better(&**metric),
                test: checked_score(&**metric, &report.outcomes()).into(),
                interval: Known::new(judged.intervals[position].clone(), Interval::of),
                interval_doubt: judged.doubts[position].map(|doubt| doubt.to_string()),
                validation: winner.validation_score_at(position).into(),
                baseline: report.baseline_score_by(&**metric).into(),
            };
            (metric.name(), scores)
        });
        let drifted =
            |one: Drift| Drifted { column: one.column, distance: Number(one.distance), p_value: Number(one.p_value) };
        let covered = |Coverage { asked, found, mean_size, by_class }| Covered {
            asked: Number(asked),
            found: Number(found),
            mean_size: Number(mean_size),
            by_class: by_class.into_iter().map(|(class, share)| (class, Number(share))).collect(),
        };
        let look =
            |Opening { winner, time, shared_rows, is_estimate, .. }| Look { winner, time, shared_rows, is_estimate };
        Self {
            format: "heldout test report",
            version: VERSION,
            task: T::NAME,
            chosen: Candidate::of(winner.description()),
            baseline: Candidate::of(report.baseline()),
            test_rows: report.rows().len(),
            interval_level: LEVEL,
            scores: scores.collect(),
            lead_over_baseline: Known::new(judged.lead_over_baseline.clone(), Interval::of),
            corrected_score: corrected.into(),
            verdict: Known::new(verdict, |verdict| verdict.to_string()),
            coverage: judged.coverage.clone().map(covered),
            twins: Twins { rows: twins.positions.len(), score_without: twins.score_without.map(Score::from) },
            drift: report.drift().into_iter().map(drifted).collect(),
            other_openings: report.other_openings().map(|others| others.iter().cloned().map(look).collect()),
            confusion: outcomes_as(report.rows(), report.predictions())
                .map(|outcomes| Known::new(ConfusionMatrix::new(&outcomes), Confusion::of)),
            notes: override_notes(report),
            warnings: leak_lines(report, &judged).into_iter().chain(report.other_openings().map(looks)).collect(),
        }
    }

    /// The corrected score, the verdict and the notes are on the first row, that of the ranking metric.
    pub fn to_csv(&self) -> String {
        let scores = || self.scores.0.iter().map(|(_, scores)| scores);
        let mut sheet = Sheet::new(self.scores.0.len());
        sheet.column("candidate", repeat(&*self.chosen.name));
        sheet.column("metric", self.scores.0.iter().map(|(name, _)| &**name));
        sheet.column("better", scores().map(|scores| scores.better));
        sheet.scores("test", scores().map(|scores| Some(&scores.test)));
        let intervals = sheet.defined("interval", scores().map(|scores| Some(&scores.interval)));
        sheet.sparse_column("interval_low", intervals.iter().map(|ends| ends.map(|ends| ends.low.0)));
        sheet.sparse_column("interval_high", intervals.iter().map(|ends| ends.map(|ends| ends.high.0)));
        sheet.scores("validation", scores().map(|scores| Some(&scores.validation)));
        sheet.scores("corrected", [Some(&self.corrected_score)]);
        sheet.scores("baseline", scores().map(|scores| Some(&scores.baseline)));
        let verdict = sheet.defined("verdict", [Some(&self.verdict)]);
        sheet.sparse_column("verdict", verdict.into_iter().map(|verdict| verdict.cloned()));
        sheet.column("test_rows", repeat(self.test_rows));
        for (row, (metric, scores)) in self.scores.0.iter().enumerate() {
            scores.interval_doubt.iter().for_each(|doubt| sheet.note(row, unreliable(metric, doubt)));
        }
        self.warnings.iter().chain(&self.notes).for_each(|note| sheet.note(0, note.clone()));
        sheet.finish()
    }
}
