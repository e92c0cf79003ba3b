//! Each column's contribution to one prediction.

mod shapley;

use approx::assert_relative_eq;
use heldout::Result;
use heldout::data::Task;
use heldout::model::{
    ClassWeighted, ContributionScale, Contributions, FittedModel, FnModel, LogTarget, Objective, PolynomialTerms,
    Threshold,
};
use heldout::ndarray::{Array2, Axis, array, s};
use heldout::prelude::*;

use crate::common::{Draws, column, data_file, on_threads};

fn regressor(
    model: impl Model<Regression, Fitted: Send + Sync> + Send + Sync + 'static,
    data: &Dataset<Regression>,
) -> FittedModel<'static, Regression> {
    winner(ModelSelector::new(MeanSquaredError).candidate(model), data)
}

fn classifier<L>(
    model: impl Model<Classification, Fitted: Send + Sync> + Send + Sync + 'static,
    data: &Dataset<Classification, L>,
) -> FittedModel<'static, Classification, L> {
    winner(ModelSelector::new(Accuracy).candidate(model), data)
}

fn winner<T: Task, L>(selector: ModelSelector<'static, T>, data: &Dataset<T, L>) -> FittedModel<'static, T, L> {
    selector.cross_validator(KFold::new(2)).select(data).unwrap().model().clone()
}

fn amount(all: &Contributions, column: &str) -> f64 {
    all.columns.iter().find(|(name, _)| name == column).unwrap().1
}

fn names(all: &Contributions) -> Vec<&str> {
    let mut names = Vec::from_iter(all.columns.iter().map(|(name, _)| name.as_str()));
    names.sort_unstable();
    names
}

/// It has gaps and categories, and here weights too.
fn penguins() -> Csv {
    let csv = Csv::open(data_file("penguins.csv")).unwrap().skip_unlabelled();
    csv.keep(["island", "bill_length_mm", "sex"]).weights("year")
}

/// Some rows of the data, and one with a gap and an unseen level.
fn rows_of<T: Task, L>(data: &Dataset<T, L>) -> Array2<f64> {
    let mut x = data.x().slice(s![..;23, ..]).to_owned();
    x.push_row(array![3.0, f64::NAN, 0.0].view()).unwrap();
    x
}

#[test]
fn a_linear_model_credits_each_slope_from_the_weighted_mean() -> Result<()> {
    let x = array![[0.0, 1e9], [1.0, 1e9], [2.0, 1e9 + 4.0], [5.0, 1e9 + 2.0], [1.0, 1e9 + 1.0], [1.0, 1e9 + 3.0]];
    let y = x.map_axis(Axis(1), |row| 7.0 + 3.0 * row[0] - 2.0 * (row[1] - 1e9));
    let data = Dataset::regression(x, y)?.with_weights(vec![3.0, 1.0, 1.0, 1.0, 1.0, 1.0])?;
    // The means are 10/8 and 1e9 + 10/8.
    let found = &regressor(Linear::new(), &data).contributions(&array![[2.0, 1e9 + 5.0]])?[0];
    assert_relative_eq!(
        [found.base, amount(found, "x0"), amount(found, "x1")][..],
        [8.25, 2.25, -7.5][..],
        max_relative = 1e-9
    );
    assert_eq!(
        found.to_string(),
        "       prediction\nbase        8.250\n  x1       -7.500\n  x0       +2.250\ntotal       3.000"
    );
    Ok(())
}

#[test]
fn over_the_training_rows_a_linear_models_contributions_average_zero() -> Result<()> {
    let mut draws = Draws::new(1);
    let (penguins, _) = Csv::open(data_file("penguins.csv"))?.skip_unlabelled().regression("body_mass_g")?;
    let tables = [(200, 3), (20, 50), (200, 1)].map(|(rows, columns)| {
        let x = draws.normal_matrix(rows, columns).exp();
        Dataset::regression(x.clone(), x.column(0).mapv(|x| x + draws.normal())).unwrap()
    });
    for data in tables.iter().chain([&penguins]) {
        let by = || ModelSelector::new(MeanSquaredError);
        let mut selectors = vec![
            by().candidates(Ridge::path()),
            by().candidates(Ridge::penalties([0.1, 1.0])).cross_validator(LeaveOneOut),
            by().candidates(Lasso::penalties([0.1, 0.05])),
            by().candidate(Linear::new()),
        ];
        selectors.extend((data.x().ncols() == 1).then(|| by().candidates(Polynomial::degrees(3..=4))));
        for selector in selectors {
            let model = selector.select(data)?.model().clone();
            let (all, mean) = (model.contributions(data.x())?, data.y().mean().unwrap());
            assert_relative_eq!(all[0].base, mean, max_relative = 1e-9);
            for column in names(&all[0]) {
                assert!(all.iter().map(|one| amount(one, column)).sum::<f64>().abs() < 1e-7 * mean, "{model:?}");
            }
            let totals = Vec::from_iter(all.iter().map(Contributions::total));
            assert_relative_eq!(totals[..], model.predict(data.x())?.to_vec()[..], epsilon = 1e-9 * mean);
        }
    }
    Ok(())
}

#[test]
fn contributions_add_up_to_a_value_or_its_logarithm() -> Result<()> {
    use ContributionScale::{Logarithm, Value};
    let (data, _) = penguins().regression("body_mass_g")?;
    let steps = Pipeline::new().step(Impute::mean().with_indicators()).step(Scale::standard()).step(OneHot::new());
    let nested = ModelSelector::new(MeanSquaredError).candidates(Tree::depths(2..=4));
    let models = [
        (regressor(Constant, &data), Value),
        (regressor(steps.then(Ridge::new(0.1)), &data), Value),
        (regressor(Linear::new().without_intercept(), &data), Value),
        (regressor(Tree::new(), &data), Value),
        (regressor(nested, &data), Value),
        (regressor(Forest::new().trees(5), &data), Value),
        (
            winner(
                ModelSelector::new(MeanSquaredError).candidates(Boosting::new().rate(1.0).over_rounds([2, 60])),
                &data,
            ),
            Value,
        ),
        (regressor(Boosting::new().rounds(9).objective(Objective::Poisson), &data), Logarithm),
        (regressor(LogTarget::new(steps.then(Forest::new().trees(3))), &data), Logarithm),
    ];
    for (model, scale) in models {
        let x = rows_of(&data);
        let all = model.contributions(&x)?;
        for (found, predicted) in all.iter().zip(model.predict(&x)?) {
            assert_eq!(
                (found.scale, &found.class, names(found)),
                (scale, &None, vec!["bill_length_mm", "island", "sex"])
            );
            assert_relative_eq!(
                found.total(),
                if scale == Value { predicted } else { predicted.ln() },
                max_relative = 1e-10
            );
        }
        assert_eq!(on_threads(8, || model.contributions(&x))?, all);
        assert_eq!(model.contributions(x.slice(s![2..3, ..]))?[0], all[2]);
        #[cfg(feature = "serde")]
        for (loaded, own) in
            FittedModel::<Regression>::from_bytes(&model.to_bytes()?)?.contributions(&x)?.iter().zip(&all)
        {
            assert_relative_eq!(amount(loaded, "island"), amount(own, "island"), max_relative = 1e-10);
        }
    }
    Ok(())
}

#[test]
fn contributions_add_up_to_each_classs_probability_or_margin() -> Result<()> {
    let sexes = Csv::open(data_file("penguins.csv"))?.skip_unlabelled().keep(["island", "bill_length_mm", "species"]);
    for (data, _) in [penguins().classification("species")?, sexes.classification("sex")?] {
        let first = data.classes()[0].clone();
        let models = [
            classifier(Constant, &data),
            classifier(Threshold::new(ClassWeighted::balanced(Logistic::new(0.01)), first, 0.1), &data),
            classifier(Tree::new().max_depth(4), &data),
            classifier(Forest::new().trees(5), &data),
            classifier(Boosting::new().rounds(9), &data),
        ];
        for model in models {
            let x = rows_of(&data);
            let by_class = data.classes().iter().map(|class| model.contributions_to(class, &x));
            let by_class = by_class.collect::<Result<Vec<_>>>()?;
            let (predicted, probabilities) = (model.predict(&x)?, model.predict_probabilities(&x)?);
            for (row, own) in model.contributions(&x)?.iter().enumerate() {
                assert_eq!(own.class.as_ref(), Some(&predicted[row]));
                let totals = Vec::from_iter(by_class.iter().map(|all| all[row].total()));
                let probability = |total: &f64| match own.scale {
                    ContributionScale::Probability => *total,
                    ContributionScale::LogOdds => 1.0 / (1.0 + (-total).exp()),
                    _ => total.exp() / totals.iter().map(|total| total.exp()).sum::<f64>(),
                };
                let found = Vec::from_iter(totals.iter().map(probability));
                // A forest's leaves hold their shares in single precision.
                assert_relative_eq!(found[..], probabilities.row(row).to_vec()[..], epsilon = 1e-7);
            }
            #[cfg(feature = "serde")]
            {
                let loaded = FittedModel::<Classification, String>::from_bytes(&model.to_bytes()?)?;
                assert_relative_eq!(
                    loaded.contributions(&x)?[0].base,
                    model.contributions(&x)?[0].base,
                    max_relative = 1e-10
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_dates_parts_are_one_column_and_a_product_is_its_own() -> Result<()> {
    let line = |row: usize| {
        format!("2024-{:02}-{:02},{},{},{row}\n", 1 + row % 12, 1 + row % 7, row % 5, ["b", "c\x1b"][row % 2])
    };
    let text = format!("day,a=b,a,y\n{}", String::from_iter((0..60).map(line)));
    let (data, _) = Csv::from_reader(text.as_bytes())?.regression("y")?;
    let found = &regressor(Forest::new().trees(2), &data).contributions(data.x())?[0];
    assert_eq!(names(found), ["a", "a=b", "day"]);

    let data = Dataset::regression(Draws::new(2).normal_matrix(30, 2), Vec::from_iter((0..30).map(f64::from)))?;
    let terms = Pipeline::new().step(PolynomialTerms::new(2)).then(Ridge::new(0.1));
    let found = &regressor(terms, &data.clone().with_names(["a", "b\x1b"])?).contributions(data.x())?[0];
    assert_eq!(names(found), ["a", "a*b\x1b", "b\x1b"]);
    assert!(!found.to_string().contains('\x1b'));
    Ok(())
}

#[test]
fn a_categorys_share_of_each_class_counts_as_that_category() -> Result<()> {
    let (data, _) = penguins().classification("species")?;
    let model = Pipeline::new().step(heldout::model::TargetEncoding).then(Logistic::new(0.01));
    let found = &classifier(model, &data).contributions(data.x())?[0];
    assert_eq!(names(found), ["bill_length_mm", "island", "sex"]);
    assert!(amount(found, "island") != 0.0);
    Ok(())
}

#[test]
fn a_tree_as_deep_as_it_has_columns_loses_no_digits() -> Result<()> {
    // Each split takes off one row, by a column of its own.
    let x = Array2::<f64>::eye(120);
    let data = Dataset::regression(x.clone(), Vec::from_iter((0..120).map(|row| 1.05_f64.powi(row))))?;
    let model = regressor(Tree::new(), &data);
    assert!(model.downcast_ref::<heldout::model::FittedTree>().unwrap().depth() > 100);
    for (found, truth) in model.contributions(&x)?.iter().zip(data.y()) {
        assert_relative_eq!(found.total(), truth, max_relative = 1e-10);
    }
    Ok(())
}

#[test]
fn other_models_and_bad_rows_are_refused_with_the_cause() -> Result<()> {
    let data = Dataset::regression(Draws::new(3).normal_matrix(30, 2), Vec::from_iter((1..31).map(f64::from)))?;
    let message = |model: FittedModel<'_, Regression>| model.contributions(data.x()).unwrap_err().to_string();
    let own = FnModel::regression("Own", |_| Ok(()), |(), rows| Ok(Predictions::new(vec![0.0; rows.len()])));
    assert!(message(regressor(own, &data)).starts_with("Own gives no contributions, since only the built-in linear"));
    assert!(message(regressor(Knn::new(3), &data)).ends_with("`Selection::importances` serves any model"));
    assert!(message(regressor(Polynomial::new(2), &data)).ends_with("since its terms multiply columns by each other"));
    assert!(message(regressor(LogTarget::new(LogTarget::new(Linear::new()).shift(1.0)), &data)).ends_with("twice"));

    let model = regressor(Linear::new(), &data);
    assert!(model.contributions(&column(&[1.0])).unwrap_err().to_string().contains("fitted on 2 columns"));
    assert!(model.contributions(&array![[1.0, f64::NAN]]).unwrap_err().to_string().contains("is NaN"));
    assert!(model.contributions(&Array2::zeros((0, 2)))?.is_empty());

    let weights = Vec::from_iter((0..30).map(|row| f64::from(row % 3 > 0)));
    let classes = Dataset::classification(data.x().to_owned(), (0..30).map(|row| row % 3))?.with_weights(weights)?;
    let model = classifier(Logistic::new(0.1), &classes);
    assert!(model.contributions_to(0, data.x()).unwrap_err().to_string().ends_with("no training row had that class"));
    assert!(model.contributions_to(7, data.x()).unwrap_err().to_string().contains("\"7\""));
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn a_file_gives_contributions_if_it_holds_the_means() -> Result<()> {
    // An exact fit of 2ˣ − 3 to the whole numbers from 0 to 6, whose mean is 3.
    let model =
        FittedModel::<Regression>::from_bytes(include_bytes!("../fixtures/model_v2_log_target/doubling.model"))?;
    let found = &model.contributions(&array![[10.0]])?[0];
    assert_relative_eq!([found.base.exp(), amount(found, "x0").exp()][..], [8.0, 128.0][..], max_relative = 1e-12);

    let older = FittedModel::<Regression>::from_bytes(include_bytes!("../fixtures/model_v1/linear.model"))?;
    assert!(older.contributions(&Array2::zeros((1, 4))).unwrap_err().to_string().ends_with("fit and save it again"));
    Ok(())
}
