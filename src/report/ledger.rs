use super::number::counted;
use crate::test_set::Opening;
use crate::text::on_lines;

/// What a ledger's `others` mean for a test score.
pub(super) fn looks(others: &[Opening]) -> String {
    if others.is_empty() {
        return "The ledger shows no other look at these rows.".to_owned();
    }
    let list = on_lines(others);
    format!(
        "The ledger shows {} at these rows, so the score may be optimistic:{list}",
        counted(others.len(), "other look")
    )
}
