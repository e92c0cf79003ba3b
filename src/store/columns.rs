//! The columns that go into a model, or come out of a step.

use serde::{Deserialize, Serialize};

use crate::data::{Column, ColumnKind, Schema};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredColumns {
    columns: Vec<StoredColumn>,
    allows_missing: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredColumn {
    name: String,
    /// `None` for numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<Vec<String>>,
}

impl StoredColumns {
    pub fn of(schema: &Schema) -> Self {
        let store = |Column { name, kind }| match kind {
            ColumnKind::Numeric => StoredColumn { name, levels: None },
            ColumnKind::Categorical(levels) => StoredColumn { name, levels: Some(levels) },
        };
        Self { columns: schema.columns().iter().cloned().map(store).collect(), allows_missing: schema.allows_missing }
    }

    /// `before`, with these columns.
    pub fn restore(self, before: &Schema) -> Schema {
        let restore = |StoredColumn { name, levels }| Column {
            name,
            kind: levels.map_or(ColumnKind::Numeric, ColumnKind::Categorical),
        };
        let columns = self.columns.into_iter().map(restore).collect();
        Schema { allows_missing: self.allows_missing, ..before.with_columns(columns) }
    }
}
