//! Sentences on what was added to the winner after the choice.

use super::number::{counted, score, significant};
use crate::data::Task;
use crate::metric::Needs;
use crate::models::wrappers::threshold_of;
use crate::select::Results;
use crate::test_set::Coverage;

/// With more classes, only the least covered are named.
const MOST_CLASSES: usize = 6;

/// The positions of the reported metrics that the winner's threshold moves, if it has one.
///
/// The metric that the threshold was chosen for is among them, unless it is the one that ranks.
pub(super) fn threshold_metrics<T: Task>(selection: &Results<'_, T>) -> Vec<usize> {
    let (metrics, has_threshold) = (selection.metrics(), threshold_of(selection.best().description()).is_some());
    let reads_classes = |at: usize| metrics[at].needs() == Needs::Predictions || metrics[at].bound().is_some();
    (1..metrics.len()).filter(|&at| has_threshold && reads_classes(at)).collect()
}

/// What the additions did to the validation scores.
pub(super) fn finishing_lines<T: Task>(selection: &Results<'_, T>) -> Vec<String> {
    let (ranked, finished) = (selection.chosen_row().validation_score(), selection.best().validation_score());
    let changed = (score(ranked) != score(finished)).then(|| format!("As it was ranked, it scored {}.", score(ranked)));
    // The table has these scores for a winner that is as it was ranked.
    let is_finished = selection.best().description() != selection.chosen_row().description();
    let of_threshold = threshold_metrics(selection).into_iter().filter(|_| is_finished).filter_map(|position| {
        let score = score(selection.best().validation_score_at(position).ok()?);
        Some(format!("With its threshold, the validation {} is {score}.", selection.metrics()[position].name()))
    });
    changed.into_iter().chain(of_threshold).collect()
}

/// The first line is about all the test rows.
pub(super) fn coverage_lines(coverage: &Coverage) -> Vec<String> {
    let Coverage { asked, found, mean_size, mut by_class } = coverage.clone();
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let (asked, found) = ((1e6 * asked).round() / 1e4, percent(found));
    if by_class.is_empty() {
        return vec![format!(
            "Its {asked}% ranges hold {found} of the test targets, and are {} wide on average.",
            score(mean_size)
        )];
    }
    by_class.sort_by(|a, b| a.1.total_cmp(&b.1));
    let hidden = by_class.split_off(by_class.len().min(MOST_CLASSES));
    let shown = by_class.iter().map(|(class, share)| format!("{} of {class}", percent(*share)));
    let rest = (!hidden.is_empty()).then(|| format!("and no less of {}", counted(hidden.len(), "other")));
    vec![
        format!(
            "Its {asked}% sets hold {found} of the test rows' classes, with {} classes on average.",
            significant(mean_size, 3)
        ),
        format!("By class, they hold {}.", Vec::from_iter(shown.chain(rest)).join(", ")),
    ]
}
