//! A test set's groups and times, against those of the development rows.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Mutex;

use heldout::data::{Structure, Unseen};
use heldout::error::TestSetError::{self, *};
use heldout::model::FnModel;
use heldout::prelude::*;
use heldout::split::Ignoring;
use heldout::test_set::EvaluateError;
use heldout::{Error, Result};

use crate::common::column;

type Data = Dataset<Regression>;

fn numbered(rows: Range<i64>) -> Data {
    let values: Vec<f64> = rows.map(|row| row as f64).collect();
    Dataset::regression(column(&values), values).unwrap()
}

fn grouped<G: Hash + Eq>(rows: Range<i64>, group: impl Fn(i64) -> G) -> Data {
    numbered(rows.clone()).with_groups(rows.map(group)).unwrap()
}

/// Six shops, at the time of each row's number.
fn panel(rows: Range<i64>, first_shop: i64) -> Data {
    grouped(rows.clone(), |row| first_shop + row % 6).with_times(rows).unwrap()
}

fn selector() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).cross_validator(Holdout::fraction(0.3)).candidate(Constant)
}

/// `None` if the set opens.
#[track_caller]
fn refusal_of(development: &Data, test: TestSet<Regression>) -> Option<TestSetError> {
    match test.evaluate(&selector().select(development).unwrap()) {
        Ok(_) => None,
        Err(EvaluateError::Refused { cause: Error::TestSet(cause), .. }) => Some(cause),
        Err(other) => panic!("{other}"),
    }
}

#[track_caller]
fn refusal(development: &Data, test: Data) -> Option<TestSetError> {
    refusal_of(development, TestSet::seal(test))
}

#[test]
fn groups_are_matched_by_id_whatever_its_type_or_order() {
    let development = grouped(0..40, |row| (246 + row % 10) as u8);
    let id = |row: i64| 257 - row % 4;
    let two_of_four = Some(SharedGroups { shared: 2, groups: 4 });
    assert_eq!(refusal(&development, grouped(50..58, id)), two_of_four);
    assert_eq!(refusal(&development, grouped(50..58, |row| id(row) as usize)), two_of_four);
    assert_eq!(refusal(&development, grouped(50..58, |row| id(row).to_string())), two_of_four);
    assert_eq!(refusal(&development, grouped(50..58, |row| format!("0{}", id(row)))), None);
    assert_eq!(refusal(&development, grouped(50..58, |row| -1 - row as i8 % 4)), None);

    let wards = grouped(0..40, |row| (["north", "south"][row as usize % 2], row as i16 % 5 - 2));
    let one = Some(SharedGroups { shared: 1, groups: 2 });
    assert_eq!(refusal(&wards, grouped(50..58, |row| ("south".to_owned(), row % 2 - 3))), one);
    assert_eq!(refusal(&grouped(0..40, |row| (row % 10, 11)), grouped(50..58, |_| (11, 1))), None);
}

#[test]
fn groups_of_two_files_are_matched_by_their_cells() -> Result<()> {
    let read = |rows: Range<i64>| -> Result<Data> {
        let lines: String = rows.map(|row| format!("{},{}.5,ward {}\n", row * 7 % 11, row, row / 4)).collect();
        Ok(Csv::from_reader(format!("x,y,ward\n{lines}").as_bytes())?.groups("ward").regression("y")?.0)
    };
    assert_eq!(refusal(&read(0..38)?, read(38..48)?), Some(SharedGroups { shared: 1, groups: 3 }));
    assert_eq!(refusal(&read(0..40)?, read(40..48)?), None);
    Ok(())
}

#[test]
fn a_refused_set_opens_for_a_selection_without_its_groups() -> Result<()> {
    let test = TestSet::seal(grouped(50..58, |row| row % 2));
    let Err(EvaluateError::Refused { test, .. }) = test.evaluate(&selector().select(&grouped(0..40, |row| row % 9))?)
    else {
        panic!("not refused")
    };
    assert_eq!(refusal_of(&grouped(0..40, |row| 2 + row % 9), test), None);
    Ok(())
}

#[test]
fn groups_that_were_held_out_earlier_do_not_count_as_seen() -> Result<()> {
    let (development, _) = grouped(0..40, |row| row / 10).hold_out(heldout::split::Split::new(0..30, 30..40))?;
    assert_eq!(refusal(&development, grouped(50..58, |_| 3)), None);
    assert_eq!(refusal(&development, grouped(50..58, |_| 2)), Some(SharedGroups { shared: 1, groups: 1 }));
    Ok(())
}

#[test]
fn every_test_row_must_be_later() -> Result<()> {
    let development = numbered(0..40).with_times(-20..20)?;
    let at = |times: [i64; 3]| refusal(&development, numbered(50..53).with_times(times).unwrap());
    assert_eq!(at([30, 19, 25]), Some(NotLater { early: 1, rows: 3, last: 19 }));
    assert_eq!(at([-30, -40, -50]), Some(NotLater { early: 3, rows: 3, last: 19 }));
    assert_eq!(at([30, 20, 25]), None);
    Ok(())
}

