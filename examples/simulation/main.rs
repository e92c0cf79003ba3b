//! Checks the crate's statistics against data whose truth is known, and exits with 1 if a figure misses its target.
//!
//! `cargo run --release --example simulation [STUDY]...`
//!
//! The study `tables` reads the folder that `HELDOUT_TABLES` names, and is empty without it. `finishing` reads it too.

mod studies;

use std::process::ExitCode;

use studies::{Effort, STUDIES};

fn main() -> heldout::Result<ExitCode> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = STUDIES.iter().map(|study| study.name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(heldout::Error::custom(format!("there is no study {unknown:?}; choose from {}", names.join(", "))));
    }
    let mut misses = 0;
    for study in STUDIES.iter().filter(|study| wanted.is_empty() || wanted.iter().any(|name| name == study.name)) {
        println!("{}: {}", study.name, study.question);
        for figure in (study.run)(Effort::Full)? {
            println!("  {figure}");
            misses += usize::from(!figure.is_met());
        }
    }
    println!("targets missed: {misses}");
    Ok(if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
