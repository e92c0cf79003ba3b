//! Many candidates' probabilities are scored a block at a time, to the same scores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use approx::assert_relative_eq;
use heldout::Result;
use heldout::metric::{BrierScore, RocAuc};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::as_listed;

const CLASSES: usize = 50;
const MEMBERS: usize = 40;
const ROWS: usize = 24_000;

/// Member m gives the first class a probability of (m + 1) / 100. It notes the most numbers that it gave at once.
struct Leaning<'a>(&'a AtomicUsize);

struct Leans(f64);

fn probability(first: f64, class: usize) -> f64 {
    if class == 0 { first } else { (1.0 - first) / (CLASSES - 1) as f64 }
}

impl Predictor<Classification> for Leans {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Classification>> {
        let shape = (inputs.len(), CLASSES);
        Ok(Predictions::from_probabilities(Array2::from_shape_fn(shape, |(_, class)| probability(self.0, class))))
    }
}

impl Family<Classification> for Leaning<'_> {
    type Fitted = Leans;

    fn size(&self) -> usize {
        MEMBERS
    }

    fn describe_member(&self, member: usize) -> Description {
        Description::new("Leaning").with("member", member).uses_weights()
    }

    fn fit_members(&self, _: &Rows<Classification>, members: &[usize]) -> Result<Vec<Result<Leans>>> {
        Ok(members.iter().map(|&member| Ok(Leans((member + 1) as f64 / 100.0))).collect())
    }

    fn predict_members(&self, fitted: &[&Leans], inputs: &Inputs) -> Result<Vec<Result<Predictions<Classification>>>> {
        self.0.fetch_max(fitted.len() * inputs.len() * CLASSES, Relaxed);
        Ok(fitted.iter().map(|member| member.predict(inputs)).collect())
    }
}

fn class(row: usize) -> usize {
    if row.is_multiple_of(7) { 0 } else { row % CLASSES }
}

fn weight(row: usize) -> f64 {
    (row / 1000 % 3) as f64
}

fn data() -> Result<Dataset<Classification, usize>> {
    let data = Dataset::classification(Array2::<f64>::zeros((ROWS, 1)), (0..ROWS).map(class))?;
    data.with_weights(Vec::from_iter((0..ROWS).map(weight)))?.with_groups((0..ROWS).map(|row| row % 997))
}

fn log_loss(member: usize) -> f64 {
    let loss = |row: usize| -weight(row) * probability((member + 1) as f64 / 100.0, class(row)).ln();
    (0..ROWS).map(loss).sum::<f64>() / (0..ROWS).map(weight).sum::<f64>()
}

#[test]
fn rows_are_scored_in_runs_where_the_metrics_add_up() -> Result<()> {
    let most = AtomicUsize::new(0);
    let selector =
        ModelSelector::new(LogLoss).cross_validator(KFold::new(3)).training_scores(false).candidates(Leaning(&most));
    let selection = selector.clone().report(BrierScore).select(&data()?)?;
    assert_relative_eq!(
        as_listed(&selection)[..],
        Vec::from_iter((0..MEMBERS).map(log_loss))[..],
        max_relative = 1e-12
    );

    // Racing sums the same runs in clusters and in blocks of whole groups.
    let raced = selector.racing(Racing::new()).select(&data()?)?;
    assert!(raced.dropped().len() > MEMBERS / 2 && raced.corrected_score()? >= raced.best().validation_score());
    assert_eq!(raced.best().name(), selection.best().name());
    // A whole fold would be 16 million.
    assert!(most.load(Relaxed) <= 2_100_000, "{most:?}");
    Ok(())
}

#[test]
fn candidates_take_turns_where_a_metric_needs_the_whole_fold() -> Result<()> {
    let most = AtomicUsize::new(0);
    let selector = ModelSelector::new(LogLoss).report(RocAuc::of(0_usize)).cross_validator(KFold::new(3));
    let selection = selector.training_scores(false).candidates(Leaning(&most)).select(&data()?)?;
    assert_relative_eq!(
        as_listed(&selection)[..],
        Vec::from_iter((0..MEMBERS).map(log_loss))[..],
        max_relative = 1e-12
    );
    assert_eq!(selection.best().validation_score_by(RocAuc::of(0_usize))?, 0.5);
    assert!(most.load(Relaxed) <= 8_400_000, "{most:?}");
    Ok(())
}
