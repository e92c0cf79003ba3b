//! Every built-in model on data and settings at the edge of what is allowed.

use heldout::data::Task;
use heldout::model::{
    ClassWeighted, Clip, GradientDescent, Objective, PolynomialTerms, Resampled, Thresholds, TopFeatures,
};
use heldout::ndarray::{Array2, Axis, array};
use heldout::prelude::*;
use heldout::split::Bootstrap;

use crate::common::{Draws, column, on_threads};

const ROWS: usize = 12;

fn of_either_task<T: Task>(selector: ModelSelector<'static, T>) -> ModelSelector<'static, T> {
    let steps = Pipeline::new().step(Impute::mean()).step(Clip::quantiles(0.1, 0.9)).step(Scale::robust());
    let steps = steps.step(PolynomialTerms::new(2)).step(TopFeatures::new(usize::MAX)).step(OneHot::new());
    (selector.candidate(Constant).candidate(steps.then(Knn::new(1))))
        .candidates(Knn::neighbors([0, 1, 3, usize::MAX]))
        .candidate(Knn::new(2).unscaled().distance_weighted())
        .candidates(Tree::depths([0, 2, usize::MAX]))
        .candidates(Tree::penalties([f64::NAN, 1e-300, f64::MAX]))
        .candidates(Tree::path())
        .candidate(Tree::new().min_leaf_size(usize::MAX))
}

/// These draw rows by their positions.
fn with_ensembles<T: Task>(selector: ModelSelector<'static, T>) -> ModelSelector<'static, T> {
    let bold = Boosting::new().rate(1.0).min_leaf_size(1).penalty(0.0);
    (selector.candidate(bold.clone()).candidates(bold.clone().random_thresholds().over_rounds([0, 1, 8, usize::MAX])))
        .candidate(
            bold.clone().rounds(2).penalty(f64::MAX).row_share(f64::MIN_POSITIVE).column_share(f64::MIN_POSITIVE),
        )
        .candidate(bold.clone().rounds(3).objective(Objective::Poisson).increasing("x0"))
        .candidate(bold.clone().rounds(3).objective(Objective::Pinball(1e-300)))
        .candidate(bold.rounds(1).min_leaf_size(usize::MAX).max_depth(0))
        .candidates(Forest::new().min_leaf_size(1).over_trees([0, 2, usize::MAX]))
        .candidate(Forest::new().trees(2).extremely_randomised().column_share(f64::MIN_POSITIVE))
        .candidate(Forest::new().trees(1).min_leaf_size(usize::MAX))
}

fn regressors() -> ModelSelector<'static, Regression> {
    let penalties = [f64::NAN, 0.0, 1e-300, 0.1, f64::MAX];
    of_either_task(ModelSelector::new(MeanAbsoluteError))
        .candidate(Linear::new())
        .candidate(Linear::new().without_intercept())
        .candidate(Linear::new().solver(GradientDescent::new()))
        .candidates(Polynomial::degrees([0, 2, usize::MAX]))
        .candidates(Ridge::penalties(penalties))
        .candidates(Ridge::path().unscaled())
        .candidates(Lasso::penalties(penalties))
        .candidates(ElasticNet::path(0.5))
}

fn classifiers() -> ModelSelector<'static, Classification> {
    of_either_task(ModelSelector::new(heldout::metric::BrierScore))
        .candidates(Logistic::penalties([f64::NAN, 0.0, 0.1, f64::MAX]))
        .candidate(Logistic::new(0.1).unscaled())
        .candidate(ClassWeighted::balanced(Tree::new().entropy()))
        .candidate(Resampled::up(Logistic::new(0.1)))
        .candidate(Resampled::down(Knn::new(1)).ratio(f64::MIN_POSITIVE))
        // The Brier score cannot rank several thresholds on one model.
        .candidates(Thresholds::of_model(Constant, 0).at([0.0]))
        .candidates(Thresholds::of_model(Knn::new(1), 0).at([f64::NAN]))
        .candidates(Thresholds::of_model(Tree::new(), 0).at([1.0]))
}

/// The failures of `selector` that are panics or predictions of NaN, under a scheme of each layout.
fn crashes<T: Task, L>(selector: &ModelSelector<'static, T>, data: &Dataset<T, L>) -> Vec<String> {
    let selections = [
        selector.clone().cross_validator(KFold::new(3)).select(data),
        selector.clone().cross_validator(LeaveOneOut).select(data),
        selector.clone().cross_validator(Bootstrap::new(2)).select(data),
        selector.clone().cross_validator(Holdout::rows(ROWS - 1)).select(data),
    ];
    let failures = selections.into_iter().flat_map(|selection| match selection {
        Ok(selection) => selection.failures().iter().map(|failure| format!("{failure:?}")).collect(),
        Err(error) => vec![error.to_string()],
    });
    failures.filter(|failure| failure.contains("panicked") || failure.contains("predicted NaN")).collect()
}

