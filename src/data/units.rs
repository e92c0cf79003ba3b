//! The one rule for which rows count as independent.

use super::Structure;

/// What samples, blocks and figures of uncertainty keep whole. It is what the splits keep unseen.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Units<'a> {
    Rows,
    /// Each row's group.
    Groups(&'a [u32]),
    /// Each row's time. Times that are close are alike too, so they are taken in stretches and never at random.
    Times(&'a [i64]),
}

impl<'a> Units<'a> {
    pub fn of(rows: &'a Structure) -> Self {
        match (rows.binding_times(), rows.binding_groups()) {
            (Some(times), _) => Self::Times(times),
            (None, Some(groups)) => Self::Groups(groups),
            (None, None) => Self::Rows,
        }
    }

    /// The kinds of unit over which a score's variance is measured. The first is that of [`of`](Self::of).
    ///
    /// Where both groups and times are unseen, rows are alike within each, so both are listed. Single rows then come
    /// third: the other two variances each include theirs, which must not count twice.
    pub fn ways(rows: &'a Structure) -> Vec<Self> {
        match (rows.binding_times(), rows.binding_groups()) {
            (Some(times), Some(groups)) => vec![Self::Times(times), Self::Groups(groups), Self::Rows],
            _ => vec![Self::of(rows)],
        }
    }

    /// A number that the rows of one unit share, and that follows time.
    pub fn key(self, row: usize) -> i64 {
        match self {
            Self::Rows => row as i64,
            Self::Groups(groups) => groups[row].into(),
            Self::Times(times) => times[row],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Groups(_) => "groups",
            Self::Times(_) => "distinct times",
        }
    }
}
