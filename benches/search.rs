//! How much work racing and halving save, and how good their winners are: 100 candidates, 10 folds, three real files.
//!
//! `HELDOUT_REFERENCE=FOLDER cargo bench --bench search [-- SEEDS]`. It counts rows, not time, so any machine gives
//! the same figures. It fails if a target is missed.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use heldout::Result;
use heldout::data::Task;
use heldout::prelude::*;
use heldout::select::{Event, Progress};

const FOLDS: usize = 10;
const CANDIDATES: usize = 100;

/// Each method's name, and the most of the full grid's work that it may do on any file.
const METHODS: [(&str, f64); 2] = [("racing", 0.25), ("halving", 0.4)];

/// The least share of runs whose winner is within one standard error of the grid's.
const LEAST_NEAR: f64 = 0.9;

/// One file's figures, as means over the seeds.
#[derive(Default)]
struct Figures {
    work: [f64; 2],
    near: [f64; 2],
    /// The chance that the best of a random third of the grid is near.
    random_third: f64,
}

/// The selection, and its training rows summed over fits. Members of a family count as if fitted apart.
fn counted<T: Task, L>(
    selector: ModelSelector<'static, T>,
    data: &Dataset<T, L>,
) -> Result<(Selection<'static, T, L>, f64)> {
    let rows = Arc::new(AtomicUsize::new(0));
    let total = rows.clone();
    let count = move |event: &Event, _: &Progress| {
        if let Event::Fitted { training_rows, .. } = event {
            total.fetch_add(*training_rows, Ordering::Relaxed);
        }
    };
    Ok((selector.observer(count).select(data)?, rows.load(Ordering::Relaxed) as f64))
}

fn measure<T: Task, L>(grid: ModelSelector<'static, T>, data: &Dataset<T, L>, seeds: u64) -> Result<Figures> {
    let (mut figures, runs) = (Figures::default(), seeds as f64);
    for seed in 0..seeds {
        let grid = grid.clone().cross_validator(KFold::new(FOLDS).seed(seed)).seed(seed).training_scores(false);
        let full = grid.select(data)?;
        assert_eq!(full.ranking().len(), CANDIDATES);
        let full_work = (CANDIDATES * (FOLDS - 1) * data.len()) as f64;

        let scores =
            full.best().fold_scores()?.into_iter().map(|fold| fold.validation).collect::<Result<Vec<f64>>>()?;
        let standard_error = heldout::ndarray::Array1::from(scores).std(1.0) / (FOLDS as f64).sqrt();
        let is_near = |score: f64| (score - full.best().validation_score()).abs() <= standard_error;
        let far = full.ranking().iter().filter(|row| !is_near(row.validation_score())).count();
        let draw_far = |drawn: usize| far.saturating_sub(drawn) as f64 / (CANDIDATES - drawn) as f64;
        figures.random_third += (1.0 - (0..CANDIDATES / 3).map(draw_far).product::<f64>()) / runs;

        let methods = [grid.clone().racing(Racing::new()), grid.halving(Halving::over_rows())];
        for (method, selector) in methods.into_iter().enumerate() {
            let (selection, work) = counted(selector, data)?;
            let winner = full.ranking().iter().find(|row| row.position() == selection.best().position());
            figures.work[method] += work / full_work / runs;
            figures.near[method] += f64::from(winner.is_some_and(|row| is_near(row.validation_score()))) / runs;
        }
    }
    Ok(figures)
}

fn with_trees<T: Task>(selector: ModelSelector<'static, T>, leaf_sizes: &[usize]) -> ModelSelector<'static, T> {
    leaf_sizes.iter().fold(selector, |selector, &size| selector.candidates(Tree::depths(1..=20).min_leaf_size(size)))
}

fn main() -> Result<ExitCode> {
    let folder = std::env::var_os("HELDOUT_REFERENCE").expect("set HELDOUT_REFERENCE to the reference data's folder");
    let open = |name: &str| Csv::open(Path::new(&folder).join(name));
    let seeds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(20);

    let (california, _) = open("california_housing.csv")?.regression("median_house_value")?;
    let (bikes, _) = open("bike_hour.csv")?.drop(["instant", "dteday", "casual", "registered"]).regression("cnt")?;
    let (spam, _) = open("spambase.csv")?.classification("spam")?;
    let (errors, accuracy) = (ModelSelector::new(MeanSquaredError), ModelSelector::new(Accuracy));
    let files = [
        ("California", measure(with_trees(errors.clone(), &[1, 4, 16, 64, 256]), &california, seeds)?),
        ("hourly bikes", measure(errors.candidates(Knn::neighbors(1..=100)), &bikes, seeds)?),
        ("spambase", measure(with_trees(accuracy, &[1, 4, 16]).candidates(Knn::neighbors(1..=40)), &spam, seeds)?),
    ];

    let mut is_met = true;
    for (method, (name, most_work)) in METHODS.into_iter().enumerate() {
        for (file, Figures { work, near, .. }) in &files {
            let (work, near) = (work[method], near[method] * seeds as f64);
            println!("{name} on {file}: {:.1}% of the work, winner near in {near:.0} of {seeds} runs", 100.0 * work);
            is_met &= work <= most_work;
        }
        let runs = (files.len() as u64 * seeds) as f64;
        let near = files.iter().map(|(_, figures)| (figures.near[method] * seeds as f64).round()).sum::<f64>();
        is_met &= near / runs >= LEAST_NEAR;
    }
    for (file, figures) in &files {
        println!("a random third on {file}: winner near with chance {:.0}%", 100.0 * figures.random_third);
    }
    is_met &= files.iter().any(|(_, figures)| figures.random_third < LEAST_NEAR);
    println!("{}", if is_met { "every target is met" } else { "a target is missed" });
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
