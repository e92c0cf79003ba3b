//! From one sorted list of neighbours to a prediction for every k.

use super::ballot::Ballot;
use super::index::Index;

/// Squared distances, or votes, are tied if the smaller is at least this share of the larger: 1 − 2⁻⁴⁰.
const TIED: f64 = 1.0 - 4096.0 * f64::EPSILON;

#[derive(Clone, Copy)]
pub(super) struct Neighbor<'a> {
    /// Squared.
    pub distance: f64,
    pub ballot: &'a Ballot,
}

/// The predictions of a run of queries.
pub(super) struct Election<'a> {
    /// Ascending.
    ks: &'a [usize],
    by_distance: bool,
    classes: usize,
    wants_shares: bool,
    /// Queries × ks of means or class codes.
    pub values: Vec<f64>,
    /// Queries × ks × classes, if wanted.
    pub shares: Vec<f64>,
}

/// Where the k-th row falls among the neighbours.
#[derive(Default)]
struct Cut {
    /// The neighbours before `tied` have whole votes, and hold `nearer_rows` rows.
    nearer_rows: usize,
    /// The neighbours at the k-th distance, which hold `tied_rows` rows.
    tied: std::ops::Range<usize>,
    tied_rows: usize,
    /// The neighbours up to and including that of the k-th row, and their rows.
    reached: usize,
    reached_rows: usize,
}

impl Cut {
    /// Moves on to a larger `k`.
    #[inline(always)]
    fn advance(&mut self, neighbors: &[Neighbor<'_>], k: usize) {
        let rows = |neighbor: usize| neighbors[neighbor].ballot.rows as usize;
        while self.reached_rows < k {
            self.reached_rows += rows(self.reached);
            self.reached += 1;
        }
        let kth = neighbors[self.reached - 1].distance;
        while neighbors[self.tied.start].distance < kth * TIED {
            self.nearer_rows += rows(self.tied.start);
            self.tied.start += 1;
        }
        (self.tied.end, self.tied_rows) = (self.reached, self.reached_rows - self.nearer_rows);
        while neighbors.get(self.tied.end).is_some_and(|next| next.distance * TIED <= kth) {
            self.tied_rows += rows(self.tied.end);
            self.tied.end += 1;
        }
    }

    /// `nearer` + `tied` × places left / tied rows, times the tied rows so that whole numbers stay exact.
    fn combine(&self, k: usize, nearer: f64, tied: f64) -> f64 {
        nearer * self.tied_rows as f64 + tied * (k - self.nearer_rows) as f64
    }
}

impl<'a> Election<'a> {
    pub fn new(index: &Index, ks: &'a [usize], queries: usize, wants_shares: bool) -> Self {
        let values = Vec::with_capacity(queries * ks.len());
        let shares = Vec::with_capacity(if wants_shares { queries * ks.len() * index.classes } else { 0 });
        Self { ks, by_distance: index.by_distance, classes: index.classes, wants_shares, values, shares }
    }

    /// Adds one query's predictions. `neighbors` must be sorted, and hold every row as near as the largest k-th.
    pub fn hold(&mut self, neighbors: &[Neighbor<'_>]) {
        if self.classes == 0 { self.average(neighbors) } else { self.count(neighbors) }
    }

    /// What a neighbour's vote is multiplied by, given the squared distance of the `nearest`.
    fn pull(&self, neighbor: &Neighbor<'_>, nearest: f64) -> f64 {
        if self.by_distance && neighbor.distance > nearest { (nearest / neighbor.distance).sqrt() } else { 1.0 }
    }

    fn average(&mut self, neighbors: &[Neighbor<'_>]) {
        let (mut cut, mut nearer) = (Cut::default(), (0.0, 0.0));
        for &k in self.ks {
            let add = |(sum, weight): (f64, f64), neighbor: &Neighbor<'_>| {
                let pull = self.pull(neighbor, neighbors[0].distance);
                (sum + pull * neighbor.ballot.sum, weight + pull * neighbor.ballot.weight)
            };
            let counted = cut.tied.start;
            cut.advance(neighbors, k);
            nearer = neighbors[counted..cut.tied.start].iter().fold(nearer, add);
            let tied = neighbors[cut.tied.clone()].iter().fold((0.0, 0.0), add);
            self.values.push(cut.combine(k, nearer.0, tied.0) / cut.combine(k, nearer.1, tied.1));
        }
    }

    fn count(&mut self, neighbors: &[Neighbor<'_>]) {
        let mut cut = Cut::default();
        let mut tallies = vec![0.0; 2 * self.classes];
        let (nearer, votes) = tallies.split_at_mut(self.classes);
        for &k in self.ks {
            let add = |tally: &mut [f64], voters: &[Neighbor<'_>]| {
                for voter in voters {
                    tally[voter.ballot.class as usize] += self.pull(voter, neighbors[0].distance) * voter.ballot.weight;
                }
            };
            let counted = cut.tied.start;
            cut.advance(neighbors, k);
            add(nearer, &neighbors[counted..cut.tied.start]);
            votes.fill(0.0);
            add(votes, &neighbors[cut.tied.clone()]);
            votes.iter_mut().zip(&*nearer).for_each(|(vote, &nearer)| *vote = cut.combine(k, nearer, *vote));
            self.values.push(winner(votes, neighbors).into());
            if self.wants_shares {
                let total: f64 = votes.iter().sum();
                self.shares.extend(votes.iter().map(|vote| vote / total));
            }
        }
    }
}

/// The class with most votes; among equals the one with the nearest row, and then the first.
fn winner(votes: &[f64], neighbors: &[Neighbor<'_>]) -> u32 {
    let enough = votes.iter().copied().fold(0.0, f64::max) * TIED;
    let mut leaders = neighbors.iter().filter(|neighbor| votes[neighbor.ballot.class as usize] >= enough);
    let nearest = leaders.next().expect("the votes came from these neighbours");
    let as_near = leaders.take_while(|other| other.distance * TIED <= nearest.distance);
    as_near.map(|other| other.ballot.class).fold(nearest.ballot.class, u32::min)
}
