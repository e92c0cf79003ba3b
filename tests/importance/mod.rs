//! Permutation importance on validation rows.

mod coverage;

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use approx::assert_relative_eq;
use heldout::Result;
use heldout::diagnose::Importances;
use heldout::metric::{Constrained, MeanSquaredLogError, MedianAbsoluteError, Precision, Recall, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::{Array1, Array2, ArrayView1, Axis};
use heldout::prelude::*;

use crate::common::{Draws, data_file, on_threads};

/// Standard normal columns, of which the first has a slope of 2 and the second of 1, and as much noise as the second.
fn planted(rows: usize, columns: usize, seed: u64) -> (Array2<f64>, Array1<f64>) {
    let mut draws = Draws::new(seed);
    let x = draws.normal_matrix(rows, columns);
    let y = x.map_axis(Axis(1), |row| 2.0 * row[0] + row[1] + draws.normal());
    (x, y)
}

/// A model that learns nothing, and predicts by `formula`.
fn known(formula: fn(ArrayView1<'_, f64>) -> f64) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    let description = Description::new("Known").uses_weights().reads_raw_features();
    FnModel::regression(description, |_| Ok(()), move |(), rows| Ok(rows.raw_x().outer_iter().map(formula).collect()))
}

fn names(importances: &Importances) -> Vec<&str> {
    importances.iter().map(|one| one.column()).collect()
}

fn by_error() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError)
}

#[test]
fn the_harm_to_squared_error_is_twice_the_variance_of_a_columns_term() -> Result<()> {
    let (x, y) = planted(4000, 4, 1);
    let found = by_error().candidate(Linear::new()).select(&Dataset::regression(x, y)?)?.importances()?;
    assert_eq!(names(&found)[..2], ["x0", "x1"]);
    for (one, expected) in found.into_iter().zip([8.0, 2.0, 0.0, 0.0]) {
        let interval = one.interval()?;
        assert!(interval.contains(&expected) && interval.end() - interval.start() < 0.02 + expected / 5.0, "{one:?}");
    }
    Ok(())
}

#[test]
fn planted_causes_rank_first_for_any_model_and_metric() -> Result<()> {
    let (x, y) = planted(400, 6, 2);
    let (values, classes) =
        (Dataset::regression(x.clone(), y.clone())?, Dataset::classification(x, y.mapv(|y| y > 1.0))?);
    let bounded = Constrained::new(Recall::of(true), Precision::of(true), 0.3);
    let all = [
        ModelSelector::new(RSquared).candidate(Forest::new().trees(20)).select(&values)?.importances()?,
        ModelSelector::new(MedianAbsoluteError).candidate(Knn::new(10)).select(&values)?.importances()?,
        by_error().candidate(Ridge::new(0.1)).cross_validator(LeaveOneOut).select(&values)?.importances()?,
        by_error()
            .candidate(Lasso::new(0.1))
            .cross_validator(KFold::new(4).repeats(9))
            .select(&values)?
            .importances()?,
        ModelSelector::new(RocAuc::of(true)).candidate(Logistic::new(0.01)).select(&classes)?.importances()?,
        ModelSelector::new(LogLoss).candidate(Boosting::new().rounds(50)).select(&classes)?.importances()?,
        ModelSelector::new(bounded).candidate(Logistic::new(0.01)).select(&classes)?.importances()?,
    ];
    for found in all {
        assert_eq!(names(&found)[..2], ["x0", "x1"], "{found}");
        assert!(*found[0].interval()?.start() > 0.0 && found.to_string().contains("on 400 validation rows"), "{found}");
    }
    Ok(())
}

#[test]
fn a_column_that_is_only_memorised_does_no_harm() -> Result<()> {
    let mut draws = Draws::new(3);
    let data = Dataset::regression(draws.normal_matrix(1000, 1), draws.normal_matrix(1000, 1).column(0).to_vec())?;
    // On its training rows, the harm would be 2.
    let found = by_error().candidate(Knn::new(1)).select(&data)?.importances()?;
    assert!(found[0].harm().abs() < 0.3 && found[0].interval()?.contains(&0.0));
    Ok(())
}

