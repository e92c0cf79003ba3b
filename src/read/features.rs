//! From a sheet to the matrix of features that a schema describes.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use ndarray::Array2;

use super::calendar::part_of;
use super::levels::{Code, Codes};
use super::names::{excerpt, fold_name, parents};
use super::sheet::{Cell, Sheet};
use super::speller::Speller;
use crate::data::{CalendarPart, ColumnKind, Feature, Schema};
use crate::error::{CellProblem, CsvError};
use crate::numeric::parallel;

/// How a column's cells become features.
pub(super) enum Decoding<'a> {
    /// With this unit.
    Numbers(&'a str),
    Categories(&'a [String]),
    Calendar(Vec<CalendarPart>),
}

/// One column that a schema reads.
pub(super) struct Input<'a> {
    pub name: &'a str,
    pub decoding: Decoding<'a>,
    /// The features that it gives.
    pub slots: Range<usize>,
    /// Its place in the sheet. `None` for an optional field that no row has.
    pub position: Option<usize>,
}

/// The columns that `schema` reads, not yet placed in any sheet.
pub(super) fn inputs_of(schema: &Schema) -> Vec<Input<'_>> {
    let part = |slot| if let Feature::Calendar { part, .. } = schema.feature(slot)? { Some(*part) } else { None };
    let input = |(name, slots): (_, Range<usize>)| {
        let decoding = match (schema.feature(slots.start), schema.columns()[slots.start].kind()) {
            (Some(Feature::Calendar { .. }), _) => Decoding::Calendar(slots.clone().filter_map(part).collect()),
            (_, ColumnKind::Categorical(levels)) => Decoding::Categories(levels),
            (Some(Feature::Unit(unit)), _) => Decoding::Numbers(unit),
            _ => Decoding::Numbers(""),
        };
        Input { name, decoding, slots, position: None }
    };
    schema.sources().into_iter().map(input).collect()
}

/// The name of a column that `schema` reads, by which a file's header can be found.
pub(super) fn first_input(schema: &Schema) -> Result<&str, CsvError> {
    schema.sources().first().map(|&(name, _)| name).ok_or(CsvError::NoFeatures)
}

/// The columns that `schema` reads, found by name in `sheet`.
pub(super) fn find_inputs<'a>(sheet: &Sheet, schema: &'a Schema) -> Result<Vec<Input<'a>>, CsvError> {
    if schema.lags.is_some() {
        return Err(CsvError::NeedsHistory);
    }
    let mut inputs = inputs_of(schema);
    inputs.iter_mut().try_for_each(|input| sheet.names.find(input.name).map(|position| input.position = position))?;
    sheet.names.check_distinct(inputs.iter().filter_map(|input| input.position))?;
    if inputs.iter().any(|input| input.position.is_none()) && sheet.rows() > 0 {
        check_absent(sheet, schema, &inputs)?;
    }
    Ok(inputs)
}

