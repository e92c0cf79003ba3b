//! A blend of a run's best candidates, as one more row of its ranking.

mod model;
mod weights;

pub(crate) use model::Blend;

use std::sync::Arc;

use foldhash::HashMap;

use super::{Candidate, Evaluated, Lineup};
use crate::data::{RowSet, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Erased, Single};
use crate::models::wrappers::{can_be_averaged, threshold_of, weighted_mean};
use crate::numeric::parallel;
use crate::split::Fold;
use weights::Judge;

const INNER_FOLDS: usize = 5;

/// Weights are sought among this many candidates.
const SHORTLISTED: usize = 10;

/// The blend of the rows of `ranking`, whose predictions must be kept, and its own row. `None` if it would have one member.
///
/// Each validation row is scored by a blend whose members and weights were chosen on other rows.
pub(crate) fn blend<'m, T: Task>(
    ranking: &[Evaluated<'m, T>],
    lineup: &Lineup<'m, T>,
    is_sequential: bool,
) -> Result<Option<(Blend<'m, T>, Evaluated<'m, T>)>> {
    // A threshold changes the classes only, and those are not what is averaged.
    let is_eligible = |row: &&Evaluated<'m, T>| {
        threshold_of(row.description()).is_none()
            && row.scores.batches.iter().all(|batch| batch.predictions.as_ref().is_some_and(can_be_averaged))
    };
    let field = Vec::from_iter(ranking.iter().filter(is_eligible));
    let [best, _, ..] = field[..] else { return Ok(None) };
    let (plan, rows) = (best.plan(), best.plan().validated());
    let folds = rows.inner_folds(INNER_FOLDS)?;
    let all = RowSet::all(rows.len());
    let judges = Vec::from_iter(folds.iter().map(|fold| &fold.training).chain([&all]).map(|set| Judge::new(plan, set)));

    let losses = parallel::map(&field, |row| {
        let predictions = row.predictions().expect("it has predictions");
        Vec::from_iter(
            judges.iter().map(|judge| judge.as_ref().map_or(f64::NAN, |one| one.loss(&one.view(&predictions)))),
        )
    });
    let weigh = |(number, judge): (usize, &Option<Judge<'_, 'm, T>>)| {
        let mut order = Vec::from_iter((0..field.len()).filter(|&place| !losses[place][number].is_nan()));
        // On all rows the ranking is the order, so the best single candidate is a member.
        if number < folds.len() {
            order.sort_by(|&a, &b| {
                losses[a][number].total_cmp(&losses[b][number]).then(field[a].position().cmp(&field[b].position()))
            });
        }
        let (judge, shortlist) = (judge.as_ref()?, shortlist(order.into_iter().map(|place| field[place]), lineup));
        let views =
            shortlist.iter().map(|row| Some(judge.view(&*row.predictions().ok()?))).collect::<Option<Vec<_>>>()?;
        let members = judge.weights(&views)?.into_iter().zip(shortlist);
        Some(Vec::from_iter(members.filter(|(weight, _)| *weight > 0.0)))
    };
    let mut chosen = parallel::map(judges.iter().enumerate(), weigh);
    let Some(members) = chosen.pop().flatten().filter(|members| members.len() > 1) else { return Ok(None) };
    if chosen.iter().all(Option::is_none) {
        return Ok(None);
    }

    let predict = |(fold, members): (&Fold, Option<Vec<_>>)| {
        // Where there is nothing to learn from, as in the first stretch of time, it gains nothing on the best candidate.
        let members = members.unwrap_or_else(|| vec![(1.0, best)]);
        let pick = |(weight, row): &(f64, &Evaluated<'m, T>)| Ok((*weight, row.predictions()?.pick(&fold.validation)));
        let picked = members.iter().map(pick).collect::<Result<Vec<_>>>()?;
        Ok(weighted_mean(picked.iter().map(|(weight, predictions)| (*weight, predictions))))
    };
    let predictions =
        Predictions::of_folds(&folds, &folds.iter().zip(chosen).map(predict).collect::<Result<Vec<_>>>()?);

    let members = members.into_iter().map(|(weight, row)| (weight, row.candidate().clone())).collect();
    let blend = Blend { members, is_sequential };
    let alone = Candidate::only(Arc::new(Erased(Single(blend.clone()))))?;
    let candidate = Candidate { position: lineup.len(), kin: usize::MAX, ..alone };
    Ok(Evaluated::of_predictions(candidate.into(), plan, &predictions).ok().map(|row| (blend, row)))
}

/// The first few of `best_first`. Members of one fit are much alike, so each team's best goes before any team's second.
fn shortlist<'a, 'm, T: Task>(
    best_first: impl Iterator<Item = &'a Evaluated<'m, T>>,
    lineup: &Lineup<'m, T>,
) -> Vec<&'a Evaluated<'m, T>> {
    let mut counts = HashMap::default();
    let with_rank = |row: &'a Evaluated<'m, T>| {
        (*counts.entry(lineup.seat(row.position()).team).and_modify(|rank| *rank += 1).or_insert(0_usize), row)
    };
    let mut ranked = Vec::from_iter(best_first.map(with_rank));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().take(SHORTLISTED).map(|(_, row)| row).collect()
}
