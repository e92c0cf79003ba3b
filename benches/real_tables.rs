//! Tables with gaps and categories against clean numbers of the same encoded width, and how leaving out scales.
//!
//! `cargo bench --bench real_tables`, with any words after `--` that a line must contain.

#[path = "../tests/common/mod.rs"]
mod common;

use std::fmt::Write;
use std::time::Instant;

use heldout::Result;
use heldout::data::Task;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::split::{LeaveOneGroupOut, TimeWindows};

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

    /// The table, and clean numbers of its encoded width with a target of the same kind.
    fn regression(self, rows: usize) -> Result<[Dataset<Regression>; 2]> {
        let table = self.file(rows)?.drop(["class"]).regression("y")?.0;
        let (x, y) = clean(rows, encoded_width(&table, ModelSelector::new(MeanSquaredError))?);
        Ok([table, Dataset::regression(x, y)?])
    }

    fn classification(self, rows: usize) -> Result<[Dataset<Classification, String>; 2]> {
        let table = self.file(rows)?.drop(["y"]).classification("class")?.0;
        let (x, y) = clean(rows, encoded_width(&table, ModelSelector::new(Accuracy))?);
        Ok([table, Dataset::classification(x, y.iter().map(|&y| (y > 0.0).to_string()))?])
    }
}

fn encoded_width<T: Task, L>(table: &Dataset<T, L>, selector: ModelSelector<T>) -> Result<usize> {
    Ok(selector.candidate(Tree::new().max_depth(1)).select(table)?.model().transformed_columns().len())
}

fn clean(rows: usize, columns: usize) -> (Array2<f64>, Vec<f64>) {
    let mut draws = common::Draws::new(1);
    let x = draws.normal_matrix(rows, columns);
    let y =
        |row: usize| (0..columns).map(|column| x[[row, column]] / (1 + column) as f64).sum::<f64>() + draws.normal();
    let y = (0..rows).map(y).collect();
    (x, y)
}

fn is_wanted(line: &str) -> bool {
    std::env::args().skip(1).all(|word| word == "--bench" || line.contains(&word))
}

/// Prints the least time of up to five selections on each of two datasets, and the ratio.
fn compare<T: Task, L>(line: String, selector: &ModelSelector<T>, pair: &[Dataset<T, L>; 2]) -> Result<()> {
    let time = |data: &Dataset<T, L>| -> Result<f64> {
        let mut seconds = Vec::new();
        while seconds.len() < 5 && seconds.iter().sum::<f64>() < 1.0 {
            let start = Instant::now();
            selector.select(data)?;
            seconds.push(start.elapsed().as_secs_f64());
        }
        Ok(seconds.into_iter().fold(f64::INFINITY, f64::min))
    };
    if is_wanted(&line) {
        let (first, second) = (time(&pair[0])?, time(&pair[1])?);
        println!("{line:60} {first:8.3} s {second:8.3} s {:5.1}x", first / second);
    }
    Ok(())
}

fn linear_families() -> [(&'static str, ModelSelector<'static, Regression>); 4] {
    let selector = || ModelSelector::new(MeanSquaredError);
    [
        ("Linear", selector().candidate(Linear::new())),
        ("Ridge::path", selector().candidates(Ridge::path())),
        ("Lasso::path", selector().candidates(Lasso::path())),
        ("ElasticNet::path", selector().candidates(ElasticNet::path(0.5))),
    ]
}

fn each<T: Task, L>(
    pair: &[Dataset<T, L>; 2],
    change: impl Fn(Dataset<T, L>) -> Result<Dataset<T, L>>,
) -> Result<[Dataset<T, L>; 2]> {
    Ok([change(pair[0].clone())?, change(pair[1].clone())?])
}

fn main() -> Result<()> {
    println!("Five folds: the table, clean numbers of its encoded width, and the ratio");
    for shape in SHAPES {
        let pair = shape.regression(100_000)?;
        for (family, selector) in linear_families() {
            compare(format!("{family}, 100,000 × 24, {}", shape.name), &selector, &pair)?;
        }
    }
    let pair = MIXED.regression(100_000)?;
    let weighted =
        each(&pair, |data| data.with_weights(Vec::from_iter((0..100_000).map(|row| f64::from(1 + row % 7)))))?;
    let timed = each(&pair, |data| data.with_times(0..100_000))?;
    for (family, selector) in linear_families() {
        compare(format!("{family}, 100,000 × 24, weights"), &selector, &weighted)?;
        compare(
            format!("{family}, 100,000 × 24, time windows"),
            &selector.cross_validator(TimeWindows::expanding(5)),
            &timed,
        )?;
    }
    let polynomials = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=2));
    compare("Polynomial::degrees, 20,000 × 10, mixed".into(), &polynomials, &NARROW.regression(20_000)?)?;
    for shape in [MIXED, SHAPES[4]] {
        let (pair, selector) = (shape.classification(20_000)?, || ModelSelector::new(Accuracy));
        for (family, selector) in [
            ("Logistic::penalties", selector().candidates(Logistic::penalties([1.0, 0.1, 0.01, 1e-3, 1e-4]))),
            ("Tree::depths", selector().candidates(Tree::depths(1..=12))),
            ("Knn::neighbors", selector().candidates(Knn::neighbors([1, 5, 15]))),
        ] {
            compare(format!("{family}, 20,000 × 24, {}", shape.name), &selector, &pair)?;
        }
    }

    println!("\nLeaving out, on 10 columns: 200,000 rows, 20,000 rows, and the ratio");
    let ([many, many_clean], [few, few_clean]) = (NARROW.regression(200_000)?, NARROW.regression(20_000)?);
    for (name, pair) in [("mixed", [many, few]), ("clean", [many_clean, few_clean])] {
        let grouped = each(&pair, |data| data.clone().with_groups((0..data.len()).map(|row| row / 10)))?;
        for (family, selector) in linear_families().into_iter().take(2) {
            let selector = selector.cross_validator(LeaveOneOut);
            compare(format!("{family}, one row out, {name}"), &selector, &pair)?;
            compare(
                format!("{family}, one group of 10 out, {name}"),
                &selector.cross_validator(LeaveOneGroupOut),
                &grouped,
            )?;
        }
    }
    Ok(())
}
