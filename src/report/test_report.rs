use std::any::Any;
use std::fmt;

use super::findings::unreliable;
use super::finishing::coverage_lines;
use super::ledger::looks;
use super::number::{counted, score, score_if_defined, span, span_if_any};
use super::selection::overrides;
use super::table::{Align, TextTable};
use crate::data::{Rows, Task, compiled_here};
use crate::evaluate::checked_score;
use crate::metric::{Bound, ClassReport, ConfusionMatrix, Outcomes, Predictions};
use crate::stats::LEVEL;
use crate::test_set::{Judgement, Opened, Report, TestVerdict};
use crate::text::inert;

/// The most classes whose tables `{}` shows.
const MOST_CLASSES: usize = 30;

pub(super) fn scores_table<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> TextTable {
    let (winner, metrics, mut table) =
        (report.results().best(), report.results().metrics().iter(), TextTable::default());
    table.column("metric", Align::Left, metrics.clone().map(|metric| metric.name()));
    let test = metrics.clone().map(|metric| checked_score(&**metric, &report.outcomes()));
    table.column("test", Align::Right, test.map(score_if_defined));
    table.column("95% interval", Align::Right, judged.intervals.iter().map(span_if_any));
    let validation = (0..metrics.len()).map(|metric| winner.validation_score_at(metric));
    table.column("validation", Align::Right, validation.map(score_if_defined));
    let baseline = metrics.map(|metric| report.baseline_score_by(&**metric));
    let heading = format!("baseline: {}", report.baseline());
    table.column(heading, Align::Right, baseline.map(score_if_defined));
    table
}

/// Why any interval is missing or unreliable.
fn interval_lines<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Vec<String> {
    let causes = judged.intervals.iter().filter_map(|interval| interval.as_ref().err());
    let mut lines: Vec<String> = causes.map(|cause| format!("No interval: {cause}.")).collect();
    lines.dedup();
    let mut metrics = report.results().metrics().iter().zip(&judged.doubts);
    lines.extend(metrics.find_map(|(metric, doubt)| Some(unreliable(&metric.name(), (*doubt)?))));
    lines
}

/// Whether the test rows meet a bound.
fn bound_line<T: Task>(report: &Opened<'_, T>, bound: &Bound<'_, T>) -> String {
    let (name, value) = (bound.constraint.name(), checked_score(bound.constraint, &report.outcomes()));
    let outcome = if value.as_ref().is_ok_and(|&value| bound.shortfall(value) <= 0.0) { "meet" } else { "miss" };
    let likely = report.interval_of(bound.constraint, LEVEL);
    let likely = likely.map_or_else(|_| String::new(), |ends| format!(" (95% interval {})", span(&ends)));
    format!("The test rows {outcome} the bound: {name} is {}{likely}.", score_if_defined(value))
}

/// Whether the winner beats the baseline.
fn merit_line(judged: &Judgement) -> String {
    match judged.lead_over_baseline.clone() {
        Ok(lead) if *lead.start() > 0.0 => format!("It beats the baseline, by {} (95% interval).", span(&lead)),
        Ok(lead) if *lead.end() < 0.0 => {
            format!("It is worse than the baseline, by {} (95% interval).", span(&(-lead.end()..=-lead.start())))
        }
        Ok(lead) if lead.start() == lead.end() => "It does no better than the baseline.".to_owned(),
        Ok(lead) => format!("It does not clearly beat the baseline: its lead is {} (95% interval).", span(&lead)),
        Err(cause) => format!("It is not compared with the baseline: {cause}."),
    }
}

/// The score that validation led one to expect, and whether the test bears it out.
fn verdict_lines<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Vec<String> {
    let (selection, mut lines) = (report.results(), Vec::new());
    let (metric, expected) = (selection.metric().name(), selection.expected_score());
    let dropped = selection.judged_and_dropped();
    if dropped > 0 && expected.is_ok() && selection.corrected_score().is_err() {
        let dropped = counted(dropped, "dropped candidate");
        lines.push(format!("Validation is not corrected for the {dropped}, so it may flatter."));
    } else if let (Ok(expected), count @ 2..) = (&expected, selection.contenders()) {
        let (among, expected) = (counted(count, "candidate"), score(*expected));
        lines.push(format!("Corrected for choosing among {among}, the validation {metric} is {expected}."));
    }
    let is_better = expected.is_ok_and(|expected| {
        judged.intervals[0].as_ref().is_ok_and(|likely| !likely.contains(&expected))
            && selection.metric().direction().compare(report.score(), expected).is_lt()
    });
    match &judged.verdict {
        Ok(TestVerdict::Agrees) if is_better => lines.push(
            "The test agrees with validation: it is better, by no more than noise and the refit explain.".to_owned(),
        ),
        Ok(verdict) => lines.extend(in_words(*verdict).iter().map(|&line| line.to_owned())),
        Err(cause) => lines.push(format!("The test is not compared with validation: {cause}.")),
    }
    lines
}

