use std::fmt;

use super::number::counted;
use super::table::{Align, TextTable};
use crate::data::{ColumnKind, DecimalMark};
use crate::read::{ColumnSummary, ColumnUse, CsvSummary, LeftOut, Merged};
use crate::text::inert;

/// Complete numeric features beyond this many are counted, not listed.
const MOST_PLAIN_LISTED: usize = 12;
const SHOWN: usize = 4;

impl fmt::Display for CsvSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let features = self.columns.iter().map(|column| column.calendar.len().max(column.feature.iter().len())).sum();
        write!(f, "Read {} with {}", counted(self.rows, "row"), counted(features, "feature"))?;
        let notes = [
            (self.header_line > 1).then(|| format!("header on line {}", self.header_line)),
            (self.separator != ',').then(|| format!("cells split at {:?}", self.separator)),
            (self.decimal_mark == DecimalMark::Comma).then(|| "decimal commas".to_owned()),
            self.time_unit.zip(self.time_range.as_ref()).map(|(unit, [first, last])| {
                format!("time in {}, from {} to {}", format!("{unit:?}").to_lowercase(), inert(first), inert(last))
            }),
            self.totals_line.map(|line| format!("totals on line {line} left out")),
            (self.unlabelled_rows > 0)
                .then(|| format!("{} with no target left out", counted(self.unlabelled_rows, "row"))),
        ];
        notes.iter().flatten().try_for_each(|note| write!(f, "; {note}"))?;

        let is_plain = |column: &ColumnSummary| {
            column.used_as == ColumnUse::Feature && column.gaps == 0 && account(column) == "numbers"
        };
        let plain = self.columns.iter().filter(|column| is_plain(column)).count();
        let listed = || self.columns.iter().filter(|column| plain <= MOST_PLAIN_LISTED || !is_plain(column));
        let mut table = TextTable::default();
        table.column("column", Align::Left, listed().map(|column| column.name.clone()));
        if listed().any(|column| column.gaps > 0) {
            let gaps = |column: &ColumnSummary| if column.gaps > 0 { column.gaps.to_string() } else { String::new() };
            table.column("gaps", Align::Right, listed().map(gaps));
        }
        table.column("read as", Align::Left, listed().map(account));
        write!(f, ".\n{table}")?;
        if plain > MOST_PLAIN_LISTED {
            write!(f, "\nThe other {} are numbers, with no gaps.", counted(plain, "column"))?;
        }
        self.columns.iter().filter(|column| !column.merged.is_empty()).try_for_each(|column| {
            let merged = |Merged { kept, others }: &Merged| {
                format!("{} as {kept:?}", first_few(others, |other| format!("{other:?}")))
            };
            write!(f, "\nIn {:?}, read {}.", column.name, first_few(&column.merged, merged))
        })
    }
}

fn first_few<I>(items: &[I], show: impl Fn(&I) -> String) -> String {
    let shown = inert(&items.iter().take(SHOWN).map(show).collect::<Vec<_>>().join(", "));
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}

fn account(column: &ColumnSummary) -> String {
    let role = match column.used_as {
        ColumnUse::Feature => None,
        ColumnUse::Target => Some("target"),
        ColumnUse::Weights => Some("weights"),
        ColumnUse::Groups => Some("groups"),
        ColumnUse::Time => Some("time"),
        ColumnUse::LeftOut(LeftOut::Dropped) => Some("left out, as asked"),
        ColumnUse::LeftOut(LeftOut::Unnamed) => Some("left out: no name"),
        ColumnUse::LeftOut(LeftOut::Empty) => Some("left out: no values"),
        ColumnUse::LeftOut(LeftOut::Identifier) => Some("left out: an identifier"),
        ColumnUse::LeftOut(LeftOut::FreeText) => Some("left out: free text or codes, too varied for categories"),
        ColumnUse::LeftOut(LeftOut::Dates) => Some("left out: dates that are all alike"),
    };
    let unit = column.unit.as_ref().map_or_else(String::new, |unit| format!(" in {unit}"));
    let kind = column.feature.as_ref().map(|kind| match kind {
        ColumnKind::Categorical(levels) => format!("categories: {}", first_few(levels, String::clone)),
        ColumnKind::Numeric if column.calendar.is_empty() => "numbers".to_owned(),
        ColumnKind::Numeric => {
            let parts: Vec<&str> = column.calendar.iter().filter_map(|name| name.rsplit('.').next()).collect();
            format!("dates: {}", parts.join(", "))
        }
    });
    role.map(str::to_owned).into_iter().chain(kind).collect::<Vec<_>>().join(", and ") + &unit
}
