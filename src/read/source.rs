use std::fmt;
use std::sync::Arc;

use super::CsvSummary;
use super::learn::{Target, learn};
use super::levels::{Code, Codes};
use super::settings::{Settings, capped};
use super::sheet::Sheet;
use super::speller::Speller;
use super::table::{labelled, read_alike};
use crate::data::{Classification, Dataset, DecimalMark, Labels, Reading, Regression, Schema, Table, Task, TimeUnit};
use crate::error::{CsvError, DataError, Result};

/// Rows with named columns, and how to turn them into a [`Dataset`]: a [`Csv`](super::Csv) file, `Records` (feature
/// `serde`), `Arrow` batches (feature `arrow`) or one [`Record`](super::Record).
///
/// Whatever could be read in two ways is an error that names the row, column and value. A model remembers how its
/// training data was read, and reads every later row in that way, from any source and also after saving. A selector
/// fills gaps and encodes categories on each fold's training rows, unless the model is in a `Pipeline` that does.
///
/// # Names
///
/// A name matches exactly if it can, and otherwise without regard to case, spaces, `_` and `-`. One that matches no
/// column is an error.
///
/// # What a column becomes
///
/// This is decided from all the rows, before any is skipped.
///
/// | The column holds | It becomes |
/// |---|---|
/// | Numbers, with at most one currency, percent sign or unit | A numeric feature, in the unit written: `12%` is 12 |
/// | Text | Categories, sorted, with numbers first and in their order |
/// | Dates | Those of `name.year`, `.month`, `.day`, `.weekday` (Monday is 1) and `.hour` that vary, as numbers |
/// | Times of day | Those of `name.hour` and `name.minute` that vary |
/// | Identifiers, free text or nothing | Nothing; [`LeftOut`](super::LeftOut) has the rules |
/// | Numbers in mixed units | An error |
/// | Numbers or dates with a few other cells, such as `#DIV/0!` | An error |
///
/// The other cells count as few if they are at most a tenth of the filled ones. They also do if they have at most 20
/// distinct values, and the numbers or dates have as many cells or more distinct values.
///
/// Cells that differ only in letter case, spacing, character width, a final full stop or how a number is written are one
/// value, whether they are categories, classes, groups or gap markers. The commonest spelling names it, and the summary
/// says what was merged.
///
/// # Spellings
///
/// | What | Read without being told | To state it |
/// |---|---|---|
/// | Numbers | `1,234.5`, `1.234,5`, `1 234,5`, `1'234.5`, `12,34,567`, `1.2e3`, `(14.50)`, `14.50-`, `$ -` | [`decimal_mark`](Self::decimal_mark) |
/// | Dates | `2024-01-31`, `20240131`, `31.01.2024`, `31/01/2024`, `1/31/24`, `31 Jan 2024`, `Jan 31st, 2024`, `2024-01` | [`date_format`](Self::date_format), [`earliest_year`](Self::earliest_year) |
/// | Times of day | `13:45`, `13:45:10.5`, `1:45 PM`; after a date also `Z` or `+02:00` | `date_format` |
///
/// A source has one decimal mark, and one order of day, month and year. Where no cell shows which, these are errors that
/// name the setting: `1,234`, `1.234` in a file whose cells are not separated by commas, `01/02/2024`, `24/01/31` and
/// `240131`. A spreadsheet's serial dates, such as `45322`, cannot be told from other numbers, and are read as numbers.
/// A duration of a day or more, such as `25:10:00`, is an error.
///
/// # Limits
///
/// All text is held in memory. The limits are 2 GB of it, 100,000 columns, a billion cells, 50,000 categories in a
/// column, 1,000 classes, and fields nested 32 deep.
#[derive(Clone)]
#[must_use = "no cell is read until `regression` or `classification` is called"]
pub struct Source<F> {
    pub(super) format: F,
    pub(super) settings: Settings,
}

