//! What each loss estimates, and monotone constraints.

use approx::assert_relative_eq;
use heldout::data::AllowMissing;
use heldout::model::Objective;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::{Messy, plain_boosting, predictions};
use crate::common::{Draws, column};

#[test]
fn each_objective_reaches_its_statistic_of_each_group() -> heldout::Result<()> {
    let y = [1.0, 2.0, 3.0, 4.0, 40.0, 100.0, 200.0, 300.0, 400.0, 4000.0];
    let x = column(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let data = Dataset::regression(x, y.to_vec())?;
    let weighted = data.clone().with_weights([1.0, 1.0, 1.0, 6.0, 1.0].repeat(2))?;
    let statistics = [
        (Objective::SquaredError, 10.0, 7.0),
        (Objective::Poisson, 10.0, 7.0),
        (Objective::AbsoluteError, 3.0, 4.0),
        (Objective::Pinball(0.25), 2.0, 3.0),
    ];
    for (objective, plain, with_weights) in statistics {
        for (data, expected) in [(&data, plain), (&weighted, with_weights)] {
            let found = predictions(plain_boosting().rate(0.5).rounds(80).objective(objective), data, data);
            let found = [found.values()[0], found.values()[9]];
            assert_relative_eq!(found[..], [expected, 100.0 * expected][..], max_relative = 1e-6);
        }
    }
    Ok(())
}

#[test]
fn the_log_loss_reaches_the_shares_of_each_group() -> heldout::Result<()> {
    let x = column(&[[0.0; 6], [1.0; 6]].concat());
    let data = Dataset::classification(x, [0, 0, 0, 1, 1, 2, 0, 1, 2, 2, 2, 2])?;
    let found = predictions(plain_boosting().rate(0.5).rounds(80), &data, &data);
    let found = [0, 11].map(|row| (&found.probabilities().unwrap().row(row) * 6.0).to_vec()).concat();
    assert_relative_eq!(found[..], [3.0, 2.0, 1.0, 1.0, 1.0, 4.0][..], max_relative = 1e-5);
    Ok(())
}

#[test]
fn a_quantile_has_its_share_of_new_rows_below_it_however_wide_the_noise() {
    let make = |seed: u64| {
        let mut draws = Draws::new(seed);
        let x = draws.normal_matrix(3000, 1);
        let y = x.column(0).mapv(|x| x + draws.normal() * if x > 0.0 { 3.0 } else { 0.3 });
        Dataset::regression(x, y).unwrap()
    };
    let (model, new) = (Boosting::new().rate(0.2).max_leaves(4).objective(Objective::Pinball(0.9)), make(2));
    let (predicted, y) = (predictions(model, &make(1), &new), new.y());
    for is_wide in [false, true] {
        let rows = Vec::from_iter((0..3000).filter(|&row| (new.x()[[row, 0]] > 0.0) == is_wide));
        let below = rows.iter().filter(|&&row| y[row] < predicted.values()[row]).count() as f64 / rows.len() as f64;
        assert!((0.86..0.94).contains(&below), "{below}");
    }
}

#[test]
fn a_class_that_training_lacks_or_a_leaf_lacks_keeps_a_finite_log_loss() -> heldout::Result<()> {
    let data = Dataset::classification(column(&[0.0, 0.0, 1.0, 1.0, 2.0]), [0, 0, 1, 1, 2])?;
    let data = data.with_weights(vec![1.0, 1.0, 1.0, 1.0, 0.0])?;
    for found in [predictions(Forest::new(), &data, &data), predictions(plain_boosting().rounds(50), &data, &data)] {
        assert!(found.probabilities().unwrap().iter().all(|&p| p > 0.0));
        assert_eq!(found.values()[..4], [0, 0, 1, 1]);
    }
    Ok(())
}

/// The least and the greatest change of the prediction between neighbouring values of `column`, in some rows.
fn changes(messy: &Messy, column: usize, predict: impl Fn(&Messy) -> Vec<f64>) -> [f64; 2] {
    let cell = |(row, own): (usize, usize)| {
        if own == column { (row % 50) as f64 / 8.0 - 3.0 } else { messy.x[[row / 50, own]] }
    };
    let signal = (0..40 * 50).map(|row| f64::from(row % 5) - 2.0).collect();
    let predicted = predict(&Messy { x: Array2::from_shape_fn((40 * 50, 5), cell), signal, weights: None });
    let steps = predicted.chunks(50).flat_map(|path| path.windows(2).map(|pair| pair[1] - pair[0]));
    steps.fold([0.0; 2], |[least, most], step| [step.min(least), step.max(most)])
}

#[test]
fn a_constrained_prediction_moves_one_way_where_a_free_one_moves_both() {
    let mut messy = Messy::new(1, 500, true);
    messy.x.column_mut(1).mapv_inplace(|value| -value);
    let free = Boosting::new().rate(0.3).rounds(20);
    let bound = free.clone().decreasing("x0").increasing("x0").decreasing("x1");
    let paths = |model: &Boosting, column: usize| {
        let values = |model: Boosting| {
            changes(&messy, column, |new| {
                predictions(model.clone(), &messy.regression(), &new.regression()).values().to_vec()
            })
        };
        let chances = changes(&messy, column, |new| {
            let found = predictions(model.clone(), &messy.classification(2), &new.classification(2));
            found.probabilities().unwrap().column(1).to_vec()
        });
        [values(model.clone()), values(model.clone().objective(Objective::AbsoluteError).random_thresholds()), chances]
    };
    assert!([0, 1].iter().flat_map(|&column| paths(&free, column)).all(|[least, most]| least < 0.0 && most > 0.0));
    assert!(paths(&bound, 0).iter().all(|&[least, most]| least == 0.0 && most > 0.0));
    assert!(paths(&bound, 1).iter().all(|&[least, most]| least < 0.0 && most == 0.0));
}

#[test]
fn a_gap_can_be_all_that_tells_rows_apart() -> heldout::Result<()> {
    let data = Dataset::regression(AllowMissing(column(&[7.0, f64::NAN].repeat(10))), [1.0, 3.0].repeat(10))?;
    for found in [
        predictions(plain_boosting().rounds(1), &data, &data),
        predictions(Forest::new().min_leaf_size(1), &data, &data),
    ] {
        assert_eq!(found.values()[..2], [1.0, 3.0]);
    }
    Ok(())
}
