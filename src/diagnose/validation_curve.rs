use crate::data::{Task, compiled_here};
use crate::description::Description;
use crate::evaluate::Evaluated;
use crate::metric::Direction;
use crate::select::{Results, Selection};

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
    ///
    /// Complexities on different scales, such as depths and pruning penalties, get a curve each. If other
    /// hyperparameters vary too, the curve mixes them. The best point is flattered by having been chosen.
    pub fn validation_curves(&self) -> Vec<ValidationCurve> {
        compiled_here!((|results| results.validation_curves()) as fn(&Results<'_, T>) -> Vec<ValidationCurve>)(
            self.results(),
        )
    }
}

impl<T: Task> Results<'_, T> {
    pub fn validation_curves(&self) -> Vec<ValidationCurve> {
        let mut rows: Vec<&Evaluated<'_, T>> = self.ranking().iter().collect();
        rows.sort_by(|a, b| a.candidate().break_tie(b.candidate()));
        let mut curves = Vec::new();
        for kin in rows.chunk_by(|a, b| a.candidate().kin == b.candidate().kin) {
            let mut scales = Vec::from_iter(kin.iter().filter_map(|row| row.description().complexity.main_scale()));
            scales.sort_unstable();
            scales.dedup();
            curves
                .extend(scales.into_iter().map(|scale| self.curve(kin, scale)).filter(|curve| curve.points.len() > 1));
        }
        curves
    }

    /// `kin` are in order of complexity, and some are on `scale`.
    fn curve(&self, kin: &[&Evaluated<'_, T>], scale: &str) -> ValidationCurve {
        let is_on_scale = |row: &Description| row.complexity.main_scale() == Some(scale);
        let simplest = kin.iter().map(|row| row.description()).find(|row| is_on_scale(row)).expect("one has the scale");
        // A tree with no pruning ends the curve of penalties, though it states no penalty.
        let is_beyond = |row: &Description| row.complexity.on(scale) == f64::INFINITY && simplest.is_simpler_than(row);
        let point = |row: &&Evaluated<'_, T>| ValidationPoint {
            name: row.name().to_owned(),
            description: row.description().clone(),
            complexity: row.description().complexity.on(scale),
            training: row.training_score(),
            validation: row.validation_score(),
            is_chosen: row.position() == self.best().position(),
        };
        let rows = kin.iter().filter(|row| is_on_scale(row.description()) || is_beyond(row.description()));
        let mut points: Vec<ValidationPoint> = rows.map(point).collect();
        points.sort_by(|a, b| a.complexity.total_cmp(&b.complexity));
        let (model, metric) = (simplest.model().to_owned(), self.metric());
        ValidationCurve { model, metric: metric.name(), direction: metric.direction(), points }
    }
}
