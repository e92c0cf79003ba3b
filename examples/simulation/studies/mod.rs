//! One file per study. The tests run the same studies with less effort.

mod corrected_score;
mod draws;
mod figure;
mod paired_tests;
mod scripted;

pub use figure::{Effort, Figure};

pub struct Study {
    pub name: &'static str,
    pub question: &'static str,
    pub run: fn(Effort) -> heldout::Result<Vec<Figure>>,
}

pub const STUDIES: &[Study] = &[
    Study { name: "corrected", question: "what does the best of 100 coin flips score?", run: corrected_score::run },
    Study { name: "paired", question: "how often is a candidate told from the winner?", run: paired_tests::run },
];
