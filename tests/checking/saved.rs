//! Checks from a file alone.

use std::path::{Path, PathBuf};

use heldout::data::Task;
use heldout::error::CheckError;
use heldout::metric::*;
use heldout::model::FittedModel;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{csv, linear, rows, shift};
use crate::common::layouts::{Layout, Simulated};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn a_loaded_model_checks_as_the_saved_one_did_and_saves_the_same_again() {
    for layout in Layout::ALL {
        let (model, new) = (linear(&rows(layout, 400, 1, |_| ())), rows(layout, 300, 2, shift(0, 1.0)));
        let loaded = FittedModel::<Regression>::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(format!("{:?}", loaded.check_dataset(&new)), format!("{:?}", model.check_dataset(&new)));
        assert_eq!(loaded.to_bytes().unwrap(), model.to_bytes().unwrap());
    }
}

#[test]
fn the_file_holds_no_value_of_a_row_and_hardly_grows_with_them() {
    let data = rows(Layout::Rows, 200, 1, |_| ());
    let file = String::from_utf8(linear(&data).to_bytes().unwrap()).unwrap();
    let summary = file.split_once("\"reference\"").unwrap().1;
    assert!(data.x().iter().all(|value| !summary.contains(&value.to_string())));
    assert!(linear(&rows(Layout::Rows, 20_000, 1, |_| ())).to_bytes().unwrap().len() < file.len() * 5 / 4);
}

type AnyMetric<T> = Box<dyn Metric<T> + Send + Sync>;

fn assert_scores_after_loading<T: Task, L>(metric: AnyMetric<T>, data: &Dataset<T, L>)
where
    L: heldout::model::PredictedBy<T> + Serialize + DeserializeOwned,
    Tree: Model<T, Fitted: Send + Sync + 'static>,
{
    let (name, selector) = (metric.name(), ModelSelector::new(metric).candidate(Tree::new().max_depth(1)));
    let model = selector.select(data).unwrap().model().clone();
    let loaded = FittedModel::<T, L>::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let [before, after] = [model, loaded].map(|model| model.check_dataset(data).unwrap().decay().cloned());
    assert_eq!(before.expect(&name), after.expect(&name));
}

#[test]
fn built_in_metrics_come_back_with_their_settings() {
    let draws = Simulated::new(Layout::Rows, 150, 1, 1);
    let values = draws.regression(|row| 9.0 + draws.x[[row, 0]] + draws.noise[row]);
    let classes = draws.classification(|row| draws.x[[row, 0]] > draws.noise[row]);
    macro_rules! each {
        ($data:expr; $($metric:expr),+) => {$(assert_scores_after_loading(Box::new($metric), &$data);)+};
    }
    each!(values; MeanSquaredError, RootMeanSquaredError, MeanAbsoluteError, MeanAbsolutePercentageError, RSquared);
    each!(values; SymmetricMeanAbsolutePercentageError, MeanSquaredLogError, PoissonDeviance, GammaDeviance);
    each!(values; PinballLoss::new(0.9), HuberLoss::new(1.5), ExplainedVariance, MaxAbsoluteError, MedianAbsoluteError);
    each!(classes; Accuracy, MisclassificationRate, BalancedAccuracy, MatthewsCorrelation, CohensKappa::Quadratic);
    each!(classes; LogLoss, LogLoss::clipped(1e-7), BrierScore, TopKAccuracy::new(1), RocAuc::of(true));
    each!(classes; AveragePrecision::macro_average(), Precision::of(false).if_undefined(0.5), Jaccard::micro_average());
    each!(classes; FScore::of(true), FScore::weighted_average().beta(0.5).if_undefined(0.0), Specificity::of(true));
}

#[test]
fn any_other_metric_is_asked_for_by_name() {
    let draws = Simulated::new(Layout::Rows, 150, 1, 1);
    let data = draws.classification(|row| draws.x[[row, 0]] > draws.noise[row]);
    let cost = CostMatrix::new([false, true], array![[0.0, 1.0], [2.0, 0.0]]).unwrap().named("loss per loan");
    let selection = ModelSelector::new(cost.clone()).candidate(Logistic::new(0.01)).select(&data).unwrap();
    let loaded = FittedModel::<Classification, bool>::from_bytes(&selection.model().to_bytes().unwrap()).unwrap();
    for model in [loaded.clone(), loaded.clone().with_metric(Accuracy)] {
        let cause = model.check_dataset(&data).unwrap().has_decayed().unwrap_err().to_string();
        assert_eq!(cause, r#"the expected score is by "loss per loan"; give the model that metric with `with_metric`"#);
    }
    assert!(!loaded.with_metric(cost).check_dataset(&data).unwrap().has_decayed().unwrap());
}

#[test]
fn a_file_without_a_summary_says_so() {
    for name in ["model_v1/linear.model", "model_v2/linear.model"] {
        let model = FittedModel::<Regression>::load(sample(name)).unwrap();
        let error = model.check(&Array2::zeros((5, model.schema().columns().len()))).unwrap_err();
        assert!(matches!(error, heldout::Error::Check(CheckError::NoSummary)), "{error}");
    }
}

/// Sales are the size, plus 5 in York, plus or minus `noise`.
fn shops(year: usize, least_size: usize, noise: f64) -> Csv {
    csv("day,town,size,sales", 200, |row| {
        let (town, size) = (["York", "Hull"][row % 2], least_size + row / 4 % 10);
        let sales = (size + 5 * (1 - row % 2)) as f64 + if row % 4 < 2 { noise } else { -noise };
        format!("{year}-01-{:02},{town},{size},{sales}", 1 + row / 40)
    })
}

/// It is a linear model of `shops(2024, 0, 1.0)`, chosen by RMSE.
#[test]
fn the_sample_of_format_2_finds_drift_and_decay() {
    let model = FittedModel::<Regression>::load(sample("model_v2_reference/shops.model")).unwrap();
    let found = |new: Csv| model.check_source(&new).map(|one| (one.has_drifted(), one.has_decayed().unwrap())).unwrap();
    assert_eq!(found(shops(2025, 0, 1.0)), (false, false));
    assert_eq!(found(shops(2025, 4, 1.0)), (true, false));
    assert_eq!(found(shops(2025, 0, 2.0)), (false, true));
}
