use std::hash::Hash;
use std::sync::Arc;

use super::group_ids::GroupIds;
use super::{IntoValues, Label, RowSet, TargetColumn, Targets, check_targets, encode_labels, label_name};
use crate::error::{DataError, Result, SplitError};

/// What a model must generalise to, when the rows have both groups and times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Unseen {
    /// New groups, at any time. Splits keep groups whole and disregard time.
    Groups,
    /// Later rows of groups that it may know. Splits follow time and disregard groups.
    Times,
    /// New groups at later times. Splits obey both, and drop the rows that fit neither side.
    ///
    /// Half of the groups that span a cut go to each side, and lose their rows on the other. So if every group spans
    /// it, a cut drops half of the rows. The other two choices drop none.
    #[default]
    GroupsAndTimes,
}

/// All that a splitting scheme may know about rows: their targets, groups and times, never features.
///
/// A [`Dataset`](super::Dataset) has one. Build your own to split data that is no matrix.
#[derive(Debug, Clone)]
pub struct Structure {
    pub(crate) len: usize,
    pub(crate) targets: TargetColumn,
    pub(crate) class_names: Arc<[String]>,
    pub(crate) groups: Option<Arc<Vec<u32>>>,
    pub(crate) group_ids: GroupIds,
    /// Whether rows with the same features and target count as one group, whatever their ids.
    pub(crate) keeps_twins: bool,
    pub(crate) times: Option<Arc<Vec<i64>>>,
    /// "groups" or "times", if they were declared on these rows after they had been cut from others.
    pub(crate) declared_after_cut: Option<&'static str>,
    pub(crate) unseen: Unseen,
    /// The number of quantile bins of a numeric target that splits keep in proportion.
    pub(crate) quantiles: Option<usize>,
    /// Each row's position in the data that it first came from. `None` is `0..len`.
    pub(crate) ids: Option<Arc<Vec<usize>>>,
    /// The number of rows in that data.
    pub(crate) source_len: usize,
    /// The positions of the user's rows that the reader left out of that data for having no target, rising.
    pub(crate) unlabelled: Arc<[usize]>,
}

impl Structure {
    /// `len` rows with nothing declared. Schemes split at most 2³² − 1.
    pub fn rows(len: usize) -> Self {
        Self {
            len,
            targets: TargetColumn::Unknown,
            class_names: Arc::default(),
            groups: None,
            group_ids: GroupIds::default(),
            keeps_twins: false,
            times: None,
            declared_after_cut: None,
            unseen: Unseen::default(),
            quantiles: None,
            ids: None,
            source_len: len,
            unlabelled: Arc::default(),
        }
    }

    /// Declares each row's class, so that splits keep the class shares.
    ///
    /// # Errors
    /// If there is not one label per row.
    pub fn with_classes<L: Label>(self, labels: impl IntoIterator<Item = L>) -> Result<Self> {
        let (codes, classes) = encode_labels(labels.into_iter().take(DataError::most_read(self.len)));
        self.with_codes(codes, &classes)
    }

    pub(crate) fn with_codes<L: Label>(mut self, codes: Vec<u32>, classes: &[L]) -> Result<Self> {
        DataError::check_rows("labels", codes.len(), self.len)?;
        self.targets = TargetColumn::Classes(Arc::new(codes));
        self.class_names = classes.iter().map(label_name).collect();
        Ok(self)
    }

    /// Declares each row's numeric target.
    ///
    /// # Errors
    /// If there is not one finite value per row.
    pub fn with_values(mut self, targets: impl IntoValues) -> Result<Self> {
        let targets = targets.into_values();
        DataError::check_rows("targets", targets.len(), self.len)?;
        check_targets(&targets)?;
        (self.targets, self.class_names) = (TargetColumn::Values(Arc::new(targets)), Arc::default());
        Ok(self)
    }

    /// Declares each row's group, so that splits keep groups whole.
    ///
    /// # Errors
    /// If there is not one id per row.
    pub fn with_groups<G: Hash + Eq>(mut self, ids: impl IntoIterator<Item = G>) -> Result<Self> {
        let (groups, group_ids) = GroupIds::number(ids.into_iter().take(DataError::most_read(self.len)));
        DataError::check_rows("group ids", groups.len(), self.len)?;
        (self.groups, self.group_ids, self.keeps_twins) = (Some(Arc::new(groups)), group_ids, false);
        self.declared_after_cut = self.ids.is_some().then_some("groups");
        Ok(self)
    }

