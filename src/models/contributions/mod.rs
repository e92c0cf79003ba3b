//! Each column's part in one prediction.

mod credit;
mod players;
mod quadrature;

pub(super) use credit::{Credit, Explain, TreeOfRow};

use std::any::Any;
use std::collections::BTreeMap;

use ndarray::{AsArray, Ix2};

use super::finish::{Calibration, Ranges, Sets};
use super::wrappers::{BlendWeights, Exponential, Rule};
use super::{FittedBoosting, FittedConstant, FittedForest, FittedLinear, FittedLogistic, FittedTree};
use crate::data::{Classification, Inputs, Label, Schema, Task, compiled_here, label_name};
use crate::description::Description;
use crate::error::{ModelError, Result};
use crate::metric::class_code;
use crate::model::{FittedModel, Part, Predictor, predict_checked};
use crate::numeric::parallel;
use crate::preprocess::Chain;
use players::Players;

/// Why a linear or logistic model from an older file has no contributions.
pub(super) const NO_MEANS: &str = "its file does not hold the means of its columns; fit and save it again";

/// One prediction as a sum: a base, and a contribution from each column. It displays as a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Contributions {
    /// What the sum measures.
    pub scale: ContributionScale,
    /// The name of the class that it is for, if the model has classes.
    pub class: Option<String>,
    /// The sum where no column is known: its mean over the training rows, as the model weighed them.
    pub base: f64,
    /// Each column's name and contribution, from the largest in size to the least.
    pub columns: Vec<(String, f64)>,
}

impl Contributions {
    /// The base and all contributions together. It is the prediction on this [`scale`](Self::scale), to rounding.
    pub fn total(&self) -> f64 {
        self.base + self.columns.iter().map(|(_, amount)| amount).sum::<f64>()
    }
}

/// The scale on which a model's parts add up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContributionScale {
    /// The predicted value.
    Value,
    /// Its natural logarithm, after any shift: for [`LogTarget`](super::LogTarget), and for Poisson boosting.
    Logarithm,
    /// The class's probability: for trees and forests.
    Probability,
    /// The log odds of one of two classes: for logistic regression and boosting.
    LogOdds,
    /// The same models' score for one of more classes. The softmax of all classes' scores gives their probabilities.
    Score,
}

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// For each row of `x`, what each column adds to its prediction. With classes, it explains the predicted one.
    ///
    /// It works behind steps and after loading. For named rows, get `x` from [`schema`](Self::schema).
    ///
    /// | Model | They add up to | A column's amount is |
    /// |---|---|---|
    /// | Linear models, and a polynomial in one column | The value | Its coefficient × its distance from the training mean, or from zero without an intercept |
    /// | `Logistic` | The log odds; of more than two classes, the score before the softmax | The same |
    /// | `Tree`, `Forest` | The value or the probability | Its exact Shapley value, where a split on an unknown column goes both ways as the training weight did |
    /// | `Boosting` | As for linear and logistic models; under the Poisson objective, the logarithm | The same |
    /// | Any of these in `LogTarget` | ln(prediction + shift), so exp(amount) is a factor | As for the model inside |
    /// | A blend of those that add up to the value or the probability | The same | The weighted mean of its members' |
    ///
    /// A date's parts count as the date. A column that a step makes counts as one of yours if it keeps that name, or is
    /// a level, target encoding, gap indicator or power of it. Any other, such as the product `a*b`, is listed under its
    /// own name.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.keep(["species", "sex"]).skip_unlabelled().regression("body_mass_g")?;
    /// let selection = ModelSelector::new(MeanSquaredError).candidate(Forest::new()).select(&data)?;
    /// let model = selection.model();
    /// let x = model.schema().encode_record([("species", "Gentoo"), ("sex", "female")])?;
    /// let why = &model.contributions(&x)?[0];
    /// println!("{why}");
    /// assert!(why.columns[0].0 == "species" && why.columns[0].1 > 500.0);
    /// assert!((why.total() - model.predict(&x)?[0]).abs() < 1e-6);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or for any other model, such as a calibrated one or a polynomial in several
    /// columns.
    #[doc(alias("shap", "shap_values", "pred_contribs", "explain"))]
    pub fn contributions<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Vec<Contributions>> {
        self.contributions_by_code(x.into(), None)
    }

    fn contributions_by_code(&self, x: ndarray::ArrayView2<'_, f64>, class: Option<u32>) -> Result<Vec<Contributions>> {
        let explain = compiled_here!(
            explain as fn(&dyn Predictor<T>, &Description, &Inputs<'_>, Option<u32>) -> Result<Vec<Contributions>>
        );
        self.with_inputs(x, |inputs| explain(&*self.predictor, &self.description, &inputs, class))
    }
}

impl<L, K> FittedModel<'_, Classification, L, K> {
    /// [`contributions`](Self::contributions) to the class with this label, whichever is predicted.
    ///
    /// # Errors
    /// As `contributions`, or if there is no such class.
    pub fn contributions_to<'x>(&self, class: impl Label, x: impl AsArray<'x, f64, Ix2>) -> Result<Vec<Contributions>> {
        self.contributions_by_code(x.into(), Some(class_code(&label_name(&class), self.schema.classes())?))
    }
}

