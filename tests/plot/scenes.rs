//! Selections to draw.

use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::plot::Page;
use heldout::prelude::*;

use crate::common::{Draws, data_file};

pub fn cars() -> Dataset<Regression> {
    Csv::open(data_file("Auto.csv")).unwrap().keep(["horsepower"]).regression("mpg").unwrap().0
}

/// A line with noise.
pub fn noisy_line(rows: usize) -> Dataset<Regression> {
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(rows, 1);
    let y: Vec<f64> = x.iter().map(|x| 2.0 * x + draws.normal()).collect();
    Dataset::regression(x, y).unwrap()
}

/// Classes with these names, which one feature tells apart but for some noise.
pub fn classes(names: &[String], rows: usize) -> Dataset<Classification, String> {
    let mut draws = Draws::new(2);
    let x = Array2::from_shape_fn((rows, 1), |(row, _)| (row % names.len()) as f64 + 0.4 * draws.normal());
    Dataset::classification(x, (0..rows).map(|row| names[row % names.len()].clone())).unwrap()
}

pub const MARKUP: &str = "<script>";
pub const BREAKOUT: &str = "</title></text></svg></pre><img src=x>&amp;\"'";
pub const CONTROLS: &str = "a\0\u{1b}\u{202e}\u{ffff}z";

/// A test report in which classes, a column, a model, a failure and the title all have awkward names.
pub fn page_with_awkward_names() -> Page {
    let data = classes(&[MARKUP, BREAKOUT, CONTROLS].map(str::to_owned), 150).with_names([MARKUP]).unwrap();
    let failing = FnModel::classification(
        BREAKOUT,
        |_| Err::<(), _>(heldout::Error::custom(MARKUP)),
        |(), inputs| Ok(Predictions::new(vec![0; inputs.len()])),
    );
    let named = FnModel::classification(MARKUP, |_| Ok(()), |(), inputs| Ok(Predictions::new(vec![0; inputs.len()])));
    let selector = ModelSelector::new(Accuracy).candidates(Tree::depths(1..=3)).candidate(failing).candidate(named);
    let (selection, test) = selector.run(data).unwrap();
    Page::of_report(&test.evaluate(&selection).unwrap())
        .with_title(format!("{MARKUP}{BREAKOUT}"))
        .with_text(format!("{BREAKOUT}{CONTROLS}"))
}
