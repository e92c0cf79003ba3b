//! A model makes its lags anew from any history.

use approx::assert_relative_eq;
use heldout::data::{TimeUnit, Unseen};
use heldout::model::FittedModel;

use super::*;

fn csv(text: &str) -> Csv {
    Csv::from_reader(text.as_bytes()).unwrap()
}

/// On each of the first `days` of January, Ayr sells 100 + the day, and Ely 500 − the day.
fn sales(days: usize) -> Csv {
    let line =
        |day: usize| format!("2024-01-{day:02},Ayr,{},{}\n2024-01-{day:02},Ely,0,{}\n", day % 3, 100 + day, 500 - day);
    csv(&format!("day,shop,offer,sales\n{}", String::from_iter((1..=days).map(line)))).keep(["offer"]).groups("shop")
}

fn history(days: usize) -> Dataset<Regression> {
    sales(days).time("day", TimeUnit::Days).regression("sales").unwrap().0
}

/// It learns sales = 2 × lag 2 − lag 4, exactly, since rows that lack a lag have no weight.
fn model() -> Result<FittedModel<'static, Regression>> {
    let data = history(20).generalising_to(Unseen::Times)?.with_lags(Lags::horizon(2).at([2, 4]))?;
    let data = data.with_weights(Vec::from_iter((0..40).map(|row| f64::from(row >= 8))))?;
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(TimeWindows::expanding(1));
    let (selection, test) = selector.candidate(Linear::new()).run(data)?;
    test.evaluate(&selection)?.refit_on_all_rows()
}

fn assert_forecasts(model: &FittedModel<'_, Regression>) -> Result<()> {
    let found = model.forecast_source(&history(25), &csv("shop,offer,day\nELY ,0,2024-01-27\nAyr,1,2024-01-26\n"))?;
    assert_relative_eq!(found.to_vec()[..], [473.0, 126.0][..], max_relative = 1e-9);
    Ok(())
}

#[test]
fn a_forecast_reads_a_later_history_by_group() -> Result<()> {
    let model = model()?;
    assert_eq!(model.schema().columns()[2].name(), "sales lag 4");
    assert_forecasts(&model)?;
    let lagged = history(20).with_lags(Lags::horizon(2).at([2, 4]))?;
    assert_eq!(model.forecast_source(&sales(20).read_like(&lagged)?, &sales(20))?, model.predict(lagged.x())?);
    assert!(model.forecast_source(&lagged, &csv("day,shop,offer\n2024-01-21,Rye,0\n"))?[0].is_finite());
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn lags_are_saved_with_the_model() -> Result<()> {
    assert_forecasts(&FittedModel::from_bytes(&model()?.to_bytes()?)?)?;
    assert_forecasts(&FittedModel::from_bytes(include_bytes!("../fixtures/model_v2_lags/sales.model"))?)
}

#[test]
fn a_row_from_arrays_means_the_same_in_training_and_in_a_forecast() -> Result<()> {
    let mut rows = Vec::from_iter((2..6).flat_map(random_rows));
    let data = dataset(&rows).generalising_to(Unseen::Times)?.with_lags(Lags::horizon(3).at([3]).means([9]))?;
    let model = ModelSelector::new(MeanSquaredError).candidate(Forest::new().trees(5)).select(&data)?.model().clone();
    let new = Structure::rows(rows.len()).with_groups(rows.iter().map(|row| row.0.to_string()))?;
    let (new, x) = (new.with_times(rows.iter().map(|row| row.1))?, Array2::zeros((rows.len(), 1)));
    rows.sort_by_key(|row| (row.0 + 1) % 3);
    assert_eq!(model.forecast(&dataset(&rows), &x, &new)?, model.predict(data.x())?);

    assert!(
        message(model.forecast(&data, data.x(), &new)).starts_with("got 3 columns for 1 features besides the lags")
    );
    assert!(message(model.forecast(&data, x.slice(s![..1, ..]), &new)).contains("times for 1 rows"));
    let ungrouped = Structure::rows(rows.len()).with_times(rows.iter().map(|row| row.1))?;
    assert!(message(model.forecast(&data, &x, &ungrouped)).ends_with("the history and the new rows need groups"));
    Ok(())
}

#[test]
fn rows_whose_lags_would_be_wrong_are_refused() -> Result<()> {
    let (model, late) = (model()?, csv("day,shop,offer\n2024-01-22,Ayr,0\n2024-01-23,Ayr,0\n"));
    assert!(
        message(model.forecast_source(&history(20), &late))
            .starts_with("row 1 is 3 units of time after the history ends, and the horizon is 2")
    );
    assert!(message(model.predict_csv(&late)).contains("predict with `forecast_source`"));
    let hourly = sales(25).time("day", TimeUnit::Hours).regression("sales")?.0;
    assert!(message(model.forecast_source(&hourly, &late)).contains("another unit"));
    assert!(message(model.forecast_source(&dataset(&random_rows(1)), &late)).contains("not read from columns"));
    let by_hand = Structure::rows(1).with_groups(["Ayr"])?.with_times([19_743])?;
    assert!(
        message(model.forecast(&history(20), &Array2::zeros((1, 1)), &by_hand)).ends_with("with `forecast_source`")
    );

    let plain = ModelSelector::new(MeanSquaredError).candidate(Constant).select(&history(20))?;
    assert!(message(plain.model().forecast_source(&history(25), &late)).ends_with("the model has none; use `predict`"));
    Ok(())
}
