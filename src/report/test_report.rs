use std::fmt;

use super::ledger::looks;
use super::number::{counted, score_if_defined};
use super::selection::overrides;
use super::table::{Align, TextTable, inert};
use crate::data::Task;
use crate::select::checked_score;
use crate::test_set::Report;

pub(super) fn scores_table<T: Task, L, K>(report: &Report<'_, T, L, K>) -> TextTable {
    let (study, winner) = (report.selection.study(), report.selection.best());
    let (metrics, mut table) = (study.metrics.iter(), TextTable::default());
    table.column("metric", Align::Left, metrics.clone().map(|metric| metric.name()));
    let test = metrics.clone().map(|metric| checked_score(&**metric, &report.outcomes()));
    table.column("test", Align::Right, test.map(score_if_defined));
    let validation = (0..metrics.len()).map(|metric| winner.record.validation_score(study, metric));
    table.column("validation", Align::Right, validation.map(score_if_defined));
    let baseline = metrics.map(|metric| report.baseline_score_by(&**metric));
    let heading = format!("baseline: {}", report.selection.selector.settings.baseline.description(0));
    table.column(heading, Align::Right, baseline.map(score_if_defined));
    table
}

impl<T: Task, L, K> fmt::Display for Report<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (winner, rows) = (inert(self.selection.best().name()), counted(self.rows.len(), "test row"));
        write!(f, "{winner} on {rows}\n\n{}", scores_table(self))?;
        self.other_openings().into_iter().try_for_each(|others| write!(f, "\n{}", looks(others)))?;
        self.ignored.iter().try_for_each(|what| write!(f, "\nThe test split ignores the data's {what}, as asked."))?;
        overrides(&self.selection).iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