/// What a [`Source`] reads from. You cannot implement it.
pub trait Format {
    /// The rows, among whose columns is one called `known`.
    #[doc(hidden)]
    fn sheet(&self, known: &str, purpose: Purpose) -> Result<Arc<Sheet>, CsvError>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Empty rows and totals are left out.
    Learning,
    /// Every row keeps its place.
    Predicting,
}

impl<F: Format> Source<F> {
    pub(super) fn of(format: F) -> Self {
        Self { format, settings: Settings::default() }
    }

    pub(super) fn sheet(&self, known: &str, purpose: Purpose) -> Result<Arc<Sheet>, CsvError> {
        self.settings.check()?;
        self.format.sheet(known, purpose)
    }

    /// The rows to learn from or to judge on: at least one, and none broken.
    pub(super) fn whole_sheet(&self, known: &str) -> Result<Arc<Sheet>> {
        let sheet = self.sheet(known, Purpose::Learning)?;
        sheet.check_whole()?;
        if sheet.rows() == 0 { Err(DataError::NoRows.into()) } else { Ok(sheet) }
    }

    /// Makes exactly these columns the features, in this order. A nested field stands for all that it holds.
    pub fn keep(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.kept.get_or_insert_default().extend(capped(columns));
        self
    }

    /// Leaves these columns out of the features. A nested field stands for all that it holds.
    pub fn drop(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.dropped.extend(capped(columns));
        self
    }

    /// Declares features that hold numbers, even if they look like identifiers, codes or dates.
    pub fn numeric(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.numeric.extend(capped(columns));
        self
    }

    /// Declares features that hold categories, even if they look like numbers, dates or free text.
    ///
    /// Use it for codes such as postcodes, which a file cannot tell from numbers.
    /// Each spelling is then a category of its own. That also goes for classes and groups, if you name their column.
    pub fn categorical(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.categorical.extend(capped(columns));
        self
    }

    /// Names the column of row weights. See [`Dataset::with_weights`].
    ///
    /// It is a feature only if `keep`, `numeric` or `categorical` names it too.
    pub fn weights(mut self, column: impl Into<String>) -> Self {
        self.settings.weights = Some(column.into());
        self
    }

    /// Names the column of group ids. See [`Dataset::with_groups`].
    ///
    /// It is a feature only if `keep`, `numeric` or `categorical` names it too.
    pub fn groups(mut self, column: impl Into<String>) -> Self {
        self.settings.groups = Some(column.into());
        self
    }

