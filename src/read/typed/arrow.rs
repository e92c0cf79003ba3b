use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, RecordBatch, downcast_dictionary_array};
use arrow_schema::{DataType, TimeUnit};
use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneDatabase};

use super::fields::{Fields, Typed};
use crate::error::{CsvError, Result};
use crate::read::dates::offset;
use crate::read::source::Source;

/// Rows from Arrow record batches, as Parquet readers, DuckDB and DataFusion give them. [`Source`] has the methods
/// that turn their columns into a dataset.
///
/// Values are read by their type, so only null and NaN are gaps. Strings, dictionaries of them and booleans are
/// categories, except strings that spell dates or amounts. A timestamp is read in its own time zone, and a duration as
/// a number of its unit. Structs and lists give columns named as in `address.city` and `scores.0`.
///
/// A string of digits is a code, not a number. The batches are those of [`arrow_array`], which this crate re-exports.
///
/// ```
/// use std::sync::Arc;
///
/// use heldout::arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
/// use heldout::prelude::*;
///
/// let town: ArrayRef = Arc::new(StringArray::from(vec![Some("Ayr"), None, Some("Ely")]));
/// let price: ArrayRef = Arc::new(Float64Array::from(vec![1.5, 2.0, 4.0]));
/// let batch = RecordBatch::try_from_iter([("town", town), ("price", price)]).unwrap();
/// let (data, summary) = Arrow::new(&[batch])?.regression("price")?;
/// assert_eq!((data.len(), summary.columns[0].gaps), (3, 1));
/// # Ok::<(), heldout::Error>(())
/// ```
#[doc(alias("parquet", "RecordBatch"))]
pub type Arrow = Source<Typed<OfBatches>>;

#[derive(Clone)]
pub struct OfBatches;

impl Arrow {
    /// Takes the rows of each batch in turn.
    ///
    /// # Errors
    /// If the batches' columns differ, one holds maps, unions or intervals, or a limit is passed.
    pub fn new(batches: &[RecordBatch]) -> Result<Self> {
        let mut fields = Fields::new(batches.iter().map(RecordBatch::num_rows).sum())?;
        let names = |batch: &RecordBatch| {
            let mut names: Vec<String> = batch.schema_ref().fields().iter().map(|field| field.name().clone()).collect();
            names.sort();
            names
        };
        let mut first_row = 0;
        for batch in batches {
            fields.row = first_row;
            if names(batch) != names(&batches[0]) {
                return Err(fields.unreadable("its batch has other columns than the first").into());
            }
            for (rank, (field, array)) in batch.schema_ref().fields().iter().zip(batch.columns()).enumerate() {
                fields.within(field.name(), rank, |fields| {
                    (0..batch.num_rows()).try_for_each(|row| {
                        fields.row = first_row + row;
                        put(array, row, fields)
                    })
                })?;
            }
            first_row += batch.num_rows();
        }
        Ok(fields.into_records())
    }
}

