use super::FittedTree;
use crate::models::contributions::{ContributionScale, Credit, Explain, TreeOfRow};

impl Explain for FittedTree {
    fn scale(&self) -> ContributionScale {
        if self.schema.classes().is_empty() { ContributionScale::Value } else { ContributionScale::Probability }
    }

    fn explain(&self, row: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str> {
        let nodes = &*self.nodes;
        credit.add_tree(&TreeOfRow {
            branch: &|node| self.branch(node),
            weight: &|node| nodes.summaries[node].weight,
            cell: &|column| (column, self.known_cell(row, column)),
            value: &|leaf| match self.scale() {
                ContributionScale::Value => nodes.summaries[leaf].prediction,
                _ => nodes.shares_of(leaf).iter().find(|own| own.0 as usize == class).map_or(0.0, |own| own.1),
            },
        });
        Ok(())
    }
}
