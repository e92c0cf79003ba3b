use std::fmt;

use super::number::{counted, score, score_if_defined, significant};
use crate::data::Task;
use crate::diagnose::{Audit, Drift, ExactFormula, HiddenGroups, Hints, MOST_CELLS, TellingFeature, TestTwins, Twins};
use crate::test_set::{Judgement, Opened, TestVerdict};
use crate::text::inert;

/// A report's printout names this many features that drift.
const DRIFTS_SHOWN: usize = 3;

/// The signs of a leak that a selection shows unasked. They hold users' text as it was given.
pub(super) fn hint_lines(hints: &Hints) -> Vec<String> {
    let twins = |twins: Twins| {
        let share = 100.0 * twins.in_training as f64 / twins.validated as f64;
        format!("{share:.0}% of the validation rows have a twin in training")
    };
    let formula = |formula: &ExactFormula| match &formula.terms[..] {
        [(only, _)] => format!("the target is an exact linear function of \"{only}\""),
        [(first, _), (second, _)] => format!("the target is an exact linear function of \"{first}\" and \"{second}\""),
        terms => format!("the target is an exact linear function of {}", counted(terms.len(), "feature")),
    };
    let groups = |found: &HiddenGroups| {
        format!("\"{}\" looks like {} that are not declared", found.column, counted(found.groups, "group"))
    };
    let signs = [
        hints.twins.map(twins),
        hints.formula.as_ref().map(formula).or(hints.telling.as_ref().map(giving_away)),
        hints.groups.as_ref().map(groups),
    ];
    // Rows that are sorted by group resemble their neighbours too.
    let order = (hints.is_ordered && hints.groups.is_none())
        .then(|| "Note: neighbouring rows have similar targets, which matters if their order is time".to_owned());
    let lines = signs.into_iter().flatten().map(|sign| format!("Possible leak: {sign}")).chain(order);
    lines.map(|line| line + "; see `audit()`.").collect()
}

fn giving_away(TellingFeature { column, explained, by_presence }: &TellingFeature) -> String {
    let how = if *by_presence { "being present or missing" } else { "alone" };
    format!("\"{column}\" {how} explains {:.1}% of the target", 100.0 * explained)
}

/// The findings that an opened report shows unasked.
pub(super) fn leak_lines<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Vec<String> {
    if report.results().table().x.len() > MOST_CELLS {
        return Vec::new();
    }
    let (twins, metric) = (report.twins(), report.results().metric());
    let worse_end = judged.intervals[0].clone().ok().map(|interval| metric.direction().worst_of(interval));
    let mut lines = Vec::from_iter(twins.flatter(metric, report.rows().len(), worse_end).then(|| twins.to_string()));
    // Later rows always differ from earlier ones, which is news only if it hurts.
    let is_expected = report.results().table().structure.binding_times().is_some()
        && !matches!(judged.verdict, Ok(TestVerdict::ClearlyWorse));
    let drift = if is_expected { Vec::new() } else { report.drift() };
    lines.extend(drift.iter().take(DRIFTS_SHOWN).map(Drift::to_string));
    if drift.len() > DRIFTS_SHOWN {
        lines.push(format!("`drift()` lists {}.", counted(drift.len() - DRIFTS_SHOWN, "more such feature")));
    }
    lines
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines =
            Vec::from_iter(self.is_clean().then(|| "No leak was found in the development rows.".to_owned()));
        lines.extend((self.twins.in_training > 0).then(|| self.twins.to_string()));
        lines.extend(self.telling_features.iter().map(TellingFeature::to_string));
        lines.extend(self.exact_formula.iter().map(ExactFormula::to_string));
        lines.extend(self.hidden_groups.iter().map(HiddenGroups::to_string));
        lines.extend(self.row_order.map(|share| {
            format!(
                "Note: neighbouring rows have similar targets (order explains {:.0}%). If it is time, use `with_times`.",
                100.0 * share
            )
        }));
        lines.extend(self.skipped.iter().map(|check| format!("Not checked: {}.", inert(check))));
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Display for Twins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.in_training {
            0 => return f.write_str("No validation row has a twin in training."),
            all if all == self.validated => f.write_str("Every validation row has a twin in training.")?,
            some => write!(f, "Twins in training: {some} of {}.", counted(self.validated, "validation row"))?,
        }
        f.write_str(" If they are copies, use `keeping_twins_together`.")
    }
}

impl fmt::Display for TellingFeature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. Will it be known when you predict?", inert(&giving_away(self)))
    }
}

impl fmt::Display for ExactFormula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms.iter().map(|(name, factor)| format!("{} × \"{}\"", score(*factor), inert(name)));
        let terms: Vec<String> = terms.chain((self.intercept != 0.0).then(|| score(self.intercept))).collect();
        write!(f, "The target is exactly {}. Will these be known when you predict?", terms.join(" + "))
    }
}

impl fmt::Display for HiddenGroups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, groups, metric) = (inert(&self.column), counted(self.groups, "group"), inert(&self.metric));
        let (shuffled, grouped) = (score(self.shuffled_score), score(self.grouped_score));
        write!(
            f,
            "\"{column}\" acts like {groups}: {metric} is {shuffled} on shuffled folds and {grouped} on unseen "
        )?;
        f.write_str("groups. If you will predict for new ones, use `with_groups`.")
    }
}

impl fmt::Display for TestTwins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(without) = &self.score_without else {
            return f.write_str("Every test row has a twin among the development rows.");
        };
        if self.positions.is_empty() {
            return f.write_str("No test row has a twin among the development rows.");
        }
        let (rows, metric) = (counted(self.positions.len(), "test row"), inert(&self.metric));
        let (with, without) = (score(self.score), score_if_defined(without.clone()));
        write!(f, "Twins of development rows: {rows}; {metric} is {with} with them and {without} without.")
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, distance) = (inert(&self.column), significant(self.distance, 2));
        write!(f, "\"{column}\" is distributed differently in the test rows (distance {distance} of 1).")
    }
}
