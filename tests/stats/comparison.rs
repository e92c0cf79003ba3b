use approx::assert_relative_eq;
use heldout::Error;
use heldout::error::{SelectError, StatsError};
use heldout::metric::{LogLoss, MedianAbsoluteError, RSquared, RootMeanSquaredError};
use heldout::prelude::*;
use heldout::stats::{Comparison, corrected_t_test};

use crate::stats::scenes::*;

fn second_against_first<T: heldout::data::Task, L>(selection: &Selection<T, L>) -> Comparison {
    selection.compare(&selection.ranking()[1], selection.best()).unwrap()
}

fn by_mse(count: usize) -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidates(columns(count))
}

#[test]
fn the_corrected_t_test_widens_the_plain_one() {
    let differences = [0.02, 0.01, 0.03, 0.0, 0.04];
    let test = corrected_t_test(&differences, 0.25).unwrap();
    assert_relative_eq!(test.standard_error, 0.010606602, epsilon = 1e-9);
    assert_relative_eq!(test.p_value, 0.1324, epsilon = 5e-5);
    assert_relative_eq!(corrected_t_test(&differences, 0.0).unwrap().p_value, 0.0474, epsilon = 5e-5);
}

#[test]
fn the_corrected_t_test_refuses_bad_input() {
    assert!(matches!(corrected_t_test(&[1.0], 0.25), Err(Error::Stats(_))));
    for (differences, ratio) in [([1.0, f64::NAN], 0.25), ([1.0, 2.0], -1.0), ([1.0, 2.0], f64::NAN)] {
        assert!(matches!(corrected_t_test(&differences, ratio), Err(Error::OutOfRange(_))), "{differences:?} {ratio}");
    }
}

#[test]
fn folds_that_differ_as_wholes_get_the_test_on_fold_scores() {
    // From SciPy, with the degrees of freedom of 5 rows and of 64 blocks.
    for (rows_per_fold, p_value) in [(1, 0.1324), (40, 0.06396)] {
        let losses: Vec<f64> =
            [1.02, 1.01, 1.03, 1.0, 1.04].iter().flat_map(|&loss| vec![loss; rows_per_fold]).collect();
        let data = with_losses(&[&vec![1.0; losses.len()], &losses, &vec![9.0; losses.len()]]);
        let test = second_against_first(&by_mse(3).cross_validator(InOrder(5)).select(&data).unwrap());
        assert_relative_eq!(test.difference, 0.02, epsilon = 1e-12);
        assert_relative_eq!(test.standard_error, 0.010606602, epsilon = 1e-9);
        assert_relative_eq!(test.adjusted_p_value, 2.0 * p_value, epsilon = 2e-4);
    }
}

#[test]
fn a_comparison_is_adjusted_for_the_winners_rivals_or_else_for_all_pairs() {
    let selection =
        by_mse(5).select(&estimates(&mut Draws::new("pairs", 0), 400, &[1.0, 1.5, 2.0, 2.5, 3.0]).unwrap()).unwrap();
    for (other, comparisons) in [(0, 4.0), (1, 10.0)] {
        let test = selection.compare(&selection.ranking()[4], &selection.ranking()[other]).unwrap();
        assert_relative_eq!(test.adjusted_p_value / test.p_value, comparisons, max_relative = 1e-12);
    }
}

#[test]
fn a_comparison_that_fails_is_unknown_and_no_tie() {
    // The first column is right in 3 of its 6 alarms. The second has one alarm, and no precision without it.
    let x = heldout::ndarray::Array2::from_shape_fn((60, 2), |(row, column)| f64::from([row < 6, row == 1][column]));
    let data = Dataset::classification(x, (0..60).map(|row| row % 2 == 0)).unwrap();
    let selection =
        ModelSelector::new(heldout::metric::Precision::of(true)).candidates(columns(2)).select(&data).unwrap();
    assert!(selection.compare(&selection.ranking()[1], selection.best()).is_err());
    assert!(selection.tied_with_best().unwrap().is_empty());
    assert!(selection.to_string().contains("It is not compared with 1 candidate: "), "{selection}");
}

