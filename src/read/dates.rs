//! Dates and times of day as people write them.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use crate::data::{Spelling, narrow};
use crate::error::CellProblem;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Words that add nothing to the numbers beside them.
const FILLERS: [&str; 13] = ["st", "nd", "rd", "th", "of", "at", "t", "年", "月", "日", "년", "월", "일"];

/// The years that make a bare number, or a text that does not read, look like a date.
const LIKELY_YEARS: std::ops::RangeInclusive<i16> = 1900..=2100;

/// What one cell says about time, as it is written.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moment {
    /// `None` for a time of day alone.
    pub date: Option<Date>,
    pub time: Time,
    pub offset: Option<Offset>,
}

/// A date whose year may lack its century. If so, it is put in the 2000s for now.
#[derive(Clone, Copy, PartialEq)]
struct Day {
    date: Date,
    lacks_century: bool,
}

enum Days {
    /// There is only a time of day.
    Absent,
    /// The shape leaves no doubt which number is which.
    Clear(Day),
    /// What it is with the year, the day and the month first.
    Ordered([Option<Day>; 3]),
    /// It looks like a date, and no order makes it one.
    Unreadable(CellProblem),
}

/// A cell that looks like a date or a time of day, before it is known which number comes first.
pub(super) struct Written {
    days: Days,
    /// `None` if it is malformed.
    clock: Option<(Time, Option<Offset>)>,
}

impl Written {
    /// `text` in the stated `format`, or else in a common one.
    pub fn of(text: &str, format: Option<&str>) -> Option<Self> {
        const LONGEST: usize = 80;
        if text.len() > LONGEST {
            return None;
        }
        format.and_then(|format| Self::in_format(text, format)).or_else(|| match text.is_ascii() {
            true => Self::common(text),
            false => {
                Self::common(&text.chars().map(|c| if c.is_whitespace() { ' ' } else { narrow(c) }).collect::<String>())
            }
        })
    }

