//! The histogram search against a search of every split, on data so small that each value has a bin.

use approx::assert_relative_eq;
use heldout::data::AllowMissing;
use heldout::ndarray::{Array2, ArrayView1, s};
use heldout::prelude::*;
use proptest::prelude::*;

use super::{Messy, plain_boosting, predictions, with_levels};
use crate::common::{Draws, column, seeded};

/// The one of [`table`] that holds levels.
const CATEGORY: usize = 3;

/// Scores that agree to 16 bits count as tied.
const TIE: f64 = 1e-4;

/// Without the column of many levels, whose means are no plain split.
fn table(messy: &Messy) -> Array2<f64> {
    messy.x.slice(s![.., ..=CATEGORY]).to_owned()
}

/// Each way to split `rows`: at a threshold with the gaps on either side, or one repeated level from the rest.
fn all_splits(x: &Array2<f64>, rows: &[usize]) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut splits = Vec::new();
    for (position, cells) in x.columns().into_iter().enumerate() {
        for pivot in rows.iter().map(|&row| cells[row]) {
            let is_pivot = |row: usize| cells[row].to_bits() == pivot.to_bits();
            if position != CATEGORY {
                splits.push(rows.iter().partition(|&&row| cells[row] <= pivot));
                splits.push(rows.iter().partition(|&&row| cells[row] <= pivot || cells[row].is_nan()));
            } else {
                splits.push(rows.iter().partition(|&&row| is_pivot(row)));
            }
        }
    }
    splits
}

/// Whether some level is in only one row with weight. Such levels share a bin.
fn has_lone_level(x: &Array2<f64>, rows: &[usize]) -> bool {
    let bits = |row: usize| x[[row, CATEGORY]].to_bits();
    rows.iter().any(|&row| rows.iter().filter(|&&other| bits(other) == bits(row)).count() == 1)
}

/// The weighted squared error of `rows` × outputs about their means.
fn spread(y: &Array2<f64>, weights: &[f64], rows: &[usize]) -> f64 {
    let total: f64 = rows.iter().map(|&row| weights[row]).sum();
    let of_output = |y: ArrayView1<'_, f64>| {
        let mean = rows.iter().map(|&row| weights[row] * y[row]).sum::<f64>() / total;
        rows.iter().map(|&row| weights[row] * (y[row] - mean).powi(2)).sum::<f64>()
    };
    y.columns().into_iter().map(of_output).sum()
}

/// The split that the `predicted` values show must remove as much of the spread as the best of all does.
fn assert_best_split(messy: &Messy, y: &Array2<f64>, predicted: &[Vec<f64>], min_leaf_size: usize) {
    let weights = messy.weights.clone().unwrap_or(vec![1.0; y.nrows()]);
    let rows = Vec::from_iter((0..y.nrows()).filter(|&row| weights[row] > 0.0));
    if has_lone_level(&messy.x, &rows) {
        return;
    }
    let gain = |(left, right): (Vec<usize>, Vec<usize>)| match left.len().min(right.len()) >= min_leaf_size {
        true => spread(y, &weights, &rows) - spread(y, &weights, &left) - spread(y, &weights, &right),
        false => 0.0,
    };
    let best = all_splits(&table(messy), &rows).into_iter().map(gain).fold(0.0, f64::max);
    let found = gain(rows.iter().partition(|&&row| predicted[row] == predicted[rows[0]]));
    assert_relative_eq!(found, best, epsilon = 0.0, max_relative = TIE);
}

