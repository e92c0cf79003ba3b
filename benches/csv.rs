//! Times reading a CSV file into a dataset: `cargo bench --bench csv`.
//!
//! It writes `target/tmp/bench.csv`, 100 MB of numbers, categories and gaps. To time pandas on the same file:
//!
//! ```sh
//! python -m timeit -n 1 -r 3 -s "import pandas" "pandas.read_csv('target/tmp/bench.csv')"
//! ```

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use heldout::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const BYTES: usize = 100_000_000;
const REALS: usize = 12;
const COUNTS: usize = 5;

fn sample_text() -> Result<String, std::fmt::Error> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text: String = (0..REALS + COUNTS).map(|column| format!("x{column},")).collect();
    text += "colour,town,y\n";
    while text.len() < BYTES {
        for _ in 0..REALS {
            match random.random_range(0..100) {
                0 => text += "NA,",
                _ => write!(text, "{:.5},", random.random_range(-100.0..100.0))?,
            }
        }
        for _ in 0..COUNTS {
            write!(text, "{},", random.random_range(0..5000))?;
        }
        let colour = ["red", "green", "blue"][random.random_range(0..3)];
        writeln!(text, "{colour},town {} north,{:.2}", random.random_range(0..30), random.random::<f64>())?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench.csv");
    std::fs::write(&path, sample_text()?)?;
    for _ in 0..3 {
        let start = Instant::now();
        let (data, _) = Csv::open(&path)?.regression("y")?;
        println!("{} rows of {} features in {:.3} s", data.len(), data.x().ncols(), start.elapsed().as_secs_f64());
    }
    Ok(())
}
