//! Estimated variances, and the t distribution that goes with them.

use statrs::distribution::{ContinuousCDF, FisherSnedecor, Normal, StudentsT};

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

/// How many standard errors a normal interval reaches to either side, to cover with probability `level`.
pub(super) fn normal_critical(level: f64) -> f64 {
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
