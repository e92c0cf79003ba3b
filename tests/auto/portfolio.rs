use std::time::Duration;

use heldout::Result;
use heldout::data::{AllowMissing, Task};
use heldout::diagnose::FitVerdict;
use heldout::ndarray::{Array1, Array2, array};
use heldout::prelude::*;

use crate::common::{Draws, data_file, on_threads};

/// A line in one column and a step in another, with noise of deviation 0.3.
fn signal(rows: usize, columns: usize) -> (Array2<f64>, Array1<f64>) {
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(rows, columns);
    let y = (0..rows).map(|row| 2.0 * x[[row, 0]] + f64::from(x[[row, 1]] > 0.0) + 0.3 * draws.normal()).collect();
    (x, y)
}

fn by_error() -> ModelSelector<'static, Regression> {
    ModelSelector::new(RootMeanSquaredError)
}

fn has<T: Task, L>(selection: &Selection<T, L>, model: &str) -> bool {
    selection.ranking().iter().any(|row| row.description().model().ends_with(model))
}

#[test]
fn a_file_with_gaps_and_categories_gives_the_same_model_on_any_number_of_threads() -> Result<()> {
    let penguins = Csv::open(data_file("penguins.csv"))?.skip_unlabelled();
    let (data, _) = penguins.regression("body_mass_g")?;
    let [one, eight] = [1, 8].map(|threads| on_threads(threads, || by_error().auto().select(&data)).unwrap());
    assert!(one.failures().is_empty(), "{:?}", one.failures());
    assert!(["Ridge", "Lasso", "Knn", "Forest", "Boosting", "Constant"].iter().all(|model| has(&one, model)));
    assert_eq!(one.model().predict_csv(&penguins)?, eight.model().predict_csv(&penguins)?);
    assert_eq!(one.corrected_score()?, eight.corrected_score()?);
    // Least squares on every column leaves about 290 g.
    assert!(one.corrected_score()? < 305.0, "{one}");
    assert!(
        one.to_string().lines().count() < 30 && one.to_string().lines().all(|line| line.chars().count() < 125),
        "{one}"
    );
    Ok(())
}

#[test]
fn arrays_with_gaps_categories_weights_groups_and_times_fail_no_candidate() -> Result<()> {
    let (mut x, y) = signal(300, 4);
    x.column_mut(2).iter_mut().step_by(7).for_each(|cell| *cell = f64::NAN);
    x.column_mut(3).iter_mut().zip((0..3).cycle()).for_each(|(cell, level)| *cell = f64::from(level));
    let plain = Dataset::regression(AllowMissing(x), y)?.with_categories("x3", ["a", "b", "c"])?;
    let weighted = plain.with_weights(Vec::from_iter((0..300).map(|row| f64::from(row % 4))))?;
    let grouped = weighted.clone().with_groups((0..300).map(|row| row % 30))?;
    let timed = weighted.with_times((0..300).map(|row| row / 3))?;
    for data in [grouped.clone(), timed, grouped.with_times((0..300).map(|row| row / 10))?] {
        let (selection, test) = by_error().auto_with_effort(0.6).run(data)?;
        assert!(selection.failures().is_empty(), "{:?}", selection.failures());
        assert!(test.evaluate(&selection)?.score() < 0.7, "{selection}");
    }
    Ok(())
}

#[test]
fn thousands_of_levels_reach_linear_models_as_means() -> Result<()> {
    let mut draws = Draws::new(4);
    let x = Array2::from_shape_simple_fn((900, 6), || draws.below(150) as f64);
    let y = x.column(0).mapv(|level| (level * 1e3).sin());
    let levels = |data: Dataset<Regression>, column| {
        data.with_categories(&format!("x{column}"), (0..150).map(|n| n.to_string()))
    };
    let selection = by_error().auto_with_effort(0.05).select(&(0..6).try_fold(Dataset::regression(x, y)?, levels)?)?;
    assert!(selection.best().name().contains("TargetEncoding") && selection.corrected_score()? < 0.2, "{selection}");
    Ok(())
}

#[test]
fn thirty_rows_will_do() -> Result<()> {
    let (x, y) = signal(30, 3);
    let (selection, test) = by_error().auto().run(Dataset::regression(x.clone(), y.clone())?)?;
    assert!(selection.failures().is_empty() && test.evaluate(&selection)?.score() < 1.0, "{selection}");
    let (selection, _) =
        ModelSelector::new(LogLoss).auto().run(Dataset::classification(x, y.iter().map(|&y| y > 0.5))?)?;
    assert!(selection.failures().is_empty() && selection.corrected_score()? < 0.5, "{selection}");
    Ok(())
}

#[test]
fn a_few_causes_are_found_among_far_more_columns_than_rows() -> Result<()> {
    let (x, y) = signal(80, 1000);
    let selection = by_error().auto_with_effort(0.1).select(&Dataset::regression(x, y)?)?;
    assert!(has(&selection, "TopFeatures(k=300) > Forest"), "{selection:#}");
    assert!(selection.corrected_score()? < 0.8, "{selection}");
    Ok(())
}

