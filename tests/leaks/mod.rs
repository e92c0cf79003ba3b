//! The leak audit.

mod hints;
mod opened;
mod planted;
mod real_data;

use heldout::diagnose::Audit;
use heldout::prelude::*;

fn audit(data: &Dataset<Regression>) -> Audit {
    ModelSelector::new(RSquared).candidate(Tree::new().max_depth(12)).select(data).unwrap().audit()
}
