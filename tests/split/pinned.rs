//! A seed must give the same split on every machine and in every release. These snapshots never change.

use heldout::split::{Bootstrap, HashHoldout};

use super::*;

#[test]
fn seeded_splits_never_change() {
    let labels = Vec::from_iter((0..24).map(|row| u8::from(row >= 16)));
    let ids = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 4, 5, 5, 5, 6, 6, 7, 7, 7, 8, 9, 9];
    let show =
        |scheme: &dyn CrossValidator, rows: &Structure| scheme.folds(rows).unwrap().summary(rows).unwrap().to_string();
    let mut tables = Vec::new();
    for rows in [Structure::rows(24), classes(&labels), groups(&ids), classes(&labels).with_groups(ids).unwrap()] {
        let holdout = Holdout::fraction(0.25);
        let schemes: [&dyn CrossValidator; 4] =
            [&holdout, &holdout.clone().repeats(2), &KFold::new(3).seed(7), &Bootstrap::new(2)];
        tables.extend(schemes.map(|scheme| show(scheme, &rows)));
    }
    tables.push(show(&HashHoldout::new(0.25, 0..24), &Structure::rows(24)));
    let panel =
        Structure::rows(24).with_groups((0..24).map(|row| row % 4)).unwrap().with_times((0..24).map(|row| row / 4));
    tables.push(show(&TimeWindows::expanding(2).gap(1), &panel.unwrap()));
    tables.push(show(&TimeWindows::sliding(3, 200).gap(50), &times(&Vec::from_iter(0..1000))));
    insta::assert_snapshot!(tables.join("\n\n"));
}
