//! One decomposition that serves every degree, or every ridge penalty.

use faer::{Mat, MatRef};

use super::centred::{Centre, DEPENDENT, Factor, Moments, unit};
use super::recipe::Aim;
use crate::error::ModelError;
use crate::numeric::matrix::{self, Svd, add_cross_products, cholesky, invert_triangle, multiply, svd};
use crate::numeric::simd::{add_multiple, dot};

/// Cross-products lose the logarithm of their condition number in digits. Beyond this, QR takes over.
const MOST_CONDITION: f64 = 2e6;

/// Combinations of the terms that are uncorrelated on the training rows.
///
/// A candidate's slopes are `Σ axis × gain × projection`, and candidates differ in their gains only.
pub(super) struct Directions {
    pub centre: Centre,
    /// Terms × directions.
    pub axes: Mat<f64>,
    /// Each direction's cross-product with the target.
    pub projections: Vec<f64>,
    kind: Kind,
}

enum Kind {
    /// Principal axes, with each one's mean square.
    Principal(Vec<f64>),
    /// Axes of length 1, with the number of leading terms that each one uses.
    Nested(Vec<usize>),
}

impl Directions {
    /// For principal axes, each one's mean square.
    pub fn variances(&self) -> Option<&[f64]> {
        if let Kind::Principal(variances) = &self.kind { Some(variances) } else { None }
    }

    pub fn gain(&self, direction: usize, aim: Aim) -> f64 {
        match &self.kind {
            Kind::Principal(variances) if variances[direction] + aim.penalty == 0.0 => 0.0,
            Kind::Principal(variances) => (variances[direction] + aim.penalty).recip(),
            Kind::Nested(terms) => f64::from(terms[direction] <= aim.terms),
        }
    }

    /// Whether some principal axes have no variance, and the others are well conditioned.
    pub fn is_clearly_collinear(&self) -> bool {
        let (zero, mut others): (Vec<f64>, Vec<f64>) =
            self.variances().unwrap_or_default().iter().partition(|&&one| one == 0.0);
        others.sort_by(f64::total_cmp);
        !zero.is_empty() && well_conditioned(&others, 0.0, 1.0)
    }

    /// Directions × candidates.
    pub fn gains(&self, aims: &[Aim]) -> Mat<f64> {
        Mat::from_fn(self.projections.len(), aims.len(), |direction, member| self.gain(direction, aims[member]))
    }

    /// Terms × candidates, for a target with these `projections`.
    pub fn slopes(&self, projections: &[f64], aims: &[Aim]) -> Mat<f64> {
        let along = |direction: usize, member: usize| projections[direction] * self.gain(direction, aims[member]);
        multiply(self.axes.as_ref(), Mat::from_fn(projections.len(), aims.len(), along).as_ref())
    }

    /// Cross-products with the terms, turned into cross-products with the directions.
    pub fn project(&self, with_terms: &[f64]) -> Vec<f64> {
        (0..self.axes.ncols()).map(|direction| dot(self.axes.col_as_slice(direction), with_terms)).collect()
    }

    /// Nested directions for the first `terms` terms by Cholesky, if they are well conditioned.
    ///
    /// The target has no part along `dependences`. So with their squares added, the one solution is the shortest.
    pub fn nested(moments: &Moments, terms: usize, dependences: MatRef<'_, f64>) -> Option<Self> {
        let varying: Vec<usize> = (0..terms).filter(|&term| moments.squares(term) > 0.0).collect();
        let mut cross = Mat::from_fn(varying.len(), varying.len(), |a, b| moments.cross[(varying[a], varying[b])]);
        let unscaled = |number: usize, place: usize| {
            dependences[(varying[place], number)] * moments.squares(varying[place]).sqrt()
        };
        add_cross_products(cross.as_mut(), Mat::from_fn(dependences.ncols(), varying.len(), unscaled).as_ref());
        let axes = inverse_among(cholesky(cross)?.transpose(), &varying, terms);
        // The sum of the variance inflation factors, with the cancellation so far counted in.
        let inflation = |direction: usize| -> f64 {
            axes.col_as_slice(direction).iter().zip(&moments.gross).map(|(cell, gross)| cell * cell * gross).sum()
        };
        let sound = (0..varying.len()).map(inflation).sum::<f64>() <= MOST_CONDITION;
        sound.then(|| Self::projecting(moments, axes, Kind::nested(&varying)))
    }

