use std::fmt;

use foldhash::HashSet;

use super::findings::{Findings, Standing};
use super::number::{and_more, counted, score_if_defined, significant};
use super::table::{Align, TextTable};
use crate::data::{Task, compiled_here};
use crate::description::WeightUse;
use crate::evaluate::Evaluated;
use crate::metric::Direction;
use crate::select::{Results, Selection};
use crate::text::{inert, made_inert};

/// The most ranked candidates, and the most failed or dropped ones, that `{}` shows.
const SHOWN: usize = 12;
const UNRANKED_SHOWN: usize = 3;

/// Where each model has one row, its name alone tells it from the others, and this much of its settings will do.
const NAME_SHOWN: usize = 44;

/// The mark beside a row's rank, and what it means.
pub(super) const MARKS: [(Standing, &str, &str); 2] =
    [(Standing::Chosen, "*", "chosen"), (Standing::Tied, "=", "cannot be told from it")];

/// The metric, rows and folds that the ranking rests on.
pub(super) fn ranking_heading<T: Task>(selection: &Results<'_, T>) -> String {
    let (plan, metric) = (selection.plan(), selection.metric());
    let (name, rows, folds) = (metric.name(), counted(plan.rows().len(), "row"), plan.folds().name());
    format!("Ranked by {name} ({}) on {rows}, {folds}", which_is_better(metric.direction()))
}

pub(super) fn which_is_better(direction: Direction) -> &'static str {
    if direction == Direction::Minimise { "lower is better" } else { "higher is better" }
}

/// The rows of the ranking that `findings` is about.
///
/// A name of over `longest` characters loses its last settings.
pub(super) fn ranking_table<T: Task>(ranking: &[Evaluated<'_, T>], findings: &Findings, longest: usize) -> TextTable {
    let ranking = Vec::from_iter(findings.places.iter().map(|&place| &ranking[place]));
    let (plan, mut table) = (ranking[0].plan(), TextTable::default());
    let mark = |standing| MARKS.iter().find(|(marked, ..)| marked == standing).map_or(" ", |(_, mark, _)| mark);
    let ranks = findings.places.iter().map(|&place| format!("{} {}", place + 1, mark(&findings.standings[place])));
    table.column("rank", Align::Right, ranks);
    table.column("candidate", Align::Left, ranking.iter().map(|row| shortened(row.name(), longest)));
    if plan.has_training_scores() {
        let score = |row: &&Evaluated<'_, T>| row.training_score_at(0).filter(|_| !row.description().is_blend());
        table.column(
            "training",
            Align::Right,
            ranking.iter().map(|row| score(row).map_or_else(String::new, score_if_defined)),
        );
    }
    let scores = |metric| ranking.iter().map(move |row| score_if_defined(row.validation_score_at(metric)));
    table.column("validation", Align::Right, scores(0));
    if let Some(verdicts) = &findings.verdicts {
        let gap =
            |row: &&Evaluated<'_, T>| row.generalisation_gap().map_or_else(String::new, |gap| significant(gap, 3));
        table.column("gap", Align::Right, ranking.iter().map(gap));
        table.column("verdict", Align::Left, verdicts.iter().map(ToString::to_string));
    }
    for (position, metric) in plan.metrics().iter().enumerate().skip(1) {
        table.column(metric.name(), Align::Right, scores(position));
    }
    table
}

fn shortened(name: &str, longest: usize) -> String {
    let cuts = || name.match_indices(", ").map(|(at, _)| at);
    match cuts().take_while(|&at| name[..at].chars().count() < longest).last().or_else(|| cuts().next()) {
        Some(at) if name.chars().count() > longest && name.ends_with(')') => format!("{}, …)", &name[..at]),
        _ => name.to_owned(),
    }
}

/// What the marks in the table mean.
pub(super) fn legend(findings: &Findings) -> String {
    let used = MARKS
        .iter()
        .filter(|(standing, ..)| findings.places.iter().any(|&place| findings.standings[place] == *standing));
    used.map(|(_, mark, meaning)| format!("{mark} {meaning}")).collect::<Vec<_>>().join("   ")
}

/// A line for each of the first `limit` failures, and for the dropped candidates: all of them if there is no limit.
pub(super) fn unranked_lines<T: Task>(selection: &Results<'_, T>, limit: usize) -> Vec<String> {
    let (failures, dropped) = (selection.failures(), selection.dropped());
    let most_dropped = if limit == usize::MAX { limit } else { UNRANKED_SHOWN };
    let failed = failures.iter().take(limit).map(|one| format!("not ranked: {}: {}", one.name(), one.cause()));
    let unfinished = dropped.iter().take(most_dropped).map(|one| format!("dropped: {}: {}", one.name(), one.reason()));
    let lines = failed.chain(and_more(limit, failures.len(), "failure")).chain(unfinished);
    lines.chain(and_more(most_dropped, dropped.len(), "dropped candidate")).map(made_inert).collect()
}

/// A sentence for each override of what the data declares.
pub(super) fn overrides<T: Task>(selection: &Results<'_, T>) -> Vec<String> {
    let plan = selection.plan();
    let mut notes: Vec<String> =
        plan.folds().ignored().iter().map(|what| format!("The folds ignore the data's {what}, as asked.")).collect();
    if plan.rows().has_weights() && selection.best().description().weights == WeightUse::IgnoredOnPurpose {
        notes.push("The winner was fitted without the data's weights, as asked.".to_owned());
    }
    notes
}

/// Of more than 12 candidates, it shows the best of each model. `{:#}` shows them all.
impl<T: Task, L, K> fmt::Display for Selection<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        compiled_here!(show as fn(&Results<'_, T>, &mut fmt::Formatter<'_>) -> fmt::Result)(self.results(), f)
    }
}

/// The places of the winner and of each model's best row, for as many models as fit.
fn best_of_each_model<T: Task>(selection: &Results<'_, T>) -> Vec<usize> {
    let (ranking, mut seen) = (selection.ranking(), HashSet::default());
    let is_shown = |&place: &usize| {
        let is_first = seen.len() < SHOWN && seen.insert(ranking[place].description().model());
        is_first || place == selection.chosen()
    };
    (0..ranking.len()).filter(is_shown).collect()
}

fn show<T: Task>(selection: &Results<'_, T>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "{}\n", inert(&ranking_heading(selection)))?;

    let ranking = selection.ranking();
    let shows_all = f.alternate() || ranking.len() <= SHOWN;
    let findings =
        Findings::of(selection, if shows_all { (0..ranking.len()).collect() } else { best_of_each_model(selection) });
    writeln!(f, "{}", ranking_table(ranking, &findings, if shows_all { usize::MAX } else { NAME_SHOWN }))?;
    if let Some(rest) = and_more(findings.places.len(), ranking.len(), "candidate") {
        writeln!(f, "{rest}; only a model's best is shown, and `{{:#}}` shows all")?;
    }
    let limit = if f.alternate() { usize::MAX } else { UNRANKED_SHOWN };
    if ranking.len() > 1 {
        writeln!(f, "{}", legend(&findings))?;
    }
    unranked_lines(selection, limit).iter().try_for_each(|line| writeln!(f, "{line}"))?;

    findings.lines.iter().chain(&overrides(selection)).try_for_each(|line| write!(f, "\n{}", inert(line)))
}
