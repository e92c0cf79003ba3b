//! A model of the target's logarithm, in the target's own units.

use std::sync::Mutex;

use approx::assert_relative_eq;
use heldout::Result;
use heldout::conformance::{check_family, check_model};
use heldout::model::{FnModel, LogTarget};
use heldout::ndarray::{Array1, Array2, array};
use heldout::prelude::*;

use crate::common::{Draws, column, data_file, on_threads};

/// ln(target) = 2 + x + `noise` × a standard normal, so the mean is exp(noise² / 2) times the median.
fn lognormal(rows: usize, noise: f64, seed: u64) -> (Array2<f64>, Array1<f64>) {
    let mut draws = Draws::new(seed);
    let x = Array2::from_shape_simple_fn((rows, 1), || draws.uniform());
    let y = x.column(0).mapv(|x| (2.0 + x + noise * draws.normal()).exp());
    (x, y)
}

fn predict(model: impl Model<Regression>, data: &Dataset<Regression>, x: &Array2<f64>) -> Result<Array1<f64>> {
    let new = Dataset::regression(x.clone(), vec![0.0; x.nrows()])?.rows();
    Ok(model.fit(&data.rows())?.predict(&new.inputs())?.values().to_vec().into())
}

#[test]
fn an_exact_exponential_is_recovered_in_the_targets_units() -> Result<()> {
    let x = column(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let data = Dataset::regression(x.clone(), x.column(0).mapv(|x| x.exp2() - 3.0))?;
    let model = LogTarget::new(Linear::new()).shift(3.0);
    for model in [model.clone(), model.median()] {
        assert_relative_eq!(predict(model.clone(), &data, &array![[10.0]])?[0], 1021.0, max_relative = 1e-12);
        assert!(cross_validate(model, &data, LeaveOneOut, MeanAbsoluteError)?.validation_score() < 1e-10);
    }
    Ok(())
}

#[test]
fn the_default_is_the_mean_and_the_median_is_on_request() -> Result<()> {
    let (x, y) = lognormal(4000, 0.8, 1);
    let (data, middle) = (Dataset::regression(x, y)?, array![[0.5]]);
    let model = LogTarget::new(Linear::new());
    assert_relative_eq!(predict(model.clone(), &data, &middle)?[0], (2.5_f64 + 0.32).exp(), max_relative = 0.05);
    assert_relative_eq!(predict(model.median(), &data, &middle)?[0], 2.5_f64.exp(), max_relative = 0.05);
    Ok(())
}

#[test]
fn a_model_that_hides_its_errors_in_training_still_predicts_the_mean() -> Result<()> {
    let ((x, y), (new_x, new_y)) = (lognormal(3000, 0.8, 2), lognormal(20_000, 0.8, 3));
    let model = LogTarget::new(Knn::new(10).distance_weighted());
    let ratio = |model| {
        Ok::<_, heldout::Error>(
            predict(model, &Dataset::regression(x.clone(), y.clone())?, &new_x)?.sum() / new_y.sum(),
        )
    };
    assert_relative_eq!(ratio(model.clone())?, 1.0, max_relative = 0.07);
    assert!(ratio(model.median())? < 0.85);
    Ok(())
}

#[test]
fn a_constant_predicts_the_weighted_mean_where_rows_are_too_few_for_folds() -> Result<()> {
    let data = Dataset::regression(Array2::<f64>::zeros((4, 1)), vec![1.0, 4.0, 16.0, 1e9])?;
    let data = data.with_weights(vec![2.0, 1.0, 1.0, 0.0])?;
    assert_relative_eq!(predict(LogTarget::new(Constant), &data, &array![[0.0]])?[0], 5.5, max_relative = 1e-12);
    // These neighbours are more than an inner fold has.
    let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0, 5.0]), vec![1.0, 2.0, 3.0, 4.0, 10.0])?;
    assert_relative_eq!(predict(LogTarget::new(Knn::new(5)), &data, &array![[0.0]])?[0], 4.0, max_relative = 1e-12);
    Ok(())
}

#[test]
fn the_targets_unit_does_not_matter() -> Result<()> {
    let (x, y) = lognormal(100, 0.5, 4);
    let in_unit = |unit: f64| {
        predict(LogTarget::new(Ridge::new(0.1)), &Dataset::regression(x.clone(), &y * unit)?, &array![[0.3]])
    };
    for unit in [1e-300, 1e305] {
        assert_relative_eq!(in_unit(unit)?[0] / unit, in_unit(1.0)?[0], max_relative = 1e-10);
    }
    Ok(())
}

#[test]
fn one_wild_row_does_not_set_the_factor() -> Result<()> {
    let (mut x, y) = lognormal(500, 0.3, 5);
    x[[7, 0]] = 500.0;
    let slope_of_one =
        FnModel::regression("Known", |_| Ok(()), |(), rows| Ok(rows.raw_x().iter().map(|x| 2.0 + x).collect()));
    let found = predict(LogTarget::new(slope_of_one), &Dataset::regression(x, y)?, &array![[0.5]])?[0];
    assert_relative_eq!(found, (2.5_f64 + 0.045).exp(), max_relative = 0.05);
    Ok(())
}

#[test]
fn growth_over_time_is_not_taken_for_a_factor() -> Result<()> {
    let days = Array1::range(0.0, 300.0, 1.0);
    let data = Dataset::regression(column(&days.to_vec()), days.mapv(|day| (day / 100.0).exp()))?.with_times(0..300)?;
    let found = predict(LogTarget::new(Knn::new(1)), &data, &array![[299.0]])?[0];
    assert_relative_eq!(found, 2.99_f64.exp(), max_relative = 0.03);
    Ok(())
}

