//! Leave-one-out from the one fit on all rows.
//!
//! Without row i, its residual is e / (1 − h), where e is its residual in the full fit and h its leverage. That holds
//! for a fixed penalty matrix. Ours is the mean loss's, so it shrinks by the row's part in the weight and the scaling.

use std::ops::Range;

use faer::Mat;
use rayon::prelude::*;

use super::FittedLinear;
use super::design::{BLOCK, Picked};
use super::directions::Directions;
use super::matrix::{multiply_into, vectorised};
use super::recipe::{Aim, Member};
use super::series::{PenaltyChange, Series};
use super::shared::Shared;
use super::solve::{Solution, Solutions, read_off};
use crate::data::{Regression, RowSet};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::shortcut::{Evidence, Trial};

/// Dividing by a smaller 1 − h would lose too many digits, so such a row is really left out.
const LEAST_SLACK: f64 = 1e-4;

pub(super) struct Leverages {
    /// The valid members, rising, and their solutions on all rows.
    members: Vec<usize>,
    solutions: Solutions,
    /// `None` if every row must really be left out.
    formula: Option<Formula>,
}

struct Formula {
    directions: Directions,
    aims: Vec<Aim>,
    change: PenaltyChange,
}

impl Leverages {
    pub fn new(shared: &Shared<'_>, members: &[usize]) -> Option<Self> {
        let (recipe, design) = (shared.recipe, shared.design());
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
            formula: change.map(|change| Formula { directions, aims, change }),
        })
    }

    /// `member`'s solution on all rows.
    pub fn solution(&self, member: usize) -> Option<&Solution> {
        self.solutions[self.members.binary_search(&member).ok()?].as_ref().ok()
    }

    pub fn trials(
        &self,
        shared: &Shared<'_>,
        run: Range<usize>,
        members: &[usize],
    ) -> Option<Vec<Result<Trial<Regression>>>> {
        let design = shared.design();
        let mut left_out = match &self.formula {
            Some(formula) => {
                let aim = |member: &usize| Some(formula.aims[self.members.binary_search(member).ok()?]);
                formula.predict(shared, run.clone(), &members.iter().map(aim).collect::<Option<Vec<_>>>()?)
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
        let evidence = |values| Evidence::Predictions(Predictions::new(values));
        Some(
            left_out
                .into_iter()
                .map(|values| Ok(Trial { validation: evidence(values), training: in_sample.next().map(evidence) }))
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

impl Formula {
    /// For each aim, each row's prediction by the fit without it, or NaN where the formula cannot be trusted.
    fn predict(&self, shared: &Shared<'_>, run: Range<usize>, aims: &[Aim]) -> Vec<Vec<f64>> {
        let (design, directions) = (shared.design(), &self.directions);
        let (centre, count) = (&directions.centre, directions.projections.len());
        // With a first row for the table's column of ones, the axes centre the terms as well.
        let shifts = directions.project(&centre.means);
        let axes = Mat::from_fn(directions.axes.nrows() + 1, count, |row, direction| match row {
            0 => -shifts[direction],
            _ => directions.axes[(row - 1, direction)],
        });
        let gains = directions.gains(aims);
        let reach = Mat::from_fn(count, aims.len(), |direction, member| {
            gains[(direction, member)] * directions.projections[direction]
        });
        let level = design.basis.target_origin + centre.means[design.terms];
        let own_leverage = if design.basis.intercept { centre.weight.recip() } else { 0.0 };
        let series = Series::new(directions, &self.change, aims, &reach);

        let mut predictions: Vec<Vec<f64>> = aims.iter().map(|_| Vec::with_capacity(run.len())).collect();
        let (height, mut cells) = (run.len().min(BLOCK), Vec::new());
        let (mut rotated, mut fitted, mut spread) =
            (Mat::zeros(height, count), Mat::zeros(height, aims.len()), Mat::zeros(height, aims.len()));
        for start in run.clone().step_by(BLOCK) {
            let rows = start..run.end.min(start + BLOCK);
            let weights: Vec<f64> = rows.clone().map(|row| design.weight(row)).collect();
            let table = design.unweighted().table(&Picked::Run(rows.clone()), &mut cells).get(.., ..axes.nrows());
            multiply_into(rotated.get_mut(..rows.len(), ..), table, axes.as_ref());
            multiply_into(fitted.get_mut(..rows.len(), ..), rotated.get(..rows.len(), ..), reach.as_ref());
            vectorised(
                #[inline(always)]
                || {
                    (0..count).for_each(|direction| {
                        rotated.col_as_slice_mut(direction).iter_mut().for_each(|cell| *cell *= *cell)
                    })
                },
            );
            multiply_into(spread.get_mut(..rows.len(), ..), rotated.get(..rows.len(), ..), gains.as_ref());
            if let Some(series) = &series {
                series.correct(table.get(.., 1..), &weights, &mut fitted, &mut spread);
            }
            vectorised(
                #[inline(always)]
                || {
                    for (member, predictions) in predictions.iter_mut().enumerate() {
                        let fits = fitted.col_as_slice(member).iter().zip(spread.col_as_slice(member));
                        let cases = design.y[rows.clone()].iter().zip(&weights).zip(fits);
                        predictions.resize(predictions.len() + rows.len(), 0.0);
                        for (prediction, ((y, weight), (fit, spread))) in
                            predictions[start - run.start..].iter_mut().zip(cases)
                        {
                            let leverage = weight * (own_leverage + spread);
                            let pull = (y - level - fit) * leverage / (1.0 - leverage);
                            *prediction = if 1.0 - leverage > LEAST_SLACK { level + (fit - pull) } else { f64::NAN };
                        }
                    }
                },
            );
        }
        predictions
    }
}
