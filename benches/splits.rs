//! Times each scheme from raw labels to listed row indices: `cargo bench --bench splits -- [ROWS]`.
//!
//! There are 1,000 classes and a group per 100 rows. `benches/peers/splits.py` times scikit-learn on the same rows.

use std::hint::black_box;
use std::time::Instant;

use heldout::data::Structure;
use heldout::prelude::*;
use heldout::split::Bootstrap;

const RUNS: usize = 2;

fn time(
    name: &str,
    scheme: impl CrossValidator,
    declare: impl Fn() -> heldout::Result<Structure>,
) -> heldout::Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..RUNS {
        let start = Instant::now();
        for fold in scheme.folds(&declare()?)?.iter() {
            black_box((fold.training.into_vec(), fold.validation.into_vec()));
        }
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{name:<24}{best:9.3} s");
    Ok(())
}

fn main() -> heldout::Result<()> {
    let rows: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000_000);
    let scattered = |factor: u64, bound: usize| -> Vec<i64> {
        let mixed =
            (0..rows as u64).map(|row| row.wrapping_mul(factor)).map(|bits| (bits ^ bits >> 32).wrapping_mul(factor));
        mixed.map(|bits| ((bits >> 32) % bound.max(1) as u64) as i64).collect()
    };
    let classes = scattered(0x9E37_79B9_7F4A_7C15, 1000);
    let groups = scattered(0xBF58_476D_1CE4_E5B9, rows / 100);
    let times = scattered(0x94D0_49BB_1331_11EB, rows);

    let plain = || Ok(Structure::rows(rows));
    let classed = || Structure::rows(rows).with_classes(classes.iter().copied());
    let grouped = || Structure::rows(rows).with_groups(groups.iter().copied());
    time("holdout", Holdout::fraction(0.2), plain)?;
    time("stratified_holdout", Holdout::fraction(0.2), classed)?;
    time("group_holdout", Holdout::fraction(0.2), grouped)?;
    time("k_fold", KFold::new(5), plain)?;
    time("stratified_k_fold", KFold::new(5), classed)?;
    time("group_k_fold", KFold::new(5), grouped)?;
    time("stratified_group_k_fold", KFold::new(5), || classed()?.with_groups(groups.iter().copied()))?;
    time("time_windows", TimeWindows::expanding(5), || Structure::rows(rows).with_times(times.iter().copied()))?;
    time("bootstrap", Bootstrap::new(1), plain)
}
