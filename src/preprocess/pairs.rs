use foldhash::HashSet;
use ndarray::Array2;

use super::step::{built_in, map_rows};
use super::summary::moments;
use super::top_features::relevance;
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Task, compiled_here};
use crate::description::Description;
use crate::error::Result;
use crate::numeric::cell::cell_key;
use crate::numeric::weights::weight_of;

/// How many columns are paired. Each must have more distinct values than this, too.
const PAIRED: usize = 8;

/// No scaled value is taken further out, so that the sum of two is finite.
const FARTHEST: f64 = f64::MAX / 2.0;

/// Adds a column for each pair of the 8 numeric columns that say most about the target, as
/// [`TopFeatures`](super::TopFeatures) ranks them. Columns of 8 values or fewer take no part. A gap in either makes a gap.
///
/// A tree needs many splits to follow a ratio or a difference, and only one on such a column.
///
/// ```
/// use heldout::{model::Pairs, prelude::*};
///
/// let penguins = Csv::open("examples/data/penguins.csv")?.keep(["bill_length_mm", "bill_depth_mm"]);
/// let model = Pipeline::new().step(Pairs::ratios()).then(Tree::new().max_depth(2));
/// let selection = ModelSelector::new(Accuracy).candidate(model).select(&penguins.classification("species")?.0)?;
/// assert_eq!(selection.model().transformed_columns()[2].name(), "bill_length_mm : bill_depth_mm");
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Pairs {
    are_ratios: bool,
}

impl Pairs {
    /// Columns `a : b` that hold a / (|a| + |b|), with each in units of its standard deviation.
    ///
    /// That rises with the ratio of positive numbers, and stays finite where b is 0. It depends on where the columns have
    /// their zeros, as any ratio does.
    pub fn ratios() -> Self {
        Self { are_ratios: true }
    }

    /// Columns `a - b` of the standardised values, or `a + b` if the two run against each other.
    pub fn differences() -> Self {
        Self { are_ratios: false }
    }
}

/// A fitted [`Pairs`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedPairs {
    pub(super) are_ratios: bool,
    pub(super) width: usize,
    pub(super) pairs: Vec<[Term; 2]>,
}

/// (column − centre) × factor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Term {
    pub column: usize,
    pub centre: f64,
    pub factor: f64,
}

impl Term {
    #[inline]
    fn of(&self, row: &[f64]) -> f64 {
        ((row[self.column] - self.centre) * self.factor).clamp(-FARTHEST, FARTHEST)
    }
}

impl<T: Task> Step<T> for Pairs {
    type Fitted = FittedPairs;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        Description::built_in(if self.are_ratios { "Ratios" } else { "Differences" })
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedPairs> {
        compiled_here!(fit as fn(Pairs, &Rows<T>) -> Result<FittedPairs>)(*self, rows)
    }
}

fn fit<T: Task>(Pairs { are_ratios }: Pairs, rows: &Rows<T>) -> Result<FittedPairs> {
    let (x, weights) = (rows.raw_x(), rows.weights());
    let weight = |row: usize| weight_of(weights, row);
    let counted = || x.to_slice().expect("features are row-major").chunks_exact(x.ncols()).zip((0..).map(weight));
    let counted = || counted().filter(|(_, weight)| *weight > 0.0);
    let has_many_values = |&column: &usize| {
        let (mut seen, values) = (HashSet::default(), counted().map(|(row, _)| row[column]));
        values.filter(|value| !value.is_nan() && seen.insert(cell_key(*value))).nth(PAIRED).is_some()
    };
    let (scores, scaling) = (relevance(x, T::targets(rows.y()), weights)?, moments(x, weights)?);
    let mut ranked = Vec::from_iter(0..x.ncols());
    ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut paired = Vec::from_iter(ranked.into_iter().filter(has_many_values).take(PAIRED));
    paired.sort_unstable();

    let factors = scaling.inverse_deviations();
    let term =
        |column| Term { column, centre: if are_ratios { 0.0 } else { scaling.means[column] }, factor: factors[column] };
    let pair = |a: Term, b: Term| {
        let products = counted().map(|(row, weight)| weight * a.of(row) * b.of(row));
        let run_together = !are_ratios && products.filter(|product| !product.is_nan()).sum::<f64>() >= 0.0;
        [a, Term { factor: if run_together { -b.factor } else { b.factor }, ..b }]
    };
    let pairs = (1..paired.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let pairs = pairs.map(|(first, second)| pair(term(paired[first]), term(paired[second]))).collect();
    Ok(FittedPairs { are_ratios, width: x.ncols(), pairs })
}

impl Transform for FittedPairs {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(inputs.raw_x_of_width(self.width)?, self.width + self.pairs.len(), |given, made| {
            made[..self.width].copy_from_slice(given);
            for (made, terms) in made[self.width..].iter_mut().zip(&self.pairs) {
                *made = match terms.map(|term| term.of(given)) {
                    [0.0, 0.0] => 0.0,
                    [a, b] if self.are_ratios => a / (a.abs() + b.abs()),
                    [a, b] => a + b,
                };
            }
        })
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        let column = |[a, b]: &[Term; 2]| {
            let sign = match b.factor < 0.0 {
                _ if self.are_ratios => ':',
                true => '-',
                false => '+',
            };
            Column::numeric(format!("{} {sign} {}", given[a.column].name(), given[b.column].name()))
        };
        given.iter().cloned().chain(self.pairs.iter().map(column)).collect()
    }
}
