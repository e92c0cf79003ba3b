//! Features that are distributed differently in two sets of rows.

use ndarray::ArrayView1;

use crate::data::{ColumnKind, Rows, Task, Units};
use crate::numeric::parallel;
use crate::stats::{LEAST_SHIFT, SHIFT_SIGNIFICANCE, chi_squared, effective_groups, kolmogorov_tail, summarise};

/// A feature that is distributed differently in the test rows than in the development rows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// Its name.
    pub column: String,
    /// From 0 to 1: the Kolmogorov-Smirnov distance for numbers, and the total variation distance for categories.
    pub distance: f64,
    /// The p-value times the number of features (Bonferroni).
    pub p_value: f64,
}

/// The largest distance comes first.
pub(crate) fn drift<T: Task>(development: &Rows<T>, test: &Rows<T>) -> Vec<Drift> {
    // A group counts as one observation, which is safe however alike its rows are. Unequal groups count for less.
    let most = [development, test].map(|rows| effective_groups(rows).unwrap_or(f64::INFINITY));
    let (columns, features) = (development.schema().columns(), [development.raw_x(), test.raw_x()]);
    // Neighbours in time are more alike in some columns than in others.
    let in_time = matches!(development.units(), Units::Times(_))
        .then(|| summarise(&development.with_weights(None), Vec::from_iter(0..columns.len())));
    let compare = |position: usize| {
        let design_effect = in_time.as_ref().map_or(1.0, |summaries| summaries[position].design_effect);
        let sizes = [0, 1].map(|side| (features[side].nrows() as f64 / design_effect).min(most[side]).max(1.0));
        let sides = features.each_ref().map(|x| x.column(position));
        let (distance, p_value) = match columns[position].kind() {
            ColumnKind::Numeric => kolmogorov_smirnov(sides, sizes),
            ColumnKind::Categorical(levels) => chi_squared(level_shares(sides, levels.len()), [0.0; 2], sizes),
        };
        let (column, p_value) = (columns[position].name().to_owned(), p_value * columns.len() as f64);
        (p_value < SHIFT_SIGNIFICANCE && distance >= LEAST_SHIFT).then_some(Drift { column, distance, p_value })
    };
    let mut found: Vec<Drift> = parallel::map(0..columns.len(), compare).into_iter().flatten().collect();
    found.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    found
}

/// Missing values count as the largest.
fn kolmogorov_smirnov(sides: [ArrayView1<'_, f64>; 2], sizes: [f64; 2]) -> (f64, f64) {
    let [a, b] = sides.map(|side| {
        let mut sorted: Vec<f64> =
            side.iter().map(|&value| if value.is_nan() { f64::INFINITY } else { value }).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted
    });
    let (mut i, mut j, mut distance) = (0, 0, 0.0_f64);
    while i < a.len() && j < b.len() {
        let next = a[i].min(b[j]);
        i += a[i..].iter().take_while(|&&value| value == next).count();
        j += b[j..].iter().take_while(|&&value| value == next).count();
        distance = distance.max((i as f64 / a.len() as f64 - j as f64 / b.len() as f64).abs());
    }
    (distance, kolmogorov_tail(distance, sizes))
}

/// Missing values are one more level.
fn level_shares(sides: [ArrayView1<'_, f64>; 2], levels: usize) -> Vec<[f64; 2]> {
    let mut shares = vec![[0.0; 2]; levels + 1];
    for (side, values) in sides.iter().enumerate() {
        let level = |value: f64| if value.is_nan() { levels } else { (value as usize).min(levels) };
        values.iter().for_each(|&value| shares[level(value)][side] += 1.0 / values.len() as f64);
    }
    shares
}
