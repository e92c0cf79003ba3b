//! A score for ranking one class, such as an AUC, rests on the rows of the rarer side.

use std::ops::RangeInclusive;

use crate::data::{Rows, Task};
use crate::metric::{Metric, Outcomes, Pooling, Predictions, SamplingForm};

/// The number of rows on the rarer side of the class that `metric` ranks, if it ranks one.
pub(super) fn rarer_side<T: Task>(metric: &dyn Metric<T>, rows: &Rows<T>) -> Option<f64> {
    matches!(metric.pooling(), Pooling::MeanOfFolds).then_some(())?;
    let form = metric.sampling_form(&Outcomes::of_rows(rows, &Predictions::new(rows.y().to_vec())));
    let (SamplingForm::RocAuc { class } | SamplingForm::OverClass { class }) = form else { return None };
    let mut sides = [0.0_f64; 2];
    for (row, &code) in rows.y().iter().enumerate() {
        let has_weight = rows.weight(row) > 0.0;
        sides[usize::from(code.into() == f64::from(class))] += f64::from(has_weight);
    }
    Some(sides[0].min(sides[1]))
}

/// `interval`, with a lower end that allows for a kind of row which the model ranks at chance, and the sample lacks.
///
/// Such a kind leaves no trace in the variance. All n rows of the rarer side miss a share s of them with probability
/// (1 − s)ⁿ. This allows for the s at which that is 4 × (1 − `level`), with those rows scoring 0.5.
pub(super) fn with_unseen_kind<T: Task>(
    metric: &dyn Metric<T>,
    rows: &Rows<T>,
    interval: RangeInclusive<f64>,
    score: f64,
    level: f64,
) -> RangeInclusive<f64> {
    let Some(rarer) = rarer_side(metric, rows) else { return interval };
    let unseen = 1.0 - (4.0 * (1.0 - level)).min(1.0).powf(rarer.recip());
    interval.start().min(score - unseen * (score - 0.5).max(0.0))..=*interval.end()
}