    /// Names a column of dates, times of day, or numbers of `unit`. See [`Dataset::with_times`].
    ///
    /// Call it again for a time that spans columns: they add up. The dataset's times count the shortest unit that
    /// you name, rounded down, and so does any gap that you give a splitter. Dates, and numbers beside a longer unit,
    /// also give features unless you [`drop`](Self::drop) them. Days and longer units count a date as it is written,
    /// and shorter ones follow its offset to UTC.
    ///
    /// | Columns | Units | Times count | Features |
    /// |---|---|---|---|
    /// | `2024-01-31` | `Days` | Days | The date's |
    /// | `2024-01-31`, `13` | `Days`, `Hours` | Hours | The date's, and the hour |
    /// | `2024`, `1`, `31` | `Years`, `Months`, `Days` | Days | The month and the day |
    /// | `1706659200` | `Seconds` | Seconds | None |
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
        self.settings.time.push((column.into(), unit));
        self
    }

    /// Leaves out rows with a gap in the target, which are otherwise an error. The summary counts them.
    pub fn skip_unlabelled(mut self) -> Self {
        self.settings.skips_unlabelled = true;
        self
    }

    /// Sets what marks a gap, besides an empty cell of a file and a null.
    ///
    /// For a file, this replaces the default: `NA`, `N/A`, `#N/A`, `NaN`, `NULL`, `<NA>` and `?`.
    pub fn missing(mut self, markers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings.gap_markers = Some(capped(markers));
        self
    }

    /// Sets the decimal mark of numbers written as text. By default it is the one under which the columns read.
    pub fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.settings.decimal_mark = Some(mark);
        self
    }

    /// Sets how dates are written, as a `strftime` format such as `%d/%m/%Y`. Those that leave no doubt are still read.
    pub fn date_format(mut self, format: impl Into<String>) -> Self {
        self.settings.date_format = Some(format.into());
        self
    }

    /// Sets the first of the hundred years that a year of two digits can mean.
    ///
    /// By default, 00 to 29 are in the 2000s, 69 to 99 are in the 1900s, and the rest are an error, since programs
    /// disagree about them.
    pub fn earliest_year(mut self, year: i16) -> Self {
        self.settings.earliest_year = Some(year);
        self
    }

    /// Reads the rows, to predict the numbers in `target`.
    ///
    /// # Errors
    /// A [`CsvError`], if a name matches no column, a row or cell is malformed or ambiguous, or a limit is passed.
    pub fn regression(&self, target: &str) -> Result<(Dataset<Regression>, CsvSummary)> {
        let (table, origin, summary) = learn(self.whole_sheet(target)?, &self.settings, target, Target::Numbers)?;
        Ok((Dataset { table, labels: Labels::unchanged(), origin: Some(origin) }, summary))
    }

    /// Reads the rows, to predict the classes in `target`. The labels are the cells' text.
    ///
    /// # Errors
    /// As [`regression`](Self::regression).
    pub fn classification(&self, target: &str) -> Result<(Dataset<Classification, String>, CsvSummary)> {
        let (table, origin, summary) = learn(self.whole_sheet(target)?, &self.settings, target, Target::Classes)?;
        Ok((Dataset { labels: Labels::of(table.schema.classes().to_vec()), table, origin: Some(origin) }, summary))
    }

    /// Reads the rows just as `data` was read, with its target, features, weights, groups and time. Nothing is guessed.
    ///
    /// Of this source's settings, only `skip_unlabelled` and those about its spelling apply. Lags are not added.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::from_reader("size,y\n1,2\nnone,4\n3,6\n".as_bytes())?.missing(["none"]).regression("y")?;
    /// let test = TestSet::seal(Csv::from_reader("y,size\n5,none\n8,4\n".as_bytes())?.read_like(&data)?);
    /// assert_eq!(test.len(), 2);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `data` was built from arrays, a column is absent, a class is new, or a cell does not suit its column.
    pub fn read_like<T: Task, L>(&self, data: &Dataset<T, L>) -> Result<Dataset<T, L>> {
        Ok(Dataset::of(self.table_like(&data.table)?, data.labels.clone()))
    }

    fn table_like(&self, Table { schema, .. }: &Table) -> Result<Table> {
        let reading = schema.reading.as_deref().ok_or(CsvError::NeverRead)?;
        let whole = self.whole_sheet(&reading.target.column)?;
        self.read_labelled(&whole, schema, reading, self.settings.skips_unlabelled)
    }

    pub(super) fn read_labelled(
        &self,
        whole: &Arc<Sheet>,
        schema: &Schema,
        reading: &Reading,
        skips_unlabelled: bool,
    ) -> Result<Table> {
        let mut sheet = whole.clone();
        if skips_unlabelled {
            let speller = Speller::new(self.settings.spelling(&sheet, &reading.spelling));
            let classes = Codes::of(schema.classes(), &speller);
            sheet =
                labelled(&sheet, sheet.names.position(&reading.target.column)?, |cell| classes.get(cell) == Code::Gap)?;
        }
        let mut table = read_alike(&sheet, &self.settings, &schema.without_lags(), reading, None)?;
        table.structure.unlabelled = whole.rows_not_in(&sheet);
        Ok(table)
    }
}

impl<F: fmt::Debug> fmt::Debug for Source<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.format.fmt(f)
    }
}
