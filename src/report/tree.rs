//! A tree's rules as text.

use std::fmt;

use super::number::{counted, score};
use crate::models::{FittedTree, TreeNode};
use crate::text::inert;

/// Deeper rules are not indented further, which would take space quadratic in the depth. They state their depth.
const MOST_INDENTS: usize = 30;

/// One line for each side of each split, indented by depth. A leaf's line ends with what it predicts.
impl fmt::Display for FittedTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pending = Vec::new();
        let mut finish_line = |f: &mut fmt::Formatter<'_>, node| {
            match TreeNode::split(&node) {
                Some(split) => pending.extend([(split, ">", split.right), (split, "<=", split.left)]),
                None => write!(f, ": {}", outcome(&node))?,
            }
            Ok(pending.pop())
        };
        if self.root().split().is_none() {
            f.write_str("always")?;
        }
        let (mut next, mut line_break) = (finish_line(f, self.root())?, "");
        while let Some((split, relation, node)) = next {
            write!(f, "{line_break}{}", "|  ".repeat((node.depth() - 1).min(MOST_INDENTS)))?;
            if node.depth() - 1 > MOST_INDENTS {
                write!(f, "[depth {}] ", node.depth())?;
            }
            write!(f, "{} {relation} {}", inert(self.columns()[split.column].name()), threshold(split.threshold))?;
            (next, line_break) = (finish_line(f, node)?, "\n");
        }
        Ok(())
    }
}

fn outcome(leaf: &TreeNode<'_>) -> String {
    let rows = counted(leaf.rows(), "row");
    match leaf.class() {
        Some((name, share)) => format!("{} ({}% of {rows})", inert(name), (1000.0 * share).round() / 10.0),
        None => format!("{} ({rows})", leaf.mean().map(score).unwrap_or_default()),
    }
}

/// Fifteen digits keep close values apart, and hide the rounding of a midpoint.
fn threshold(value: f64) -> String {
    match format!("{value:.14e}").parse().unwrap_or(value) {
        rounded if rounded == 0.0 || (1e-4..1e15).contains(&f64::abs(rounded)) => rounded.to_string(),
        rounded => format!("{rounded:e}"),
    }
}
