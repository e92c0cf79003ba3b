//! The features that a date gives.

use super::dates::Moment;
use super::sheet::{Cells, Counted, Fault};
use super::speller::Speller;
use crate::data::CalendarPart::{self, *};

/// The parts in which a column's dates, or its times of day, differ.
pub(super) fn varying_parts(cells: &Cells, speller: &Speller) -> Result<Vec<CalendarPart>, Fault> {
    let (mut first, mut parts) = (None, Vec::<(CalendarPart, bool)>::new());
    for Counted { cell, row, .. } in cells.counted() {
        let Some(moment) = speller.moment(cell).map_err(|problem| Fault { row, problem })? else { continue };
        if first.is_none() {
            let tried: &[_] = if moment.date.is_some() { &[Year, Month, Day, Weekday, Hour] } else { &[Hour, Minute] };
            parts.extend(tried.iter().map(|&part| (part, false)));
        }
        let first = first.get_or_insert(moment);
        parts.iter_mut().for_each(|(part, varies)| *varies |= part_of(&moment, *part) != part_of(first, *part));
        if parts.iter().all(|&(_, varies)| varies) {
            break;
        }
    }
    Ok(parts.into_iter().filter(|&(_, varies)| varies).map(|(part, _)| part).collect())
}

/// The feature's name, which is that of a field nested in the column.
pub(super) fn feature_name(column: &str, part: CalendarPart) -> String {
    format!("{column}.{}", format!("{part:?}").to_lowercase())
}

/// One part of `moment` as it is written, whatever its offset. Weekdays count from Monday as 1.
pub(super) fn part_of(Moment { date, time, .. }: &Moment, part: CalendarPart) -> Option<f64> {
    Some(match part {
        Year => (*date)?.year().into(),
        Month => (*date)?.month().into(),
        Day => (*date)?.day().into(),
        Weekday => (*date)?.weekday().to_monday_one_offset().into(),
        Hour => time.hour().into(),
        Minute => time.minute().into(),
    })
}
