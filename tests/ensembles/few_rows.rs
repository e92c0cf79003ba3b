//! The defaults on a handful of rows.

use heldout::prelude::*;

use super::predictions;
use crate::common::column;

#[test]
fn the_defaults_follow_a_line_through_a_few_rows() -> heldout::Result<()> {
    for rows in 4..=20 {
        let y = Vec::from_iter((0..rows).map(|row| row as f64));
        let data = Dataset::regression(column(&y), y.clone())?;
        for data in [data.clone().with_times(0..rows as i64)?, data] {
            for found in [predictions(Boosting::new(), &data, &data), predictions(Forest::new(), &data, &data)] {
                let rise = found.values()[rows - 1] - found.values()[0];
                assert!(rise > y[rows - 1] / 3.0, "{rows} rows: {:?}", found.values());
            }
        }
    }
    Ok(())
}

#[test]
fn default_boosting_tells_two_classes_of_a_few_rows_apart() -> heldout::Result<()> {
    for each in 3..=10 {
        let labels = Vec::from_iter((0..2 * each).map(|row| row / each));
        let x = Vec::from_iter(labels.iter().enumerate().map(|(row, &class)| f64::from(100 * class) + row as f64));
        let data = Dataset::classification(column(&x), labels.clone())?;
        assert_eq!(predictions(Boosting::new(), &data, &data).values(), labels);
    }
    Ok(())
}
