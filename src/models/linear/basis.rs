//! The terms that a model is linear in, chosen to be well conditioned on the training rows.

use foldhash::HashMap;

use crate::data::{Regression, Rows};
use crate::error::{ModelError, Result};
use crate::numeric::moments::power_of_two_below;
use crate::numeric::monomials::{Monomial, monomials};
use crate::numeric::simd::vectorised;
use crate::preprocess::Encoder;

/// The rows that an origin is estimated from. It only has to be near the mean.
const ORIGIN_ROWS: usize = 64;

/// Nodes are chosen among the first, least and greatest values of this many stretches of rows.
const NODE_STRETCHES: usize = 64;

/// Differences smaller than this have squares that an `f64` cannot hold in full.
const SMALLEST_SPREAD: f64 = 1e-140;

#[derive(Debug, Clone)]
pub(super) struct Basis {
    pub terms: Terms,
    /// What is subtracted from the target.
    pub target_origin: f64,
    pub intercept: bool,
    /// The number of columns in the data, after the `encoder`.
    pub columns: usize,
    /// The default steps, if rows are read as they were given and encoded on the way.
    pub encoder: Option<Encoder>,
    /// Terms that depend on one another exactly if at all, as columns of 0s and 1s do.
    pub exact: Vec<usize>,
    /// The power of two whose square brings the largest weight near 1, so that the weights' scale does not matter.
    pub root_weight_unit: f64,
}

#[derive(Debug, Clone)]
pub(super) enum Terms {
    /// Each column less its origin.
    Columns(Vec<f64>),
    /// Products of Newton polynomials, in the order of [`monomials`], so that a lower degree is a prefix.
    ///
    /// The nodes are Leja points of the data: each lies where the polynomial so far is largest. Unlike a Chebyshev
    /// basis, this stays well conditioned under heavy tails, and is exactly zero once a column's values are used up.
    Products(Vec<Product>),
}

/// A term that is `(x[column] − node) × scale` times an earlier term, or times 1.
#[derive(Debug, Clone)]
pub(super) struct Product {
    pub parent: Option<usize>,
    pub column: usize,
    pub node: f64,
    pub scale: f64,
}

impl Basis {
    /// Polynomial terms up to `degree`, or else the columns. Only rows of positive weight count, and one must exist.
    pub fn new(rows: &Rows<Regression>, degree: Option<usize>, intercept: bool) -> Result<Self> {
        let (x, counted) = (rows.x()?, counted_rows(rows, None));
        let (cells, columns) = (x.to_slice().expect("features are row-major"), x.ncols());
        let sample = sample(rows.len(), counted.as_deref());
        let (terms, exact) = match degree {
            Some(degree) => (Terms::Products(products(cells, columns, counted.as_deref(), degree)?), Vec::new()),
            None => (
                Terms::Columns(origins(cells, columns, &sample, intercept)?),
                rows.schema().level_columns.iter().map(|column| column.position).collect(),
            ),
        };
        Ok(Self { exact, ..Self::of(terms, columns, rows, &sample, intercept)? })
    }

    /// The columns that `encoder` makes of `rows`, with origins from those `among` them, or from all.
    pub fn encoding(
        rows: &Rows<Regression>,
        encoder: Encoder,
        among: Option<&[usize]>,
        intercept: bool,
    ) -> Result<Self> {
        let (x, sample) = (rows.raw_x(), sample(rows.len(), counted_rows(rows, among).as_deref()));
        let mut cells = vec![0.0; sample.len() * encoder.width];
        for (&row, made) in sample.iter().zip(cells.chunks_exact_mut(encoder.width.max(1))) {
            encoder.encode(x.row(row).to_slice().expect("features are row-major"), made);
        }
        let mut origins = origins(&cells, encoder.width, &Vec::from_iter(0..sample.len()), intercept)?;
        // A whole origin keeps an indicator's sums whole, and most of its cells zero.
        encoder.indicators().for_each(|column| origins[column] = origins[column].round());
        Ok(Self::of(Terms::Columns(Vec::new()), 0, rows, &sample, intercept)?.under(encoder, origins))
    }

    /// The same target and weights, with the columns that `encoder` makes.
    pub fn under(&self, encoder: Encoder, origins: Vec<f64>) -> Self {
        let (terms, exact) = (Terms::Columns(origins), encoder.indicators().collect());
        Self { terms, columns: encoder.width, encoder: Some(encoder), exact, ..*self }
    }

    fn of(terms: Terms, columns: usize, rows: &Rows<Regression>, sample: &[usize], intercept: bool) -> Result<Self> {
        let target_origin = origins(rows.y(), 1, sample, intercept)?[0];
        let heaviest = rows.weights().map_or(1.0, |weights| weights.iter().copied().fold(0.0, f64::max));
        let root_weight_unit = power_of_two_below(heaviest.sqrt()).recip();
        Ok(Self { terms, target_origin, intercept, columns, encoder: None, exact: Vec::new(), root_weight_unit })
    }

    pub fn len(&self) -> usize {
        match &self.terms {
            Terms::Columns(origins) => origins.len(),
            Terms::Products(products) => products.len(),
        }
    }

    /// The highest monomial in each of the first `count` terms.
    pub fn monomials(&self, count: usize) -> Vec<Monomial> {
        let Terms::Products(products) = &self.terms else {
            return (0..count).map(|column| vec![(column, 1)]).collect();
        };
        let mut list: Vec<Monomial> = Vec::with_capacity(count);
        for product in &products[..count] {
            list.push(times_column(product.parent.map_or(&[][..], |parent| &list[parent]), product.column));
        }
        list
    }
}

