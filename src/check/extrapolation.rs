//! What values beyond those of training do to a model's predictions.
//!
//! A column's stored importance is for values like the training rows'. One of little use there can still swamp the
//! predictions once its unit changes.

use super::ColumnDrift;
use crate::data::{RowSet, Rows, Task};
use crate::model::{Bins, Predictor, Reference, predict_checked};
use crate::numeric::random::Random;
use crate::stats::distance_between;

const SAMPLED_ROWS: usize = 500;

/// Raises the importance of each shifted column to what its values beyond the outer edges of its bins do.
///
/// That is the mean move of a prediction, over the mean distance between two predictions from within the edges.
/// `columns` are in the order of `reference`. It stops, with `None`, if the model cannot predict the rows.
pub(super) fn weigh<T: Task>(
    columns: &mut [ColumnDrift],
    model: &dyn Predictor<T>,
    reference: &Reference,
    rows: &Rows<T>,
) -> Option<()> {
    let sources = rows.schema().sources();
    let edges = |column: usize| match &reference.columns[column].bins {
        Bins::Edges(edges) => Some((column, sources[column].1.start, *edges.first()?, *edges.last()?)),
        _ => None,
    };
    let shifted = Vec::from_iter((0..columns.len()).filter(|&column| columns[column].has_shifted).filter_map(edges));
    let lacks_lags = sources.len() < reference.columns.len();
    if shifted.is_empty() || lacks_lags {
        return None;
    }
    let sample = rows.subset(&rows.sample_of(&RowSet::all(rows.len()), SAMPLED_ROWS));
    let predict = |x: &ndarray::Array2<f64>| {
        predict_checked(model, &sample.inputs().with_features(x.view(), sample.schema())).ok()
    };
    let mut within = sample.raw_x().to_owned();
    for &(_, feature, low, high) in &shifted {
        within.column_mut(feature).mapv_inplace(|value| value.clamp(low, high));
    }
    let (usual, mut others) = (predict(&within)?, Vec::from_iter(0..sample.len()));
    Random::new(rows.seed()).shuffle(&mut others);
    let spread = distance_between(&usual, &usual.pick(&others.into()));
    for (column, feature, ..) in shifted {
        let mut x = within.clone();
        x.column_mut(feature).assign(&sample.raw_x().column(feature));
        let moved = distance_between(&usual, &predict(&x)?);
        if let Some(importance) = columns[column].importance.as_mut().filter(|_| moved > 0.0) {
            *importance = importance.max((moved / spread).min(1.0));
        }
    }
    Some(())
}
