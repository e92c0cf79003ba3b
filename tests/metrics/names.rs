//! A cost matrix has a name that people can read.

use heldout::Result;
use heldout::metric::{CostMatrix, Metric};
use heldout::ndarray::{Array2, array};

#[test]
fn a_few_costs_are_listed() -> Result<()> {
    let loans = CostMatrix::new(["bad\n", "good"], array![[0.0, 1500.0], [0.5, -80.0]])?;
    assert_eq!(loans.name(), "mean cost (bad\\n as good: 1500, good as bad\\n: 0.5, good as good: -80)");
    assert_eq!(loans.named("loss per loan").name(), "loss per loan");
    assert_eq!(CostMatrix::new([0_u8; 0], Array2::<f64>::zeros((0, 0)))?.name(), "mean cost (all 0)");
    Ok(())
}

#[test]
fn many_costs_are_summed_up_and_still_differ_in_name() -> Result<()> {
    let costs = Array2::from_shape_fn((5, 5), |(truth, predicted)| (2 * truth).saturating_sub(predicted) as f64);
    let [own, transposed] =
        [costs.clone(), costs.t().to_owned()].map(|costs| CostMatrix::new(0..5, costs).unwrap().name());
    assert!(own.starts_with("mean cost (5 classes, costs from 0 to 8, id ") && own != transposed, "{own}");
    Ok(())
}
