use approx::assert_relative_eq;
use heldout::Result;
use heldout::model::{Clip, Pairs};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::alone::one_by_one;
use crate::common::{Draws, column, data_file};
use crate::preprocess::spy::{features, through};

/// The row number, three times it plus 5, its negative, and a flag. The first has mean 4.5 and variance 8.25.
fn lines() -> Dataset<Regression> {
    features(Array2::from_shape_fn((10, 4), |(row, column)| {
        [row as f64, 3.0 * row as f64 + 5.0, -(row as f64), (row % 2) as f64][column]
    }))
}

#[test]
fn ratios_are_shares_in_units_of_the_deviations() -> Result<()> {
    let new = array![[1.0, 9.0, 0.0, 1.0], [0.0, 0.0, f64::NAN, 0.0], [1e308, -1e308, 1e308, 0.0]];
    let (names, x) = through(Pipeline::new().step(Pairs::ratios()), &lines(), new)?;
    assert_eq!(names, ["x0", "x1", "x2", "x3", "x0 : x1", "x0 : x2", "x1 : x2"]);
    assert_relative_eq!(x.row(0).to_vec()[..], [1.0, 9.0, 0.0, 1.0, 0.25, 1.0, 1.0][..], max_relative = 1e-12);
    assert!(x[[1, 4]] == 0.0 && x[[1, 5]].is_nan());
    assert_relative_eq!(x.row(2).to_vec()[4..], [0.75, 0.5, -0.25][..], max_relative = 1e-12);
    Ok(())
}

#[test]
fn differences_take_away_what_two_columns_share() -> Result<()> {
    let (names, x) = through(Pipeline::new().step(Pairs::differences()), &lines(), array![[2.0, 5.0, 0.0, 1.0]])?;
    assert_eq!(names[4..], ["x0 - x1", "x0 + x2", "x1 + x2"]);
    let step = 2.0 / 8.25_f64.sqrt();
    assert_relative_eq!(x.row(0).to_vec()[4..], [step, step, 0.0][..], epsilon = 1e-12);
    Ok(())
}

#[test]
fn only_the_eight_most_telling_columns_are_paired() -> Result<()> {
    let x = Draws::new(1).normal_matrix(500, 20);
    let y = Vec::from_iter(x.rows().into_iter().map(|row| row.iter().skip(12).sum::<f64>()));
    let (names, _) = through(Pipeline::new().step(Pairs::ratios()), &Dataset::regression(x.clone(), y)?, x)?;
    let expected = (13..20).flat_map(|second| (12..second).map(move |first| format!("x{first} : x{second}")));
    assert_eq!(names[20..], Vec::from_iter(expected));
    Ok(())
}

#[test]
fn outliers_are_clipped_half_a_spread_beyond_the_bulk_and_a_rare_flag_is_not() -> Result<()> {
    // Of 1 to 150, the 1% and 99% quantiles are 2 and 149.
    let x = Array2::from_shape_fn(
        (150, 2),
        |(row, column)| if column == 0 { row as f64 + 1.0 } else { f64::from(row == 0) },
    );
    let new = array![[-1e9, 1.0], [200.0, 0.0], [1e9, 7.0]];
    let (_, x) = through(Pipeline::new().step(Clip::outliers()), &features(x), new)?;
    assert_eq!(x, array![[2.0 - 73.5, 1.0], [200.0, 0.0], [149.0 + 73.5, 1.5]]);
    let (_, x) =
        through(Pipeline::new().step(Clip::outliers()), &features(column(&[f64::MIN, f64::MAX])), column(&[1.0]))?;
    assert_eq!(x, column(&[1.0]));
    Ok(())
}

#[test]
fn boosting_behind_a_step_is_validated_on_the_raw_columns_that_its_refit_gets() -> Result<()> {
    let (data, _) = Csv::open(data_file("penguins.csv"))?.skip_unlabelled().regression("body_mass_g")?;
    let family = Pipeline::new().step(Clip::outliers()).then(Boosting::new().over_rounds([20]));
    let pooled = ModelSelector::new(MeanSquaredError).candidates(family.clone()).select(&data)?;
    let plain = ModelSelector::new(MeanSquaredError).candidates(one_by_one(family)).select(&data)?;
    assert_eq!(pooled.best().validation_score(), plain.best().validation_score());
    Ok(())
}
