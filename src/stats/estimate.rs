//! Estimated variances, and the t distribution that goes with them.

use statrs::distribution::{ContinuousCDF, FisherSnedecor, Normal, StudentsT};

use crate::data::{Rows, Task, number_keys};
use crate::numeric::moments::Moments;

/// Scores that differ by a smaller share than this may differ by rounding alone.
pub(crate) const ROUNDING: f64 = 1024.0 * f64::EPSILON;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Σ(value − mean)²
pub(super) fn spread(values: &[f64]) -> f64 {
    Moments::of(values.iter().map(|&value| (value, 1.0))).spread
}

/// Kish's effective number of equal weights: (Σw)² / Σw².
pub(super) fn effective_count(weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>().recip()
}

/// How many groups of equal weight the rows' groups are worth, if they have groups that are unseen.
pub(crate) fn effective_groups<T: Task>(rows: &Rows<T>) -> Option<f64> {
    let groups = rows.table().structure.binding_groups()?;
    let (group_of_row, distinct) = number_keys(rows.positions().map(|row| groups[row]));
    let mut sizes = vec![0.0; distinct.len()];
    for (row, group) in group_of_row.into_iter().enumerate() {
        sizes[group as usize] += rows.weight(row);
    }
    Some(effective_count(&sizes))
}

/// A variance from those told in each of the rows' [ways](crate::data::Units::ways).
///
/// For crossed ways it is times + groups − rows (Cameron, Gelbach and Miller 2011), and no less than either.
pub(crate) fn across_ways(variances: &[f64]) -> f64 {
    match *variances {
        [times, groups, rows] => times.max(groups) + (times.min(groups) - rows).max(0.0),
        _ => variances[0],
    }
}

/// How many standard errors a normal interval reaches to either side, to cover with probability `level`.
pub(crate) fn normal_critical(level: f64) -> f64 {
    Normal::standard().inverse_cdf(0.5 + level / 2.0)
}

/// An estimate of a variance, with its degrees of freedom, which must be positive.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Variance {
    pub value: f64,
    pub freedom: f64,
}

impl Variance {
    /// The sample variance of two or more values.
    pub fn of_sample(values: &[f64]) -> Self {
        let freedom = values.len() as f64 - 1.0;
        Self { value: spread(values) / freedom, freedom }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, ..self }
    }

    /// The same, if it rests on no more than `units` independent units.
    pub fn on_at_most(self, units: f64) -> Self {
        Self { freedom: self.freedom.min((units - 1.0).max(1.0)), ..self }
    }

    /// As [`across_ways`], with Satterthwaite's degrees of freedom.
    pub fn across(ways: &[Self]) -> Self {
        let [times, groups, _] = ways else { return ways[0] };
        let value = across_ways(&Vec::from_iter(ways.iter().map(|way| way.value)));
        let noise = |way: &Self| (way.value / (times.value + groups.value)).powi(2) / way.freedom;
        Self { value, freedom: (noise(times) + noise(groups)).recip().max(times.freedom.min(groups.freedom)) }
    }

    pub fn standard_error(self) -> f64 {
        self.value.sqrt()
    }

    fn student(self) -> StudentsT {
        StudentsT::new(0.0, 1.0, self.freedom).expect("the degrees of freedom are positive")
    }

    /// How many standard errors a t interval reaches to either side, to cover with probability `level`.
    pub fn critical(self, level: f64) -> f64 {
        // The t quantile is found by iteration, which loses digits where it differs little from the normal one.
        if self.freedom < 1e4 { self.student().inverse_cdf(0.5 + level / 2.0) } else { normal_critical(level) }
    }

    /// Half the width of a t interval that covers with probability `level`.
    pub fn margin(self, level: f64) -> f64 {
        self.critical(level) * self.standard_error()
    }

    /// The chance of an estimate at least this far from zero, on either side, if its mean is zero.
    pub fn p_value(self, estimate: f64) -> f64 {
        match estimate.abs() / self.standard_error() {
            _ if estimate == 0.0 => 1.0,
            f64::INFINITY => 0.0,
            t => 2.0 * self.student().sf(t),
        }
    }

    /// Whether an F test at the 5% level finds this variance larger than `other`.
    pub fn clearly_exceeds(self, other: Self) -> bool {
        let law = FisherSnedecor::new(self.freedom, other.freedom).expect("the degrees of freedom are positive");
        let ratio = self.value / other.value;
        ratio == f64::INFINITY || ratio > 1.0 && law.sf(ratio) < 0.05
    }
}
