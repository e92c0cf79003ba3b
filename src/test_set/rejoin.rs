//! Putting the development rows and the opened test rows back together.

use std::sync::Arc;

use ndarray::{Axis, concatenate};

use crate::data::{Float, RowSet, Structure, Table, TargetColumn};
use crate::diagnose::keep_twins_together;

/// The development rows and the aligned test rows as one table, in the order of their ids.
pub(super) fn rejoin(development: &Table, test: &Table) -> Table {
    fn join<V: Copy>(a: &Arc<Vec<V>>, b: &Arc<Vec<V>>) -> Arc<Vec<V>> {
        Arc::new([a.as_slice(), b.as_slice()].concat())
    }
    fn join_if_both<V: Copy>(a: &Option<Arc<Vec<V>>>, b: &Option<Arc<Vec<V>>>) -> Option<Arc<Vec<V>>> {
        Some(join(a.as_ref()?, b.as_ref()?))
    }
    let (a, b) = (&development.structure, &test.structure);
    let ids = join(&a.gather_ids(&RowSet::all(a.len)), &b.gather_ids(&RowSet::all(b.len)));
    let mut order: Vec<usize> = (0..ids.len()).collect();
    order.sort_by_key(|&row| ids[row]);
    let structure = Structure {
        len: ids.len(),
        targets: match (&a.targets, &b.targets) {
            (TargetColumn::Values(a), TargetColumn::Values(b)) => TargetColumn::Values(join(a, b)),
            (TargetColumn::Classes(a), TargetColumn::Classes(b)) => TargetColumn::Classes(join(a, b)),
            _ => unreachable!("both sides have one task"),
        },
        groups: join_if_both(&a.groups, &b.groups),
        times: join_if_both(&a.times, &b.times),
        ids: Some(ids),
        unseen: a.unseen,
        ..b.clone()
    };
    let x = f64::widen(concatenate(Axis(0), &[development.x.view(), test.x.view()]).expect("the columns are aligned"));
    let weights = join_if_both(&development.weights, &test.weights);
    let mut all = Table { x: x.into(), structure, weights, ..test.clone() }.gather(&order.into());
    if all.structure.keeps_twins {
        keep_twins_together(&mut all);
    }
    all
}
