use ndarray::{Array2, ArrayView2};

use super::step::{built_in, map_rows};
use super::{FittedScale, Scale, Step, Transform};
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::numeric::monomials::{Monomial, monomial_name, monomials};
use crate::numeric::weights::has_weight;

/// A product that varies by more than this share is never taken for a constant.
const MOST_ROUNDING: f64 = 1e-4;

/// Standardises the numeric columns, and replaces them by their products up to a total degree: `a`, `b`, `a^2`, `a*b`...
///
/// The terms therefore do not depend on the columns' origins and units, and nor does a penalty on them.
/// The limit is 10,000 terms.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "PolynomialFeatures")]
pub struct PolynomialTerms {
    degree: usize,
}

impl PolynomialTerms {
    /// Every product of degree 1 to `degree`.
    pub fn new(degree: usize) -> Self {
        Self { degree }
    }
}

/// A fitted [`PolynomialTerms`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedPolynomialTerms {
    pub(super) scale: FittedScale,
    /// Each term, with its value if it was constant in training.
    pub(super) terms: Vec<(Monomial, Option<f64>)>,
}

impl FittedPolynomialTerms {
    /// How the columns are standardised before they are multiplied.
    pub fn scale(&self) -> &FittedScale {
        &self.scale
    }
}

fn product(term: &Monomial, row: &[f64]) -> f64 {
    term.iter().map(|&(column, exponent)| (0..exponent).map(|_| row[column]).product::<f64>()).product()
}

/// The value of a product that varies by rounding at most, as the square of a standardised two-valued column can.
///
/// A model that standardises would otherwise blow that rounding up into a feature.
fn constant_value(
    term: &Monomial,
    scale: &FittedScale,
    x: ArrayView2<'_, f64>,
    weights: Option<&[f64]>,
) -> Option<f64> {
    let degree: usize = term.iter().map(|(_, exponent)| exponent).sum();
    let rows = x.to_slice().expect("features are row-major").chunks_exact(x.ncols()).enumerate();
    let counted = rows.filter(|(row, _)| has_weight(weights, *row));
    let mut values = counted.map(|(_, row)| product(term, row)).filter(|value| !value.is_nan());
    let first = values.next().filter(|first| degree > 1 && first.is_finite())?;
    // A centre far from zero is rounded by more, in standard deviations.
    let offset = |column: usize| scale.centres[column].abs() / scale.spreads[column].max(f64::MIN_POSITIVE);
    let errors = term.iter().map(|&(column, exponent)| exponent as f64 * (8.0 + 4.0 * offset(column)));
    let rounding = (errors.sum::<f64>() * f64::EPSILON).min(MOST_ROUNDING) * first.abs();
    values.all(|value| (value - first).abs() <= rounding).then_some(first)
}

impl<T: Task> Step<T> for PolynomialTerms {
    type Fitted = FittedPolynomialTerms;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        Description::built_in("PolynomialTerms").with("degree", self.degree)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedPolynomialTerms> {
        OutOfRange::check_at_least_one("degree", self.degree)?;
        let monomials = monomials(rows.schema().columns().len(), self.degree)?;
        let scale = Scale::standard().fit(rows)?;
        let x = scale.transform(&rows.inputs())?;
        let with_constant = |term| {
            let constant = constant_value(&term, &scale, x.view(), rows.weights());
            (term, constant)
        };
        Ok(FittedPolynomialTerms { terms: monomials.into_iter().map(with_constant).collect(), scale })
    }
}

impl Transform for FittedPolynomialTerms {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(self.scale.transform(inputs)?.view(), self.terms.len(), |given, made| {
            for (made, (term, constant)) in made.iter_mut().zip(&self.terms) {
                *made = constant.unwrap_or_else(|| product(term, given));
            }
        })
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        self.terms.iter().map(|(term, _)| Column::numeric(monomial_name(term, |column| given[column].name()))).collect()
    }
}
