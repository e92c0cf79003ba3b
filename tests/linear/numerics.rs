use heldout::error::ModelError;
use heldout::ndarray::{Array2, Axis, array};
use heldout::prelude::*;

use crate::common::{Draws, column};
use crate::linear::{assert_close, fit, predict};

fn five_points() -> Dataset<Regression> {
    Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0, 5.0]), vec![2.0, 4.0, 5.0, 8.0, 11.0]).unwrap()
}

#[test]
fn a_small_column_beside_a_large_one_is_kept() -> heldout::Result<()> {
    let plane = fit(Linear::new(), array![[0.0, 0.0], [1e7, 0.0], [0.0, 1.0], [1e7, 1.0]], vec![0.0, 1.0, 5.0, 6.0])?;
    assert_close(plane.coefficients(), &[1e-7, 5.0], 1e-15);
    Ok(())
}

#[test]
fn a_cubic_in_years_extrapolates() -> heldout::Result<()> {
    let years: Vec<f64> = (2000..=2010).map(f64::from).collect();
    let cubic = fit(Polynomial::new(3), column(&years), years.iter().map(|year| (year - 2005.0).powi(3)).collect())?;
    assert_close(&predict(&cubic, column(&[2011.0])), &[216.0], 1e-13);
    assert_close(cubic.coefficients(), &[3.0 * 2005.0 * 2005.0, -3.0 * 2005.0, 1.0], 1e-15);
    Ok(())
}

#[test]
fn one_wild_row_does_not_cost_the_others_their_degrees() -> heldout::Result<()> {
    // Degree 8 can pass through the wild row at no cost to the quintic that the others lie on.
    let mut x: Vec<f64> = (0..50).map(|row| f64::from(row) / 50.0).collect();
    let mut y: Vec<f64> = x.iter().map(|x| 1.0 + x.powi(5)).collect();
    x.push(1e9);
    y.push(0.0);
    assert_close(&predict(&fit(Polynomial::new(8), column(&x), y)?, column(&[0.55])), &[1.0 + 0.55_f64.powi(5)], 1e-12);
    Ok(())
}

#[test]
fn ridge_leave_one_out_rescales_on_each_fold() -> heldout::Result<()> {
    let error =
        |model| cross_validate(model, &five_points(), LeaveOneOut, MeanSquaredError).map(|row| row.validation_score());
    assert_close(
        &[error(Ridge::new(0.25).unscaled())?, error(Ridge::new(0.25))?],
        &[785.0 / 576.0, 75973.0 / 49000.0],
        1e-10,
    );
    Ok(())
}

#[test]
fn copies_of_a_column_share_its_slope_in_any_units() -> heldout::Result<()> {
    let x = Array2::from_shape_fn((6, 3), |(row, column)| [row as f64, 1000.0 * row as f64, 7.0][column]);
    let plane = fit(Linear::new(), x, (0..6).map(|row| 1.0 + 2.0 * f64::from(row)).collect())?;
    assert_close(&[&[plane.intercept()], plane.coefficients()].concat(), &[1.0, 1.0, 0.001, 0.0], 1e-13);
    Ok(())
}

#[test]
fn more_columns_than_rows_are_interpolated() -> heldout::Result<()> {
    let (x, y) = (Draws::new(1).normal_matrix(6, 40), vec![3.0, 1.0, 4.0, 1.0, 5.0, 9.0]);
    assert_close(&predict(&fit(Linear::new(), x.clone(), y.clone())?, x), &y, 1e-12);
    Ok(())
}

#[test]
fn a_degree_beyond_the_distinct_values_gives_the_lowest_interpolant() -> heldout::Result<()> {
    let parabola = fit(Polynomial::new(6), column(&[1.0, 2.0, 4.0, 4.0]), vec![3.0, 7.0, 20.0, 22.0])?;
    assert_close(parabola.coefficients(), &[1.0, 1.0, 0.0, 0.0, 0.0, 0.0], 1e-14);
    Ok(())
}

#[test]
fn no_columns_or_one_row_give_the_mean() -> heldout::Result<()> {
    for (x, y, mean) in [(Array2::zeros((2, 0)), vec![1.0, 4.0], 2.5), (array![[3.0, 4.0]], vec![7.0], 7.0)] {
        let rows = Dataset::regression(&x, y)?.rows();
        for fitted in [
            Linear::new().fit(&rows)?,
            Polynomial::new(2).fit(&rows)?,
            Ridge::new(1.0).fit(&rows)?,
            Lasso::new(1.0).fit(&rows)?,
        ] {
            assert_eq!((fitted.intercept(), predict(&fitted, x.clone())[0]), (mean, mean));
        }
    }
    Ok(())
}

