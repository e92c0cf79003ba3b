//! The cross-products of all the development rows, and those of any training set as the total less the rest.
//!
//! With gaps and categories, each training set has default steps of its own. The totals are then kept under steps
//! that are wide enough for all of them: a column with another fill is the old one plus a multiple of its gap
//! indicator, and a level's column is one of the wide ones or a sum of them. So one linear map gives a training set's
//! cross-products, and no trace of the other rows is left in them.

use std::borrow::Cow;
use std::sync::Arc;

use faer::Mat;

use super::basis::{Basis, Terms};
use super::centred::{Factor, Moments};
use super::design::{Design, Picked};
use super::directions::Directions;
use super::recipe::Recipe;
use super::solution::Solutions;
use crate::data::{Cancel, Regression, RowSet, Rows};
use crate::numeric::once::Once;
use crate::numeric::simd::add_multiple;
use crate::preprocess::{Census, Encoder};

pub(super) struct Totals<'a> {
    rows: &'a Rows<Regression>,
    basis: Arc<Basis>,
    sums: Mat<f64>,
    /// Whether some columns depend exactly on others, and none nearly does.
    is_collinear: Once<bool>,
}

/// The cross-products of some training rows: `gross`, less those of the `held` rows if it covers them.
pub(super) struct Sums<'a> {
    pub basis: Arc<Basis>,
    pub gross: Cow<'a, Mat<f64>>,
    pub held: Option<Cow<'a, Mat<f64>>>,
    /// From the totals' table to this one, if they differ.
    map: Option<Map>,
}

/// Each column of one table, as multiples of the columns of another.
struct Map(Vec<Vec<(usize, f64)>>);

impl<'a> Totals<'a> {
    /// `sums` are those of all `rows` in `basis`.
    pub fn new(rows: &'a Rows<Regression>, basis: Arc<Basis>, sums: Mat<f64>) -> Self {
        Self { rows, basis, sums, is_collinear: Once::default() }
    }

