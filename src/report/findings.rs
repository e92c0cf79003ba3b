//! The sentences below a ranking.

use std::fmt;
use std::ops::RangeInclusive;

use super::audit::hint_lines;
use super::blend::blend_lines;
use super::finishing::finishing_lines;
use super::number::{counted, score, span};
use crate::data::{Targets, Task, count_codes};
use crate::diagnose::{FitVerdict, GridEdge, GridEnd, Hints, Reading};
use crate::error::Result;
use crate::evaluate::Evaluated;
use crate::metric::Needs;
use crate::models::wrappers::threshold_of;
use crate::select::Results;
use crate::stats::Doubt;
use crate::text::inert;

/// Where one class has this share of the rows, a real signal may never make another the likeliest.
const DOMINANT_SHARE: f64 = 2.0 / 3.0;

/// How a row stands to the winner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Chosen,
    /// It cannot be told from the winner.
    Tied,
    /// It can, or that is unknown.
    Other,
}

impl Standing {
    /// Of every row, given the selection's `ties`.
    pub fn all<T: Task>(selection: &Results<'_, T>, ties: &Result<Vec<Result<bool>>>) -> Vec<Self> {
        let standing = |place: usize| match ties.as_ref().map(|ties| &ties[place]) {
            _ if place == selection.chosen() => Self::Chosen,
            Ok(Ok(true)) => Self::Tied,
            _ => Self::Other,
        };
        (0..selection.ranking().len()).map(standing).collect()
    }
}

/// The diagnosis of a selection, ready to be shown.
pub(super) struct Findings {
    /// The places of the rows shown.
    pub places: Vec<usize>,
    /// One for each row of the ranking.
    pub standings: Vec<Standing>,
    /// One for each row shown, unless training scores are off or no row is judged.
    pub verdicts: Option<Vec<FitVerdict>>,
    /// Sentences about the winner, which hold users' text as it was given.
    pub lines: Vec<String>,
    #[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only a page words them again"))]
    pub figures: Figures,
}

/// What the sentences rest on.
pub(super) struct Figures {
    pub constant_score: Option<f64>,
    /// Whether the top candidate clearly beats a constant, if that can be told.
    pub has_signal: Option<bool>,
    pub interval: Result<RangeInclusive<f64>>,
    pub doubt: Option<Doubt>,
    pub hints: Hints,
}

impl Findings {
    /// Of the rows at `places`, and of the winner.
    pub fn of<T: Task>(selection: &Results<'_, T>, places: Vec<usize>) -> Self {
        let reading = Reading::of(selection);
        let (ties, verdict) = (selection.ties_given(&reading.uncertainty), reading.verdict(selection.chosen()));
        let (standings, (interval, doubt)) = (Standing::all(selection, &ties), selection.interval_and_doubt());
        let (constant_score, has_signal) = (reading.constant_score(), reading.has_signal());
        let figures = Figures { constant_score, has_signal, interval, doubt, hints: selection.hints() };

        let mut lines = vec![headline(selection.best(), verdict)];
        lines.extend(blend_lines(selection));
        lines.push(scores(selection, &figures));
        lines.extend(finishing_lines(selection));
        lines.extend(expectation(selection, &figures));
        if has_signal != Some(false) {
            lines.extend(rivals(selection, &standings, &ties));
            lines.extend(selection.grid_edges().iter().filter(|edge| !edge.has_levelled_off).map(GridEdge::to_string));
        }
        lines.extend(advice(selection, verdict, figures.has_signal));
        lines.extend(hint_lines(&figures.hints));
        let verdicts: Option<Vec<_>> = places.iter().map(|&place| reading.verdict(place)).collect();
        let verdicts = verdicts.filter(|all| all.iter().any(|&verdict| verdict != FitVerdict::NotJudged));
        Self { places, standings, verdicts, lines, figures }
    }
}

fn headline<T: Task>(winner: &Evaluated<'_, T>, verdict: Option<FitVerdict>) -> String {
    let ending = match verdict {
        None | Some(FitVerdict::NotJudged) => "",
        Some(FitVerdict::FitsWell) => ", which fits well",
        Some(FitVerdict::FitsDespiteGap) => ", which predicts well despite a large gap",
        Some(FitVerdict::Outclassed) => ", which another model outclasses",
        Some(FitVerdict::Underfits) => ", which underfits",
        Some(FitVerdict::Overfits) => ", which overfits",
        Some(FitVerdict::NoBetterThanConstant) => ", which is no better than a constant",
        Some(FitVerdict::TooLittleData) => ", but there is too little data to tell how well it fits",
    };
    format!("Chosen: {}{ending}.", winner.name())
}

fn advice<T: Task>(
    selection: &Results<'_, T>,
    verdict: Option<FitVerdict>,
    has_signal: Option<bool>,
) -> Option<String> {
    let y = selection.rows().y();
    if y.iter().all(|target| *target == y[0]) {
        return Some("The target is the same in every row, so there is nothing to learn.".to_owned());
    }
    if has_signal == Some(false) && can_hide_signal(selection) {
        let metric = selection.metric().name();
        return Some(format!(
            "With such uneven classes, {metric} can hide a signal. Rank by `LogLoss`, then choose a threshold."
        ));
    }
    let verdict = verdict.filter(|verdict| {
        !matches!(verdict, FitVerdict::FitsWell | FitVerdict::FitsDespiteGap | FitVerdict::NotJudged)
    })?;
    Some(verdict.advice().to_owned())
}