fn explain<T: Task>(
    model: &dyn Predictor<T>,
    description: &Description,
    inputs: &Inputs<'_>,
    class: Option<u32>,
) -> Result<Vec<Contributions>> {
    let (schema, predicted) = (inputs.schema(), predict_checked(model, &inputs.wanting_scores(false))?);
    let code = |&predicted: &T::Target| if schema.classes().is_empty() { 0 } else { predicted.into() as usize };
    let classes = predicted.values().iter().map(|predicted| class.map_or(code(predicted), |class| class as usize));
    Question { description, schema, classes: classes.collect() }.put_to(model, inputs)
}

/// What is asked of the outermost model.
struct Question<'a> {
    description: &'a Description,
    schema: &'a Schema,
    /// The code of the class to explain in each row, or 0 for regression.
    classes: Vec<usize>,
}

impl Question<'_> {
    fn refusal(&self, reason: &'static str) -> crate::Error {
        ModelError::NoContributions { model: self.description.to_string(), reason }.into()
    }

    /// `inputs` are as they reach `model`.
    fn put_to<T: Task>(&self, model: &dyn Predictor<T>, inputs: &Inputs<'_>) -> Result<Vec<Contributions>> {
        const OTHER: &str = "only the built-in linear, logistic, tree, forest and boosting models have them; \
                             `Selection::importances` serves any model";
        let part = Part::of(model);
        let state = part.state.ok_or_else(|| self.refusal(OTHER))? as &dyn Any;
        if let Some(BlendWeights(weights)) = state.downcast_ref() {
            return self.blended(weights, &part.inner, inputs);
        }
        let [inner] = part.inner[..] else {
            return self.answer(as_explain(state).ok_or_else(|| self.refusal(OTHER))?, inputs);
        };
        if let Some(steps) = state.downcast_ref::<Chain>() {
            steps.apply(inputs, |inputs| self.put_to(inner, inputs))
        } else if let Some(Exponential { log_factor, .. }) = state.downcast_ref() {
            let as_logarithm = |one: Contributions| match one.scale {
                ContributionScale::Value => {
                    Ok(Contributions { scale: ContributionScale::Logarithm, base: one.base + log_factor, ..one })
                }
                _ => Err(self.refusal("it takes a logarithm twice")),
            };
            self.put_to(inner, inputs)?.into_iter().map(as_logarithm).collect()
        } else if state.is::<Rule>() || state.is::<Description>() || state.is::<Ranges>() || state.is::<Sets>() {
            // These pass on the numbers of the model inside.
            self.put_to(inner, inputs)
        } else if state.is::<Calibration>() {
            Err(self.refusal("calibration bends its sums; ask the model of the selection before `calibrated`"))
        } else {
            Err(self.refusal(OTHER))
        }
    }

    /// A mean of sums is a sum, if they are on the scale on which the members are averaged.
    fn blended<T: Task>(
        &self,
        weights: &[f64],
        members: &[&dyn Predictor<T>],
        inputs: &Inputs<'_>,
    ) -> Result<Vec<Contributions>> {
        let each = members.iter().map(|member| self.put_to(*member, inputs)).collect::<Result<Vec<_>>>()?;
        if each
            .iter()
            .flatten()
            .any(|one| !matches!(one.scale, ContributionScale::Value | ContributionScale::Probability))
        {
            return Err(self.refusal("a member's sum is on a logarithmic scale; pick one member with `choose_by`"));
        }
        let of_row = |row: usize| {
            let (mut base, mut amounts) = (0.0, BTreeMap::<&String, f64>::new());
            for (member, weight) in each.iter().zip(weights) {
                base += weight * member[row].base;
                member[row]
                    .columns
                    .iter()
                    .for_each(|(name, amount)| *amounts.entry(name).or_default() += weight * amount);
            }
            let columns = largest_first(amounts.into_iter().map(|(name, amount)| (name.clone(), amount)));
            Contributions { base, columns, scale: each[0][row].scale, class: each[0][row].class.clone() }
        };
        Ok((0..inputs.len()).map(of_row).collect())
    }

    fn answer(&self, model: &dyn Explain, inputs: &Inputs<'_>) -> Result<Vec<Contributions>> {
        let (players, x) = (Players::of(self.schema, inputs.schema().columns()), inputs.raw_x());
        let of_row = |(row, &class): (usize, &usize)| {
            let mut credit = Credit::new(&players);
            let cells = x.row(row).to_slice().expect("features are row-major");
            model.explain(cells, class, &mut credit).map_err(|reason| self.refusal(reason))?;
            let columns = largest_first(players.names.iter().cloned().zip(credit.amounts));
            let class = self.schema.classes().get(class).cloned();
            let all = Contributions { scale: model.scale(), class, base: credit.base, columns };
            match all.total() {
                total if total.is_finite() => Ok(all),
                value => Err(ModelError::InvalidPrediction { row, value }.into()),
            }
        };
        parallel::map(self.classes.iter().enumerate(), of_row).into_iter().collect()
    }
}

fn largest_first(columns: impl Iterator<Item = (String, f64)>) -> Vec<(String, f64)> {
    let mut columns = Vec::from_iter(columns);
    columns.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    columns
}

/// The model whose `state` this is, if it can explain itself.
fn as_explain(state: &dyn Any) -> Option<&dyn Explain> {
    fn of<M: Explain + 'static>(state: &dyn Any) -> Option<&dyn Explain> {
        Some(state.downcast_ref::<M>()?)
    }
    let kinds = [
        of::<FittedConstant>,
        of::<FittedLinear>,
        of::<FittedLogistic>,
        of::<FittedTree>,
        of::<FittedForest>,
        of::<FittedBoosting>,
    ];
    kinds.into_iter().find_map(|of| of(state))
}
