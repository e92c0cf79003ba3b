//! Cross-validation written out, to compare the adapters with.

use heldout::ndarray::{Array2, Axis};
use heldout::prelude::*;

use crate::common::{Sheet, data_file};

const FOLDS: usize = 3;

pub fn label(code: &f64) -> String {
    format!("class {code}")
}

pub struct Table {
    pub x: Array2<f64>,
    pub y: Vec<f64>,
}

impl Table {
    pub fn read(file: &str) -> Self {
        let sheet = Sheet::read(data_file(file));
        Self { x: sheet.matrix_without(&["target"]), y: sheet.numbers("target").to_vec() }
    }

    pub fn pick(&self, is_in: impl Fn(usize) -> bool) -> Self {
        let rows: Vec<usize> = (0..self.y.len()).filter(|&row| is_in(row)).collect();
        Self { x: self.x.select(Axis(0), &rows), y: rows.iter().map(|&row| self.y[row]).collect() }
    }

    /// The mean over all rows of what `losses` gives for (training, validation).
    pub fn mean_loss(&self, losses: impl Fn(&Self, &Self) -> Vec<f64>) -> f64 {
        let fold = |fold| losses(&self.pick(|row| row % FOLDS != fold), &self.pick(|row| row % FOLDS == fold));
        (0..FOLDS).flat_map(fold).sum::<f64>() / self.y.len() as f64
    }

    /// What `predict` gives for (training, validation), in the order of the rows.
    pub fn out_of_fold(&self, predict: impl Fn(&Self, &Self) -> Vec<f64>) -> Vec<f64> {
        let fold = |fold| predict(&self.pick(|row| row % FOLDS != fold), &self.pick(|row| row % FOLDS == fold));
        let folds = Vec::from_iter((0..FOLDS).map(fold));
        (0..self.y.len()).map(|row| folds[row % FOLDS][row / FOLDS]).collect()
    }

    /// The two species of iris that overlap, as classes 0 and 1.
    pub fn two_irises() -> Self {
        let mut table = Self::read("iris.csv").pick(|row| row >= 50);
        table.y.iter_mut().for_each(|y| *y -= 1.0);
        table
    }

    /// Uneven weights, some of them 0, that follow a row into any fold.
    pub fn weights(&self) -> Vec<f64> {
        self.x.column(0).iter().map(|x| (x * 10.0).round() % 7.0).collect()
    }

    pub fn folds(&self) -> Predefined {
        Predefined::new((0..self.y.len()).map(|row| row % FOLDS).collect::<Vec<_>>())
    }

    /// With text labels, which neither library is given by hand.
    pub fn classes(&self) -> Dataset<Classification, String> {
        Dataset::classification(&self.x, self.y.iter().map(label)).unwrap()
    }

    pub fn values(&self) -> Dataset<Regression> {
        Dataset::regression(&self.x, self.y.clone()).unwrap()
    }
}
