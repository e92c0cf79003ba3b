//! Rows to check a model on, which may lack their targets, weights, groups or times.

use std::sync::Arc;

use super::features::{Features, OnFault, find_inputs, first_input};
use super::sheet::Sheet;
use super::table::{with_groups_and_times, with_new_levels};
use super::{Format, Source};
use crate::data::{Reading, Schema, Structure, Table};
use crate::error::Result;

/// A source's rows in the terms of a model, whose schema has gained any new levels.
pub(crate) struct NewRows {
    /// All rows, without targets or lags.
    pub all: Table,
    /// Those that have a target, if the source has that column.
    pub labelled: Option<Result<Table>>,
}

impl Schema {
    pub(crate) fn read_new(&self, source: &Source<impl Format>) -> Result<NewRows> {
        let schema = self.without_lags();
        let sheet = source.whole_sheet(first_input(&schema)?)?;
        let reading = schema.reading.as_deref().map_or_else(Reading::default, |own| present_in(&sheet, own.clone()));
        let inputs = find_inputs(&sheet, &schema)?;
        let speller = source.settings.speller(&sheet, &inputs, &[], &reading)?;
        let widened = Schema { allows_missing: true, ..with_new_levels(&sheet, &speller, &schema, &inputs)? };
        let x = Features::read(&sheet, &speller, &widened, &find_inputs(&sheet, &widened)?, OnFault::Stop).whole()?;
        let structure = with_groups_and_times(Structure::rows(sheet.rows()), &sheet, &speller, &reading)?;
        let all = Table { x: x.into(), schema: Arc::new(widened), structure, weights: None, cut_from: None };
        let has_targets = schema.reading.is_some() && sheet.names.contains(&reading.target.column);
        Ok(NewRows { all, labelled: has_targets.then(|| source.read_labelled(&sheet, &schema, &reading, true)) })
    }
}

/// `reading`, without the roles whose columns `sheet` lacks.
fn present_in(sheet: &Sheet, mut reading: Reading) -> Reading {
    let is_absent = |name: &str| !sheet.names.contains(name);
    reading.weights.take_if(|weights| is_absent(&weights.column));
    reading.groups.take_if(|groups| is_absent(&groups.column));
    if reading.time.iter().any(|time| is_absent(&time.column)) {
        reading.time.clear();
    }
    reading
}
