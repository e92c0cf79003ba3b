//! What a check says of each column.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use approx::assert_abs_diff_eq;
use heldout::data::{Lags, TimeUnit};
use heldout::model::FnModel;
use heldout::ndarray::{Array2, s};
use heldout::prelude::*;

use super::{COLUMNS, csv, linear, rows, shift};
use crate::common::layouts::{Layout, Simulated};
use crate::common::{Draws, on_threads};

#[test]
fn distance_and_importance_are_those_of_the_normal_law_and_the_slopes() {
    let model = linear(&rows(Layout::Rows, 10_000, 1, |_| ()));
    let checkup = model.check(rows(Layout::Rows, 10_000, 2, shift(1, -0.5)).x()).unwrap();
    let moved = &checkup.columns()[0];
    assert_eq!((moved.column.as_str(), moved.has_shifted, moved.direction), ("x1", true, Some(Ordering::Less)));
    // 2 Φ(0.25) − 1, and a slope of 1 beside one of 2.
    assert_abs_diff_eq!(moved.distance, 0.1974, epsilon = 0.02);
    assert_abs_diff_eq!(moved.importance.unwrap(), 0.5, epsilon = 0.07);
    assert!(checkup.to_string().ends_with("The inputs have drifted: x1 has shifted."), "{checkup}");
}

#[test]
fn a_shift_in_a_useless_column_is_listed_but_is_no_drift() {
    let model = linear(&rows(Layout::Rows, 2000, 1, |_| ()));
    let checkup = model.check(rows(Layout::Rows, 2000, 2, shift(4, 1.0)).x()).unwrap();
    assert!(checkup.columns()[0].has_shifted && !checkup.has_drifted(), "{checkup}");
    assert!(checkup.to_string().contains("No drift that matters: x4 has shifted"));
}

#[test]
fn a_new_unit_in_a_column_of_little_use_is_drift_if_the_model_extrapolates() {
    let training = rows(Layout::Rows, 2000, 1, |_| ());
    let tree = ModelSelector::new(RootMeanSquaredError).candidate(Tree::new().max_depth(3)).select(&training).unwrap();
    for (factor, origin) in [(1e4, 0.0), (1.0, 1e4)] {
        let convert = |draws: &mut Simulated| draws.x.column_mut(4).mapv_inplace(|value| factor * value + origin);
        let new = rows(Layout::Rows, 2000, 2, convert);
        let checkup = linear(&training).check_dataset(&new).unwrap();
        assert!(checkup.has_decayed().unwrap() && checkup.has_drifted(), "{checkup}");
        assert!(!tree.model().check(new.x()).unwrap().has_drifted());
    }
}

#[test]
fn a_change_of_spread_alone_is_drift() {
    let wider = rows(Layout::Rows, 1000, 2, |draws| draws.x.column_mut(0).mapv_inplace(|value| 2.0 * value));
    let checkup = linear(&rows(Layout::Rows, 1000, 1, |_| ())).check(wider.x()).unwrap();
    assert!(checkup.has_drifted() && checkup.columns()[0].direction.is_none(), "{checkup}");
}

#[test]
fn units_and_threads_do_not_matter() {
    let columns = |scale: f64| {
        let [old, new] = [(1, 0.0), (2, 1.0)].map(|(seed, by)| rows(Layout::Both, 400, seed, shift(0, by)));
        let scaled = Dataset::regression(&old.x() * scale, old.y() * scale).unwrap();
        let scaled = scaled.with_groups(old.structure().groups().unwrap()).unwrap();
        let checkup = linear(&scaled).check(&(&new.x() * scale)).unwrap();
        Vec::from_iter(checkup.columns().iter().map(|one| (one.column.clone(), one.distance, one.has_shifted)))
    };
    assert_eq!(columns(1.0), columns(2_f64.powi(-200)));
    let all = || {
        format!("{:?}", linear(&rows(Layout::Both, 400, 1, |_| ())).check_dataset(&rows(Layout::Both, 400, 2, |_| ())))
    };
    assert_eq!(on_threads(1, all), on_threads(8, all));
}

