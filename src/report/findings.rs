//! What an expert would say about a ranking.

use std::fmt;

use foldhash::HashSet;

use super::audit::hint_lines;
use super::number::{counted, score, significant};
use crate::data::Task;
use crate::diagnose::{FitVerdict, GridEdge, GridEnd, Reading};
use crate::evaluate::Evaluated;
use crate::select::Results;
use crate::text::inert;

/// How a row stands to the winner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Chosen,
    /// The paired test, over all pairs, does not tell it from the winner.
    Tied,
    /// Nor this one, though on its own it is clearly behind.
    Doubtful,
    Apart,
}

/// The diagnosis of a selection, ready to be shown.
pub(super) struct Findings {
    /// One for each row shown.
    pub standings: Vec<Standing>,
    /// Likewise, unless training scores are off.
    pub verdicts: Option<Vec<FitVerdict>>,
    /// Sentences about the winner, which hold users' text as it was given.
    pub lines: Vec<String>,
}

impl Findings {
    /// Of the first `shown` rows, and of the winner.
    pub fn of<T: Task>(selection: &Results<'_, T>, shown: usize) -> Self {
        let (ranking, tied) = (selection.ranking(), selection.tied_with_best());
        let places: HashSet<usize> = tied.iter().flatten().copied().collect();
        selection.read(|reading| {
            let standing = |place: usize| match places.contains(&place) {
                _ if place == selection.chosen() => Standing::Chosen,
                true if place > selection.chosen() && reading.is_behind(place) => Standing::Doubtful,
                true => Standing::Tied,
                false => Standing::Apart,
            };
            let standings: Vec<Standing> = (0..ranking.len()).map(standing).collect();
            let verdict = reading.verdict(selection.chosen());
            let mut lines = vec![headline(selection.best(), verdict), scores(selection, reading)];
            lines.extend(correction(selection));
            if reading.has_signal() {
                lines.extend(match &tied {
                    Ok(_) => rivals(selection, &standings),
                    Err(cause) => Some(format!("It is not compared with the others: {cause}.")),
                });
                lines.extend(selection.grid_edges().iter().map(GridEdge::to_string));
            }
            lines.extend(advice(selection, verdict).map(str::to_owned));
            lines.extend(hint_lines(selection));
            let verdicts = (0..shown).map(|place| reading.verdict(place)).collect();
            Self { standings: standings[..shown].to_vec(), verdicts, lines }
        })
    }
}

fn headline<T: Task>(winner: &Evaluated<'_, T>, verdict: Option<FitVerdict>) -> String {
    let ending = match verdict {
        None => "",
        Some(FitVerdict::FitsWell) => ", which fits well",
        Some(FitVerdict::Underfits) => ", which underfits",
        Some(FitVerdict::Overfits) => ", which overfits",
        Some(FitVerdict::NoBetterThanConstant) => ", which is no better than a constant",
        Some(FitVerdict::TooLittleData) => ", but there is too little data to tell how well it fits",
    };
    format!("Chosen: {}{ending}.", winner.name())
}

fn advice<T: Task>(selection: &Results<'_, T>, verdict: Option<FitVerdict>) -> Option<&'static str> {
    let y = selection.rows().y();
    if y.iter().all(|target| *target == y[0]) {
        return Some("The target is the same in every row, so there is nothing to learn.");
    }
    verdict.filter(|&verdict| verdict != FitVerdict::FitsWell).map(FitVerdict::advice)
}

fn scores<T: Task>(selection: &Results<'_, T>, reading: &Reading<'_, '_, T>) -> String {
    let (winner, metric) = (selection.best(), selection.metric().name());
    let mut line = format!("Its validation {metric} is {}", score(winner.validation_score()));
    line.extend(
        reading.standard_error(selection.chosen()).map(|noise| format!(" (standard error {})", significant(noise, 2))),
    );
    line.extend(reading.constant_score().map(|constant| format!("; a constant scores {}", score(constant))));
    line + "."
}

fn correction<T: Task>(selection: &Results<'_, T>) -> Option<String> {
    let count = Some(selection.contenders()).filter(|&count| count > 1)?;
    let (among, corrected) = (counted(count, "candidate"), score(selection.corrected_score().ok()?));
    Some(format!("Corrected for choosing among {among}, expect about {corrected} on new rows."))
}

/// How many candidates are as good, and the simplest of those that compare with the winner.
fn rivals<T: Task>(selection: &Results<'_, T>, standings: &[Standing]) -> Option<String> {
    let rows = selection.ranking().iter().zip(standings);
    let tied: Vec<_> = rows.filter(|(_, standing)| **standing == Standing::Tied).map(|(row, _)| row).collect();
    if tied.is_empty() {
        return (standings.len() > 1).then(|| "No other candidate ties with it.".to_owned());
    }
    let simpler = tied.iter().filter(|row| row.description().is_simpler_than(selection.best().description()));
    let simplest = simpler.reduce(|a, b| if b.description().is_simpler_than(a.description()) { b } else { a });
    let ending = simplest.map_or_else(String::new, |row| format!("; the simplest of its kind is {}", row.name()));
    Some(format!("{} cannot be told from it{ending}.", counted(tied.len(), "other candidate")))
}

impl fmt::Display for FitVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::FitsWell => "fits well",
            Self::Underfits => "underfits",
            Self::Overfits => "overfits",
            Self::NoBetterThanConstant => "no better than a constant",
            Self::TooLittleData => "too little data to tell",
        })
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
