//! Every linear model as one built-in model.

use std::hash::Hash;

use super::recipe::Recipe;
use super::{FittedLinear, shared};
use crate::data::{Inputs, Regression, Rows};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{BuiltIn, Setup, Shortcut};
use crate::models::derive::predictor;

impl BuiltIn<Regression> for Recipe {
    type Fitted = FittedLinear;

    fn description(&self) -> Description {
        self.describe()
    }

    fn fit_settings(&self) -> impl Hash {
        let Self { name: _, members, intercept, scaled, l1_share, descent } = self;
        let descent = descent.as_ref().map(|descent| format!("{descent:?}"));
        (std::mem::discriminant(&members[0]), *intercept, *scaled, l1_share.to_bits(), descent)
    }

    fn fit_together(models: &[Self], rows: &Rows<Regression>) -> Result<Vec<Result<FittedLinear>>> {
        Self::joining(models).fit(rows, &Vec::from_iter(0..models.len()))
    }

    fn predict_together(fitted: &[&FittedLinear], inputs: &Inputs<'_>) -> Result<Vec<Predictions<Regression>>> {
        FittedLinear::predict_together(fitted, inputs)
    }

    fn shortcut<'a>(models: &'a [Self], setup: &Setup<'a, Regression>) -> Option<Box<dyn Shortcut<Regression> + 'a>> {
        shared::prepare(Self::joining(models), setup)
    }
}

predictor!(Recipe => FittedLinear, for Regression);
