//! What a linear model or family asks for, in one form.

use super::GradientDescent;
use super::basis::Basis;
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::model::family::grid;
use crate::numeric::monomials::{MOST_TERMS, count_monomials};

#[derive(Debug, Clone)]
pub(super) struct Recipe {
    pub name: &'static str,
    pub members: Vec<Member>,
    pub intercept: bool,
    /// Whether the penalty applies to the slopes of standardised columns.
    pub scaled: bool,
    pub l1_share: f64,
    pub descent: Option<GradientDescent>,
}

/// One candidate. All the members of a recipe are of one kind.
#[derive(Debug, Clone, Copy)]
pub(super) enum Member {
    Plain,
    Degree(usize),
    Penalty(f64),
    /// A penalty, as a share of the largest that the training rows call for.
    Ratio(f64),
}

/// A member in terms of one set of training rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Aim {
    pub terms: usize,
    pub penalty: f64,
}

impl Recipe {
    pub fn new(name: &'static str, members: impl IntoIterator<Item = Member>, l1_share: f64) -> Self {
        Self { name, members: grid(members).collect(), intercept: true, scaled: true, l1_share, descent: None }
    }

    pub fn describe(&self, member: usize) -> Description {
        let description = Description::built_in(self.name);
        let mut description = match self.members[member] {
            Member::Plain => description,
            Member::Degree(degree) => description.with("degree", degree).with_complexity(degree as f64),
            Member::Penalty(penalty) => description.with("penalty", penalty).with_complexity(-penalty.log10()),
            Member::Ratio(ratio) => description.with("penalty_ratio", ratio).with_complexity(-ratio.log10()),
        };
        if self.name == super::ElasticNet::NAME {
            description = description.with("l1_share", self.l1_share);
        }
        if !self.intercept {
            description = description.with("intercept", false);
        }
        if !self.scaled {
            description = description.with("scaled", false);
        }
        self.descent.iter().fold(description, |description, descent| descent.describe(description))
    }

    /// Whether `member` can be fitted on data of `columns` columns.
    pub fn check(&self, member: usize, columns: usize) -> Result<()> {
        OutOfRange::check_share("l1_share", self.l1_share)?;
        if let Member::Penalty(penalty) = self.members[member] {
            OutOfRange::check_not_negative("penalty", penalty)?;
        }
        match self.members[member] {
            Member::Degree(degree) if count_monomials(columns, degree) > MOST_TERMS => Err(ModelError::TooLarge {
                what: "polynomial terms",
                found: count_monomials(columns, degree),
                limit: MOST_TERMS,
            }
            .into()),
            _ => self.descent.as_ref().map_or(Ok(()), GradientDescent::check),
        }
    }

    /// The highest degree among `members`, if they are polynomials.
    pub fn degree(&self, members: &[usize]) -> Option<usize> {
        members
            .iter()
            .filter_map(|&member| if let Member::Degree(degree) = self.members[member] { Some(degree) } else { None })
            .max()
    }

    /// `largest` gives the penalty that a ratio of 1 stands for.
    pub fn aims(&self, members: &[usize], basis: &Basis, largest: f64) -> Vec<Aim> {
        let aim = |&member: &usize| match self.members[member] {
            Member::Plain => Aim { terms: basis.len(), penalty: 0.0 },
            Member::Degree(degree) => Aim { terms: count_monomials(basis.columns, degree), penalty: 0.0 },
            Member::Penalty(penalty) => Aim { terms: basis.len(), penalty },
            Member::Ratio(ratio) => Aim { terms: basis.len(), penalty: ratio * largest },
        };
        members.iter().map(aim).collect()
    }

    /// Whether the members are solved from [`Directions`](super::directions::Directions), with no iteration.
    pub fn is_direct(&self) -> bool {
        self.l1_share == 0.0 && self.descent.is_none()
    }
}

/// Implements `Model` for a type that wraps a recipe of one member.
macro_rules! model_from_recipe {
    ($($model:ty),*) => {$(
        impl $crate::model::Model<$crate::data::Regression> for $model {
            type Fitted = super::FittedLinear;

            fn describe(&self) -> $crate::model::Description {
                self.0.describe(0)
            }

            fn fit(&self, rows: &$crate::data::Rows<$crate::data::Regression>) -> $crate::Result<Self::Fitted> {
                self.0.fit(rows, &[0])?.remove(0)
            }

            fn shortcut<'a>(&'a self, plan: &super::shared::Plan<'a>) -> super::shared::MaybeShortcut<'a> {
                super::shared::prepare(&self.0, plan)
            }
        }
    )*};
}

/// Implements `Family` for a type that wraps a recipe.
macro_rules! family_from_recipe {
    ($family:ty) => {
        impl $crate::model::Family<$crate::data::Regression> for $family {
            type Fitted = super::FittedLinear;

            fn size(&self) -> usize {
                self.0.members.len()
            }

            fn describe_member(&self, member: usize) -> $crate::model::Description {
                self.0.describe(member)
            }

            fn fit_members(
                &self,
                rows: &$crate::data::Rows<$crate::data::Regression>,
                members: &[usize],
            ) -> $crate::Result<Vec<$crate::Result<Self::Fitted>>> {
                self.0.fit(rows, members)
            }

            fn predict_members(
                &self,
                fitted: &[&Self::Fitted],
                inputs: &$crate::data::Inputs<'_>,
            ) -> $crate::Result<Vec<$crate::Result<$crate::metric::Predictions<$crate::data::Regression>>>> {
                Ok(super::FittedLinear::predict_together(fitted, inputs)?.into_iter().map(Ok).collect())
            }

            fn family_shortcut<'a>(&'a self, plan: &super::shared::Plan<'a>) -> super::shared::MaybeShortcut<'a> {
                super::shared::prepare(&self.0, plan)
            }
        }
    };
}

pub(super) use {family_from_recipe, model_from_recipe};
