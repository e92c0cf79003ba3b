//! A date as one of a dataset's times.

use super::speller::Speller;
use super::time::time_of_date;
use crate::data::{Dataset, Task, TimeUnit};
use crate::error::{DataError, Result};

impl<T: Task, L> Dataset<T, L> {
    /// The time that a row of this `date` has, for [`Holdout::since`](crate::split::Holdout::since).
    ///
    /// Write it as `2024-03-31` or `2024-03-31 18:00`, or as the data's own dates are. It is rounded down to the data's
    /// unit. If those dates have an offset from UTC, and the unit is shorter than a day, give this one its offset too.
    ///
    /// ```
    /// use heldout::{data::TimeUnit, prelude::*};
    ///
    /// let text = "day,wind,bikes\n2024-02-28,0.5,16\n2024-02-29,0.25,40\n2024-03-01,0.75,9\n";
    /// let (data, _) = Csv::from_reader(text.as_bytes())?.time("day", TimeUnit::Days).regression("bikes")?;
    /// let march = data.time_of("2024-03-01")?;
    /// let (development, test) = data.hold_out(Holdout::since(march))?;
    /// assert_eq!((development.len(), test.len()), (2, 1));
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the times were not read from dates or years, or `date` is no date or could be more than one.
    pub fn time_of(&self, date: &str) -> Result<i64> {
        let reading = self.schema().reading.as_deref();
        let reading =
            reading.filter(|own| own.time.iter().any(|time| time.holds_dates || time.unit == TimeUnit::Years));
        let reading = reading.ok_or(DataError::NoCalendar)?;
        let time = time_of_date(date.trim(), &Speller::new(reading.spelling.clone()), &reading.time);
        Ok(time.ok_or_else(|| DataError::NotADate { text: super::names::excerpt(date) })?)
    }
}
