//! Finds each query's neighbours exactly, and has them vote.

use ndarray::Array2;
use pulp::{Arch, Simd, WithSimd};

use super::ballot::Ballot;
use super::filter::Filter;
use super::index::Index;
use super::layout::arrange;
use super::matrix::Matrix;
use super::vote::{Election, Neighbor};
use crate::data::{Cancel, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::numeric::parallel;

/// Queries are grouped in blocks that fill the widest vector, and each parallel job takes a few blocks.
const BLOCK: usize = 16;
const JOB: usize = 8 * BLOCK;

/// Up to this many neighbours are sorted by counting, which has no branches.
const MOST_COUNTED: usize = 48;

/// The rows to predict.
#[derive(Clone, Copy)]
pub(super) struct Queries<'a> {
    pub x: Matrix<'a>,
    /// If the rows are themselves in the index, what each one's absence changes.
    pub absences: Option<&'a [Absence]>,
    pub wants_scores: bool,
    pub cancel: Cancel<'a>,
}

/// How an index would differ without one of its rows.
pub(super) struct Absence {
    /// What is left of the ballot of its point.
    pub ballot: Ballot,
    pub scales: Vec<f64>,
}

impl Absence {
    /// The most by which the ratio of two distances can differ between these scales and `whole`.
    fn distortion(&self, whole: &[f64]) -> f64 {
        let ratios = self.scales.iter().zip(whole).filter(|(_, whole)| **whole > 0.0).map(|(own, whole)| own / whole);
        match (ratios.clone().fold(f64::INFINITY, f64::min), ratios.fold(0.0, f64::max)) {
            (0.0, _) => f64::INFINITY,
            (least, most) => (most / least).max(1.0),
        }
    }
}

/// The predictions for each of `ks`, none of which may be 0 or more than the rows that can vote.
pub(super) fn predict<T: Task>(index: &Index, queries: Queries<'_>, ks: &[usize]) -> Result<Vec<Predictions<T>>> {
    queries.x.check_size()?;
    let mut ascending = ks.to_vec();
    ascending.sort_unstable();
    ascending.dedup();
    let (places, jobs) = hold_elections(index, queries, &ascending)?;
    let classes = if queries.wants_scores { index.classes } else { 0 };
    let members: Vec<usize> = ks.iter().map(|k| ascending.partition_point(|less| less < k)).collect();
    let empty = |_| (Vec::with_capacity(places.len()), Vec::with_capacity(places.len() * classes));
    let mut columns: Vec<(Vec<T::Target>, Vec<f64>)> = ks.iter().map(empty).collect();
    for &place in &places {
        let (job, first) = (&jobs[place / JOB], place % JOB * ascending.len());
        for ((values, shares), member) in columns.iter_mut().zip(&members) {
            values.push(T::from_f64(job.values[first + member]));
            if classes > 0 {
                shares.extend_from_slice(&job.shares[(first + member) * classes..][..classes]);
            }
        }
    }
    let predictions = |(values, shares)| {
        let scores = (classes > 0).then(|| Array2::from_shape_vec((places.len(), classes), shares));
        let scores = scores.map(|scores| scores.expect("one share per row and class"));
        Predictions { values, are_probabilities: scores.is_some(), scores }
    };
    Ok(columns.into_iter().map(predictions).collect())
}

/// Each query's place in the order of the search, and the results of each job.
fn hold_elections<'a>(index: &Index, queries: Queries<'_>, ks: &'a [usize]) -> Result<(Vec<usize>, Vec<Election<'a>>)> {
    let rows: Vec<u32> = (0..queries.x.rows as u32).filter(|_| !ks.is_empty()).collect();
    let order = arrange(queries.x, &index.scales, &rows, BLOCK, queries.cancel)?;
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &row)| places[row as usize] = place);
    let run = |rows: &[u32]| {
        let mut election = Election::new(index, ks, rows.len(), queries.wants_scores);
        Arch::new().dispatch(Job { index, queries, rows, k: ks[ks.len() - 1], election: &mut election });
        election
    };
    let elections = parallel::map(order.chunks(JOB), run);
    queries.cancel.check()?;
    Ok((places, elections))
}

