//! The shortcuts on tables with gaps and categories, against default steps and a fit made anew on each training set.

use heldout::model::{FittedLinear, GradientDescent};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::{Draws, on_threads, seeded};
use crate::linear::assert_close;
use crate::linear::shortcuts::{PENALTIES, Scheme, assert_equals_refits, schemes, scores, selector};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// Half of each numeric column is missing.
    ManyGaps,
    /// Two columns are missing in the same rows, so their indicators are equal.
    SharedGaps,
    /// One row has the only gap of a column, and another the only other level of a category.
    Singletons,
    /// A column of 0s and 1s in equal numbers, whose median jumps, and one that is 1 or missing.
    Flags,
    /// One category's level follows from the other's.
    Nested,
    /// A numeric column follows from a category's level.
    Collinear,
    Offset,
    /// A column rises with the rows, so that a training set's median is far from that of all rows.
    Drift,
    /// More levels than get a column, many of them tied or in one row.
    ManyLevels,
}

#[derive(Debug, Clone, Copy)]
struct Table {
    seed: u64,
    fault: Fault,
    weighted: bool,
}

fn tables() -> impl Strategy<Value = Table> {
    use Fault::*;
    let faults = vec![None, ManyGaps, SharedGaps, Singletons, Flags, Nested, Collinear, Offset, Drift];
    (any::<u64>(), prop::sample::select(faults), any::<bool>()).prop_map(|(seed, fault, weighted)| Table {
        seed,
        fault,
        weighted,
    })
}

impl Table {
    /// The cells of each row: a number, a category, two numbers, a category, and the target.
    fn cells(self, rows: usize) -> Vec<[Option<f64>; 6]> {
        let mut draws = Draws::new(self.seed);
        let row = |row: usize| {
            let [a, b, c] = [(); 3].map(|()| draws.normal());
            let many = (draws.uniform().powi(2) * 170.0) as usize;
            let (town, shop) =
                (if self.fault == Fault::ManyLevels { many } else { draws.below(3) } as f64, draws.below(4) as f64);
            let y = 2.0 * a - b * b + town.sin() + shop + draws.normal();
            let share = if self.fault == Fault::ManyGaps { 0.5 } else { 0.2 };
            let [a, town, b] = [a, town, b + a].map(|value| (draws.uniform() > share).then_some(value));
            let (c, shop, y) = (Some(c), Some(shop), Some(y + f64::from(a.is_none())));
            match self.fault {
                Fault::None | Fault::ManyGaps | Fault::ManyLevels => [a, town, b, c, shop, y],
                Fault::SharedGaps => [a, town, b, a.and(c), shop, y],
                Fault::Singletons => [a, town, b, c.filter(|_| row != 40), Some(f64::from(row == 17)), y],
                Fault::Flags => [a.and(Some(1.0)), town, b, (row >= 10).then_some((row % 2) as f64), shop, y],
                Fault::Nested => [a, shop.map(|shop| shop % 2.0), b, c, shop, y],
                Fault::Collinear => [a, town, b, shop.map(|shop| shop * shop), shop, y],
                Fault::Offset => [a.map(|a| a + 1.7e9), town, b.map(|b| b * 1e-9), c, shop, y],
                Fault::Drift => [a.map(|a| a + row as f64), town, b, c, shop, y],
            }
        };
        (0..rows).map(row).collect()
    }

    fn read(self, cells: &[[Option<f64>; 6]]) -> Dataset<Regression> {
        let mut text = "a,town,b,c,shop,y\n".to_owned();
        for row in cells {
            let cell = |column: usize| {
                row[column].map_or(String::new(), |value| format!("{}{value}", ["", "t", "", "", "s", ""][column]))
            };
            text += &((0..6).map(cell).collect::<Vec<_>>().join(",") + "\n");
        }
        let csv = Csv::from_reader(text.as_bytes()).unwrap().categorical(["town", "shop"]);
        let (data, mut draws) = (csv.regression("y").unwrap().0, Draws::new(!self.seed));
        let weight = |row: usize| if row % 11 == 3 { 0.0 } else { 0.2 + 3.0 * draws.uniform() };
        if self.weighted { data.with_weights(Vec::from_iter((0..cells.len()).map(weight))).unwrap() } else { data }
    }

