//! Times reading a CSV file into a dataset: `cargo bench --bench csv`.
//!
//! It writes three files of 100 MB to `target/tmp`: `numbers.csv`, `mixed.csv` and `categories.csv`.
//! To time pandas on one:
//!
//! ```sh
//! python -m timeit -v -n 1 -r 3 -s "import pandas" "pandas.read_csv('target/tmp/mixed.csv')"
//! ```

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use heldout::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const BYTES: usize = 100_000_000;

/// A file's name, and its columns of reals with gaps, of counts and of categories.
const FILES: [(&str, [usize; 3]); 3] = [("numbers", [19, 0, 0]), ("mixed", [12, 5, 2]), ("categories", [3, 0, 10])];

fn sample_text([reals, counts, categories]: [usize; 3]) -> Result<String, std::fmt::Error> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text: String = (0..reals + counts + categories).map(|column| format!("x{column},")).collect();
    text += "y\n";
    while text.len() < BYTES {
        for _ in 0..reals {
            match random.random_range(0..100) {
                0 => text += "NA,",
                _ => write!(text, "{:.5},", random.random_range(-100.0..100.0))?,
            }
        }
        for _ in 0..counts {
            write!(text, "{},", random.random_range(0..5000))?;
        }
        for column in 0..categories {
            write!(text, "town {},", random.random_range(0..3 + 8 * column))?;
        }
        writeln!(text, "{:.2}", random.random::<f64>())?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, columns) in FILES {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("csv");
        std::fs::write(&path, sample_text(columns)?)?;
        for _ in 0..3 {
            let start = Instant::now();
            let (data, _) = Csv::open(&path)?.regression("y")?;
            let seconds = start.elapsed().as_secs_f64();
            println!("{name}: {} rows of {} features in {seconds:.3} s", data.len(), data.x().ncols());
        }
    }
    Ok(())
}
