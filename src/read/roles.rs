//! What the user asked of each column.

use super::names::parents;
use super::settings::Settings;
use super::sheet::Sheet;
use super::{ColumnUse, LeftOut};
use crate::data::TimeUnit;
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
    pub weights: Option<usize>,
    pub groups: Option<usize>,
    pub time: Vec<(usize, TimeUnit)>,
    /// The columns that may give features, in the order of the dataset.
    pub features: Vec<usize>,
    /// For each column.
    pub wishes: Vec<Wish>,
    /// Each column's use, unless it gives a feature.
    pub uses: Vec<ColumnUse>,
}

impl Roles {
    pub fn assign(sheet: &Sheet, settings: &Settings, target: &str) -> Result<Self, CsvError> {
        let (names, width) = (&sheet.names, sheet.columns.len());
        let find = |name: &Option<String>| name.as_deref().map(|name| names.position(name)).transpose();
        let (target, weights, groups) = (names.position(target)?, find(&settings.weights)?, find(&settings.groups)?);
        let time = settings.time.iter().map(|(name, unit)| Ok((names.position(name)?, *unit)));
        let time = time.collect::<Result<Vec<_>, CsvError>>()?;

        let mut is_dropped = vec![false; width];
        for name in &settings.dropped {
            covered(sheet, name)?.into_iter().for_each(|column| is_dropped[column] = true);
        }
        let (mut wishes, mut kept) = (vec![Wish::IfUseful; width], Vec::new());
        for name in settings.kept.iter().flatten() {
            kept.extend(covered(sheet, name)?);
        }
        names.check_distinct(kept.iter().copied())?;
        for &column in &kept {
            if column == target || is_dropped[column] {
                return Err(names.conflict(
                    column,
                    "kept as a feature",
                    if column == target { "the target" } else { "dropped" },
                ));
            }
            wishes[column] = Wish::Kept;
        }
        for (declared, wish, other) in [
            (&settings.numeric, Wish::Numeric, Wish::Categorical),
            (&settings.categorical, Wish::Categorical, Wish::Numeric),
        ] {
            for name in declared {
                let column = names.position(name)?;
                if std::mem::replace(&mut wishes[column], wish) == other {
                    return Err(names.conflict(column, "numeric", "categorical"));
                }
            }
        }

        let unread =
            |name: &String| ColumnUse::LeftOut(if name.is_empty() { LeftOut::Unnamed } else { LeftOut::Dropped });
        let mut uses: Vec<ColumnUse> = names.all().iter().map(unread).collect();
        let structural = (weights.map(|column| (column, ColumnUse::Weights)).into_iter())
            .chain(groups.map(|column| (column, ColumnUse::Groups)))
            .chain(time.iter().map(|&(column, _)| (column, ColumnUse::Time)));
        for (column, role) in structural {
            if column == target {
                return Err(names.conflict(column, "the target", "the weights, groups or time"));
            }
            uses[column] = role;
        }
        uses[target] = ColumnUse::Target;

        let is_wanted = |&column: &usize| match uses[column] {
            _ if is_dropped[column] => false,
            ColumnUse::Target | ColumnUse::LeftOut(LeftOut::Unnamed) => false,
            ColumnUse::Weights | ColumnUse::Groups => wishes[column] != Wish::IfUseful,
            _ => true,
        };
        let features = if settings.kept.is_some() { kept } else { (0..width).filter(is_wanted).collect() };
        Ok(Self { target, weights, groups, time, features, wishes, uses })
    }
}

/// The columns called `name`, and those nested in it.
fn covered(sheet: &Sheet, name: &str) -> Result<Vec<usize>, CsvError> {
    let mut columns = sheet.names.matches(name);
    if sheet.is_typed() {
        let is_within = |&column: &usize| parents(&sheet.names.all()[column]).any(|parent| parent == name);
        columns.extend((0..sheet.columns.len()).filter(is_within));
    }
    if columns.is_empty() { Err(sheet.names.unknown(name)) } else { Ok(columns) }
}