struct Job<'a, 'k> {
    index: &'a Index,
    queries: Queries<'a>,
    rows: &'a [u32],
    k: usize,
    election: &'a mut Election<'k>,
}

impl WithSimd for Job<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { index, queries, rows, k, election } = self;
        let x = Matrix::of(index.points.view());
        let absence = |row: u32| queries.absences.map(|absences| &absences[row as usize]);
        let mut filter = Filter::new(simd, index, k + usize::from(queries.absences.is_some()));
        let mut survivors = vec![Vec::new(); S::F32_LANES];
        let (mut measured, mut sorted) = (Vec::new(), Vec::new());
        for block in rows.chunks(S::F32_LANES) {
            if queries.cancel.is_raised() {
                return;
            }
            for (lane, &row) in block.iter().cycle().take(S::F32_LANES).enumerate() {
                filter.load(lane, queries.x.row(row), absence(row).map_or(1.0, |own| own.distortion(&index.scales)));
            }
            filter.run(&mut survivors);
            for (&row, slots) in block.iter().zip(&survivors) {
                let (query, absence) = (queries.x.row(row), absence(row));
                let scales = absence.map_or(&index.scales, |own| &own.scales);
                measured.clear();
                for &slot in slots {
                    let ballot = match (absence, &index.ballots[slot as usize]) {
                        (Some(own), ballot) if ballot.rows > 0 && own.ballot.point == ballot.point => &own.ballot,
                        (_, ballot) => ballot,
                    };
                    if ballot.rows > 0 {
                        measured
                            .push(Neighbor { distance: squared_distance(query, x.row(ballot.point), scales), ballot });
                    }
                }
                sort(&measured, &mut sorted);
                election.hold(&sorted);
            }
        }
    }
}

/// Distances too large for an `f64` are tied.
#[inline(always)]
fn squared_distance(a: &[f64], b: &[f64], scales: &[f64]) -> f64 {
    let term = |a: f64, b: f64, scale: f64| ((a - b) * scale).powi(2);
    let ((a, a_rest), (b, b_rest), (scales, rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>(), scales.as_chunks::<8>());
    let mut total = 0.0;
    if !a.is_empty() {
        let mut sums = [0.0; 8];
        for ((a, b), scales) in a.iter().zip(b).zip(scales) {
            (0..8).for_each(|lane| sums[lane] += term(a[lane], b[lane], scales[lane]));
        }
        total = sums.iter().sum();
    }
    a_rest.iter().zip(b_rest).zip(rest).for_each(|((&a, &b), &scale)| total += term(a, b, scale));
    total.min(f64::MAX)
}

/// Fills `sorted` with `neighbors`, nearest first.
#[inline(always)]
fn sort<'a>(neighbors: &[Neighbor<'a>], sorted: &mut Vec<Neighbor<'a>>) {
    sorted.clear();
    sorted.extend_from_slice(neighbors);
    if neighbors.len() > MOST_COUNTED {
        return sorted.sort_unstable_by_key(|neighbor| neighbor.distance.to_bits());
    }
    let (mut distances, mut nearer) = ([0.0; MOST_COUNTED], [0_u64; MOST_COUNTED]);
    distances.iter_mut().zip(neighbors).for_each(|(distance, neighbor)| *distance = neighbor.distance);
    let groups = distances.as_chunks::<8>().0.iter().zip(nearer.as_chunks_mut::<8>().0);
    for (distances, nearer) in groups.take(neighbors.len().div_ceil(8)) {
        *nearer = neighbors.iter().fold([0; 8], |counts, other| {
            std::array::from_fn(|lane| counts[lane] + u64::from(other.distance < distances[lane]))
        });
    }
    let mut equals_placed = [0_u8; MOST_COUNTED];
    for (neighbor, &count) in neighbors.iter().zip(&nearer) {
        sorted[count as usize + usize::from(equals_placed[count as usize])] = *neighbor;
        equals_placed[count as usize] += 1;
    }
}
