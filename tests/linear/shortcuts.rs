//! Every shared-work path against independent fits.

use heldout::model::GradientDescent;
use heldout::prelude::*;
use heldout::split::{Bootstrap, LeaveOneGroupOut, TimeWindows};
use proptest::prelude::*;

use crate::common::alone::Alone;
use crate::common::{on_threads, seeded};
use crate::linear::assert_close;
use crate::linear::hard_data::{Fault, HardData, hard_data};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scheme {
    Folds,
    Repeated,
    LeaveOneOut,
    Holdout,
    Bootstrap,
    Windows,
    /// Many small groups, each left out in turn.
    Groups,
}

impl Scheme {
    pub fn declared_on(self, data: Dataset<Regression>) -> Dataset<Regression> {
        let rows = data.len();
        match self {
            Self::Windows => data.with_times(0..rows as i64).unwrap(),
            Self::Groups => data.with_groups((0..rows).map(|row| row * 7 % (rows / 3).min(40))).unwrap(),
            _ => data,
        }
    }
}

pub fn schemes() -> impl Strategy<Value = Scheme> {
    use Scheme::*;
    prop::sample::select(vec![Folds, Repeated, LeaveOneOut, LeaveOneOut, Holdout, Bootstrap, Windows, Groups])
}

pub fn selector(scheme: Scheme) -> ModelSelector<'static, Regression> {
    let selector = ModelSelector::new(MeanSquaredError).report(RSquared);
    match scheme {
        Scheme::Folds => selector.cross_validator(KFold::new(4)),
        Scheme::Repeated => selector.cross_validator(KFold::new(3).repeats(2)),
        Scheme::LeaveOneOut => selector.cross_validator(LeaveOneOut),
        Scheme::Holdout => selector.cross_validator(Holdout::fraction(0.3)),
        Scheme::Bootstrap => selector.cross_validator(Bootstrap::new(3)),
        Scheme::Groups => selector.cross_validator(LeaveOneGroupOut),
        Scheme::Windows => selector.cross_validator(TimeWindows::expanding(2)),
    }
}

/// Each candidate's validation MSE and unexplained share, as listed; and its training MSE.
pub fn scores(selection: &Selection<Regression>) -> (Vec<f64>, Vec<f64>) {
    assert!(selection.failures().is_empty(), "{:?}", selection.failures());
    let mut rows: Vec<_> = selection.ranking().iter().collect();
    rows.sort_by_key(|row| row.position());
    let validation =
        rows.iter().flat_map(|row| [row.validation_score(), 1.0 - row.validation_score_by(RSquared).unwrap()]);
    (validation.collect(), rows.iter().map(|row| row.training_score().unwrap()).collect())
}

#[track_caller]
pub fn assert_equals_refits<F>(family: F, data: Dataset<Regression>, scheme: Scheme)
where
    F: Family<Regression, Fitted: Send + Sync + 'static> + Clone + Send + Sync + 'static,
{
    let data = scheme.declared_on(data);
    let spread = data.y().std(0.0);
    let members: Vec<usize> = (0..family.size()).step_by(family.size().div_ceil(6)).collect();
    let alone: Vec<Alone<F>> = members.iter().map(|&member| Alone(family.clone(), member)).collect();
    let plain = selector(scheme).candidates(alone).select(&data).unwrap();
    let shared = selector(scheme).candidates(family.clone()).select(&data).unwrap();

    let ((validation, training), (plain_validation, plain_training)) = (scores(&shared), scores(&plain));
    let validation: Vec<f64> =
        members.iter().flat_map(|member| [validation[2 * member], validation[2 * member + 1]]).collect();
    assert_close(&validation, &plain_validation, 1e-7);
    // Larger folds score a sample of their training rows, except from cross-products.
    if data.len() < 300 {
        for (&member, plain) in members.iter().zip(plain_training) {
            assert!((training[member] - plain).abs() <= 1e-8 * spread * spread, "{} is not {plain}", training[member]);
        }
    }
    let refitted = Pipeline::new().then(Alone(family, shared.best().position())).fit(&data.rows()).unwrap();
    let expected = refitted.predict(&data.rows().inputs()).unwrap();
    for (found, expected) in shared.model().predict(data.x()).unwrap().iter().zip(expected.values()) {
        assert!((found - expected).abs() <= 1e-8 * (spread + expected.abs()), "{found} is not {expected}");
    }
}

