use crate::data::Task;
use crate::description::Description;
use crate::metric::Direction;
use crate::select::{Scored, Selection};

/// Scores against complexity, for candidates of one kind.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ValidationCurve {
    /// The kind of model, such as "Polynomial".
    pub model: String,
    /// The name of the ranking metric.
    pub metric: String,
    /// Which way it is better.
    pub direction: Direction,
    /// From the simplest candidate to the most complex.
    pub points: Vec<ValidationPoint>,
}

/// One candidate on a [`ValidationCurve`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ValidationPoint {
    /// The candidate's name.
    pub name: String,
    /// Its hyperparameters.
    pub description: Description,
    /// The complexity that it describes itself with. Higher is more flexible.
    pub complexity: f64,
    /// Its training score, unless those are off or it is undefined.
    pub training: Option<f64>,
    /// Its validation score.
    pub validation: f64,
    /// Whether it is the selection's winner.
    pub is_chosen: bool,
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// One curve for each kind of model that has two or more ranked candidates with a complexity. Nothing is refitted.
    pub fn validation_curves(&self) -> Vec<ValidationCurve> {
        let mut rows: Vec<&Scored<'_, T, L>> = self.ranking().iter().collect();
        rows.sort_by(|a, b| a.candidate.break_tie(&b.candidate));
        let point = |row: &&Scored<'_, T, L>| {
            Some(ValidationPoint {
                name: row.name().to_owned(),
                description: row.description().clone(),
                complexity: row.description().complexity()?,
                training: row.training_score(),
                validation: row.validation_score(),
                is_chosen: row.position() == self.best().position(),
            })
        };
        let curve = |kin: &[&Scored<'_, T, L>]| ValidationCurve {
            model: kin[0].description().model().to_owned(),
            metric: self.study().ranking_metric().name(),
            direction: self.study().ranking_metric().direction(),
            points: kin.iter().filter_map(point).collect(),
        };
        let curves = rows.chunk_by(|a, b| a.candidate.kin == b.candidate.kin).map(curve);
        curves.filter(|curve| curve.points.len() > 1).collect()
    }
}
