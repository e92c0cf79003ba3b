//! Predictions that move only one way with a column.
//!
//! A scan refuses the splits that go the wrong way. Later splits could still undo that, so the values below each such
//! split are then kept to their side of the middle between its two children.

use crate::data::Schema;
use crate::error::{ModelError, Result};
use crate::models::ensemble::{BinTree, Leaves};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Trend {
    Increasing,
    Decreasing,
}

impl Trend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Increasing => "increasing",
            Self::Decreasing => "decreasing",
        }
    }
}

/// The trend of each column of `schema`.
pub(super) fn by_column(trends: &[(String, Trend)], schema: &Schema) -> Result<Vec<Option<Trend>>> {
    let mut all = vec![None; schema.columns().len()];
    for (column, trend) in trends {
        let position = schema.position(column)?;
        let refuse = |reason| Err(ModelError::NotMonotone { column: column.clone(), reason }.into());
        if !schema.columns()[position].is_numeric() {
            return refuse("its levels have no order");
        }
        if schema.classes().len() > 2 {
            return refuse("there are more than two classes");
        }
        all[position] = Some(*trend);
    }
    Ok(all)
}

/// Moves the values of the leaves so that `tree` follows the trend of each feature.
pub(super) fn enforce(tree: &mut BinTree, trends: &[Option<Trend>]) {
    let BinTree { branches, weights, leaves: Leaves::Values(values) } = tree else { return };
    for node in (0..branches.len()).rev() {
        if let Some([left, right]) = branches[node].children(node) {
            values[node] = values[left] + (values[right] - values[left]) * (weights[right] / weights[node]);
        }
    }
    let mut bounds = vec![[f32::NEG_INFINITY, f32::INFINITY]; branches.len()];
    for (node, branch) in branches.iter().enumerate() {
        let [low, high] = bounds[node];
        let Some([left, right]) = branch.children(node) else {
            values[node] = values[node].clamp(low, high);
            continue;
        };
        let middle = values[left].midpoint(values[right]).clamp(low, high);
        [bounds[left], bounds[right]] = match trends[branch.column as usize] {
            None => [[low, high]; 2],
            Some(Trend::Increasing) => [[low, middle], [middle, high]],
            Some(Trend::Decreasing) => [[middle, high], [low, middle]],
        };
        values[node] = 0.0;
    }
}