fn shops(rows: usize, town: impl Fn(usize) -> &'static str, has_size: impl Fn(usize) -> bool) -> Csv {
    let mut draws = Draws::new(rows as u64);
    csv("town,size,sales", rows, |row| {
        let (size, town) = (draws.normal(), town(row));
        let sales = size + if town == "York" { 2.0 } else { 0.0 } + draws.normal();
        format!("{town},{},{sales}", if has_size(row) { size.to_string() } else { String::new() })
    })
}

#[test]
fn unseen_levels_and_new_gaps_are_counted_and_stay_text() {
    let model = linear(&shops(300, |row| ["York", "Hull"][row % 2], |_| true).regression("sales").unwrap().0);
    let new = shops(200, |row| ["York", "Hull", "Bath", "Bath", "\u{1b}[2J"][row % 5], |row| row % 4 != 0);
    let checkup = model.check_source(&new).unwrap();
    let [town, size] = checkup.columns() else { panic!("{checkup}") };
    assert_eq!((town.unseen, &town.unseen_levels[..]), (0.6, &["Bath", "\u{1b}[2J"].map(String::from)[..]));
    assert_eq!((size.gaps_before, size.gaps, size.distance), (0.0, 0.25, 0.25));
    assert!(town.has_shifted && size.has_shifted && checkup.has_drifted());
    let text = checkup.to_string();
    assert!(text.contains(r"60% unseen: Bath and \u{1b}[2J") && text.contains("25% gaps, from 0%"), "{text}");

    let of_matrix = model.check(&model.schema().encode(&new).unwrap()).unwrap();
    assert_eq!((of_matrix.columns()[0].unseen, of_matrix.columns()[0].distance), (0.6, town.distance));
}

#[test]
fn one_odd_row_is_shown_but_is_no_drift() {
    let model = linear(&shops(3000, |row| ["York", "Hull"][row % 2], |_| true).regression("sales").unwrap().0);
    let checkup = model.check_source(&shops(1, |_| "Bath", |_| false)).unwrap();
    assert!(!checkup.has_drifted() && checkup.to_string().contains("100% unseen: Bath"), "{checkup}");
    assert!(checkup.has_decayed().is_err());
}

#[test]
fn a_rare_flag_that_becomes_common_is_drift_whichever_value_is_rare() {
    for rare in [0.0, 1.0] {
        let flags = |every: usize| {
            Array2::from_shape_fn((1000, 1), |(row, _)| if row % every == 0 { rare } else { 1.0 - rare })
        };
        let model = linear(&Dataset::regression(flags(50), flags(50).column(0).to_vec()).unwrap());
        assert_abs_diff_eq!(model.check(&flags(5)).unwrap().columns()[0].distance, 0.18, epsilon = 1e-12);
        assert!(model.check(&flags(5)).unwrap().has_drifted());
    }
}

#[test]
fn later_dates_and_running_numbers_are_no_drift() {
    let mut draws = Draws::new(1);
    let mut days = |year: usize, rows: usize| {
        csv("day,age,price,sales", rows, |row| {
            let (age, price) = ((year * 336 + row) as f64 / 2.0, draws.normal());
            format!(
                "{year}-{:02}-{:02},{age},{price},{}",
                1 + row / 28,
                1 + row % 28,
                age / 100.0 - price + draws.normal()
            )
        })
    };
    let model = linear(&days(2023, 336).time("day", TimeUnit::Days).regression("sales").unwrap().0);
    let checkup = model.check_source(&days(2024, 100)).unwrap();
    let mut times = Vec::from_iter(checkup.columns().iter().filter(|one| one.is_time).map(|one| one.column.as_str()));
    times.sort_unstable();
    assert!(times == ["age", "day"] && !checkup.has_drifted(), "{checkup}");
}

