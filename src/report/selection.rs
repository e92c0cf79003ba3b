use std::fmt;

use super::dropped::dropped_lines;
use super::number::{counted, score_if_defined};
use super::table::{Align, TextTable, inert};
use crate::data::Task;
use crate::metric::Direction;
use crate::model::WeightUse;
use crate::select::{Scored, Selection};

/// The most candidates, and the most failures, that `{}` shows.
const SHOWN: usize = 20;

pub(super) fn ranking_table<T: Task, L>(ranking: &[Scored<'_, T, L>]) -> TextTable {
    let (study, mut table) = (&ranking[0].study, TextTable::default());
    table.column("rank", Align::Right, (1..=ranking.len()).map(|rank| rank.to_string()));
    table.column("candidate", Align::Left, ranking.iter().map(|row| row.name().to_owned()));
    if study.wants.training {
        let scores = ranking.iter().filter_map(|row| row.record.training_score(study, 0));
        table.column("training", Align::Right, scores.map(score_if_defined));
    }
    for (position, metric) in study.metrics.iter().enumerate() {
        let heading = if position == 0 { "validation".to_owned() } else { metric.name() };
        let scores = ranking.iter().map(|row| row.record.validation_score(study, position));
        table.column(heading, Align::Right, scores.map(score_if_defined));
    }
    table
}

/// A sentence for each override of what the data declares.
pub(super) fn overrides<T: Task, L, K>(selection: &Selection<'_, T, L, K>) -> Vec<String> {
    let study = selection.study();
    let mut notes: Vec<String> =
        study.folds.ignored().iter().map(|what| format!("The folds ignore the data's {what}, as asked.")).collect();
    if study.rows.has_weights() && selection.best().description().weights == WeightUse::IgnoredOnPurpose {
        notes.push("The winner was fitted without the data's weights, as asked.".to_owned());
    }
    notes
}

/// Shows the best 20 candidates. `{:#}` shows them all.
impl<T: Task, L, K> fmt::Display for Selection<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (study, ranking) = (self.study(), self.ranking());
        let metric = study.ranking_metric();
        let better = if metric.direction() == Direction::Minimise { "lower" } else { "higher" };
        let (name, rows, folds) = (inert(&metric.name()), counted(study.rows.len(), "row"), inert(study.folds.name()));
        writeln!(f, "Ranked by {name} ({better} is better) on {rows}, {folds}\n")?;

        let limit = if f.alternate() { usize::MAX } else { SHOWN };
        writeln!(f, "{}", ranking_table(&ranking[..ranking.len().min(limit)]))?;
        if ranking.len() > limit {
            writeln!(f, "and {}", counted(ranking.len() - limit, "more candidate"))?;
        }
        for failure in self.failures().iter().take(limit) {
            writeln!(f, "not ranked: {}: {}", inert(failure.name()), inert(&failure.cause().to_string()))?;
        }
        if self.failures().len() > limit {
            writeln!(f, "and {}", counted(self.failures().len() - limit, "more failure"))?;
        }
        dropped_lines(self.dropped(), f.alternate()).iter().try_for_each(|line| writeln!(f, "{line}"))?;

        write!(f, "\nChosen: {}", inert(self.best().name()))?;
        overrides(self).iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
