//! The stored form of each built-in step.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::one_hot::Encoding;
use super::{FittedClip, FittedImpute, FittedOneHot, FittedPolynomialTerms, FittedScale, FittedTopFeatures, Transform};
use crate::numeric::monomials::{count_monomials, monomials};
use crate::store::{Loaded, Number, Numbers, check_count, check_position, invalid, require};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum StoredStep {
    Scale { centres: Numbers, spreads: Numbers },
    Clip { bounds: Vec<[Number; 2]> },
    Impute { fills: Numbers, indicated: Vec<usize> },
    OneHot { encodings: Vec<StoredEncoding>, names: Vec<String> },
    TopFeatures { kept: Vec<usize> },
    PolynomialTerms { degree: usize, constants: Vec<Option<Number>> },
}

/// Which new column, if any, holds the 1 for each value of a categorical column.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredEncoding {
    levels: Vec<Option<usize>>,
    missing: Option<usize>,
    other: Option<usize>,
}

impl StoredStep {
    /// `None` for a step that is not built in.
    pub fn of(step: &dyn Transform) -> Option<Self> {
        let step: &dyn Any = step;
        Some(if let Some(FittedScale { centres, spreads }) = step.downcast_ref() {
            Self::Scale { centres: centres[..].into(), spreads: spreads[..].into() }
        } else if let Some(FittedClip { bounds }) = step.downcast_ref() {
            Self::Clip { bounds: bounds.iter().map(|pair| pair.map(Number)).collect() }
        } else if let Some(FittedImpute { fills, indicated }) = step.downcast_ref() {
            Self::Impute { fills: fills[..].into(), indicated: indicated.clone() }
        } else if let Some(FittedOneHot { encodings, names }) = step.downcast_ref() {
            Self::OneHot { encodings: encodings.iter().map(StoredEncoding::of).collect(), names: names.clone() }
        } else if let Some(FittedTopFeatures { kept, .. }) = step.downcast_ref() {
            Self::TopFeatures { kept: kept.clone() }
        } else {
            let FittedPolynomialTerms { terms, .. } = step.downcast_ref()?;
            let degree = terms.last().map_or(0, |(term, _)| term.iter().map(|(_, exponent)| exponent).sum());
            Self::PolynomialTerms { degree, constants: terms.iter().map(|(_, value)| value.map(Number)).collect() }
        })
    }

    /// The step for `width` columns, and the number of columns that it makes.
    pub fn restore(self, width: usize) -> Loaded<(Box<dyn Transform>, usize)> {
        let check_columns =
            |what, columns: &[usize]| columns.iter().try_for_each(|&at| check_position(what, at, width));
        Ok(match self {
            Self::Scale { centres: Numbers(centres), spreads: Numbers(spreads) } => {
                check_count("centres", centres.len(), width)?;
                check_count("spreads", spreads.len(), width)?;
                (Box::new(FittedScale { centres, spreads }), width)
            }
            Self::Clip { bounds } => {
                check_count("pairs of bounds", bounds.len(), width)?;
                let bounds: Vec<[f64; 2]> = bounds.into_iter().map(|[low, high]| [low.0, high.0]).collect();
                require(bounds.iter().all(|[low, high]| low <= high), "a lower bound must be at most its upper bound")?;
                (Box::new(FittedClip { bounds }), width)
            }
            Self::Impute { fills: Numbers(fills), indicated } => {
                check_count("values to impute", fills.len(), width)?;
                check_columns("an indicated column", &indicated)?;
                let made = width + indicated.len();
                (Box::new(FittedImpute { fills, indicated }), made)
            }
            Self::OneHot { encodings, names } => {
                check_count("encodings", encodings.len(), width)?;
                let made = names.len();
                let encodings = encodings.into_iter().map(|one| one.restore(made)).collect::<Loaded<_>>()?;
                (Box::new(FittedOneHot { encodings, names }), made)
            }
            Self::TopFeatures { kept } => {
                check_columns("a top feature", &kept)?;
                let made = kept.len();
                (Box::new(FittedTopFeatures { width, kept }), made)
            }
            Self::PolynomialTerms { degree, constants } => {
                let made = constants.len();
                check_count("polynomial terms", made, count_monomials(width, degree))?;
                let constants = constants.into_iter().map(|constant| constant.map(|value| value.0));
                let terms = monomials(width, degree).map_err(invalid)?.into_iter().zip(constants).collect();
                (Box::new(FittedPolynomialTerms { width, terms }), made)
            }
        })
    }
}

impl StoredEncoding {
    fn of(encoding: &Encoding) -> Self {
        let (&missing, levels) = encoding.of_slot.split_last().expect("the last slot is for a missing value");
        Self { levels: levels.to_vec(), missing, other: encoding.other }
    }

    fn restore(self, made: usize) -> Loaded<Encoding> {
        let of_slot: Vec<Option<usize>> = self.levels.into_iter().chain([self.missing]).collect();
        of_slot
            .iter()
            .chain([&self.other])
            .flatten()
            .try_for_each(|&at| check_position("the column of a level", at, made))?;
        Ok(Encoding { of_slot, other: self.other })
    }
}
