//! Leave-one-out by the leverage formula, and by really leaving out the rows where that cannot be trusted.

use std::ops::Range;

use rayon::prelude::*;

use super::FittedLinear;
use super::design::Picked;
use super::leverage::Formula;
use super::recipe::Member;
use super::series::PenaltyChange;
use super::shared::Shared;
use super::solve::{Solution, Solutions, read_off};
use crate::data::{Regression, RowSet};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::LeftOut;

/// The fit on all rows, from which the fits without one follow.
pub(super) struct WholeFit {
    /// The valid members, rising, and their solutions on all rows.
    members: Vec<usize>,
    solutions: Solutions,
    /// `None` if every row must really be left out.
    formula: Option<Formula>,
}

impl WholeFit {
    pub fn new(shared: &Shared<'_>, members: &[usize]) -> Option<Self> {
        let (recipe, design) = (&shared.recipe, shared.design());
        let moments = shared.total.as_ref().and_then(|total| shared.moments(total, None));
        if !recipe.is_direct() {
            let solutions = recipe.solve_moments(&moments?, design.basis, members)?;
            return Some(Self { members: members.to_vec(), solutions, formula: None });
        }
        let quick = moments.as_ref().and_then(|moments| recipe.directions_of_moments(moments, design.basis, members));
        let (directions, mut aims) = quick.or_else(|| recipe.directions_of_rows(&design, members).ok())?;
        let solutions = read_off(&directions, &aims);
        let change = match moments {
            _ if aims.iter().all(|aim| aim.penalty == 0.0) => Some(PenaltyChange::Settled),
            _ if !recipe.scaled && matches!(recipe.members[0], Member::Ratio(_)) => None,
            _ if !recipe.scaled && design.weights.is_none() => {
                aims.iter_mut().for_each(|aim| aim.penalty *= 1.0 - directions.centre.weight.recip());
                Some(PenaltyChange::Settled)
            }
            Some(moments) if recipe.scaled => {
                Some(PenaltyChange::Squares((0..design.terms).map(|term| moments.squares(term)).collect()))
            }
            Some(_) => Some(PenaltyChange::Weight),
            None => None,
        };
        Some(Self {
            members: members.to_vec(),
            solutions,
            formula: change.map(|change| Formula::new(directions, aims, change)),
        })
    }

    /// `member`'s solution on all rows.
    pub fn solution(&self, member: usize) -> Option<&Solution> {
        self.solutions[self.members.binary_search(&member).ok()?].as_ref().ok()
    }

    pub fn predict(
        &self,
        shared: &Shared<'_>,
        run: Range<usize>,
        members: &[usize],
    ) -> Option<Vec<Result<LeftOut<Regression>>>> {
        let design = shared.design();
        let mut left_out = match &self.formula {
            Some(formula) => {
                let mut all = formula.predict(&design, run.clone());
                let take = |member: &usize| Some(std::mem::take(&mut all[self.members.binary_search(member).ok()?]));
                members.iter().map(take).collect::<Option<_>>()?
            }
            None => vec![vec![f64::NAN; run.len()]; members.len()],
        };
        let mut open = vec![false; run.len()];
        for values in left_out.iter().filter(|values| crate::data::first_non_finite(values).is_some()) {
            open.iter_mut().zip(values).for_each(|(open, value)| *open |= !value.is_finite());
        }
        let open: Vec<usize> = (0..run.len()).filter(|&position| open[position]).collect();
        let refit = |&position: &usize| really_left_out(shared, run.start + position, members);
        let refitted: Option<Vec<_>> =
            if open.len() > 2 { open.par_iter().map(refit).collect() } else { open.iter().map(refit).collect() };
        for (position, predictions) in open.into_iter().zip(refitted?) {
            left_out.iter_mut().zip(predictions).for_each(|(values, prediction)| values[position] = prediction);
        }

        let mut in_sample = Vec::new().into_iter();
        if shared.wants.training {
            let solutions: Vec<&Solution> =
                members.iter().map(|&member| self.solution(member)).collect::<Option<_>>()?;
            in_sample = design
                .predict(&Picked::Run(run), Solution::stack(solutions.into_iter(), design.terms + 1).as_ref())
                .into_iter();
        }
        Some(
            left_out
                .into_iter()
                .map(|values| {
                    Ok(LeftOut {
                        validation: Predictions::new(values),
                        training: in_sample.next().map(Predictions::new),
                    })
                })
                .collect(),
        )
    }
}

/// Each member's prediction of `row` from a fit without it.
fn really_left_out(shared: &Shared<'_>, row: usize, members: &[usize]) -> Option<Vec<f64>> {
    let (design, picked) = (shared.design(), Picked::Run(row..row + 1));
    let moments = shared.total.as_ref().and_then(|total| shared.moments(total, Some(&design.sums(&picked))));
    if let Some(solutions) = moments.and_then(|moments| shared.recipe.solve_moments(&moments, design.basis, members)) {
        let solutions: Vec<Solution> = solutions.into_iter().collect::<Result<_, _>>().ok()?;
        return Some(design.predict(&picked, Solution::stack(solutions.iter(), design.terms + 1).as_ref()).concat());
    }
    let fitted = shared.fit_in_place(&RowSet::all_but(shared.rows.len(), row), members)?;
    let fitted: Vec<&FittedLinear> = fitted.iter().map(|one| one.as_ref().ok()).collect::<Option<_>>()?;
    let predictions = FittedLinear::predict_together(&fitted, &shared.rows.subset(&vec![row].into()).inputs()).ok()?;
    Some(predictions.iter().map(|one| one.values()[0]).collect())
}
