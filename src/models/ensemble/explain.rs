use super::{Ensemble, Leaves};
use crate::data::Cancel;
use crate::models::contributions::{Credit, TreeOfRow};

impl Ensemble {
    /// Shares out `factor` times one `output` of the sum of the first so many `trees`.
    pub(in crate::models) fn explain(
        &self,
        row: &[f64],
        trees: usize,
        output: usize,
        factor: f64,
        credit: &mut Credit<'_>,
    ) {
        let binned = self.binning.apply(1, &|_| row, Cancel::NEVER);
        let cells = self.binning.features.iter().enumerate().map(|(number, feature)| {
            (feature.column, (!self.binning.is_unknown(row, feature.column)).then(|| binned.get(0, number)))
        });
        let cells = Vec::from_iter(cells);
        for (number, tree) in self.trees[..trees].iter().enumerate() {
            let value = |leaf: usize| match &tree.leaves {
                Leaves::Values(values) => values[leaf],
                Leaves::Classes { parts, shares } => {
                    let present = &shares[parts[leaf].start as usize..parts[leaf].end as usize];
                    present.iter().find(|own| own.0 as usize == output).map_or(0.0, |own| own.1)
                }
            };
            if matches!(tree.leaves, Leaves::Classes { .. }) || self.output_of(number) == output {
                credit.add_tree(&TreeOfRow {
                    branch: &|node| tree.branches[node],
                    weight: &|node| tree.weights[node].into(),
                    cell: &|feature| cells[feature],
                    value: &|leaf| factor * f64::from(value(leaf)),
                });
            }
        }
    }
}
