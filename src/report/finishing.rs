//! Sentences on what was added to the winner after the choice.

use super::number::{counted, score, significant};
use crate::data::Task;
use crate::select::Results;
use crate::test_set::{Coverage, Opened};

/// With more classes, only the least covered are named.
const MOST_CLASSES: usize = 6;

/// What the additions did to the validation scores.
pub(super) fn finishing_lines<T: Task>(selection: &Results<'_, T>) -> Vec<String> {
    let (ranked, finished) = (selection.chosen_row().validation_score(), selection.best().validation_score());
    let changed = (score(ranked) != score(finished)).then(|| format!("As it was ranked, it scored {}.", score(ranked)));
    let added = selection.metrics().iter().enumerate().skip(selection.plan().metrics().len());
    let of_threshold = added.filter_map(|(position, metric)| {
        let score = score(selection.best().validation_score_at(position).ok()?);
        Some(format!("With its threshold, the validation {} is {score}.", metric.name()))
    });
    changed.into_iter().chain(of_threshold).collect()
}

/// Nothing, unless the winner has ranges or sets.
pub(super) fn coverage_lines<T: Task>(report: &Opened<'_, T>) -> Vec<String> {
    let Ok(Coverage { asked, found, mean_size, mut by_class }) = report.coverage() else { return Vec::new() };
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
