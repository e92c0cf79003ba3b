use std::fmt;
use std::sync::Arc;

use super::shape::{Shape, Steps};
use crate::description::Value;
use crate::error::SearchError;

/// The most points that a later choice can depend on.
const MOST_BRANCHES: u128 = 100_000;

/// The hyperparameters of a point, by name.
pub(super) type Named = Vec<(Arc<str>, Value)>;

/// Takes its coordinates from the front, notes its hyperparameters, and returns the point.
type Read<P> = Arc<dyn Fn(&mut std::slice::Iter<'_, u64>, &mut Named) -> P + Send + Sync>;

/// The values of type `P` that a [`Search`](super::Search) may try. It is never expanded, and is cheap to clone.
///
/// A tuple of up to eight spaces converts into the space of their combinations. [`From`] nests them. An empty list or a bad
/// range is reported when the search is made.
///
/// A name labels the ranking, so use the one that the model gives the hyperparameter, or the ranking shows both. A
/// [Bayesian search](super::Search::bayesian) also takes equal names in different branches for the same hyperparameter.
///
/// ```
/// use heldout::prelude::*;
///
/// enum Kernel {
///     Linear,
///     Radial { gamma: f64 },
/// }
///
/// let kernel = Space::list("kernel", ["linear", "radial"]).then(|kernel| match kernel {
///     "linear" => Space::fixed(()).map(|()| Kernel::Linear),
///     _ => Space::log("gamma", 1e-3..=1e1).map(|gamma| Kernel::Radial { gamma }),
/// });
/// let space: Space<(Kernel, f64)> = (kernel, Space::log("cost", 0.1..=100.0)).into();
/// ```
pub struct Space<P> {
    pub(super) shape: Result<Arc<Shape>, SearchError>,
    read: Read<P>,
}

impl<P: 'static> Space<P> {
    /// The space of one point, which adds nothing to a candidate's name.
    pub fn fixed(point: P) -> Self
    where
        P: Clone + Send + Sync,
    {
        Self { shape: Ok(Arc::new(Shape::Product(Vec::new()))), read: Arc::new(move |_, _| point.clone()) }
    }

    /// One hyperparameter. `at` gives its value at one of `steps`, or else `steps` says what is wrong.
    pub(super) fn axis(
        name: &str,
        steps: Result<Steps, &str>,
        at: impl Fn(u64) -> (P, Value) + Send + Sync + 'static,
    ) -> Self {
        let invalid = |reason: &str| SearchError::InvalidSpace { name: name.to_owned(), reason: reason.to_owned() };
        let name = Arc::<str>::from(name);
        let shape = steps.map(|steps| Arc::new(Shape::Axis(name.clone(), steps))).map_err(invalid);
        let read: Read<P> = Arc::new(move |coordinates, named| {
            let (point, value) = at(*coordinates.next().expect("an axis has a coordinate"));
            named.push((name.clone(), value));
            point
        });
        Self { shape, read }
    }

    /// Turns each point into another, such as your own settings type.
    pub fn map<Q>(self, convert: impl Fn(P) -> Q + Send + Sync + 'static) -> Space<Q> {
        let Self { shape, read } = self;
        Space { shape, read: Arc::new(move |coordinates, named| convert(read(coordinates, named))) }
    }

    /// Follows each point with a space that depends on it. There may be up to 100,000 such points.
    ///
    /// A random search picks each of them equally often, however large the spaces that follow.
    pub fn then<Q: 'static>(self, next: impl Fn(P) -> Space<Q>) -> Space<Q> {
        let (mut names, mut reads) = (Vec::new(), Vec::new());
        let shape = self.shape.clone().and_then(|shape| {
            if shape.size() > MOST_BRANCHES {
                let name = self.at(&shape.locate(0)).1.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ");
                let reason = format!("a choice can depend on at most {MOST_BRANCHES} points; use steps, or `map`");
                return Err(SearchError::InvalidSpace { name, reason });
            }
            let branch = |index| {
                let (point, named) = self.at(&shape.locate(index));
                let Space { shape, read } = next(point);
                names.push(named);
                reads.push(read);
                shape.map(Arc::unwrap_or_clone)
            };
            let branches = (0..shape.size()).map(branch).collect::<Result<_, _>>()?;
            Ok(Arc::new(Shape::choice(shape, branches)))
        });
        let read: Read<Q> = Arc::new(move |coordinates, named| {
            let branch = *coordinates.next().expect("a choice has a coordinate") as usize;
            named.extend_from_slice(&names[branch]);
            reads[branch](coordinates, named)
        });
        Space { shape, read }
    }
}

impl<P> Space<P> {
    /// The point at `coordinates`, which come from this space's shape.
    pub(super) fn at(&self, coordinates: &[u64]) -> (P, Named) {
        let mut named = Vec::new();
        ((self.read)(&mut coordinates.iter(), &mut named), named)
    }
}

macro_rules! product {
    ($($point:ident $place:tt),*) => {
        impl<$($point: 'static),*> From<($(Space<$point>,)*)> for Space<($($point,)*)> {
            fn from(parts: ($(Space<$point>,)*)) -> Self {
                let shapes = [$(parts.$place.shape.clone()),*].into_iter().map(|shape| shape.map(Arc::unwrap_or_clone));
                Self {
                    shape: shapes.collect::<Result<_, _>>().map(|shapes| Arc::new(Shape::Product(shapes))),
                    read: Arc::new(move |coordinates, named| ($((parts.$place.read)(coordinates, named),)*)),
                }
            }
        }
    };
}

product!(A 0, B 1);
product!(A 0, B 1, C 2);
product!(A 0, B 1, C 2, D 3);
product!(A 0, B 1, C 2, D 3, E 4);
product!(A 0, B 1, C 2, D 3, E 4, F 5);
product!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
product!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);

impl<P> Clone for Space<P> {
    fn clone(&self) -> Self {
        Self { shape: self.shape.clone(), read: self.read.clone() }
    }
}

impl<P> fmt::Debug for Space<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Space").field(&self.shape).finish()
    }
}