/// The difference of two independent squared Gaussian errors, with means 1 and 2, has a variance of 2 + 8.
#[test]
fn standard_errors_match_theory_under_every_scheme_and_size() {
    for rows in [2000, 30_000] {
        let data = [0, 1, 2, 3, 4].map(|run| estimates(&mut Draws::new("theory", run), rows, &[1.0, 2.0]).unwrap());
        let schemes = [
            (by_mse(2).cross_validator(KFold::new(10)), 1.0 + 10.0 / 9.0),
            (by_mse(2).cross_validator(Holdout::fraction(0.2)), 5.0 * 1.25),
            (by_mse(2).cross_validator(KFold::new(5).repeats(3)), 2.25),
        ];
        let singly = (rows == 2000).then(|| (by_mse(2).cross_validator(LeaveOneOut), 2.0));
        for (number, (selector, widening)) in schemes.into_iter().chain(singly).enumerate() {
            let mut found =
                data.each_ref().map(|data| second_against_first(&selector.select(data).unwrap()).standard_error);
            found.sort_by(f64::total_cmp);
            let ratio = found[2] / (10.0 * widening / rows as f64).sqrt();
            assert!((0.8..1.25).contains(&ratio), "{rows} rows, scheme {number}: {ratio}");
        }
    }
}

#[test]
fn sorted_rows_do_not_widen_the_errors_of_a_large_study() {
    let mut draws = Draws::new("sorted", 0);
    let losses: Vec<f64> = (0..30_000).map(|row| if row < 15_000 { 0.0 } else { 10.0 } + draws.uniform()).collect();
    let selection = by_mse(2).select(&with_losses(&[&vec![0.0; 30_000], &losses])).unwrap();
    // Rows drawn at random would give 1.5 × 5 / √30,000 = 0.043, and 40 unlike blocks 1.2.
    assert!(second_against_first(&selection).standard_error < 0.1);
}

#[test]
fn copies_within_a_group_add_no_evidence() {
    let mut draws = Draws::new("groups", 0);
    let losses: Vec<f64> = (0..20).map(|_| 1.0 + draws.uniform()).collect();
    let error = |copies: usize| {
        let losses: Vec<f64> = losses.iter().flat_map(|&loss| vec![loss; copies]).collect();
        let data = with_losses(&[&vec![0.0; losses.len()], &losses]);
        let data = data.with_groups((0..losses.len()).map(|row| row / copies).collect::<Vec<_>>()).unwrap();
        second_against_first(&by_mse(2).cross_validator(InOrder(5)).select(&data).unwrap()).standard_error
    };
    assert_relative_eq!(error(1), error(25), max_relative = 1e-9);
}

#[test]
fn ties_hold_the_equal_candidates_and_not_the_bad_one() {
    let data = estimates(&mut Draws::new("ties", 0), 1000, &[1.0, 9.0, 1.0]).unwrap();
    let selectors = [
        ModelSelector::new(MeanSquaredError),
        ModelSelector::new(RootMeanSquaredError),
        ModelSelector::new(RSquared),
        ModelSelector::new(MedianAbsoluteError),
    ];
    for selector in selectors {
        let selection = selector.candidates(columns(3)).select(&data).unwrap();
        let tied: Vec<usize> = selection.tied_with_best().unwrap().iter().map(|row| row.position()).collect();
        assert_eq!(tied, [2 - selection.best().position()], "{selection}");
    }
}

#[test]
fn identical_candidates_tie_and_one_candidate_has_no_ties() {
    let data = estimates(&mut Draws::new("twins", 0), 50, &[1.0]).unwrap();
    assert_eq!(second_against_first(&by_mse(1).candidate(Column(0)).select(&data).unwrap()).p_value, 1.0);
    assert!(by_mse(1).select(&data).unwrap().tied_with_best().unwrap().is_empty());
}

#[test]
fn an_infinite_score_is_neither_compared_nor_tied() {
    let data = guesses(&mut Draws::new("infinite", 0), 100, &[0.1]).unwrap();
    let selection = ModelSelector::new(LogLoss).candidate(Column(0)).candidate(Constant).select(&data).unwrap();
    let comparison = selection.compare(&selection.ranking()[1], selection.best());
    assert!(matches!(comparison, Err(Error::Stats(StatsError::Infinite { .. }))));
    assert!(selection.tied_with_best().unwrap().is_empty());
    assert_eq!(selection.corrected_score().unwrap(), selection.best().validation_score());
}

#[test]
fn rows_of_another_ranking_are_refused() {
    let data = estimates(&mut Draws::new("other", 0), 50, &[1.0]).unwrap();
    let (one, other) = (by_mse(1).select(&data).unwrap(), by_mse(1).select(&data).unwrap());
    assert!(matches!(one.compare(one.best(), other.best()), Err(Error::Select(SelectError::NotRanked { .. }))));
}
