//! The layout of a search space, without its values. A point is a list of coordinates, one for each choice made.

use crate::numeric::random::Random;

/// A continuous range has this many steps: as many as an `f64` between 0 and 1 tells apart.
pub(super) const FINE_STEPS: u64 = 1 << 53;

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// One of this many values.
    Steps(u64),
    /// One of [`FINE_STEPS`] values, in the range of this name.
    Continuous(String),
    /// A point of each.
    Product(Vec<Shape>),
    /// A point of one. `ends` is the running total of their sizes.
    Choice { branches: Vec<Shape>, ends: Vec<u128> },
}

impl Shape {
    pub fn choice(branches: Vec<Shape>) -> Self {
        let add = |total: &mut u128, branch: &Shape| {
            *total = total.saturating_add(branch.size());
            Some(*total)
        };
        Self::Choice { ends: branches.iter().scan(0, add).collect(), branches }
    }

    /// The number of points, or `u128::MAX` if there are more.
    pub fn size(&self) -> u128 {
        match self {
            Self::Steps(steps) => u128::from(*steps),
            Self::Continuous(_) => u128::from(FINE_STEPS),
            Self::Product(parts) => parts.iter().map(Self::size).fold(1, u128::saturating_mul),
            Self::Choice { ends, .. } => ends.last().copied().unwrap_or(0),
        }
    }

    /// The name of a continuous range within.
    pub fn continuous(&self) -> Option<&str> {
        match self {
            Self::Steps(_) => None,
            Self::Continuous(name) => Some(name),
            Self::Product(parts) | Self::Choice { branches: parts, .. } => parts.iter().find_map(Self::continuous),
        }
    }

    /// The point at `index` of the grid, in which the last part of a product changes fastest.
    pub fn locate(&self, index: u128) -> Vec<u64> {
        match self {
            Self::Steps(_) | Self::Continuous(_) => vec![index as u64],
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
            Self::Choice { branches, ends } => {
                let branch = ends.partition_point(|&end| end <= index);
                let start = branch.checked_sub(1).map_or(0, |before| ends[before]);
                [vec![branch as u64], branches[branch].locate(index - start)].concat()
            }
        }
    }

    /// A random point. The branches of a choice are equally likely, whatever their sizes.
    pub fn draw(&self, random: &mut Random) -> Vec<u64> {
        match self {
            Self::Steps(_) | Self::Continuous(_) => vec![random.below_u64(self.size() as u64)],
            Self::Product(parts) => parts.iter().flat_map(|part| part.draw(random)).collect(),
            Self::Choice { branches, .. } => {
                let branch = random.below(branches.len());
                [vec![branch as u64], branches[branch].draw(random)].concat()
            }
        }
    }
}
