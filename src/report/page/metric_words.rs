//! Metrics, for a reader who does not know them.

use crate::report::number::{percent, score};

/// Abbreviations, and what they stand for.
const LONG_NAMES: [(&str, &str); 7] = [
    ("MSE", "mean squared error"),
    ("RMSE", "root mean squared error"),
    ("MAE", "mean absolute error"),
    ("MAPE", "mean absolute percentage error"),
    ("sMAPE", "symmetric mean absolute percentage error"),
    ("MSLE", "mean squared logarithmic error"),
    ("ROC AUC", "area under the ROC curve"),
];

/// The start of a name, whether the score reads best in per cent, and what it is.
const MEANINGS: [(&str, bool, &str); 20] = [
    ("MSE", false, "the average of the squared misses"),
    ("RMSE", false, "the size of a typical miss, with large ones counting for more"),
    ("MAE", false, "the size of the average miss"),
    ("MAPE", true, "the average miss as a share of the true value"),
    ("sMAPE", true, "the average miss as a share of the true and predicted values"),
    ("MSLE", false, "a measure of misses in proportion to the true value"),
    ("median absolute error", false, "the size that half of the misses stay below"),
    ("R²", true, "the share of the target's variation that the model accounts for"),
    ("explained variance", true, "the share of the target's variation that the model accounts for"),
    ("accuracy", true, "the share of rows that it gets right"),
    ("balanced accuracy", true, "the share that it gets right, with each class counting equally"),
    ("misclassification rate", true, "the share of rows that it gets wrong"),
    ("log loss", false, "a penalty on its probabilities, above all on confident mistakes"),
    ("Brier score", false, "the average squared miss of its probabilities"),
    ("ROC AUC", false, "the chance that it ranks a row of the class above one that is not"),
    ("average precision", false, "how far it puts the rows of the class at the top of its list"),
    ("precision", true, "the share of the rows that it gives a class which truly have it"),
    ("recall", true, "the share of the rows of a class that it finds"),
    ("specificity", true, "the share of the rows outside a class that it leaves alone"),
    ("F1", false, "a balance of finding a class and avoiding false alarms"),
];

/// What follows `start` in `name`, if that is only a class, an average or a setting.
fn after<'a>(start: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(start).filter(|rest| rest.is_empty() || rest.starts_with(" of ") || rest.starts_with(" ("))
}

/// `name` with its abbreviation spelled out, and kept for the tables and plots that use it.
pub(super) fn readable(name: &str) -> String {
    let long = LONG_NAMES.iter().find(|(short, _)| after(short, name).is_some());
    long.map_or_else(|| name.to_owned(), |(_, long)| format!("{long} ({name})"))
}

fn entry(name: &str) -> Option<&'static (&'static str, bool, &'static str)> {
    MEANINGS.iter().find(|(start, ..)| after(start, name).is_some())
}

pub(super) fn meaning(name: &str) -> Option<&'static str> {
    entry(name).map(|&(.., meaning)| meaning)
}

/// A `value` of the metric, as a sentence gives it.
pub(super) fn figure(name: &str, value: f64) -> String {
    match entry(name) {
        Some((_, true, _)) if (0.01..0.99).contains(&value) => format!("{:.1}%", 100.0 * value),
        Some((_, true, _)) if value.is_finite() => percent(value),
        _ if (1000.0..1e15).contains(&value) => crate::text::separated(value.round() as u64),
        _ => score(value),
    }
}
