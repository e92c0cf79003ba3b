//! What the scheduler shares and how it scales: pooled candidates, many folds, and many classes.
//!
//! `cargo bench --bench engine`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use heldout::Result;
use heldout::data::Task;
use heldout::metric::BrierScore;
use heldout::prelude::*;

/// The median seconds of five selections.
fn time<T: Task, L>(selector: ModelSelector<T>, data: &Dataset<T, L>) -> Result<f64> {
    let run = |_| {
        let start = Instant::now();
        selector.select(data).map(|_| start.elapsed().as_secs_f64())
    };
    let mut seconds: Vec<f64> = (0..5).map(run).collect::<Result<_>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[2])
}

fn numbers(rows: usize, columns: usize) -> Result<Dataset<Regression>> {
    let mut draws = common::Draws::new(0);
    let x = draws.normal_matrix(rows, columns);
    let y: Vec<f64> = x.rows().into_iter().map(|row| row[0] + row[1] + draws.normal()).collect();
    Dataset::regression(x, y)
}

/// Times a family, and then its members listed in each other way.
macro_rules! listings {
    ($name:literal, $metric:expr, $data:expr, $settings:expr, $family:expr, $model:expr) => {{
        let (data, settings, base) = ($data, Vec::from_iter($settings), ModelSelector::new($metric));
        let models = Vec::from_iter(settings.iter().copied().map($model));
        let family = time(base.clone().candidates($family(settings.clone())), &data)?;
        let listed = time(base.clone().candidates(models.clone()), &data)?;
        let searched = time(base.clone().candidates(Search::grid(Space::list("setting", settings), $model)?), &data)?;
        let called = time(models.into_iter().fold(base, ModelSelector::candidate), &data)?;
        let [listed, searched, called] = [listed, searched, called].map(|seconds| seconds / family);
        println!("{}: family {family:.4} s; Vec {listed:.2}x, Search {searched:.2}x, calls {called:.2}x", $name);
    }};
}

/// The process's peak so far, where Linux tells it.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

fn main() -> Result<()> {
    // First, while the peak is its own.
    let classes = Dataset::classification(numbers(100_000, 3)?.x(), (0..100_000).map(|row| row % 100))?;
    let seconds = time(ModelSelector::new(BrierScore).candidates(Knn::neighbors(1..=30)), &classes)?;
    println!("Brier score of 30 k-NN, 100,000 rows, 100 classes: {seconds:.2} s, peak memory {}", peak_memory());

    let penalties = || (0..30).map(|step| 10_f64.powf(f64::from(-step) / 6.0));
    let signs = |data: Dataset<Regression>| Dataset::classification(data.x(), data.y().iter().map(|&y| y > 0.0));
    listings!(
        "30 ridges, 100,000 × 24",
        MeanSquaredError,
        numbers(100_000, 24)?,
        penalties(),
        Ridge::penalties,
        Ridge::new
    );
    listings!(
        "30 lassos, 100,000 × 24",
        MeanSquaredError,
        numbers(100_000, 24)?,
        penalties(),
        Lasso::penalties,
        Lasso::new
    );
    listings!(
        "5 degrees, 100,000 × 2",
        MeanSquaredError,
        numbers(100_000, 2)?,
        1..=5_usize,
        Polynomial::degrees,
        Polynomial::new
    );
    listings!(
        "30 logistic, 20,000 × 24",
        LogLoss,
        signs(numbers(20_000, 24)?)?,
        penalties(),
        Logistic::penalties,
        Logistic::new
    );
    listings!("30 k-NN, 20,000 × 8", Accuracy, signs(numbers(20_000, 8)?)?, 1..=30_usize, Knn::neighbors, Knn::new);
    let tree = |depth| Tree::new().max_depth(depth);
    listings!("15 trees, 20,000 × 8", Accuracy, signs(numbers(20_000, 8)?)?, 1..=15_usize, Tree::depths, tree);

    for rows in [20_000, 200_000] {
        let data = numbers(rows, 10)?.with_groups((0..rows).map(|row| row / 4))?;
        let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneGroupOut).candidate(Linear::new());
        let (selection, start) = (selector.select(&data)?, Instant::now());
        let (lines, printing) = (selection.to_string().lines().count(), start.elapsed().as_secs_f64());
        let seconds = time(selector, &data)?;
        println!(
            "Linear, one of {} groups left out: {seconds:.3} s, and {printing:.3} s to print {lines} lines",
            rows / 4
        );
    }
    Ok(())
}
