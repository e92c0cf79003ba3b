//! Making twins one group, so that no split separates them.

use std::sync::Arc;

use super::twins::Contents;
use crate::data::{Dataset, Table, Task, number_keys};

impl<T: Task, L> Dataset<T, L> {
    /// Makes rows with the same features and target one group, so that no split separates them.
    ///
    /// Call it before holding out a test set, and after declaring groups: those that share a row are merged. Without
    /// twins it changes no split. A test set that repeats one of these rows is then refused.
    pub fn keeping_twins_together(mut self) -> Self {
        keep_twins_together(&mut self.table);
        self
    }
}

pub(crate) fn keep_twins_together(table: &mut Table) {
    let (Contents { of_row, distinct }, structure) = (Contents::of(table), &mut table.structure);
    structure.keeps_twins = true;
    if distinct == of_row.len() {
        return;
    }
    let declared = structure.groups().unwrap_or(&of_row);
    let groups = merge(&of_row, distinct, declared);
    structure.group_ids = structure.group_ids.renumbered(declared, &groups);
    structure.groups = Some(Arc::new(groups));
}

/// The connected components of rows that share a content or a group, by union-find on the contents.
fn merge(contents: &[u32], distinct: usize, groups: &[u32]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut node: u32) -> u32 {
        while parents[node as usize] != node {
            parents[node as usize] = parents[parents[node as usize] as usize];
            node = parents[node as usize];
        }
        node
    }
    let (mut parents, mut first_of_group) = (Vec::from_iter(0..distinct as u32), foldhash::HashMap::default());
    for (&content, &group) in contents.iter().zip(groups) {
        let first = root(&mut parents, *first_of_group.entry(group).or_insert(content));
        let own = root(&mut parents, content);
        parents[own as usize] = first;
    }
    number_keys(contents.iter().map(|&content| root(&mut parents, content))).0
}
