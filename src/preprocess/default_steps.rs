//! The steps that data from a file or from records gets unasked, last before a model that needs plain numbers.

use std::any::{Any, TypeId};
use std::sync::Arc;

use ndarray::Array2;

use super::census::Census;
use super::encoder::Encoder;
use super::medians::medians;
use super::stage::FittedStage;
use super::step::map_rows;
use super::{FittedImpute, FittedOneHot, Transform};
use crate::data::{Column, Inputs, LevelColumn, Rows, Schema, Task, first_non_finite};
use crate::error::Result;
use crate::numeric::once::Once;

/// Whether the default steps may change rows of this schema. If not, they only fill gaps first met at prediction.
pub(crate) fn needs_default_steps(schema: &Schema) -> bool {
    let is_raw = || schema.allows_missing || !schema.columns.iter().all(Column::is_numeric);
    schema.preprocesses_by_default && is_raw()
}

/// An [`Encoder`], and the means to fill the columns in which training had no gap.
pub(crate) struct DefaultSteps {
    pub(super) encoder: Encoder,
    /// The fills of all numeric columns. Most models never meet a new gap, so these are found when first needed.
    impute: Once<FittedImpute>,
    learn_fills: Fills,
}

/// Gives the fills of the columns at some positions.
type Fills = Box<dyn Fn(&[usize]) -> Vec<f64> + Send + Sync>;

impl DefaultSteps {
    /// `known` is the encoder of these rows, if that is at hand.
    pub(super) fn fit<T: Task>(rows: &Rows<T>, known: Option<Encoder>) -> Self {
        let encoder = known.unwrap_or_else(|| match needs_default_steps(rows.schema()) {
            true => Census::of(rows).encoder(),
            false => Encoder::new(rows.schema().columns(), FittedOneHot::NOTHING, []),
        });
        let rows = rows.clone();
        let learn_fills = Box::new(move |numbers: &[usize]| medians(rows.raw_x(), numbers, rows.weights()));
        Self { encoder, impute: Once::default(), learn_fills }
    }

    /// From stored parts, which must suit `columns`.
    #[cfg(feature = "serde")]
    pub(super) fn of_parts(columns: &[Column], one_hot: FittedOneHot, impute: FittedImpute) -> Self {
        let numbers = super::summary::by_kind(columns).0;
        let fills = impute.indicated.iter().map(|&number| (numbers[number], impute.fills[number], true));
        let encoder = Encoder::new(columns, one_hot, fills);
        Self { encoder, impute: Once::default(), learn_fills: Box::new(move |_| impute.fills.clone()) }
    }

    /// What the steps do to the numeric columns.
    pub(super) fn impute(&self) -> &FittedImpute {
        let indicated = self.encoder.fills.iter().filter(|fill| fill.indicator.is_some());
        self.impute.get_or_race(|| FittedImpute {
            fills: (self.learn_fills)(&self.encoder.numbers),
            indicated: indicated.map(|fill| self.encoder.number_of(fill.given)).collect(),
        })
    }

    /// The part of type `F`, if there is one.
    pub(super) fn part<F: Transform>(&self) -> Option<&F> {
        let part: &dyn Any = match TypeId::of::<F>() == TypeId::of::<FittedImpute>() {
            true => self.impute(),
            false => self.encoder.categories.first().map(|_| &self.encoder.one_hot)?,
        };
        part.downcast_ref()
    }

    /// Whether rows without gaps come out as they go in.
    pub(super) fn only_fills(&self) -> bool {
        self.encoder.categories.is_empty() && self.encoder.indicators().next().is_none()
    }

    pub(super) fn into_stage(self, given: &Arc<Schema>) -> FittedStage {
        let (encoder, mut schema) = (&self.encoder, given.clone());
        if needs_default_steps(given) {
            let moved = |column: &LevelColumn| LevelColumn { position: encoder.place_of(column.position), ..*column };
            let own = encoder.indicators().map(|position| LevelColumn { position, low: 0.0, high: 1.0 });
            let mut level_columns: Vec<LevelColumn> = given.level_columns.iter().map(moved).chain(own).collect();
            level_columns.sort_unstable_by_key(|column| column.position);
            let columns = encoder.columns(given.columns());
            schema = Arc::new(Schema { allows_missing: false, level_columns, ..given.with_columns(columns) });
        }
        FittedStage {
            name: "the default steps".into(),
            made: encoder.width,
            transform: Box::new(self),
            part: None,
            schema,
        }
    }
}

impl Transform for DefaultSteps {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let (encoder, x) = (&self.encoder, inputs.raw_x_of_width(self.encoder.given_width())?);
        let mut made = map_rows(x, encoder.width, |given, made| encoder.encode(given, made))?;
        if made.as_slice().and_then(first_non_finite).is_some() {
            for (&position, &fill) in encoder.numbers.iter().zip(&self.impute().fills) {
                made.column_mut(encoder.place_of(position))
                    .mapv_inplace(|value| if value.is_nan() { fill } else { value });
            }
        }
        Ok(made)
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        self.encoder.columns(given)
    }
}
