//! The check after shipping.

use std::cmp::Ordering;
use std::fmt;

use super::number::{and_more, counted, percent, score, span};
use super::table::{Align, TextTable};
use crate::check::{Checkup, ColumnDrift, Decay};
use crate::error::{CheckError, Error};
use crate::text::{in_words, inert, separated};

/// Without `{:#}`, no more columns than this are listed.
const MOST_SHOWN: usize = 10;

/// The most columns or levels that are named in one place.
const MOST_NAMED: usize = 3;

/// A change in the share of gaps that is worth naming beside a shift.
const NOTABLE_GAPS: f64 = 0.02;

/// From here on, a reader will ask why a column has not shifted.
const LARGE_DISTANCE: f64 = 0.2;

/// Up to ten columns are listed. `{:#}` lists them all.
impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, mut table) = (self.columns(), TextTable::default());
        // A new level or gap is worth a look even where it is too rare to be a shift.
        let mut shown = Vec::from_iter(all);
        shown.sort_by_key(|one| !one.has_shifted && one.unseen == 0.0 && !has_first_gaps(one));
        shown.truncate(if f.alternate() { all.len() } else { MOST_SHOWN });
        let figure = |value: f64| format!("{value:.2}");
        table.column("column", Align::Left, shown.iter().map(|one| one.column.clone()));
        table.column(
            "importance",
            Align::Right,
            shown.iter().map(|one| one.importance.map_or("unknown".into(), figure)),
        );
        table.column("distance", Align::Right, shown.iter().map(|one| figure(one.distance)));
        table.column("", Align::Left, shown.iter().map(|one| notes(one)));
        write!(
            f,
            "{} against {} in training\n\n{table}\n",
            counted(self.rows, "new row"),
            separated(self.training_rows)
        )?;
        if let Some(rest) = and_more(shown.len(), all.len(), "column") {
            writeln!(f, "{rest}; print with {{:#}} for all")?;
        }
        write!(f, "\n{}", inert(&conclusion(self)))?;
        match self.decay() {
            Ok(decay) => write!(f, "\n{decay}"),
            Err(Error::Check(CheckError::NoTargets)) => Ok(()),
            Err(cause) => write!(f, "\nThe score is not checked: {cause}."),
        }
    }
}

fn has_first_gaps(column: &ColumnDrift) -> bool {
    column.gaps_before == 0.0 && column.gaps > 0.0
}

fn notes(column: &ColumnDrift) -> String {
    let shift = column.has_shifted.then_some(match column.direction {
        Some(Ordering::Greater) => "shifted up",
        Some(Ordering::Less) => "shifted down",
        _ => "shifted",
    });
    let mut notes = Vec::from_iter(
        shift.into_iter().chain(column.is_time.then_some("a time, so only gaps count")).map(str::to_owned),
    );
    notes.extend((!column.has_shifted && column.distance >= LARGE_DISTANCE).then(|| "could be chance".to_owned()));
    if has_first_gaps(column) || column.has_shifted && (column.gaps - column.gaps_before).abs() >= NOTABLE_GAPS {
        notes.push(format!("{} gaps, from {}", percent(column.gaps), percent(column.gaps_before)));
    }
    match &column.unseen_levels[..] {
        [] => {}
        [only] if only == "(unseen)" => notes.push(format!("{} unseen", percent(column.unseen))),
        levels => notes.push(format!("{} unseen: {}", percent(column.unseen), in_words(levels, MOST_NAMED))),
    }
    notes.join("; ")
}

fn conclusion(checkup: &Checkup) -> String {
    let shifted = Vec::from_iter(checkup.columns().iter().filter(|one| one.has_shifted).map(|one| &one.column));
    let (names, (verb, them)) =
        (in_words(&shifted, MOST_NAMED), if shifted.len() == 1 { ("has", "it") } else { ("have", "them") });
    match checkup.has_drifted() {
        true => format!("The inputs have drifted: {names} {verb} shifted."),
        false if shifted.is_empty() => "No clear drift: every distance is small, or could be chance.".to_owned(),
        false => format!("No drift that matters: {names} {verb} shifted, but the model makes little use of {them}."),
    }
}

impl fmt::Display for Decay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_clear { "The score has decayed" } else { "No clear decay" };
        let (metric, rows) = (inert(&self.metric), counted(self.rows, "row"));
        write!(
            f,
            "{verdict}: on {rows} the {metric} is {} (95% interval {}), ",
            score(self.score),
            span(&self.interval)
        )?;
        write!(f, "where {} ({}) was expected.", score(self.expected), span(&self.expected_interval))
    }
}
