use std::ops::RangeInclusive;

use foldhash::HashMap;
use ndarray::Array2;
use xxhash_rust::xxh3::xxh3_64;

use super::Outcomes;
use super::mean_loss::{MeanLoss, mean_loss_metric};
use crate::data::{Classification, IntoFeatures, Label, distinct_names, label_name, listed};
use crate::error::{DataError, MetricError, OutOfRange, Result};
use crate::numeric::sum::{Fill, pairwise};
use crate::text::inert;

/// The mean cost per row, where each pair of a true and a predicted class has its own cost.
///
/// Its name lists the costs that are not zero. If there are over six, or they take over 90 characters, it gives their
/// range and an id.
///
/// ```
/// use heldout::metric::{CostMatrix, Metric, Truth};
/// use heldout::ndarray::array;
///
/// // Missing a fraud costs 50, and a false alarm 2.
/// let cost = CostMatrix::new(["fraud", "honest"], array![[0.0, 50.0], [2.0, 0.0]])?;
/// let outcomes = Truth::labels(["fraud", "honest"]).predicted(["honest", "honest"])?;
/// assert_eq!(cost.score(&outcomes)?, 25.0);
/// assert_eq!(cost.name(), "mean cost (fraud as honest: 50, honest as fraud: 2)");
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct CostMatrix {
    positions: HashMap<String, usize>,
    costs: Array2<f64>,
    name: String,
    /// A hash of the classes and costs, which tells matrices apart where the name does not.
    digest: u32,
}

impl CostMatrix {
    /// `costs` has a row for each true class and a column for each predicted one, both in the order of `classes`.
    ///
    /// A negative cost is a gain. Every class of the data must be listed.
    ///
    /// # Errors
    /// If a class is listed twice, the shape does not fit, or a cost is not finite.
    pub fn new(classes: impl IntoIterator<Item = impl Label>, costs: impl IntoFeatures) -> Result<Self> {
        let names = distinct_names(listed("classes", classes)?.iter().map(label_name))?;
        let costs = costs.into_features();
        for (what, found) in [("rows of costs", costs.nrows()), ("columns of costs", costs.ncols())] {
            if found != names.len() {
                return Err(DataError::LengthMismatch { what, found, per: "classes", expected: names.len() }.into());
            }
        }
        costs.iter().try_for_each(|&cost| OutOfRange::check("a cost", cost, cost.is_finite(), "finite"))?;
        let positions = names.iter().cloned().zip(0..).collect();
        let cells = costs.iter().flat_map(|cost| cost.to_le_bytes());
        let digest = xxh3_64(&format!("{names:?}").bytes().chain(cells).collect::<Vec<u8>>()) as u32;
        Ok(Self { name: format!("mean cost ({})", summary(&names, &costs, digest)), positions, costs, digest })
    }

    /// Gives it a name of your own for tables and reports, such as "loss per loan". Other metrics must not have it too.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Where each class, by code, is in the matrix.
    fn positions_of(&self, classes: &[String]) -> Result<Vec<usize>, MetricError> {
        let position = |class: &String| {
            self.positions.get(class).copied().ok_or_else(|| MetricError::MissingCosts { class: class.clone() })
        };
        classes.iter().map(position).collect()
    }
}

/// The costs that are not zero. If those would not fit in a heading, their range, and the digest to keep names distinct.
fn summary(classes: &[String], costs: &Array2<f64>, digest: u32) -> String {
    const MOST_CELLS: usize = 6;
    const MOST_CHARACTERS: usize = 90;
    let cell = |((truth, predicted), cost): ((usize, usize), &f64)| {
        (*cost != 0.0).then(|| format!("{} as {}: {cost}", classes[truth], classes[predicted]))
    };
    let cells = Vec::from_iter(costs.indexed_iter().filter_map(cell).take(MOST_CELLS + 1));
    let listed = inert(&cells.join(", "));
    match cells.len() {
        0 => "all 0".to_owned(),
        1..=MOST_CELLS if listed.chars().count() <= MOST_CHARACTERS => listed,
        _ => {
            let [least, most] =
                [f64::min, f64::max].map(|pick| costs.fold(costs[[0, 0]], |end, &cost| pick(end, cost)));
            format!("{} classes, costs from {least} to {most}, id {digest:08x}", classes.len())
        }
    }
}

impl MeanLoss<Classification> for CostMatrix {
    const RANGE: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

    fn title(&self) -> String {
        self.name.clone()
    }

    fn stored_title(&self) -> String {
        format!("mean cost (matrix {:08x})", self.digest)
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        let (positions, predicted) = (self.positions_of(outcomes.classes())?, outcomes.predicted_for(|| self.title())?);
        Ok(pairwise(outcomes.truth(), predicted, move |truth, predicted| {
            self.costs[[positions[truth as usize], positions[predicted as usize]]]
        }))
    }

    fn check(&self, classes: &[String]) -> Result<()> {
        Ok(self.positions_of(classes).map(drop)?)
    }
}

mean_loss_metric!(Classification: CostMatrix);