#[test]
fn a_wild_value_in_a_new_row_moves_no_member_far() -> Result<()> {
    let (x, _) = signal(200, 2);
    let selection =
        by_error().auto_with_effort(0.1).select(&Dataset::regression(x.clone(), x.dot(&array![2.0, 1.0]))?)?;
    assert!(selection.corrected_score()? < 0.01, "{selection}");
    let predicted = selection.model().predict(&array![[1e6, 0.0], [3.0, 0.0]])?;
    // The column spans about -3 to 3, so the far fence is near 9.
    assert!(predicted[0] < 2.0 * 10.0 && (predicted[1] - 6.0).abs() < 0.01, "{predicted}");
    Ok(())
}

#[test]
fn a_line_through_a_long_tail_is_found() -> Result<()> {
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(1000, 1).mapv(|value| (1.2 * value).exp());
    let y = 5.0 * &x.column(0) + draws.normal_matrix(1000, 1).column(0);
    let selection = by_error().auto_with_effort(0.1).select(&Dataset::regression(x, y)?)?;
    // The noise has a size of 1.
    assert!(selection.best().validation_score() < 1.2, "{selection}");
    Ok(())
}

#[test]
fn on_noise_nothing_fits_well_and_the_corrected_score_is_chance() -> Result<()> {
    for seed in 0..4 {
        let mut draws = Draws::new(seed);
        let data = Dataset::classification(draws.normal_matrix(200, 5), (0..200).map(|_| draws.below(2)))?;
        let selection = ModelSelector::new(LogLoss).auto().select(&data)?;
        assert!(!selection.verdicts()?.contains(&FitVerdict::FitsWell), "{selection}");
        assert!((selection.corrected_score()? - 2_f64.ln()).abs() < 0.02, "{selection}");
    }
    Ok(())
}

#[test]
fn effort_buys_candidates_and_must_be_positive() -> Result<()> {
    let (x, y) = signal(60, 2);
    let data = Dataset::regression(x, y)?;
    let boosters = |effort: f64| -> Result<usize> {
        let selection = by_error().auto_with_effort(effort).select(&data)?;
        Ok(selection.ranking().iter().filter(|row| row.description().model().ends_with("Boosting")).count())
    };
    let counts = [boosters(0.1)?, boosters(0.5)?, boosters(1.0)?, boosters(2.0)?];
    assert!(counts[0] == 0 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    for effort in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(boosters(effort).unwrap_err().to_string().contains("the effort"));
    }
    Ok(())
}

#[test]
fn a_users_candidates_run_first_and_the_rest_are_dropped_when_time_is_up() -> Result<()> {
    let (x, y) = signal(100, 2);
    let data = Dataset::regression(x, y)?;
    let selection = by_error().auto().candidate(Linear::new()).max_time(Duration::ZERO).select(&data)?;
    assert_eq!((selection.best().name(), selection.best().position()), ("Linear", 0));
    let order = Vec::from_iter(selection.dropped().iter().map(|one| one.description().model()));
    let first = |model: &str| order.iter().position(|name| name.ends_with(model)).unwrap();
    assert!(first("Ridge") < first("Forest") && first("Forest") < first("Boosting"), "{order:?}");
    Ok(())
}

#[test]
fn a_selector_with_a_portfolio_can_be_nested() -> Result<()> {
    let (x, y) = signal(90, 2);
    let nested =
        cross_validate(by_error().auto_with_effort(0.1), &Dataset::regression(x, y)?, KFold::new(3), RSquared)?;
    assert_eq!(nested.name(), "ModelSelector(candidates=0, auto=0.1, blend=true)");
    assert!(nested.validation_score() > 0.9);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn a_run_resumes_from_its_journal_and_its_winner_saves() -> Result<()> {
    use heldout::model::FittedModel;
    use heldout::select::{Event, Progress};

    let (folder, houses) = (tempfile::tempdir().unwrap(), Csv::open(data_file("windsor_houses.csv"))?);
    let (data, _) = houses.regression("price")?;
    let selector = by_error().auto_with_effort(0.6).journal(folder.path());
    let first = selector.select(&data)?;
    let fits_nothing =
        |event: &Event, _: &Progress| assert!(!matches!(event, Event::Fitted { from_journal: false, .. }));
    let second = selector.observer(fits_nothing).select(&data)?;
    assert!(first.best().name().starts_with("Blend"), "{first}");

    let loaded = FittedModel::<Regression>::from_bytes(&second.model().to_bytes()?)?;
    assert_eq!(loaded.predict_csv(&houses)?, first.model().predict_csv(&houses)?);
    assert!(loaded.description().members().eq(first.best().description().members()));
    Ok(())
}
