//! The columns that go into a model, or come out of a step.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::data::{Column, ColumnKind, Lagged, Reading, Schema};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredColumns {
    columns: Vec<StoredColumn>,
    allows_missing: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reading: Option<Arc<Reading>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lags: Option<Arc<Lagged>>,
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
        let columns = schema.columns().iter().cloned().map(store).collect();
        Self {
            columns,
            allows_missing: schema.allows_missing,
            reading: schema.reading.clone(),
            lags: schema.lags.clone(),
        }
    }

    /// `before`, with these columns.
    pub fn restore(self, before: &Schema) -> Schema {
        let restore = |StoredColumn { name, levels }| Column {
            name,
            kind: levels.map_or(ColumnKind::Numeric, ColumnKind::Categorical),
        };
        let columns = self.columns.into_iter().map(restore).collect();
        Schema {
            allows_missing: self.allows_missing,
            reading: self.reading,
            lags: self.lags,
            ..before.with_columns(columns)
        }
    }
}
