use super::{CrossValidator, Folds, Split, Splitter};
use crate::data::{Structure, TargetColumn, Targets};
use crate::error::Result;

/// Hides some of what the data declares from a scheme. Reports say so, since the score may be optimistic.
///
/// ```
/// use heldout::{data::Structure, prelude::*, split::Ignoring};
///
/// let days = Structure::rows(10).with_times(0..10)?;
/// assert!(KFold::new(5).folds(&days).is_err());
/// assert_eq!(Ignoring::times(KFold::new(5)).folds(&days)?.ignored(), ["times"]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ignoring<S> {
    scheme: S,
    ignored: Ignored,
}

impl<S> Ignoring<S> {
    /// Lets `scheme` put a group on both sides.
    pub fn groups(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { groups: true, ..Ignored::default() } }
    }

    /// Lets `scheme` train on later rows than it judges.
    pub fn times(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { times: true, ..Ignored::default() } }
    }

    /// Stops `scheme` from stratifying, by class or by quantile.
    pub fn classes(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { classes: true, ..Ignored::default() } }
    }
}

impl<S: Splitter> Splitter for Ignoring<S> {
    fn split(&self, rows: &Structure) -> Result<Split> {
        let mut split = self.scheme.split(&self.ignored.strip(rows))?;
        split.ignored.add(self.ignored, rows);
        Ok(split)
    }
}

impl<S: CrossValidator> CrossValidator for Ignoring<S> {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        let mut folds = self.scheme.folds(&self.ignored.strip(rows))?;
        folds.ignored.add(self.ignored, rows);
        Ok(folds)
    }

    fn time_gap(&self) -> u64 {
        self.scheme.time_gap()
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ignored {
    groups: bool,
    times: bool,
    classes: bool,
}

impl Ignored {
    /// Adds those of `other` that bind `rows`.
    fn add(&mut self, other: Self, rows: &Structure) {
        self.groups |= other.groups && rows.binding_groups().is_some();
        self.times |= other.times && rows.binding_times().is_some();
        self.classes |= other.classes && (has_classes(rows) || rows.quantiles.is_some());
    }

    pub fn strip(self, rows: &Structure) -> Structure {
        let mut rows = rows.clone();
        rows.groups.take_if(|_| self.groups);
        rows.times.take_if(|_| self.times);
        rows.quantiles.take_if(|_| self.classes);
        if self.classes && has_classes(&rows) {
            (rows.targets, rows.class_names) = (TargetColumn::Unknown, Default::default());
        }
        rows
    }

    pub fn names(self) -> Vec<&'static str> {
        let names = [(self.groups, "groups"), (self.times, "times"), (self.classes, "classes")];
        names.into_iter().filter_map(|(ignored, name)| ignored.then_some(name)).collect()
    }
}

fn has_classes(rows: &Structure) -> bool {
    matches!(rows.targets(), Some(Targets::Classes(_)))
}
