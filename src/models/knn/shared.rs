//! Work shared across folds: one layout for all of them, and under leave-one-out one index.

use std::ops::Range;
use std::sync::Arc;

use ndarray::Axis;

use super::ballot::{Ballot, Examples, Matrix};
use super::index::Index;
use super::layout::Layout;
use super::search::{Absence, Queries, predict};
use super::spread::Spread;
use super::{FittedKnn, Options};
use crate::data::{RowSet, Task};
use crate::error::Result;
use crate::model::AnyPredictor;
use crate::model::shortcut::{Evidence, FoldJob, Plan, Shortcut, Trial, Wants};
use crate::split::Folds;

pub(super) struct SharedLayout<'a> {
    ks: &'a [usize],
    options: Options,
    examples: Examples<'a>,
    layout: Layout,
    folds: &'a Folds,
    wants: Wants,
    /// Under leave-one-out, the index of all rows, and what is left of each row's ballot without it.
    whole: Option<(Arc<Index>, Vec<Ballot>)>,
}

impl<'a> SharedLayout<'a> {
    /// Declines rows that cannot be searched, so that plain fits report why.
    pub fn prepare<T: Task>(
        plan: &Plan<'a, T>,
        ks: &'a [usize],
        options: Options,
    ) -> Option<Box<dyn Shortcut<T> + 'a>> {
        let examples = Examples::of(plan.rows).ok()?;
        let layout = Layout::new(&examples, options.scaled).ok()?;
        let mut shared = Self { ks, options, examples, layout, folds: plan.folds, wants: plan.wants, whole: None };
        if plan.folds.is_leave_one_out() {
            let index = shared.index(&RowSet::all(plan.rows.len())).ok()?;
            let remainders = shared.remainders(&index);
            shared.whole = Some((index, remainders));
        }
        Some(Box::new(shared))
    }

    fn index(&self, training: &RowSet) -> Result<Arc<Index>> {
        Index::new(&self.examples, &self.layout, training, self.options).map(Arc::new)
    }

    /// The equal rows before each row plus those after it. Subtracting the row would leave a trace of its target.
    fn remainders(&self, index: &Index) -> Vec<Ballot> {
        let own = |row: usize| self.examples.ballot(row, self.layout.point_of_row[row], index.weight_unit);
        let points = self.layout.point_of_row.iter().map(|&point| point as usize).enumerate();
        let mut sums = vec![Ballot::default(); self.layout.points.nrows()];
        let mut remainders = Vec::with_capacity(points.len());
        for (row, point) in points.clone() {
            remainders.push(Ballot { weight: 0.0, sum: 0.0, rows: 0, ..own(row) }.and(sums[point]));
            sums[point] = sums[point].and(own(row));
        }
        sums.fill(Ballot::default());
        for (row, point) in points.rev() {
            remainders[row] = remainders[row].and(sums[point]);
            sums[point] = sums[point].and(own(row));
        }
        remainders
    }

    fn absence(&self, index: &Index, row: usize, ballot: Ballot) -> Result<Absence> {
        let Some(spread) = &index.spread else { return Ok(Absence { ballot, scales: index.scales.clone() }) };
        let (x, weight) = (Matrix::of(self.examples.x), |row| self.examples.weight(row) * index.weight_unit);
        let mut scales = match spread.scales_without(x.row(row as u32), weight(row)) {
            Some(scales) => scales,
            None => {
                let others = (0..x.rows).filter(|&other| other != row && weight(other) > 0.0);
                Spread::of(x, &others.map(|other| (other as u32, weight(other))).collect::<Vec<_>>())?.scales()
            }
        };
        scales.iter_mut().for_each(|scale| *scale *= index.distance_unit);
        Ok(Absence { ballot, scales })
    }
}

impl<T: Task> Shortcut<T> for SharedLayout<'_> {
    fn fold(&self, job: &FoldJob<T>, members: &[usize]) -> Option<Vec<Result<Trial<T>>>> {
        let index = self.index(&self.folds.fold(job.fold).training).ok()?;
        let fitted: Vec<_> = members.iter().map(|&member| FittedKnn::new(&index, self.ks[member])).collect();
        job.trials(&fitted, self.wants, FittedKnn::predict_together).ok()
    }

    fn leave_one_out(&self, run: Range<usize>, members: &[usize]) -> Option<Vec<Option<Trial<T>>>> {
        let (index, remainders) = self.whole.as_ref()?;
        let usable = |k: &usize| (1..index.rows).contains(k);
        let ks = members.iter().map(|&member| self.ks[member]);
        let usable_ks: Vec<usize> = ks.clone().filter(usable).collect();
        let absences = run.clone().map(|row| self.absence(index, row, remainders[row]));
        let absences: Vec<Absence> = absences.collect::<Result<_>>().ok()?;
        let x = Matrix::of(self.examples.x.slice_axis(Axis(0), run.into()));
        let on = |absences| predict(index, Queries { x, absences, wants_scores: self.wants.scores }, &usable_ks);
        let evidence = |absences| Some(on(absences).ok()?.into_iter().map(Evidence::Predictions));
        let mut validation = evidence(Some(&absences))?;
        let mut training = if self.wants.training { Some(evidence(None)?) } else { None };
        let mut trial =
            || Some(Trial { validation: validation.next()?, training: training.as_mut().and_then(Iterator::next) });
        Some(ks.map(|k| if usable(&k) { trial() } else { None }).collect())
    }

    fn refit(&self, member: usize) -> Option<Result<AnyPredictor<'static, T>>> {
        let index = match &self.whole {
            Some((index, _)) => index.clone(),
            None => self.index(&RowSet::all(self.layout.point_of_row.len())).ok()?,
        };
        Some(FittedKnn::new(&index, self.ks[member]).map(|model| Arc::new(model) as _))
    }
}
