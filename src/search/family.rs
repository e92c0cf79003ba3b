//! The family that tries the points of a space.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use super::bayesian::{MOST_TRIALS, Proposals};
use super::shape::Shape;
use super::space::{Named, Space};
use crate::data::{Rows, Task};
use crate::description::{Description, Value};
use crate::error::{OutOfRange, Result, SearchError};
use crate::model::{Family, MOST_CANDIDATES, Model, Poolable, Proposer};
use crate::numeric::random::Random;

/// After this many repeats in a row, a space is nearly used up, and what is left of it is drawn evenly.
const MOST_REPEATS: usize = 32;

/// A family with one model for each chosen point of a [`Space`]. Give it to `candidates`.
///
/// A member is described as its model is, plus any hyperparameter of the space that the model leaves out. Built-in
/// models that one fit can serve, as those that differ only in a penalty or a depth can, still share it. A selection
/// takes at most a million candidates, and refuses a larger grid before any model is built.
///
/// ```
/// use heldout::prelude::*;
///
/// let space = (Space::integers("depth", 1..=1_000_000_u32), Space::log_steps("rate", 0.01..=1.0, 3));
/// let grid = Search::grid(space, |(_depth, _rate)| Constant)?;
/// assert_eq!(grid.len(), 3_000_000);
/// assert_eq!(grid.point(4), Some((2, 0.1)));
/// # Ok::<(), heldout::Error>(())
/// ```
#[doc(alias("ParameterGrid", "ParameterSampler", "RandomizedSearchCV"))]
pub struct Search<P, F> {
    space: Space<P>,
    points: Points,
    /// If the search is Bayesian. Its members are then numbered after `points`.
    proposals: Option<Proposals>,
    build: F,
}

#[derive(Clone)]
enum Points {
    Grid(Arc<Shape>),
    Drawn(Arc<[Vec<u64>]>),
}

impl<P, F> Search<P, F> {
    /// Every point of `space`, each made when it is needed. The last part of a tuple changes fastest.
    ///
    /// # Errors
    /// If a list or range is not valid, a range is continuous, or the points cannot be counted in a `usize`.
    pub fn grid<M>(space: impl Into<Space<P>>, build: F) -> Result<Self>
    where
        F: Fn(P) -> M,
    {
        let space = space.into();
        let shape = space.shape.clone()?;
        if let Some(name) = shape.continuous() {
            return Err(SearchError::ContinuousGrid { name: name.to_owned() }.into());
        }
        if usize::try_from(shape.size()).is_err() {
            return Err(SearchError::TooManyCandidates { found: shape.size(), limit: MOST_CANDIDATES }.into());
        }
        Ok(Self { space, points: Points::Grid(shape), proposals: None, build })
    }

    /// `count` different points of `space`, or all of them if it has fewer. With one seed, more draws extend fewer.
    ///
    /// # Errors
    /// If a list or range is not valid, or there would be over a million points.
    pub fn random<M>(space: impl Into<Space<P>>, count: usize, seed: u64, build: F) -> Result<Self>
    where
        F: Fn(P) -> M,
    {
        let space = space.into();
        let shape = space.shape.clone()?;
        let count = shape.size().min(count as u128) as usize;
        OutOfRange::check("the number of draws", count as f64, count <= MOST_CANDIDATES, "at most a million")?;
        let size = u64::try_from(shape.size()).unwrap_or(u64::MAX);
        let (mut random, mut seen, mut drawn, mut repeats) = (Random::new(seed), HashSet::default(), Vec::new(), 0);
        while drawn.len() < count {
            let point = if repeats < MOST_REPEATS {
                shape.draw(&mut random)
            } else {
                shape.locate(random.below_u64(size).into())
            };
            if seen.contains(&point) {
                repeats += 1;
            } else {
                seen.insert(point.clone());
                drawn.push(point);
                repeats = 0;
            }
        }
        Ok(Self { space, points: Points::Drawn(drawn.into()), proposals: None, build })
    }

