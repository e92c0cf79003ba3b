//! Telling one winner from another, as hashes. A change to either needs a new format version.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::content::Content;
use crate::data::{RowSet, Rows, Targets, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::predict_checked;
use crate::select::Results;
use crate::store::Digest;

/// The key holds the winner's predictions for this many development rows.
const PROBED_ROWS: usize = 1000;

/// What can be known of an opening before a model sees the test rows.
pub(super) struct OpeningKey {
    /// A hash of the test rows, the winner and baseline, and what they were fitted on.
    pub hash: String,
    /// Whether an edit to the winner or the baseline would show in the hash. Records of format 1 have nothing else.
    pub shows_edits: bool,
}

impl OpeningKey {
    /// A description does not change when a model's code does, so the winner's behaviour goes in too. It goes in as
    /// `f32`, since machines differ in the last digits of an `f64`.
    pub fn new<T: Task>(selection: &Results<'_, T>, content: &Content) -> Result<Self> {
        let (rows, winner) = (selection.rows(), selection.best().description());
        let baseline = selection.baseline()?.description;
        let probe = rows.subset(&RowSet::from_iter((0..rows.len()).step_by(rows.len().div_ceil(PROBED_ROWS))));
        let predictions = predict_checked(&**selection.winner(), &probe.inputs())?;
        let values = predictions.values.iter().map(|&value| value.into());
        let behaviour = values.chain(predictions.scores.iter().flatten().copied());

        let mut digest = Digest::default();
        digest.words([content.test_hash, content.development_hash]);
        [winner, &baseline].into_iter().for_each(|model| add_description(&mut digest, model));
        digest.words(behaviour.map(|value: f64| (value as f32).to_bits().into()));
        let winner_shows_edits = winner.version.is_some() || !recites(&predictions, &probe);
        Ok(Self { hash: digest.hex(), shows_edits: winner_shows_edits && baseline.version.is_some() })
    }
}

/// Built-in models bear the crate's version. The key always gives them that of format 1, so that they stay the same
/// model from one release to the next for as long as they predict the same.
fn add_description(digest: &mut Digest, description: &Description) {
    let version = description.version.as_deref().unwrap_or_default().replace(env!("CARGO_PKG_VERSION"), "0.1.0");
    digest.name_and_settings(description, &version);
}

/// Whether nine in ten predictions are just the row's target, as those of any model that memorises are.
fn recites<T: Task>(predictions: &Predictions<T>, rows: &Rows<T>) -> bool {
    let is_recited = |&row: &usize| {
        let is_certain = |scores: &ndarray::Array2<f64>| scores.row(row).iter().all(|&p| p == 0.0 || p == 1.0);
        let [predicted, truth]: [f64; 2] = [predictions.values[row].into(), rows.y()[row].into()];
        predicted as f32 == truth as f32 && predictions.scores.as_ref().is_none_or(is_certain)
    };
    10 * (0..rows.len()).filter(is_recited).count() >= 9 * rows.len()
}

/// A hash of what `models` predict for the test rows, whatever the rows' order. Every test score follows from that.
pub(super) fn predictions_hash<T: Task>(
    content: &Content,
    test: &Rows<T>,
    models: [&Result<Predictions<T>>; 2],
) -> String {
    // Values count from a point near the targets, so that a large origin does not use up the digits that are kept.
    let origin = match T::targets(test.y()) {
        Targets::Values(y) => {
            let (least, most) = y.iter().fold((f64::MAX, f64::MIN), |(least, most), &y| (least.min(y), most.max(y)));
            least - (most / 2.0 - least / 2.0)
        }
        Targets::Classes(_) => 0.0,
    };
    let sum = |predictions: &Predictions<T>| {
        let of_row = |(row, &seed): (usize, &u64)| {
            let scores = predictions.scores.iter().flat_map(|scores| scores.row(row)).copied();
            let numbers = scores.chain([predictions.values[row].into() - origin]);
            numbers.fold(seed, |hash, number| xxh3_64_with_seed(&leading_bits(number).to_le_bytes(), hash))
        };
        content.test_rows.iter().enumerate().map(of_row).fold(0, u64::wrapping_add)
    };
    models.into_iter().fold(&mut Digest::default(), |digest, model| digest.words(model.as_ref().map(sum))).hex()
}

/// `number` rounded to the precision of an `f32`, but with the range of an `f64`.
fn leading_bits(number: f64) -> u64 {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    ((number + 0.0).to_bits() + (1 << (DROPPED - 1))) >> DROPPED
}
