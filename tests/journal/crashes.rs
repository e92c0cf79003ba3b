//! These tests run this binary again as a child, which selects with the journal that `CHILD` names.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use heldout::Error;
use heldout::error::JournalError;
use heldout::prelude::*;
use heldout::select::{Event, Progress};
use tempfile::tempdir;

use crate::common::Draws;
use crate::search::probe::{Together, everything, line, slopes, tenths};

const CHILD: &str = "HELDOUT_TEST_JOURNAL";
const FITS: usize = 60;

fn selector() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidates(slopes(tenths(9))).candidates(Together(slopes([0.9, 1.0, 1.1])))
}

/// In a child, selects while printing a line for each finished fit, and never returns.
fn become_child_if_asked() {
    let Some(folder) = std::env::var_os(CHILD) else { return };
    let announce = |event: &Event, _: &Progress| {
        if let Event::Fitted { .. } = event {
            println!("\nfitted");
        }
    };
    let code = match selector().journal(folder).observer(announce).select(&line(300)) {
        Ok(selection) => i32::from(everything(&selection) != everything(&selector().select(&line(300)).unwrap())),
        Err(Error::Journal(JournalError::Io { .. })) => 3,
        Err(other) => panic!("{other}"),
    };
    // Waiting for the parent keeps the child alive until it is killed, however fast it was.
    std::io::stdin().lines().count();
    std::process::exit(code);
}

/// Runs the current test again in a child, after the shell commands in `limits`.
fn spawn(folder: &Path, limits: &str) -> Child {
    let (binary, thread) = (std::env::current_exe().unwrap(), std::thread::current());
    (Command::new("sh").arg("-c").arg(format!("{limits} exec \"$@\"")).arg("sh").arg(binary))
        .args([thread.name().unwrap(), "--exact", "--nocapture"])
        .env(CHILD, folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn announcements(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).filter(|line| line == "fitted")
}

/// Checks that a resumed run gives the uninterrupted result, and returns how many fits it read.
fn resume(folder: &Path) -> usize {
    let read = Arc::new(AtomicUsize::new(0));
    let writer = read.clone();
    let count = move |_: &Event, progress: &Progress| writer.store(progress.from_journal, Ordering::Relaxed);
    let resumed = selector().journal(folder).observer(count).select(&line(300)).unwrap();
    assert_eq!(everything(&resumed), everything(&selector().select(&line(300)).unwrap()));
    read.load(Ordering::Relaxed)
}

#[test]
fn a_run_killed_at_50_random_moments_resumes_to_the_identical_ranking() {
    become_child_if_asked();
    let (mut draws, mut cut_short) = (Draws::new(1), 0);
    for _ in 0..50 {
        let folder = tempdir().unwrap();
        let mut child = spawn(folder.path(), "");
        let mut lines = announcements(&mut child);
        let heard = lines.by_ref().take(draws.below(FITS - 10)).count();
        std::thread::sleep(Duration::from_micros(draws.below(300) as u64));
        child.kill().unwrap();
        let (finished, _input) = (heard + lines.count(), child.stdin.take());
        assert_eq!(child.wait().unwrap().signal(), Some(9));
        let read = resume(folder.path());
        assert!(read >= finished, "{finished} fits finished, and {read} were kept");
        cut_short += usize::from(read < FITS);
    }
    assert!(cut_short > 0);
}

#[test]
fn a_full_disk_stops_the_run_with_an_error_and_loses_no_finished_fit() {
    become_child_if_asked();
    for blocks in [0, 1, 20, 45] {
        let folder = tempdir().unwrap();
        let mut child = spawn(folder.path(), &format!("trap '' XFSZ; ulimit -f {blocks};"));
        drop(child.stdin.take());
        let finished = announcements(&mut child).count();
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert_eq!(resume(folder.path()), finished);
        assert_eq!(finished > 0, blocks >= 20);
        assert_eq!(resume(folder.path()), FITS);
    }
}

#[test]
fn two_processes_on_one_journal_both_succeed_and_damage_no_record() {
    become_child_if_asked();
    for _ in 0..5 {
        let folder = tempdir().unwrap();
        for child in [spawn(folder.path(), ""), spawn(folder.path(), "")] {
            assert!(child.wait_with_output().unwrap().status.success());
        }
        let text = std::fs::read_to_string(folder.path().join("run.journal")).unwrap();
        assert!(text.lines().skip(1).all(|line| serde_json::from_str::<serde_json::Value>(&line[17..]).is_ok()));
        assert_eq!(text.matches("\"header\"").count(), 1);
        assert_eq!(resume(folder.path()), FITS);
    }
}
