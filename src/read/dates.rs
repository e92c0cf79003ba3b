//! Dates and times of day as people write them.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use super::cells::{Cells, Fault};
use crate::error::CellProblem;

/// Spellings that leave no doubt about which number is the day.
const CLEAR: [&str; 12] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%b %d %Y",
    "%d.%m.%Y",
    "%Y-%m",
];
const DAY_FIRST: [&str; 4] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
const CLOCKS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// What one cell says about time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Moment {
    /// `None` for a time of day alone.
    pub date: Option<Date>,
    pub time: Time,
    /// Whether the cell gave an offset, by which it has been moved to UTC.
    is_utc: bool,
}

impl Moment {
    fn new(date: Option<Date>, time: Time, offset: Option<Offset>) -> Option<Self> {
        let Some(offset) = offset else { return Some(Self { date, time, is_utc: false }) };
        let utc = Offset::UTC.to_datetime(offset.to_timestamp(DateTime::from_parts(date?, time)).ok()?);
        Some(Self { date: Some(utc.date()), time: utc.time(), is_utc: true })
    }

    /// `cell` as a date in `format`, then perhaps a time of day and an offset.
    fn in_format(cell: &str, format: &str) -> Option<Self> {
        let (mut fields, length) = BrokenDownTime::parse_prefix(format, cell).ok()?;
        if fields.day().is_none() && fields.day_of_year().is_none() && fields.weekday().is_none() {
            fields.set_day(Some(1)).ok()?;
        }
        // `%Y` also takes one or two digits, which would turn 31/01/24 into a date in antiquity.
        let date = fields.to_date().ok().filter(|date| date.year() >= 1000)?;
        match cell.get(length..)? {
            "" => Self::new(Some(date), fields.to_time().ok()?, fields.offset()),
            rest => Self::on_clock(Some(date), rest.strip_prefix(['T', ' ', ','])?.trim_start()),
        }
    }

    fn on_clock(date: Option<Date>, clock: &str) -> Option<Self> {
        let (fields, length) = CLOCKS.iter().find_map(|format| BrokenDownTime::parse_prefix(format, clock).ok())?;
        let offset = match clock.get(length..)?.trim_start() {
            "" => None,
            "Z" | "UTC" => Some(Offset::UTC),
            zone => ["%:z", "%z", "%:::z"].iter().find_map(|format| BrokenDownTime::parse(format, zone).ok())?.offset(),
        };
        Self::new(date, fields.to_time().ok()?, offset)
    }
}

/// Whether `cell` is a date in a known spelling.
pub(super) fn is_date(cell: &str) -> bool {
    CLEAR.iter().chain(&DAY_FIRST).chain(&MONTH_FIRST).any(|format| Moment::in_format(cell, format).is_some())
}

/// Each cell of a column without gaps, in `format` or else in the known spellings.
pub(super) fn read_moments(cells: Cells<'_>, format: Option<&str>) -> Result<Vec<Moment>, Fault> {
    let invalid = |row| Fault { row, problem: CellProblem::NotATime };
    if let Some(format) = format {
        return read_in(cells, vec![format]).map_err(invalid);
    }
    if let Ok(moments) = read_in(cells, CLEAR.to_vec()) {
        return Ok(moments);
    }
    match [&DAY_FIRST[..], &MONTH_FIRST].map(|order| read_in(cells, [order, &CLEAR].concat())) {
        [Ok(a), Ok(b)] => match a.iter().zip(&b).position(|(a, b)| a != b) {
            Some(row) => Err(Fault { row, problem: CellProblem::AmbiguousDate }),
            None => Ok(a),
        },
        [Ok(moments), Err(_)] | [Err(_), Ok(moments)] => Ok(moments),
        [Err(a), Err(b)] => Err(invalid(a.max(b))),
    }
}

/// Each cell in one of `formats` or as a time of day, or the first row that is neither or is unlike the first row.
fn read_in(cells: Cells<'_>, mut formats: Vec<&str>) -> Result<Vec<Moment>, usize> {
    let mut moments: Vec<Moment> = Vec::with_capacity(cells.len());
    for row in 0..cells.len() {
        let cell = cells.text(row);
        let dated =
            formats.iter().enumerate().find_map(|(place, format)| Some((place, Moment::in_format(cell, format)?)));
        // The next row is probably spelled like this one.
        formats.swap(0, dated.map_or(0, |(place, _)| place));
        let moment = dated.map(|(_, moment)| moment).or_else(|| Moment::on_clock(None, cell)).ok_or(row)?;
        let kind = |moment: &Moment| (moment.date.is_some(), moment.is_utc);
        if moments.first().is_some_and(|first| kind(first) != kind(&moment)) {
            return Err(row);
        }
        moments.push(moment);
    }
    Ok(moments)
}
