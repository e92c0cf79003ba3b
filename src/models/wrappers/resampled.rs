use super::forward::forward_with_other_rows;
use crate::data::{Classification, Rows};
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::numeric::random::{Random, derive_seed};
use crate::preprocess::MOST_CELLS;

/// Keeps these draws apart from the model's own use of the fold's seed.
const STREAM: u64 = u64::from_le_bytes(*b"resample");

/// Fits a model or family on training rows that are dropped or copied until the classes are even.
///
/// Validation and test rows are never resampled. The draw follows the selector's seed. Rows keep their order and
/// their weights, and rows of weight zero are left out. The model's probabilities describe the resampled classes.
#[derive(Debug, Clone)]
#[doc(alias("RandomUnderSampler", "RandomOverSampler"))]
pub struct Resampled<M> {
    model: M,
    upward: bool,
    ratio: f64,
}

impl<M> Resampled<M> {
    /// Drops random rows of the larger classes, down to the size of the smallest.
    pub fn down(model: M) -> Self {
        Self { model, upward: false, ratio: 1.0 }
    }

    /// Copies the rows of the smaller classes, as evenly as possible, up to the size of the largest.
    pub fn up(model: M) -> Self {
        Self { model, upward: true, ratio: 1.0 }
    }

    /// Stops once the smallest class has `ratio` times the rows of the largest. The default is 1.
    pub fn ratio(self, ratio: f64) -> Self {
        Self { ratio, ..self }
    }

    fn mark(&self, description: Description) -> Description {
        let wrapper = Description::built_in("Resampled").with("resampled", if self.upward { "up" } else { "down" });
        description.wrapped_in(if self.ratio == 1.0 { wrapper } else { wrapper.with("class_ratio", self.ratio) })
    }

    fn training_rows(&self, rows: &Rows<Classification>) -> Result<Rows<Classification>> {
        resample(rows, self.upward, self.ratio)
    }
}

fn resample(rows: &Rows<Classification>, upward: bool, ratio: f64) -> Result<Rows<Classification>> {
    OutOfRange::check("the class ratio", ratio, ratio > 0.0 && ratio <= 1.0, "above 0 and at most 1")?;
    rows.check_total_weight()?;
    let mut classes = vec![Vec::new(); rows.schema().classes().len()];
    let counted = (0..rows.len()).filter(|&row| rows.weight(row) > 0.0);
    counted.for_each(|row| classes[rows.y()[row] as usize].push(row));
    classes.retain(|class| !class.is_empty());

    let sizes = || classes.iter().map(Vec::len);
    let (smallest, largest) = (sizes().min().unwrap_or(0) as f64, sizes().max().unwrap_or(0) as f64);
    let wanted = |size: usize| match upward {
        true => size.max((largest * ratio).round() as usize),
        false => size.min((smallest / ratio).round() as usize),
    };
    let found: usize = sizes().map(wanted).sum();
    let limit = rows.len().max(MOST_CELLS / (rows.schema().columns().len() + 1));
    ModelError::check_limit("resampled rows", found, limit)?;

    let mut random = Random::new(derive_seed(rows.seed(), STREAM));
    let mut drawn = Vec::with_capacity(found);
    for class in &mut classes {
        random.shuffle(class);
        drawn.extend(class.iter().cycle().take(wanted(class.len())));
    }
    drawn.sort_unstable();
    Ok(rows.subset(&drawn.into()))
}

forward_with_other_rows!(Resampled.model for Classification);
