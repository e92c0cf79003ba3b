//! Leave-one-out by the leverage formula, and by really leaving out the rows where that cannot be trusted.
//!
//! The formula works on the rows as the default steps of all rows encode them. Without a row the medians move, but a
//! column and its gap indicator span the same space under any fill, so only a penalty notices. The few rows without
//! which the steps make other columns are really left out.

use std::ops::Range;
use std::sync::Arc;

use super::FittedLinear;
use super::basis::Basis;
use super::centred::Moments;
use super::design::{Design, Picked};
use super::leverage::Formula;
use super::recipe::{Member, Recipe};
use super::series::PenaltyChange;
use super::solution::{Solution, Solutions};
use super::solve::{MOST_SQUARE, is_wide, read_off, weighing_only};
use super::totals::Totals;
use crate::data::{Regression, RowSet, Rows, first_non_finite};
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Fits, FoldContext, LeftOut, Setup, Shortcut};
use crate::numeric::parallel;
use crate::preprocess::{Census, Chain, Encoder, needs_default_steps};

pub(super) struct LeaveOneOut<'a> {
    recipe: Recipe,
    rows: &'a Rows<Regression>,
    wants_training: bool,
    /// If the rows need the default steps.
    census: Option<Census<'a>>,
    /// For really leaving a row out without reading the others.
    totals: Option<Totals<'a>>,
    /// The rows after the default steps, and the basis of the fit on all of them.
    encoded: Rows<Regression>,
    basis: Arc<Basis>,
    /// The valid members, rising, and their solutions on all rows.
    members: Vec<usize>,
    solutions: Solutions,
    /// `None` if every row must really be left out.
    formula: Option<Formula>,
}

impl<'a> LeaveOneOut<'a> {
    pub fn new(recipe: Recipe, setup: &Setup<'a, Regression>) -> Option<Self> {
        let (rows, (_, encoded)) = (setup.rows, Chain::fit(&[], setup.rows, || false).ok()?);
        let members = recipe.valid(encoded.x().ok()?.ncols())?;
        let basis = Arc::new(Basis::new(&encoded, recipe.degree(&members), recipe.intercept).ok()?);
        let design = Design::new(&encoded, &basis);
        let sums = (!is_wide(&design) && design.terms <= MOST_SQUARE).then(|| design.sums(&design.all()));
        let moments = sums.as_ref().and_then(|sums| Moments::from_sums(sums.as_ref(), None, basis.intercept));

        let census = needs_default_steps(rows.schema()).then(|| Census::of(rows));
        let (solutions, formula) = match recipe.is_direct() {
            true => solve_directly(&recipe, &design, &members, moments, census.as_ref())?,
            false => (recipe.solve_moments(moments?, &basis, &members, design.cancel)?, None),
        };
        let totals = sums.and_then(|sums| match &census {
            None => Some(Totals::new(rows, basis.clone(), sums)),
            Some(_) if recipe.is_polynomial() => None,
            Some(census) => {
                let basis =
                    Arc::new(Basis::encoding(rows, census.wide_encoder_for_any_row(), None, recipe.intercept).ok()?);
                let sums = Design::new(rows, &basis).sums(&design.all());
                Some(Totals::new(rows, basis, sums))
            }
        });
        design.cancel.check().ok()?;
        let wants_training = setup.wants.training;
        Some(Self { recipe, rows, wants_training, census, totals, encoded, basis, members, solutions, formula })
    }

    /// Each member's prediction of each row of `run` by the fit without it.
    fn predict(&self, run: Range<usize>, places: &[usize]) -> Option<Vec<Vec<f64>>> {
        let (design, census) = (Design::new(&self.encoded, &self.basis), self.census.as_ref());
        let mut left_out = match &self.formula {
            Some(formula) => formula.predict(&design, census, run.clone(), places),
            None => vec![vec![f64::NAN; run.len()]; places.len()],
        };
        let mut open: Vec<bool> = run.clone().map(|row| census.is_some_and(|census| census.depends_on(row))).collect();
        for values in left_out.iter().filter(|values| first_non_finite(values).is_some()) {
            open.iter_mut().zip(values).for_each(|(open, value)| *open |= !value.is_finite());
        }
        let open: Vec<usize> = (0..run.len()).filter(|&position| open[position]).collect();
        let members: Vec<usize> = places.iter().map(|&place| self.members[place]).collect();
        let refitted = parallel::map(&open, |&position| self.really_left_out(run.start + position, &members));
        for (position, predictions) in open.into_iter().zip(refitted) {
            left_out.iter_mut().zip(predictions?).for_each(|(values, prediction)| values[position] = prediction);
        }
        Some(left_out)
    }

