//! The Hessian at one point, or a part of it, kept to precondition steps from others.

use faer::Mat;

use super::cholesky::Cholesky;
use super::problem::Problem;
use crate::data::Cancel;
use crate::numeric::simd::{add_multiple, dot};

/// The share by which the diagonal is raised, so that collinear columns can be factorised.
/// It changes the steps, and not the point that they lead to.
const DAMPING: f64 = 1e-10;

/// How much of the Hessian is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// Its diagonal, once each column is centred. Otherwise the intercept would be tied to every indicator.
    Diagonal,
    /// The block of each class. That covers collinear columns, such as the indicators of all of a category's levels.
    Classes,
    Full,
}

/// The curvature of the loss at `anchor`.
pub(super) struct Curvature {
    pub detail: Detail,
    anchor: Vec<f64>,
    diagonal: Vec<f64>,
    off_diagonal: OffDiagonal<Mat<f64>>,
}

/// What is known of a matrix apart from its diagonal.
enum OffDiagonal<B> {
    /// For each margin, the centre of each column.
    Centres(Vec<Vec<f64>>),
    /// Equal squares along the diagonal, of which only the lower triangles count.
    Blocks(Vec<B>),
}

impl Curvature {
    pub fn at(problem: &Problem<'_>, anchor: &[f64], detail: Detail) -> Self {
        let of_blocks = |blocks: Vec<Mat<f64>>| {
            let diagonal = blocks.iter().flat_map(|block| block.diagonal().column_vector().iter()).copied().collect();
            (diagonal, OffDiagonal::Blocks(blocks))
        };
        let (diagonal, off_diagonal) = match detail {
            Detail::Diagonal => centred_diagonal(problem, anchor),
            Detail::Classes => of_blocks(problem.class_hessians(anchor)),
            Detail::Full => of_blocks(vec![problem.hessian(anchor)]),
        };
        Self { detail, anchor: anchor.to_vec(), diagonal, off_diagonal }
    }

    /// Whether this is a better guide than `other` at `coefficients`.
    pub fn beats(&self, other: &Self, coefficients: &[f64]) -> bool {
        let distance = |anchor: &[f64]| anchor.iter().zip(coefficients).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        (self.detail, distance(&other.anchor)) >= (other.detail, distance(&self.anchor))
    }

    /// The inverse, once each coefficient's penalty is added.
    pub fn inverse(&self, penalties: &[f64], cancel: Cancel<'_>) -> Inverse {
        // A coefficient with no curvature belongs to a constant column, and stays at 0.
        let scale = |total: f64| if total.is_normal() { total.sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = self.diagonal.iter().zip(penalties).map(|(own, penalty)| scale(own + penalty)).collect();
        let factorise = |(block, scales): (&Mat<f64>, &[f64])| {
            let mut unit = block.clone();
            for (place, scale) in scales.iter().enumerate() {
                let column = &mut unit.col_as_slice_mut(place)[place..];
                column.iter_mut().zip(&scales[place..]).for_each(|(cell, other)| *cell = *cell * other * scale);
                column[0] = 1.0 + DAMPING;
            }
            Cholesky::of(unit, cancel)
        };
        let off_diagonal = match &self.off_diagonal {
            OffDiagonal::Centres(centres) => OffDiagonal::Centres(centres.clone()),
            OffDiagonal::Blocks(blocks) => {
                OffDiagonal::Blocks(blocks.iter().zip(scales.chunks(blocks[0].nrows())).map(factorise).collect())
            }
        };
        Inverse { scales, off_diagonal }
    }
}

/// For each margin, the columns are centred on their means under the Hessian's own weights.
fn centred_diagonal(problem: &Problem<'_>, anchor: &[f64]) -> (Vec<f64>, OffDiagonal<Mat<f64>>) {
    let ([sums, mut diagonal], terms) = (problem.hessian_moments(anchor), problem.design.terms());
    let centre = |(sums, squares): (&[f64], &mut [f64])| {
        let (sums, weight) = (&sums[..terms - 1], sums[terms - 1].max(f64::MIN_POSITIVE));
        let centres: Vec<f64> = sums.iter().map(|sum| sum / weight).collect();
        for ((square, sum), centre) in squares.iter_mut().zip(sums).zip(&centres) {
            *square = (*square - sum * centre).max(DAMPING * *square);
        }
        centres
    };
    let centres = sums.chunks_exact(terms).zip(diagonal.chunks_exact_mut(terms)).map(centre).collect();
    (diagonal, OffDiagonal::Centres(centres))
}

/// The inverse of a matrix, as RᵀR. A block that could not be factorised counts as its diagonal.
pub(super) struct Inverse {
    /// They give the matrix a unit diagonal.
    scales: Vec<f64>,
    off_diagonal: OffDiagonal<Option<Cholesky>>,
}

impl Inverse {
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = self.root_times(vector);
        if let OffDiagonal::Blocks(factors) = &self.off_diagonal {
            parts(&mut product, factors).for_each(|(run, own)| own.iter().for_each(|own| own.solve_upper(run)));
        }
        self.scale(&mut product);
        if let OffDiagonal::Centres(centres) = &self.off_diagonal {
            parts(&mut product, centres).for_each(|(run, centres)| run[centres.len()] -= dot(centres, run));
        }
        product
    }

    /// vᵀ × the inverse × v, for half the work of [`times`](Self::times).
    pub fn squared_length(&self, vector: &[f64]) -> f64 {
        let product = self.root_times(vector);
        dot(&product, &product)
    }

    fn root_times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vector.to_vec();
        if let OffDiagonal::Centres(centres) = &self.off_diagonal {
            parts(&mut product, centres).for_each(|(run, centres)| add_multiple(run, -run[centres.len()], centres));
        }
        self.scale(&mut product);
        if let OffDiagonal::Blocks(factors) = &self.off_diagonal {
            parts(&mut product, factors).for_each(|(run, own)| own.iter().for_each(|own| own.solve_lower(run)));
        }
        product
    }

    fn scale(&self, vector: &mut [f64]) {
        vector.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
    }
}

/// `vector` in equal runs, one for each of `owners`.
fn parts<'a, V>(vector: &'a mut [f64], owners: &'a [V]) -> impl Iterator<Item = (&'a mut [f64], &'a V)> {
    vector.chunks_exact_mut(vector.len() / owners.len()).zip(owners)
}
