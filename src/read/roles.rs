//! What the user asked of each column.

use super::sheet::{Request, Sheet};
use super::{ColumnUse, LeftOut, TimeUnit};
use crate::error::CsvError;

/// The terms on which a column becomes a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    /// Nothing was said about it.
    IfUseful,
    /// It was named in `keep`.
    Kept,
    Numeric,
    Categorical,
}

/// The columns that the user's names mean.
pub(super) struct Roles {
    pub target: usize,
    /// Whether the target was declared categorical, so that its spellings go unquestioned.
    pub target_is_declared: bool,
    pub weights: Option<usize>,
    pub groups: Option<usize>,
    pub time: Vec<(usize, TimeUnit)>,
    /// The columns that may become features, in the order of the dataset.
    pub features: Vec<(usize, Wish)>,
    /// Each column's use, if that is known without reading it.
    pub uses: Vec<Option<ColumnUse>>,
}

impl Roles {
    pub fn assign(sheet: &Sheet<'_>, target: &str) -> Result<Self, CsvError> {
        let (csv, names) = (sheet.csv, &sheet.names);
        let find = |name: &Option<String>| name.as_deref().map(|name| names.position(name)).transpose();
        let conflict =
            |column: usize, first, second| CsvError::Conflict { column: names.all()[column].clone(), first, second };
        let (target, weights, groups) = (names.position(target)?, find(&csv.weights)?, find(&csv.groups)?);
        let time = csv.time.iter().map(|(name, unit)| Ok((names.position(name)?, *unit)));
        let time = time.collect::<Result<Vec<_>, CsvError>>()?;
        let kept = csv.kept.as_ref().map(|kept| names.positions(kept.iter().map(String::as_str))).transpose()?;

        let mut uses = vec![None; names.all().len()];
        for name in &csv.dropped {
            names
                .matches(name)?
                .into_iter()
                .for_each(|column| uses[column] = Some(ColumnUse::LeftOut(LeftOut::Dropped)));
        }
        let mut wishes = vec![Wish::IfUseful; uses.len()];
        for &column in kept.iter().flatten() {
            if column == target || uses[column].is_some() {
                return Err(conflict(
                    column,
                    "kept as a feature",
                    if column == target { "the target" } else { "dropped" },
                ));
            }
            wishes[column] = Wish::Kept;
        }
        for (name, wish) in &csv.declared {
            wishes[names.position(name)?] = *wish;
        }
        let is_dropped: Vec<bool> = uses.iter().map(Option::is_some).collect();
        let structural = (weights.map(|column| (column, ColumnUse::Weights)).into_iter())
            .chain(groups.map(|column| (column, ColumnUse::Groups)))
            .chain(time.iter().map(|&(column, _)| (column, ColumnUse::Time)));
        for (column, role) in structural {
            if column == target {
                return Err(conflict(column, "the target", "the weights, groups or time"));
            }
            uses[column] = Some(role);
        }
        uses[target] = Some(ColumnUse::Target);

        let is_wanted = |&column: &usize| {
            column != target && !is_dropped[column] && (uses[column].is_none() || wishes[column] != Wish::IfUseful)
        };
        let is_named = |&column: &usize| !names.all()[column].is_empty();
        let features: Vec<usize> = kept.unwrap_or_else(|| (0..uses.len()).filter(is_wanted).filter(is_named).collect());
        let features = features.into_iter().map(|column| (column, wishes[column])).collect();
        let target_is_declared = wishes[target] == Wish::Categorical;
        Ok(Self { target, target_is_declared, weights, groups, time, features, uses })
    }

    /// The columns to load besides the target. The numbers are the features in order, and then the weights.
    pub fn request(&self) -> Request {
        let features = |as_text: bool| {
            self.features
                .iter()
                .filter(move |(_, wish)| (*wish == Wish::Categorical) == as_text)
                .map(|&(column, _)| column)
        };
        let structural = self.time.iter().map(|&(column, _)| column).chain(self.groups).chain(self.weights);
        Request {
            features: self.features.iter().map(|&(column, _)| column).collect(),
            numbers: features(false).chain(self.weights).collect(),
            texts: features(true).chain(structural).collect(),
        }
    }
}
