//! A model whose quality is known, and whose fits can be watched.

use std::sync::{Arc, Mutex};

use heldout::metric::{Direction, Outcomes, Pooling};
use heldout::prelude::*;

use crate::common::Draws;

/// y = x + noise.
pub fn line(rows: usize) -> Dataset<Regression> {
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(rows, 1);
    let y: Vec<f64> = x.iter().map(|x| x + 0.5 * draws.normal()).collect();
    Dataset::regression(x, y).unwrap()
}

type Hook = Arc<dyn Fn(f64, &Rows<Regression>) -> heldout::Result<()> + Send + Sync>;

/// A line of a given slope, with a learned intercept. On [`line`], the nearer to 1 the better.
#[derive(Clone)]
pub struct Slope {
    pub slope: f64,
    pub version: &'static str,
    pub on_fit: Hook,
}

pub struct FittedSlope(f64, f64);

/// Candidates that call `on_fit` with their slope and rows.
pub fn watched(
    slopes: impl IntoIterator<Item = f64>,
    on_fit: impl Fn(f64, &Rows<Regression>) -> heldout::Result<()> + Send + Sync + 'static,
) -> Vec<Slope> {
    let on_fit: Hook = Arc::new(on_fit);
    slopes.into_iter().map(|slope| Slope { slope, version: "1", on_fit: on_fit.clone() }).collect()
}

pub fn slopes(slopes: impl IntoIterator<Item = f64>) -> Vec<Slope> {
    watched(slopes, |_, _| Ok(()))
}

/// Each fit's slope and row ids.
pub type Log = Arc<Mutex<Vec<(f64, Vec<usize>)>>>;

pub fn logged(slopes: impl IntoIterator<Item = f64>) -> (Vec<Slope>, Log) {
    let log = Log::default();
    let writer = log.clone();
    let write = move |slope, rows: &Rows<Regression>| {
        writer.lock().unwrap().push((slope, rows.ids().to_vec()));
        Ok(())
    };
    (watched(slopes, write), log)
}

/// `count` slopes from 0, a tenth apart.
pub fn tenths(count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(|step| f64::from(step) / 10.0)
}

impl Model<Regression> for Slope {
    type Fitted = FittedSlope;

    fn describe(&self) -> Description {
        Description::new("Slope").with("slope", self.slope).with_version(self.version).uses_weights()
    }

    fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<FittedSlope> {
        (self.on_fit)(self.slope, rows)?;
        let residuals: f64 = rows.x()?.column(0).iter().zip(rows.y()).map(|(x, y)| y - self.slope * x).sum();
        Ok(FittedSlope(self.slope, residuals / rows.len() as f64))
    }
}

impl Predictor<Regression> for FittedSlope {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Regression>> {
        Ok(inputs.x()?.column(0).iter().map(|x| self.0 * x + self.1).collect())
    }
}

/// Slopes as one family, which counts as sharing its work.
pub struct Together(pub Vec<Slope>);

impl Family<Regression> for Together {
    type Fitted = FittedSlope;

    fn size(&self) -> usize {
        self.0.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.0[member].describe()
    }

    /// Like a warm start, the company that a member is fitted in changes its last digits.
    fn fit_members(
        &self,
        rows: &Rows<Regression>,
        members: &[usize],
    ) -> heldout::Result<Vec<heldout::Result<FittedSlope>>> {
        let nudge = |FittedSlope(slope, intercept)| FittedSlope(slope, intercept + 1e-12 * members.len() as f64);
        Ok(members.iter().map(|&member| self.0[member].fit(rows).map(nudge)).collect())
    }
}

/// A metric of each fold's mean squared error, with no row losses. Higher is better.
pub struct OfEachFold(pub fn(f64) -> f64);

impl Metric<Regression> for OfEachFold {
    fn name(&self) -> String {
        "closeness".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Maximise
    }

    fn pooling(&self) -> Pooling<'_, Regression> {
        Pooling::MeanOfFolds
    }

    fn score(&self, outcomes: &Outcomes<'_, Regression>) -> heldout::Result<f64> {
        MeanSquaredError.score(outcomes).map(self.0)
    }
}

pub fn names(selection: &Selection<'_, Regression>) -> Vec<String> {
    selection.ranking().iter().map(|row| row.name().to_owned()).collect()
}

/// Every stored number of a selection, to the last bit.
pub fn everything(selection: &Selection<'_, Regression>) -> String {
    let rows = selection.ranking().iter().map(|row| {
        let predicted = row.out_of_fold().map(|rows| rows.predicted.to_vec());
        format!("{row:?} {:?} {:?} {predicted:?}\n", row.training_score(), row.fold_scores())
    });
    format!("{selection:#}\n{}{:?} {:?}", rows.collect::<String>(), selection.dropped(), selection.corrected_score())
}