/// In one group, every bootstrap sample is the rows themselves.
fn declared<T: heldout::data::Task, L>(data: Dataset<T, L>, messy: &Messy) -> Dataset<T, L> {
    let data = with_levels(data, "x3", 4).with_groups(vec![0; messy.x.nrows()]).unwrap();
    messy.weights.iter().fold(data, |data, weights| data.with_weights(weights.clone()).unwrap())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_split_of_values_is_the_best_of_all(seed: u64, rows in 30_usize..130, weighted: bool, leaf in 1_usize..12) {
        let (messy, leaf) = (Messy::new(seed, rows, weighted), if weighted { 1 } else { leaf });
        let data = declared(Dataset::regression(AllowMissing(table(&messy)), messy.signal.clone())?, &messy);
        let boosted = predictions(plain_boosting().rounds(1).max_leaves(2).min_leaf_size(leaf), &data, &data);
        let grown = predictions(Forest::new().trees(1).max_depth(1).min_leaf_size(leaf).column_share(1.0), &data, &data);
        for predicted in [boosted, grown] {
            let predicted = Vec::from_iter(predicted.values().iter().map(|&value| vec![value]));
            assert_best_split(&messy, &column(&messy.signal.to_vec()), &predicted, leaf);
        }
    }

    #[test]
    fn a_forest_splits_classes_by_the_least_gini_impurity(seed: u64, rows in 30_usize..130, weighted: bool, classes in 2_usize..6) {
        let messy = Messy::new(seed, rows, weighted);
        let labels = messy.classification(classes).y();
        let data = declared(Dataset::classification(AllowMissing(table(&messy)), labels.clone())?, &messy);
        let predicted = predictions(Forest::new().trees(1).max_depth(1).column_share(1.0), &data, &data);
        let predicted = Vec::from_iter(predicted.probabilities().unwrap().rows().into_iter().map(|row| row.to_vec()));
        let indicators = Array2::from_shape_fn((rows, classes), |(row, class)| f64::from(labels[row] == class));
        assert_best_split(&messy, &indicators, &predicted, 1);
    }
}

/// Each leaf's rows, after always splitting the leaf that gains most in G² / (H + λ).
fn leaves_by_definition(
    x: &Array2<f64>,
    slopes: &[f64],
    curvatures: &[f64],
    penalty: f64,
    count: usize,
) -> Vec<Vec<usize>> {
    let sum = |values: &[f64], rows: &[usize]| rows.iter().map(|&row| values[row]).sum::<f64>();
    let worth = |rows: &[usize]| sum(slopes, rows).powi(2) / (sum(curvatures, rows) + penalty);
    let mut leaves = vec![Vec::from_iter(0..x.nrows())];
    while leaves.len() < count {
        let splits = leaves.iter().enumerate().flat_map(|(leaf, rows)| {
            all_splits(x, rows)
                .into_iter()
                .map(move |(left, right)| (worth(&left) + worth(&right) - worth(rows), leaf, left, right))
        });
        let (_, leaf, left, right) = splits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        leaves[leaf] = left;
        leaves.push(right);
    }
    leaves
}

#[test]
fn boosting_of_two_classes_equals_newtons_steps_on_exhaustively_grown_trees() -> heldout::Result<()> {
    let (rate, penalty, rounds, leaves) = (0.3, 0.7, 4, 5);
    for seed in 0..4 {
        let messy = Messy::new(seed, 90, false);
        let (x, labels, mut draws) = (table(&messy), messy.classification(2).y(), Draws::new(seed));
        let weights = Vec::from_iter((0..90).map(|_| 0.5 + draws.uniform()));
        let data = with_levels(Dataset::classification(AllowMissing(&x), labels.clone())?, "x3", 4)
            .with_weights(&weights[..])?;

        let mean_weight = weights.iter().sum::<f64>() / 90.0;
        let weights = Vec::from_iter(weights.iter().map(|weight| weight / mean_weight));
        let weight_of =
            |class: usize| 0.5 + (0..90).filter(|&row| labels[row] == class).map(|row| weights[row]).sum::<f64>();
        let mut margins = vec![(weight_of(1) / weight_of(0)).ln(); 90];
        let chances = |margins: &[f64]| Vec::from_iter(margins.iter().map(|margin| 1.0 / (1.0 + (-margin).exp())));
        for _ in 0..rounds {
            let p = chances(&margins);
            let slopes = Vec::from_iter((0..90).map(|row| weights[row] * (labels[row] as f64 - p[row])));
            let curvatures = Vec::from_iter((0..90).map(|row| weights[row] * p[row] * (1.0 - p[row])));
            for rows in leaves_by_definition(&x, &slopes, &curvatures, penalty, leaves) {
                let sum = |values: &[f64]| rows.iter().map(|&row| values[row]).sum::<f64>();
                let step = sum(&slopes) / (sum(&curvatures) + penalty);
                rows.iter().for_each(|&row| margins[row] += rate * step);
            }
        }
        let model = plain_boosting().rate(rate).penalty(penalty).rounds(rounds).max_leaves(leaves);
        let found = predictions(model, &data, &data).probabilities().unwrap().column(1).to_vec();
        assert_relative_eq!(found[..], chances(&margins)[..], epsilon = 0.0, max_relative = 1e-6);
    }
    Ok(())
}

