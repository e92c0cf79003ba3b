//! Tables with gaps and categories against clean numbers of the same encoded width, and how leaving out scales.
//!
//! `cargo bench --bench real_tables`, with any words after `--` that a line must contain.

#[path = "../tests/common/mod.rs"]
mod common;

use std::cell::LazyCell;
use std::fmt::Write;
use std::time::Instant;

use heldout::Result;
use heldout::data::Task;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::split::{CrossValidator, LeaveOneGroupOut, TimeWindows};

#[derive(Clone, Copy)]
struct Shape {
    name: &'static str,
    numbers: usize,
    /// The share of the numbers that are missing.
    gaps: f64,
    categories: usize,
    levels: usize,
    /// Whether each category also has levels of one row, which are absent from a fold.
    singletons: bool,
}

const MIXED: Shape = Shape { name: "mixed", numbers: 18, gaps: 0.05, categories: 6, levels: 5, singletons: false };
const NARROW: Shape = Shape { numbers: 8, categories: 2, ..MIXED };
const SHAPES: [Shape; 6] = [
    MIXED,
    Shape { name: "one gap", numbers: 24, gaps: 1e-12, categories: 0, ..MIXED },
    Shape { name: "50% gaps", numbers: 24, gaps: 0.5, categories: 0, ..MIXED },
    Shape { name: "24 yes/no columns", numbers: 0, categories: 24, levels: 2, ..MIXED },
    Shape { name: "3,000 levels", numbers: 23, gaps: 0.0, categories: 1, levels: 3000, ..MIXED },
    Shape { name: "levels absent from folds", singletons: true, ..MIXED },
];

impl Shape {
    /// A file with a numeric target `y`, and its sign as `class`.
    fn file(self, rows: usize) -> Result<Csv> {
        let (mut draws, columns) = (common::Draws::new(0), self.numbers + self.categories);
        let mut text = (0..columns).map(|column| format!("x{column},")).collect::<String>() + "y,class\n";
        for row in 0..rows {
            let mut y = draws.normal();
            for column in 0..self.numbers {
                let (value, is_gap) =
                    (draws.normal(), draws.uniform() < self.gaps || self.gaps > 0.0 && row + column == 0);
                y += value / (1 + column) as f64;
                text += &if is_gap { ",".to_owned() } else { format!("{value:.5},") };
            }
            for column in 0..self.categories {
                let is_single = self.singletons && row % (rows / 5) == column;
                let level = if is_single { self.levels + row } else { draws.below(self.levels) };
                y += (level as f64).sin() / (1 + column) as f64;
                text += &format!("level{level},");
            }
            writeln!(text, "{y:.5},{}", y > 0.0).expect("a string takes any text");
        }
        Ok(Csv::from_reader(text.as_bytes())?.categorical((self.numbers..columns).map(|column| format!("x{column}"))))
    }

    /// The table, and clean numbers of its encoded width.
    fn regression(self, rows: usize) -> Result<Pair<Regression, f64>> {
        let table = self.file(rows)?.drop(["class"]).regression("y")?.0;
        let selection = ModelSelector::new(MeanSquaredError).candidate(Ridge::new(1.0)).select(&table)?;
        let (x, y) = clean(rows, selection.model().transformed_columns().len());
        Ok([table, Dataset::regression(x, y)?])
    }

    fn classification(self, rows: usize) -> Result<Pair<Classification, String>> {
        let [_, clean] = self.regression(rows)?;
        let clean = Dataset::classification(clean.x(), clean.y().iter().map(|&y| (y > 0.0).to_string()))?;
        Ok([self.file(rows)?.drop(["y"]).classification("class")?.0, clean])
    }
}

type Pair<T, L> = [Dataset<T, L>; 2];

fn clean(rows: usize, columns: usize) -> (Array2<f64>, Vec<f64>) {
    let mut draws = common::Draws::new(1);
    let x = draws.normal_matrix(rows, columns);
    let y =
        |row: usize| (0..columns).map(|column| x[[row, column]] / (1 + column) as f64).sum::<f64>() + draws.normal();
    let y = (0..rows).map(y).collect();
    (x, y)
}

