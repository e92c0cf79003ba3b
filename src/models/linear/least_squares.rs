use super::recipe::{Member, Recipe};
use super::{FittedLinear, GradientDescent};
use crate::data::Regression;
use crate::models::derive::{family, model};

/// Ordinary least squares on the columns.
///
/// If columns are collinear, or outnumber the rows, it takes the solution whose standardised slopes are shortest.
///
/// ```
/// use heldout::{ndarray::array, prelude::*};
///
/// let data = Dataset::regression(array![[1.0], [2.0], [3.0]], vec![3.0, 5.0, 7.0])?;
/// let line = Linear::new().fit(&data.rows())?;
/// assert_eq!(line.coefficients(), [2.0]);
/// assert_eq!(line.intercept(), 1.0);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("LinearRegression", "lm"))]
pub struct Linear(Recipe);

impl Linear {
    /// Least squares with an intercept.
    pub fn new() -> Self {
        Self(Recipe::new("Linear", Member::Plain, 0.0))
    }

    /// Forces the fit through the origin.
    pub fn without_intercept(self) -> Self {
        Self(Recipe { intercept: false, ..self.0 })
    }

    /// Fits by gradient descent, not by factorising.
    pub fn solver(self, descent: GradientDescent) -> Self {
        Self(Recipe { descent: Some(descent), ..self.0 })
    }
}

impl Default for Linear {
    fn default() -> Self {
        Self::new()
    }
}

/// Least squares on every product of the columns up to a total degree.
///
/// There may be at most 10,000 terms. A term that depends on those before it, such as the square of a column of 0s
/// and 1s, gets a coefficient of 0. For a penalty on polynomial terms, put them in a `Pipeline` before [`Ridge`](super::Ridge).
#[derive(Debug, Clone)]
pub struct Polynomial(Recipe);

impl Polynomial {
    /// One polynomial.
    pub fn new(degree: usize) -> Self {
        Self(Recipe::new("Polynomial", Member::Degree(degree), 0.0))
    }

    /// A family of degrees, which costs about one fit of the highest.
    pub fn degrees(degrees: impl IntoIterator<Item = usize>) -> PolynomialFamily {
        PolynomialFamily::of(degrees.into_iter().map(|degree| Self::new(degree).0))
    }

    /// Fits by gradient descent, not by factorising.
    pub fn solver(self, descent: GradientDescent) -> Self {
        Self(Recipe { descent: Some(descent), ..self.0 })
    }
}

/// The family that [`Polynomial::degrees`] makes.
#[derive(Debug, Clone)]
pub struct PolynomialFamily(Vec<Recipe>);

impl PolynomialFamily {
    /// Sets [`Polynomial::solver`] for every member.
    pub fn solver(self, descent: GradientDescent) -> Self {
        self.map(|recipe| Polynomial(recipe).solver(descent.clone()).0)
    }
}

model!(Linear.0 as Recipe => FittedLinear, for Regression);
model!(Polynomial.0 as Recipe => FittedLinear, for Regression);
family!(PolynomialFamily of Recipe => FittedLinear, for Regression);
