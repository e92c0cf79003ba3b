//! The branches of any tree as a flat array, and the walks down it. Nothing recurses.
//!
//! The root is node 0, and children come after their parent.

/// Walks go down together in groups of this many, so that their memory reads overlap.
pub(super) const GROUP: usize = 8;

/// What a branch asks of one cell of a row.
pub(super) trait Test: Copy {
    type Cell: Copy;

    /// The test that sends every row left.
    const NONE: Self;

    fn sends_right(self, cell: Self::Cell) -> bool;
}

/// A threshold. The values that are at most it go left.
impl Test for f64 {
    type Cell = f64;
    const NONE: Self = f64::INFINITY;

    fn sends_right(self, value: f64) -> bool {
        value > self
    }
}

/// A threshold that `below` is at most, and `above` is not.
pub(super) fn threshold_between(below: f64, above: f64) -> f64 {
    let middle = below.midpoint(above);
    if middle < above { middle } else { below }
}

/// Where a node sends a row: to `left`, or to `left + 1`. A leaf sends every row to itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Branch<Q> {
    pub test: Q,
    pub column: u32,
    pub left: u32,
}

impl<Q: Test> Branch<Q> {
    pub fn leaf(node: usize) -> Self {
        Self { test: Q::NONE, column: 0, left: node as u32 }
    }

    /// The children of this branch, which is that of `node`.
    pub fn children(&self, node: usize) -> Option<[usize; 2]> {
        let left = self.left as usize;
        (left != node).then_some([left, left + 1])
    }
}

/// Takes a few walks from their `nodes` down to their leaves. Both functions are given the place of a walk first.
///
/// A leaf reads column 0, so `cell` must answer for that.
#[inline(always)]
pub(super) fn descend<Q: Test>(
    nodes: &mut [u32],
    branch: impl Fn(usize, usize) -> Branch<Q>,
    cell: impl Fn(usize, usize) -> Q::Cell,
) {
    let mut moved = true;
    while std::mem::take(&mut moved) {
        for (walk, node) in nodes.iter_mut().enumerate() {
            let Branch { test, column, left } = branch(walk, *node as usize);
            moved |= left != *node;
            *node = left + u32::from(test.sends_right(cell(walk, column as usize)));
        }
    }
}

/// Shows `visit` each leaf that one row reaches, and the share of the row that does.
///
/// Where its `cell` is unknown, the row goes both ways, as the training `weight` did (Quinlan's C4.5).
pub(super) fn spread<Q: Test>(
    branch: impl Fn(usize) -> Branch<Q>,
    weight: impl Fn(usize) -> f64,
    cell: impl Fn(usize) -> Option<Q::Cell>,
    mut visit: impl FnMut(usize, f64),
) {
    let (mut next, mut pending) = (Some((0, 1.0)), Vec::new());
    while let Some((node, share)) = next.take().or_else(|| pending.pop()) {
        let branch = branch(node);
        let Some([left, right]) = branch.children(node) else {
            visit(node, share);
            continue;
        };
        next = Some(match cell(branch.column as usize) {
            Some(cell) => (left + usize::from(branch.test.sends_right(cell)), share),
            None => {
                let whole = weight(left) + weight(right);
                pending.push((left, share * (weight(left) / whole)));
                (right, share * (weight(right) / whole))
            }
        });
    }
}
