//! A penalised fit is right if, and only if, it meets the Karush-Kuhn-Tucker conditions.

use heldout::ndarray::Array1;
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::seeded;
use crate::linear::hard_data::hard_data;
use crate::linear::predict;

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_member_of_a_path_is_optimal(
        case in hard_data(),
        (rows, columns) in prop::sample::select(vec![(60, 8), (30, 30), (20, 150)]),
        l1_share in prop::sample::select(vec![0.0, 0.3, 1.0]),
        scaled: bool,
    ) {
        let (x, y, weights) = case.arrays(rows, columns);
        let shares = &weights / weights.sum();
        let path = if scaled { ElasticNet::path(l1_share) } else { ElasticNet::path(l1_share).unscaled() };
        let members: Vec<usize> = (0..path.size()).step_by(7).collect();
        let spread = |values: &Array1<f64>| shares.dot(&(values - shares.dot(values)).powi(2)).sqrt();

        for fitted in path.fit_members(&case.dataset(rows, columns).rows(), &members).unwrap() {
            let fitted = fitted.unwrap();
            let residuals = &shares * (&y - Array1::from(predict(&fitted, x.clone())));
            prop_assert!(residuals.sum().abs() <= 1e-9 * spread(&y));
            for (column, coefficient) in x.columns().into_iter().zip(fitted.coefficients()) {
                let column = &column - column[0];
                let scale = if scaled && spread(&column) > 0.0 { spread(&column) } else { 1.0 };
                let (slope, l1) = (coefficient * scale, l1_share * fitted.penalty());
                let gradient = column.dot(&residuals) / scale - (fitted.penalty() - l1) * slope;
                let miss = if slope == 0.0 { gradient.abs() - l1 } else { (gradient - l1 * slope.signum()).abs() };
                prop_assert!(miss <= 1e-8 * spread(&y) * spread(&column) / scale, "{miss} at penalty {}", fitted.penalty());
            }
        }
    }
}
