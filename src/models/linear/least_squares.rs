use super::recipe::{Member, Recipe};
use super::{FittedLinear, GradientDescent};
use crate::data::Regression;
use crate::models::derive::{family, model};

/// Ordinary least squares on the columns.
///
/// If columns are collinear, or outnumber the rows, it takes the solution whose standardised slopes are shortest.
/// So copies of a column share its effect, and so do the levels of a category.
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
///
/// The sections below hold for [`Polynomial`], [`Ridge`](super::Ridge), [`Lasso`](super::Lasso) and
/// [`ElasticNet`](super::ElasticNet) too.
///
/// # Work that folds share
/// One pass over the rows gives each fold's cross-products, and a training set's are the total less its fold's. One
/// decomposition per fold then serves every degree or ridge penalty. Each fold still has default steps of its own, as a
/// linear map turns the shared cross-products into exactly those of its fills and levels. Only a `Polynomial` on gaps or
/// categories is fitted anew in each fold.
///
/// Leave-one-out takes one fit in all, through leverages, with a short series for what each row's absence does to a
/// ridge penalty. A row is really left out if its leverage is extreme, if it is the only one of its level or gap, or if
/// its level may drop out of the 100 commonest. A lasso penalty, gradient descent, an unscaled `Ridge::path()`, and a
/// scaled or weighted ridge on more columns than rows solve once per row.
///
/// # Accuracy
/// Cross-products square the condition number. Where that, or taking a fold away, would cost more than about six digits,
/// the fit is by QR instead. Columns that are exactly collinear, as a category's levels are with the intercept, do not
/// count towards that.
///
/// # Cancellation
/// A cancelled fit returns within about 0.1 s. A decomposition cannot be interrupted, so one of more than about 300
/// columns that is under way finishes on a thread of its own.
///
/// # Errors
/// Fitting fails if a setting is out of range, a value is missing, or a column is categorical. A column's values must
/// differ by between about 10⁻¹⁴⁰ and 10¹⁵⁰, if at all, so that their squares fit; weights may have any scale. Except
/// under a lasso penalty, rows and columns may not both number over 10,000.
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
/// and 1s, gets a coefficient of 0. The fit is in a Newton basis on nodes from the training rows, which stays well
/// conditioned under heavy tails. See [`Linear`] for what all linear models share.
///
/// For a penalty on the terms, put [`PolynomialTerms`](crate::model::PolynomialTerms) in a pipeline before
/// [`Ridge`](super::Ridge). Its coefficients are then those of products of the standardised columns.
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
