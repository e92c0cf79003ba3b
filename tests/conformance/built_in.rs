use heldout::conformance::{check_cross_validator, check_family, check_metric, check_model};
use heldout::metric::*;
use heldout::model::{
    ClassWeighted, Clip, GradientDescent, Objective, PolynomialTerms, Resampled, Threshold, Thresholds, TopFeatures,
    Unweighted,
};
use heldout::ndarray::array;
use heldout::prelude::*;
use heldout::split::{Bootstrap, HashHoldout, Ignoring};

use crate::conformance::{classes, numbers};

/// Runs `$check` on each subject, and reports every failure.
macro_rules! all_pass {
    ($check:ident on $data:expr => $($subject:expr),+ $(,)?) => {
        let failures = Vec::from_iter([$($check($subject, $data).err()),+].into_iter().flatten());
        assert!(failures.is_empty(), "{failures:#?}");
    };
}

#[test]
fn regression_models_conform() {
    all_pass!(check_model on &numbers() =>
        Constant, Linear::new(), Polynomial::new(2), Ridge::new(0.1), Lasso::new(0.1), Knn::new(3),
        Knn::new(3).distance_weighted(), Tree::new(), Unweighted(Tree::new()), Knn::new(3).unscaled(),
        Linear::new().without_intercept(), Ridge::new(0.1).unscaled(), ElasticNet::new(0.1, 0.5),
        Linear::new().solver(GradientDescent::new()), Polynomial::new(2).solver(GradientDescent::new()),
        Boosting::new(), Boosting::new().rounds(20).objective(Objective::Poisson).increasing("x0"), Forest::new(),
        Boosting::new().rounds(20).objective(Objective::Pinball(0.8)), Forest::new().extremely_randomised(),
    );
    all_pass!(check_family on &numbers() =>
        Polynomial::degrees(1..=3), Ridge::penalties([1.0, 0.1]), Lasso::penalties([0.3, 0.1, 0.01]),
        Knn::neighbors(1..=20), Tree::depths(1..=5), Tree::penalties([0.0, 0.01, 0.1]), vec![Constant],
        Ridge::path(), Lasso::path(), ElasticNet::path(0.5), ElasticNet::penalties([0.3, 0.01], 0.2), Tree::path(),
        Polynomial::degrees(1..=2).solver(GradientDescent::new()), Unweighted(Knn::neighbors(1..=3)),
        Boosting::new().over_rounds([1, 5, 20]), Forest::new().over_trees([1, 5, 20]),
    );
}

#[test]
fn classifiers_conform() {
    all_pass!(check_model on &classes() =>
        Constant, Logistic::new(0.1), Knn::new(4), Tree::new(), ClassWeighted::balanced(Logistic::new(0.1)),
        Resampled::up(Tree::new()), Resampled::down(Knn::new(3)), Threshold::new(Logistic::new(0.1), 0, 0.2),
        Logistic::new(0.0), Logistic::new(0.1).unscaled(), Tree::new().entropy().min_leaf_size(3),
        Boosting::new(), Boosting::new().rounds(20).random_thresholds(), Forest::new(),
    );
    all_pass!(check_family on &classes() =>
        Logistic::penalties([1.0, 0.1, 0.01]), Knn::neighbors(1..=6), Tree::depths(1..=5),
        ClassWeighted::new(Tree::depths(1..=3), [(1, 4.0)]), Thresholds::of_family(Tree::depths(1..=3), 2),
        Logistic::path(), Tree::path().entropy(), Knn::neighbors(1..=6).distance_weighted(),
        Resampled::up(Tree::depths(1..=3)), Thresholds::of_model(Logistic::new(0.1), 1),
        Boosting::new().over_rounds([1, 5, 20]), Forest::new().extremely_randomised().over_trees([1, 5, 20]),
    );
}

#[test]
fn pipelines_conform() {
    let steps = Pipeline::new().step(Clip::quantiles(0.05, 0.95)).step(Scale::robust());
    let steps = steps.step(PolynomialTerms::new(2)).step(TopFeatures::new(4));
    check_family(steps.then(Tree::depths(1..=3)), &numbers()).unwrap();
    let steps = Pipeline::new().step(Clip::between(-1.0, 1.0)).step(Scale::range()).step(Scale::standard());
    check_family(steps.then(Logistic::path()), &classes()).unwrap();
    let (penguins, _) = Csv::open(crate::common::data_file("penguins.csv")).unwrap().classification("species").unwrap();
    check_model(Pipeline::new().step(Impute::mean()).step(OneHot::new()).then(Tree::new()), &penguins).unwrap();
    all_pass!(check_model on &penguins => Tree::new(), Boosting::new().rounds(10), Forest::new().trees(10));
}

#[test]
fn metrics_conform() {
    all_pass!(check_metric on &numbers() =>
        MeanSquaredError, RootMeanSquaredError, MeanAbsoluteError, RSquared, ExplainedVariance, MaxAbsoluteError,
        MedianAbsoluteError, MeanAbsolutePercentageError, SymmetricMeanAbsolutePercentageError, MeanSquaredLogError,
        PoissonDeviance, GammaDeviance, HuberLoss::new(1.0), PinballLoss::new(0.9),
        RowMetric::loss("shortfall", |row: Outcome<Regression>| (row.truth - row.predicted).max(0.0)),
        RowMetric::gain("sold", |row: Outcome<Regression>| row.truth.min(row.predicted)),
    );
    let cost = CostMatrix::new([0, 1, 2], array![[0.0, 1.0, 2.0], [3.0, 0.0, 1.0], [9.0, 1.0, 0.0]]).unwrap();
    all_pass!(check_metric on &classes() =>
        Accuracy, MisclassificationRate, BalancedAccuracy, CohensKappa::Plain, MatthewsCorrelation, cost, LogLoss, BrierScore,
        TopKAccuracy::new(2), Precision::of(1), Recall::macro_average(), FScore::weighted_average(), Specificity::of(0),
        NegativePredictiveValue::of(0), FalsePositiveRate::of(2), FalseNegativeRate::micro_average(), Jaccard::of(1),
        RocAuc::of(1), RocAuc::macro_average(), AveragePrecision::of(1),
        Constrained::new(Recall::of(1), Precision::of(1), 0.3), CohensKappa::Linear, CohensKappa::Quadratic,
        LogLoss::clipped(0.01), FScore::of(1).beta(2.0), Precision::of(1).if_undefined(0.0),
        RocAuc::weighted_average(), AveragePrecision::macro_average(),
    );
}

#[test]
fn cross_validators_conform() {
    let rows = classes().structure().clone();
    all_pass!(check_cross_validator on &rows =>
        KFold::new(5), KFold::new(3).repeats(2), LeaveOneOut, Holdout::fraction(0.2), Bootstrap::new(5),
        Predefined::new((0..90).map(|row| row / 30).collect()), Ignoring::groups(KFold::new(3)),
        Holdout::fraction(0.2).repeats(4), Holdout::rows(10), HashHoldout::new(0.3, 0..90),
        Ignoring::times(KFold::new(3)), Ignoring::classes(Bootstrap::new(3)),
    );
    check_cross_validator(LeaveOneGroupOut, &rows.clone().with_groups((0..90).map(|row| row / 10)).unwrap()).unwrap();
    all_pass!(check_cross_validator on &rows.clone().with_times(0..90).unwrap() =>
        TimeWindows::expanding(4), TimeWindows::sliding(3, 20).gap(2), TimeWindows::expanding(3).horizon(5),
        Holdout::since(70).gap(3),
    );
}