/// The rows of positive weight `among` some, or among all. `None` stands for all the rows.
fn counted_rows(rows: &Rows<Regression>, among: Option<&[usize]>) -> Option<Vec<usize>> {
    let Some(weights) = rows.weights() else { return among.map(<[usize]>::to_vec) };
    let mut counted = among.map_or_else(|| Vec::from_iter(0..rows.len()), <[usize]>::to_vec);
    counted.retain(|&row| weights[row] > 0.0);
    Some(counted)
}

/// Evenly spaced rows among the `counted` ones, to take origins from.
fn sample(rows: usize, counted: Option<&[usize]>) -> Vec<usize> {
    let count = counted.map_or(rows, <[usize]>::len);
    (0..count).step_by(count.div_ceil(ORIGIN_ROWS)).map(|place| counted.map_or(place, |rows| rows[place])).collect()
}

/// `monomial × x[column]`, where `column` is the last one listed in `monomial` or is not in it.
pub(super) fn times_column(monomial: &[(usize, usize)], column: usize) -> Monomial {
    let mut product = monomial.to_vec();
    match product.last_mut() {
        Some((last, exponent)) if *last == column => *exponent += 1,
        _ => product.push((column, 1)),
    }
    product
}

/// Each column's mean over `sample`, which for a constant column is exactly its value; or zero, without an intercept.
fn origins(cells: &[f64], columns: usize, sample: &[usize], intercept: bool) -> Result<Vec<f64>, ModelError> {
    let row = |row: usize| &cells[row * columns..][..columns];
    let first = if intercept { row(sample[0]).to_vec() } else { vec![0.0; columns] };
    let (mut sums, mut spreads) = (vec![0.0; columns], vec![0.0; columns]);
    for &sampled in sample {
        for (((value, first), sum), spread) in row(sampled).iter().zip(&first).zip(&mut sums).zip(&mut spreads) {
            *sum += value - first;
            *spread += (value - first).abs();
        }
    }
    if spreads.iter().any(|&spread| spread != 0.0 && !(SMALLEST_SPREAD..f64::MAX).contains(&spread)) {
        return Err(ModelError::Overflow);
    }
    Ok(if intercept {
        first.iter().zip(sums).map(|(first, sum)| first + sum / sample.len() as f64).collect()
    } else {
        first
    })
}

fn products(
    cells: &[f64],
    columns: usize,
    counted: Option<&[usize]>,
    degree: usize,
) -> Result<Vec<Product>, ModelError> {
    let terms = monomials(columns, degree)?;
    let factors_of = |column: usize| match counted {
        None if columns == 1 => leja_factors(cells, degree),
        None => leja_factors(&cells[column..].iter().step_by(columns).copied().collect::<Vec<_>>(), degree),
        Some(rows) => leja_factors(&rows.iter().map(|row| cells[row * columns + column]).collect::<Vec<_>>(), degree),
    };
    let factors: Vec<Vec<(f64, f64)>> = (0..columns.min(terms.len())).map(factors_of).collect();
    let position: HashMap<&[(usize, usize)], usize> = terms.iter().map(Vec::as_slice).zip(0..).collect();
    let mut parent = Monomial::new();
    let product = |term: &Monomial| {
        parent.clone_from(term);
        let (column, exponent) = parent.pop().expect("a monomial has a factor");
        parent.extend((exponent > 1).then_some((column, exponent - 1)));
        let (node, scale) = factors[column][exponent - 1];
        Product { parent: position.get(parent.as_slice()).copied(), column, node, scale }
    };
    Ok(terms.iter().map(product).collect())
}

/// The (node, scale) of each factor of one column's Newton polynomials. The scales keep them within ±1.
fn leja_factors(values: &[f64], degree: usize) -> Vec<(f64, f64)> {
    let mut points = Vec::with_capacity(3 * NODE_STRETCHES);
    vectorised(
        #[inline(always)]
        || {
            for stretch in values.chunks(values.len().div_ceil(NODE_STRETCHES)) {
                // Integers that order as the values do; unlike floats, their extremes vectorise.
                let key = |bits: i64| bits ^ ((bits >> 63) as u64 >> 1) as i64;
                let keys = stretch.iter().map(|value| key(value.to_bits() as i64));
                let (least, greatest) =
                    keys.fold((i64::MAX, i64::MIN), |(least, greatest), key| (least.min(key), greatest.max(key)));
                points.extend([stretch[0], f64::from_bits(key(least) as u64), f64::from_bits(key(greatest) as u64)]);
            }
        },
    );
    // A central first node keeps the terms from being nearly constant.
    let middle = points.len() / 2;
    let mut node = *points.select_nth_unstable_by(middle, f64::total_cmp).1;
    let (mut heights, mut scale) = (vec![1.0; points.len()], 1.0);
    let factor = |_| {
        heights.iter_mut().zip(&points).for_each(|(height, point)| *height *= scale * (point - node).abs());
        let (mut highest, mut place) = (0.0, node);
        for (&height, &point) in heights.iter().zip(&points) {
            if height > highest {
                (highest, place) = (height, point);
            }
        }
        scale = if highest > 0.0 { highest.recip() } else { scale };
        (std::mem::replace(&mut node, place), scale)
    };
    (0..degree).map(factor).collect()
}