/// For each selector, prints the least time of up to five selections on each dataset, and the ratio.
fn compare<T: Task, L>(
    title: &str,
    selectors: impl IntoIterator<Item = (&'static str, ModelSelector<'static, T>)>,
    make: impl FnOnce() -> Result<Pair<T, L>>,
) -> Result<()> {
    let pair = LazyCell::new(make);
    for (family, selector) in selectors {
        let time = |data: &Dataset<T, L>| -> Result<f64> {
            let mut seconds = Vec::new();
            while seconds.len() < 5 && seconds.iter().sum::<f64>() < 0.5 {
                let start = Instant::now();
                selector.select(data)?;
                seconds.push(start.elapsed().as_secs_f64());
            }
            Ok(seconds.into_iter().fold(f64::INFINITY, f64::min))
        };
        let line = format!("{family}, {title}");
        if std::env::args().skip(1).all(|word| word == "--bench" || line.contains(&word)) {
            let [first, second] = pair.as_ref().map_err(Clone::clone)?;
            let (first, second) = (time(first)?, time(second)?);
            println!("{line:60} {first:8.3} s {second:8.3} s {:5.1}x", first / second);
        }
    }
    Ok(())
}

fn linear(
    scheme: impl CrossValidator + Clone + Send + Sync + 'static,
) -> impl Iterator<Item = (&'static str, ModelSelector<'static, Regression>)> {
    let selector = || ModelSelector::new(MeanSquaredError).cross_validator(scheme.clone());
    let families = [
        ("Linear", selector().candidate(Linear::new())),
        ("Ridge::path", selector().candidates(Ridge::path())),
        ("Lasso::path", selector().candidates(Lasso::path())),
        ("ElasticNet::path", selector().candidates(ElasticNet::path(0.5))),
    ];
    families.into_iter()
}

fn both<T: Task, L>(
    [first, second]: Pair<T, L>,
    change: impl Fn(usize, Dataset<T, L>) -> Result<Dataset<T, L>>,
) -> Result<Pair<T, L>> {
    Ok([change(first.len(), first)?, change(second.len(), second)?])
}

fn main() -> Result<()> {
    println!("Five folds: the table, clean numbers of its encoded width, and the ratio");
    for shape in SHAPES {
        compare(&format!("100,000 × 24, {}", shape.name), linear(KFold::new(5)), || shape.regression(100_000))?;
    }
    compare("100,000 × 24, weights", linear(KFold::new(5)), || {
        both(MIXED.regression(100_000)?, |rows, data| {
            data.with_weights(Vec::from_iter((0..rows).map(|row| (1 + row % 7) as f64)))
        })
    })?;
    compare("100,000 × 24, time windows", linear(TimeWindows::expanding(5)), || {
        both(MIXED.regression(100_000)?, |rows, data| data.with_times(0..rows as i64))
    })?;
    let polynomials = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=2));
    compare("20,000 × 10, mixed", [("Polynomial::degrees", polynomials)], || NARROW.regression(20_000))?;
    for shape in [MIXED, SHAPES[4]] {
        let selector = || ModelSelector::new(Accuracy);
        let families = [
            ("Logistic::penalties", selector().candidates(Logistic::penalties([1.0, 0.1, 0.01, 1e-3, 1e-4]))),
            ("Tree::depths", selector().candidates(Tree::depths(1..=12))),
            ("Knn::neighbors", selector().candidates(Knn::neighbors([1, 5, 15]))),
        ];
        compare(&format!("10,000 × 24, {}", shape.name), families, || shape.classification(10_000))?;
    }

    println!("\nLeaving out, on 10 columns: 200,000 rows, 20,000 rows, and the ratio");
    for (side, name) in ["mixed", "clean"].into_iter().enumerate() {
        let sizes = || Ok([NARROW.regression(200_000)?[side].clone(), NARROW.regression(20_000)?[side].clone()]);
        compare(&format!("one row out, {name}"), linear(LeaveOneOut).take(2), sizes)?;
        compare(&format!("one group of 10 out, {name}"), linear(LeaveOneGroupOut).take(2), || {
            both(sizes()?, |rows, data| data.with_groups((0..rows).map(|row| row / 10)))
        })?;
    }
    Ok(())
}
