use ndarray::{Array2, ArrayView2};

use super::step::map_rows;
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::numeric::monomials::{Monomial, monomial_name, monomials};

/// Replaces the numeric columns by their products up to a total degree: `a`, `b`, `a^2`, `a*b`, `b^2`...
///
/// Put [`Scale`](super::Scale) first if a column lies far from zero, or its powers are nearly collinear.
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
    pub(super) width: usize,
    /// Each term, with its value if it was constant in training.
    pub(super) terms: Vec<(Monomial, Option<f64>)>,
}

fn product(term: &Monomial, row: &[f64]) -> f64 {
    term.iter().map(|&(column, exponent)| (0..exponent).map(|_| row[column]).product::<f64>()).product()
}

/// The value of a product that varies by rounding at most, as the square of a standardised two-valued column can.
///
/// A model that standardises would otherwise blow that rounding up into a feature.
fn constant_value(term: &Monomial, x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Option<f64> {
    let degree: usize = term.iter().map(|(_, exponent)| exponent).sum();
    let rows = x.to_slice().expect("features are row-major").chunks_exact(x.ncols()).enumerate();
    let counted = rows.filter(|(row, _)| weights.is_none_or(|weights| weights[*row] > 0.0));
    let mut values = counted.map(|(_, row)| product(term, row)).filter(|value| !value.is_nan());
    let first = values.next().filter(|first| degree > 1 && first.is_finite())?;
    let rounding = 8.0 * degree as f64 * f64::EPSILON * first.abs();
    values.all(|value| (value - first).abs() <= rounding).then_some(first)
}

impl<T: Task> Step<T> for PolynomialTerms {
    type Fitted = FittedPolynomialTerms;
    const IS_BUILT_IN: bool = true;

    fn describe(&self) -> Description {
        Description::built_in("PolynomialTerms").with("degree", self.degree)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedPolynomialTerms> {
        OutOfRange::check_at_least_one("degree", self.degree)?;
        let x = rows.raw_x();
        let with_constant = |term| {
            let constant = constant_value(&term, x, rows.weights());
            (term, constant)
        };
        let terms = monomials(x.ncols(), self.degree)?.into_iter().map(with_constant).collect();
        Ok(FittedPolynomialTerms { width: x.ncols(), terms })
    }
}

impl Transform for FittedPolynomialTerms {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(inputs.raw_x_of_width(self.width)?, self.terms.len(), |given, made| {
            for (made, (term, constant)) in made.iter_mut().zip(&self.terms) {
                *made = constant.unwrap_or_else(|| product(term, given));
            }
        })
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        self.terms.iter().map(|(term, _)| Column::numeric(monomial_name(term, |column| given[column].name()))).collect()
    }
}