#[test]
fn a_column_that_is_constant_within_a_group_or_a_period_still_counts() -> Result<()> {
    // Each of 6 blocks has one value. Two different ones differ by a mean square of 7.
    let x = Array2::from_shape_fn((600, 1), |(row, _)| (row / 100) as f64);
    let data = Dataset::regression(x.clone(), x.column(0).to_vec())?;
    let (grouped, selector) =
        (data.clone().with_groups((0..600).map(|row| row / 100))?, || by_error().candidate(known(|row| row[0])));
    let alone = selector().cross_validator(LeaveOneGroupOut).select(&grouped)?.importances()?;
    assert_relative_eq!(alone[0].harm(), 7.0, max_relative = 0.05);
    // Period k borrows from the k before it: the mean of 1, 2.5, 4.67, 7.5 and 11.
    let in_time = selector().select(&data.with_times((0..600).map(|row| row / 100))?)?.importances()?;
    assert_relative_eq!(in_time[0].harm(), 16.0 / 3.0, max_relative = 0.05);
    Ok(())
}

#[test]
fn copies_within_a_group_do_not_narrow_the_interval() -> Result<()> {
    let (x, y) = planted(50, 2, 4);
    let copies = Vec::from_iter((0..2000).map(|row| row % 50));
    let data = Dataset::regression(x.select(Axis(0), &copies), y.select(Axis(0), &copies))?;
    let width = |data: &Dataset<Regression>| {
        let ends = by_error().candidate(Linear::new()).select(data)?.importances()?[0].interval()?;
        Ok::<_, heldout::Error>(ends.end() - ends.start())
    };
    assert!(width(&data.clone().with_groups(copies)?)? > 3.0 * width(&data)?);
    Ok(())
}

#[test]
fn rows_lend_and_count_by_their_weight() -> Result<()> {
    // With weights of 3 to 1, the variance of a column of 0 and 1 is 3/16. Rows of no weight are wild.
    let x = Array2::from_shape_fn((3000, 1), |(row, _)| [0.0, 1.0, 1e6][row % 3]);
    let weights = Vec::from_iter((0..3000).map(|row| [3e-9, 1e-9, 0.0][row % 3]));
    let data = Dataset::regression(x.clone(), x.column(0).to_vec())?.with_weights(weights)?;
    let found = by_error().candidate(known(|row| row[0])).select(&data)?.importances()?;
    assert_relative_eq!(found[0].harm(), 2.0 * 3.0 / 16.0, max_relative = 0.04);
    Ok(())
}

#[test]
fn dates_categories_and_gaps_count_as_the_columns_of_the_file() -> Result<()> {
    let line = |row: usize| {
        let (month, town, size) =
            (1 + row % 12, ["Ayr", "Ely", "Rye"][row / 12 % 3], ["", "1", "2", "3", "4"][row % 5]);
        format!("2024-{month:02}-{:02},{town},{size},{}\n", 1 + row % 7, 10 * month + 20 * usize::from(town == "Ely"))
    };
    let text = format!("day,town\x1b,size,y\n{}", String::from_iter((0..360).map(line)));
    let (data, _) = Csv::from_reader(text.as_bytes())?.regression("y")?;
    let found = by_error().candidate(Ridge::new(0.01)).select(&data)?.importances()?;
    assert_eq!(names(&found), ["day", "town\x1b", "size"]);
    let printed = found.to_string();
    assert!(
        printed
            .starts_with("Harm to the MSE of Ridge(penalty=0.01) from shuffling each column, on 360 validation rows")
    );
    assert!(printed.contains("town\\u{1b}") && !printed.contains('\x1b'));
    Ok(())
}

