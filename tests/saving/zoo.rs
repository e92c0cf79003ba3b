//! One small fitted model of each kind, and the means to edit a saved one.

use std::fmt::Debug;

use heldout::data::Task;
use heldout::model::{
    ClassWeighted, Clip, FittedModel, GradientDescent, Objective, Ordinal, Pairs, PolynomialTerms, TargetEncoding,
    Threshold, Thresholds, TopFeatures,
};
use heldout::prelude::*;
use serde_json::Value;

use crate::common::data_file;

pub type Regressor = FittedModel<'static, Regression>;
pub type Classifier = FittedModel<'static, Classification, String>;

fn sample(step: usize) -> Csv {
    let text = std::fs::read_to_string(data_file("penguins.csv")).unwrap();
    let lines: Vec<&str> = text.lines().take(1).chain(text.lines().skip(4).step_by(step)).collect();
    Csv::from_reader(lines.join("\n").as_bytes()).unwrap().skip_unlabelled()
}

/// Every `step`-th penguin. The features have text and gaps.
pub fn penguins(step: usize) -> Csv {
    sample(step).keep(["island", "bill_length_mm", "flipper_length_mm", "sex"])
}

pub fn masses() -> Dataset<Regression> {
    penguins(8).regression("body_mass_g").unwrap().0
}

pub fn species() -> Dataset<Classification, String> {
    penguins(8).classification("species").unwrap().0
}

pub fn by_error() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(3))
}

pub fn by_accuracy() -> ModelSelector<'static, Classification> {
    ModelSelector::new(Accuracy).cross_validator(KFold::new(3))
}

pub fn winner<T: Task, L>(selector: ModelSelector<'static, T>, data: &Dataset<T, L>) -> FittedModel<'static, T, L> {
    selector.select(data).unwrap().model().clone()
}

fn every_step<T: Task>() -> Pipeline<T> {
    Pipeline::new()
        .step(Clip::between(35.0, f64::INFINITY))
        .step_on(["flipper_length_mm", "bill_length_mm"], Scale::robust())
        .step_on(["island"], OneHot::new().max_levels(2).drop_first())
        .step(Impute::mean().with_indicators())
        .step(TopFeatures::new(3))
        .step(PolynomialTerms::new(2))
}

fn boosting() -> Boosting {
    Boosting::new().rate(0.5).max_leaves(4)
}

fn encodings<T: Task>() -> Pipeline<T> {
    let ordered = Pipeline::new().step_on(["sex"], Ordinal::new(["female", "male"]));
    ordered.step(Pairs::differences()).step(TargetEncoding).step(Pairs::ratios())
}

pub fn regressors() -> Vec<(&'static str, Regressor)> {
    let weighted =
        masses().with_weights(Vec::from_iter((0..masses().len()).map(|row| (row % 4) as f64 / 3.0))).unwrap();
    let descent = Linear::new().solver(GradientDescent::new().tolerance(1e-3));
    let two_columns = Pipeline::new().step(TopFeatures::new(2)).step(Impute::median());
    let (numbers, _) = sample(8).keep(["bill_length_mm", "flipper_length_mm"]).regression("year").unwrap();
    let selectors = [
        ("mean", by_error().candidate(Constant)),
        ("linear", by_error().candidate(Linear::new())),
        ("descent", by_error().candidate(two_columns.then(descent))),
        ("lasso", by_error().candidates(Lasso::path())),
        ("regression_tree", by_error().candidates(Tree::path())),
        ("boosted_counts", by_error().candidates(boosting().objective(Objective::Poisson).over_rounds([2, 3]))),
        ("regression_forest", by_error().candidates(Forest::new().over_trees([2, 3]))),
        ("log_target", by_error().candidate(heldout::model::LogTarget::new(Ridge::new(0.1)).shift(1.0))),
        ("pipeline", by_error().candidate(every_step().then(Ridge::new(0.1)))),
        ("encodings", by_error().candidate(encodings().then(Ridge::new(0.1)))),
        ("blend", by_error().candidate(Ridge::new(0.3)).candidate(Tree::new().max_depth(2)).blend()),
        ("nested", by_error().candidate(by_error().candidates(ElasticNet::penalties([1.0, 0.1], 0.5)))),
    ];
    let ranges = by_error().candidate(Constant).select(&masses()).unwrap().with_coverage(0.8).unwrap();
    let others = [
        ("polynomial", winner(by_error().candidates(Polynomial::degrees(2..=4)), &numbers)),
        ("ranges", ranges.model().clone()),
        ("weighted_knn", winner(by_error().candidate(Knn::new(4).distance_weighted()), &weighted)),
    ];
    selectors.into_iter().map(|(name, selector)| (name, winner(selector, &masses()))).chain(others).collect()
}

pub fn classifiers() -> Vec<(&'static str, Classifier)> {
    let by_log_loss = ModelSelector::new(LogLoss).cross_validator(KFold::new(3));
    let layered = Threshold::new(every_step().then(ClassWeighted::balanced(Logistic::new(0.1))), "Gentoo", 0.2);
    let selectors = [
        ("commonest", by_accuracy().candidate(Constant)),
        ("logistic", by_accuracy().candidates(Logistic::penalties([0.1, 0.01]))),
        ("tree", by_accuracy().candidates(Tree::depths(2..=6))),
        ("boosting", by_accuracy().candidates(boosting().over_rounds([2, 4]))),
        ("forest", by_accuracy().candidate(Forest::new().trees(3).min_leaf_size(3))),
        ("knn", by_accuracy().candidates(Knn::neighbors([3, 5]).unscaled())),
        ("threshold", by_accuracy().candidates(Thresholds::of_model(Logistic::new(1.0), "Chinstrap").at([0.25]))),
        ("encoded_classes", by_accuracy().candidate(encodings().then(Logistic::new(1.0)))),
        ("blended_classes", by_log_loss.candidate(Constant).candidate(Tree::new().max_depth(2)).blend()),
        ("layered", by_accuracy().candidate(layered)),
    ];
    let plain = by_accuracy().candidate(Logistic::new(10.0)).select(&species()).unwrap();
    let finished = plain.calibrated().unwrap().with_threshold("Gentoo", Accuracy).unwrap().with_coverage(0.9).unwrap();
    let winners = selectors.into_iter().map(|(name, selector)| (name, winner(selector, &species())));
    winners.chain([("finished", finished.model().clone())]).collect()
}

/// The JSON on the last line of a saved model.
pub fn payload(file: &[u8]) -> Value {
    serde_json::from_str(&str::from_utf8(file).unwrap().lines().nth(2).unwrap()[17..]).unwrap()
}

/// A file with right checksums, built as the guide describes it.
pub fn sealed(format: u64, payload: &Value) -> Vec<u8> {
    let line = |json: String| format!("{:016x} {json}\n", xxhash_rust::xxh3::xxh3_64(json.as_bytes()));
    format!("heldout model\n{}{}", line(format!("{{\"format\":{format}}}")), line(payload.to_string())).into_bytes()
}

pub fn message(result: heldout::Result<impl Debug>) -> String {
    result.unwrap_err().to_string()
}
