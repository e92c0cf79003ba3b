//! The stored form of a [`FittedKnn`]: its settings and training rows. Loading fits it again.
//!
//! The rows keep their order, and those of weight zero stay, since both decide the order in which tied votes add up.

use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::index::Options;
use super::{FittedKnn, Knn};
use crate::data::{Rows, Schema, Structure, Table, TargetColumn, Targets, Task, check_targets, check_weights};
use crate::error::{Result, SaveError};
use crate::model::Model;
use crate::store::{Loaded, Numbers, Save, SavedPart, Tag, check_count, check_target, invalid};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredKnn {
    k: usize,
    scaled: bool,
    distance_weighted: bool,
    /// Row after row.
    features: Numbers,
    /// Values, or class codes.
    targets: Numbers,
    weights: Option<Numbers>,
}

impl Save for FittedKnn {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Knn, &StoredKnn::of(self)))
    }
}

impl StoredKnn {
    fn of(model: &FittedKnn) -> Self {
        let (index, table) = (&model.index, &model.index.table);
        Self {
            k: model.k,
            scaled: index.spread.is_some(),
            distance_weighted: index.by_distance,
            features: Numbers(table.x.iter().copied().collect()),
            targets: match table.structure.targets().expect("training rows have targets") {
                Targets::Values(values) => values.into(),
                Targets::Classes(codes) => Numbers(codes.iter().copied().map(f64::from).collect()),
            },
            weights: table.weights.as_ref().map(|weights| weights[..].into()),
        }
    }

    pub fn restore<T: Task>(self, schema: &Arc<Schema>) -> Loaded<FittedKnn> {
        let (rows, columns) = (self.targets.0.len(), schema.columns().len());
        check_count("feature values", self.features.0.len(), rows.saturating_mul(columns))?;
        self.targets.0.iter().try_for_each(|&target| check_target(target, schema))?;
        let x = Array2::from_shape_vec((rows, columns), self.features.0).map_err(invalid)?;
        let knn = Knn { k: self.k, options: Options { scaled: self.scaled, by_distance: self.distance_weighted } };
        let weights = self.weights.map(|weights| weights.0);
        training_rows::<T>(x, self.targets.0, weights, schema).and_then(|rows| knn.fit(&rows)).map_err(invalid)
    }
}

fn training_rows<T: Task>(
    x: Array2<f64>,
    targets: Vec<f64>,
    weights: Option<Vec<f64>>,
    schema: &Arc<Schema>,
) -> Result<Rows<T>> {
    schema.check(x.view())?;
    check_targets(&targets)?;
    weights.iter().try_for_each(|weights| check_weights(weights, x.nrows()))?;
    let targets = match T::targets(&[]) {
        Targets::Values(_) => TargetColumn::Values(Arc::new(targets)),
        Targets::Classes(_) => TargetColumn::Classes(Arc::new(targets.iter().map(|&code| code as u32).collect())),
    };
    let structure = Structure { targets, class_names: schema.classes.clone(), ..Structure::rows(x.nrows()) };
    let weights = weights.map(Arc::new);
    Ok(Rows::all(Table { x: x.into(), schema: schema.clone(), structure, weights, cut_from: None }))
}
