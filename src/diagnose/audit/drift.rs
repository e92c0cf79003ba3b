//! Features that are distributed differently in two sets of rows.

use ndarray::ArrayView1;
use statrs::function::gamma::gamma_ur;

use crate::data::{ColumnKind, Rows, Task};
use crate::numeric::parallel;
use crate::stats::effective_groups;

/// A feature is reported below this p-value, after adjusting for the number of features.
const SIGNIFICANCE: f64 = 0.01;

/// On many rows even a harmless difference is significant, so the distance must also reach this.
const LEAST_DISTANCE: f64 = 0.05;

/// Levels expected fewer times than this on a side are pooled, for the chi-squared approximation.
const LEAST_EXPECTED: f64 = 5.0;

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
    let sizes = [development, test].map(|rows| effective_groups(rows).unwrap_or(rows.len() as f64));
    let (columns, features) = (development.schema().columns(), [development.raw_x(), test.raw_x()]);
    let compare = |position: usize| {
        let sides = features.each_ref().map(|x| x.column(position));
        let (distance, p_value) = match columns[position].kind() {
            ColumnKind::Numeric => kolmogorov_smirnov(sides, sizes),
            ColumnKind::Categorical(levels) => chi_squared(sides, sizes, levels.len()),
        };
        let (column, p_value) = (columns[position].name().to_owned(), p_value * columns.len() as f64);
        (p_value < SIGNIFICANCE && distance >= LEAST_DISTANCE).then_some(Drift { column, distance, p_value })
    };
    let mut found: Vec<Drift> = parallel::map(0..columns.len(), compare).into_iter().flatten().collect();
    found.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    found
}

/// Missing values count as the largest. The p-value is 2 exp(−2 D² mn / (m + n)), the tail of the limiting law.
fn kolmogorov_smirnov(sides: [ArrayView1<'_, f64>; 2], [m, n]: [f64; 2]) -> (f64, f64) {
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
    (distance, 2.0 * (-2.0 * distance * distance * m * n / (m + n)).exp())
}

/// Missing values are one more level.
fn chi_squared(sides: [ArrayView1<'_, f64>; 2], [m, n]: [f64; 2], levels: usize) -> (f64, f64) {
    let mut shares = vec![[0.0; 2]; levels + 1];
    for (side, values) in sides.iter().enumerate() {
        let level = |value: f64| if value.is_nan() { levels } else { (value as usize).min(levels) };
        values.iter().for_each(|&value| shares[level(value)][side] += 1.0 / values.len() as f64);
    }
    let overall = |&[a, b]: &[f64; 2]| (m * a + n * b) / (m + n);
    let (mut cells, rare): (Vec<[f64; 2]>, Vec<_>) =
        shares.into_iter().partition(|cell| overall(cell) * m.min(n) >= LEAST_EXPECTED);
    cells.push(rare.iter().fold([0.0; 2], |sum, cell| [sum[0] + cell[0], sum[1] + cell[1]]));
    cells.retain(|cell| overall(cell) > 0.0);
    let distance = cells.iter().map(|[a, b]| (a - b).abs()).sum::<f64>() / 2.0;
    let statistic = m * n / (m + n) * cells.iter().map(|cell| (cell[0] - cell[1]).powi(2) / overall(cell)).sum::<f64>();
    let is_testable = cells.len() > 1 && statistic > 0.0;
    (distance, if is_testable { gamma_ur((cells.len() - 1) as f64 / 2.0, statistic / 2.0) } else { 1.0 })
}
