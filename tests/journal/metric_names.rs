//! A journal outlives the wording of a metric's name.

use heldout::Result;
use heldout::metric::{Constrained, CostMatrix, Outcome, RowMetric};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use tempfile::tempdir;

/// What release 0.1.0 called the matrix below, and so wrote to its journals.
const FIRST_NAME: &str = "mean cost (matrix 2948c80f)";

#[test]
fn a_journal_of_a_cost_matrix_under_its_first_name_is_resumed() -> Result<()> {
    let data = Dataset::classification(Array2::<f64>::zeros((40, 1)), (0..40).map(|row| ["fraud", "honest"][row % 2]))?;
    let folder = tempdir().unwrap();
    let score = |metric: &(dyn Metric<Classification> + Send + Sync)| {
        let selector = ModelSelector::new(metric).report(Constrained::new(Accuracy, metric, 100.0));
        selector.candidate(Constant).journal(folder.path()).select(&data).map(|all| all.best().validation_score())
    };
    // No matrix gives this score, so it can only come from the journal.
    assert_eq!(score(&RowMetric::loss(FIRST_NAME, |_: Outcome<Classification>| 77.0))?, 77.0);
    let cost = |miss| CostMatrix::new(["fraud", "honest"], array![[0.0, miss], [1.0, 0.0]]);
    assert_eq!(score(&cost(50.0)?)?, 77.0);
    assert_eq!(score(&cost(50.0)?.named("loss per payment"))?, 77.0);
    assert!(score(&cost(51.0)?.named(FIRST_NAME)).is_err());
    Ok(())
}
