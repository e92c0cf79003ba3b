use std::fs;
use std::path::Path;

use heldout::error::JournalError;
use heldout::prelude::*;
use heldout::split::{Fold, Folds};
use heldout::{Error, Result};
use tempfile::tempdir;

use crate::common::column;
use crate::search::probe::logged;

/// What `run` wrote under format version 1.
const SAMPLE: &[u8] = include_bytes!("../fixtures/journal_v1/run.journal");

struct Halves;

impl CrossValidator for Halves {
    fn folds(&self, _: &heldout::data::Structure) -> Result<Folds> {
        let half = |half: usize| (2 * half..2 * half + 2).collect();
        Ok(Folds::from_fn(2, move |fold| Fold { training: half(1 - fold), validation: half(fold) }))
    }
}

/// The validation scores, and the number of fits besides the refit.
fn run(folder: &Path) -> Result<(Vec<f64>, usize)> {
    let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0]), vec![2.0, 4.0, 5.0, 8.0])?;
    let (candidates, log) = logged([1.0, 2.0]);
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Halves).candidates(candidates);
    let scores = selector.journal(folder).select(&data)?.ranking().iter().map(|row| row.validation_score()).collect();
    Ok((scores, log.lock().unwrap().len() - 1))
}

/// Slope 2 has the errors (0.5, 0.5, 1, 0), and slope 1 has (2, 1, 0.5, 2.5).
const SCORES: [f64; 2] = [0.375, 2.875];

fn run_on(contents: &[u8]) -> Result<(Vec<f64>, usize)> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("run.journal"), contents).unwrap();
    let first = run(folder.path())?;
    assert_eq!(run(folder.path())?, (SCORES.to_vec(), 0));
    Ok(first)
}

#[test]
fn a_journal_of_format_1_is_still_read() -> Result<()> {
    assert_eq!(run_on(SAMPLE)?, (SCORES.to_vec(), 0));
    Ok(())
}

#[test]
fn a_file_torn_at_any_point_loses_only_the_torn_record() -> Result<()> {
    let ends: Vec<usize> = (1..=SAMPLE.len()).filter(|&at| SAMPLE.get(at).is_none_or(|&byte| byte == b'\n')).collect();
    assert_eq!(ends.len(), 5);
    for length in (0..SAMPLE.len()).step_by(37).chain(ends.iter().flat_map(|end| [end - 1, *end])) {
        let lost = ends[1..].iter().filter(|&&end| end > length).count();
        assert_eq!(run_on(&SAMPLE[..length])?, (SCORES.to_vec(), lost), "torn at {length}");
    }
    Ok(())
}

#[test]
fn a_record_with_a_changed_digit_is_redone_and_the_later_ones_are_kept() -> Result<()> {
    let text = str::from_utf8(SAMPLE).unwrap();
    assert_eq!(run_on(text.replacen(r#""tally":""#, r#""tally":"1"#, 1).as_bytes())?, (SCORES.to_vec(), 1));
    Ok(())
}

#[test]
fn a_later_format_is_refused() {
    let json = r#"{"header":{"version":2,"something":"new"}}"#;
    let refusal = run_on(format!("{:016x} {json}", xxhash_rust::xxh3::xxh3_64(json.as_bytes())).as_bytes());
    assert!(matches!(refusal, Err(Error::Journal(JournalError::UnknownVersion { found: 2, supported: 1, .. }))));
}
