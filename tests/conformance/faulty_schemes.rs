use std::cell::Cell;

use heldout::conformance::check_cross_validator;
use heldout::data::Structure;
use heldout::error::Check;
use heldout::prelude::*;
use heldout::split::{Fold, Folds};

use crate::conformance::failed;

/// Validates on the last rows, with the fault that breaks one check, if any.
struct Tail {
    fault: Option<Check>,
    calls: Cell<usize>,
}

impl CrossValidator for Tail {
    fn folds(&self, rows: &Structure) -> heldout::Result<Folds> {
        let has = |fault| self.fault == Some(fault);
        let is_structured = rows.groups().is_some() || rows.times().is_some();
        if is_structured && !has(Check::Structure) || rows.len() < 10 && !has(Check::FewRows) {
            return Err(heldout::Error::custom("these rows do not suit"));
        }
        let drift = if has(Check::Repeatable) { self.calls.replace(self.calls.get() + 1) } else { 0 };
        let cut = rows.len().checked_sub(5 + drift).expect("five rows");
        let training = (0..cut + usize::from(has(Check::ValidResults))).collect();
        Ok([Fold { training, validation: (cut..rows.len()).collect() }].into_iter().collect())
    }
}

#[test]
fn each_cross_validator_check_catches_its_fault() {
    let faults = [Check::ValidResults, Check::Repeatable, Check::Structure, Check::FewRows];
    for fault in faults.map(Some).into_iter().chain([None]) {
        assert_eq!(failed(check_cross_validator(Tail { fault, calls: Cell::new(0) }, &Structure::rows(30))), fault);
    }
}
