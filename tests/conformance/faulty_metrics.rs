use std::cell::Cell;

use heldout::conformance::check_metric;
use heldout::error::Check;
use heldout::metric::{Additive, Direction, Outcomes, Pooling, Tally};
use heldout::prelude::*;

use crate::conformance::{classes, failed};

/// The share of mistakes, with the fault that breaks one check, if any.
struct Mistakes {
    fault: Option<Check>,
    calls: Cell<u32>,
}

impl Mistakes {
    fn has(&self, fault: Check) -> bool {
        self.fault == Some(fault)
    }
}

fn is_wrong(outcomes: &Outcomes<Classification>, row: usize) -> f64 {
    f64::from(outcomes.truth()[row] != outcomes.predicted()[row])
}

impl Metric<Classification> for Mistakes {
    fn name(&self) -> String {
        if self.has(Check::Names) { String::new() } else { "mistakes".to_owned() }
    }

    fn direction(&self) -> Direction {
        if self.has(Check::Direction) { Direction::Maximise } else { Direction::Minimise }
    }

    fn score(&self, outcomes: &Outcomes<Classification>) -> heldout::Result<f64> {
        let score = self.finish(&self.tally(outcomes)?, &[])?;
        Ok(match self.fault {
            Some(Check::ValidResults) => f64::NAN,
            Some(Check::Repeatable) => score + f64::from(self.calls.replace(self.calls.get() + 1)),
            Some(Check::Needs) => outcomes.probabilities().map(|_| score).expect("probabilities"),
            Some(Check::RowOrder) => score + f64::from(outcomes.truth()[0]),
            Some(Check::FewRows) => score + 0.0 * is_wrong(outcomes, 2),
            _ => score,
        })
    }

    fn pooling(&self) -> Pooling<'_, Classification> {
        Pooling::Tallies(self)
    }

    fn row_losses(&self, outcomes: &Outcomes<Classification>) -> Option<Vec<f64>> {
        let sign = if self.has(Check::RowLosses) { -1.0 } else { 1.0 };
        Some((0..outcomes.len()).map(|row| sign * is_wrong(outcomes, row)).collect())
    }
}

impl Additive<Classification> for Mistakes {
    fn tally(&self, outcomes: &Outcomes<Classification>) -> heldout::Result<Tally> {
        let weight = |row| outcomes.weights().filter(|_| !self.has(Check::Weights)).map_or(1.0, |weights| weights[row]);
        let wrong: f64 = (0..outcomes.len()).map(|row| weight(row) * is_wrong(outcomes, row)).sum();
        let total: f64 = (0..outcomes.len()).map(weight).sum();
        Ok(Tally(if self.has(Check::Tallies) { vec![wrong / total, 1.0] } else { vec![wrong, total] }))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> heldout::Result<f64> {
        Ok(tally.0[0] / tally.0[1])
    }
}

#[test]
fn each_metric_check_catches_its_fault() {
    use Check::*;
    let faults = [Names, ValidResults, Repeatable, Direction, Needs, RowOrder, Weights, Tallies, RowLosses, FewRows];
    for fault in faults.map(Some).into_iter().chain([None]) {
        assert_eq!(failed(check_metric(Mistakes { fault, calls: Cell::new(0) }, &classes())), fault);
    }
}
