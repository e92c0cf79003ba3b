//! Tunes a network of its own under a budget, survives being killed, and serves the winner from another process.
//!
//! ```sh
//! cargo run --release --features serde --example neural_net                        # all of it, as three processes
//! cargo run --release --features serde --example neural_net -- tune FOLDER         # run it again to resume
//! cargo run --release --features serde --example neural_net -- serve FOLDER CSV
//! ```

mod net;

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use heldout::model::{FittedModel, Loader};
use heldout::prelude::*;
use heldout::select::{Event, Progress};
use net::{Activation, FittedNet, Net};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/breast_cancer.csv");

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => demonstrate(),
        ["tune", folder] => Ok(tune(Path::new(folder))?),
        ["serve", folder, rows] => Ok(serve(Path::new(folder), rows)?),
        _ => Err("usage: neural_net [tune FOLDER | serve FOLDER CSV]".into()),
    }
}

fn tune(folder: &Path) -> heldout::Result<()> {
    // Only a leaky activation has a leak to choose.
    let activation = Space::list("activation", ["tanh", "leaky"]).then(|name| match name {
        "tanh" => Space::fixed(Activation::Tanh),
        _ => Space::linear("leak", 0.0..=0.3).map(Activation::Leaky),
    });
    let (width, rate) = (Space::integers("width", 2..=48), Space::log("rate", 1e-3..=10.0));
    let space = (width, rate, Space::log("decay", 1e-5..=1e-1), activation);
    let nets =
        Search::bayesian(space, 40, 1, |(width, rate, decay, activation)| Net { width, rate, decay, activation })?;

    let (data, _) = Csv::open(DATA)?.classification("target")?;
    let (selection, test) = ModelSelector::new(LogLoss)
        .report(Accuracy)
        .candidates(Pipeline::new().step(Scale::standard()).then(nets))
        .racing(Racing::new())
        .max_fits(150)
        .journal(folder)
        .observer(|event: &Event, progress: &Progress| match event {
            Event::Scored { candidate, score } => println!("{score:.4}  {candidate}"),
            Event::Finished => println!("{} of {} fits came from the journal\n", progress.from_journal, progress.done),
            _ => {}
        })
        .run(data)?;

    let selection = selection.calibrated()?;
    println!("{}", test.evaluate(&selection)?);
    selection.model().save(folder.join("net.model"))
}

/// It needs no data but the file, which has the scaling and the columns' names as well as the network.
fn serve(folder: &Path, rows: &str) -> heldout::Result<()> {
    let loader = Loader::new().model::<FittedNet>(net::SAVED_AS);
    let model: FittedModel<Classification, String> = loader.load(folder.join("net.model"))?;
    let classes = model.predict_csv(&Csv::open(rows)?)?;
    for class in model.classes() {
        println!("class {class}: {} rows", classes.iter().filter(|predicted| *predicted == class).count());
    }
    Ok(())
}

fn demonstrate() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let this_program = |task: &str| {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(task).arg(folder.path());
        Ok::<_, std::io::Error>(command)
    };

    println!("== Tuning");
    let mut first = this_program("tune")?.stdout(Stdio::piped()).spawn()?;
    let mut output = BufReader::new(first.stdout.take().ok_or("no output")?);
    for line in (&mut output).lines().take(9) {
        println!("{}", line?);
    }
    first.kill()?;
    first.wait()?;

    println!("\n== Killed. Tuning again");
    let has_tuned = this_program("tune")?.status()?.success();
    println!("\n== Serving");
    if has_tuned && this_program("serve")?.arg(DATA).status()?.success() {
        Ok(())
    } else {
        Err("a process failed".into())
    }
}
