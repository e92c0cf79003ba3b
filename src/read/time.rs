//! Each row's time, from one column or several.

use jiff::civil::{Date, Time};

use super::dates::Moment;
use super::sheet::{Cell, Cells, Fault, Sheet};
use super::speller::Speller;
use crate::data::{TimeColumn, TimeUnit};
use crate::error::{CellProblem, CsvError};

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400 * SECOND;
const MISSING: CellProblem = CellProblem::Missing { what: "time" };

/// The unit's length, in months for years and months, and otherwise in nanoseconds.
fn length(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Years => 12,
        TimeUnit::Months => 1,
        TimeUnit::Days => DAY,
        TimeUnit::Hours => 3600 * SECOND,
        TimeUnit::Minutes => 60 * SECOND,
        TimeUnit::Seconds => SECOND,
        TimeUnit::Milliseconds => SECOND / 1000,
    }
}

/// What the times count, if there are any.
pub(super) fn shortest_unit(columns: &[TimeColumn]) -> Option<TimeUnit> {
    columns.iter().map(|column| column.unit).max()
}

/// Whether a time column holds dates or times of day. Numbers are dates, such as 20231231, only in the first column.
pub(super) fn holds_dates(cells: &Cells, speller: &Speller, is_first: bool) -> bool {
    let is_date = |cell: Cell<'_>| match cell.text.bytes().all(|byte| byte.is_ascii_digit()) {
        true => is_first && speller.written(cell).is_some(),
        false => speller.written(cell).is_some() || matches!(speller.number(cell, ""), Err(CellProblem::NotANumber)),
    };
    let (dates, counts) =
        cells.counted().filter(|one| !speller.is_gap(one.cell)).fold((0, 0), |(dates, counts), one| {
            if is_date(one.cell) { (dates + one.count, counts) } else { (dates, counts + one.count) }
        });
    dates >= counts
}

/// The sum of one row's time columns.
#[derive(Debug, Clone, Copy, Default)]
struct Total {
    months: i128,
    nanoseconds: i128,
}

/// Each row's time as a count of the shortest unit among `columns`, of which there is at least one.
pub(super) fn read_times(sheet: &Sheet, speller: &Speller, columns: &[TimeColumn]) -> Result<Vec<i64>, CsvError> {
    let shortest = shortest_unit(columns).expect("there is a time column");
    let (mut totals, mut counted, mut position) = (vec![Total::default(); sheet.rows()], Vec::new(), 0);
    for TimeColumn { column, unit, holds_dates } in columns {
        position = sheet.names.position(column)?;
        let cells = &sheet.columns[position];
        let parts = if *holds_dates {
            moments(cells, speller, shortest)
        } else {
            cells.read(|cell| count(cell, speller, *unit))
        };
        for (total, part) in totals.iter_mut().zip(parts.map_err(sheet.locate(position))?) {
            total.months = total.months.saturating_add(part.months);
            total.nanoseconds = total.nanoseconds.saturating_add(part.nanoseconds);
        }
        counted.extend((!holds_dates).then_some(*unit));
    }
    let time = |(row, total): (usize, &Total)| {
        let amount = if shortest <= TimeUnit::Months { Some(total.months) } else { since_1970(total, &counted) };
        let count = amount.and_then(|amount| i64::try_from(amount.div_euclid(length(shortest))).ok());
        count.ok_or_else(|| sheet.locate(position)(Fault { row, problem: CellProblem::TimeOutOfRange }))
    };
    totals.iter().enumerate().map(time).collect()
}

/// What [`read_times`] gives a row whose `columns` add up to `date`, if that is one date.
pub(super) fn time_of_date(date: &str, speller: &Speller, columns: &[TimeColumn]) -> Option<i64> {
    let (shortest, mut cells) = (shortest_unit(columns)?, Cells::default());
    speller.moment(Cell::text(date)).ok()??.date?;
    cells.push(Cell::text(date));
    let Total { months, nanoseconds } = moments(&cells, speller, shortest).ok()?[0];
    // Beside a number of years, a column of months counts January as 1.
    let counts_months = shortest == TimeUnit::Months && columns.iter().all(|column| !column.holds_dates);
    let amount = if shortest <= TimeUnit::Months { months + i128::from(counts_months) } else { nanoseconds };
    amount.div_euclid(length(shortest)).try_into().ok()
}

/// The time in `row` of a sheet whose times have been read, in a form that shows how.
pub(super) fn shown_time(sheet: &Sheet, speller: &Speller, columns: &[TimeColumn], row: usize) -> String {
    let show = |column: &TimeColumn| {
        let cell = sheet.columns[sheet.names.position(&column.column).ok()?].get(row);
        Some(match speller.moment(cell).ok().flatten().filter(|_| column.holds_dates) {
            Some(Moment { date: Some(date), time: Time::MIN, .. }) => date.to_string(),
            Some(Moment { date: Some(date), time, .. }) => format!("{date} {time}"),
            _ => cell.text.to_owned(),
        })
    };
    columns.iter().filter_map(show).collect::<Vec<_>>().join(" ")
}

fn count(cell: Cell<'_>, speller: &Speller, unit: TimeUnit) -> Result<Total, CellProblem> {
    let number = Some(speller.number(cell, "")?).filter(|number| !number.is_nan()).ok_or(MISSING)?;
    // An integer is read as one, since an `f64` would round a long one.
    let count = cell.text.parse().or(i64::try_from(number.floor() as i128)).map_err(|_| CellProblem::TimeOutOfRange)?;
    let amount = i128::from(count) * length(unit);
    Ok(if unit <= TimeUnit::Months {
        Total { months: amount, nanoseconds: 0 }
    } else {
        Total { months: 0, nanoseconds: amount }
    })
}

/// Days and longer units count the date as it is written. Shorter ones follow its offset to UTC.
fn moments(cells: &Cells, speller: &Speller, shortest: TimeUnit) -> Result<Vec<Total>, Fault> {
    let mut first_kind = None;
    cells.read(|cell| {
        let Moment { date, time, offset } = speller.moment(cell)?.ok_or(MISSING)?;
        let offset = offset.filter(|_| shortest > TimeUnit::Days);
        let kind = (date.is_some(), offset.is_some());
        if *first_kind.get_or_insert(kind) != kind {
            return Err(CellProblem::NotATime);
        }
        if shortest <= TimeUnit::Months {
            let months = date.map_or(0, |date| 12 * i128::from(date.year()) + i128::from(date.month()) - 1);
            return Ok(Total { months, nanoseconds: 0 });
        }
        let ahead = offset.map_or(0, |offset| i128::from(offset.seconds()) * SECOND);
        Ok(Total {
            months: 0,
            nanoseconds: date.map_or(0, date_since_1970) + time.duration_since(Time::MIN).as_nanos() - ahead,
        })
    })
}

fn date_since_1970(date: Date) -> i128 {
    date.duration_since(jiff::civil::date(1970, 1, 1)).as_nanos()
}

/// Beside shorter units, numbers of years, months and days are the fields of a date, so months and days start at 1.
fn since_1970(total: &Total, counted: &[TimeUnit]) -> Option<i128> {
    if counted.iter().all(|&unit| unit > TimeUnit::Months) {
        return Some(total.nanoseconds);
    }
    let months = total.months - i128::from(counted.contains(&TimeUnit::Months));
    let first = Date::new(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as i8 + 1, 1).ok()?;
    total.nanoseconds.checked_add(date_since_1970(first) - DAY * i128::from(counted.contains(&TimeUnit::Days)))
}
