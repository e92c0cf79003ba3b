//! What a linear model or family asks for, in one form.

use super::GradientDescent;
use super::basis::Basis;
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::numeric::monomials::{MOST_TERMS, count_monomials};

pub(super) const ELASTIC_NET: &str = "ElasticNet";

/// A public model holds a recipe of one member. Those that are fitted together are joined into one.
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
    pub fn new(name: &'static str, member: Member, l1_share: f64) -> Self {
        Self { name, members: vec![member], intercept: true, scaled: true, l1_share, descent: None }
    }

    /// One recipe with the members of all `models`, which agree in the rest.
    pub fn joining(models: &[Self]) -> Self {
        Self { members: models.iter().map(|model| model.members[0]).collect(), ..models[0].clone() }
    }

    pub fn describe(&self) -> Description {
        let description = Description::built_in(self.name);
        let unit = match (self.scaled, self.name == ELASTIC_NET) {
            (true, false) => String::new(),
            (scaled, _) => format!("{} units, l1_share {}", if scaled { "standard" } else { "own" }, self.l1_share),
        };
        let mut description = match self.members[0] {
            Member::Plain => description,
            Member::Degree(degree) => description.with("degree", degree).with_complexity(degree as f64),
            Member::Penalty(penalty) => description.with_penalty("penalty", penalty, &unit),
            Member::Ratio(ratio) => description.with_penalty("penalty_ratio", ratio, &unit),
        };
        if self.name == ELASTIC_NET {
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
        match self.members[member] {
            Member::Penalty(penalty) => OutOfRange::check_not_negative("penalty", penalty)?,
            Member::Degree(degree) => {
                ModelError::check_limit("polynomial terms", count_monomials(columns, degree), MOST_TERMS)?;
            }
            Member::Plain | Member::Ratio(_) => {}
        }
        self.descent.as_ref().map_or(Ok(()), GradientDescent::check)
    }

    /// The members that pass their check, if any does.
    pub fn valid(&self, columns: usize) -> Option<Vec<usize>> {
        let valid: Vec<usize> = (0..self.members.len()).filter(|&member| self.check(member, columns).is_ok()).collect();
        (!valid.is_empty()).then_some(valid)
    }

    pub fn is_polynomial(&self) -> bool {
        matches!(self.members[0], Member::Degree(_))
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