/// Puts one element of `array` in the current field.
fn put(array: &dyn Array, row: usize, fields: &mut Fields) -> Result<(), CsvError> {
    macro_rules! value {
        ($type:ty) => {
            array.as_primitive::<$type>().value(row)
        };
    }
    macro_rules! by_unit {
        ($unit:expr, $seconds:ty, $milli:ty, $micro:ty, $nano:ty) => {
            match $unit {
                TimeUnit::Second => (i128::from(value!($seconds)), 1_000_000_000),
                TimeUnit::Millisecond => (i128::from(value!($milli)), 1_000_000),
                TimeUnit::Microsecond => (i128::from(value!($micro)), 1000),
                TimeUnit::Nanosecond => (i128::from(value!($nano)), 1),
            }
        };
    }
    let decimal = |fields: &mut Fields, digits: String, scale: i8| match format!("{digits}e{}", -i16::from(scale))
        .parse::<f64>()
    {
        Ok(value) if scale != 0 => fields.number(value),
        // Whole numbers may be ids, which need every digit.
        _ => fields.number(digits),
    };
    match array.data_type() {
        DataType::Null => fields.null(),
        _ if array.is_null(row) => fields.null(),
        DataType::Boolean => fields.text(array.as_boolean().value(row)),
        DataType::Int8 => fields.number(value!(Int8Type)),
        DataType::Int16 => fields.number(value!(Int16Type)),
        DataType::Int32 => fields.number(value!(Int32Type)),
        DataType::Int64 => fields.number(value!(Int64Type)),
        DataType::UInt8 => fields.number(value!(UInt8Type)),
        DataType::UInt16 => fields.number(value!(UInt16Type)),
        DataType::UInt32 => fields.number(value!(UInt32Type)),
        DataType::UInt64 => fields.number(value!(UInt64Type)),
        DataType::Float16 => fields.number(value!(Float16Type)),
        DataType::Float32 => fields.number(value!(Float32Type)),
        DataType::Float64 => fields.number(value!(Float64Type)),
        DataType::Decimal32(_, scale) => decimal(fields, value!(Decimal32Type).to_string(), *scale),
        DataType::Decimal64(_, scale) => decimal(fields, value!(Decimal64Type).to_string(), *scale),
        DataType::Decimal128(_, scale) => decimal(fields, value!(Decimal128Type).to_string(), *scale),
        DataType::Decimal256(_, scale) => decimal(fields, value!(Decimal256Type).to_string(), *scale),
        DataType::Utf8 => fields.text(array.as_string::<i32>().value(row)),
        DataType::LargeUtf8 => fields.text(array.as_string::<i64>().value(row)),
        DataType::Utf8View => fields.text(array.as_string_view().value(row)),
        DataType::Binary => fields.bytes(array.as_binary::<i32>().value(row)),
        DataType::LargeBinary => fields.bytes(array.as_binary::<i64>().value(row)),
        DataType::BinaryView => fields.bytes(array.as_binary_view().value(row)),
        DataType::FixedSizeBinary(_) => fields.bytes(array.as_fixed_size_binary().value(row)),
        DataType::Date32 => put_instant((value!(Date32Type).into(), 86_400_000_000_000), "%F", None, fields),
        DataType::Date64 => put_instant((value!(Date64Type).into(), 1_000_000), "%F", None, fields),
        DataType::Time32(unit) | DataType::Time64(unit) => {
            let elapsed =
                by_unit!(unit, Time32SecondType, Time32MillisecondType, Time64MicrosecondType, Time64NanosecondType);
            put_instant(elapsed, "%T%.f", None, fields)
        }
        DataType::Timestamp(unit, zone) => {
            let elapsed = by_unit!(
                unit,
                TimestampSecondType,
                TimestampMillisecondType,
                TimestampMicrosecondType,
                TimestampNanosecondType
            );
            put_instant(elapsed, if zone.is_some() { "%FT%T%.f%:z" } else { "%FT%T%.f" }, zone.as_deref(), fields)
        }
        DataType::Duration(unit) => fields.number(
            by_unit!(
                unit,
                DurationSecondType,
                DurationMillisecondType,
                DurationMicrosecondType,
                DurationNanosecondType
            )
            .0,
        ),
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => match array.key(row) {
                Some(key) => put(array.values(), key, fields),
                None => fields.null(),
            },
            other => Err(fields.unreadable(format_args!("a dictionary cannot have the type {other}")))
        ),
        DataType::Struct(names) => (names.iter().zip(array.as_struct().columns()).enumerate())
            .try_for_each(|(rank, (field, array))| fields.within(field.name(), rank, |fields| put(array, row, fields))),
        DataType::List(_) => put_list(&array.as_list::<i32>().value(row), fields),
        DataType::LargeList(_) => put_list(&array.as_list::<i64>().value(row), fields),
        DataType::FixedSizeList(..) => put_list(&array.as_fixed_size_list().value(row), fields),
        other => Err(fields.unreadable(format_args!(
            "the type {other} cannot be read; cast its column, or leave it out with `project`"
        ))),
    }
}

fn put_list(items: &dyn Array, fields: &mut Fields) -> Result<(), CsvError> {
    fields.mark_open();
    (0..items.len()).try_for_each(|item| fields.within(item, item, |fields| put(items, item, fields)))
}

/// Puts the instant that is `count` times so many `nanoseconds` after 1970 began, as it is written in `zone`.
fn put_instant(
    (count, nanoseconds): (i128, i128),
    format: &str,
    zone: Option<&str>,
    fields: &mut Fields,
) -> Result<(), CsvError> {
    let zone = match zone.map(|name| (name, offset(name))) {
        None => Ok(TimeZone::UTC),
        Some((_, Some(offset))) => Ok(offset.to_time_zone()),
        // The copy of the rules in the program gives the same answer on every machine.
        Some((name, None)) => TimeZoneDatabase::bundled().get(name),
    };
    match zone.and_then(|zone| Ok(Timestamp::from_nanosecond(count * nanoseconds)?.to_zoned_datetime(zone))) {
        Ok(instant) => fields.text(instant.strftime(format)),
        Err(error) => Err(fields.unreadable(error)),
    }
}