    /// Principal axes, if they are well conditioned under the `least` penalty or but for so many exact `dependences`.
    pub fn principal(moments: &Moments, scaled: bool, least: f64, dependences: usize) -> Option<Self> {
        let units = moments.units(scaled);
        let varying: Vec<usize> = (0..units.len()).filter(|&term| units[term] > 0.0).collect();
        let (products, _) = moments.in_units(&units);
        let (mut variances, vectors) =
            eigen(Mat::from_fn(varying.len(), varying.len(), |a, b| products[(varying[a], varying[b])]))?;
        let cancellation = varying.iter().map(|&term| moments.gross[term] / moments.squares(term)).fold(1.0, f64::max);
        let empty = match well_conditioned(&variances[dependences..], 0.0, cancellation) {
            true => dependences,
            false => well_conditioned(&variances, least, cancellation).then_some(0)?,
        };
        variances[..empty].fill(0.0);
        let mut axes = Mat::zeros(units.len(), varying.len());
        for (place, &term) in varying.iter().enumerate() {
            let factor = units[term] / moments.centre.weight.sqrt();
            axes.row_mut(term)
                .iter_mut()
                .zip(vectors.row(place).iter())
                .for_each(|(cell, value)| *cell = factor * value);
        }
        let mut directions = Self::projecting(moments, axes, Kind::Principal(variances));
        directions.projections[..empty].fill(0.0);
        Some(directions)
    }

    fn projecting(moments: &Moments, axes: Mat<f64>, kind: Kind) -> Self {
        let directions = Self { centre: moments.centre.clone(), axes, projections: Vec::new(), kind };
        Self { projections: directions.project(moments.with_target()), ..directions }
    }

    /// Nested directions from an R factor. A term that depends on earlier ones gets no direction, and so a slope of 0.
    pub fn nested_stably(factor: Factor) -> Self {
        let (terms, Factor { centre, mut root, lengths }) = (factor.terms(), factor);
        let mut kept = Vec::new();
        for (term, whole) in lengths[..terms].iter().enumerate() {
            // Each dropped term leaves the later ones a row below the diagonal, which a reflection takes out.
            let rows = kept.len()..root.nrows().min(term + 1);
            let mut normal = root.col_as_slice(term)[rows.clone()].to_vec();
            let length = dot(&normal, &normal).sqrt();
            if length <= DEPENDENT * whole {
                continue;
            }
            kept.push(term);
            if normal.len() > 1 {
                normal[0] += length.copysign(normal[0]);
                let scale = -2.0 / dot(&normal, &normal);
                for later in term..=terms {
                    let column = &mut root.col_as_slice_mut(later)[rows.clone()];
                    add_multiple(column, scale * dot(&normal, column), &normal);
                }
            }
        }
        let triangle = Mat::from_fn(kept.len(), kept.len(), |row, place| root[(row, kept[place])]);
        let projections = root.col_as_slice(terms)[..kept.len()].to_vec();
        Self { centre, axes: inverse_among(triangle.as_ref(), &kept, terms), projections, kind: Kind::nested(&kept) }
    }

