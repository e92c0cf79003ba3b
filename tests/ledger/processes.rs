//! Each test starts copies of itself, which find their job in the environment.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::*;

/// In a copy, opens rows 0 to 99 when standard input closes, prints the outcome, and returns true.
fn ran_as_copy() -> bool {
    let (Ok(path), Ok(guess)) = (std::env::var("LEDGER_PATH"), std::env::var("LEDGER_GUESS")) else { return false };
    let trial = trial(guess.parse().unwrap(), 0..100);
    eprintln!("ready");
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
    match open(&Ledger::new(path), trial) {
        Ok(_) => eprintln!("opened"),
        Err(LedgerError::AlreadyOpened { .. }) => eprintln!("refused"),
        Err(LedgerError::Io { .. }) => eprintln!("unwritable"),
        Err(other) => panic!("{other}"),
    }
    true
}

fn start(mut program: Command, test: &str, path: &Path, guess: usize) -> Child {
    program.args(["--exact", &format!("ledger::processes::{test}"), "--nocapture"]);
    program.env("LEDGER_PATH", path).env("LEDGER_GUESS", guess.to_string());
    let mut child = program.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn outcome(child: Child) -> String {
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap().trim().to_owned()
}

#[test]
fn of_processes_that_race_only_one_gets_a_look() {
    if ran_as_copy() {
        return;
    }
    for _ in 0..10 {
        let (_folder, path) = scratch();
        let copy = |guess| {
            start(
                Command::new(std::env::current_exe().unwrap()),
                "of_processes_that_race_only_one_gets_a_look",
                &path,
                guess,
            )
        };
        let mut copies: Vec<Child> = (0..3).map(copy).collect();
        copies.iter_mut().for_each(|copy| drop(copy.stdin.take()));
        let mut outcomes: Vec<String> = copies.into_iter().map(outcome).collect();
        outcomes.sort();
        assert_eq!(outcomes, ["opened", "refused", "refused"]);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_gives_no_look_and_loses_nothing() {
    if ran_as_copy() {
        return;
    }
    let (_folder, path) = scratch();
    open(&Ledger::new(&path), trial(1.0, 200..202)).unwrap();
    let before = std::fs::read(&path).unwrap();
    // A limit on the size of files, of one or two kilobytes, stops the write part-way as a full disk does.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$0\" \"$@\""]).arg(std::env::current_exe().unwrap());
    assert_eq!(outcome(start(limited, "a_full_disk_gives_no_look_and_loses_nothing", &path, 2)), "unwritable");
    assert_eq!(std::fs::read(&path).unwrap(), before);
    assert_eq!(open(&Ledger::new(&path), trial(3.0, 0..100)).unwrap().other_openings(), Some(&[][..]));
}
