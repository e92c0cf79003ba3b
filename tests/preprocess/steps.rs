use heldout::model::{Clip, PolynomialTerms, Step, TopFeatures};
use heldout::ndarray::{Array2, Axis, array};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::{Draws, column, seeded};
use crate::preprocess::spy::{features, through};

const GAP: f64 = f64::NAN;

fn one_column(step: impl Step<Regression> + Send + Sync + 'static, training: &[f64], new: &[f64]) -> Vec<f64> {
    through(Pipeline::new().step(step), &features(column(training)), column(new)).unwrap().1.into_iter().collect()
}

fn towns(codes: &[f64]) -> Dataset<Regression> {
    features(column(codes)).with_names(["town"]).unwrap().with_categories("town", ["a", "b", "c", "d"]).unwrap()
}

#[test]
fn scaling_fitted_on_1_and_3_maps_101_to_99() {
    assert_eq!(one_column(Scale::standard(), &[1.0, 3.0], &[101.0]), [99.0]);
    assert_eq!(one_column(Scale::standard(), &[1.7e9 + 1.0, GAP, 1.7e9 + 3.0], &[1.7e9 + 101.0]), [99.0]);
}

#[test]
fn range_and_robust_scaling_use_their_own_centre_and_spread() {
    assert_eq!(one_column(Scale::range(), &[2.0, 6.0, 3.0], &[2.0, 5.0, 10.0]), [0.0, 0.75, 2.0]);
    assert_eq!(one_column(Scale::robust(), &[1.0, 2.0, 3.0, 4.0, 1e9], &[3.0, 7.0]), [0.0, 2.0]);
    let mostly_zero = [0.0, 0.0, 0.0, 0.0, 5.0];
    approx::assert_relative_eq!(one_column(Scale::robust(), &mostly_zero, &[6.0])[0], 3.0, max_relative = 1e-15);
}

#[test]
fn a_constant_column_scales_to_zero_and_gaps_stay() {
    for scale in [Scale::standard(), Scale::range(), Scale::robust()] {
        let scaled = one_column(scale, &[0.1; 7], &[0.1, 50.0, GAP]);
        assert!(scaled[..2] == [0.0, 0.0] && scaled[2].is_nan(), "{scaled:?}");
    }
}

#[test]
fn rounding_does_not_make_a_constant_column_vary() {
    assert_eq!(one_column(Impute::mean(), &[0.1, 0.1, 0.1, GAP], &[GAP]), [0.1]);
    // Standardised, two equally common values are ±1, so their square is constant.
    for origin in [0.0, 1.0, 1e6] {
        let x = column(&[0.1, 0.7, 0.1, 0.7, 0.1, 0.7]) + origin;
        let (_, terms) = through(Pipeline::new().step(PolynomialTerms::new(2)), &features(x.clone()), x).unwrap();
        assert!(origin > 0.0 || terms[[0, 0]].abs() != terms[[1, 0]].abs(), "the case needs rounding to be present");
        assert!(terms.column(1).iter().all(|&square| square == terms[[0, 1]]), "{terms}");
    }
}

#[test]
fn clipping_uses_training_quantiles_or_fixed_bounds() {
    let training: Vec<f64> = (1..=10).map(f64::from).collect();
    assert_eq!(one_column(Clip::quantiles(0.1, 0.75), &training, &[-5.0, 4.0, 99.0]), [1.5, 4.0, 8.0]);
    assert_eq!(one_column(Clip::quantiles(0.0, 1.0), &training, &[-5.0, 99.0]), [1.0, 10.0]);
    assert_eq!(one_column(Clip::between(0.0, f64::INFINITY), &training, &[-5.0, 99.0]), [0.0, 99.0]);
}

#[test]
fn imputation_fills_from_the_training_rows() {
    let training = [1.0, GAP, 2.0, 9.0];
    assert_eq!(one_column(Impute::median(), &training, &[GAP, 70.0]), [2.0, 70.0]);
    assert_eq!(one_column(Impute::mean(), &training, &[GAP]), [4.0]);
    assert_eq!(one_column(Impute::constant(-1.0), &training, &[GAP]), [-1.0]);
    assert_eq!(one_column(Impute::median(), &[GAP, GAP], &[GAP]), [0.0]);
    let commonest = through(Pipeline::new().step(Impute::mean()), &towns(&[0.0, 3.0, 3.0, GAP]), column(&[GAP]));
    assert_eq!(commonest.unwrap().1, array![[3.0]]);
}

