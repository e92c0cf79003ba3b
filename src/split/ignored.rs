use crate::data::{Structure, TargetColumn, Targets};

/// What a scheme was told to overlook of the declared structure.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ignored {
    pub groups: bool,
    pub times: bool,
    pub classes: bool,
}

impl Ignored {
    /// Adds those of `other` that bind `rows`.
    pub fn add(&mut self, other: Self, rows: &Structure) {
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