    /// `count` different points of `space`, or all of them if it has fewer, each chosen from the scores of the earlier ones.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/diabetes_raw.csv")?.regression("target")?;
    /// let space = (Space::integers("max_depth", 1..=12), Space::integers("min_leaf_size", 1..=100));
    /// let search = Search::bayesian(space, 40, 7, |(depth, leaf)| Tree::new().max_depth(depth).min_leaf_size(leaf))?;
    /// let selection = ModelSelector::new(MeanSquaredError).candidates(search.clone()).select(&data)?;
    /// let (_depth, leaf) = search.point(selection.best().member()).unwrap();
    /// assert!(leaf > 5);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// The first 8 points are spread over the space, and run with the selector's other candidates. The rest come 4 at
    /// a time from a Gaussian process on the losses so far, by the lowest confidence bound. In a space with branches
    /// or unordered values, one of each 4 differs in those from the leader. As the batches have a fixed size, the
    /// result is the same on any number of threads, and after resuming from a journal. It depends on `count`, since the
    /// search explores less as it nears its end.
    ///
    /// A search can climb the noise of the validation rows, so the [corrected score](crate::select::Selection::corrected_score)
    /// also takes back part of the winner's lead over the best of the first 8. That part is the share of the differences
    /// among those 8 that noise explains, and it shrinks once the lead exceeds 2.8 standard errors.
    ///
    /// | With | Then |
    /// |---|---|
    /// | A point that fails, or is infinitely bad | It counts as the worst so far, so the search steers away |
    /// | Racing | The first 8 are never dropped. Each later batch races the best finished candidate. A dropped point counts by how far it was behind |
    /// | A budget, or cancellation | The search ends there. Points that it never chose are not listed as dropped |
    /// | Halving, or a job array | An error: both need all the candidates at the start |
    /// | A [`Family`] of your own around it | It sees no scores, and gives the points of [`random`](Self::random) |
    ///
    /// # Errors
    /// If a list or range is not valid, or there would be over 10,000 points.
    #[doc(alias("Optuna", "TPE", "BayesSearchCV", "tune_bayes"))]
    pub fn bayesian<M>(space: impl Into<Space<P>>, count: usize, seed: u64, build: F) -> Result<Self>
    where
        F: Fn(P) -> M,
    {
        let space = space.into();
        let shape = space.shape.clone()?;
        let count = shape.size().min(count as u128) as usize;
        OutOfRange::check("the number of trials", count as f64, count <= MOST_TRIALS, "at most 10,000")?;
        Ok(Self { proposals: Some(Proposals::new(shape, count, seed)), ..Self::random(space, count, seed, build)? })
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        match &self.points {
            Points::Grid(shape) => shape.size() as usize,
            Points::Drawn(points) => points.len(),
        }
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The point of one member, in its own type. A row of the ranking gives its [`member`](crate::select::Scored::member).
    pub fn point(&self, member: usize) -> Option<P> {
        self.coordinates(member).map(|coordinates| self.space.at(&coordinates).0)
    }

    fn coordinates(&self, member: usize) -> Option<Vec<u64>> {
        match &self.points {
            _ if member >= self.len() => self.proposals.as_ref()?.coordinates(member),
            Points::Grid(shape) => Some(shape.locate(member as u128)),
            Points::Drawn(points) => Some(points[member].clone()),
        }
    }

    fn at(&self, member: usize) -> (P, Named) {
        self.space.at(&self.coordinates(member).expect("the search has this member"))
    }
}

impl<T: Task, P, M: Model<T>, F: Fn(P) -> M> Family<T> for Search<P, F> {
    type Fitted = M::Fitted;

    fn size(&self) -> usize {
        self.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        let (point, named) = self.at(member);
        let same = |a: &Value, b: &Value| match (a, b) {
            (&Value::Integer(whole), &Value::Real(real)) | (&Value::Real(real), &Value::Integer(whole)) => {
                real.fract() == 0.0 && real as i128 == i128::from(whole)
            }
            _ => a == b,
        };
        named.into_iter().fold((self.build)(point).describe(), |description, (name, value)| {
            let is_stated =
                description.hyperparameters().any(|(known, stated)| *known == *name && same(stated, &value));
            if is_stated { description } else { description.with(name.to_string(), value) }
        })
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<M::Fitted>>> {
        Ok(members.iter().map(|&member| (self.build)(self.at(member).0).fit(rows)).collect())
    }

    fn shares_work(&self) -> bool {
        false
    }

    fn poolable_member(&self, member: usize) -> Option<Poolable<T>> {
        (self.build)(self.at(member).0).poolable()
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        self.proposals.as_ref().map(Proposals::start)
    }
}

impl<P, F: Clone> Clone for Search<P, F> {
    fn clone(&self) -> Self {
        let Self { space, points, proposals, build } = self;
        Self { space: space.clone(), points: points.clone(), proposals: proposals.clone(), build: build.clone() }
    }
}

impl<P, F> fmt::Debug for Search<P, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("points", &self.len()).finish_non_exhaustive()
    }
}