    fn dataset(self, rows: usize) -> Dataset<Regression> {
        self.read(&self.cells(rows))
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn least_squares_equals_refits(table in tables(), scheme in schemes(), intercept: bool) {
        let model = if intercept || table.fault == Fault::Offset { Linear::new() } else { Linear::new().without_intercept() };
        assert_equals_refits(vec![model], table.dataset(70), scheme);
    }

    #[test]
    fn ridge_paths_equal_refits(table in tables(), scheme in schemes(), automatic: bool, scaled: bool) {
        let path = if automatic { Ridge::path() } else { Ridge::penalties(PENALTIES.into_iter().chain([1e-9])) };
        let scaled = scaled || table.fault == Fault::Offset;
        assert_equals_refits(if scaled { path } else { path.unscaled() }, table.dataset(70), scheme);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn lasso_paths_equal_refits(table in tables(), scheme in schemes(), l1_share in prop::sample::select(vec![0.5, 1.0])) {
        assert_equals_refits(ElasticNet::penalties(PENALTIES, l1_share), table.dataset(70), scheme);
    }

    #[test]
    fn a_folds_rows_do_not_reach_the_predictions_of_its_other_rows(table in tables()) {
        let predictions = |is_changed: bool| {
            let mut cells = table.cells(80);
            for row in cells.iter_mut().step_by(8).filter(|_| is_changed) {
                *row = [row[0].map(|a| a + 5.0), Some(9.0), Some(row[2].unwrap_or(0.0) * 3.0), None, None, Some(50.0)];
            }
            let selection = ModelSelector::new(MeanSquaredError)
                .cross_validator(Predefined::new((0..80).map(|row| row % 4).collect()))
                .candidate(Linear::new())
                .candidates(Ridge::path())
                .candidates(ElasticNet::path(0.5))
                .select(&table.read(&cells))
                .unwrap();
            let mut rows = Vec::from_iter(selection.ranking());
            rows.sort_by_key(|row| row.position());
            rows.iter().flat_map(|row| row.out_of_fold().unwrap().predicted.into_iter().skip(4).step_by(8)).collect::<Vec<f64>>()
        };
        for (before, after) in predictions(false).into_iter().zip(predictions(true)) {
            prop_assert!((before - after).abs() <= 1e-7 * (1.0 + before.abs()), "{before} became {after}");
        }
    }
}

#[test]
fn more_levels_than_get_a_column_equal_refits() {
    for (seed, scheme) in (0..).zip([Scheme::Folds, Scheme::Groups, Scheme::LeaveOneOut, Scheme::Windows]) {
        let data = Table { seed, fault: Fault::ManyLevels, weighted: seed % 2 == 1 }.dataset(if seed == 2 {
            330
        } else {
            600
        });
        assert_equals_refits(vec![Linear::new()], data.clone(), scheme);
        assert_equals_refits(Ridge::penalties([0.1]), data, scheme);
    }
}

#[test]
fn errors_from_sums_and_medians_from_their_middles_equal_refits_on_many_rows() {
    use Fault::*;
    for (seed, (fault, scheme)) in (0..).zip([
        (ManyGaps, Scheme::Folds),
        (Singletons, Scheme::Repeated),
        (Drift, Scheme::Windows),
        (ManyLevels, Scheme::Folds),
        (Flags, Scheme::Bootstrap),
    ]) {
        let table = Table { seed, fault, weighted: seed % 2 == 0 };
        let mut cells = table.cells(25_000);
        // Levels of one row each, which their own folds have not seen.
        cells.iter_mut().step_by(997).zip(500..).for_each(|(row, level)| row[1] = Some(f64::from(level)));
        assert_equals_refits(Ridge::penalties([1.0, 0.0]), table.read(&cells), scheme);
    }
}

#[test]
fn ridge_leave_one_out_follows_the_moving_medians() {
    for (seed, fault) in (0..).zip([Fault::ManyGaps, Fault::Flags, Fault::SharedGaps, Fault::Nested]) {
        let data = Table { seed, fault, weighted: seed == 2 }.dataset(400);
        assert_equals_refits(Ridge::penalties([3.0, 1e-3]), data.clone(), Scheme::LeaveOneOut);
        assert_equals_refits(Ridge::penalties([0.1]).unscaled(), data, Scheme::LeaveOneOut);
    }
}

#[test]
fn polynomials_and_descent_equal_refits() {
    for (seed, fault) in (0..).zip([Fault::None, Fault::Singletons, Fault::Flags]) {
        let data = Table { seed, fault, weighted: seed == 1 }.dataset(160);
        assert_equals_refits(Polynomial::degrees(1..=2), data.clone(), Scheme::LeaveOneOut);
        assert_equals_refits(vec![Linear::new().solver(GradientDescent::new().tolerance(1e-13))], data, Scheme::Folds);
    }
}

#[test]
fn levels_share_their_effect_as_the_shortest_standardised_slopes() {
    let text = (0..30).fold("town,y\n".to_owned(), |text, row| text + ["a,1\n", "b,4\n", "c,10\n"][row % 3]);
    let data = Csv::from_reader(text.as_bytes()).unwrap().regression("y").unwrap().0;
    let selection = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(&data).unwrap();
    let model: &FittedLinear = selection.model().downcast_ref().unwrap();
    assert_eq!(model.terms(), ["town=a", "town=b", "town=c"]);
    assert_close(&[&[model.intercept()], model.coefficients()].concat(), &[5.0, -4.0, -1.0, 5.0], 1e-13);
}

#[test]
fn the_scale_of_the_weights_changes_nothing() {
    let table = Table { seed: 7, fault: Fault::None, weighted: false };
    for (rows, scheme) in [(60, Scheme::LeaveOneOut), (60, Scheme::Windows), (25_000, Scheme::Folds)] {
        let data = table.dataset(rows);
        let scores = |scale: f64| {
            let weights: Vec<f64> = (0..rows).map(|row| scale * (row % 4) as f64).collect();
            let selector = selector(scheme).candidate(Linear::new()).candidates(Ridge::penalties([1.0, 1e-3]));
            let selector = selector.candidate(Ridge::new(1.0).unscaled()).candidate(Lasso::new(0.05));
            let (validation, training) =
                scores(&selector.select(&scheme.declared_on(data.clone().with_weights(weights).unwrap())).unwrap());
            [validation, training].concat()
        };
        [1e-290, 1e-170, 1e290].into_iter().for_each(|scale| assert_close(&scores(scale), &scores(1.0), 1e-9));
    }
}

#[test]
fn results_are_identical_on_one_and_eight_threads() {
    for (rows, fault, scheme) in
        [(40_000, Fault::ManyLevels, Scheme::Folds), (3000, Fault::Collinear, Scheme::LeaveOneOut)]
    {
        let data = Table { seed: 4, fault, weighted: true }.dataset(rows);
        let selector = selector(scheme).candidate(Linear::new()).candidates(Ridge::penalties(PENALTIES));
        let run = || {
            let selection = selector.select(&data).unwrap();
            (scores(&selection), selection.model().predict(data.x()).unwrap())
        };
        assert!(on_threads(1, run) == on_threads(8, run));
    }
}
