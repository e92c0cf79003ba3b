//! Fitting several forests by growing the largest.

use std::sync::Arc;

use super::bag::Bags;
use super::fitted::{Average, FittedForest};
use super::grow::Grower;
use super::search::Features;
use super::{Forest, usual_leaf_size};
use crate::data::{Rows, Task};
use crate::error::Result;
use crate::model::for_usable;
use crate::models::ensemble::{Binned, Binning, Ensemble, Sample, UNLIMITED};
use crate::numeric::parallel;
use crate::numeric::quantiles::{middle, sample_of};

/// Fits `forests`, which differ only in their number of trees.
pub(super) fn fit_together<T: Task>(forests: &[Forest], rows: &Rows<T>) -> Result<Vec<Result<FittedForest>>> {
    let sizes = Vec::from_iter(forests.iter().map(|forest| forest.size().map(|trees| rows.iterations(trees))));
    Ok(for_usable(&sizes, |sizes| {
        let largest = sizes.iter().fold(0, |most, &&trees| trees.max(most));
        let (whole, _) = grow(&forests[0], largest, &Sample::of(rows)?)?;
        Ok(sizes.iter().map(|&&trees| Ok(FittedForest { trees, ..whole.clone() })).collect())
    }))
}

/// `forest` with this many `trees`, and the bins of the rows that it grew on.
pub(super) fn grow(forest: &Forest, trees: usize, sample: &Sample<'_>) -> Result<(FittedForest, Binned)> {
    forest.growth.check()?;
    let (binning, binned) = Binning::fit(sample)?;
    let (classes, features) = (sample.classes(), binning.features.len() as f64);
    let (targets, average) = if classes == 0 {
        let scale = sample.target_scale();
        let targets = sample.scaled_targets(scale);
        // Leaves hold single precision, so they are measured from a typical target and not from 0.
        let centre = middle(&mut Vec::from_iter(sample_of(targets.len()).map(|row| targets[row]))).unwrap_or(0.0);
        (targets.into_iter().map(|target| target - centre).collect(), Average::Values { centre, scale })
    } else {
        (sample.targets.clone(), Average::Classes { shares: sample.class_shares().into() })
    };
    let tried = match forest.growth.column_share {
        Some(share) => (share * features).ceil(),
        None if classes == 0 => (features / 3.0).ceil(),
        None => features.sqrt(),
    };
    let grower = Grower {
        sample,
        targets,
        features: Features {
            bins: binned.by_row(&Vec::from_iter(0..binning.features.len()), binning.features.len()),
            lanes: binning.features.iter().map(|feature| (feature.lane(), feature.end())).collect(),
        },
        bags: Bags::new(sample),
        tried: tried as usize,
        max_depth: forest.growth.max_depth.unwrap_or(UNLIMITED),
        min_leaf_size: forest.growth.leaf_size(usual_leaf_size(classes == 0), sample.len()),
        is_extremely_randomised: forest.is_extremely_randomised,
    };
    let grown = parallel::map(0..trees, |tree| grower.grow(tree)).into_iter().collect::<Result<_, _>>()?;
    let ensemble = Ensemble { binning, trees: grown, outputs: average.outputs() };
    Ok((FittedForest { ensemble: Arc::new(ensemble), average, trees }, binned))
}