    /// Each member's prediction of `row` from a fit without it.
    fn really_left_out(&self, row: usize, members: &[usize]) -> Option<Vec<f64>> {
        self.rows.check_cancelled().ok()?;
        let (training, held) = (RowSet::all_but(self.rows.len(), row), RowSet::from(row..row + 1));
        if let Some(totals) = &self.totals {
            let sums = totals.without(self.census.as_ref(), (&training, &held), None);
            let design = Design::new(self.rows, &sums.basis);
            if let Some(solutions) = totals.solve(&sums, &self.recipe, members, design.cancel) {
                let solutions: Vec<Solution> = solutions.into_iter().collect::<Result<_, _>>().ok()?;
                let coefficients = Solution::stack(solutions.iter(), design.terms + 1);
                return Some(design.predict(&Picked::Run(row..row + 1), coefficients.as_ref()).concat());
            }
        }
        let (steps, training) = Chain::fit(&[], &weighing_only(self.rows, &training)?, || false).ok()?;
        let fitted = self.recipe.fit(&training, members).ok()?;
        let fitted: Vec<&FittedLinear> = fitted.iter().map(|one| one.as_ref().ok()).collect::<Option<_>>()?;
        let predictions =
            steps.apply(&self.rows.subset(&held).inputs(), |row| FittedLinear::predict_together(&fitted, row));
        Some(predictions.ok()?.iter().map(|one| one.values()[0]).collect())
    }
}

/// The solutions on all rows, and the formula if there is one for these members.
fn solve_directly(
    recipe: &Recipe,
    design: &Design<'_>,
    members: &[usize],
    moments: Option<Moments>,
    census: Option<&Census<'_>>,
) -> Option<(Solutions, Option<Formula>)> {
    let quick =
        moments.clone().and_then(|moments| recipe.directions_of_moments(moments, design.basis, members, design.cancel));
    let (directions, mut aims) = quick.or_else(|| recipe.directions_of_rows(design, members).ok())?;
    let solutions = read_off(&directions, &aims);
    let fills = census.map_or_else(Vec::new, |census| census.encoder().fills);
    let change = match moments {
        _ if aims.iter().all(|aim| aim.penalty == 0.0) => Some(None),
        _ if !recipe.scaled && matches!(recipe.members[0], Member::Ratio(_)) => None,
        _ if !recipe.scaled && design.weights.is_none() && fills.is_empty() => {
            aims.iter_mut().for_each(|aim| aim.penalty *= 1.0 - directions.centre.weight.recip());
            Some(None)
        }
        moments => moments.map(|moments| Some(PenaltyChange::new(&moments, recipe.scaled, &fills))),
    };
    Some((solutions, change.map(|change| Formula::new(directions, aims, change))))
}

impl Shortcut<Regression> for LeaveOneOut<'_> {
    fn fit<'a>(&'a self, _: &'a FoldContext<Regression>, _: &[usize]) -> Option<Box<dyn Fits<Regression> + 'a>> {
        None
    }

    fn leave_one_out(&self, run: Range<usize>, members: &[usize]) -> Option<Vec<Option<LeftOut<Regression>>>> {
        let place =
            |member: &usize| self.members.binary_search(member).ok().filter(|&place| self.solutions[place].is_ok());
        let (places, design) =
            (Vec::from_iter(members.iter().filter_map(place)), Design::new(&self.encoded, &self.basis));
        places.first()?;
        let mut validation = self.predict(run.clone(), &places)?.into_iter();
        let mut training = Vec::new().into_iter();
        if self.wants_training {
            let solutions = Vec::from_iter(places.iter().flat_map(|&place| &self.solutions[place]));
            let coefficients = Solution::stack(solutions.into_iter(), design.terms + 1);
            training = design.predict(&Picked::Run(run), coefficients.as_ref()).into_iter();
        }
        design.cancel.check().ok()?;
        let left_out = |member| {
            place(member)?;
            Some(LeftOut {
                validation: Predictions::new(validation.next()?),
                training: training.next().map(Predictions::new),
            })
        };
        Some(members.iter().map(left_out).collect())
    }

    fn encoder(&self) -> Option<Encoder> {
        self.census.as_ref().map(Census::encoder)
    }

    fn refit(&self, _: &Rows<Regression>, _: &Chain, member: usize) -> Option<AnyPredictor<'static, Regression>> {
        let solution = self.solutions[self.members.binary_search(&member).ok()?].clone().ok()?;
        Some(Arc::new(FittedLinear::new(
            &self.recipe,
            &self.basis,
            solution,
            &self.encoded,
            self.encoded.shared_schema(),
        )))
    }
}
