//! Each row's time, from one column or several.

use jiff::civil::{Date, Time};

use super::cells::{Cells, Fault};
use super::dates::{Moment, read_moments};
use super::numbers::{DecimalMark, is_number};
use super::sheet::Sheet;
use crate::error::{CellProblem, CsvError};

const DAY: i128 = 86_400_000_000_000;

/// What a time column counts. Units order from long to short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum TimeUnit {
    Years,
    Months,
    Days,
    Hours,
    Minutes,
    Seconds,
    Milliseconds,
}

impl TimeUnit {
    /// The unit's length, in months for years and months, and otherwise in nanoseconds.
    fn length(self) -> i128 {
        match self {
            Self::Years => 12,
            Self::Months => 1,
            Self::Days => DAY,
            Self::Hours => DAY / 24,
            Self::Minutes => 60_000_000_000,
            Self::Seconds => 1_000_000_000,
            Self::Milliseconds => 1_000_000,
        }
    }
}

/// The sum of one row's time columns.
#[derive(Debug, Clone, Copy, Default)]
struct Total {
    months: i128,
    nanoseconds: i128,
}

/// Each row's time as a count of the shortest unit among `columns`, of which there is at least one.
pub(super) fn read_times(
    sheet: &Sheet<'_>,
    columns: &[(usize, TimeUnit)],
    mark: DecimalMark,
) -> Result<(TimeUnit, Vec<i64>), CsvError> {
    let shortest = columns.iter().map(|&(_, unit)| unit).max().expect("there is a time column");
    let (mut totals, mut counted) = (vec![Total::default(); sheet.rows()], Vec::new());
    for &(column, unit) in columns {
        let (cells, format) = (sheet.cells(column), sheet.csv.date_format.as_deref());
        cells.refuse_gaps(CellProblem::Missing { what: "time" }).map_err(sheet.locate(column))?;
        // A format such as %Y%m%d turns numbers into dates, in the first time column only.
        if is_number(cells.text(0)) && (format.is_none() || column != columns[0].0) {
            add_counts(&mut totals, cells, unit, mark).map_err(sheet.locate(column))?;
            counted.push(unit);
        } else {
            let moments = read_moments(cells, format).map_err(sheet.locate(column))?;
            totals.iter_mut().zip(moments).for_each(|(total, moment)| add_moment(total, moment, shortest));
        }
    }
    let count = |(row, total): (usize, &Total)| {
        let amount = if shortest <= TimeUnit::Months { Some(total.months) } else { since_1970(total, &counted) };
        let count = amount.and_then(|amount| i64::try_from(amount.div_euclid(shortest.length())).ok());
        count.ok_or_else(|| {
            sheet.locate(columns[columns.len() - 1].0)(Fault { row, problem: CellProblem::TimeOutOfRange })
        })
    };
    Ok((shortest, totals.iter().enumerate().map(count).collect::<Result<_, _>>()?))
}

fn add_counts(totals: &mut [Total], cells: Cells<'_>, unit: TimeUnit, mark: DecimalMark) -> Result<(), Fault> {
    for (row, total) in totals.iter_mut().enumerate() {
        let cell = cells.text(row);
        // An integer is read as one, since an `f64` would round a long one.
        let count = match cell.parse::<i64>() {
            Ok(count) => i128::from(count),
            Err(_) => mark.parse(cell).ok_or(Fault { row, problem: CellProblem::NotANumber })?.floor() as i128,
        };
        let sum = if unit <= TimeUnit::Months { &mut total.months } else { &mut total.nanoseconds };
        let count = i64::try_from(count).map_err(|_| Fault { row, problem: CellProblem::TimeOutOfRange })?;
        *sum = sum.saturating_add(i128::from(count) * unit.length());
    }
    Ok(())
}

fn add_moment(total: &mut Total, Moment { date, time, .. }: Moment, shortest: TimeUnit) {
    if shortest <= TimeUnit::Months {
        total.months += date.map_or(0, |date| 12 * i128::from(date.year()) + i128::from(date.month()) - 1);
    } else {
        let elapsed = date.map_or(0, date_since_1970) + time.duration_since(Time::MIN).as_nanos();
        total.nanoseconds = total.nanoseconds.saturating_add(elapsed);
    }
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