pub(super) fn test_heading<T: Task>(report: &Opened<'_, T>) -> String {
    format!("{} on {}", inert(report.results().best().name()), counted(report.rows().len(), "test row"))
}

/// Everything that is said below the scores.
pub(super) fn remarks<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Vec<String> {
    let bounds = report.results().metrics().iter().filter_map(|metric| Some(bound_line(report, &metric.bound()?)));
    let merit = report.results().metric().bound().is_none().then(|| merit_line(judged));
    let merits = merit.into_iter().chain(bounds).chain(judged.coverage.iter().flat_map(coverage_lines)).collect();
    let lines = [interval_lines(report, judged), merits, verdict_lines(report, judged)];
    let mut lines: Vec<String> = lines.iter().flatten().map(inert).collect();
    lines.extend(super::audit::leak_lines(report, judged));
    lines.extend(report.other_openings().map(looks));
    lines.extend(override_notes(report));
    lines
}

fn in_words(verdict: TestVerdict) -> &'static [&'static str] {
    match verdict {
        TestVerdict::Agrees => &["The test agrees with validation: the gap is within the noise of the two."],
        TestVerdict::ClearlyWorse => &[
            "The test is clearly worse than validation.",
            "The test rows may differ in kind, or validation was flattered by a leak or by many tries.",
        ],
        TestVerdict::ClearlyBetter => &[
            "The test is clearly better than validation.",
            "The test rows may be easier, by chance or in kind, so plan on the validation score.",
        ],
        TestVerdict::TooSmallToSay => {
            &["The test set is too small to confirm validation: it shows no clear gap, but could hide a large one."]
        }
    }
}

/// A sentence for each override of what the data declares, in the test split and in the selection.
pub(super) fn override_notes<T: Task>(report: &Opened<'_, T>) -> Vec<String> {
    let split = report.ignored().iter().map(|what| format!("The test split ignores the data's {what}, as asked."));
    split.chain(overrides(report.results())).collect()
}

/// The outcomes, if `T` is the task `U`.
pub(super) fn outcomes_as<'a, U: Task, T: Task>(
    rows: &'a Rows<T>,
    predictions: &'a Predictions<T>,
) -> Option<Outcomes<'a, U>> {
    Some(Outcomes::of_rows((rows as &dyn Any).downcast_ref()?, (predictions as &dyn Any).downcast_ref()?))
}

impl fmt::Display for TestVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Agrees => "agrees",
            Self::ClearlyWorse => "clearly worse",
            Self::ClearlyBetter => "clearly better",
            Self::TooSmallToSay => "too small to say",
        })
    }
}

/// A classifier's confusion matrix and per-class table are shown up to 30 classes. `{:#}` shows them for any number.
impl<T: Task, L, K> fmt::Display for Report<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        compiled_here!(show as fn(&Opened<'_, T>, &mut fmt::Formatter<'_>) -> fmt::Result)(self.opened(), f)
    }
}

fn show<T: Task>(report: &Opened<'_, T>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let judged = Judgement::of(report);
    writeln!(f, "{}\n\n{}", test_heading(report), scores_table(report, &judged))?;
    remarks(report, &judged).iter().try_for_each(|line| write!(f, "\n{line}"))?;

    let is_shown = f.alternate() || report.rows().schema().classes().len() <= MOST_CLASSES;
    if let Some(outcomes) = outcomes_as(report.rows(), report.predictions()).filter(|_| is_shown) {
        ConfusionMatrix::new(&outcomes).iter().try_for_each(|matrix| write!(f, "\n\n{matrix}"))?;
        ClassReport::new(&outcomes).iter().try_for_each(|classes| write!(f, "\n\n{classes}"))?;
    }
    Ok(())
}
