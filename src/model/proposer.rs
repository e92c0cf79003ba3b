//! How a family chooses its members from the results of earlier ones.

/// The state of one run of such a family. It cannot be named outside the crate.
pub trait Proposer: Send {
    /// The next members to try, or none once the family's [`size`](super::Family::size) have been proposed.
    ///
    /// `losses` has one for each member proposed so far: lower is better, and a failure is infinite.
    fn propose(&mut self, losses: &[f64]) -> Vec<usize>;
}
