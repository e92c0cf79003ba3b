use std::error::Error;
use std::path::Path;

use heldout::ndarray::{Array1, Array2};
use ndarray_npy::read_npy;

/// One workload's input.
#[derive(Clone)]
pub struct Job {
    pub x: Array2<f64>,
    pub y: Array1<f64>,
    pub fold: Vec<usize>,
    pub grid: Vec<f64>,
}

impl Job {
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let fold: Array1<i64> = read_npy(folder.join("fold.npy"))?;
        let grid: Array1<f64> = read_npy(folder.join("grid.npy"))?;
        Ok(Self {
            x: read_npy(folder.join("x.npy"))?,
            y: read_npy(folder.join("y.npy"))?,
            fold: fold.iter().map(|&fold| fold as usize).collect(),
            grid: grid.to_vec(),
        })
    }
}
