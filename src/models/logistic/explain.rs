use super::FittedLogistic;
use super::link::margin_of;
use crate::models::contributions::{ContributionScale, Credit, Explain, NO_MEANS};

impl Explain for FittedLogistic {
    fn scale(&self) -> ContributionScale {
        if self.classes.len() == 2 { ContributionScale::LogOdds } else { ContributionScale::Score }
    }

    fn explain(&self, row: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        let means = self.means.as_ref().ok_or(NO_MEANS)?;
        let place = self.classes.iter().position(|&code| code as usize == class);
        let (margin, sign) = margin_of(place.ok_or("no training row had that class")?, self.classes.len());
        let coefficients = &self.coefficients[margin * (row.len() + 1)..][..=row.len()];
        credit.base += sign * coefficients[row.len()];
        for (column, (value, mean)) in row.iter().zip(means.iter()).enumerate() {
            let slope = sign * coefficients[column] * self.basis.scales[column];
            credit.base += slope * (mean - self.basis.centres[column]);
            credit.add(column, slope * (value - mean));
        }
        Ok(())
    }
}