/// Whether the metric reads only each row's likeliest class, and one class dominates.
fn can_hide_signal<T: Task>(selection: &Results<'_, T>) -> bool {
    let Targets::Classes(codes) = T::targets(selection.rows().y()) else { return false };
    let commonest = count_codes(codes, selection.rows().schema().classes().len()).into_iter().max().unwrap_or(0);
    selection.metric().needs() == Needs::Predictions
        && commonest as f64 >= DOMINANT_SHARE * codes.len() as f64
        && selection.listed().chain([selection.best().description()]).all(|candidate| threshold_of(candidate).is_none())
}

fn scores<T: Task>(selection: &Results<'_, T>, figures: &Figures) -> String {
    let (winner, metric) = (selection.best(), selection.metric());
    let constant = figures.constant_score.filter(|&constant| selection.plan().can_win(constant));
    let constant = constant.map_or_else(String::new, |constant| format!("; a constant scores {}", score(constant)));
    format!("Its validation {} is {}{constant}.", metric.name(), score(winner.validation_score()))
}

/// What to expect on new rows, and how far to trust that.
fn expectation<T: Task>(selection: &Results<'_, T>, figures: &Figures) -> Vec<String> {
    let (among, likely) = (counted(selection.contenders(), "candidate"), figures.interval.as_ref().ok().map(span));
    let line = match (selection.contenders(), selection.corrected_score()) {
        (1, _) => likely.map(|likely| format!("Expect {likely} on new rows (95% interval).")),
        (_, Ok(corrected)) => {
            let likely = likely.map_or_else(String::new, |likely| format!(" (95% interval {likely})"));
            Some(format!(
                "Corrected for choosing among {among}, expect about {} on new rows{likely}.",
                score(corrected)
            ))
        }
        (_, Err(cause)) => Some(format!("The luck of choosing among {among} is unknown: {cause}.")),
    };
    line.into_iter().chain(figures.doubt.map(|doubt| unreliable(&selection.metric().name(), doubt))).collect()
}

pub(super) fn unreliable(metric: &str, why: impl fmt::Display) -> String {
    format!("The interval for {metric} is unreliable: {why}.")
}

/// How many candidates are as good, and how many could not be compared.
fn rivals<T: Task>(
    selection: &Results<'_, T>,
    standings: &[Standing],
    ties: &Result<Vec<Result<bool>>>,
) -> Vec<String> {
    let causes = match ties {
        Ok(ties) => Vec::from_iter(ties.iter().filter_map(|tie| tie.as_ref().err())),
        Err(cause) => return vec![format!("It is not compared with the others: {cause}.")],
    };
    let unknown =
        causes.first().map(|cause| format!("It is not compared with {}: {cause}.", counted(causes.len(), "candidate")));
    let none = (standings.len() > 1 && causes.is_empty()).then(|| "No other candidate ties with it.".to_owned());
    tied(selection, standings).or(none).into_iter().chain(unknown).collect()
}

/// The number of ties, and the simplest of those that compare with the winner.
fn tied<T: Task>(selection: &Results<'_, T>, standings: &[Standing]) -> Option<String> {
    let rows = selection.ranking().iter().zip(standings);
    let tied: Vec<_> = rows.filter(|(_, standing)| **standing == Standing::Tied).map(|(row, _)| row).collect();
    let simpler = tied.iter().filter(|row| row.description().is_simpler_than(selection.chosen_row().description()));
    let simplest = simpler.reduce(|a, b| if b.description().is_simpler_than(a.description()) { b } else { a });
    let ending = simplest.map_or_else(String::new, |row| format!("; the simplest of its kind is {}", row.name()));
    (!tied.is_empty()).then(|| format!("{} cannot be told from it{ending}.", counted(tied.len(), "other candidate")))
}

impl fmt::Display for FitVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::FitsWell => "fits well",
            Self::FitsDespiteGap => "good, with a large gap",
            Self::Outclassed => "outclassed",
            Self::NotJudged => "not judged",
            Self::Underfits => "underfits",
            Self::Overfits => "overfits",
            Self::NoBetterThanConstant => "no better than a constant",
            Self::TooLittleData => "too little data to tell",
        })
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HeavyTail => f.write_str("a few rows carry the loss, and such a heavy tail can hide worse ones"),
            Self::RareClass => f.write_str("it rests on too few rows of the rarer class"),
            Self::FewGroups { effective } => {
                write!(f, "the rows are worth only {} of equal size", counted(effective.round() as usize, "group"))
            }
        }
    }
}

impl fmt::Display for GridEdge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (end, further) = match self.end {
            GridEnd::Smallest => ("smallest", "smaller"),
            GridEnd::Largest => ("largest", "larger"),
        };
        write!(f, "{}={} is the {end} in the grid", inert(&self.hyperparameter), self.value)?;
        match self.has_levelled_off {
            true => f.write_str(", though the score has levelled off."),
            false => write!(f, ", so try {further} values."),
        }
    }
}
