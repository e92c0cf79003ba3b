use ndarray::{Array1, ArrayView1, Axis};

use crate::data::{ColumnKind, Dataset, Regression, Table, Targets};

/// A fit is exact if its residuals spread less than this share of the target, which allows for rounding in a file.
const EXACT: f64 = 1e-4;

/// With fewer rows than this beyond the columns, an exact fit shows nothing.
const SPARE_ROWS: usize = 10;

/// The target as a linear combination of features.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ExactFormula {
    /// Each feature that takes part, with its coefficient.
    pub terms: Vec<(String, f64)>,
    /// The constant term, or 0 if it is lost in the residuals.
    pub intercept: f64,
}

/// Fits least squares on the numeric columns that have no missing values. The error says why it could not.
pub(super) fn find(table: &Table) -> Result<Option<ExactFormula>, String> {
    let Some(Targets::Values(y)) = table.structure.targets() else { return Ok(None) };
    let (y, columns) = (ArrayView1::from(y), table.schema.columns());
    let is_usable = |&column: &usize| {
        *columns[column].kind() == ColumnKind::Numeric && !table.x.column(column).iter().any(|value| value.is_nan())
    };
    let used: Vec<usize> = (0..columns.len()).filter(is_usable).collect();
    if used.is_empty() || y.iter().all(|&value| value == y[0]) {
        return Ok(None);
    }
    if table.len() < used.len() + SPARE_ROWS {
        return Err(format!("{} distinct rows are too few for {} columns", table.len(), used.len()));
    }
    let data = Dataset::regression(table.x.select(Axis(1), &used), y.to_vec()).map_err(|error| error.to_string())?;
    let (intercept, coefficients) = least_squares(&data)?;
    let x = data.x();
    let residuals: Array1<f64> = &y - &x.dot(&coefficients);
    let negligible = EXACT * y.std(0.0);
    let takes_part = |&term: &usize| coefficients[term].abs() * x.column(term).std(0.0) > negligible;
    let named = |term: usize| (columns[used[term]].name().to_owned(), coefficients[term]);
    let terms = (0..used.len()).filter(takes_part).map(named);
    let intercept = if intercept.abs() > negligible { intercept } else { 0.0 };
    Ok((residuals.std(0.0) < negligible).then(|| ExactFormula { terms: terms.collect(), intercept }))
}

/// The intercept and the coefficients.
#[cfg(feature = "models")]
fn least_squares(data: &Dataset<Regression>) -> Result<(f64, Array1<f64>), String> {
    use crate::model::Model;
    use crate::models::Linear;

    let fitted = Linear::new().fit(&data.rows()).map_err(|error| error.to_string())?;
    Ok((fitted.intercept(), fitted.coefficients().to_vec().into()))
}

#[cfg(not(feature = "models"))]
fn least_squares(_: &Dataset<Regression>) -> Result<(f64, Array1<f64>), String> {
    Err("it takes the `models` feature".to_owned())
}
