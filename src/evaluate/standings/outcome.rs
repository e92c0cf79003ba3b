//! From the standings to a ranking.

use super::{Entry, Standings};
use crate::data::Task;
use crate::evaluate::{DropReason, Dropped, Evaluated, Failure};

/// What became of every candidate.
pub(crate) struct RunResult<'m, T: Task> {
    /// Best first.
    pub ranking: Vec<Evaluated<'m, T>>,
    pub failures: Vec<Failure>,
    /// From the one that came nearest.
    pub dropped: Vec<Dropped>,
    /// The luck of choosing among all the candidates, if it could be estimated before the first was dropped.
    pub luck_of_field: Option<f64>,
}

impl<'a, 'm, T: Task> Standings<'a, 'm, T> {
    /// Takes out those that finished or failed. The dropped stay, since they may yet be revived.
    pub(in crate::evaluate) fn outcome(&mut self) -> RunResult<'m, T> {
        let (mut ranking, mut failures) = (Vec::with_capacity(self.settled.len()), Vec::new());
        for Entry { candidate, scores, failure, .. } in self.settled.drain(..) {
            match failure.map_or_else(|| Evaluated::new(candidate.clone(), self.plan, scores), |(_, cause)| Err(cause))
            {
                Ok(evaluated) => ranking.push(evaluated),
                Err(cause) => {
                    let (position, name) = (candidate.position, candidate.description.to_string().into());
                    failures.push(Failure { position, name, cause });
                }
            }
        }
        ranking.sort_unstable_by(Evaluated::rank_against);
        self.dropped.sort_by(|(a, _), (b, _)| a.best_first(b, self.plan));
        let dropped = |(Entry { candidate, standing, .. }, reason): &(Entry<'a, 'm, T>, DropReason)| Dropped {
            position: candidate.position,
            description: candidate.description.clone(),
            name: candidate.description.to_string(),
            reason: reason.clone(),
            partial_score: *standing,
        };
        RunResult {
            ranking,
            failures,
            dropped: self.dropped.iter().map(dropped).collect(),
            luck_of_field: self.luck.flatten(),
        }
    }
}
