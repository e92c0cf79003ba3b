use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::cells::GAP_MARKERS;
use super::roles::Wish;
use super::text::{MOST_BYTES, TOO_LONG, Text, unreadable};
use super::{CsvSummary, DecimalMark, TimeUnit, read};
use crate::data::{Classification, Dataset, Regression};
use crate::error::Result;

/// A CSV file, and how to turn its columns into a [`Dataset`].
///
/// The separator, the header's line and the decimal mark are found from the file. Text columns become categories and
/// gaps become missing values, and both are dealt with inside each fold. Identifiers, free text and dates are left
/// out, and the summary says so. Whatever could be read in two ways is an error that names the line, column and value.
/// The [guide](crate::guide::csv) has the rules.
///
/// ```
/// use heldout::prelude::*;
///
/// let (data, summary) = Csv::open("examples/data/penguins.csv")?.drop(["year"]).classification("species")?;
/// println!("{summary}");
/// assert_eq!(data.classes(), ["Adelie", "Chinstrap", "Gentoo"]);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// The limits are 2 GB of text, 100,000 columns, and 1,000 categories or classes in a column.
#[derive(Clone)]
#[must_use = "nothing is read from the text until `regression` or `classification` is called"]
#[doc(alias("read_csv"))]
pub struct Csv {
    pub(super) text: Text,
    pub(super) separator: Option<char>,
    pub(super) header_line: Option<usize>,
    pub(super) decimal_mark: Option<DecimalMark>,
    pub(super) date_format: Option<String>,
    pub(super) gap_markers: Vec<String>,
    pub(super) kept: Option<Vec<String>>,
    pub(super) dropped: Vec<String>,
    pub(super) declared: Vec<(String, Wish)>,
    pub(super) weights: Option<String>,
    pub(super) groups: Option<String>,
    pub(super) time: Vec<(String, TimeUnit)>,
    pub(super) skip_unlabelled: bool,
}

impl Csv {
    /// Loads a file in UTF-8, or in UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If it cannot be read, is in another encoding, or is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let origin = format!("{:?}", path.as_ref());
        let file = File::open(path).map_err(|error| unreadable(&origin, &error))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        if length > MOST_BYTES as u64 {
            return Err(TOO_LONG.into());
        }
        Ok(Self::of_text(Text::decode(file, length as usize, &origin)?))
    }

    /// Loads everything from `reader`, such as standard input or `text.as_bytes()`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Ok(Self::of_text(Text::decode(reader, 0, "the input")?))
    }

    fn of_text(text: Text) -> Self {
        Self {
            text,
            separator: None,
            header_line: None,
            decimal_mark: None,
            date_format: None,
            gap_markers: GAP_MARKERS.map(String::from).into(),
            kept: None,
            dropped: Vec::new(),
            declared: Vec::new(),
            weights: None,
            groups: None,
            time: Vec::new(),
            skip_unlabelled: false,
        }
    }

    /// Makes exactly these columns the features, in this order.
    pub fn keep(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.kept.get_or_insert_default().extend(columns.into_iter().map(Into::into));
        self
    }

    /// Leaves these columns out of the features.
    pub fn drop(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.dropped.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Declares features that hold numbers, even if they look like identifiers.
    pub fn numeric(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.declare(columns, Wish::Numeric)
    }

    /// Declares features that hold categories, even if they look like numbers, dates or free text.
    ///
    /// Each spelling is then a category of its own. That also goes for the classes, if you name the target here.
    pub fn categorical(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.declare(columns, Wish::Categorical)
    }

    fn declare(mut self, columns: impl IntoIterator<Item = impl Into<String>>, wish: Wish) -> Self {
        self.declared.extend(columns.into_iter().map(|name| (name.into(), wish)));
        self
    }

    /// Names the column of row weights. See [`Dataset::with_weights`].
    pub fn weights(self, column: impl Into<String>) -> Self {
        Self { weights: Some(column.into()), ..self }
    }

    /// Names the column of group ids. See [`Dataset::with_groups`].
    pub fn groups(self, column: impl Into<String>) -> Self {
        Self { groups: Some(column.into()), ..self }
    }

    /// Names a column of dates, times of day, or numbers of `unit`. See [`Dataset::with_times`].
    ///
    /// Call it again for a time that spans columns: they add up. The dataset's times count the shortest unit that
    /// you name, rounded down, and so does any gap that you give a splitter.
    ///
    /// ```
    /// use heldout::{data::TimeUnit, prelude::*};
    ///
    /// let text = "day,hour,wind,bikes\n1970-01-02,23,0.5,16\n1970-01-03,0,0.25,40\n";
    /// let csv = Csv::from_reader(text.as_bytes())?.time("day", TimeUnit::Days).time("hour", TimeUnit::Hours);
    /// let (data, _) = csv.regression("bikes")?;
    /// assert_eq!(data.structure().times(), Some(&[47, 48][..]));
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn time(mut self, column: impl Into<String>, unit: TimeUnit) -> Self {
        self.time.push((column.into(), unit));
        self
    }

    /// Leaves out rows with a gap in the target, which are otherwise an error. The summary counts them.
    pub fn skip_unlabelled(self) -> Self {
        Self { skip_unlabelled: true, ..self }
    }

    /// Sets what marks a gap, besides an empty cell.
    ///
    /// This replaces the default: `NA`, `N/A`, `n/a`, `#N/A`, `NaN`, `nan`, `NULL`, `null`, `<NA>` and `?`.
    pub fn missing(self, markers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { gap_markers: markers.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the separator. By default it is whichever of comma, semicolon, tab and `|` fits.
    pub fn separator(self, separator: char) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Sets the line of the header, from 1. By default it is looked for among the first 100 rows.
    pub fn header_line(self, line: usize) -> Self {
        Self { header_line: Some(line), ..self }
    }

    /// Sets the decimal mark. By default it is the one under which the columns read as numbers.
    pub fn decimal_mark(self, mark: DecimalMark) -> Self {
        Self { decimal_mark: Some(mark), ..self }
    }

    /// Sets how the dates of the time are spelled, as a `strftime` format such as `%d/%m/%Y`.
    pub fn date_format(self, format: impl Into<String>) -> Self {
        Self { date_format: Some(format.into()), ..self }
    }

    /// Reads the rows, to predict the numbers in `target`.
    ///
    /// # Errors
    /// A [`CsvError`](crate::error::CsvError), if a name matches no column, a row or cell is malformed or ambiguous,
    /// or a limit is passed.
    pub fn regression(&self, target: &str) -> Result<(Dataset<Regression>, CsvSummary)> {
        read::regression(self, target)
    }

    /// Reads the rows, to predict the classes in `target`. The labels are the cells' text.
    ///
    /// # Errors
    /// As [`regression`](Self::regression).
    pub fn classification(&self, target: &str) -> Result<(Dataset<Classification, String>, CsvSummary)> {
        read::classification(self, target)
    }
}

impl fmt::Debug for Csv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Csv").field("bytes", &self.text.length).finish_non_exhaustive()
    }
}
