//! Putting test rows in the terms of the development rows.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ndarray::Axis;

use super::structure::{align_structure, check_unseen};
use crate::data::{
    Column, ColumnKind, Float, Reading, Schema, Structure, Table, TargetColumn, codes_by_key, first_non_finite,
    value_key,
};
use crate::error::{Result, TestSetError};

/// `test` with the class codes, levels, row ids and group numbers of `development`. Reads no score.
///
/// It refuses rows that `development` has seen, or whose groups or times it has, unless their split `ignored` those.
pub(super) fn align(test: &Table, development: &Table, ignored: &[&str], gap: u64) -> Result<Table> {
    let (mut aligned, is_one_source) = (test.clone(), test.source() == development.source());
    if is_one_source {
        let known: HashSet<usize> = (0..development.len()).map(|row| development.structure.id(row)).collect();
        let seen = (0..test.len()).filter(|&row| known.contains(&test.structure.id(row))).count();
        if seen > 0 {
            return Err(TestSetError::AlreadySeen { seen, rows: test.len() }.into());
        }
    } else {
        number_after(&mut aligned.structure, &development.structure);
    }
    match (&test.weights, &development.weights) {
        (Some(_), None) => return Err(TestSetError::WeightsOnOneSide { side: "test" }.into()),
        (None, Some(_)) => return Err(TestSetError::WeightsOnOneSide { side: "development" }.into()),
        _ => {}
    }
    check_readings(test, development)?;
    align_columns(&mut aligned, &development.schema)?;
    align_classes(&mut aligned.structure, &development.schema)?;
    align_structure(&mut aligned.structure, &development.structure, is_one_source)?;
    // A split answers only for the rows that it cut.
    check_unseen(&aligned, development, if is_one_source { ignored } else { &[] }, gap)?;
    Ok(aligned)
}

/// Rows from another source are other rows.
fn number_after(test: &mut Structure, development: &Structure) {
    test.ids = Some(Arc::new((0..test.len).map(|row| development.source_len + test.id(row)).collect()));
    test.source_len += development.source_len;
    test.unlabelled = Arc::default();
}

/// Refuses rows whose cells meant something else to the reader than they would have among the development rows.
fn check_readings(test: &Table, development: &Table) -> Result<(), TestSetError> {
    let differ = |what| Err(TestSetError::ReadDifferently { what });
    // The reader's ids leave out letter case and spacing, and those given by hand do not.
    let id_rule = |rows: &Table| Some(rows.schema.reading.as_ref()?.groups.as_ref()?.keeps_spellings);
    let have_groups = [test, development].iter().all(|rows| rows.structure.group_ids.are_declared());
    if have_groups && id_rule(test).unwrap_or(true) != id_rule(development).unwrap_or(true) {
        return differ("group ids");
    }
    let (Some(own), Some(other)) = (&test.schema.reading, &development.schema.reading) else { return Ok(()) };
    let time_unit = |reading: &Reading| reading.time.iter().map(|time| time.unit).max();
    let features = |schema: &Schema, reading: &Reading| -> HashMap<_, _> {
        schema.columns.iter().map(|column| column.name.clone()).zip(reading.features.clone()).collect()
    };
    if own.spelling.gap_markers != other.spelling.gap_markers {
        differ("gap markers")
    } else if time_unit(own).zip(time_unit(other)).is_some_and(|(own, other)| own != other) {
        differ("units of time")
    } else if own.target.unit != other.target.unit
        || features(&test.schema, own) != features(&development.schema, other)
    {
        differ("columns or units")
    } else {
        Ok(())
    }
}

pub(crate) fn align_columns(test: &mut Table, wanted: &Schema) -> Result<(), TestSetError> {
    let (expected, found) = (wanted.columns.len(), test.schema.columns.len());
    if expected != found {
        return Err(TestSetError::ColumnCount { expected, found });
    }
    let has_gaps = test.schema.allows_missing && test.x.as_slice().and_then(first_non_finite).is_some();
    if has_gaps && !wanted.takes_new_gaps() {
        return Err(TestSetError::MissingValues);
    }
    let mut schema = Schema { allows_missing: wanted.allows_missing || has_gaps, ..wanted.clone() };
    let places: HashMap<&str, usize> = test.schema.columns.iter().map(Column::name).zip(0..).collect();
    let mut order = Vec::with_capacity(found);
    for (position, column) in schema.columns.iter_mut().enumerate() {
        let place = places.get(column.name()).copied().unwrap_or(position);
        let own = &test.schema.columns[place];
        let mismatch = TestSetError::ColumnMismatch { position, expected: describe(column), found: describe(own) };
        match (&mut column.kind, &own.kind) {
            _ if column.name != own.name => return Err(mismatch),
            (kind, own_kind) if kind == own_kind => {}
            (ColumnKind::Categorical(levels), ColumnKind::Categorical(own_levels)) => {
                let codes = codes_in(levels, own_levels);
                let recode = |code: f64| if code.is_nan() { code } else { codes[code as usize] as f64 };
                test.x.column_mut(place).mapv_inplace(recode);
            }
            _ => return Err(mismatch),
        }
        order.push(place);
    }
    if !order.is_sorted() {
        test.x = f64::widen(test.x.select(Axis(1), &order)).into();
    }
    test.schema = Arc::new(schema);
    Ok(())
}

/// The position of each of `names` in `known`, which gains those that it lacks.
fn codes_in(known: &mut Vec<String>, names: &[String]) -> Vec<usize> {
    let exact: HashMap<String, usize> = known.iter().cloned().zip(0..).collect();
    // A name that the test rows themselves keep apart from a known one is no other spelling of it.
    let own: HashSet<&String> = names.iter().collect();
    let mut by_key = codes_by_key(known, value_key);
    by_key.retain(|_, code| code.is_some_and(|code| !own.contains(&known[code])));
    let code = |name: &String| {
        exact.get(name).copied().or_else(|| *by_key.get(&value_key(name))?).unwrap_or_else(|| {
            known.push(name.clone());
            known.len() - 1
        })
    };
    names.iter().map(code).collect()
}

fn describe(column: &Column) -> String {
    format!("{:?} ({})", column.name, if column.kind == ColumnKind::Numeric { "numeric" } else { "categorical" })
}

pub(crate) fn align_classes(test: &mut Structure, wanted: &Schema) -> Result<(), TestSetError> {
    let TargetColumn::Classes(own) = &test.targets else { return Ok(()) };
    let codes = codes_in(&mut wanted.classes.to_vec(), &test.class_names);
    if let Some(&unknown) = own.iter().find(|&&class| codes[class as usize] >= wanted.classes.len()) {
        return Err(TestSetError::UnknownClass { class: test.class_names[unknown as usize].clone() });
    }
    test.targets = TargetColumn::Classes(Arc::new(own.iter().map(|&class| codes[class as usize] as u32).collect()));
    test.class_names = wanted.classes.clone();
    Ok(())
}
