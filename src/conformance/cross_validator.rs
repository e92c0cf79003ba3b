use std::any::type_name;

use super::{ensure, run, unless_refused};
use crate::data::Structure;
use crate::error::{Check, Result};
use crate::split::{CrossValidator, Fold, Folds};

/// Checks a cross-validator on `rows`, which it must accept, and on variations of them, which it may refuse.
///
/// # Errors
/// The first of [`ValidResults`](Check::ValidResults), [`Repeatable`](Check::Repeatable),
/// [`Structure`](Check::Structure) and [`FewRows`](Check::FewRows) that fails.
pub fn check_cross_validator<S: CrossValidator>(scheme: S, rows: &Structure) -> Result<()> {
    let subject = type_name::<S>();
    let folds = run(subject, Check::ValidResults, || {
        let folds = scheme.folds(rows)?;
        folds.verify(rows).map(|()| folds)
    })?;
    run(subject, Check::Repeatable, || same_folds(&folds, &scheme.folds(rows)?))?;
    run(subject, Check::Structure, || {
        // Neither follows the order of the rows, which a scheme could obey by luck.
        let groups = (0..rows.len()).map(|row| row % rows.len().div_ceil(3));
        let times = (0..rows.len() as i64).rev();
        let grouped = rows.groups().is_none().then(|| rows.clone().with_groups(groups));
        let timed = rows.times().is_none().then(|| rows.clone().with_times(times));
        [grouped, timed].into_iter().flatten().try_for_each(|rows| {
            let rows = rows?;
            scheme.folds(&rows).map_or(Ok(()), |folds| folds.verify(&rows))
        })
    })?;
    run(subject, Check::FewRows, || {
        (1..=rows.len().min(3)).try_for_each(|len| {
            let few = rows.gather(&(0..len).collect());
            unless_refused(|| scheme.folds(&few)?.verify(&few)).map(drop)
        })
    })
}

fn same_folds(first: &Folds, second: &Folds) -> Result<()> {
    ensure(first.len() == second.len(), || format!("it made {} folds, then {}", first.len(), second.len()))?;
    let listed = |fold: Fold| (fold.training.to_vec(), fold.validation.to_vec());
    first.iter().zip(second.iter()).enumerate().try_for_each(|(number, (first, second))| {
        ensure(listed(first) == listed(second), || format!("fold {number} had other rows the second time"))
    })
}
