//! The points that a Bayesian search has chosen, as members of its family.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::Sampler;
use crate::model::Proposer;
use crate::numeric::parallel::lock;
use crate::search::shape::Shape;

/// Each batch sorts all the earlier losses.
pub(in crate::search) const MOST_TRIALS: usize = 10_000;

/// Its clones share the numbering, so each knows the points of every run. What a run tries does not depend on other runs.
#[derive(Clone)]
pub(in crate::search) struct Proposals {
    shape: Arc<Shape>,
    /// The trials of one run, and the number of the first member.
    count: usize,
    seed: u64,
    numbering: Arc<Mutex<Numbering>>,
}

#[derive(Default)]
struct Numbering {
    points: Vec<Vec<u64>>,
    numbers: HashMap<Vec<u64>, usize>,
}

impl Proposals {
    pub fn new(shape: Arc<Shape>, count: usize, seed: u64) -> Self {
        Self { shape, count, seed, numbering: Arc::default() }
    }

    pub fn start(&self) -> Box<dyn Proposer> {
        Box::new(Run { sampler: Sampler::new(self.shape.clone(), self.count, self.seed), proposals: self.clone() })
    }

    pub fn coordinates(&self, member: usize) -> Option<Vec<u64>> {
        lock(&self.numbering).points.get(member.checked_sub(self.count)?).cloned()
    }

    fn member(&self, coordinates: Vec<u64>) -> usize {
        let Numbering { points, numbers } = &mut *lock(&self.numbering);
        let number = numbers.entry(coordinates).or_insert_with_key(|coordinates| {
            points.push(coordinates.clone());
            points.len() - 1
        });
        self.count + *number
    }
}

struct Run {
    sampler: Sampler,
    proposals: Proposals,
}

impl Proposer for Run {
    fn propose(&mut self, losses: &[f64]) -> Vec<usize> {
        self.sampler.propose(losses).into_iter().map(|point| self.proposals.member(point)).collect()
    }
}
