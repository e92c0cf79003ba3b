//! Logistic regression on text columns, with default settings: `cargo bench --bench one_hot`.
//!
//! Each case has 10,000 rows, 23 text columns and 8 classes, and chooses among five penalties by 5 folds.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::Draws;
use heldout::prelude::*;

const ROWS: usize = 10_000;
const COLUMNS: usize = 23;
const CLASSES: usize = 8;

struct Case {
    name: &'static str,
    /// The columns have from 2 to this many levels.
    most_levels: usize,
    /// 1 makes the levels equally common.
    skew: f64,
    /// The standard deviation of a class's margin.
    signal: f64,
}

const CASES: [Case; 4] = [
    Case { name: "up to 12 levels, weak signal", most_levels: 12, skew: 1.0, signal: 0.5 },
    Case { name: "up to 12 skewed levels, strong signal", most_levels: 12, skew: 3.0, signal: 5.0 },
    Case { name: "up to 40 skewed levels", most_levels: 40, skew: 3.0, signal: 2.0 },
    Case { name: "up to 100 levels", most_levels: 100, skew: 1.0, signal: 2.0 },
];

impl Case {
    fn text(&self) -> String {
        let mut draws = Draws::new(1);
        let levels = |column: usize| 2 + column * (self.most_levels - 2) / (COLUMNS - 1);
        let effects: Vec<_> = (0..COLUMNS).map(|column| draws.normal_matrix(levels(column), CLASSES)).collect();
        let mut text: String = (0..COLUMNS).map(|column| format!("x{column},")).chain(["y\n".into()]).collect();
        for _ in 0..ROWS {
            // With Gumbel noise, the largest margin is a draw from their softmax.
            let mut margins = [(); CLASSES].map(|()| -(-draws.uniform().ln()).ln());
            for effects in &effects {
                let level = (draws.uniform().powf(self.skew) * effects.nrows() as f64) as usize;
                let size = self.signal / (COLUMNS as f64).sqrt();
                margins.iter_mut().zip(effects.row(level)).for_each(|(margin, effect)| *margin += size * effect);
                text += &format!("level{level},");
            }
            let class = (0..CLASSES).max_by(|&a, &b| margins[a].total_cmp(&margins[b])).unwrap_or(0);
            text += &format!("class{class}\n");
        }
        text
    }
}

fn main() -> heldout::Result<()> {
    let selector = ModelSelector::new(LogLoss).candidates(Logistic::penalties([1.0, 0.1, 0.01, 1e-3, 1e-4]));
    for case in CASES {
        let (data, _) = Csv::from_reader(case.text().as_bytes())?.classification("y")?;
        let start = Instant::now();
        let selection = selector.select(&data)?;
        let (seconds, loss) = (start.elapsed().as_secs_f64(), selection.best().validation_score());
        println!("{:<40}{seconds:7.2} s   log loss {loss:.8}", case.name);
    }
    Ok(())
}
