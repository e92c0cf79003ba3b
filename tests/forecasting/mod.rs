//! Lags, rolling means, forecasts from them, and cut-offs given as dates.

mod dates;
mod forecasts;

use heldout::Result;
use heldout::data::Lags;
use heldout::ndarray::{Array2, s};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::{Draws, seeded};

/// Each row's group, time and target.
type Row = (usize, i64, f64);

fn dataset(rows: &[Row]) -> Dataset<Regression> {
    let data = Dataset::regression(Array2::<f64>::zeros((rows.len(), 1)), Vec::from_iter(rows.iter().map(|row| row.2)));
    data.unwrap().with_groups(rows.iter().map(|row| row.0)).unwrap().with_times(rows.iter().map(|row| row.1)).unwrap()
}

/// Unsorted, with times that are absent and times that repeat.
fn random_rows(seed: u64) -> Vec<Row> {
    let mut draws = Draws::new(seed);
    Vec::from_iter((0..1 + draws.below(150)).map(|_| (draws.below(3), draws.below(40) as i64 - 20, draws.normal())))
}

fn message<V: std::fmt::Debug>(result: Result<V>) -> String {
    result.unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn each_feature_is_the_mean_of_its_groups_targets_in_its_period(seed: u64, horizon in 1..6_i64, more in 1..5_i64, width in 2..50_i64) {
        let rows = random_rows(seed);
        let lags = Lags::horizon(horizon as u64).at([horizon as u64, (horizon + more) as u64]).means([width as u64]);
        let data = dataset(&rows).with_lags(lags).unwrap();
        for (&(group, time, _), found) in rows.iter().zip(data.x().rows()) {
            let ages = [horizon..horizon + 1, horizon + more..horizon + more + 1, horizon..horizon + width];
            for (ages, &found) in ages.into_iter().zip(found.slice(s![1..])) {
                let earlier = rows.iter().filter(|other| other.0 == group && ages.contains(&(time - other.1)));
                let expected = earlier.clone().map(|other| other.2).sum::<f64>() / earlier.count() as f64;
                prop_assert!((found - expected).abs() < 1e-12 || found.is_nan() && expected.is_nan());
            }
        }
    }

    #[test]
    fn no_bit_depends_on_what_comes_within_the_horizon(seed: u64, horizon in 1..6_i64, now in -20..20_i64) {
        let (rows, lags) = (random_rows(seed), Lags::horizon(horizon as u64).at([horizon as u64]).means([3, 30]));
        let spoil = |&(group, time, target): &Row| (group, time, if time > now - horizon { 1e30 } else { target });
        let other = Vec::from_iter(rows.iter().map(spoil).chain([(0, now, 1e30)]));
        let [own, other] = [&rows, &other].map(|rows| dataset(rows).with_lags(lags.clone()).unwrap().x().mapv(f64::to_bits));
        for row in (0..rows.len()).filter(|&row| rows[row].1 <= now) {
            prop_assert_eq!(own.row(row), other.row(row));
        }
    }
}

#[test]
fn extreme_times_and_targets_spoil_nothing_else() -> Result<()> {
    let rows = [(0, i64::MIN, 1e300), (0, i64::MAX - 2, 1.0), (0, i64::MAX - 1, 2.0), (0, i64::MAX, 0.0)];
    let data = dataset(&rows).with_lags(Lags::horizon(1).at([u64::MAX]).means([2]))?;
    assert_eq!(data.x().row(3).to_vec(), [0.0, 1e300, 1.5]);
    Ok(())
}

#[test]
fn lags_that_could_see_ahead_or_mean_nothing_are_refused() -> Result<()> {
    let data = dataset(&random_rows(1));
    let refusal = |lags| message(data.clone().with_lags(lags));
    assert_eq!(
        refusal(Lags::horizon(7).at([7, 1])),
        "a lag of 1 is not yet known at a horizon of 7; use lags of 7 or more"
    );
    assert_eq!(refusal(Lags::horizon(0).at([0])), "the horizon is 0; it must be at least 1");
    assert_eq!(refusal(Lags::horizon(1).means([0])), "the width of a rolling mean is 0; it must be at least 1");
    assert_eq!(refusal(Lags::horizon(1)), "the number of lags and rolling means is 0; it must be at least 1");
    assert!(refusal(Lags::horizon(1).at(1..)).contains("limit of 1000 lags"));
    assert!(refusal(Lags::horizon(2).at([2]).means([1])).contains("\"target lag 2\" is given twice"));

    let (lags, timeless) =
        (Lags::horizon(1).at([1]), Dataset::regression(Array2::<f64>::zeros((2, 1)), vec![1.0, 1.0])?);
    assert_eq!(
        message(timeless.clone().with_lags(lags.clone())),
        "cannot make the lags: the rows need times; declare them first"
    );
    assert!(message(timeless.with_times(0..2)?.keeping_twins_together().with_lags(lags.clone())).contains("twins"));
    let lagged = data.with_lags(lags.clone())?;
    assert!(
        message(lagged.clone().with_times(0..lagged.len() as i64))
            .starts_with("cannot declare times on data that has lags")
    );
    assert!(message(lagged.clone().with_groups(0..lagged.len())).starts_with("cannot declare groups"));
    assert!(message(lagged.with_lags(lags)).starts_with("cannot declare lags"));
    Ok(())
}
