//! Regression data with the faults that break shortcuts.

use heldout::ndarray::{Array1, Array2};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::Draws;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    Constant,
    Collinear,
    Offset,
    WildFeature,
    WildTarget,
    Ties,
    /// A column that is zero but for one row, and so constant in one fold's training rows.
    Singleton,
}

#[derive(Debug, Clone, Copy)]
pub struct HardData {
    pub seed: u64,
    pub fault: Fault,
    pub weighted: bool,
}

pub fn hard_data() -> impl Strategy<Value = HardData> {
    use Fault::*;
    let faults =
        prop::sample::select(vec![None, Constant, Collinear, Offset, WildFeature, WildTarget, Ties, Singleton]);
    (any::<u64>(), faults, any::<bool>()).prop_map(|(seed, fault, weighted)| HardData { seed, fault, weighted })
}

impl HardData {
    pub fn arrays(self, rows: usize, columns: usize) -> (Array2<f64>, Array1<f64>, Array1<f64>) {
        let mut draws = Draws::new(self.seed);
        let mut x = draws.normal_matrix(rows, columns) + draws.normal_matrix(rows, 1);
        let mut y: Array1<f64> =
            x.rows().into_iter().map(|row| 2.0 * row[0] - row[columns / 2].powi(2) + draws.normal()).collect();
        let (row, last) = (draws.below(rows), columns - 1);
        match self.fault {
            Fault::None => {}
            Fault::Constant => x.column_mut(last).fill(0.1),
            Fault::Collinear => x.rows_mut().into_iter().for_each(|mut row| row[last] = 2.0 * row[0]),
            Fault::Offset => (x, y) = (x + 1.7e9, y + 1e3),
            Fault::WildFeature => x[[row, 0]] = 1e6,
            Fault::WildTarget => y[row] = 1e6,
            Fault::Ties => x.mapv_inplace(f64::round),
            Fault::Singleton => {
                x.column_mut(last).iter_mut().enumerate().for_each(|(own, cell)| *cell = f64::from(own == row))
            }
        }
        let weight = |row: usize| match self.weighted {
            true if row % 11 == 3 => 0.0,
            true => 0.2 + 3.0 * draws.uniform(),
            false => 1.0,
        };
        (x, y, (0..rows).map(weight).collect())
    }

    pub fn dataset(self, rows: usize, columns: usize) -> Dataset<Regression> {
        let (x, y, weights) = self.arrays(rows, columns);
        let data = Dataset::regression(x, y).unwrap();
        if self.weighted { data.with_weights(weights).unwrap() } else { data }
    }
}
