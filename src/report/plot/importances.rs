//! How much the winner rests on each column.

use super::Plot;
use super::axis::Axis;
use super::layer::{BLUE, GREY, INK, Layer, Mark};
use crate::diagnose::Importances;
use crate::report::number::counted;

const MOST_SHOWN: usize = 15;
const ROW_HEIGHT: f64 = 24.0;

impl Plot {
    /// The 15 most important columns: the harm of shuffling each, with its 95% interval.
    ///
    /// ```
    /// use heldout::{plot::Plot, prelude::*};
    ///
    /// let (houses, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// let selection = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).select(&houses)?;
    /// assert!(Plot::importances(&selection.importances()?).to_string().contains("lotsize"));
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn importances(importances: &Importances) -> Self {
        let (shown, mut layers, mut reached) =
            (&importances[..importances.len().min(MOST_SHOWN)], Vec::new(), vec![0.0]);
        for (one, row) in shown.iter().zip((0..).map(f64::from)) {
            let ends = Vec::from_iter(one.interval().into_iter().flat_map(|ends| <[f64; 2]>::from(ends.into_inner())));
            let is_clear = ends.first().is_some_and(|&low| low > 0.0);
            let (colour, meaning) = if is_clear { (BLUE, "clearly matters") } else { (GREY, "no clear effect") };
            layers.push(Layer::new(Mark::Boxes, colour, [(0.0, row - 0.33), (one.harm(), row + 0.33)]).named(meaning));
            layers.push(Layer::new(Mark::Line(1.5), INK, ends.iter().map(|&end| (end, row))));
            reached.extend(ends.into_iter().chain([one.harm()]));
        }
        let x = Axis::linear(format!("harm to the {} from shuffling the column", importances.metric), reached);
        let names = shown.iter().map(|one| one.column().to_owned()).chain(shown.is_empty().then(String::new));
        let subtitle = format!("On {}. Lines are 95% intervals", counted(importances.rows, "validation row"));
        let hidden = (shown.len() < importances.len())
            .then(|| format!("Showing the first {MOST_SHOWN} of {}.", counted(importances.len(), "column")));
        let plot =
            Self::new("Importance", subtitle, x, Axis::of_names("", names).reversed(), layers).with_notes(hidden);
        Self { height: ROW_HEIGHT * shown.len().max(2) as f64, ..plot }
    }
}
