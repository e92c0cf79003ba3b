use std::fmt;

use super::number::counted;
use super::table::{Align, TextTable};
use crate::data::ColumnKind;
use crate::read::{ColumnSummary, ColumnUse, CsvSummary, DecimalMark, LeftOut};
use crate::text::inert;

/// Complete numeric features beyond this many are counted, not listed.
const MOST_PLAIN_LISTED: usize = 12;
const LEVELS_SHOWN: usize = 4;

impl fmt::Display for CsvSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let features = self.columns.iter().filter(|column| column.feature.is_some()).count();
        write!(f, "Read {} with {}", counted(self.rows, "row"), counted(features, "feature"))?;
        let notes = [
            (self.header_line > 1).then(|| format!("header on line {}", self.header_line)),
            (self.separator != ',').then(|| format!("cells split at {:?}", self.separator)),
            (self.decimal_mark == DecimalMark::Comma).then(|| "decimal commas".to_owned()),
            self.time_unit.map(|unit| format!("time in {unit:?}").to_lowercase()),
            (self.unlabelled_rows > 0)
                .then(|| format!("{} with no target left out", counted(self.unlabelled_rows, "row"))),
        ];
        notes.iter().flatten().try_for_each(|note| write!(f, "; {note}"))?;

        let is_plain = |column: &ColumnSummary| {
            column.used_as == ColumnUse::Feature && column.feature == Some(ColumnKind::Numeric) && column.gaps == 0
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
        Ok(())
    }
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
        ColumnUse::LeftOut(LeftOut::Dates) => Some("left out: dates; name it as the time if the order matters"),
    };
    let kind = column.feature.as_ref().map(|kind| match kind {
        ColumnKind::Numeric => "numbers".to_owned(),
        ColumnKind::Categorical(levels) => {
            let shown = inert(&levels[..levels.len().min(LEVELS_SHOWN)].join(", "));
            match levels.len().saturating_sub(LEVELS_SHOWN) {
                0 => format!("categories: {shown}"),
                hidden => format!("categories: {shown} and {hidden} more"),
            }
        }
    });
    role.map(str::to_owned).into_iter().chain(kind).collect::<Vec<_>>().join(", and ")
}
