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
fn the_stored_sample_of_format_2_is_understood() {
    let sample = include_str!("../fixtures/format_2.ledger");
    let (_folder, path, ledger) = ledger_of(sample);
    assert_eq!(open(&ledger, trial(1.0, 0..4)).unwrap().other_openings().unwrap().len(), 1);
    assert_eq!(open(&ledger, reciting(7.0, 0..4)).unwrap().score(), (49.0 + 36.0 + 25.0 + 16.0) / 4.0);
    assert_eq!(shared(&ledger, reciting(8.0, 0..4)), [4, 4]);
    assert_eq!(fs::read_to_string(path).unwrap(), sample);
}

#[test]
fn a_file_of_format_1_keeps_its_lines_when_it_grows() {
    let (_folder, path, ledger) = ledger_of(SAMPLE);
    open(&ledger, trial(3.0, 20..23)).unwrap();
    assert!(fs::read_to_string(path).unwrap().starts_with(&SAMPLE.replacen("format 1", "format 2", 1)));
    assert_eq!(shared(&ledger, trial(4.0, 0..30)), [4, 4, 3]);
}

#[test]
fn format_1_vouches_only_for_a_winner_whose_edits_it_would_show() {
    // Written by release 0.1.0, for `reciting(7.0, 0..4)` and for one nearest neighbour on rows 10 to 13.
    let (_folder, _, ledger) = ledger_of(include_str!("../fixtures/format_1_memorising.ledger"));
    assert_eq!(shared(&ledger, reciting(7.0, 0..4)), [4]);
    let nearest = ModelSelector::new(MeanSquaredError).candidate(Knn::new(1)).select(&data(100..120)).unwrap();
    assert_eq!(open(&ledger, (nearest, TestSet::seal(data(10..14)))).unwrap().other_openings(), Some(&[][..]));
}

#[test]
fn a_file_cut_within_a_line_is_refused_and_left_alone() {
    let ends: Vec<usize> = SAMPLE.match_indices('\n').map(|(end, _)| end).collect();
    let near_an_end = |length: &usize| ends.iter().any(|end| end.abs_diff(*length) < 3);
    for length in (1..=SAMPLE.len()).filter(|length| length % 37 == 1 || near_an_end(length)) {
        let (_folder, path, ledger) = ledger_of(&SAMPLE[..length]);
        let whole = ends.iter().filter(|&&end| end <= length).count();
        let opened = open(&ledger, trial(3.0, 20..23));
        if ends.contains(&length) || ends.contains(&(length - 1)) {
            opened.unwrap();
            assert_eq!(shared(&ledger, trial(4.0, 0..30)), [vec![4; whole - 1], vec![3]].concat(), "cut at {length}");
        } else {
            assert!(
                matches!(opened, Err(LedgerError::Unfinished { line, .. }) if line == whole + 1),
                "cut at {length}"
            );
            assert_eq!(fs::read_to_string(path).unwrap(), SAMPLE[..length]);
        }
    }
}

#[test]
fn an_opening_that_showed_no_result_counts_and_can_be_completed_once() {
    let (_folder, path) = scratch();
    open(&Ledger::new(&path), reciting(7.0, 0..4)).unwrap();
    let (_folder, _, ledger) =
        ledger_of(fs::read_to_string(path).unwrap().split_inclusive('\n').take(2).collect::<String>());
    assert_eq!(shared(&ledger, trial(1.0, 0..4)), [4]);
    open(&ledger, reciting(7.0, 0..4)).unwrap();
    assert_eq!(shared(&ledger, reciting(8.0, 0..4)), [4]);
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
    let (_folder, _, ledger) = ledger_of(SAMPLE.replacen("format 1", "format 3", 1));
    assert!(matches!(open(&ledger, trial(1.0, 0..4)), Err(LedgerError::UnknownVersion { found: 3, .. })));
}

#[test]
fn a_ledger_that_cannot_be_created_gives_no_look() {
    let (folder, _) = scratch();
    let ledger = Ledger::new(folder.path().join("absent/test.ledger"));
    assert!(matches!(open(&ledger, trial(1.0, 0..4)), Err(LedgerError::Io { .. })));
}
