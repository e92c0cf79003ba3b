//! What holds for every metric.

use std::collections::HashSet;

use heldout::data::Task;
use heldout::metric::*;
use heldout::ndarray::{Array1, Array2, Axis};
use heldout::prelude::{Classification, Regression};
use proptest::prelude::*;

use crate::common::{Draws, on_threads, seeded};
use crate::metrics::catalogue::{assert_all_close, assert_close, classification_metrics, regression_metrics};

const CLASSES: usize = 3;

/// Rows for both tasks, with whole weights from 0 to 3.
struct Sample {
    amounts: Array1<f64>,
    estimates: Array1<f64>,
    labels: Array1<usize>,
    probabilities: Array2<f64>,
    weights: Array1<f64>,
}

impl Sample {
    fn new(seed: u64, rows: usize) -> Self {
        let mut draws = Draws::new(seed);
        let amounts = Array1::from_shape_simple_fn(rows, || draws.normal().exp());
        let odds = Array2::from_shape_simple_fn((rows, CLASSES), || 1.0 + draws.below(9) as f64);
        Self {
            estimates: amounts.mapv(|amount| amount * (0.5 + draws.uniform())),
            amounts,
            labels: Array1::from_shape_simple_fn(rows, || draws.below(CLASSES)),
            probabilities: &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1)),
            weights: Array1::from_shape_simple_fn(rows, || draws.below(4) as f64),
        }
    }

    fn pick(&self, rows: impl Iterator<Item = usize>) -> Self {
        let rows: Vec<usize> = rows.collect();
        Self {
            amounts: self.amounts.select(Axis(0), &rows),
            estimates: self.estimates.select(Axis(0), &rows),
            labels: self.labels.select(Axis(0), &rows),
            probabilities: self.probabilities.select(Axis(0), &rows),
            weights: self.weights.select(Axis(0), &rows),
        }
    }

    fn weigh<'a, T: Task, L>(&'a self, truth: Truth<'a, T, L>) -> Truth<'a, T, L> {
        if self.weights.is_empty() { truth } else { truth.with_weights(&self.weights).unwrap() }
    }

    fn values(&self) -> Outcomes<'_, Regression> {
        self.weigh(Truth::values(&self.amounts)).predicted(&self.estimates).unwrap()
    }

    fn classes(&self) -> Outcomes<'_, Classification> {
        let truth = Truth::labels(self.labels.iter().copied()).with_classes(0..CLASSES).unwrap();
        self.weigh(truth).probabilities(&self.probabilities).unwrap()
    }

    fn scores(&self) -> Vec<f64> {
        let (values, classes) = (self.values(), self.classes());
        let of_values = regression_metrics().into_iter().map(|metric| metric.score(&values));
        let of_classes = classification_metrics(CLASSES).into_iter().map(|metric| metric.score(&classes));
        of_values.chain(of_classes).map(Result::unwrap).collect()
    }

    fn repeated_by_weight(&self) -> Self {
        let rows = self.weights.iter().enumerate().flat_map(|(row, &weight)| std::iter::repeat_n(row, weight as usize));
        Self { weights: Array1::zeros(0), ..self.pick(rows) }
    }
}

fn check_merging<T: Task>(metric: &dyn Metric<T>, [whole, first, second]: &[Outcomes<'_, T>; 3]) {
    if let Pooling::Tallies(sums) = metric.pooling() {
        let mut total = sums.tally(first).unwrap();
        sums.merge(&mut total, &sums.tally(second).unwrap());
        assert_close(sums.finish(&total, whole.classes()).unwrap(), metric.score(whole).unwrap(), &metric.name());
    }
}

fn check_form<T: Task>(metric: &dyn Metric<T>, outcomes: &Outcomes<'_, T>) {
    let mean = |values: Vec<Option<f64>>| {
        let counted = || values.iter().zip(outcomes.weights().unwrap()).filter_map(|(value, w)| Some(((*value)?, w)));
        counted().map(|(value, w)| value * w).sum::<f64>() / counted().map(|(_, w)| w).sum::<f64>()
    };
    let share = |trials: Vec<Option<bool>>| mean(trials.iter().map(|trial| trial.map(f64::from)).collect());
    let score = metric.score(outcomes).unwrap();
    assert!(metric.range().contains(&score), "{}", metric.name());
    let rebuilt = match metric.sampling_form(outcomes) {
        SamplingForm::Proportion(trials) => share(trials),
        SamplingForm::F1(trials) => 2.0 / (1.0 + 1.0 / share(trials)),
        SamplingForm::MeanLoss(scale) => {
            scale(mean(metric.row_losses(outcomes).unwrap().into_iter().map(Some).collect()))
        }
        SamplingForm::RocAuc { .. } | SamplingForm::Other | SamplingForm::OverClass { .. } => return,
    };
    assert_close(rebuilt, score, &metric.name());
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_whole_weight_counts_as_that_many_copies(seed: u64, rows in 50..700_usize) {
        let sample = Sample::new(seed, rows);
        assert_all_close(&sample.scores(), &sample.repeated_by_weight().scores(), "scores");
    }

    #[test]
    fn only_the_ratios_of_weights_matter(seed: u64, scale in prop::sample::select(vec![1e-200, 0.1, 1e200])) {
        let sample = Sample::new(seed, 100);
        let expected = sample.scores();
        assert_all_close(&Sample { weights: &sample.weights * scale, ..sample }.scores(), &expected, "scores");
    }

    #[test]
    fn merged_tallies_score_as_the_joined_rows_do(seed: u64, cut in 20..580_usize) {
        let whole = Sample::new(seed, 600);
        let parts = [&whole, &whole.pick(0..cut), &whole.pick(cut..600)];
        regression_metrics().iter().for_each(|metric| check_merging(&**metric, &parts.map(Sample::values)));
        classification_metrics(CLASSES).iter().for_each(|metric| check_merging(&**metric, &parts.map(Sample::classes)));
    }

    #[test]
    fn each_sampling_form_gives_the_score_back(seed: u64) {
        let sample = Sample::new(seed, 100);
        regression_metrics().iter().for_each(|metric| check_form(&**metric, &sample.values()));
        classification_metrics(CLASSES).iter().for_each(|metric| check_form(&**metric, &sample.classes()));
    }
}

#[test]
fn many_copies_score_as_one_does_with_the_same_bits_on_any_thread_count() {
    let sample = Sample::new(1, 501);
    let copies = sample.pick((0..501).cycle().take(501 * 280));
    let scores = on_threads(1, || copies.scores());
    assert_eq!(scores, on_threads(3, || copies.scores()));
    assert_all_close(&scores, &sample.scores(), "scores");
}

#[test]
fn metrics_that_differ_have_different_names() {
    let names: Vec<String> = classification_metrics(CLASSES).iter().map(|metric| metric.name()).collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    assert_ne!(Recall::of(1).name(), Recall::of(1).if_undefined(0.0).name());
    assert_ne!(HuberLoss::new(1.0).name(), HuberLoss::new(2.0).name());
}

#[test]
fn any_layout_and_f32_score_alike() -> heldout::Result<()> {
    let table = heldout::ndarray::array![[1.0_f32, 2.0], [5.0, 2.0]];
    let wide = table.mapv(f64::from);
    assert_eq!(MeanAbsoluteError.score(&Truth::values(table.column(0)).predicted(wide.column(1))?)?, 2.0);
    assert_eq!(Accuracy.score(&Truth::labels([1, 0]).scores(wide.t())?)?, 1.0);
    Ok(())
}
