//! Both intervals of a whole selection, held against the winner's score on many more rows.

use std::ops::RangeInclusive;

use heldout::Result;
use heldout::data::Task;
use heldout::prelude::*;
use heldout::stats::Doubt;

use super::draws::Draws;
use super::{Effort, Figure};

pub const USUAL: RangeInclusive<f64> = 0.92..=0.98;
pub const SKEWED: RangeInclusive<f64> = 0.9..=1.0;

/// `sample` gives the rows to select and test on, and the sealed rows that tell the truth.
pub fn coverage<T: Task, L: Send + Sync>(
    effort: Effort,
    (name, runs, target): (&str, usize, RangeInclusive<f64>),
    selector: &ModelSelector<'_, T>,
    sample: impl Fn(&mut Draws) -> Result<(Dataset<T, L>, TestSet<T>)> + Sync,
) -> Result<[Figure; 2]> {
    let trials = effort.trials(name, runs, |draws| {
        let (data, others) = sample(draws)?;
        let (selection, test) = selector.run(data)?;
        let (truth, report) = (others.evaluate(&selection)?.score(), test.evaluate(&selection)?);
        // An interval that is refused misleads nobody.
        let judge = |interval: Result<RangeInclusive<f64>>, doubt: Option<Doubt>| {
            interval.map_or((false, true), |interval| (interval.contains(&truth), doubt.is_some()))
        };
        Ok([judge(report.interval(), report.interval_doubt()), judge(selection.interval(), selection.interval_doubt())])
    })?;
    Ok([(0, "test"), (1, "validation")].map(|(side, rows)| {
        let (covered, doubted) = trials.iter().map(|trial| trial[side]).unzip();
        let doubted = effort.share("called unreliable".to_owned(), doubted, 0.9..=1.0);
        effort.share(format!("{name}: {rows}"), covered, target.clone()).excused_by(doubted)
    }))
}
