//! How often the winner's ranges or sets hold the test targets.

use std::any::Any;

use super::{Opened, Report};
use crate::data::{Classification, Task, compiled_here};
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::model::Part;
use crate::models::finish::Sets;
use crate::numeric::moments::Moments;

/// How the ranges or sets of a winner did on the test rows. Shares and means follow the rows' weights.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The share of targets that they were to hold.
    pub asked: f64,
    /// The share that they held.
    pub found: f64,
    /// The mean width of a range, or the mean number of classes in a set.
    pub mean_size: f64,
    /// The name of each class that has test rows, and the share of those whose set holds it. Empty for regression.
    pub by_class: Vec<(String, f64)>,
}

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// How the winner's ranges or sets did.
    ///
    /// # Errors
    /// If the selection was given no coverage.
    pub fn coverage(&self) -> Result<Coverage> {
        compiled_here!((|opened| opened.coverage()) as fn(&Opened<'_, T>) -> Result<Coverage>)(self.opened())
    }
}

impl<T: Task> Opened<'_, T> {
    pub fn coverage(&self) -> Result<Coverage> {
        let (asked, by_row) = self.hits_and_sizes()?;
        let rows = self.rows();
        let mean = |of: &[usize], value: fn(&(bool, f64)) -> f64| {
            Moments::of(of.iter().map(|&row| (value(&by_row[row]), rows.weight(row)))).mean()
        };
        let counted = Vec::from_iter((0..rows.len()).filter(|&row| rows.weight(row) > 0.0));
        let mut of_class = vec![Vec::new(); rows.schema().classes().len()];
        for &row in counted.iter().filter(|_| !rows.schema().classes().is_empty()) {
            of_class[rows.y()[row].into() as usize].push(row);
        }
        let share = |of: &[usize]| mean(of, |&(is_held, _)| f64::from(is_held));
        let classes = rows.schema().classes().iter().zip(of_class).filter(|(_, own)| !own.is_empty());
        let by_class = classes.map(|(name, own)| (name.clone(), share(&own))).collect();
        Ok(Coverage { asked, found: share(&counted), mean_size: mean(&counted, |&(_, size)| size), by_class })
    }

    /// The coverage that was asked for, and for each row whether its target is held, and by a range or set of what size.
    fn hits_and_sizes(&self) -> Result<(f64, Vec<(bool, f64)>)> {
        let outermost = Part::of(&**self.results().winner()).value.ok_or(ModelError::NoCoverage)?;
        let (truth, predictions) =
            (self.rows().y().iter().map(|&target| target.into()), self.predictions() as &dyn Any);
        #[cfg(feature = "models")]
        if let (Some(ranges), Some(predictions)) = (
            outermost.downcast_ref::<crate::models::finish::Ranges>(),
            predictions.downcast_ref::<Predictions<crate::data::Regression>>(),
        ) {
            let each = ranges.around(self.rows().raw_x(), predictions.values())?.into_iter().zip(truth);
            return Ok((
                ranges.coverage,
                each.map(|(range, y)| (range.contains(&y), range.end() - range.start())).collect(),
            ));
        }
        let sets = outermost.downcast_ref::<Sets>().zip(predictions.downcast_ref::<Predictions<Classification>>());
        let (sets, predictions) = sets.ok_or(ModelError::NoCoverage)?;
        let each = sets.of(predictions)?.into_iter().zip(truth);
        Ok((sets.coverage, each.map(|(set, y): (_, f64)| (set.contains(&(y as u32)), set.len() as f64)).collect()))
    }
}