#[test]
fn only_columns_with_gaps_in_training_get_an_indicator() {
    let steps = Pipeline::new().step(Impute::median().with_indicators());
    let (names, x) = through(steps, &features(array![[1.0, GAP], [3.0, 5.0]]), array![[GAP, GAP], [0.0, 0.0]]).unwrap();
    assert_eq!(names, ["x0", "x1", "x1 is missing"]);
    assert_eq!(x, array![[2.0, 5.0, 1.0], [0.0, 0.0, 0.0]]);
}

#[test]
fn unseen_levels_get_the_training_shares() {
    let new = column(&[2.0, 1.0, 17.0, GAP]);
    let (names, x) = through(Pipeline::new().step(OneHot::new()), &towns(&[0.0, 2.0, 2.0, 2.0]), new).unwrap();
    assert_eq!(names, ["town=a", "town=c"]);
    assert_eq!(x, array![[0.0, 1.0], [0.25, 0.75], [0.25, 0.75], [0.25, 0.75]]);
}

#[test]
fn rare_levels_share_a_column_that_unseen_ones_do_not_join() {
    let training = towns(&[0.0, 1.0, 1.0, 1.0, GAP, GAP, 2.0, 1.0]);
    for encoder in [OneHot::new().min_share(0.25), OneHot::new().max_levels(2)] {
        let (names, x) = through(Pipeline::new().step(encoder), &training, column(&[1.0, GAP, 0.0, 3.0, 4.0])).unwrap();
        assert_eq!(names, ["town=b", "town=(missing)", "town=(other)"]);
        assert_eq!(x, array![[1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [0.5, 0.25, 0.25], [0.5, 0.25, 0.25]]);
    }
}

#[test]
fn the_first_level_can_be_the_reference() {
    let steps = Pipeline::new().step(OneHot::new().drop_first());
    let (names, x) = through(steps, &towns(&[1.0, 2.0, 3.0, 3.0]), column(&[1.0, 3.0, 0.0])).unwrap();
    assert_eq!(
        (names, x),
        (vec!["town=c".to_owned(), "town=d".to_owned()], array![[0.0, 0.0], [0.0, 1.0], [0.25, 0.5]])
    );
}

#[test]
fn polynomial_terms_come_in_order_of_degree() {
    let training = features(array![[1.0, 5.0], [1.0, 0.0], [1.0, 0.0], [1.0, 0.0], [6.0, 0.0]]);
    // The means are 2 and 1, and both standard deviations are 2.
    let training = training.with_names(["a", "b"]).unwrap();
    let (names, x) = through(Pipeline::new().step(PolynomialTerms::new(2)), &training, array![[6.0, 7.0]]).unwrap();
    assert_eq!(names, ["a", "b", "a^2", "a*b", "b^2"]);
    for (found, expected) in x.iter().zip([2.0, 3.0, 4.0, 6.0, 9.0]) {
        approx::assert_relative_eq!(*found, expected, max_relative = 1e-14);
    }
}

#[test]
fn a_penalised_polynomial_does_not_depend_on_origins_and_units() {
    let x = Draws::new(3).normal_matrix(40, 2).mapv(|value| (value * 64.0).round());
    let y = x.map_axis(Axis(1), |row| row[0] * row[1] + row[0].powi(3) / 100.0);
    let error = |x: Array2<f64>| {
        let model = Pipeline::new().step(PolynomialTerms::new(3)).then(Ridge::new(0.01).unscaled());
        let data = Dataset::regression(x, y.clone()).unwrap();
        cross_validate(model, &data, KFold::new(4), MeanSquaredError).unwrap().validation_score()
    };
    for moved in [&x + 1.7e9, &x * 1e-120, &x * &array![1e120, -3.0] + array![0.0, 2020.0]] {
        approx::assert_relative_eq!(error(moved), error(x.clone()), max_relative = 1e-6);
    }
}

#[test]
fn top_features_rank_by_the_f_statistic_whatever_the_units() {
    // Correlations with 0, 1, 2, 3: none, 0.8, -1 and 0.
    let x = array![[5.0, 0.0, 3e-9, 1e9], [5.0, 2.0, 2e-9, 0.0], [5.0, 1.0, 1e-9, 0.0], [5.0, 3.0, 0.0, 1e9]];
    let kept = |k| through(Pipeline::new().step(TopFeatures::new(k)), &features(x.clone()), x.clone()).unwrap().0;
    assert_eq!(kept(1), ["x2"]);
    assert_eq!(kept(2), ["x1", "x2"]);
    assert_eq!(kept(9).len(), 4);
    let classes = Dataset::classification(&x, ["out", "in", "in", "out"]).unwrap();
    assert_eq!(through(Pipeline::new().step(TopFeatures::new(1)), &classes, x).unwrap().0, ["x3"]);
}

#[test]
fn bad_settings_are_errors_that_name_them() {
    let cases = [
        (Pipeline::new().step(Clip::quantiles(0.1, 99.0)), "a quantile to clip at is 99"),
        (Pipeline::new().step(Clip::between(2.0, 1.0)), "the lower bound is 2"),
        (Pipeline::new().step(Clip::between(0.0, GAP)), "the upper bound is NaN"),
        (Pipeline::new().step(Impute::constant(GAP)), "the value to impute is NaN"),
        (Pipeline::new().step(OneHot::new().min_share(5.0)), "min_share is 5"),
        (Pipeline::new().step(OneHot::new().max_levels(0)), "max_levels is 0"),
        (Pipeline::new().step(PolynomialTerms::new(0)), "degree is 0"),
        (Pipeline::new().step(PolynomialTerms::new(usize::MAX)), "the limit is 10000"),
        (Pipeline::new().step(PolynomialTerms::new(1100)), "made inf in row 4, column \"x1^102"),
        (Pipeline::new().step(TopFeatures::new(0)), "features to keep is 0"),
        (
            Pipeline::new().step_on(["x0"], Scale::standard()),
            "Scale does not work on column \"x0\", which is categorical",
        ),
        (Pipeline::new().step_on(["x9"], Scale::standard()), "there is no column \"x9\""),
        (Pipeline::new().step_on(["x1", "x1"], Scale::standard()), "\"x1\" is given twice"),
    ];
    let x = array![[0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [0.0, 6.0]];
    let data = features(x.clone()).with_categories("x0", ["only"]).unwrap();
    for (steps, expected) in cases {
        let message = through(steps, &data, x.clone()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_weight_counts_as_that_many_copies_of_the_row(seed: u64) {
        let mut draws = Draws::new(seed);
        let mut x = draws.normal_matrix(24, 4);
        x.column_mut(0).map_inplace(|code| *code = draws.below(4) as f64);
        x.map_inplace(|value| if draws.below(8) == 0 { *value = GAP });
        let y = draws.normal_matrix(24, 1).remove_axis(Axis(1));
        let copies: Vec<usize> = (0..24).map(|_| draws.below(4)).collect();
        let repeated: Vec<usize> = (0..24).flat_map(|row| vec![row; copies[row]]).collect();
        let build = |x: Array2<f64>, y| {
            let data = Dataset::regression(heldout::data::AllowMissing(x), y).unwrap();
            data.with_categories("x0", ["a", "b", "c", "d"]).unwrap()
        };
        let copied = build(x.select(Axis(0), &repeated), y.select(Axis(0), &repeated));
        let weighted = build(x.clone(), y).with_weights(Vec::from_iter(copies.iter().map(|&n| n as f64 / 8.0))).unwrap();
        for steps in [
            Pipeline::new().step(Scale::standard()),
            Pipeline::new().step(Scale::range()),
            Pipeline::new().step(Scale::robust()),
            Pipeline::new().step(Clip::quantiles(0.1, 0.8)),
            Pipeline::new().step(Impute::median().with_indicators()),
            Pipeline::new().step(Impute::mean()),
            Pipeline::new().step(OneHot::new().min_share(0.2)),
            Pipeline::new().step(TopFeatures::new(1)),
        ] {
            let [a, b] = [&copied, &weighted].map(|data| through(steps.clone(), data, x.clone()).unwrap());
            prop_assert_eq!(a.0, b.0);
            let agree = a.1.iter().zip(&b.1).all(|(a, b)| (a - b).abs() < 1e-12 || a.is_nan() && b.is_nan());
            prop_assert!(agree, "{:?}", steps);
        }
    }
}
