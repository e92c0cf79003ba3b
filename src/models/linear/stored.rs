//! The stored form of a [`FittedLinear`]. It holds the refined coefficients, so it needs no training rows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FittedLinear;
use super::basis::{Basis, Product, Terms};
use super::solution::Solution;
use crate::data::Schema;
use crate::error::SaveError;
use crate::numeric::monomials::MOST_TERMS;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, check_position, require};

/// It predicts `target_origin + (offset + Σ slope × term)`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredLinear {
    terms: StoredTerms,
    has_intercept: bool,
    target_origin: Number,
    offset: Number,
    slopes: Numbers,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    means: Option<Numbers>,
    /// The intercept and then the coefficients, in the user's units.
    parameters: Numbers,
    penalty: Number,
    loss_history: Numbers,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTerms {
    /// Each column less its origin.
    Origins(Numbers),
    Products(Vec<StoredProduct>),
}

/// `(x[column] − node) × scale`, times the earlier term `parent` if there is one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredProduct {
    parent: Option<usize>,
    column: usize,
    node: Number,
    scale: Number,
}

impl Save for FittedLinear {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Linear, &StoredLinear::of(self)))
    }
}

impl StoredLinear {
    fn of(model: &FittedLinear) -> Self {
        let FittedLinear { basis, solution, .. } = model;
        let store = |&Product { parent, column, node, scale }: &Product| StoredProduct {
            parent,
            column,
            node: Number(node),
            scale: Number(scale),
        };
        Self {
            terms: match &basis.terms {
                Terms::Columns(origins) => StoredTerms::Origins(origins[..].into()),
                // A family's basis goes on to its highest degree.
                Terms::Products(all) => StoredTerms::Products(all[..solution.slopes.len()].iter().map(store).collect()),
            },
            has_intercept: basis.intercept,
            target_origin: Number(basis.target_origin),
            offset: Number(solution.offset),
            slopes: solution.slopes[..].into(),
            means: solution.means.clone().map(Numbers),
            parameters: model.parameters().into(),
            penalty: Number(solution.penalty),
            loss_history: solution.losses[..].into(),
        }
    }

    pub fn restore(self, schema: &Arc<Schema>) -> Loaded<FittedLinear> {
        let columns = schema.columns().len();
        let terms = self.terms.restore(columns)?;
        let basis = Basis {
            terms,
            target_origin: self.target_origin.0,
            intercept: self.has_intercept,
            columns,
            encoder: None,
            exact: Vec::new(),
            root_weight_unit: 1.0,
        };
        check_count("slopes", self.slopes.0.len(), basis.len())?;
        check_count("parameters", self.parameters.0.len(), basis.len() + 1)?;
        let means = self.means.map(|means| means.0);
        means.iter().try_for_each(|means| check_count("means", means.len(), basis.len()))?;
        let (offset, slopes, penalty, losses) = (self.offset.0, self.slopes.0, self.penalty.0, self.loss_history.0);
        Ok(FittedLinear {
            basis: Arc::new(basis),
            solution: Solution { offset, slopes, means, penalty, losses },
            schema: schema.clone(),
            refine_on: None,
            parameters: self.parameters.0.into(),
        })
    }
}

impl StoredTerms {
    fn restore(self, columns: usize) -> Loaded<Terms> {
        match self {
            Self::Origins(Numbers(origins)) => {
                check_count("origins", origins.len(), columns)?;
                Ok(Terms::Columns(origins))
            }
            Self::Products(products) => {
                require(products.len() <= MOST_TERMS, "the polynomial has too many terms")?;
                let restore = |(term, StoredProduct { parent, column, node, scale })| {
                    check_position("the column of a term", column, columns)?;
                    parent.map_or(Ok(()), |parent| check_position("the parent of a term", parent, term))?;
                    Ok(Product { parent, column, node: node.0, scale: scale.0 })
                };
                products.into_iter().enumerate().map(restore).collect::<Loaded<_>>().map(Terms::Products)
            }
        }
    }
}
