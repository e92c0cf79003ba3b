//! The steps that data from a file or from records gets unasked, last before a model that needs plain numbers.

use std::any::{Any, TypeId};
use std::sync::Arc;

use ndarray::Array2;

use super::impute::{columns_with_gaps, indicator_of};
use super::medians::medians;
use super::stage::FittedStage;
use super::step::map_rows;
use super::summary::by_kind;
use super::{FittedImpute, FittedOneHot, OneHot, Transform};
use crate::data::{Column, Inputs, LevelColumn, Rows, Schema, Task, first_non_finite};
use crate::error::Result;
use crate::numeric::once::Once;

/// Whether the default steps may change rows of this schema. If not, they only fill gaps first met at prediction.
pub(crate) fn needs_default_steps(schema: &Schema) -> bool {
    let is_raw = || schema.allows_missing || !schema.columns.iter().all(Column::is_numeric);
    schema.preprocesses_by_default && is_raw()
}

/// What `OneHot::new()` and then `Impute::median().with_indicators()` learn, applied in one pass.
///
/// The levels' columns stand where the first category stood, and the indicators come last.
pub(crate) struct DefaultSteps {
    /// The positions of the numeric columns, and of the others.
    numbers: Vec<usize>,
    categories: Vec<usize>,
    pub(super) one_hot: FittedOneHot,
    /// The position and the median of each numeric column with gaps in training.
    gaps: Vec<(usize, f64)>,
    /// The fills of all numeric columns. Most models never meet a new gap, so these are found when first needed.
    impute: Once<FittedImpute>,
    learn_fills: Fills,
}

/// Gives the fills of the columns at some positions.
type Fills = Box<dyn Fn(&[usize]) -> Vec<f64> + Send + Sync>;

impl DefaultSteps {
    pub(super) fn fit<T: Task>(rows: &Rows<T>) -> Self {
        let (schema, weights) = (rows.schema(), rows.weights());
        let (numbers, categories) = by_kind(schema.columns());
        let (mut one_hot, mut gaps) = (FittedOneHot::NOTHING, Vec::new());
        if !categories.is_empty() {
            one_hot = OneHot::new().learn(rows.raw_x(), schema.columns(), &categories, weights);
        }
        if schema.allows_missing {
            let mut gappy = columns_with_gaps(rows.raw_x(), weights);
            gappy.retain(|&position| schema.columns[position].is_numeric());
            gaps = gappy.iter().copied().zip(medians(rows.raw_x(), &gappy, weights)).collect();
        }
        let rows = rows.clone();
        let learn_fills = Box::new(move |numbers: &[usize]| medians(rows.raw_x(), numbers, rows.weights()));
        Self { numbers, categories, one_hot, gaps, impute: Once::default(), learn_fills }
    }

    /// From stored parts, which must suit `columns`.
    #[cfg(feature = "serde")]
    pub(super) fn of_parts(columns: &[Column], one_hot: FittedOneHot, impute: FittedImpute) -> Self {
        let (numbers, categories) = by_kind(columns);
        let gaps = impute.indicated.iter().map(|&number| (numbers[number], impute.fills[number])).collect();
        let learn_fills = Box::new(move |_: &[usize]| impute.fills.clone());
        Self { numbers, categories, one_hot, gaps, impute: Once::default(), learn_fills }
    }

    /// What the steps do to the numeric columns.
    pub(super) fn impute(&self) -> &FittedImpute {
        self.impute.get_or_race(|| FittedImpute {
            fills: (self.learn_fills)(&self.numbers),
            indicated: self.gaps.iter().map(|&(position, _)| self.number_of(position)).collect(),
        })
    }

    /// The part of type `F`, if there is one.
    pub(super) fn part<F: Transform>(&self) -> Option<&F> {
        let part: &dyn Any = match TypeId::of::<F>() == TypeId::of::<FittedImpute>() {
            true => self.impute(),
            false => self.categories.first().map(|_| &self.one_hot)?,
        };
        part.downcast_ref()
    }

    /// Whether rows without gaps come out as they go in.
    pub(super) fn only_fills(&self) -> bool {
        self.categories.is_empty() && self.gaps.is_empty()
    }

    pub(super) fn width(&self) -> usize {
        self.numbers.len() + self.one_hot.names.len() + self.gaps.len()
    }

    /// How many numeric columns come before `position`.
    fn number_of(&self, position: usize) -> usize {
        self.numbers.partition_point(|&number| number < position)
    }

    /// Where the levels' columns come out.
    fn levels(&self) -> std::ops::Range<usize> {
        let first = self.categories.first().copied().unwrap_or(self.numbers.len());
        first..first + self.one_hot.names.len()
    }

    /// Where the numeric column at `position` comes out.
    fn place_of(&self, position: usize) -> usize {
        if position < self.levels().start { position } else { self.number_of(position) + self.levels().len() }
    }

    pub(super) fn into_stage(self, given: &Arc<Schema>) -> FittedStage {
        let mut schema = given.clone();
        if needs_default_steps(given) {
            let moved = |column: &LevelColumn| LevelColumn { position: self.place_of(column.position), ..*column };
            let own = self.levels().map(|position| LevelColumn { position, low: 0.0, high: 1.0 });
            let mut level_columns: Vec<LevelColumn> = given.level_columns.iter().map(moved).chain(own).collect();
            level_columns.sort_unstable_by_key(|column| column.position);
            let columns = self.columns(given.columns());
            schema = Arc::new(Schema { allows_missing: false, level_columns, ..given.with_columns(columns) });
        }
        FittedStage {
            name: "the default steps".into(),
            made: self.width(),
            transform: Box::new(self),
            part: None,
            schema,
        }
    }
}

impl Transform for DefaultSteps {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let (x, levels) = (inputs.raw_x_of_width(self.numbers.len() + self.categories.len())?, self.levels());
        let later_numbers = &self.numbers[levels.start..];
        let gap_places: Vec<usize> = self.gaps.iter().map(|&(position, _)| self.place_of(position)).collect();
        let mut made = map_rows(x, self.width(), |given, made| {
            made[..levels.start].copy_from_slice(&given[..levels.start]);
            self.one_hot.encode(self.categories.iter().map(|&position| given[position]), &mut made[levels.clone()]);
            let (values, indicators) = made.split_at_mut(levels.end + later_numbers.len());
            values[levels.end..].iter_mut().zip(later_numbers).for_each(|(made, &position)| *made = given[position]);
            for ((&(position, median), &place), indicator) in self.gaps.iter().zip(&gap_places).zip(indicators) {
                *indicator = f64::from(given[position].is_nan());
                // Indexing leaves no branch to mispredict.
                values[place] = [given[position], median][usize::from(given[position].is_nan())];
            }
        })?;
        if made.as_slice().and_then(first_non_finite).is_some() {
            for (&position, &fill) in self.numbers.iter().zip(&self.impute().fills) {
                made.column_mut(self.place_of(position))
                    .mapv_inplace(|value| if value.is_nan() { fill } else { value });
            }
        }
        Ok(made)
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        let mut columns: Vec<Column> = self.numbers.iter().map(|&position| given[position].clone()).collect();
        let first_level = self.levels().start;
        columns.splice(first_level..first_level, self.one_hot.columns(&[]));
        columns.extend(self.gaps.iter().map(|&(position, _)| indicator_of(&given[position])));
        columns
    }
}
