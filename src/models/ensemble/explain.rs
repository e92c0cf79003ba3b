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
        let bins = self.binning.known_bins(row, &self.binning.apply(1, &|_| row, Cancel::NEVER), 0);
        for (number, tree) in self.trees[..trees].iter().enumerate() {
            let value = |leaf: usize| match &tree.leaves {
                Leaves::Values(values) => values[leaf],
                Leaves::Classes(shares) => {
                    shares.of(leaf).iter().find(|own| own.0 as usize == output).map_or(0.0, |own| own.1)
                }
            };
            if matches!(tree.leaves, Leaves::Classes(_)) || self.output_of(number) == output {
                credit.add_tree(&TreeOfRow {
                    branch: &|node| tree.branches[node],
                    weight: &|node| tree.weights[node].into(),
                    cell: &|feature| (self.binning.features[feature].column, bins[feature]),
                    value: &|leaf| factor * f64::from(value(leaf)),
                });
            }
        }
    }
}
