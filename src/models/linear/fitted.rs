use std::sync::Arc;

use super::basis::Basis;
use super::design::{Design, Picked};
use super::recipe::Recipe;
use super::refine::in_user_units;
use super::solution::Solution;
use crate::data::{Cancel, Inputs, Regression, Rows, Schema};
use crate::error::Result;
use crate::metric::Predictions;
use crate::numeric::monomials::monomial_name;
use crate::numeric::once::Once;

/// A fitted [`Linear`](super::Linear), [`Polynomial`](super::Polynomial), [`Ridge`](super::Ridge),
/// [`Lasso`](super::Lasso) or [`ElasticNet`](super::ElasticNet).
///
/// It predicts in a well-conditioned basis of its own, and converts to your units when coefficients are first read.
/// Unpenalised coefficients are then refined in double-double arithmetic, for which the model shares its training rows.
#[derive(Debug, Clone)]
pub struct FittedLinear {
    pub(super) basis: Arc<Basis>,
    pub(super) solution: Solution,
    pub(super) schema: Arc<Schema>,
    /// The training rows and the basis that reads them, if the solution is plain least squares on them.
    pub(super) refine_on: Option<(Rows<Regression>, Arc<Basis>)>,
    /// The intercept, then the coefficients.
    pub(super) parameters: Once<Vec<f64>>,
}

impl FittedLinear {
    /// `schema` is that of the `rows` after the basis's encoder.
    pub(super) fn new(
        recipe: &Recipe,
        basis: &Arc<Basis>,
        solution: Solution,
        rows: &Rows<Regression>,
        schema: &Arc<Schema>,
    ) -> Self {
        let refine_on = (recipe.is_direct() && recipe.scaled && solution.penalty == 0.0)
            .then(|| (rows.clone().with_cancel(None), basis.clone()));
        Self {
            basis: if basis.encoder.is_some() {
                Arc::new(Basis { encoder: None, ..(**basis).clone() })
            } else {
                basis.clone()
            },
            solution,
            schema: schema.clone(),
            refine_on,
            parameters: Once::default(),
        }
    }

    pub(super) fn parameters(&self) -> &[f64] {
        let training = || self.refine_on.as_ref().map(|(rows, basis)| Design::new(rows, basis));
        self.parameters.get_or_race(|| in_user_units(&self.basis, &self.solution, training()))
    }

    /// The prediction where every column is zero.
    pub fn intercept(&self) -> f64 {
        self.parameters()[0]
    }

    /// The coefficient of each of the [`terms`](Self::terms), in the units of your data.
    pub fn coefficients(&self) -> &[f64] {
        &self.parameters()[1..]
    }

    /// The names of the columns or, for a polynomial, of their products in order of degree: `a`, `b`, `a^2`, `a*b`...
    pub fn terms(&self) -> Vec<String> {
        let name = |term| monomial_name(term, |column| self.schema.columns()[column].name());
        self.basis.monomials(self.solution.slopes.len()).iter().map(name).collect()
    }

    /// The penalty that was applied, which an automatic path takes from the training rows.
    pub fn penalty(&self) -> f64 {
        self.solution.penalty
    }

    /// The training MSE at the start and after each step of gradient descent. Empty for other solvers.
    pub fn loss_history(&self) -> &[f64] {
        &self.solution.losses
    }

    /// Predicts with members of one fit, which share their basis, in one pass over the rows.
    pub(super) fn predict_together(members: &[&Self], inputs: &Inputs<'_>) -> Result<Vec<Predictions<Regression>>> {
        let mut predictions = Vec::with_capacity(members.len());
        for members in members.chunk_by(|a, b| Arc::ptr_eq(&a.basis, &b.basis)) {
            let basis = &*members[0].basis;
            let x = inputs.x_of_width(basis.columns)?.to_slice().expect("features are row-major");
            let terms = members.iter().map(|member| member.solution.slopes.len()).fold(0, usize::max);
            let coefficients = Solution::stack(members.iter().map(|member| &member.solution), terms + 1);
            let design = Design { x, y: &[], weights: None, basis, terms, cancel: Cancel::NEVER };
            predictions.extend(
                design.predict(&Picked::Run(0..inputs.len()), coefficients.as_ref()).into_iter().map(Predictions::new),
            );
        }
        Ok(predictions)
    }
}
