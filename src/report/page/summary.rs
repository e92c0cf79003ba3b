//! The plain sentences that open a page.

use std::any::Any;
use std::ops::RangeInclusive;

use super::explanation::Explanation;
use super::metric_words::{figure, meaning, readable};
use crate::data::{Classification, Task, Units};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::{Accuracy, Direction, Metric, Needs, objective_of};
use crate::model::{Constant, Model};
use crate::models::wrappers::threshold_of;
use crate::report::findings::Figures;
use crate::report::finishing::{coverage_lines, threshold_metrics};
use crate::report::number::{counted, percent};
use crate::report::selection::which_is_better;
use crate::select::Results;
use crate::stats::{Doubt, LEVEL};
use crate::test_set::{Judgement, Opened, TestVerdict};
use crate::text::in_words;

const MOST_CLASSES: usize = 5;
const MOST_DRIVERS: usize = 3;

/// How well the winner does, on validation or test rows.
pub(super) struct Merit {
    how_well: String,
    against_baseline: String,
    cautions: Vec<String>,
}

/// Short paragraphs under their labels, and then what should give the reader pause.
#[derive(Debug, Clone)]
pub(super) struct Summary {
    pub points: Vec<(&'static str, String)>,
    pub cautions: Vec<String>,
}

impl Summary {
    pub fn new<T: Task>(
        selection: &Results<'_, T>,
        merit: Merit,
        explanation: &Explanation,
        figures: &Figures,
    ) -> Self {
        let Merit { how_well, against_baseline, mut cautions } = merit;
        if figures.hints.show_a_leak() {
            let sign = "The data shows signs of a leak, so the model may do worse in use than here. See Diagnosis.";
            cautions.push(sign.to_owned());
        }
        let points = vec![
            ("What it predicts", subject(selection)),
            ("How well", how_well),
            ("Against the baseline", against_baseline),
            ("What drives it", drivers(explanation)),
            ("Where it fails", weakness(explanation)),
        ];
        Self { points, cautions }
    }
}

impl Merit {
    pub fn of_validation<T: Task>(selection: &Results<'_, T>, figures: &Figures) -> Self {
        let (metric, winner) = (selection.plan().objective(), selection.best());
        let expected = selection.expected_score().unwrap_or(winner.validation_score());
        let rows = counted(selection.plan().distinct_validated(), "row");
        let how_well = match winner.can_win() {
            true => scored(&format!("Judging by validation on {rows}"), metric, expected, figures.interval.clone()),
            false => format!("On {rows} it has no usable {}.", readable(&selection.metric().name())),
        };
        let untested = "The model has not been scored on a test set yet.".to_owned();
        Self {
            how_well,
            against_baseline: lead(selection, None, figures.constant_score, expected, figures.has_signal),
            cautions: figures.doubt.map(unreliable).into_iter().chain([untested]).collect(),
        }
    }

