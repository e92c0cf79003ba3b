use std::cell::Cell;

use heldout::conformance::{check_family, check_model};
use heldout::error::Check;
use heldout::ndarray::{Array2, Axis};
use heldout::prelude::*;

use crate::conformance::{classes, failed, numbers};

/// Predicts the class shares, with the fault that breaks one check, if any.
struct Shares {
    fault: Option<Check>,
    calls: Cell<u32>,
}

struct FittedShares(Option<Check>, Vec<f64>);

impl Shares {
    /// Whether it has `fault` and this is an odd call.
    fn flickers(&self, fault: Check) -> bool {
        self.fault == Some(fault) && self.calls.replace(self.calls.get() + 1) % 3 == 1
    }
}

impl Model<Classification> for Shares {
    type Fitted = FittedShares;

    fn describe(&self) -> Description {
        Description::new(if self.flickers(Check::Names) { "Other" } else { "Shares" }).uses_weights()
    }

    fn fit(&self, rows: &Rows<Classification>) -> heldout::Result<FittedShares> {
        let has = |fault| self.fault == Some(fault);
        assert!(rows.len() > 1 || !has(Check::FewRows));
        let mut shares = vec![0.0; 3];
        for (row, &code) in rows.y().iter().enumerate() {
            shares[code as usize] +=
                rows.weights().filter(|_| !has(Check::Weights)).map_or(1.0, |weights| weights[row]);
        }
        if has(Check::Repeatable) {
            shares[1] += f64::from(self.calls.replace(self.calls.get() + 1));
        }
        if has(Check::AbsentClass) && shares[0] == 0.0 {
            shares = vec![2.0, 1.0, 0.0];
        }
        let total = if has(Check::ValidResults) { 1.0 } else { shares.iter().sum() };
        Ok(FittedShares(self.fault, shares.iter().map(|share| share / total).collect()))
    }
}

impl Predictor<Classification> for FittedShares {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Classification>> {
        let mut shares = Array2::from_shape_fn((inputs.len(), 3), |(_, class)| self.1[class]);
        match self.0 {
            Some(Check::RowOrder) => shares.row_mut(0).assign(&heldout::ndarray::array![1.0, 0.0, 0.0]),
            Some(Check::OptionalScores) if !inputs.wants_scores() => {
                return Ok(Predictions::new(vec![2; inputs.len()]));
            }
            _ => {}
        }
        Ok(Predictions::from_probabilities(shares))
    }
}

#[test]
fn each_model_check_catches_its_fault() {
    use Check::*;
    let faults = [Names, ValidResults, Repeatable, RowOrder, OptionalScores, Weights, AbsentClass, FewRows];
    for fault in faults.map(Some).into_iter().chain([None]) {
        assert_eq!(failed(check_model(Shares { fault, calls: Cell::new(0) }, &classes())), fault);
    }
}

/// Member m predicts the first column plus m.
#[derive(Clone, Copy, PartialEq)]
enum Offsets {
    Sound,
    NamedAlike,
    ReturnedSorted,
    FirstPredictsForAll,
}

struct Offset(f64);

impl Predictor<Regression> for Offset {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Regression>> {
        Ok(inputs.x()?.index_axis(Axis(1), 0).iter().map(|x| x + self.0).collect())
    }
}

impl Family<Regression> for Offsets {
    type Fitted = Offset;

    fn size(&self) -> usize {
        3
    }

    fn describe_member(&self, member: usize) -> Description {
        Description::new("Offset").with("by", if *self == Self::NamedAlike { 0 } else { member })
    }

    fn fit_members(&self, _: &Rows<Regression>, members: &[usize]) -> heldout::Result<Vec<heldout::Result<Offset>>> {
        let mut members = members.to_vec();
        if *self == Self::ReturnedSorted {
            members.sort_unstable();
        }
        Ok(members.iter().map(|&member| Ok(Offset(member as f64))).collect())
    }

    fn predict_members(
        &self,
        fitted: &[&Offset],
        inputs: &Inputs,
    ) -> heldout::Result<Vec<heldout::Result<Predictions<Regression>>>> {
        let speaker = |member| if *self == Self::FirstPredictsForAll { 0 } else { member };
        Ok((0..fitted.len()).map(|member| fitted[speaker(member)].predict(inputs)).collect())
    }
}

#[test]
fn each_family_check_catches_its_fault() {
    assert_eq!(failed(check_family(Offsets::Sound, &numbers())), None);
    assert_eq!(failed(check_family(Offsets::NamedAlike, &numbers())), Some(Check::Names));
    assert_eq!(failed(check_family(Offsets::ReturnedSorted, &numbers())), Some(Check::SharedWork));
    assert_eq!(failed(check_family(Offsets::FirstPredictsForAll, &numbers())), Some(Check::SharedWork));
}

#[test]
fn a_failure_names_the_subject_the_rule_and_what_was_seen() {
    let model = Shares { fault: Some(Check::AbsentClass), calls: Cell::new(0) };
    assert_eq!(
        check_model(model, &classes()).unwrap_err().to_string(),
        "Shares fails the check that class codes do not shift when a class is absent: fitted without \"0\", it predicted \"0\""
    );
}
