//! How often a check raises a false alarm, and how often it finds what is there.

use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::{linear, rows, shift};
use crate::common::Draws;
use crate::common::layouts::{Layout, Simulated};

/// Of `runs`, those with drift in a matrix, drift in a dataset, and decay. Each run has its own model.
fn alarms(layout: Layout, [trained, new]: [usize; 2], runs: u64, change: impl Fn(&mut Simulated)) -> [usize; 3] {
    let mut counts = [0; 3];
    for run in 0..runs {
        let (model, new) = (linear(&rows(layout, trained, 2 * run, |_| ())), rows(layout, new, 2 * run + 1, &change));
        let (bare, whole) = (model.check(new.x()).unwrap(), model.check_dataset(&new).unwrap());
        let found = [bare.has_drifted(), whole.has_drifted(), whole.has_decayed().unwrap()];
        counts.iter_mut().zip(found).for_each(|(count, found)| *count += usize::from(found));
    }
    counts
}

#[test]
fn with_no_shift_alarms_are_rare_in_every_layout() {
    let each = Layout::ALL.map(|layout| alarms(layout, [400, 200], 20, |_| ()));
    for kind in 0..3 {
        assert!(each.iter().map(|counts| counts[kind]).sum::<usize>() <= 5, "{each:?} of 20 each");
    }
}

#[test]
fn very_many_new_rows_raise_no_alarm() {
    assert_eq!(alarms(Layout::Rows, [200, 200_000], 2, |_| ()), [0; 3]);
}

#[test]
fn half_a_standard_deviation_is_caught_from_500_rows() {
    for column in 0..2 {
        let [bare, whole, _] = alarms(Layout::Rows, [500, 500], 20, shift(column, 0.5));
        assert!(bare >= 19 && whole == bare, "{bare} and {whole} of 20");
    }
}

#[test]
fn doubled_noise_is_decay_and_no_drift() {
    let [bare, _, decayed] = alarms(Layout::Rows, [400, 200], 10, |draws| draws.noise *= 2.0);
    assert_eq!([bare, decayed], [0, 10]);
}

/// A category of 300 levels with a long tail, a flag that is seldom set, and a count with gaps. One class is rare.
fn awkward(rows: usize, seed: u64) -> Dataset<Classification, bool> {
    let (mut draws, mut x) = (Draws::new(seed), Array2::zeros((rows, 3)));
    for mut row in x.rows_mut() {
        let count = if draws.below(10) == 0 { f64::NAN } else { draws.normal().exp().floor() };
        row.assign(&heldout::ndarray::array![
            300_f64.powf(draws.uniform()).floor(),
            f64::from(draws.below(50) == 0),
            count
        ]);
    }
    let labels =
        Vec::from_iter(x.rows().into_iter().map(|row| draws.uniform() < if row[2] > 1.0 { 0.3 } else { 0.03 }));
    let data = Dataset::classification(heldout::data::AllowMissing(x), labels).unwrap();
    data.with_categories("x0", (0..300).map(|level| level.to_string())).unwrap()
}

/// Of `runs` without any shift, those in which any column has shifted, and those with decay.
fn awkward_alarms([trained, new]: [usize; 2], runs: u64) -> [usize; 2] {
    let run = |run| {
        let selector = ModelSelector::new(LogLoss).cross_validator(KFold::new(3)).candidate(Boosting::new().rounds(5));
        let selection = selector.select(&awkward(trained, 2 * run)).unwrap();
        let checkup = selection.model().check_dataset(&awkward(new, 2 * run + 1)).unwrap();
        [checkup.columns().iter().any(|column| column.has_shifted), checkup.has_decayed().unwrap()]
    };
    (0..runs).map(run).fold([0; 2], |[a, b], [shifted, decayed]| [a + usize::from(shifted), b + usize::from(decayed)])
}

#[test]
fn rare_levels_flags_and_classes_raise_few_alarms() {
    let counts = awkward_alarms([300, 200], 40);
    assert!(counts.iter().all(|&count| count <= 2), "{counts:?} of 40");
}

/// `HELDOUT_RUNS=200` gives the figures in the manual.
#[test]
#[ignore = "prints figures"]
fn figures() {
    let runs: u64 = std::env::var("HELDOUT_RUNS").map_or(1, |runs| runs.parse().unwrap());
    println!(
        "[drift in a matrix, drift in a dataset, decay] in {runs} runs, or a tenth at 200,000 rows, but half against 200"
    );
    for layout in Layout::ALL {
        println!("{layout:?}");
        println!("  no shift, 200 against 200: {:?}", alarms(layout, [200, 200], runs, |_| ()));
        println!("  no shift, 200 against 2,000: {:?}", alarms(layout, [2000, 200], runs, |_| ()));
        println!("  no shift, 200,000 against 2,000: {:?}", alarms(layout, [2000, 200_000], runs / 10, |_| ()));
        println!("  half a deviation, 500 against 500: {:?}", alarms(layout, [500, 500], runs, shift(1, 0.5)));
        println!("  half a deviation, 2,000 against 2,000: {:?}", alarms(layout, [2000, 2000], runs, shift(1, 0.5)));
    }
    println!("rows, 200,000 against 200,000: {:?}", alarms(Layout::Rows, [200_000, 200_000], runs / 10, |_| ()));
    println!("rows, 200,000 against 200: {:?}", alarms(Layout::Rows, [200, 200_000], runs / 2, |_| ()));
    println!("[a shifted column, decay] with rare levels, flags and classes");
    println!("  200 against 300: {:?}", awkward_alarms([300, 200], runs));
    println!("  200,000 against 300: {:?}", awkward_alarms([300, 200_000], runs / 10));
}
