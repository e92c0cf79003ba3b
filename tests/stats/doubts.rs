//! Intervals where the test rows alone would mislead, and the lead over the baseline.

use approx::assert_relative_eq;
use heldout::metric::{AveragePrecision, Truth};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::stats::Doubt;

use crate::common::{column, on_threads};
use crate::stats::scenes::*;

fn by_mse() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidate(Column(0))
}

fn gaussian(rows: usize) -> Vec<f64> {
    let mut draws = Draws::new("gaussian", rows);
    (0..rows).map(|_| draws.normal()).collect()
}

/// One loss of 10,000 among n rows gives their mean a standard error of 10,000 / n, and that of 100 rows √(n / 100) times more.
#[test]
fn a_large_loss_in_validation_widens_the_test_interval_and_is_named() {
    for rows in [400, 40_000] {
        let mut errors = gaussian(rows);
        let calm = report_on(by_mse(), with_errors(&errors), with_errors(&gaussian(100)));
        assert_eq!((calm.interval_doubt(), calm.selection().interval_doubt()), (None, None));
        errors[7] = 100.0;
        let report = report_on(by_mse(), with_errors(&errors), with_errors(&gaussian(100)));
        let interval = report.interval().unwrap();
        assert_eq!(interval.start(), calm.interval().unwrap().start());
        assert!(interval.end() - report.score() > 1.645 * 1e4 / (100.0 * rows as f64).sqrt(), "{interval:?}");
        assert_eq!([report.interval_doubt(), report.selection().interval_doubt()], [Some(Doubt::HeavyTail); 2]);
        assert!(report.to_string().contains("The interval for MSE is unreliable: a few rows carry the loss"));
    }
}

/// One group of 50 rows and 25 of 2 are worth 100² / (50² + 25 × 2²) of equal size.
#[test]
fn unequal_groups_count_for_less() {
    let groups = (0..100).map(|row| if row < 50 { 0 } else { row / 2 });
    let report =
        report_on(by_mse(), with_errors(&gaussian(400)), with_errors(&gaussian(100)).with_groups(groups).unwrap());
    assert!(
        matches!(report.interval_doubt(), Some(Doubt::FewGroups { effective }) if (effective - 50.0 / 13.0).abs() < 1e-12)
    );
}

#[test]
fn a_panel_gets_the_same_figures_on_any_number_of_threads_and_in_any_row_order() {
    let (shared, own) = (gaussian(40), gaussian(2000));
    let figures = |order: fn(usize) -> usize| {
        let cells = Vec::from_iter((0..2000).map(order));
        let data = with_errors(&Vec::from_iter(cells.iter().map(|&cell| shared[cell / 50] + own[cell])));
        let data = data.with_groups(cells.iter().map(|cell| cell / 50)).unwrap();
        let (selection, test) =
            by_mse().run(data.with_times(cells.iter().map(|&cell| cell as i64 % 50)).unwrap()).unwrap();
        let report = test.evaluate(&selection).unwrap();
        [selection.interval(), report.interval(), report.lead_over_baseline()].map(|ends| ends.unwrap().into_inner())
    };
    let by_group = on_threads(1, || figures(|row| row));
    assert_eq!(by_group, on_threads(8, || figures(|row| row)));
    for (a, b) in by_group.into_iter().zip(figures(|row| row % 40 * 50 + row / 40)) {
        assert_relative_eq!(a.1 - a.0, b.1 - b.0, max_relative = 0.1);
    }
}

/// The paired t interval: the differences 3, 0, 8, -1 and 15 have a mean of 5 and a standard error of √8.7.
#[test]
fn the_lead_over_the_baseline_is_paired() {
    let test = with_losses(&[&[1.0, 4.0, 1.0, 5.0, 1.0], &[4.0, 4.0, 9.0, 4.0, 16.0]]);
    let report = report_on(by_mse().baseline(Column(1)), with_losses(&[&[1.0; 5], &[2.0; 5]]), test);
    let (low, high) = report.lead_over_baseline().unwrap().into_inner();
    let margin = 2.776445 * 8.7_f64.sqrt();
    assert_relative_eq!([low, high][..], [5.0 - margin, 5.0 + margin], max_relative = 1e-6);
    assert!(report.to_string().contains("It does not clearly beat the baseline"), "{report}");
}

