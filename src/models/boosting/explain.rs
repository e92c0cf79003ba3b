use super::FittedBoosting;
use super::fitted::Link;
use crate::models::contributions::{ContributionScale, Credit, Explain};
use crate::models::logistic::link::margin_of;

impl Explain for FittedBoosting {
    fn scale(&self) -> ContributionScale {
        match self.ensemble.binning.schema.classes().len() {
            0 if self.link.is_exponential => ContributionScale::Logarithm,
            0 => ContributionScale::Value,
            2 => ContributionScale::LogOdds,
            _ => ContributionScale::Score,
        }
    }

    fn explain(&self, row: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        let Link { start, scale, .. } = &self.link;
        let ((output, factor), offset) = match self.scale() {
            ContributionScale::Value => ((0, *scale), 0.0),
            ContributionScale::Logarithm => ((0, 1.0), scale.ln()),
            _ => (margin_of(class, self.ensemble.binning.schema.classes().len()), 0.0),
        };
        credit.base += offset + factor * start[output];
        self.ensemble.explain(row, self.trees(), output, factor, credit);
        Ok(())
    }
}
