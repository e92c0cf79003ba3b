use ndarray::Array2;

use super::level_means::{classes_to_encode, prior_weight};
use super::level_values::Lookup;
use super::step::{built_in, check_size};
use super::summary::level_slot;
use super::{LevelValues, Step};
use crate::data::{Column, Rows, Targets, Task, compiled_here};
use crate::description::Description;
use crate::error::Result;
use crate::numeric::moments::{Moments, power_of_two_below};
use crate::numeric::{parallel, sum};

const INNER_FOLDS: usize = 10;

/// Replaces each level of a categorical column by its mean target, drawn towards the mean of all rows.
///
/// It suits columns with too many levels for [`OneHot`](super::OneHot). Levels are drawn in the more, the fewer rows they
/// have and the less they differ, so there is nothing to tune. A gap is a level, and a new level gets the mean of all.
///
/// For classes, the mean is a class's share, in a column `name: class` for each of the 8 commonest. Of two, one will do.
///
/// The model's own training rows get means from other rows only: the other 9 of 10 inner folds, which keep groups whole,
/// or earlier stretches of time. So it cannot learn to read a row's target off its level.
///
/// ```
/// use heldout::{model::{LevelValues, TargetEncoding}, prelude::*};
///
/// let (data, _) = Csv::open("examples/data/penguins.csv")?.skip_unlabelled().regression("body_mass_g")?;
/// let model = Pipeline::new().step_on(["species"], TargetEncoding).then(Ridge::new(0.01));
/// let selection = ModelSelector::new(RSquared).candidate(model).select(&data)?;
///
/// let means = selection.model().step::<LevelValues>().unwrap().of("species").unwrap();
/// assert_eq!(means[2].round(), 5074.0); // Gentoo
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[doc(alias("TargetEncoder", "mean encoding", "step_lencode"))]
pub struct TargetEncoding;

impl<T: Task> Step<T> for TargetEncoding {
    type Fitted = LevelValues;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        Description::built_in("TargetEncoding")
    }

    fn fit(&self, rows: &Rows<T>) -> Result<LevelValues> {
        Ok(self.fit_with_features(rows)?.0)
    }

    fn fit_with_features(&self, rows: &Rows<T>) -> Result<(LevelValues, Option<Array2<f64>>)> {
        let (values, features) = compiled_here!(encode as fn(&Rows<T>) -> Result<(LevelValues, Array2<f64>)>)(rows)?;
        Ok((values, Some(features)))
    }

    fn accepts(&self, column: &Column) -> bool {
        !column.is_numeric()
    }
}

/// What means are taken of: the target, or whether it is one class.
struct Outcome {
    /// What is added to a column's name.
    suffix: String,
    /// By row, divided by the `scale`, and less their `mean`.
    centred: Vec<f64>,
    mean: f64,
    scale: f64,
}

impl Outcome {
    fn all_of<T: Task>(rows: &Rows<T>, weights: &[f64]) -> Vec<Self> {
        let new = |suffix: String, values: Vec<f64>| {
            let counted = || values.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
            let scale = power_of_two_below(counted().fold(0.0, |most, (value, _)| value.abs().max(most)));
            let mean = Moments::of(counted().map(|(value, weight)| (value / scale, *weight))).mean();
            Self { suffix, centred: values.iter().map(|value| value / scale - mean).collect(), mean, scale }
        };
        match T::targets(rows.y()) {
            Targets::Values(values) => vec![new(String::new(), values.to_vec())],
            Targets::Classes(codes) => {
                let names = rows.schema().classes();
                let mut totals = vec![0.0; names.len()];
                codes.iter().zip(weights).for_each(|(&code, weight)| totals[code as usize] += weight);
                let is_class = |class: usize| codes.iter().map(|&code| f64::from(code as usize == class)).collect();
                let of_class = |class: usize| new(format!(": {}", names[class]), is_class(class));
                classes_to_encode(&totals).into_iter().map(of_class).collect()
            }
        }
    }

    /// Each of `count` slots' value, as `rows` show it.
    ///
    /// A level counts by how it differs from the mean of those rows. If it were by their own mean, that would be lowest
    /// where the rows left out have high targets.
    fn by_slot(&self, slots: &[usize], count: usize, rows: &[usize], weights: &[f64], prior: f64) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); count];
        for &row in rows.iter().filter(|&&row| weights[row] > 0.0) {
            let (sum, weight) = &mut sums[slots[row]];
            (*sum, *weight) = (*sum + weights[row] * self.centred[row], *weight + weights[row]);
        }
        let (sum, weight) = sums.iter().fold((0.0, 0.0), |total, own| (total.0 + own.0, total.1 + own.1));
        let mean = if weight > 0.0 { sum / weight } else { 0.0 };
        sums.iter().map(|(sum, weight)| self.scale * (self.mean + (sum - weight * mean) / (weight + prior))).collect()
    }
}

/// The values for new rows, and the features of `rows` themselves.
fn encode<T: Task>(rows: &Rows<T>) -> Result<(LevelValues, Array2<f64>)> {
    rows.check_total_weight()?;
    let (columns, x) = (rows.schema().columns(), rows.raw_x());
    let mut weights = rows.weights().map_or_else(|| vec![1.0; rows.len()], <[f64]>::to_vec);
    let total = sum::total(&weights);
    let counted = Vec::from_iter((0..rows.len()).filter(|&row| weights[row] / total > 0.0));
    weights.iter_mut().for_each(|weight| *weight = *weight / total * counted.len() as f64);
    let (outcomes, folds) = (Outcome::all_of(rows, &weights), rows.inner_folds(INNER_FOLDS)?);
    let width = columns.len() * outcomes.len();
    check_size(x, width)?;

    let of_counted = |values: &[f64]| Vec::from_iter(counted.iter().map(|&row| values[row]));
    let encode = |(column, outcome): (usize, &Outcome)| {
        // After the levels come a gap, and then any other code.
        let levels = columns[column].levels().len();
        let slots = Vec::from_iter(x.column(column).iter().map(|&code| level_slot(code, levels).unwrap_or(levels + 1)));
        let counted_slots = Vec::from_iter(counted.iter().map(|&row| slots[row]));
        let prior = prior_weight(&counted_slots, levels + 2, &of_counted(&outcome.centred), &of_counted(&weights));
        let by_slot = |rows: &[usize]| outcome.by_slot(&slots, levels + 2, rows, &weights, prior);
        let mut own = vec![0.0; rows.len()];
        for fold in &folds {
            let by_slot = by_slot(&fold.training.to_vec());
            fold.validation.for_each(|row| own[row] = by_slot[slots[row]]);
        }
        let (name, unseen) = (format!("{}{}", columns[column].name(), outcome.suffix), outcome.scale * outcome.mean);
        (Lookup { name, column, by_slot: by_slot(&counted)[..=levels].to_vec(), unseen }, own)
    };
    let each = (0..columns.len()).flat_map(|column| outcomes.iter().map(move |outcome| (column, outcome)));
    let (lookups, own): (Vec<Lookup>, Vec<Vec<f64>>) = parallel::map(each, encode).into_iter().unzip();
    let features = Array2::from_shape_fn((rows.len(), width), |(row, column)| own[column][row]);
    Ok((LevelValues { width: columns.len(), lookups }, features))
}