#[test]
fn no_model_panics_or_predicts_nan_on_degenerate_data() -> heldout::Result<()> {
    let plain = Draws::new(3).normal_matrix(ROWS, 2);
    let features = [
        ("no columns", Array2::zeros((ROWS, 0))),
        ("constant columns", Array2::ones((ROWS, 2))),
        ("wide", Draws::new(4).normal_matrix(ROWS, 2 * ROWS)),
        ("wide and constant", Array2::ones((ROWS, 2 * ROWS))),
        ("huge", &plain * 1e300),
        ("subnormal", &plain * 1e-320),
        ("plain", plain),
    ];
    let weights = [
        ("even", [1.0; ROWS]),
        ("mostly zero", std::array::from_fn(|row| f64::from(row % 4 == 0))),
        ("lopsided", std::array::from_fn(|row| if row % 2 == 0 { 1e300 } else { 1e-300 })),
    ];
    let (regressors, classifiers, mut found) =
        (with_ensembles(regressors()), with_ensembles(classifiers()), Vec::new());
    for ((shape, x), (weighting, weights)) in features.iter().flat_map(|x| weights.iter().map(move |w| (x, w))) {
        for distinct in [1, 3, ROWS] {
            let y = (0..ROWS).map(|row| row % distinct);
            let numbers = Dataset::regression(x, Vec::from_iter(y.clone().map(|y| y as f64)))?;
            let mut own = crashes(&regressors, &numbers.with_weights(&weights[..])?);
            own.extend(crashes(&classifiers, &Dataset::classification(x, y)?.with_weights(&weights[..])?));
            // Where squares overflow, a polynomial has no finite terms to predict from.
            own.retain(|crash| !(*shape == "huge" && crash.contains("Polynomial(") && !crash.contains("panicked")));
            found.extend(own.first().map(|crash| format!("{shape}, {weighting}, {distinct} targets: {crash}")));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
    Ok(())
}

/// Each ranked candidate's name and score, as listed, on folds that follow the rows' `numbers`.
fn scores<T: Task, L>(
    selector: ModelSelector<'static, T>,
    data: &Dataset<T, L>,
    numbers: &[usize],
) -> Vec<(String, f64)> {
    let folds = Predefined::new(numbers.iter().map(|number| number % 4).collect());
    let selection = selector.cross_validator(folds).select(data).unwrap();
    let mut rows = Vec::from_iter(selection.ranking());
    rows.sort_by_key(|row| row.position());
    rows.iter().map(|row| (row.name().to_owned(), row.validation_score())).collect()
}

#[test]
fn the_order_of_tied_rows_changes_only_rounding_and_the_threads_nothing() {
    let x = Draws::new(5).normal_matrix(60, 3).mapv(f64::round);
    let run = |order: &[usize]| {
        let (x, y) = (x.select(Axis(0), order), order.iter().map(|row| row * row % 7 % 3));
        let numbers = Dataset::regression(&x, Vec::from_iter(y.clone().map(|y| y as f64))).unwrap();
        let classes = Dataset::classification(x, y).unwrap();
        [scores(regressors(), &numbers, order), scores(classifiers(), &classes, order)].concat()
    };
    let (forward, backward) = (Vec::from_iter(0..60), Vec::from_iter((0..60).rev()));
    let (expected, found) = (on_threads(1, || run(&forward)), run(&backward));
    assert_eq!(expected, on_threads(3, || run(&forward)));
    assert_eq!(expected.len(), found.len());
    // Resampling draws rows by their positions.
    for ((name, expected), (_, found)) in
        expected.iter().zip(found).filter(|((name, _), _)| !name.contains("resampled"))
    {
        assert!((expected - found).abs() <= 1e-6 * expected, "{name}: {expected} became {found}");
    }
}

#[test]
fn endless_grids_are_refused() {
    let (data, halves) =
        (crate::conformance::classes(), || std::iter::successors(Some(1.0), |value| Some(value / 2.0)));
    let (selector, regressor) = (|| ModelSelector::new(Accuracy), || ModelSelector::new(MeanSquaredError));
    let classifiers = [
        selector().candidates(Knn::neighbors(1..)),
        selector().candidates(Tree::depths(1..)),
        selector().candidates(Boosting::new().over_rounds(1..)),
        selector().candidates(Forest::new().over_trees(1..)),
        selector().candidates(Tree::penalties(halves())),
        selector().candidates(Logistic::penalties(halves())),
        selector().candidates(Thresholds::of_model(Constant, 0).at(halves())),
    ];
    let regressors =
        [regressor().candidates(Polynomial::degrees(1..)), regressor().candidates(Ridge::penalties(halves()))];
    let refusals = classifiers.iter().map(|selector| selector.select(&data).unwrap_err());
    for refusal in
        refusals.chain(regressors.iter().map(|selector| selector.select(&crate::conformance::numbers()).unwrap_err()))
    {
        assert!(refusal.to_string().contains("the limit is 1000000"), "{refusal}");
    }
}

#[test]
fn the_mean_survives_huge_targets_and_weights() -> heldout::Result<()> {
    let data = Dataset::regression(column(&[0.0; 2]), vec![1e308, 1.5e308])?;
    for rows in [data.rows(), data.with_weights(vec![1e300; 2])?.rows()] {
        let predictions: Predictions<Regression> = Constant.fit(&rows)?.predict(&rows.inputs())?;
        approx::assert_relative_eq!(predictions.values()[0], 1.25e308);
    }
    Ok(())
}

#[test]
fn an_inner_split_without_weight_is_refused() -> heldout::Result<()> {
    let data = Dataset::classification(column(&[0.0; 4]), [0, 1, 0, 1])?.with_weights(vec![0.0, 0.0, 1.0, 1.0])?;
    let (weightless, _) = data.with_times(0..4)?.rows().inner_split(0.5)?;
    for refusal in [Constant.fit(&weightless).map(drop), Resampled::up(Tree::new()).fit(&weightless).map(drop)] {
        assert!(refusal.unwrap_err().to_string().starts_with("the weights add up to 0"));
    }
    Ok(())
}

#[test]
fn a_fitted_classifier_predicts_rows_of_a_dataset_with_fewer_classes() -> heldout::Result<()> {
    let (data, other) = (crate::conformance::classes(), Dataset::classification(array![[2.0, 0.0]], [0])?);
    let predictions = Logistic::new(0.1).fit(&data.rows())?.predict(&other.rows().inputs())?;
    assert_eq!((predictions.values(), predictions.probabilities().unwrap().dim()), (&[2][..], (1, 3)));
    Ok(())
}