#[test]
fn a_threshold_lies_halfway_and_a_first_gap_goes_with_most_rows() -> heldout::Result<()> {
    let data = Dataset::regression(AllowMissing(column(&[1.0, 2.0, 8.0, 9.0, 10.0])), vec![0.0, 0.0, 5.0, 5.0, 5.0])?;
    let (data, new) = (data.with_groups([0; 5])?, column(&[-1e300, 5.0, 5.000001, 1e300, f64::NAN]));
    let new = Dataset::regression(AllowMissing(new), vec![0.0; 5])?;
    for predicted in
        [predictions(plain_boosting().rounds(1), &data, &new), predictions(Forest::new().min_leaf_size(1), &data, &new)]
    {
        assert_eq!(predicted.values(), [0.0, 0.0, 5.0, 5.0, 5.0]);
    }
    Ok(())
}

#[test]
fn trees_of_many_leaves_fit_each_row_and_predict_alike_alone_and_in_a_batch() -> heldout::Result<()> {
    let mut draws = Draws::new(1);
    let x = Array2::from_shape_fn((1100, 2), |(row, column)| [row / 40, row % 40][column] as f64);
    let y = Vec::from_iter((0..1100).map(|_| draws.normal()));
    let data = Dataset::regression(&x, y.clone())?.with_groups([0; 1100])?;
    let fit = |model: &dyn Fn(&Dataset<Regression>) -> Predictions<Regression>| {
        let batch = model(&data);
        assert_relative_eq!(batch.values(), &y[..], epsilon = 1e-6);
        let few = Dataset::regression(x.slice(s![1090..1093, ..]), vec![0.0; 3]).unwrap();
        assert_eq!(model(&few).values(), &batch.values()[1090..1093]);
    };
    fit(&|new| predictions(plain_boosting().rounds(1).max_leaves(4096), &data, new));
    fit(&|new| predictions(Forest::new().trees(9).min_leaf_size(1), &data, new));
    fit(&|new| predictions(Forest::new().trees(9).min_leaf_size(1).extremely_randomised(), &data, new));
    Ok(())
}

/// The noise has a variance of 0.25, and the signal of 1.25.
#[test]
fn on_many_rows_a_leaf_still_holds_the_mean_of_all_its_rows() -> heldout::Result<()> {
    let (mut draws, rows) = (Draws::new(2), 20_000);
    let x = draws.normal_matrix(rows, 3);
    let truth = x.rows().into_iter().map(|row| 2.0 * f64::from(row[0] > 0.0) + f64::from(row[2] > 0.0));
    let y = Vec::from_iter(truth.map(|truth| truth + 0.5 * draws.normal()));
    let data = Dataset::regression(&x, y.clone())?;
    let predicted = predictions(plain_boosting().rounds(1).max_leaves(4), &data, &data);
    let residuals = Vec::from_iter(y.iter().zip(predicted.values()).map(|(y, value)| (value.to_bits(), y - value)));
    assert!(residuals.iter().map(|(_, residual)| residual * residual).sum::<f64>() < 0.28 * rows as f64);
    let in_first_leaf = residuals.iter().filter(|(leaf, _)| *leaf == residuals[0].0);
    assert!(in_first_leaf.map(|(_, residual)| residual).sum::<f64>().abs() < 1e-7 * rows as f64);
    Ok(())
}
