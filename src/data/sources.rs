//! The user's own columns, behind the features that the reader made of them.

use std::ops::Range;

use super::Schema;
use super::reading::Feature;

impl Schema {
    /// Each original column's name, and the positions of its features. Only a date gives several.
    pub(crate) fn sources(&self) -> Vec<(&str, Range<usize>)> {
        let mut sources: Vec<(&str, Range<usize>)> = Vec::new();
        for (position, column) in self.columns.iter().enumerate() {
            let name = match self.reading.as_ref().and_then(|reading| reading.features.get(position)) {
                Some(Feature::Calendar { column, .. }) => column,
                _ => column.name(),
            };
            match sources.last_mut() {
                Some((last, features)) if *last == name => features.end += 1,
                _ => sources.push((name, position..position + 1)),
            }
        }
        sources
    }

    /// Whether the feature at `position` comes from a date, or from a column that was declared as the time.
    pub(crate) fn tells_time(&self, position: usize) -> bool {
        self.reading.as_ref().is_some_and(|reading| {
            matches!(reading.features.get(position), Some(Feature::Calendar { .. }))
                || reading.time.iter().any(|time| time.column == self.columns[position].name())
        })
    }
}
