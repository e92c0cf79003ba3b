//! The stored form of each built-in step.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::default_steps::DefaultSteps;
use super::level_values::Lookup;
use super::one_hot::Encoding;
use super::pairs::Term;
use super::step::HasStoredForm;
use super::{
    FittedClip, FittedImpute, FittedOneHot, FittedPairs, FittedPolynomialTerms, FittedScale, FittedTopFeatures,
    LevelValues, Transform,
};
use crate::data::Column;
use crate::error::catch_panic;
use crate::numeric::monomials::{count_monomials, monomials};
use crate::store::{Loaded, Number, Numbers, StoredState, check_count, check_position, invalid, require};

/// Restores a user's own step.
pub(crate) type OwnSteps<'a> = &'a dyn Fn(&StoredState) -> Loaded<Box<dyn Transform>>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum StoredStep {
    Scale(StoredScale),
    Clip {
        bounds: Vec<[Number; 2]>,
    },
    Impute(StoredImpute),
    OneHot(StoredOneHot),
    Defaults {
        categories: StoredOneHot,
        numbers: StoredImpute,
    },
    TopFeatures {
        kept: Vec<usize>,
    },
    PolynomialTerms {
        degree: usize,
        constants: Vec<Option<Number>>,
        /// Format 1 has none, and multiplies the columns as they are.
        #[serde(default)]
        scale: Option<StoredScale>,
    },
    LevelValues(Vec<StoredLookup>),
    Pairs {
        are_ratios: bool,
        /// Each term is a column, a centre and a factor.
        pairs: Vec<[(usize, Number, Number); 2]>,
    },
    Own(StoredState),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredLookup {
    name: String,
    column: usize,
    levels: Numbers,
    missing: Number,
    unseen: Number,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredScale {
    centres: Numbers,
    spreads: Numbers,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredImpute {
    fills: Numbers,
    indicated: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredOneHot {
    encodings: Vec<StoredEncoding>,
    names: Vec<String>,
}

/// Which new column, if any, holds the 1 for each value of a categorical column.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEncoding {
    levels: Vec<Option<usize>>,
    missing: Option<usize>,
    /// The level that is 0 in every column. The one after the last is the missing value.
    #[serde(default)]
    reference: Option<usize>,
    /// The new columns and their values for anything else.
    #[serde(default)]
    unseen: Vec<(usize, Number)>,
    /// In format 1, the column that holds a 1 for anything else.
    #[serde(default, skip_serializing)]
    other: Option<usize>,
}

/// Lists each built-in step with its stored form. A step that is not listed cannot say that it is built in.
///
/// The fitted type decides, so a user's step that returns one of ours is saved as that.
macro_rules! stored_forms {
    ($($fitted:ty => $store:expr,)*) => {
        $(impl HasStoredForm for $fitted {})*

        impl StoredStep {
            /// `None` for a step that is not built in.
            pub fn of(step: &dyn Transform) -> Option<Self> {
                let step: &dyn Any = step;
                None$(.or_else(|| step.downcast_ref::<$fitted>().map($store)))*
            }
        }
    };
}

stored_forms! {
    FittedScale => |scale| Self::Scale(StoredScale::of(scale)),
    FittedClip => |clip| Self::Clip { bounds: clip.bounds.iter().map(|pair| pair.map(Number)).collect() },
    FittedImpute => |impute| Self::Impute(StoredImpute::of(impute)),
    FittedOneHot => |one_hot| Self::OneHot(StoredOneHot::of(one_hot)),
    DefaultSteps => |steps| Self::Defaults {
        categories: StoredOneHot::of(&steps.encoder.one_hot),
        numbers: StoredImpute::of(steps.impute()),
    },
    FittedTopFeatures => |top| Self::TopFeatures { kept: top.kept.clone() },
    LevelValues => |values| Self::LevelValues(values.lookups.iter().map(StoredLookup::of).collect()),
    FittedPairs => |FittedPairs { are_ratios, pairs, .. }| {
        let store = |Term { column, centre, factor }| (column, Number(centre), Number(factor));
        Self::Pairs { are_ratios: *are_ratios, pairs: pairs.iter().map(|pair| pair.map(store)).collect() }
    },
    FittedPolynomialTerms => |FittedPolynomialTerms { terms, scale }| Self::PolynomialTerms {
        degree: terms.last().map_or(0, |(term, _)| term.iter().map(|(_, exponent)| exponent).sum()),
        constants: terms.iter().map(|(_, value)| value.map(Number)).collect(),
        scale: Some(StoredScale::of(scale)),
    },
}

impl StoredStep {
    /// The step for the `given` columns, and the number of columns that it makes.
    pub fn restore(self, given: &[Column], own: OwnSteps<'_>) -> Loaded<(Box<dyn Transform>, usize)> {
        let width = given.len();
        Ok(match self {
            Self::Own(state) => {
                let step = own(&state)?;
                let made =
                    catch_panic(|| Ok(step.columns(given).len())).map_err(|cause| state.misfit(cause.to_string()))?;
                (step, made)
            }
            Self::Scale(scale) => (Box::new(scale.restore(width)?), width),
            Self::Clip { bounds } => {
                check_count("pairs of bounds", bounds.len(), width)?;
                let bounds: Vec<[f64; 2]> = bounds.into_iter().map(|[low, high]| [low.0, high.0]).collect();
                require(bounds.iter().all(|[low, high]| low <= high), "a lower bound must be at most its upper bound")?;
                (Box::new(FittedClip { bounds }), width)
            }
            Self::Impute(impute) => {
                let made = width + impute.indicated.len();
                (Box::new(impute.restore(width)?), made)
            }
            Self::OneHot(one_hot) => {
                let made = one_hot.names.len();
                (Box::new(one_hot.restore(width)?), made)
            }
            Self::Defaults { categories, numbers } => {
                let count = given.iter().filter(|column| column.is_numeric()).count();
                let steps = DefaultSteps::of_parts(given, categories.restore(width - count)?, numbers.restore(count)?);
                let made = steps.encoder.width;
                (Box::new(steps), made)
            }
            Self::TopFeatures { kept } => {
                kept.iter().try_for_each(|&at| check_position("a top feature", at, width))?;
                let made = kept.len();
                (Box::new(FittedTopFeatures { width, kept }), made)
            }
            Self::PolynomialTerms { degree, constants, scale } => {
                let made = constants.len();
                check_count("polynomial terms", made, count_monomials(width, degree))?;
                let constants = constants.into_iter().map(|constant| constant.map(|value| value.0));
                let terms = monomials(width, degree).map_err(invalid)?.into_iter().zip(constants).collect();
                let unchanged = FittedScale { centres: vec![0.0; width], spreads: vec![1.0; width] };
                let scale = scale.map_or(Ok(unchanged), |scale| scale.restore(width))?;
                (Box::new(FittedPolynomialTerms { scale, terms }), made)
            }
            Self::LevelValues(lookups) => {
                let made = lookups.len();
                let lookups = lookups.into_iter().map(|one| one.restore(width)).collect::<Loaded<_>>()?;
                (Box::new(LevelValues { width, lookups }), made)
            }
            Self::Pairs { are_ratios, pairs } => {
                pairs.iter().flatten().try_for_each(|term| check_position("a paired column", term.0, width))?;
                let term = |(column, Number(centre), Number(factor))| Term { column, centre, factor };
                let (made, pairs) = (width + pairs.len(), pairs.into_iter().map(|pair| pair.map(term)).collect());
                (Box::new(FittedPairs { are_ratios, width, pairs }), made)
            }
        })
    }
}

impl StoredLookup {
    fn of(Lookup { name, column, by_slot, unseen }: &Lookup) -> Self {
        let (&missing, levels) = by_slot.split_last().expect("the last slot is for a missing value");
        Self {
            name: name.clone(),
            column: *column,
            levels: levels.into(),
            missing: Number(missing),
            unseen: Number(*unseen),
        }
    }

    fn restore(self, width: usize) -> Loaded<Lookup> {
        let Self { name, column, levels, missing, unseen } = self;
        check_position("an encoded column", column, width)?;
        Ok(Lookup { name, column, by_slot: levels.0.into_iter().chain([missing.0]).collect(), unseen: unseen.0 })
    }
}

impl StoredScale {
    fn of(FittedScale { centres, spreads }: &FittedScale) -> Self {
        Self { centres: centres[..].into(), spreads: spreads[..].into() }
    }

    fn restore(self, width: usize) -> Loaded<FittedScale> {
        check_count("centres", self.centres.0.len(), width)?;
        check_count("spreads", self.spreads.0.len(), width)?;
        Ok(FittedScale { centres: self.centres.0, spreads: self.spreads.0 })
    }
}

impl StoredImpute {
    fn of(FittedImpute { fills, indicated }: &FittedImpute) -> Self {
        Self { fills: fills[..].into(), indicated: indicated.clone() }
    }

    fn restore(self, width: usize) -> Loaded<FittedImpute> {
        check_count("values to impute", self.fills.0.len(), width)?;
        self.indicated.iter().try_for_each(|&at| check_position("an indicated column", at, width))?;
        Ok(FittedImpute { fills: self.fills.0, indicated: self.indicated })
    }
}

impl StoredOneHot {
    fn of(FittedOneHot { encodings, names }: &FittedOneHot) -> Self {
        Self { encodings: encodings.iter().map(StoredEncoding::of).collect(), names: names.clone() }
    }

    fn restore(self, width: usize) -> Loaded<FittedOneHot> {
        check_count("encodings", self.encodings.len(), width)?;
        require(width > 0 || self.names.is_empty(), "levels need a categorical column")?;
        let encodings = self.encodings.into_iter().map(|one| one.restore(self.names.len())).collect::<Loaded<_>>()?;
        Ok(FittedOneHot { encodings, names: self.names })
    }
}

impl StoredEncoding {
    fn of(Encoding { of_slot, reference, unseen }: &Encoding) -> Self {
        let (&missing, levels) = of_slot.split_last().expect("the last slot is for a missing value");
        let unseen = unseen.iter().map(|&(column, share)| (column, Number(share))).collect();
        Self { levels: levels.to_vec(), missing, reference: *reference, unseen, other: None }
    }

    fn restore(self, made: usize) -> Loaded<Encoding> {
        let of_slot: Vec<Option<usize>> = self.levels.into_iter().chain([self.missing]).collect();
        let (reference, unseen) = match self.other {
            Some(other) => (of_slot.iter().position(Option::is_none), vec![(other, 1.0)]),
            None => (self.reference, self.unseen.into_iter().map(|(column, share)| (column, share.0)).collect()),
        };
        let mut columns = of_slot.iter().flatten().chain(unseen.iter().map(|(column, _)| column));
        columns.try_for_each(|&at| check_position("the column of a level", at, made))?;
        Ok(Encoding { of_slot, reference, unseen })
    }
}
