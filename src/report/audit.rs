use std::fmt;

use super::number::{counted, score, score_if_defined, significant};
use super::table::inert;
use crate::data::Task;
use crate::diagnose::{Audit, Drift, ExactFormula, HiddenGroups, TellingFeature, TestTwins, Twins};
use crate::test_set::Report;

/// A report's printout looks for twins and drift in up to this many cells, and names this many features.
const MOST_CELLS: usize = 5_000_000;
const DRIFTS_SHOWN: usize = 3;

/// Where fewer of the rows than this are distinct, the features are coarse and twins are not worth a line.
const LEAST_DISTINCT: f64 = 0.1;

/// The findings that an opened report shows unasked.
pub(super) fn leak_lines<T: Task, L, K>(report: &Report<'_, T, L, K>) -> Vec<String> {
    if report.selection.development.x().len() > MOST_CELLS {
        return Vec::new();
    }
    let (twins, drift) = (report.twins(), report.drift());
    let mut lines = Vec::from_iter(
        (!twins.positions.is_empty() && twins.distinct_share >= LEAST_DISTINCT).then(|| twins.to_string()),
    );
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
        let (column, share) = (inert(&self.column), 100.0 * self.explained);
        write!(f, "\"{column}\" alone explains {share:.1}% of the target. Will it be known when you predict?")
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
        write!(f, "Twins of development rows: {rows}. {metric} is {with} with them and {without} without.")
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, distance) = (inert(&self.column), significant(self.distance, 2));
        write!(f, "\"{column}\" is distributed differently in the test rows (distance {distance} of 1).")
    }
}
