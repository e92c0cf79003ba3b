//! Folds that a ranking metric cannot score, or not one by one. They are found before anything is fitted.

use super::ranked::Sides;
use crate::data::{RowSet, Structure, Targets, count_codes};
use crate::error::{MetricError, Result};
use crate::metric::classes::Scope;
use crate::split::Folds;

/// Checks that every fold validates rows on the `sides` of each class in `scope`.
pub(super) fn check_folds(metric: String, scope: &Scope, sides: Sides, rows: &Structure, folds: &Folds) -> Result<()> {
    let names = rows.class_names();
    let named = scope.class(names)?;
    let Some(Targets::Classes(codes)) = rows.targets() else { return Ok(()) };
    if folds.is_leave_one_out() {
        return Err(MetricError::SingleRowFolds { metric }.into());
    }
    let overall = count_codes(codes, names.len());
    let scored = scored_classes(named, &overall);
    for (fold, validation) in folds.iter().map(|fold| fold.validation).enumerate() {
        let counts = count_among(&validation, codes, names.len());
        let gaps = scored.iter().filter_map(|&class| match counts[class] {
            0 => Some((overall[class], "of", class)),
            all if all == validation.len() && sides == Sides::Both => {
                Some((rows.len() - overall[class], "outside", class))
            }
            _ => None,
        });
        if let Some((available, relation, class)) = gaps.min() {
            let advice = match available {
                0 => "the data has none".to_owned(),
                1 => "the data has only one, so choose a metric that pools folds".to_owned(),
                few if few < folds.len() => format!("the data has {few}, so at most {few} folds would work"),
                _ => "use fewer or larger folds, or a metric that pools them".to_owned(),
            };
            let lacking = format!("{relation} class {:?}", names[class]);
            return Err(MetricError::FoldLacksClass { metric, fold, lacking, advice }.into());
        }
    }
    Ok(())
}

/// Whether the folds validate fewer than `least` rows of a class in `scope` on average, and each has about its share.
///
/// Where shares differ, a fold that validates more of a class trained on less of it, and its scores are all too low.
pub(super) fn has_small_even_folds(scope: &Scope, least: usize, rows: &Structure, folds: &Folds) -> bool {
    let names = rows.class_names();
    let (Some(Targets::Classes(codes)), Ok(named)) = (rows.targets(), scope.class(names)) else { return false };
    let overall = count_codes(codes, names.len());
    let each = Vec::from_iter(folds.iter().map(|fold| count_among(&fold.validation, codes, names.len())));
    let is_small = |&class: &usize| each.iter().map(|fold| fold[class]).sum::<usize>() < least * folds.len();
    let is_even = |&class: &usize| {
        each.iter().all(|fold| {
            let expected = (overall[class] * fold.iter().sum::<usize>()) as f64 / rows.len() as f64;
            (fold[class] as f64 - expected).abs() <= 1.0 + expected / 10.0
        })
    };
    let scored = scored_classes(named, &overall);
    scored.iter().any(is_small) && scored.iter().all(is_even)
}

/// How many of `rows` have each class.
fn count_among(rows: &RowSet, codes: &[u32], classes: usize) -> Vec<usize> {
    count_codes(&rows.map(|row| codes[row]), classes)
}

/// The class that is `named`, or else those that have rows.
fn scored_classes(named: Option<u32>, counts: &[usize]) -> Vec<usize> {
    named.map_or_else(|| (0..counts.len()).filter(|&class| counts[class] > 0).collect(), |class| vec![class as usize])
}
