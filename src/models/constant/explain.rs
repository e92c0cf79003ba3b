use super::FittedConstant;
use crate::models::contributions::{ContributionScale, Credit, Explain};

impl Explain for FittedConstant {
    fn scale(&self) -> ContributionScale {
        if self.shares.is_empty() { ContributionScale::Value } else { ContributionScale::Probability }
    }

    fn explain(&self, _: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        credit.base += self.shares.get(class).unwrap_or(&self.prediction);
        Ok(())
    }
}
