use super::FittedForest;
use super::fitted::Average;
use crate::models::contributions::{ContributionScale, Credit, Explain};
use crate::models::logistic::link::margin_of;

impl Explain for FittedForest {
    fn scale(&self) -> ContributionScale {
        match self.average {
            Average::Values { .. } => ContributionScale::Value,
            Average::Classes { .. } => ContributionScale::Probability,
        }
    }

    fn explain(&self, row: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        let trees = self.trees as f64;
        let (output, factor, offset) = match &self.average {
            Average::Values { centre, scale } => (0, scale / trees, centre * scale),
            Average::Classes { shares } => {
                // The first of two classes has the votes that the second has not.
                let ((output, sign), all) = (margin_of(class, shares.len()), trees + shares.iter().sum::<f64>());
                (output, sign / all, (shares[class] + if sign < 0.0 { trees } else { 0.0 }) / all)
            }
        };
        credit.base += offset;
        self.ensemble.explain(row, self.trees, output, factor, credit);
        Ok(())
    }
}