#[test]
fn a_large_table_takes_one_fit_and_a_sample_of_its_rows() -> Result<()> {
    let (x, y) = planted(100_000, 3, 5);
    let (fits, predicted) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let counting = FnModel::regression(
        "Counting",
        |_| Ok(fits.fetch_add(1, Ordering::Relaxed)),
        |_, rows| {
            predicted.fetch_add(rows.len(), Ordering::Relaxed);
            Ok(rows.raw_x().column(0).iter().map(|x| 2.0 * x).collect())
        },
    );
    let selection = ModelSelector::new(MeanSquaredError).candidate(counting).select(&Dataset::regression(x, y)?)?;
    [&fits, &predicted].iter().for_each(|count| count.store(0, Ordering::Relaxed));
    let found = selection.importances()?;
    assert_eq!([&fits, &predicted].map(|count| count.load(Ordering::Relaxed)), [1, 40_000]);
    assert!(found[0].interval()?.contains(&8.0) && found[2].interval()? == (0.0..=0.0));
    Ok(())
}

#[test]
fn a_sample_keeps_enough_of_a_rare_class() -> Result<()> {
    let (x, y) = planted(60_000, 3, 6);
    let data = Dataset::classification(x, y.mapv(|y| y > 7.5))?;
    let found = ModelSelector::new(RocAuc::of(true)).candidate(Logistic::new(1e-4)).select(&data)?.importances()?;
    assert!(names(&found) == ["x0", "x1", "x2"] && *found[1].interval()?.start() > 0.0, "{found}");
    Ok(())
}

#[test]
fn threads_change_no_bit_and_a_local_model_stays_on_its_own() -> Result<()> {
    let (data, _) = Csv::open(data_file("penguins.csv"))?.classification("species")?;
    let data = data.with_groups((0..344).map(|row| row % 40))?.with_times((0..344).map(|row| row * 7 % 30))?;
    let found = || {
        let selection = ModelSelector::new(LogLoss).candidate(Forest::new().trees(10)).select(&data).unwrap();
        format!("{:?}", selection.importances().unwrap())
    };
    assert_eq!(on_threads(1, found), on_threads(8, found));

    let (x, y) = planted(50, 8, 7);
    let local = FnModel::regression(
        "Local",
        |_| Ok(Rc::new(2.0)),
        |slope, rows| Ok(rows.raw_x().column(0).iter().map(|x| **slope * x).collect()),
    );
    assert_eq!(by_error().local_candidate(local).select(&Dataset::regression(x, y)?)?.importances()?[0].column(), "x0");
    Ok(())
}

#[test]
fn what_cannot_be_measured_is_an_error_with_its_cause() -> Result<()> {
    // The two columns are equal, so their difference is negative only once one is shuffled.
    let x = Array2::from_shape_fn((40, 2), |(row, _)| row as f64);
    let data = Dataset::regression(x.clone(), vec![1.0; 40])?;
    let selection = ModelSelector::new(MeanSquaredLogError).candidate(known(|row| row[0] - row[1])).select(&data)?;
    let message = selection.importances().unwrap_err().to_string();
    assert!(message.starts_with("with column \"x0\" shuffled, ") && message.contains("MSLE"), "{message}");

    let one_row = by_error().cross_validator(Holdout::rows(1)).candidate(known(|row| row[0])).select(&data)?;
    assert!(one_row.importances()?.to_string().ends_with("so few rows: it takes at least 2, not 1."));

    let apart = Dataset::classification(x.mapv(|x| (x / 20.0).floor()), (0..40).map(|row| row < 20))?;
    let found = ModelSelector::new(LogLoss).candidate(Tree::new()).select(&apart)?.importances()?;
    assert!(found[0].harm() == f64::INFINITY && found[0].interval().is_err() && found[1].harm() == 0.0);

    let no_columns = Dataset::regression(Array2::<f64>::zeros((10, 0)), vec![1.0; 10])?;
    assert!(by_error().candidate(Constant).select(&no_columns)?.importances()?.is_empty());
    Ok(())
}