    /// `text` as a date in `format`, then perhaps a time of day.
    pub fn in_format(text: &str, format: &str) -> Option<Self> {
        let (mut fields, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        if fields.day().is_none() && fields.day_of_year().is_none() && fields.weekday().is_none() {
            fields.set_day(Some(1)).ok()?;
        }
        // `%Y` also takes one or two digits, which would turn 31/01/24 into a date in antiquity.
        let date = fields.to_date().ok().filter(|date| date.year() >= 1000)?;
        let clock = match text.get(length..)? {
            "" => (fields.to_time().ok()?, fields.offset()),
            rest => clock(rest.strip_prefix(['T', ' ', ','])?.trim_start())?,
        };
        let lacks_century = format.contains("%y") || format.contains("%D");
        Some(Self { days: Days::Clear(Day { date, lacks_century }), clock: Some(clock) })
    }

    fn common(text: &str) -> Option<Self> {
        let Some(colon) = text.find(':') else {
            let date_alone = || Some(Self { days: days(text)?, clock: Some((Time::MIN, None)) });
            // Such as `2024-01-05 08.30.00`.
            let with_odd_clock = || {
                let (date, _) = text.split_once(' ').filter(|&(date, time)| date.len() >= 8 && is_number(time))?;
                Some(Self { days: days(date)?, clock: None })
            };
            return Self::compact(text).or_else(date_alone).or_else(with_odd_clock);
        };
        let (date, time) = text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
        match date {
            // A duration such as `25:10:00` is no time of day, and no category either.
            "" if time.split(':').all(is_number) && time.matches(':').count() == 2 => {
                Some(Self { days: Days::Absent, clock: clock(time) })
            }
            "" => Some(Self { days: Days::Absent, clock: Some(clock(time)?) }),
            _ => {
                let compact = || Some(Self::compact(date.trim_end_matches(['T', ' ']))?.days);
                Some(Self { days: days(date).or_else(compact)?, clock: clock(time) })
            }
        }
    }

    /// A date with no separators, such as `20231231`, `31122023` or `20231231T235900`.
    fn compact(text: &str) -> Option<Self> {
        let (text, offset) = text.strip_suffix('Z').map_or((text, None), |text| (text, Some(Offset::UTC)));
        let (date, time) = text.split_at_checked(text.len().min(8))?;
        let time = time.strip_prefix(['T', ' ']).unwrap_or(time);
        if !date.bytes().chain(time.bytes()).all(|byte| byte.is_ascii_digit()) || time.len() % 2 == 1 || time.len() > 6
        {
            return None;
        }
        let field = |at: usize| time.get(at..at + 2).map_or(Some(0), |digits| digits.parse().ok());
        let clock = Some((Time::new(field(0)?, field(2)?, field(4)?, 0).ok()?, offset));
        let is_likely = |year: &str| year.parse().is_ok_and(|year| LIKELY_YEARS.contains(&year));
        let year_last = |date: &str| {
            let days =
                ordered([&date[..date.len() - 6], &date[date.len() - 6..date.len() - 4], &date[date.len() - 4..]]);
            Some(Days::Ordered(days?)).filter(|_| is_likely(&date[date.len() - 4..]) && time.is_empty())
        };
        let in_doubt = |is_date: bool| is_date.then_some(Days::Unreadable(CellProblem::AmbiguousDate));
        let days = match date.len() {
            8 => day(&date[..4], &date[4..6], &date[6..])
                .filter(|_| is_likely(&date[..4]))
                .map(Days::Clear)
                .or_else(|| year_last(date)),
            // A number loses its leading zero, or counts the days of a year.
            7 => year_last(date).or_else(|| in_doubt(is_likely(&date[..4]) && ("001"..="366").contains(&&date[4..]))),
            6 => in_doubt(
                ordered([&date[..2], &date[2..4], &date[4..]]).is_some()
                    || is_likely(&date[..4]) && day(&date[..4], &date[4..], "1").is_some(),
            ),
            _ => None,
        };
        Some(Self { days: days?, clock })
    }

    /// Whether it is a date with the year, the day and the month first, if that depends on the order.
    pub fn fits(&self) -> Option<[bool; 3]> {
        if let Days::Ordered(days) = &self.days { Some(days.map(|day| day.is_some())) } else { None }
    }

    pub fn moment(self, spelling: &Spelling) -> Result<Moment, CellProblem> {
        let day = match self.days {
            Days::Absent => None,
            Days::Clear(day) => Some(day),
            Days::Unreadable(problem) => return Err(problem),
            Days::Ordered(days) => {
                let mut readings = spelling.date_orders.iter().filter_map(|&order| days[order as usize]);
                let first = readings.next().ok_or(CellProblem::NotATime)?;
                if readings.any(|other| other != first) {
                    return Err(CellProblem::AmbiguousDate);
                }
                Some(first)
            }
        };
        let (time, offset) = self.clock.ok_or(CellProblem::NotATime)?;
        Ok(Moment { date: day.map(|day| day.dated(spelling.earliest_year)).transpose()?, time, offset })
    }
}

impl Day {
    /// Spreadsheets start the century at 1930 and POSIX at 1969, so the years between are in doubt.
    fn dated(self, earliest_year: Option<i16>) -> Result<Date, CellProblem> {
        if !self.lacks_century {
            return Ok(self.date);
        }
        let from =
            |earliest: i16| i32::from(earliest) + (i32::from(self.date.year()) - i32::from(earliest)).rem_euclid(100);
        let year = match earliest_year {
            Some(earliest) => from(earliest),
            None if from(1930) == from(1969) => from(1930),
            None => return Err(CellProblem::AmbiguousCentury),
        };
        let date = i16::try_from(year).ok().and_then(|year| Date::new(year, self.date.month(), self.date.day()).ok());
        date.ok_or(CellProblem::NotATime)
    }
}

/// What the words and numbers of `text` say, if they look like a date.
fn days(text: &str) -> Option<Days> {
    let is_year = |field: &str| field.len() == 4 && is_number(field);
    let is_month = |field: &str| position_among(&MONTHS, field).is_some();
    let clear = |day: Option<Day>| day.map(Days::Clear);
    let fields = fields(text)?;
    let days = match fields[..] {
        [year, month, date] if is_year(year) => clear(day(year, month, date)),
        [month, date, year] if is_month(month) => clear(day(year, month, date)),
        [date, month, year] if is_month(month) || is_year(year) && text.contains('.') => clear(day(year, month, date)),
        [a, b, c] if text.contains(['/', '-', '.']) => ordered([a, b, c]).map(Days::Ordered),
        [year, month] | [month, year] if is_year(year) && (is_month(month) || !text.contains(['.', ' '])) => {
            return clear(day(year, month, "1").filter(|day| LIKELY_YEARS.contains(&day.date.year())));
        }
        // `Jan-24` may name a year or a day.
        [month, number] | [number, month] if is_month(month) && number.len() <= 2 && is_number(number) => {
            Some(Days::Unreadable(CellProblem::AmbiguousDate))
        }
        _ => return None,
    };
    // Such as 31/02/2024, or a month in another language.
    let count = |test: fn(i16) -> bool| fields.iter().filter(|field| field.parse().is_ok_and(test)).count();
    let looks_like_one = count(|year| LIKELY_YEARS.contains(&year)) == 1 && count(|day| (1..=31).contains(&day)) > 0;
    let is_short = fields.iter().all(|field| is_year(field) || field.len() <= 2 || !is_number(field));
    days.or((looks_like_one && is_short && is_number(fields[0])).then_some(Days::Unreadable(CellProblem::NotATime)))
}

/// The runs of digits and of letters, without weekdays and fillers. `None` if there is more than a date has.
fn fields(text: &str) -> Option<Vec<&str>> {
    let (mut fields, mut rest) = (Vec::with_capacity(4), text);
    loop {
        rest = rest.trim_start_matches(['-', '/', '.', ',', ' ', '\'']);
        let Some(first) = rest.chars().next() else { return Some(fields) };
        let belongs = |c: char| if first.is_ascii_digit() { c.is_ascii_digit() } else { c.is_alphabetic() };
        let field;
        (field, rest) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        let is_filler = || {
            let follows_number = !fields.is_empty() && FILLERS.iter().any(|word| word.eq_ignore_ascii_case(field));
            follows_number || position_among(&WEEKDAYS, field).is_some()
        };
        if first.is_ascii_digit() || !is_filler() {
            fields.push(field);
        }
        if field.is_empty() || fields.len() > 3 {
            return None;
        }
    }
}

fn is_number(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit())
}