    /// Principal axes from a factor. Without a penalty, these give the solution of least length.
    pub fn principal_stably(factor: Factor, scaled: bool) -> Result<Self, ModelError> {
        let (terms, weight) = (factor.terms(), factor.centre.weight);
        let units: Vec<f64> =
            (0..terms).map(|term| unit(factor.squares(term), weight, scaled) / weight.sqrt()).collect();
        let Factor { centre, mut root, .. } = factor;
        units
            .iter()
            .enumerate()
            .for_each(|(term, unit)| root.col_as_slice_mut(term).iter_mut().for_each(|cell| *cell *= unit));
        let table = root.get(.., ..terms);
        let (variances, left, mut axes) = by_row_products(table).map_or_else(|| by_singular_values(table), Ok)?;
        for direction in 0..variances.len() {
            axes.col_as_slice_mut(direction).iter_mut().zip(&units).for_each(|(cell, unit)| *cell *= unit);
        }
        let projection = |(direction, variance): (usize, &f64)| {
            variance.sqrt() * dot(left.col_as_slice(direction), root.col_as_slice(terms))
        };
        let projections = variances.iter().enumerate().map(projection).collect();
        Ok(Self { centre, axes, projections, kind: Kind::Principal(variances) })
    }
}

impl Kind {
    /// With one direction for each of the `kept` terms.
    fn nested(kept: &[usize]) -> Self {
        Self::Nested(kept.iter().map(|term| term + 1).collect())
    }
}

/// The squared singular values, with their left and right vectors.
type Singular = (Vec<f64>, Mat<f64>, Mat<f64>);

/// For a wide table, the quick route through the products of its rows. Centring may have left one zero value.
fn by_row_products(table: MatRef<'_, f64>) -> Option<Singular> {
    if table.nrows() >= table.ncols() || table.nrows() < 2 {
        return None;
    }
    let mut products = Mat::zeros(table.nrows(), table.nrows());
    add_cross_products(products.as_mut(), table.transpose());
    let (mut variances, vectors) = eigen(products)?;
    let zeros = usize::from(variances[0] <= table.nrows() as f64 * f64::EPSILON * variances[variances.len() - 1]);
    variances.drain(..zeros);
    if !well_conditioned(&variances, 0.0, 1.0) || variances[0] <= 0.0 {
        return None;
    }
    let left = vectors.get(.., zeros..).to_owned();
    let stretched =
        Mat::from_fn(left.nrows(), left.ncols(), |row, direction| left[(row, direction)] / variances[direction].sqrt());
    let right = multiply(table.transpose(), stretched.as_ref());
    Some((variances, left, right))
}

fn by_singular_values(table: MatRef<'_, f64>) -> Result<Singular, ModelError> {
    let Svd { left, values, right } = svd(table).ok_or(ModelError::Overflow)?;
    let noise = 8.0 * table.nrows().max(table.ncols()) as f64 * f64::EPSILON;
    let variances = values.iter().map(|&value| if value > noise * values[0] { value * value } else { 0.0 }).collect();
    Ok((variances, left, right))
}

/// Rising eigenvalues, none below zero, and their vectors. Only the lower triangle is read.
fn eigen(symmetric: Mat<f64>) -> Option<(Vec<f64>, Mat<f64>)> {
    let (values, vectors) = matrix::eigen(symmetric.as_ref())?;
    Some((values.into_iter().map(|value| value.max(0.0)).collect(), vectors))
}

fn well_conditioned(rising: &[f64], penalty: f64, cancellation: f64) -> bool {
    rising
        .first()
        .zip(rising.last())
        .is_none_or(|(least, most)| most * cancellation <= MOST_CONDITION * (least + penalty))
}

/// The inverse of an upper `triangle` over the `kept` terms, with a row for each of all `terms`.
fn inverse_among(triangle: MatRef<'_, f64>, kept: &[usize], terms: usize) -> Mat<f64> {
    let inverse = invert_triangle(triangle);
    if kept.len() == terms {
        return inverse;
    }
    let mut spread = Mat::zeros(terms, kept.len());
    for column in 0..kept.len() {
        kept[..=column].iter().enumerate().for_each(|(row, &term)| spread[(term, column)] = inverse[(row, column)]);
    }
    spread
}