#[test]
fn the_inner_folds_obey_groups_and_times() -> Result<()> {
    let (x, y) = lognormal(240, 0.5, 6);
    let plain = Dataset::regression(x, y)?;
    let (group, time) = (|id: &usize| id % 12, |id: &usize| (id / 12) as i64);
    for (has_groups, has_times) in [(true, false), (false, true), (true, true)] {
        let mut data = plain.clone();
        if has_groups {
            data = data.with_groups((0..240).map(|id| group(&id)))?;
        }
        if has_times {
            data = data.with_times((0..240).map(|id| time(&id)))?;
        }
        let fits = Mutex::new(Vec::new());
        let spy = FnModel::regression(
            "Spy",
            |rows| Ok(rows.ids().to_vec()),
            |seen: &Vec<usize>, inputs| {
                fits.lock().unwrap().push((seen.clone(), inputs.ids()?.to_vec()));
                Ok(Predictions::new(vec![2.0; inputs.len()]))
            },
        );
        LogTarget::new(spy).fit(&data.rows())?;
        let fits = fits.into_inner().unwrap();
        assert_eq!(fits.len(), 5);
        for (seen, judged) in fits {
            assert!(!has_groups || seen.iter().all(|a| judged.iter().all(|b| group(a) != group(b))));
            assert!(!has_times || seen.iter().map(time).max() < judged.iter().map(time).min());
        }
    }
    Ok(())
}

#[test]
fn it_conforms_as_a_model_and_as_a_family() -> Result<()> {
    let (x, y) = lognormal(60, 0.5, 7);
    let data = Dataset::regression(x, y)?;
    check_model(LogTarget::new(Linear::new()).median(), &data)?;
    check_model(LogTarget::new(Linear::new()), &data)?;
    check_family(LogTarget::new(Tree::depths(1..=3)), &data)?;
    check_family(LogTarget::new(vec![Ridge::new(1.0), Ridge::new(0.1)]), &data)
}

#[test]
fn a_table_with_gaps_and_categories_scores_the_same_on_any_threads() -> Result<()> {
    let (data, _) = Csv::open(data_file("penguins.csv"))?.skip_unlabelled().regression("body_mass_g")?;
    let scores = || {
        let selector = ModelSelector::new(RootMeanSquaredError)
            .candidates(LogTarget::new(Ridge::penalties([0.1, 0.01])))
            .candidate(Pipeline::new().step(Scale::standard()).then(LogTarget::new(Knn::new(5))))
            .candidate(LogTarget::new(Boosting::new().rounds(20).rate(0.3)));
        Vec::from_iter(selector.select(&data).unwrap().ranking().iter().map(|row| row.validation_score()))
    };
    let alone = on_threads(1, scores);
    assert!(alone.len() == 4 && alone.iter().all(|grams| (250.0..400.0).contains(grams)), "{alone:?}");
    assert_eq!(alone, on_threads(8, scores));
    Ok(())
}

#[test]
fn what_has_no_logarithm_or_overflows_is_refused_with_its_row() -> Result<()> {
    let data = Dataset::regression(column(&[0.0, 1.0, 2.0]), vec![1.0, 0.0, -2.5])?;
    let message = |shift| LogTarget::new(Constant).shift(shift).fit(&data.rows()).unwrap_err().to_string();
    assert_eq!(
        message(0.0),
        "the target of row 2 is -2.5, and `LogTarget` needs it above 0; give it a `shift` above 2.5"
    );
    assert_eq!(
        message(1.0),
        "the target of row 2 is -2.5, and `LogTarget` needs it above -1; give it a `shift` above 2.5"
    );
    assert_eq!(message(f64::NAN), "the shift of the target is NaN; it must be finite");

    let data = Dataset::regression(column(&[0.0, 1.0, 2.0]), vec![1.0, 10.0, 100.0])?;
    let message = predict(LogTarget::new(Linear::new()), &data, &array![[3.0], [400.0]]).unwrap_err().to_string();
    assert!(message.starts_with("the model predicted a logarithm of 921.03") && message.contains("row 1"), "{message}");
    Ok(())
}

#[cfg(feature = "serde")]
mod saved {
    use heldout::model::FittedModel;

    use super::*;

    /// An exact fit of 2ˣ − 3, whose factor is 1.
    const SAMPLE: &[u8] = include_bytes!("../fixtures/model_v2_log_target/doubling.model");

    #[test]
    fn a_file_of_format_2_predicts_in_the_targets_units() -> Result<()> {
        let model = FittedModel::<Regression>::from_bytes(SAMPLE)?;
        assert_eq!(model.description().to_string(), "Linear(target=log, shift=3)");
        assert_relative_eq!(model.predict(&array![[10.0]])?[0], 1021.0, max_relative = 1e-12);
        Ok(())
    }

    #[test]
    fn it_predicts_the_same_after_loading() -> Result<()> {
        let (data, _) = Csv::open(data_file("penguins.csv"))?.skip_unlabelled().regression("body_mass_g")?;
        let selector = ModelSelector::new(MeanSquaredError).candidates(LogTarget::new(Tree::depths(2..=3)).shift(-2e3));
        let model = selector.select(&data)?.model().clone();
        let loaded = FittedModel::<Regression>::from_bytes(&model.to_bytes()?)?;
        assert_eq!(loaded.predict(data.x())?, model.predict(data.x())?);
        Ok(())
    }
}
