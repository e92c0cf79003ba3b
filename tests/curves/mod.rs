//! Curves, bias and variance, nested selection and the checks against chance.

mod bias_variance;
mod chance;
mod learning;
mod nested;

use heldout::prelude::*;

/// y = `slope` x + noise of variance 1, with x standard normal.
fn noisy_line(rows: usize, slope: f64, seed: u64) -> Dataset<Regression> {
    let mut draws = crate::common::Draws::new(seed);
    let x = draws.normal_matrix(rows, 1);
    let y = x.column(0).mapv(|x| slope * x + draws.normal());
    Dataset::regression(x, y).unwrap()
}

fn only<M>(model: M, data: &Dataset<Regression>) -> Selection<'static, Regression>
where
    M: Model<Regression, Fitted: Send + Sync> + Send + Sync + 'static,
{
    ModelSelector::new(MeanSquaredError).candidate(model).select(data).unwrap()
}
