use super::FittedLinear;
use super::basis::{Product, Terms};
use crate::models::contributions::{ContributionScale, Credit, Explain, NO_MEANS};

impl Explain for FittedLinear {
    fn scale(&self) -> ContributionScale {
        ContributionScale::Value
    }

    fn explain(&self, row: &[f64], _: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        let (slopes, means) = (&self.solution.slopes, self.solution.means.as_ref().ok_or(NO_MEANS)?);
        // Each term's column and value.
        let mut terms: Vec<(usize, f64)> = Vec::with_capacity(slopes.len());
        match &self.basis.terms {
            Terms::Columns(origins) => terms.extend(row.iter().zip(origins).map(|(x, origin)| x - origin).enumerate()),
            Terms::Products(products) => {
                for &Product { parent, column, node, scale } in &products[..slopes.len()] {
                    let (of_parent, value) = parent.map_or((column, 1.0), |parent| terms[parent]);
                    if of_parent != column {
                        return Err("its terms multiply columns by each other");
                    }
                    terms.push((column, value * (row[column] - node) * scale));
                }
            }
        }
        credit.base += self.solution.offset;
        for (((column, value), slope), mean) in terms.into_iter().zip(slopes).zip(means) {
            credit.base += slope * mean;
            credit.add(column, slope * (value - mean));
        }
        credit.base += self.basis.target_origin;
        Ok(())
    }
}
