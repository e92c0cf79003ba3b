use crate::data::{Rows, Targets, Task};
use crate::error::Result;
use crate::metric::{Direction, Metric, Outcomes};
use crate::model::{Model, predict_checked};
use crate::models::Constant;
use crate::numeric::weights::weight_of;

/// Squared error, or for classes the error rate. Unlike a user's metric, it is 0 when perfect, so ratios mean something.
pub(super) struct PlainLoss;

impl PlainLoss {
    pub fn between<T: Task>(a: T::Target, b: T::Target) -> f64 {
        match T::targets(&[]) {
            Targets::Values(_) => (a.into() - b.into()).powi(2),
            Targets::Classes(_) => f64::from(a != b),
        }
    }

    /// The loss on `rows` of the best constant for them.
    pub fn of_constant<T: Task>(rows: &Rows<T>) -> Result<f64> {
        let predictions = predict_checked(&Constant.fit(rows)?, &rows.inputs())?;
        Self.score(&Outcomes::of_rows(rows, &predictions))
    }
}

impl<T: Task> Metric<T> for PlainLoss {
    fn name(&self) -> String {
        "plain loss".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Minimise
    }

    fn score(&self, outcomes: &Outcomes<'_, T>) -> Result<f64> {
        let weight = |row: usize| weight_of(outcomes.weights(), row);
        let loss = |row: usize| weight(row) * Self::between::<T>(outcomes.truth()[row], outcomes.predicted()[row]);
        Ok((0..outcomes.len()).map(loss).sum::<f64>() / (0..outcomes.len()).map(weight).sum::<f64>())
    }
}
