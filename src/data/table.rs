use std::sync::Arc;

use ndarray::ArcArray2;
use xxhash_rust::xxh3::Xxh3;

use super::{RowSet, Schema, Structure, Targets};

/// The storage behind a dataset. Clones share every column.
#[derive(Debug, Clone)]
pub(crate) struct Table {
    /// Row-major.
    pub x: ArcArray2<f64>,
    pub schema: Arc<Schema>,
    pub structure: Structure,
    pub weights: Option<Arc<Vec<f64>>>,
    /// The fingerprint of the data that these rows were cut from, if they were.
    pub cut_from: Option<u128>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.structure.len
    }

    pub fn gather(&self, rows: &RowSet) -> Self {
        Self {
            x: rows.gather_matrix(self.x.view()).into(),
            schema: self.schema.clone(),
            structure: self.structure.gather(rows),
            weights: self.weights.as_ref().map(|weights| rows.gather_shared(weights)),
            cut_from: self.cut_from,
        }
    }

    /// With a row's id, this is the row's identity.
    pub fn source(&self) -> u128 {
        self.cut_from.unwrap_or_else(|| self.fingerprint())
    }

    /// A hash of the features and targets, in order.
    pub fn fingerprint(&self) -> u128 {
        let mut hash = Xxh3::new();
        hash.update(bytemuck::cast_slice(self.x.as_slice().expect("features are row-major")));
        match self.structure.targets() {
            Some(Targets::Values(values)) => hash.update(bytemuck::cast_slice(values)),
            Some(Targets::Classes(codes)) => hash.update(bytemuck::cast_slice(codes)),
            None => {}
        }
        hash.digest128()
    }
}
