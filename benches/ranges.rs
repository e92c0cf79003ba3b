//! Our side of `peers/ranges.py`: called with `MODEL DIR`, it prints its seconds, coverage and mean width as JSON.
//!
//! `MODEL` is `ridge` or `forest`. `DIR` holds `train.csv` and `test.csv`, both with a column `target`.

use std::path::Path;
use std::time::Instant;

use heldout::prelude::*;

fn main() -> heldout::Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    let [model, folder] = &arguments[..] else {
        eprintln!("usage: ranges MODEL DIR");
        return Ok(());
    };
    let read = |name: &str| Csv::open(Path::new(folder).join(name))?.regression("target");
    let ((training, _), (test, _)) = (read("train.csv")?, read("test.csv")?);
    let selector = ModelSelector::new(MeanSquaredError);
    let selector =
        if model == "ridge" { selector.candidate(Ridge::new(0.03)) } else { selector.candidate(Forest::new()) };

    let start = Instant::now();
    let ranges = selector.select(&training)?.with_coverage(0.9)?.model().predict_ranges(test.x())?;
    let (seconds, rows) = (start.elapsed().as_secs_f64(), test.len() as f64);
    let coverage = ranges.iter().zip(test.y()).filter(|(range, y)| range.contains(y)).count() as f64 / rows;
    let width = ranges.iter().map(|range| range.end() - range.start()).sum::<f64>() / rows;
    println!("{}", serde_json::json!({ "seconds": seconds, "coverage": coverage, "width": width }));
    Ok(())
}