#[test]
fn an_automatic_grid_does_not_see_the_validation_target() -> heldout::Result<()> {
    let predictions = |last: f64| -> heldout::Result<Vec<f64>> {
        let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0]), vec![1.0, 2.0, 3.0, last])?;
        let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidates(Lasso::path());
        let mut predictions = vec![0.0; 100];
        for row in selector.select(&data)?.ranking() {
            predictions[row.position()] = row.out_of_fold()?.predicted[3];
        }
        Ok(predictions)
    };
    // On the first three rows the slope is 1 − ratio.
    let expected: Vec<f64> = (0..100).map(|step| 4.0 - 2.0 * 10_f64.powf(-3.0 * f64::from(step) / 99.0)).collect();
    [4.0, -50.0, 1e12]
        .into_iter()
        .try_for_each(|last| predictions(last).map(|found| assert_close(&found, &expected, 1e-11)))
}

#[test]
fn a_bad_member_fails_alone() -> heldout::Result<()> {
    let selection = ModelSelector::new(MeanSquaredError)
        .candidates(Polynomial::degrees([1, 20_000]))
        .candidates(Ridge::penalties([-1.0, 1.0]))
        .candidate(ElasticNet::new(1.0, 1.5))
        .select(&five_points())?;
    let causes: Vec<String> = selection.failures().iter().map(|failure| failure.cause().to_string()).collect();
    let expected = [
        "cannot fit 20000 polynomial terms; the limit is 10000",
        "penalty is -1; it must be finite and not negative",
        "l1_share is 1.5; it must be from 0 to 1",
    ];
    assert_eq!((selection.ranking().len(), causes), (2, expected.map(String::from).to_vec()));
    Ok(())
}

#[test]
fn magnitudes_whose_squares_do_not_fit_are_refused() {
    for unit in [1e200, 1e-200] {
        let result = fit(Ridge::new(1.0), column(&[unit, 2.0 * unit, 4.0 * unit]), vec![1.0, 2.0, 3.0]);
        assert!(matches!(result, Err(heldout::Error::Model(ModelError::Overflow))), "{result:?}");
    }
}

#[test]
fn repeated_rows_of_a_wide_table_are_fitted_by_their_mean() -> heldout::Result<()> {
    for seed in 0..12 {
        let mut draws = Draws::new(seed);
        let (rows, distinct) = (130 + draws.below(40), 70 + draws.below(50));
        let source: Vec<usize> =
            (0..rows).map(|row| if row < distinct { row } else { draws.below(distinct) }).collect();
        let x = draws.normal_matrix(distinct, rows + 20).select(Axis(0), &source);
        let y: Vec<f64> = (0..rows).map(|_| 1.0 + draws.uniform()).collect();
        let copies = |of: usize| source.iter().zip(&y).filter(move |(own, _)| **own == of).map(|(_, y)| y);
        let means: Vec<f64> = source.iter().map(|&of| copies(of).sum::<f64>() / copies(of).count() as f64).collect();
        assert_close(&predict(&fit(Linear::new(), x.clone(), y)?, x), &means, 1e-10);
    }
    Ok(())
}

#[test]
fn no_fit_reads_faers_global_number_of_threads() -> heldout::Result<()> {
    // From here on, reading it panics.
    faer::disable_global_parallelism();
    for (rows, columns) in [(60, 20), (140, 150)] {
        let mut x = Draws::new(2).normal_matrix(rows, columns);
        for is_deficient in [false, true] {
            if is_deficient {
                x = Array2::from_shape_fn(x.dim(), |(row, column)| x[[row % (rows - 9), column % (columns - 1)]]);
            }
            let selection = ModelSelector::new(MeanSquaredError)
                .cross_validator(KFold::new(2))
                .candidate(Linear::new())
                .candidate(Ridge::new(0.1))
                .candidate(ElasticNet::new(0.1, 0.5))
                .select(&Dataset::regression(&x, x.column(0).exp())?)?;
            assert!(selection.failures().is_empty(), "{:?}", selection.failures());
            Logistic::new(0.1).fit(&Dataset::classification(&x, (0..rows).map(|row| row % 3))?.rows())?;
        }
    }
    Ok(())
}

#[test]
fn a_polynomial_of_thousands_of_terms_interpolates_few_rows_with_the_lowest_ones() -> heldout::Result<()> {
    let (x, y) = (Draws::new(3).normal_matrix(10, 3), (1..=10).map(f64::from).collect::<Vec<_>>());
    let (high, quadratic) =
        (fit(Polynomial::new(25), x.clone(), y.clone())?, fit(Polynomial::new(2), x.clone(), y.clone())?);
    let new = Draws::new(4).normal_matrix(5, 3);
    assert_close(&predict(&high, x), &y, 1e-9);
    assert_close(&predict(&high, new.clone()), &predict(&quadratic, new), 1e-8);
    Ok(())
}

#[test]
fn descent_on_more_columns_than_rows_finds_the_shortest_solution() -> heldout::Result<()> {
    let (x, y) = (Draws::new(5).normal_matrix(8, 30), (1..=8).map(f64::from).collect::<Vec<_>>());
    let descent = Linear::new().solver(heldout::model::GradientDescent::new().tolerance(1e-13));
    assert_close(fit(descent, x.clone(), y.clone())?.coefficients(), fit(Linear::new(), x, y)?.coefficients(), 1e-7);
    Ok(())
}
