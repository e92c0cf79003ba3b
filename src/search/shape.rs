//! The layout of a search space, without its values. A point is a list of coordinates, one for each choice made.

use std::sync::Arc;

use crate::numeric::random::Random;

/// A continuous range has this many steps: as many as an `f64` between 0 and 1 tells apart.
pub(super) const FINE_STEPS: u64 = 1 << 53;

/// The values of one hyperparameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Steps {
    /// This many, of which no two are more alike than any others.
    Unordered(u64),
    /// This many, of which neighbours are most alike.
    Ordered(u64),
    Continuous,
}

impl Steps {
    pub fn count(self) -> u64 {
        match self {
            Self::Unordered(count) | Self::Ordered(count) => count,
            Self::Continuous => FINE_STEPS,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// One value of the hyperparameter with this name.
    Axis(Arc<str>, Steps),
    /// A point of each.
    Product(Vec<Shape>),
    /// A point of one branch. There is a branch for each point of `on`, and `ends` is the running total of their sizes.
    Choice { on: Arc<Shape>, branches: Vec<Shape>, ends: Vec<u128> },
}

impl Shape {
    pub fn choice(on: Arc<Shape>, branches: Vec<Shape>) -> Self {
        let add = |total: &mut u128, branch: &Shape| {
            *total = total.saturating_add(branch.size());
            Some(*total)
        };
        Self::Choice { on, ends: branches.iter().scan(0, add).collect(), branches }
    }

    /// The number of points, or `u128::MAX` if there are more.
    pub fn size(&self) -> u128 {
        match self {
            Self::Axis(_, steps) => steps.count().into(),
            Self::Product(parts) => parts.iter().map(Self::size).fold(1, u128::saturating_mul),
            Self::Choice { ends, .. } => ends.last().copied().unwrap_or(0),
        }
    }

    /// The name of a continuous range within.
    pub fn continuous(&self) -> Option<&str> {
        match self {
            Self::Axis(name, steps) => (*steps == Steps::Continuous).then_some(name),
            Self::Product(parts) | Self::Choice { branches: parts, .. } => parts.iter().find_map(Self::continuous),
        }
    }

    /// The point at `index` of the grid, in which the last part of a product changes fastest.
    pub fn locate(&self, index: u128) -> Vec<u64> {
        match self {
            Self::Axis(..) => vec![index as u64],
            Self::Product(parts) => {
                let mut rest = index;
                let mut digit = |part: &Shape| {
                    let own = rest % part.size();
                    rest /= part.size();
                    part.locate(own)
                };
                let backwards: Vec<Vec<u64>> = parts.iter().rev().map(&mut digit).collect();
                backwards.into_iter().rev().flatten().collect()
            }
            Self::Choice { branches, ends, .. } => {
                let branch = ends.partition_point(|&end| end <= index);
                [vec![branch as u64], branches[branch].locate(index - start_of(branch, ends))].concat()
            }
        }
    }

    /// A random point. The branches of a choice are equally likely, whatever their sizes.
    pub fn draw(&self, random: &mut Random) -> Vec<u64> {
        match self {
            Self::Axis(_, steps) => vec![random.below_u64(steps.count())],
            Self::Product(parts) => parts.iter().flat_map(|part| part.draw(random)).collect(),
            Self::Choice { branches, .. } => {
                let branch = random.below(branches.len());
                [vec![branch as u64], branches[branch].draw(random)].concat()
            }
        }
    }

    /// Adds to `point` the coordinates at which each hyperparameter on the way takes the step that `step_of` gives it.
    pub fn walk(&self, step_of: &mut impl FnMut(&str, Steps) -> u64, point: &mut Vec<u64>) {
        match self {
            Self::Axis(name, steps) => point.push(step_of(name, *steps)),
            Self::Product(parts) => parts.iter().for_each(|part| part.walk(step_of, point)),
            Self::Choice { on, branches, .. } => {
                let start = point.len();
                on.walk(step_of, point);
                let branch = on.index(&mut point.drain(start..)) as usize;
                point.push(branch as u64);
                branches[branch].walk(step_of, point);
            }
        }
    }

    /// The inverse of [`locate`](Self::locate).
    fn index(&self, point: &mut impl Iterator<Item = u64>) -> u128 {
        match self {
            Self::Axis(..) => point.next().expect("an axis has a coordinate").into(),
            Self::Product(parts) => parts.iter().fold(0, |index, part| index * part.size() + part.index(point)),
            Self::Choice { branches, ends, .. } => {
                let branch = point.next().expect("a choice has a coordinate") as usize;
                start_of(branch, ends) + branches[branch].index(point)
            }
        }
    }
}

fn start_of(branch: usize, ends: &[u128]) -> u128 {
    branch.checked_sub(1).map_or(0, |before| ends[before])
}