    /// Declares each row's time, in any unit, so that splits train on the past only. Rows need not be sorted.
    ///
    /// # Errors
    /// If there is not one time per row.
    pub fn with_times(mut self, times: impl IntoIterator<Item = i64>) -> Result<Self> {
        let times: Vec<i64> = times.into_iter().take(DataError::most_read(self.len)).collect();
        DataError::check_rows("times", times.len(), self.len)?;
        self.times = Some(Arc::new(times));
        self.declared_after_cut = self.ids.is_some().then_some("times");
        Ok(self)
    }

    /// Chooses what splits must keep unseen. The default is the strictest, [`Unseen::GroupsAndTimes`].
    ///
    /// # Errors
    /// Unless both groups and times are already declared.
    pub fn generalising_to(self, unseen: Unseen) -> Result<Self> {
        match (&self.groups, &self.times) {
            (None, _) => Err(SplitError::Undeclared { user: "`generalising_to`", what: "groups" }.into()),
            (_, None) => Err(SplitError::Undeclared { user: "`generalising_to`", what: "times" }.into()),
            _ => Ok(Self { unseen, ..self }),
        }
    }

    /// Makes splits keep the shares of `bins` equally large ranges of the numeric target, as they do for classes.
    ///
    /// # Errors
    /// If no numeric target is declared, or `bins` is below 2 or above the number of rows.
    pub fn stratified_by_quantiles(self, bins: usize) -> Result<Self> {
        if !matches!(self.targets, TargetColumn::Values(_)) {
            return Err(SplitError::Undeclared { user: "`stratified_by_quantiles`", what: "values" }.into());
        }
        if !(2..=self.len).contains(&bins) {
            return Err(SplitError::InvalidBins { bins, rows: self.len }.into());
        }
        Ok(Self { quantiles: Some(bins), ..self })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Each row's value or class code, if declared.
    pub fn targets(&self) -> Option<Targets<'_>> {
        match &self.targets {
            TargetColumn::Unknown => None,
            TargetColumn::Values(values) => Some(Targets::Values(values)),
            TargetColumn::Classes(codes) => Some(Targets::Classes(codes)),
        }
    }

    /// The name of each class, by code. Empty without classes.
    pub fn class_names(&self) -> &[String] {
        &self.class_names
    }

    /// A number for each row's group, if declared. In a subset, some numbers may be unused.
    pub fn groups(&self) -> Option<&[u32]> {
        self.groups.as_deref().map(Vec::as_slice)
    }

    /// Each row's time, if declared.
    pub fn times(&self) -> Option<&[i64]> {
        self.times.as_deref().map(Vec::as_slice)
    }

    /// The groups, if a split must keep each on one side.
    pub fn binding_groups(&self) -> Option<&[u32]> {
        self.groups().filter(|_| self.unseen != Unseen::Times)
    }

    /// The times, if a split must train on earlier rows than it judges.
    pub fn binding_times(&self) -> Option<&[i64]> {
        self.times().filter(|_| self.unseen != Unseen::Groups)
    }

    /// The position that `row` had in the data that it first came from.
    pub fn id(&self, row: usize) -> usize {
        self.ids.as_ref().map_or(row, |ids| ids[row])
    }

    pub(crate) fn gather_ids(&self, rows: &RowSet) -> Arc<Vec<usize>> {
        self.ids.as_ref().map_or_else(|| Arc::new(rows.to_vec()), |ids| rows.gather_shared(ids))
    }

    pub(crate) fn gather(&self, rows: &RowSet) -> Self {
        if rows.is_all() {
            return self.clone();
        }
        Self {
            len: rows.len(),
            targets: self.targets.gather(rows),
            groups: self.groups.as_ref().map(|groups| rows.gather_shared(groups)),
            times: self.times.as_ref().map(|times| rows.gather_shared(times)),
            ids: Some(self.gather_ids(rows)),
            ..self.clone()
        }
    }
}