/// Its scores are the first column, on a scale that differs much from fold to fold.
struct Unsteady;

struct Scaled(f64);

impl Model<Classification> for Unsteady {
    type Fitted = Scaled;

    fn describe(&self) -> Description {
        Description::new("Unsteady")
    }

    fn fit(&self, rows: &Rows<Classification>) -> heldout::Result<Scaled> {
        Ok(Scaled((rows.ids().iter().sum::<usize>() as f64).powi(10)))
    }
}

impl Predictor<Classification> for Scaled {
    fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Classification>> {
        let x = inputs.x()?;
        Ok(Predictions::from_scores(Array2::from_shape_fn((x.nrows(), 2), |(row, class)| {
            x[[row, 0]] * self.0 * class as f64
        })))
    }
}

#[test]
fn average_precision_pools_small_folds_and_averages_large_ones() {
    let metric = AveragePrecision::of(true);
    for (rows, is_pooled) in [(500, true), (5000, false)] {
        let (mut draws, labels) = (Draws::new("pooling", 0), Vec::from_iter((0..rows).map(|row| row % 10 == 0)));
        let x = Vec::from_iter(labels.iter().map(|&is| (draws.uniform() + 0.3 * f64::from(is)) / 1.3));
        let data = Dataset::classification(column(&x), labels.clone()).unwrap();
        let score = |rows: std::ops::Range<usize>| {
            metric.score(&Truth::labels(labels[rows.clone()].to_vec()).scores_of(true, &x[rows]).unwrap()).unwrap()
        };
        let averaged = (0..5).map(|fold| score(fold * rows / 5..(fold + 1) * rows / 5)).sum::<f64>() / 5.0;
        let selector = ModelSelector::new(metric.clone()).cross_validator(InOrder(5));
        let found = selector.clone().candidate(Column(0)).select(&data).unwrap().best().validation_score();
        assert_relative_eq!(found, if is_pooled { score(0..rows) } else { averaged }, max_relative = 1e-12);
        let unsteady = selector.candidate(Unsteady).select(&data).unwrap().best().validation_score();
        assert_relative_eq!(unsteady, found, epsilon = 0.04);
    }
}

#[test]
fn folds_with_unlike_shares_of_positives_are_not_pooled() {
    // The five folds have 5, 10 ... 25 positives in 100 rows. A constant's average precision on each is that share.
    let data =
        Dataset::classification(column(&[0.0; 500]), (0..500).map(|row| row % 100 < 5 + 5 * (row / 100))).unwrap();
    let selector = ModelSelector::new(AveragePrecision::of(true)).cross_validator(InOrder(5)).candidate(Constant);
    assert_relative_eq!(selector.select(&data).unwrap().best().validation_score(), 0.15, max_relative = 1e-12);
}

#[test]
fn only_the_validated_groups_count() {
    let data = with_errors(&gaussian(400)).with_groups((0..400).map(|row| row / 40)).unwrap();
    let doubt = by_mse().cross_validator(Holdout::fraction(0.2)).select(&data).unwrap().interval_doubt();
    assert_eq!(doubt, Some(Doubt::FewGroups { effective: 2.0 }));
}

#[test]
fn a_steady_lead_on_two_rows_is_not_clear() {
    let [development, test] = [10, 2].map(|rows| with_losses(&[&vec![1.0; rows], &vec![4.0; rows]]));
    assert!(report_on(by_mse().baseline(Column(1)), development, test).lead_over_baseline().unwrap().contains(&0.0));
}