/// Which of `names` the `word` is, or the first three or more letters of.
fn position_among(names: &[&str], word: &str) -> Option<usize> {
    let starts = |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if word.len() >= 3 && !is_number(word) { names.iter().position(starts) } else { None }
}

/// The date with the year, the day and the month first, if it is one in any of these orders.
fn ordered([a, b, c]: [&str; 3]) -> Option<[Option<Day>; 3]> {
    Some([day(a, b, c), day(c, b, a), day(c, a, b)]).filter(|days| days.iter().any(Option::is_some))
}

fn day(year: &str, month: &str, day: &str) -> Option<Day> {
    let short = |field: &str| field.parse::<i8>().ok().filter(|_| field.len() <= 2);
    let month = short(month).or_else(|| Some(position_among(&MONTHS, month)? as i8 + 1))?;
    let (year, lacks_century) = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year) => (2000 + year, true),
        (4, year @ 1000..) => (year, false),
        _ => return None,
    };
    Some(Day { date: Date::new(year, month, short(day)?).ok()?, lacks_century })
}

/// A time of day, and its offset if it has one.
fn clock(text: &str) -> Option<(Time, Option<Offset>)> {
    let (digits, rest) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | ':' | '.' | ',')).unwrap_or(text.len()));
    let (hour, minute) = digits.split_once(':').filter(|(hour, minute)| hour.len() <= 2 && minute.len() >= 2)?;
    let format = if minute.contains(':') { "%M:%S%.f" } else { "%M" };
    let (mut fields, mut hour) =
        (BrokenDownTime::parse(format, minute.replace(',', ".")).ok()?, hour.parse::<i8>().ok()?);
    let rest = rest.trim_start().to_ascii_uppercase().replace('.', "");
    let zone = match rest.split_at_checked(2) {
        Some((half @ ("AM" | "PM"), zone)) if (1..=12).contains(&hour) => {
            hour = hour % 12 + if half == "PM" { 12 } else { 0 };
            zone
        }
        _ => &rest,
    };
    fields.set_hour(Some(hour)).ok()?;
    // The name in `+01:00[Europe/Paris]` adds nothing to the offset.
    let offset = match zone.split('[').next()?.trim() {
        "" => None,
        zone => Some(offset(zone.trim_start_matches("UTC").trim_start_matches("GMT").trim_end_matches(" UTC"))?),
    };
    Some((fields.to_time().ok()?, offset))
}

/// An offset such as `Z`, `+02`, `+0200` or `+02:00`.
pub(super) fn offset(zone: &str) -> Option<Offset> {
    match zone {
        "" | "Z" => Some(Offset::UTC),
        _ => BrokenDownTime::parse(if zone.len() == 5 { "%z" } else { "%:::z" }, zone).ok()?.offset(),
    }
}
