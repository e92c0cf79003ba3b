//! Splitting schemes.

mod cases;
mod pinned;
mod properties;
mod refusals;
mod with_datasets;

use heldout::prelude::*;

/// Each fold's (training, validation) rows.
fn sides(scheme: impl CrossValidator, rows: &Structure) -> Vec<(Vec<usize>, Vec<usize>)> {
    scheme.folds(rows).unwrap().iter().map(|fold| (fold.training.to_vec(), fold.validation.to_vec())).collect()
}

fn validated(scheme: impl CrossValidator, rows: &Structure) -> Vec<Vec<usize>> {
    sides(scheme, rows).into_iter().map(|(_, validation)| validation).collect()
}

fn classes(labels: &[u8]) -> Structure {
    Structure::rows(labels.len()).with_classes(labels.to_vec()).unwrap()
}

fn groups(ids: &[u8]) -> Structure {
    Structure::rows(ids.len()).with_groups(ids).unwrap()
}

fn times(times: &[i64]) -> Structure {
    Structure::rows(times.len()).with_times(times.to_vec()).unwrap()
}

/// The distinct `values` at `rows`, sorted.
fn distinct<V: Ord + Copy>(values: &[V], rows: &[usize]) -> Vec<V> {
    std::collections::BTreeSet::from_iter(rows.iter().map(|&row| values[row])).into_iter().collect()
}
