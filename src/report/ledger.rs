use super::number::counted;
use crate::test_set::Opening;

/// What a ledger's `others` mean for a test score.
pub(super) fn looks(others: &[Opening]) -> String {
    if others.is_empty() {
        return "The ledger shows no other look at these rows.".to_owned();
    }
    let list: String = others.iter().map(|opening| format!("\n  {opening}")).collect();
    format!(
        "The ledger shows {} at these rows, so the score may be optimistic:{list}",
        counted(others.len(), "other look")
    )
}
