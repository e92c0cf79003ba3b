use std::fs;

use super::*;

/// Two openings, of rows 0 to 3 with a guess of 1, and of rows 10 to 13 with a guess of 2.
const SAMPLE: &str = include_str!("../fixtures/format_1.ledger");

fn ledger_of(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf, Ledger) {
    let (folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    (folder, path.clone(), Ledger::new(path))
}

#[test]
fn the_stored_sample_of_format_1_is_understood() {
    for text in [SAMPLE.to_owned(), SAMPLE.replace('\n', "\r\n")] {
        let (_folder, _, ledger) = ledger_of(text);
        assert_eq!(shared(&ledger, trial(3.0, 2..11)), [2, 1]);
        assert_eq!(open(&ledger, trial(1.0, 0..4)).unwrap().score(), (1.0 + 0.0 + 1.0 + 4.0) / 4.0);
    }
}

#[test]
fn a_write_torn_at_any_byte_loses_no_finished_record() {
    let ends: Vec<usize> = SAMPLE.match_indices('\n').map(|(end, _)| end).collect();
    let near_an_end = |length: &usize| ends.iter().any(|end| end.abs_diff(*length) < 3);
    for length in (0..=SAMPLE.len()).filter(|length| length % 37 == 0 || near_an_end(length)) {
        let (_folder, _, ledger) = ledger_of(&SAMPLE[..length]);
        open(&ledger, trial(3.0, 20..23)).unwrap();
        let mut expected = vec![4; ends[1..].iter().filter(|&&end| end <= length).count()];
        expected.push(3);
        assert_eq!(shared(&ledger, trial(4.0, 0..30)), expected, "cut at {length}");
    }
}

#[test]
fn a_finished_record_that_changed_is_never_skipped() {
    let (_folder, _, ledger) = ledger_of(SAMPLE.replacen("Guess", "Guest", 1));
    assert!(matches!(open(&ledger, trial(3.0, 0..4)), Err(LedgerError::Damaged { line: 2, .. })));
}

#[test]
fn other_files_and_newer_formats_are_refused_and_left_alone() {
    let (_folder, path, ledger) = ledger_of("x,y");
    assert!(matches!(open(&ledger, trial(1.0, 0..4)), Err(LedgerError::NotALedger { .. })));
    assert_eq!(fs::read_to_string(path).unwrap(), "x,y");
    let (_folder, _, ledger) = ledger_of(SAMPLE.replacen("format 1", "format 2", 1));
    assert!(matches!(open(&ledger, trial(1.0, 0..4)), Err(LedgerError::UnknownVersion { found: 2, .. })));
}

#[test]
fn a_ledger_that_cannot_be_created_gives_no_look() {
    let (folder, _) = scratch();
    let ledger = Ledger::new(folder.path().join("absent/test.ledger"));
    assert!(matches!(open(&ledger, trial(1.0, 0..4)), Err(LedgerError::Io { .. })));
}