    fn design(&self) -> Design<'_> {
        Design::new(self.rows, &self.basis)
    }

    /// The sums of all rows. The `census` must be given if the rows need the default steps.
    pub fn whole(&self, census: Option<&Census<'_>>) -> Sums<'_> {
        self.under(census.map(Census::encoder), None)
    }

    /// The sums of the `training` rows, which are all but the `held` ones. Those have `held_sums`, if that is known.
    pub fn without<'s>(
        &'s self,
        census: Option<&Census<'_>>,
        (training, held): (&RowSet, &RowSet),
        held_sums: Option<&'s Mat<f64>>,
    ) -> Sums<'s> {
        let sum = || Cow::Owned(self.design().sums(&Picked::List(&held.to_vec())));
        let encoder = census.map(|census| census.encoder_without(&held.to_vec(), training));
        self.under(encoder, Some(held_sums.map_or_else(sum, Cow::Borrowed)))
    }

    fn under<'s>(&'s self, encoder: Option<Encoder>, held: Option<Cow<'s, Mat<f64>>>) -> Sums<'s> {
        let (Some(encoder), Some(wide), Terms::Columns(origins)) = (encoder, &self.basis.encoder, &self.basis.terms)
        else {
            return Sums { basis: self.basis.clone(), gross: Cow::Borrowed(&self.sums), held, map: None };
        };
        let mut columns = encoder.in_terms_of(wide);
        // Centring would leave only rounding error of a constant column, so it is made zero.
        encoder.constants().filter(|_| self.basis.intercept).for_each(|constant| columns[constant].clear());
        let origin = |parts: &Vec<(usize, f64)>| parts.iter().map(|&(column, factor)| factor * origins[column]).sum();
        let basis = self.basis.under(encoder, columns.iter().map(origin).collect());

        columns.iter_mut().flatten().for_each(|(column, _)| *column += 1);
        let map = Map([vec![(0, 1.0)]].into_iter().chain(columns).chain([vec![(wide.width + 1, 1.0)]]).collect());
        let (gross, held) = (Cow::Owned(map.carry(&self.sums)), held.map(|held| Cow::Owned(map.carry(&held))));
        Sums { basis: Arc::new(basis), gross, held, map: Some(map) }
    }

    /// As [`Sums::solve`]. If that declines and QR shows the collinearity to be exact, it tries again knowing so.
    pub fn solve(&self, sums: &Sums<'_>, recipe: &Recipe, members: &[usize], cancel: Cancel<'_>) -> Option<Solutions> {
        sums.solve(recipe, members, cancel).or_else(|| {
            let moments = sums.moments().filter(|_| matches!(self.basis.terms, Terms::Columns(_)))?;
            let basis = Basis { exact: (0..sums.basis.len()).collect(), ..(*sums.basis).clone() };
            self.is_collinear().then(|| recipe.solve_moments(moments, &basis, members, cancel))?
        })
    }

    fn is_collinear(&self) -> bool {
        *self.is_collinear.get_or_make(|| {
            let design = self.design();
            let Ok(factor) = Factor::by_qr(&design) else { return false };
            let directions =
                design.cancel.decompose(factor.root.shape(), || Directions::principal_stably(factor, true));
            directions.flatten().is_ok_and(|directions| directions.is_clearly_collinear())
        })
    }

    /// The sums of the `held` rows as the training set's steps encode them, and the sums that those were computed from.
    pub fn of_held<'s>(&self, sums: &'s Sums<'_>, held: &RowSet) -> Option<[Cow<'s, Mat<f64>>; 2]> {
        let (known, design) = (sums.held.as_deref()?, Design::new(self.rows, &sums.basis));
        let mut unseen = Vec::new();
        if let (Some(encoder), Some(wide)) = (&sums.basis.encoder, &self.basis.encoder)
            && encoder.lacks_levels_of(wide)
        {
            held.for_each(|row| unseen.extend(encoder.has_unseen_level(design.given(row)).then_some(row)));
        }
        let Some(map) = sums.map.as_ref().filter(|_| !unseen.is_empty()) else {
            return Some([known; 2].map(Cow::Borrowed));
        };
        // The map does not hold for rows with an unseen level, so they are taken out and put in again.
        let (wrong, right) =
            (map.carry(&self.design().sums(&Picked::List(&unseen))), design.sums(&Picked::List(&unseen)));
        Some([known - wrong + &right, known + right].map(Cow::Owned))
    }
}

impl Sums<'_> {
    /// By a pass over the `training` rows.
    pub fn of(rows: &Rows<Regression>, basis: Arc<Basis>, training: &[usize]) -> Self {
        let gross = Cow::Owned(Design::new(rows, &basis).sums(&Picked::List(training)));
        Self { basis, gross, held: None, map: None }
    }

    pub fn moments(&self) -> Option<Moments> {
        Moments::from_sums((*self.gross).as_ref(), self.held.as_deref().map(Mat::as_ref), self.basis.intercept)
    }

    /// Declines if too many digits would be lost, or if the run is cancelled.
    pub fn solve(&self, recipe: &Recipe, members: &[usize], cancel: Cancel<'_>) -> Option<Solutions> {
        recipe.solve_moments(self.moments()?, &self.basis, members, cancel)
    }
}

impl Map {
    /// Mᵀ `sums` M.
    fn carry(&self, sums: &Mat<f64>) -> Mat<f64> {
        let (mut carried, mut half) = (Mat::zeros(self.0.len(), self.0.len()), vec![0.0; sums.nrows()]);
        for (column, parts) in self.0.iter().enumerate() {
            half.fill(0.0);
            parts.iter().for_each(|&(from, factor)| add_multiple(&mut half, factor, sums.col_as_slice(from)));
            for (cell, parts) in carried.col_as_slice_mut(column).iter_mut().zip(&self.0) {
                *cell = parts.iter().map(|&(from, factor)| factor * half[from]).sum();
            }
        }
        carried
    }
}
