//! One selection, shared among the tasks of a job array. `submit.sh` runs it under Slurm.
//!
//! `job_array FOLDER INDEX COUNT` does one task's share. `job_array FOLDER` merges the shares, does whatever is
//! missing, and opens the test set.

#[path = "../own_family/stumps.rs"]
mod stumps;

use heldout::prelude::*;
use heldout::select::{ArrayTask, Event, Progress};
use stumps::BoostedStumps;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, task) = match &arguments[..] {
        [folder] => (folder, None),
        [folder, index, count] => (folder, Some(ArrayTask::new(index.parse()?, count.parse()?)?)),
        _ => return Err("usage: job_array FOLDER [INDEX COUNT]".into()),
    };

    let (data, _) =
        Csv::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/diabetes_raw.csv"))?.regression("target")?;
    let mut selector =
        ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10)).journal(folder).observer(log);
    for step in 1..=12 {
        selector =
            selector.candidates(BoostedStumps { rate: f64::from(step) / 200.0, rounds: vec![100, 300, 1000, 2000] });
    }

    match task {
        Some(task) => selector.run_task(data, task)?,
        None => {
            let (selection, test) = selector.run(data)?;
            println!("{selection:#}\n");
            println!("{}", test.evaluate(&selection)?);
        }
    }
    Ok(())
}

fn log(event: &Event, progress: &Progress) {
    if let Event::Finished = event {
        eprintln!("{} of {} fits were read from the journal", progress.from_journal, progress.done);
    }
}
