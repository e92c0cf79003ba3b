//! What the tests and benchmarks share.

#![allow(dead_code, reason = "a benchmark uses only a part")]

pub mod alone;

pub mod layouts;

pub mod refits;

use std::path::{Path, PathBuf};

use heldout::ndarray::{Array1, Array2};
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A file of `examples/data`.
pub fn data_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data").join(name)
}

/// A file of the reference data, which is not part of the project.
pub fn reference_file(name: &str) -> PathBuf {
    let folder = std::env::var_os("HELDOUT_REFERENCE").expect("set HELDOUT_REFERENCE to the reference data's folder");
    Path::new(&folder).join(name)
}

/// A comma-separated file as text, read without the code under test.
pub struct Sheet {
    pub names: Vec<String>,
    rows: Vec<csv::StringRecord>,
}

impl Sheet {
    pub fn read(path: PathBuf) -> Self {
        let mut reader = csv::Reader::from_path(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let names = reader.headers().unwrap().iter().map(str::to_owned).collect();
        Self { names, rows: reader.records().map(Result::unwrap).collect() }
    }

    pub fn text(&self, name: &str) -> Vec<String> {
        let column = self.names.iter().position(|known| known == name).unwrap_or_else(|| panic!("no column {name}"));
        self.rows.iter().map(|row| row[column].trim().to_owned()).collect()
    }

    pub fn numbers(&self, name: &str) -> Array1<f64> {
        self.text(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    pub fn matrix(&self, names: &[impl AsRef<str>]) -> Array2<f64> {
        let columns: Vec<_> = names.iter().map(|name| self.numbers(name.as_ref())).collect();
        Array2::from_shape_fn((self.rows.len(), names.len()), |(row, column)| columns[column][row])
    }

    pub fn matrix_without(&self, left_out: &[&str]) -> Array2<f64> {
        self.matrix(&self.names.iter().filter(|name| !left_out.contains(&name.as_str())).collect::<Vec<_>>())
    }
}

/// A matrix of one column.
pub fn column(values: &[f64]) -> Array2<f64> {
    Array2::from_shape_vec((values.len(), 1), values.to_vec()).unwrap()
}

/// Settings for a property test that runs the same `cases` every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs `work` on a pool of `threads` threads.
pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Seeded random data.
pub struct Draws(Xoshiro256PlusPlus);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    /// Box-Muller.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }

    pub fn normal_matrix(&mut self, rows: usize, columns: usize) -> Array2<f64> {
        Array2::from_shape_simple_fn((rows, columns), || self.normal())
    }
}
