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
    /// Room for two tallies of the classes.
    tallies: Vec<f64>,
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

    /// Whether the k-th row is the last of a neighbour that ties with no other, so that no place is shared.
    fn is_clean(&self, k: usize) -> bool {
        self.tied.len() == 1 && self.reached_rows == k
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
        let tallies = vec![0.0; 2 * index.classes];
        Self { ks, by_distance: index.by_distance, classes: index.classes, wants_shares, values, shares, tallies }
    }

    /// Adds one query's predictions. `neighbors` must be sorted, and hold every row as near as the largest k-th.
    pub fn hold(&mut self, neighbors: &[Neighbor<'_>]) {
        if self.classes == 0 { self.average(neighbors) } else { self.count(neighbors) }
    }

    fn average(&mut self, neighbors: &[Neighbor<'_>]) {
        let (mut cut, mut nearer) = (Cut::default(), (0.0, 0.0));
        for &k in self.ks {
            let add = |(sum, weight): (f64, f64), neighbor: &Neighbor<'_>| {
                let pull = pull(self.by_distance, neighbor, &neighbors[0]);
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
        let (mut cut, mut counted, by_distance) = (Cut::default(), 0, self.by_distance);
        let (whole, mixed) = self.tallies.split_at_mut(self.classes);
        whole.fill(0.0);
        let add = |tally: &mut [f64], voters: &[Neighbor<'_>]| {
            for voter in voters {
                tally[voter.ballot.class as usize] += pull(by_distance, voter, &neighbors[0]) * voter.ballot.weight;
            }
        };
        for &k in self.ks {
            cut.advance(neighbors, k);
            let with_whole_votes = if cut.is_clean(k) { cut.tied.end } else { cut.tied.start };
            add(whole, &neighbors[counted..with_whole_votes]);
            counted = with_whole_votes;
            let votes = if cut.is_clean(k) {
                &*whole
            } else {
                mixed.fill(0.0);
                add(mixed, &neighbors[cut.tied.clone()]);
                mixed.iter_mut().zip(&*whole).for_each(|(vote, &nearer)| *vote = cut.combine(k, nearer, *vote));
                &*mixed
            };
            self.values.push(winner(votes, neighbors).into());
            if self.wants_shares {
                let total: f64 = votes.iter().sum();
                self.shares.extend(votes.iter().map(|vote| vote / total));
            }
        }
    }
}

/// What a neighbour's vote is multiplied by.
fn pull(by_distance: bool, neighbor: &Neighbor<'_>, nearest: &Neighbor<'_>) -> f64 {
    if by_distance && neighbor.distance > nearest.distance {
        (nearest.distance / neighbor.distance).sqrt()
    } else {
        1.0
    }
}

/// The class with most votes; among equals the one with the nearest row, and then the first.
#[inline(always)]
fn winner(votes: &[f64], neighbors: &[Neighbor<'_>]) -> u32 {
    // Votes are never negative, so their bits order as they do, and compare without a branch.
    let (mut leader, mut most, mut second) = (0, 0, 0);
    for (class, vote) in votes.iter().map(|vote| vote.to_bits()).enumerate() {
        leader = std::hint::select_unpredictable(vote > most, class, leader);
        (most, second) = (most.max(vote), second.max(most.min(vote)));
    }
    let enough = f64::from_bits(most) * TIED;
    if f64::from_bits(second) < enough {
        return leader as u32;
    }
    let mut leaders = neighbors.iter().filter(|neighbor| votes[neighbor.ballot.class as usize] >= enough);
    let nearest = leaders.next().expect("the votes came from these neighbours");
    let as_near = leaders.take_while(|other| other.distance * TIED <= nearest.distance);
    as_near.map(|other| other.ballot.class).fold(nearest.ballot.class, u32::min)
}
