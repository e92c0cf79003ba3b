use std::fmt;

use super::number::{counted, score, span_if_any};
use super::table::{Align, TextTable};
use crate::diagnose::Importances;
use crate::text::inert;

/// Without `{:#}`, no more columns than this are listed.
const MOST_SHOWN: usize = 20;

impl fmt::Display for Importances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, hidden) = self.split_at(if f.alternate() { self.len() } else { self.len().min(MOST_SHOWN) });
        let (intervals, mut table) = (shown.iter().map(|one| one.interval()), TextTable::default());
        table.column("column", Align::Left, shown.iter().map(|one| one.column().to_owned()));
        table.column("harm", Align::Right, shown.iter().map(|one| score(one.harm())));
        table.column("95% interval", Align::Right, intervals.clone().map(|ends| span_if_any(&ends)));
        let is_unclear = intervals.clone().map(|ends| ends.is_ok_and(|ends| ends.contains(&0.0)));
        table.column("", Align::Left, is_unclear.map(|is| if is { "no clear effect" } else { "" }.to_owned()));
        let (metric, model, rows) = (inert(&self.metric), inert(&self.model), counted(self.rows, "validation row"));
        write!(f, "Harm to the {metric} of {model} from shuffling each column, on {rows}\n\n{table}")?;
        if !hidden.is_empty() {
            write!(f, "\nand {} with less; print with {{:#}} for all", counted(hidden.len(), "column"))?;
        }
        intervals.filter_map(Result::err).take(1).try_for_each(|cause| write!(f, "\nNo interval: {cause}."))
    }
}