    pub fn of_test<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Self {
        let (selection, outcomes) = (report.results(), report.outcomes());
        let (metric, bound) = (selection.plan().objective(), selection.metric().bound());
        let (value, interval) = match bound {
            Some(_) => (checked_score(metric, &outcomes), report.interval_of(metric, LEVEL)),
            None => (Ok(report.score()), judged.intervals[0].clone()),
        };
        let rows = format!("On {} that played no part in making it", counted(report.rows().len(), "test row"));
        let mut how_well =
            value.map_or_else(|cause| format!("{rows}, {cause}."), |value| scored(&rows, metric, value, interval));
        let moved = threshold_metrics(selection).into_iter().map(|at| objective_of(&*selection.metrics()[at]));
        how_well.extend(moved.filter_map(|metric| with_threshold(report, metric)));
        // A threshold gives up accuracy on purpose, so that would mislead.
        if metric.needs() > Needs::Predictions && threshold_of(selection.best().description()).is_none() {
            how_well.extend(share_right(report));
        }
        how_well.extend(judged.coverage.iter().map(|coverage| format!(" {}", coverage_lines(coverage)[0])));

        let mut cautions = Vec::from_iter(judged.doubts[0].map(unreliable));
        if let Some(bound) = bound.filter(|_| !selection.plan().can_win(report.score())) {
            cautions
                .push(format!("On the test rows it misses its bound on the {}.", readable(&bound.constraint.name())));
        }
        cautions.extend(match judged.verdict {
            Ok(TestVerdict::ClearlyWorse) => {
                Some("It did clearly worse on the test than validation promised.".to_owned())
            }
            Ok(TestVerdict::TooSmallToSay) => {
                Some("The test set is too small to confirm what validation promised.".to_owned())
            }
            _ => None,
        });
        if report.other_openings().is_some_and(|others| !others.is_empty()) {
            cautions
                .push("Some of the test rows were looked at before, so the score may flatter. See Test.".to_owned());
        }
        let is_clear = judged.lead_over_baseline.as_ref().ok().map(|lead| *lead.start() > 0.0);
        let own = Some(report.baseline()).filter(|own| **own != Model::<T>::describe(&Constant));
        Self {
            how_well,
            against_baseline: lead(selection, own, report.baseline_score().ok(), report.score(), is_clear),
            cautions,
        }
    }
}

fn unreliable(doubt: Doubt) -> String {
    format!("The range is unreliable: {doubt}.")
}

fn with_threshold<T: Task>(report: &Opened<'_, T>, metric: &dyn Metric<T>) -> Option<String> {
    let (name, own) = (metric.name(), checked_score(metric, &report.outcomes()).ok()?);
    let baseline = report.baseline_score_by(metric).map(|its| format!(", and the baseline's {}", figure(&name, its)));
    Some(format!(
        " With its threshold, its {} is {}{}.",
        readable(&name),
        figure(&name, own),
        baseline.unwrap_or_default()
    ))
}

/// How often a classifier is right, for the many readers who have no feel for a score of probabilities.
fn share_right<T: Task>(report: &Opened<'_, T>) -> Option<String> {
    let accuracy: &'static dyn Metric<Classification> = &Accuracy;
    let accuracy = *(&accuracy as &dyn Any).downcast_ref::<&'static dyn Metric<T>>()?;
    let own = percent(checked_score(accuracy, &report.outcomes()).ok()?);
    let baseline = report.baseline_score_by(accuracy).map(|share| format!(", and the baseline for {}", percent(share)));
    Some(format!(" It names the right class for {own} of those rows{}.", baseline.unwrap_or_default()))
}

fn subject<T: Task>(selection: &Results<'_, T>) -> String {
    let (schema, winner) = (selection.rows().schema(), selection.best().description());
    let target = match (schema.reading.as_ref().map(|reading| &reading.target.column), schema.classes()) {
        (Some(name), []) => format!("“{name}”"),
        (None, []) => "a number".to_owned(),
        (name, classes) => {
            let name = name.map_or_else(|| "a class".to_owned(), |name| format!("“{name}”"));
            match classes.split_last() {
                Some((last, others @ [_, ..])) if others.len() < MOST_CLASSES => {
                    format!("{name} ({} or {last})", others.join(", "))
                }
                _ => format!("{name} (one of {})", classes.len()),
            }
        }
    };
    let kind = match winner.members().count() {
        0 => format!("a single model ({})", winner.model().rsplit(" > ").next().unwrap_or_default()),
        members => format!("a blend of {members} models"),
    };
    let among = match selection.contenders() {
        1 => String::new(),
        count => format!(", chosen among {}", counted(count, "candidate")),
    };
    let unseen = match Units::ways(&selection.table().structure)[..] {
        [Units::Rows] => "",
        [Units::Groups(_)] => " It is judged on groups that it has not seen.",
        [Units::Times(_)] => " It is judged on later rows than it learned from.",
        _ => " It is judged on new groups at later times.",
    };
    let (columns, rows) = (counted(schema.sources().len(), "column"), counted(selection.rows().len(), "row"));
    format!("The model predicts {target} from {columns}. It is {kind}{among} and trained on {rows}.{unseen}")
}

fn scored<T: Task>(rows: &str, metric: &dyn Metric<T>, value: f64, interval: Result<RangeInclusive<f64>>) -> String {
    let (name, better) = (metric.name(), which_is_better(metric.direction()));
    let range = |ends: RangeInclusive<f64>| {
        format!(", and on new rows likely {} to {}", figure(&name, *ends.start()), figure(&name, *ends.end()))
    };
    let gloss =
        meaning(&name).map_or_else(|| format!("For this measure, {better}"), |is| format!("That is {is}; {better}"));
    format!(
        "{rows}, its {} is {}{}. {gloss}.",
        readable(&name),
        figure(&name, value),
        interval.map(range).unwrap_or_default()
    )
}

/// How a `value` stands to the score of the user's `own` baseline, or else of a constant.
fn lead<T: Task>(
    selection: &Results<'_, T>,
    own: Option<&Description>,
    baseline: Option<f64>,
    value: f64,
    is_clear: Option<bool>,
) -> String {
    let (metric, who) = (
        selection.metric(),
        own.map_or_else(
            || "A baseline that gives every row the same answer".to_owned(),
            |own| format!("The baseline, {own},"),
        ),
    );
    let (name, direction) = (metric.name(), metric.direction());
    if metric.bound().is_some() {
        return format!("It was chosen by {name}, and a lead across such a bound has no size.");
    }
    let Some(baseline) = baseline.filter(|baseline| baseline.is_finite() && value.is_finite()) else {
        return "The two cannot be compared, since a score is undefined or infinite.".to_owned();
    };
    let (gain, best) = (direction.as_loss(baseline - value), direction.best_of(metric.range()));
    let share = percent(gain / (baseline - best).abs());
    let amount = match direction {
        _ if gain <= 0.0 => return format!("{who} scores {}. The model does no better.", figure(&name, baseline)),
        _ if !best.is_finite() => format!("is better by {}", figure(&name, gain)),
        Direction::Minimise if best == 0.0 => format!("cuts that by {share}"),
        _ => format!("closes {share} of the gap from there to a perfect score"),
    };
    let certainty = match is_clear {
        Some(true) => ", which is more than chance explains",
        Some(false) => ", but that could be chance",
        None => ", which may or may not be chance",
    };
    format!("{who} scores {}. The model {amount}{certainty}.", figure(&name, baseline))
}

fn drivers(explanation: &Explanation) -> String {
    let all = match &explanation.importances {
        Ok(all) => all,
        Err(cause) => return format!("This was not measured: {cause}."),
    };
    let clear = all.iter().filter(|one| one.interval().is_ok_and(|ends| *ends.start() > 0.0));
    let names = Vec::from_iter(clear.take(MOST_DRIVERS).map(|one| format!("“{}”", one.column())));
    match &names[..] {
        [] => "No single column clearly matters.".to_owned(),
        [only] if all.len() == 1 => format!("It has only {only} to go by."),
        _ => format!(
            "It relies most on {}. That shows what the model uses, not what causes what.",
            in_words(&names, MOST_DRIVERS)
        ),
    }
}

fn weakness(explanation: &Explanation) -> String {
    let all = match &explanation.segments {
        Ok(all) => all,
        Err(cause) => return format!("This was not measured: {cause}."),
    };
    match all.worst().and_then(|worst| Some((worst, *worst.score.as_ref().ok()?))) {
        Some((worst, value)) => {
            let (share, name) = (percent(worst.rows as f64 / all.rows as f64), &all.metric);
            let (there, overall) = (figure(name, value), figure(name, all.score));
            format!(
                "It does worst where {worst}, which is {share} of the rows. In validation its {name} there is {there}, against {overall} overall."
            )
        }
        None if all.compared == 0 => "The rows are too few, or too much alike, to tell.".to_owned(),
        None => "A search of every column found no part of the data where it clearly does worse.".to_owned(),
    }
}
