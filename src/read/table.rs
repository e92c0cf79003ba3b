//! From a sheet to labelled rows, as a schema describes them.

use std::sync::Arc;

use super::features::{Decoding, Features, Input, OnFault, find_inputs, numbers_and_dates};
use super::levels::{Code, Codes, Levels, MOST_CATEGORIES};
use super::settings::Settings;
use super::sheet::{Cell, Sheet};
use super::speller::Speller;
use super::time::read_times;
use crate::data::{ColumnKind, GroupColumn, Quantity, Reading, Schema, Structure, Table, check_weights};
use crate::error::{CellProblem, CsvError, Result, TestSetError};

/// The rows of `sheet`. What `reading` does not cover is taken from `own`, an earlier table of the same rows.
pub(super) fn read_table(
    sheet: &Sheet,
    speller: &Speller,
    mut schema: Schema,
    reading: &Reading,
    own: Option<&Table>,
) -> Result<Table> {
    let mut structure = own.map_or_else(|| Structure::rows(sheet.rows()), |own| own.structure.clone());
    structure = match schema.classes() {
        [] => structure.with_values(numbers(sheet, speller, &reading.target, |_| None, CellProblem::MissingTarget)?)?,
        classes => structure.with_codes(class_codes(sheet, speller, &reading.target.column, classes)?, classes)?,
    };
    let mut weights = own.and_then(|own| own.weights.clone());
    if let Some(column) = &reading.weights {
        let objection = |weight| (weight < 0.0).then_some(CellProblem::NegativeWeight);
        let read = numbers(sheet, speller, column, objection, CellProblem::Missing { what: "weight" })?;
        check_weights(&read, sheet.rows())?;
        weights = Some(Arc::new(read));
    }
    let x = Features::read(sheet, speller, &schema, &find_inputs(sheet, &schema)?, OnFault::Stop).whole()?;
    let structure = with_groups_and_times(structure, sheet, speller, reading)?;
    schema.allows_missing = x.iter().any(|value| value.is_nan());
    schema.check(x.view())?;
    Ok(Table { x: x.into(), schema: Arc::new(schema), structure, weights, cut_from: None })
}

/// `structure`, with the groups and times that `reading` has columns for.
pub(super) fn with_groups_and_times(
    mut structure: Structure,
    sheet: &Sheet,
    speller: &Speller,
    reading: &Reading,
) -> Result<Structure> {
    if let Some(GroupColumn { column, keeps_spellings }) = &reading.groups {
        let id = |cell| speller.identity(cell, *keeps_spellings).ok_or(CellProblem::Missing { what: "group" });
        structure = structure.with_groups(read_column(sheet, column, id)?)?;
    }
    if !reading.time.is_empty() {
        structure = structure.with_times(read_times(sheet, speller, &reading.time)?)?;
    }
    Ok(structure)
}

fn read_column<'a, V>(
    sheet: &'a Sheet,
    name: &str,
    read: impl FnMut(Cell<'a>) -> Result<V, CellProblem>,
) -> Result<Vec<V>, CsvError> {
    let position = sheet.names.position(name)?;
    sheet.columns[position].read(read).map_err(sheet.locate(position))
}

/// A column that may have no gap, nor any number to which there is an `objection`.
fn numbers(
    sheet: &Sheet,
    speller: &Speller,
    Quantity { column, unit }: &Quantity,
    objection: fn(f64) -> Option<CellProblem>,
    gap: CellProblem,
) -> Result<Vec<f64>, CsvError> {
    read_column(sheet, column, |cell| match speller.number(cell, unit)? {
        value if value.is_nan() => Err(gap.clone()),
        value => objection(value).map_or(Ok(value), Err),
    })
}

fn class_codes(sheet: &Sheet, speller: &Speller, column: &str, classes: &[String]) -> Result<Vec<u32>> {
    let (codes, mut unknown) = (Codes::of(classes, speller), None);
    let read = read_column(sheet, column, |cell| match codes.get(cell) {
        Code::Level(code) => Ok(code as u32),
        Code::Gap => Err(CellProblem::MissingTarget),
        Code::Unseen => {
            unknown.get_or_insert(cell.text);
            Ok(0)
        }
    })?;
    unknown.map_or(Ok(read), |class| Err(TestSetError::UnknownClass { class: class.to_owned() }.into()))
}

/// `sheet` without the rows whose `target` is a gap.
pub(super) fn labelled(
    sheet: &Arc<Sheet>,
    target: usize,
    is_gap: impl Fn(Cell<'_>) -> bool,
) -> Result<Arc<Sheet>, CsvError> {
    let rows: Vec<usize> = (0..sheet.rows()).filter(|&row| !is_gap(sheet.columns[target].get(row))).collect();
    match rows.len() {
        0 => Err(CsvError::NoLabels { column: sheet.names.all()[target].clone() }),
        kept if kept == sheet.rows() => Ok(sheet.clone()),
        _ => Ok(Arc::new(sheet.gather(&rows))),
    }
}

/// The rows of another sheet than the training data's, read as that was. The schema gains any new categories.
pub(super) fn read_alike(
    sheet: &Sheet,
    settings: &Settings,
    schema: &Schema,
    reading: &Reading,
    own: Option<&Table>,
) -> Result<Table> {
    let inputs = find_inputs(sheet, schema)?;
    let amounts = schema.classes().is_empty().then_some(&reading.target).into_iter().chain(&reading.weights);
    let speller = settings.speller(sheet, &inputs, &Vec::from_iter(amounts), reading)?;
    read_table(sheet, &speller, with_new_levels(sheet, &speller, schema, &inputs)?, reading, own)
}

impl Settings {
    /// The speller for `inputs`, `amounts` and the time, in another sheet than the one that `reading` was learned from.
    pub(super) fn speller(
        &self,
        sheet: &Sheet,
        inputs: &[Input<'_>],
        amounts: &[&Quantity],
        reading: &Reading,
    ) -> Result<Speller> {
        let [mut numbers, mut dates] = numbers_and_dates(inputs);
        for Quantity { column, .. } in amounts {
            numbers.push(sheet.names.position(column)?);
        }
        for time in &reading.time {
            if time.holds_dates { &mut dates } else { &mut numbers }.push(sheet.names.position(&time.column)?);
        }
        Ok(Speller::new(self.spelling(sheet, &reading.spelling)).settled(sheet, &numbers, &dates, &reading.spelling))
    }
}

/// `schema`, with the categories that only `sheet` has.
pub(super) fn with_new_levels(
    sheet: &Sheet,
    speller: &Speller,
    schema: &Schema,
    inputs: &[Input<'_>],
) -> Result<Schema> {
    let mut widened = schema.clone();
    for Input { decoding, slots, position, .. } in inputs {
        let (Decoding::Categories(levels), &Some(position)) = (decoding, position) else { continue };
        let mut levels = levels.to_vec();
        // A new spelling of levels that were kept apart is found only letter for letter.
        for is_exact in [false, true] {
            let codes = Codes::of(&levels, speller);
            let unseen = sheet.columns[position].counted().filter(|one| codes.get(one.cell) == Code::Unseen);
            let new = Levels::of(unseen, speller, is_exact, MOST_CATEGORIES).map_err(sheet.locate(position))?;
            levels.extend(new.names);
        }
        widened.columns[slots.start].kind = ColumnKind::Categorical(levels);
    }
    Ok(widened)
}
