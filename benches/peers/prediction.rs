//! Our side of `prediction.py`.

use std::hint::black_box;
use std::time::Instant;

use heldout::ndarray::{ArrayView2, Axis};
use heldout::prelude::*;

use crate::job::Job;

const ALL_ROWS: usize = 1_000_000;
const SINGLE_ROWS: usize = 2000;

/// The median seconds for the class probabilities of one row, and of a million, after the grid's most rounds.
pub fn seconds(job: &Job, boosting: Boosting) -> heldout::Result<[f64; 2]> {
    let data = Dataset::classification(&job.x, job.y.iter().map(|&class| class as u32))?;
    let rounds = job.grid.iter().copied().fold(0.0, f64::max) as usize;
    let selector = ModelSelector::new(LogLoss).cross_validator(Holdout::fraction(0.5));
    let selection = selector.candidate(boosting.rounds(rounds)).select(&data)?;
    let time = |x: ArrayView2<'_, f64>| {
        let start = Instant::now();
        black_box(selection.model().predict_probabilities(x)?);
        Ok(start.elapsed().as_secs_f64())
    };
    let median = |seconds: heldout::Result<Vec<f64>>| {
        seconds.map(|mut seconds| {
            seconds.sort_by(f64::total_cmp);
            seconds[seconds.len() / 2]
        })
    };
    let all = job.x.select(Axis(0), &Vec::from_iter((0..ALL_ROWS).map(|row| row % job.x.nrows())));
    let one = median(all.axis_chunks_iter(Axis(0), 1).take(SINGLE_ROWS).map(time).collect())?;
    Ok([one, median((0..5).map(|_| time(all.view())).collect())?])
}