pub const PENALTIES: [f64; 4] = [0.3, 3.0, 0.02, 1e-3];

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn polynomial_degrees_equal_refits(case in hard_data(), scheme in schemes(), columns in 1..=2_usize) {
        assert_equals_refits(Polynomial::degrees(0..=6 / columns), case.dataset(75, columns), scheme);
    }

    #[test]
    fn ridge_paths_equal_refits(case in hard_data(), scheme in schemes(), wide: bool, automatic: bool, scaled: bool) {
        let path = if automatic { Ridge::path() } else { Ridge::penalties(PENALTIES.into_iter().chain([0.0])) };
        assert_equals_refits(if scaled { path } else { path.unscaled() }, case.dataset(30, if wide { 45 } else { 4 }), scheme);
    }

    #[test]
    fn lasso_paths_equal_refits(
        case in hard_data(),
        scheme in schemes(),
        (wide, automatic, scaled) in any::<(bool, bool, bool)>(),
        l1_share in prop::sample::select(vec![0.5, 1.0]),
    ) {
        let path = if automatic { ElasticNet::path(l1_share) } else { ElasticNet::penalties(PENALTIES, l1_share) };
        assert_equals_refits(if scaled { path } else { path.unscaled() }, case.dataset(30, if wide { 45 } else { 4 }), scheme);
    }

    #[test]
    fn a_folds_targets_do_not_reach_its_predictions(case in hard_data(), change in prop::sample::select(vec![1.0, 50.0, 1e9])) {
        let (x, y, _) = case.arrays(60, 2);
        let predictions = |change: f64| {
            let y: Vec<f64> = y.iter().enumerate().map(|(row, y)| if row % 4 == 0 { y + change * row as f64 } else { *y }).collect();
            let selection = ModelSelector::new(MeanSquaredError)
                .cross_validator(Predefined::new((0..60).map(|row| row % 4).collect()))
                .candidates(Polynomial::degrees(1..=3))
                .candidates(Ridge::path())
                .candidates(Lasso::path())
                .select(&Dataset::regression(&x, y).unwrap())
                .unwrap();
            let mut rows: Vec<_> = selection.ranking().iter().collect();
            rows.sort_by_key(|row| row.position());
            rows.iter().flat_map(|row| row.out_of_fold().unwrap().predicted.into_iter().step_by(4)).collect::<Vec<f64>>()
        };
        for (before, after) in predictions(0.0).into_iter().zip(predictions(change)) {
            prop_assert!((before - after).abs() <= 1e-9 * (y.std(0.0) + before.abs()), "{before} became {after}");
        }
    }
}

#[test]
fn descent_on_shared_sums_equals_refits() {
    let data = HardData { seed: 1, fault: Fault::Offset, weighted: true }.dataset(80, 1);
    assert_equals_refits(
        Polynomial::degrees(1..=4).solver(GradientDescent::new().tolerance(1e-13)),
        data,
        Scheme::Folds,
    );
}

#[test]
fn squared_errors_from_sums_equal_those_of_predictions() {
    for (fault, scheme) in
        [(Fault::Offset, Scheme::Folds), (Fault::WildTarget, Scheme::Repeated), (Fault::Collinear, Scheme::Windows)]
    {
        let data = HardData { seed: 2, fault, weighted: fault == Fault::Offset }.dataset(25_000, 2);
        assert_equals_refits(Polynomial::degrees(1..=3), data.clone(), scheme);
        assert_equals_refits(Lasso::penalties(PENALTIES), data, scheme);
    }
}

#[test]
fn scaled_ridge_leave_one_out_equals_refits_where_the_series_is_short() {
    for weighted in [false, true] {
        let data = HardData { seed: 3, fault: Fault::Collinear, weighted }.dataset(600, 3);
        assert_equals_refits(Ridge::penalties([1.0, 1e-7]), data, Scheme::LeaveOneOut);
    }
}

#[test]
fn ridge_leave_one_out_equals_refits_on_many_columns_and_penalties() {
    let data = HardData { seed: 5, fault: Fault::None, weighted: false }.dataset(90, 60);
    assert_equals_refits(
        Ridge::penalties((0..60).map(|step| 0.8_f64.powi(step))).unscaled(),
        data,
        Scheme::LeaveOneOut,
    );
}

#[test]
fn results_are_identical_on_one_and_two_threads() {
    for (rows, columns, scheme) in
        [(70_000, 2, Scheme::Folds), (5000, 3, Scheme::LeaveOneOut), (40, 90, Scheme::Repeated)]
    {
        let data = HardData { seed: 4, fault: Fault::None, weighted: true }.dataset(rows, columns);
        let selector = selector(scheme)
            .candidates(Polynomial::degrees(0..=1))
            .candidates(Ridge::path())
            .candidate(Lasso::new(0.1));
        let run = || {
            let selection = selector.select(&data).unwrap();
            (scores(&selection), selection.model().predict(data.x()).unwrap())
        };
        assert!(on_threads(1, run) == on_threads(2, run));
    }
}
