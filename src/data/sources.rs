//! The user's own columns, behind the features that the reader made of them.

use std::ops::Range;

use super::Schema;
use super::reading::Feature;

impl Schema {
    /// How the feature at `position` was read, if it was.
    pub(crate) fn feature(&self, position: usize) -> Option<&Feature> {
        self.reading.as_ref()?.features.get(position)
    }

    /// The name of the column of dates that the feature at `position` is a part of.
    fn date_behind(&self, position: usize) -> Option<&str> {
        if let Feature::Calendar { column, .. } = self.feature(position)? { Some(column) } else { None }
    }

    /// Each original column's name, and the positions of its features. Only a date gives several.
    pub(crate) fn sources(&self) -> Vec<(&str, Range<usize>)> {
        let mut sources: Vec<(&str, Range<usize>)> = Vec::new();
        for (position, column) in self.columns.iter().enumerate() {
            let date = self.date_behind(position);
            match sources.last_mut() {
                Some((_, features)) if date.is_some() && date == self.date_behind(features.start) => features.end += 1,
                _ => sources.push((date.unwrap_or(column.name()), position..position + 1)),
            }
        }
        sources
    }

    /// Whether the feature at `position` comes from a date, or from a column that was declared as the time.
    pub(crate) fn tells_time(&self, position: usize) -> bool {
        let mut times = self.reading.iter().flat_map(|reading| &reading.time);
        self.date_behind(position).is_some() || times.any(|time| time.column == self.columns[position].name())
    }
}
