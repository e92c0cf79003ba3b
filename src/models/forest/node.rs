//! The targets of one node: what it predicts, and the whole numbers that its histograms add up.

use crate::models::ensemble::{Cell, Quantiser};
use crate::models::tree::tally::ClassTally;

/// A row of a bag.
#[derive(Clone, Copy, Default)]
pub(super) struct Drawn {
    pub row: u32,
    /// The number of times that it was drawn.
    pub count: u32,
    pub target: f32,
    /// The row's own, times its count. It is positive.
    pub weight: f32,
}

impl Drawn {
    /// With this `weight` for each time that it was drawn.
    #[inline(always)]
    pub fn weighing(self, weight: f64) -> Self {
        Self { weight: ((weight * f64::from(self.count)) as f32).max(f32::MIN_POSITIVE), ..self }
    }
}

/// The buffers are reused from node to node. Whole numbers are scaled afresh in each, so that an outlier elsewhere
/// costs it no digits.
#[derive(Default)]
pub(super) struct NodeTargets {
    /// The sum of the counts.
    pub draws: usize,
    /// y₀, the first row's target.
    first: f64,
    pub weight: f64,
    /// Σw(y − y₀)
    excess: f64,
    /// Σw|y − y₀|
    spread: f64,
    /// By row of the node.
    pub cells: Vec<Cell>,
    pub total: Cell,
    /// Whether classes are tallied, as they are where leaves list them.
    lists_classes: bool,
    pub tally: ClassTally,
    /// By row, the place of its class in the tally.
    pub places: Vec<u32>,
    /// By place, the sum of the cells' weights.
    pub class_totals: Vec<i32>,
}

impl NodeTargets {
    pub fn new(lists_classes: bool) -> Self {
        Self { lists_classes, ..Self::default() }
    }

    #[inline(always)]
    pub fn summarise(&mut self, rows: &[Drawn]) {
        let first = f64::from(rows[0].target);
        let (mut weight, mut excess, mut spread) = (0.0, 0.0, 0.0);
        let mut draws = 0;
        for row in rows {
            draws += row.count as usize;
            let own = f64::from(row.weight) * (f64::from(row.target) - first);
            (weight, excess, spread) = (weight + f64::from(row.weight), excess + own, spread + own.abs());
        }
        (self.first, self.weight, self.excess, self.spread) = (first, weight, excess, spread);
        self.draws = draws;
        self.tally.clear();
        self.places.clear();
        if self.lists_classes {
            self.count_classes(rows);
        }
    }

    fn count_classes(&mut self, rows: &[Drawn]) {
        self.places.extend(rows.iter().map(|row| self.tally.add(row.target as u32, row.weight.into())));
    }

    pub fn is_pure(&self) -> bool {
        self.spread == 0.0
    }

    pub fn mean(&self) -> f64 {
        self.first + self.excess / self.weight
    }

    /// Makes the cells of the `rows` that were last summarised.
    #[inline(always)]
    pub fn quantise(&mut self, rows: &[Drawn]) {
        let (quantiser, first) = (Quantiser::new(self.spread, self.weight), self.first);
        self.cells.resize(self.cells.len().max(rows.len()), Cell::default());
        let mut total = Cell::default();
        for (cell, row) in self.cells.iter_mut().zip(rows) {
            *cell = quantiser.cell(f64::from(row.weight) * (f64::from(row.target) - first), row.weight.into());
            total += *cell;
        }
        self.total = total;
        self.class_totals.clear();
        // The Gini impurity of two classes is in proportion to the variance of their codes.
        if self.tally.present.len() > 2 {
            self.class_totals.resize(self.tally.present.len(), 0);
            self.places
                .iter()
                .zip(&self.cells)
                .for_each(|(&place, cell)| self.class_totals[place as usize] += cell.weight());
        }
    }
}