#[test]
fn a_few_large_groups_count_as_few() {
    let model = linear(&rows(Layout::Groups, 2000, 1, |_| ()));
    let mut x = Draws::new(2).normal_matrix(3000, COLUMNS) / 2_f64.sqrt();
    x.slice_mut(s![.., 0]).mapv_inplace(|value| value + 0.7);
    let new = Dataset::regression(x, vec![0.0; 3000]).unwrap();
    assert!(model.check_dataset(&new).unwrap().has_drifted());
    let checkup = model.check_dataset(&new.with_groups(vec![0; 3000]).unwrap()).unwrap();
    assert!(!checkup.has_drifted() && checkup.to_string().contains("  could be chance"), "{checkup}");
}

#[test]
fn lags_are_checked_in_a_dataset_and_left_out_of_a_file() {
    let mut draws = Draws::new(1);
    let mut days = |from: usize| {
        let line = |row| format!("{},{},{}", from + row, draws.normal(), (row % 7) as f64 + draws.normal());
        csv("day,price,sales", 300, line).time("day", TimeUnit::Days)
    };
    let lagged = |csv: &Csv| csv.regression("sales").unwrap().0.with_lags(Lags::horizon(7).at([7])).unwrap();
    let (model, new) = (linear(&lagged(&days(0))), days(300));
    let (whole, bare) = (model.check_dataset(&lagged(&new)).unwrap(), model.check_source(&new).unwrap());
    assert_eq!(whole.columns().len(), bare.columns().len() + 1);
    assert!(!whole.has_drifted() && !whole.has_decayed().unwrap() && !bare.has_drifted(), "{whole}");
    assert!(bare.has_decayed().unwrap_err().to_string().contains("with_lags"));
}

#[test]
fn an_own_model_is_summarised_once_when_first_checked_and_never_refitted() {
    let (fits, predictions, bound) = (AtomicUsize::new(0), AtomicUsize::new(0), Rc::new(2.0));
    let own = FnModel::regression(
        "Double",
        |_| Ok((fits.fetch_add(1, Relaxed), bound.clone())),
        |(_, slope), rows| {
            predictions.fetch_add(1, Relaxed);
            Ok(Predictions::new(rows.x()?.column(0).mapv(|value| value * **slope).to_vec()))
        },
    );
    let selector = ModelSelector::new(MeanSquaredError).local_candidate(own);
    let selection = selector.select(&rows(Layout::Rows, 500, 1, |_| ())).unwrap();
    let (new, calls) =
        (rows(Layout::Rows, 500, 2, shift(0, 1.0)), || [&fits, &predictions].map(|count| count.load(Relaxed)));
    let [fitted, predicted] = calls();
    for model in [selection.model().clone(), selection.model().clone()] {
        let checkup = model.check(new.x()).unwrap();
        assert!(checkup.has_drifted() && checkup.columns()[1..].iter().all(|one| one.importance == Some(0.0)));
        assert_eq!(calls(), [fitted, predicted + 1 + COLUMNS]);
    }
}

#[test]
fn bad_rows_are_refused_with_their_cause() {
    let data = rows(Layout::Rows, 50, 1, |_| ());
    let model = linear(&data);
    let refusal = |x: Array2<f64>| model.check(&x).unwrap_err().to_string();
    assert_eq!(refusal(Array2::zeros((0, COLUMNS))), "the data has no rows");
    assert!(refusal(Array2::zeros((3, 2))).contains("columns"));
    assert!(refusal(Array2::from_elem((3, COLUMNS), f64::INFINITY)).contains("x0"));
    let renamed = data.with_names(["a", "b", "c", "d", "e", "f"]).unwrap();
    let cause = r#"column 0 is "x0" (numeric) in the model, and "a" (numeric) in the new rows"#;
    assert_eq!(model.check_dataset(&renamed).unwrap_err().to_string(), cause);
    assert!(model.check(&Array2::from_elem((50, COLUMNS), f64::NAN)).unwrap().has_drifted());
}