#[test]
fn the_declared_unseen_decides_what_is_refused() -> Result<()> {
    let (same_shops, same_days) = (panel(60..72, 0), panel(48..60, 6));
    let (shared, early) = (SharedGroups { shared: 6, groups: 6 }, NotLater { early: 12, rows: 12, last: 59 });
    for (unseen, for_shops, for_days) in [
        (Unseen::GroupsAndTimes, Some(&shared), Some(&early)),
        (Unseen::Groups, Some(&shared), None),
        (Unseen::Times, None, Some(&early)),
    ] {
        let development = panel(0..60, 0).generalising_to(unseen)?;
        assert_eq!(refusal(&development, same_shops.clone()).as_ref(), for_shops, "{unseen:?}");
        assert_eq!(refusal(&development, same_days.clone()).as_ref(), for_days, "{unseen:?}");
        assert_eq!(refusal(&development, panel(60..72, 6).generalising_to(unseen)?), None);
    }
    // A test set cannot loosen the rule, but can tighten it.
    assert_eq!(refusal(&panel(0..60, 0), same_shops.clone().generalising_to(Unseen::Times)?), Some(shared.clone()));
    let known_shops = panel(0..60, 0).generalising_to(Unseen::Times)?;
    assert_eq!(refusal(&known_shops, same_shops.generalising_to(Unseen::Groups)?), Some(shared));
    Ok(())
}

#[test]
fn structure_on_one_side_is_refused_by_every_route() -> Result<()> {
    type Declare = fn(Data) -> Data;
    let groups: Declare = |data| data.clone().with_groups((0..data.len()).map(|row| 1000 + row / 2)).unwrap();
    let times: Declare = |data| data.clone().with_times(-(data.len() as i64)..0).unwrap();
    for (what, declare) in [("groups", groups), ("times", times)] {
        let only = |side| Some(DeclaredOnOneSide { what, side });
        assert_eq!(refusal(&declare(numbered(0..40)), numbered(50..58)), only("development"));
        assert_eq!(refusal(&numbered(0..40), declare(numbered(50..58))), only("test"));
        let (development, test) = numbered(0..40).hold_out(Holdout::fraction(0.2))?;
        assert_eq!(refusal_of(&declare(development), test), only("development"));
        let (development, test) = panel(0..90, 0).hold_out(Holdout::fraction(0.2))?;
        assert_eq!(refusal_of(&declare(development), test), Some(DeclaredAfterCut { what }));
    }
    Ok(())
}

#[test]
fn a_split_that_ignores_structure_on_purpose_excuses_only_itself() -> Result<()> {
    let cut = || panel(0..90, 0).hold_out(Ignoring::groups(Ignoring::times(Holdout::fraction(0.3))));
    let (development, test) = cut()?;
    assert!(test.evaluate(&selector().select(&development)?)?.to_string().contains("ignores the data's groups"));
    assert!(matches!(refusal_of(&panel(-60..0, 0), cut()?.1), Some(SharedGroups { .. })));
    Ok(())
}

#[test]
fn twins_that_are_kept_together_are_groups_without_ids() -> Result<()> {
    let doubled = |rows: Range<i64>| {
        let values: Vec<f64> = rows.map(|row| (row / 2) as f64).collect();
        Dataset::regression(column(&values), values).unwrap()
    };
    let development = doubled(0..40).keeping_twins_together();
    assert_eq!(refusal(&development, numbered(18..25)), Some(SharedTwins { twins: 2, rows: 7 }));
    assert_eq!(refusal(&development, numbered(20..25)), None);
    assert_eq!(refusal(&development, doubled(40..50).keeping_twins_together()), None);
    let (development, test) = development.hold_out(Holdout::fraction(0.2))?;
    assert_eq!(refusal_of(&development, test), None);

    // Twins merge the groups in pairs, and each keeps both its ids.
    let merged = doubled(0..40).with_groups(0..40)?.keeping_twins_together();
    assert_eq!(refusal(&merged, grouped(50..53, |row| row - 12)), Some(SharedGroups { shared: 1, groups: 2 }));
    Ok(())
}

#[test]
fn the_refit_on_all_rows_keeps_the_structure() -> Result<()> {
    let seen = Mutex::new(Structure::rows(0));
    let spy = FnModel::regression(
        "Spy",
        |rows| {
            *seen.lock().unwrap() = rows.structure();
            Ok(())
        },
        |(), inputs| Ok(Predictions::new(vec![0.0; inputs.len()])),
    );
    let development = panel(0..60, 0).generalising_to(Unseen::Times)?;
    let selection = ModelSelector::new(MeanSquaredError).candidate(spy).select(&development)?;
    TestSet::seal(panel(61..73, 3)).evaluate(&selection)?.refit_on_all_rows()?;

    let all = seen.lock().unwrap().clone();
    let shops: Vec<i64> = (0..60).map(|row| row % 6).chain((61..73).map(|row| 3 + row % 6)).collect();
    let groups = all.groups().unwrap();
    assert!((0..72).all(|a| (0..72).all(|b| (groups[a] == groups[b]) == (shops[a] == shops[b]))));
    assert_eq!(all.binding_times().unwrap(), Vec::from_iter((0..60).chain(61..73)));
    assert_eq!(all.binding_groups(), None);
    Ok(())
}
