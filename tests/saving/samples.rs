//! Files of each format, with what their models predicted before they were saved. They must never be regenerated.

use std::collections::BTreeMap;
use std::path::Path;

use approx::assert_relative_eq;
use serde::Deserialize;

use crate::saving::zoo::*;

#[derive(Deserialize)]
struct Expected {
    /// Empty for regression.
    labels: Vec<String>,
    /// Predictions, or rows × classes of probabilities.
    numbers: Vec<f64>,
}

#[test]
fn files_of_format_1_predict_what_they_did_when_saved() {
    check_samples("model_v1", 15);
}

#[test]
fn files_of_format_2_predict_what_they_did_when_saved() {
    check_samples("model_v2", 15);
}

#[test]
fn ensembles_of_format_2_predict_what_they_did_when_saved() {
    check_samples("model_v2_ensembles", 4);
}

#[test]
fn blends_encodings_and_steps_after_the_choice_of_format_2_predict_what_they_did_when_saved() {
    check_samples("model_v2_parts", 6);
}

#[test]
fn ranges_and_sets_of_format_2_are_what_they_were_when_saved() -> heldout::Result<()> {
    let sample = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/model_v2_parts").join(name);
    let stored = std::fs::read(sample("coverage.json")).unwrap();
    let (ends, sets): (Vec<f64>, Vec<Vec<String>>) = serde_json::from_slice(&stored).unwrap();
    let (regressor, classifier) =
        (Regressor::load(sample("ranges.model"))?, Classifier::load(sample("finished.model"))?);
    let x = regressor.schema().encode_csv(&penguins(29))?;
    let found =
        Vec::from_iter(regressor.predict_ranges(&x)?.into_iter().flat_map(|range| [*range.start(), *range.end()]));
    assert_relative_eq!(found[..], ends[..], max_relative = 1e-12);
    assert_eq!(classifier.predict_sets(&x)?, Vec::from_iter(sets.iter().map(Vec::from_iter)));
    Ok(())
}

fn check_samples(folder: &str, count: usize) {
    let sample = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder).join(name);
    let stored = std::fs::read(sample("predictions.json")).unwrap();
    let expected: BTreeMap<String, Expected> = serde_json::from_slice(&stored).unwrap();
    assert_eq!(expected.len(), count);
    let csv = penguins(29);
    for (name, Expected { labels, numbers }) in expected {
        let path = sample(&format!("{name}.model"));
        let found = if labels.is_empty() {
            Regressor::load(path).unwrap().predict_csv(&csv).unwrap().to_vec()
        } else {
            let model = Classifier::load(path).unwrap();
            assert_eq!(model.predict_csv(&csv).unwrap().to_vec(), labels, "{name}");
            model.predict_probabilities(&model.schema().encode_csv(&csv).unwrap()).unwrap().into_iter().collect()
        };
        // Processors differ in the order and fusing of sums.
        assert_relative_eq!(found[..], numbers[..], epsilon = 0.0, max_relative = 1e-12);
    }
}

/// It was fitted on exact values of 2 × price + the day of the month + 100 in the north, with 7 for the first term
/// where the price was `unbekannt`.
#[test]
fn a_file_of_format_2_reads_cells_as_its_training_data_was_read() -> heldout::Result<()> {
    let model = Regressor::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/model_v2/reading.model"))?;
    let rows = "region;price;day\nnorth;1.000 €;03.02.2024\nSouth;unbekannt;01.04.2024\n";
    let found = model.predict_csv(&heldout::data::Csv::from_reader(rows.as_bytes())?)?.to_vec();
    assert_relative_eq!(found[..], [2103.0, 8.0][..], max_relative = 1e-9);
    Ok(())
}
