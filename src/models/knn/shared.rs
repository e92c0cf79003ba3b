//! Work shared across folds: one layout for all of them, and under leave-one-out one index.

use std::ops::Range;
use std::sync::Arc;

use ndarray::Axis;

use super::ballot::{Ballot, Examples};
use super::index::{Index, in_unit};
use super::layout::Layout;
use super::matrix::Matrix;
use super::search::{Absence, Queries, predict};
use super::spread::Spread;
use super::{FittedKnn, Knn};
use crate::data::{RowSet, Rows, Task};
use crate::error::Result;
use crate::model::built_in::fits;
use crate::model::{AnyPredictor, Fits, FoldContext, LeftOut, Setup, Shortcut, Wants};
use crate::preprocess::Chain;

struct SharedLayout<'a> {
    models: &'a [Knn],
    examples: Examples<'a>,
    layout: Layout,
    wants: Wants,
    /// Under leave-one-out, the index of all rows, and what is left of each row's ballot without it.
    whole: Option<(Arc<Index>, Vec<Ballot>)>,
}

/// Declines rows that cannot be searched, so that plain fits report why.
pub(super) fn prepare<'a, T: Task>(models: &'a [Knn], setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
    let examples = Examples::of(setup.rows).ok()?;
    let layout = Layout::new(&examples, models[0].options.scaled).ok()?;
    let mut shared = SharedLayout { models, examples, layout, wants: setup.wants, whole: None };
    if setup.folds.is_leave_one_out() {
        let index = shared.index(setup.rows.positions()).ok()?;
        let remainders = shared.remainders(&index);
        shared.whole = Some((index, remainders));
    }
    Some(Box::new(shared))
}

impl SharedLayout<'_> {
    fn index(&self, training: &RowSet) -> Result<Arc<Index>> {
        Index::new(&self.examples, &self.layout, training, self.models[0].options).map(Arc::new)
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
        let scales = match spread.scales_without(x.row(row as u32), weight(row)) {
            Some(scales) => scales,
            None => {
                self.examples.cancel.check()?;
                let others = (0..x.rows).filter(|&other| other != row && weight(other) > 0.0);
                Spread::of(x, &others.map(|other| (other as u32, weight(other))).collect::<Vec<_>>())?.scales()
            }
        };
        Ok(Absence { ballot, scales: in_unit(scales, index.distance_unit)? })
    }
}

impl<T: Task> Shortcut<T> for SharedLayout<'_> {
    fn fit<'a>(&'a self, fold: &'a FoldContext<T>, members: &[usize]) -> Option<Box<dyn Fits<T> + 'a>> {
        let index = self.index(fold.training.positions()).ok()?;
        Some(fits::<T, Knn>(members.iter().map(|&member| FittedKnn::new(&index, self.models[member].k)).collect()))
    }

    fn leave_one_out(&self, run: Range<usize>, members: &[usize]) -> Option<Vec<Option<LeftOut<T>>>> {
        let (index, remainders) = self.whole.as_ref()?;
        let usable = |k: &usize| (1..index.rows).contains(k);
        let ks = members.iter().map(|&member| self.models[member].k);
        let usable_ks: Vec<usize> = ks.clone().filter(usable).collect();
        let absences = run.clone().map(|row| self.absence(index, row, remainders[row]));
        let absences: Vec<Absence> = absences.collect::<Result<_>>().ok()?;
        let x = Matrix::of(self.examples.x.slice_axis(Axis(0), run.into()));
        let on = |absences| {
            predict(
                index,
                Queries { x, absences, wants_scores: self.wants.scores, cancel: self.examples.cancel },
                &usable_ks,
            )
        };
        let predictions = |absences| Some(on(absences).ok()?.into_iter());
        let mut validation = predictions(Some(&absences))?;
        let mut training = if self.wants.training { Some(predictions(None)?) } else { None };
        let mut left_out =
            || Some(LeftOut { validation: validation.next()?, training: training.as_mut().and_then(Iterator::next) });
        Some(ks.map(|k| if usable(&k) { left_out() } else { None }).collect())
    }

    fn refit(&self, rows: &Rows<T>, _: &Chain, member: usize) -> Option<AnyPredictor<'static, T>> {
        let index = match &self.whole {
            Some((index, _)) => index.clone(),
            None => self.index(rows.positions()).ok()?,
        };
        Some(Arc::new(FittedKnn::new(&index, self.models[member].k).ok()?))
    }
}
