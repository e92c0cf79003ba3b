//! Rows to predict, matched to a schema by name.

use ndarray::{Array2, ArrayView1};

use super::features::{Decoding, Features, OnFault, find_inputs, first_input, inputs_of, numbers_and_dates};
use super::source::Purpose;
use super::speller::Speller;
use super::table::with_groups_and_times;
use super::{Csv, FieldValue, Format, Record, Source};
use crate::data::{Schema, Spelling, Structure};
use crate::error::{DataError, Result};

impl Schema {
    /// A source's rows as a matrix with this schema's columns and category codes.
    ///
    /// Columns are matched by name, in any order, and others are ignored. Cells are read as the training data's were.
    /// Its gap markers, decimal mark, units and date format apply. The source may state its own decimal mark and dates,
    /// and add gap markers; its other column settings are ignored. A gap is NaN, and a category that the schema
    /// lacks gets the code after its last level. A [`FittedModel`](crate::model::FittedModel) takes both.
    ///
    /// # Errors
    /// If a column is absent, or a cell does not suit its column.
    pub fn encode(&self, source: &Source<impl Format>) -> Result<Array2<f64>> {
        Ok(self.read(source, OnFault::Stop)?.whole()?)
    }

    /// [`encode`](Self::encode) for a file.
    ///
    /// # Errors
    /// As `encode`.
    pub fn encode_csv(&self, csv: &Csv) -> Result<Array2<f64>> {
        self.encode(csv)
    }

    /// [`encode`](Self::encode) for one [`Record`] of (name, value) pairs.
    ///
    /// # Errors
    /// As `encode`, or if a field is given twice.
    pub fn encode_record(
        &self,
        record: impl IntoIterator<Item = (impl AsRef<str>, impl FieldValue)>,
    ) -> Result<Array2<f64>> {
        self.encode(&Record::new(record)?)
    }

    /// [`encode`](Self::encode), going on past the rows that cannot be read.
    pub(crate) fn encode_each(&self, source: &Source<impl Format>) -> Result<Features> {
        self.read(source, OnFault::Continue)
    }

    fn read(&self, source: &Source<impl Format>, on_fault: OnFault) -> Result<Features> {
        let sheet = source.sheet(first_input(self)?, Purpose::Predicting)?;
        let inputs = find_inputs(&sheet, self)?;
        let trained = self.reading.as_ref().map_or_else(Spelling::default, |reading| reading.spelling.clone());
        let [numbers, dates] = numbers_and_dates(&inputs);
        let speller =
            Speller::new(source.settings.spelling(&sheet, &trained)).settled(&sheet, &numbers, &dates, &trained);
        Ok(Features::read(&sheet, &speller, self, &inputs, on_fault))
    }

    /// The groups and times of a source's rows, read as this schema's own were.
    pub(crate) fn groups_and_times_of(&self, source: &Source<impl Format>) -> Result<Structure> {
        let reason = "the history's times were not read from columns, so give those of the new rows to `forecast`";
        let reading =
            self.reading.as_deref().filter(|own| !own.time.is_empty()).ok_or(DataError::CannotLag { reason })?;
        let sheet = source.sheet(&reading.time[0].column, Purpose::Predicting)?;
        sheet.check_whole()?;
        let speller = source.settings.speller(&sheet, &[], &[], reading)?;
        with_groups_and_times(Structure::rows(sheet.rows()), &sheet, &speller, reading)
    }

    /// A function that names an encoded row's columns with a category that training did not see, and those with a gap.
    pub(crate) fn unseen_and_gaps(&self) -> impl Fn(ArrayView1<'_, f64>) -> [Vec<String>; 2] {
        let inputs = inputs_of(self);
        move |row| {
            let [mut unseen, mut gaps] = [Vec::new(), Vec::new()];
            for input in &inputs {
                match (row[input.slots.start], &input.decoding) {
                    (value, _) if value.is_nan() => gaps.push(input.name.to_owned()),
                    (code, Decoding::Categories(levels)) if code == levels.len() as f64 => {
                        unseen.push(input.name.to_owned())
                    }
                    _ => {}
                }
            }
            [unseen, gaps]
        }
    }
}
