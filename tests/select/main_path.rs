use heldout::prelude::*;

use crate::common::Draws;

#[test]
fn predictions_come_back_as_the_users_labels() -> heldout::Result<()> {
    let labels: Vec<&str> = (0..100).map(|row| if row % 5 == 0 { "rare" } else { "common" }).collect();
    let data = Dataset::classification(Draws::new(1).normal_matrix(100, 2), labels)?;
    let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).run(data)?;
    assert_eq!(test.evaluate(&selection)?.predictions().to_vec(), ["common"; 20]);
    Ok(())
}