/// An absent field is a gap if the source's type lets it be left out, unless it seems to be there under another name.
fn check_absent(sheet: &Sheet, schema: &Schema, inputs: &[Input<'_>]) -> Result<(), CsvError> {
    let others = schema.reading.iter().flat_map(|reading| &reading.others).map(String::as_str);
    let known = inputs.iter().map(|input| input.name).chain(others);
    let known: HashSet<String> = known.flat_map(|name| parents(name).chain([name])).map(fold_name).collect();
    let strangers: Vec<String> =
        sheet.names.all().iter().map(|name| fold_name(name)).filter(|name| !known.contains(name)).collect();
    let is_other_record = !strangers.is_empty() && strangers.len() == sheet.columns.len();
    for Input { name, .. } in inputs.iter().filter(|input| input.position.is_none()) {
        let is_optional = parents(name).chain([""]).any(|parent| sheet.open.contains(parent));
        let folded = fold_name(name);
        if !is_optional || is_other_record || strangers.iter().any(|stranger| resembles(stranger, &folded)) {
            return Err(sheet.names.unknown(name));
        }
    }
    Ok(())
}

/// Whether two names differ in one stretch of at most two letters, or one starts or ends the other.
fn resembles(a: &str, b: &str) -> bool {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    start + end > 0 && start + end + 2 >= a.len().max(b.len()) || start + end >= a.len().min(b.len()).max(3)
}

/// The places in the sheet of the inputs that hold numbers, and of those that hold dates.
pub(super) fn numbers_and_dates(inputs: &[Input<'_>]) -> [Vec<usize>; 2] {
    let positions = |test: fn(&Decoding<'_>) -> bool| {
        inputs.iter().filter(|input| test(&input.decoding)).filter_map(|input| input.position).collect()
    };
    [
        positions(|decoding| matches!(decoding, Decoding::Numbers(_))),
        positions(|decoding| matches!(decoding, Decoding::Calendar(_))),
    ]
}

/// Whether one bad row ends the reading.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnFault {
    Stop,
    Continue,
}

/// Rows × features, and why some rows could not be read. Those rows hold nothing of use.
pub(crate) struct Features {
    pub x: Array2<f64>,
    pub faults: BTreeMap<usize, CsvError>,
}

impl Features {
    /// Gaps are NaN, and a level that `schema` lacks has the code after its last.
    pub(super) fn read(
        sheet: &Sheet,
        speller: &Speller,
        schema: &Schema,
        inputs: &[Input<'_>],
        on_fault: OnFault,
    ) -> Self {
        /// The columns are written to this many cells at a time, which stay in the cache.
        const BLOCK: usize = 1 << 15;
        let (rows, width) = (sheet.rows(), schema.columns().len());
        let allows_gaps = schema.takes_new_gaps();
        let decoders: Vec<Decoder<'_>> = inputs.iter().map(|input| Decoder::of(&input.decoding, speller)).collect();
        let (mut cells, block_rows) = (vec![0.0; rows * width], (BLOCK / width).max(64));
        let faults = parallel::map(cells.chunks_mut(block_rows * width).enumerate(), |(block, cells)| {
            let mut faults = BTreeMap::new();
            for (input, decoder) in inputs.iter().zip(&decoders) {
                let (column, mut respelled) =
                    (input.position.map(|position| &sheet.columns[position]), HashMap::default());
                for (row, features) in (block * block_rows..).zip(cells.chunks_exact_mut(width)) {
                    let (cell, features) =
                        (column.map_or(Cell::NULL, |cells| cells.get(row)), &mut features[input.slots.clone()]);
                    let problem = match decoder.decode(cell, speller, &mut respelled, features) {
                        Ok(()) if allows_gaps || !features[0].is_nan() => continue,
                        Ok(()) => CellProblem::UnexpectedGap,
                        Err(problem) => problem,
                    };
                    let name = input.position.map_or(input.name, |position| &sheet.names.all()[position]);
                    faults.entry(row).or_insert_with(|| sheet.error(row, name.to_owned(), excerpt(cell.text), problem));
                    if on_fault == OnFault::Stop {
                        break;
                    }
                }
            }
            faults
        });
        let x = Array2::from_shape_vec((rows, width), cells).expect("there is a cell for each row and feature");
        let mut faults: BTreeMap<usize, CsvError> = faults.into_iter().flatten().collect();
        faults.extend(sheet.broken.clone());
        Self { x, faults }
    }

    /// The matrix, unless some row could not be read.
    pub(super) fn whole(self) -> Result<Array2<f64>, CsvError> {
        self.faults.into_values().next().map_or(Ok(self.x), Err)
    }
}

/// A [`Decoding`], ready for use.
enum Decoder<'a> {
    Numbers(&'a str),
    Categories(Codes<'a>, f64),
    Calendar(&'a [CalendarPart]),
}

impl<'a> Decoder<'a> {
    fn of(decoding: &'a Decoding<'_>, speller: &'a Speller) -> Self {
        match decoding {
            Decoding::Numbers(unit) => Self::Numbers(unit),
            Decoding::Categories(levels) => Self::Categories(Codes::of(levels, speller), levels.len() as f64),
            Decoding::Calendar(parts) => Self::Calendar(parts),
        }
    }

    /// `respelled` remembers the cells that spell no level exactly, which are slow to look up.
    #[inline]
    fn decode<'c>(
        &self,
        cell: Cell<'c>,
        speller: &Speller,
        respelled: &mut HashMap<Cell<'c>, Code>,
        features: &mut [f64],
    ) -> Result<(), CellProblem> {
        match self {
            Self::Numbers(unit) => features[0] = speller.number(cell, unit)?,
            Self::Categories(codes, unseen) => {
                features[0] =
                    match codes.exact(cell).unwrap_or_else(|| *respelled.entry(cell).or_insert_with(|| codes.get(cell)))
                    {
                        Code::Level(code) => code as f64,
                        Code::Gap => f64::NAN,
                        Code::Unseen => *unseen,
                    }
            }
            Self::Calendar(parts) => {
                let moment = speller.moment(cell)?;
                for (feature, &part) in features.iter_mut().zip(*parts) {
                    *feature =
                        moment.map_or(Some(f64::NAN), |moment| part_of(&moment, part)).ok_or(CellProblem::NotATime)?;
                }
            }
        }
        Ok(())
    }
}
