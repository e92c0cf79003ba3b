//! Reading a sealed dataset's cells again, as the training data's were read.

use std::sync::Arc;

use super::settings::Settings;
use super::sheet::Sheet;
use super::table::read_alike;
use crate::data::{Origin, Reading, Schema, Table};
use crate::error::Result;

/// The cells of a dataset, and what the user said of them.
pub(super) struct SheetOrigin {
    pub sheet: Arc<Sheet>,
    pub settings: Settings,
}

impl Origin for SheetOrigin {
    /// A column that the user named for a role keeps it. For other roles, the training data's names are tried.
    fn read_again(&self, own: &Table, schema: &Schema, reading: &Reading) -> Result<Table> {
        let (mut reading, named) = (reading.clone(), own.schema.reading.as_deref().unwrap_or(reading));
        let is_present = |name: &str| self.sheet.names.contains(name);
        reading.target.column.clone_from(&named.target.column);
        if let (Some(weights), Some(named)) = (&mut reading.weights, &named.weights) {
            weights.column.clone_from(&named.column);
        }
        if let (Some(groups), Some(named)) = (&mut reading.groups, &named.groups) {
            groups.column.clone_from(&named.column);
        }
        if reading.time.iter().map(|time| time.unit).eq(named.time.iter().map(|time| time.unit)) {
            reading.time.clone_from(&named.time);
        }
        reading.weights.take_if(|weights| !is_present(&weights.column));
        reading.groups.take_if(|groups| !is_present(&groups.column));
        if named.time.is_empty() && !reading.time.iter().all(|time| is_present(&time.column)) {
            reading.time.clear();
        }
        let mut table = read_alike(&self.sheet, &self.settings, schema, &reading, Some(own))?;
        // The groups and times that were not read again are still those of the first reading.
        reading.groups = reading.groups.or_else(|| named.groups.clone());
        if reading.time.is_empty() {
            reading.time.clone_from(&named.time);
        }
        Arc::make_mut(&mut table.schema).reading = Some(Arc::new(reading));
        Ok(table)
    }
}
