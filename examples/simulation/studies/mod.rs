//! One file per study. The tests run the same studies with less effort.

mod claims;
mod corrected_score;
mod coverage;
pub mod draws;
mod figure;
mod finishing;
mod fit_verdicts;
pub mod intervals;
mod learners;
mod paired_tests;
pub mod scripted;
mod tables;
mod test_verdict;

pub use figure::{Effort, Figure};

pub struct Study {
    pub name: &'static str,
    pub question: &'static str,
    pub run: fn(Effort) -> heldout::Result<Vec<Figure>>,
}

pub const STUDIES: &[Study] = &[
    Study { name: "intervals", question: "how often does a 95% test interval hold the truth?", run: intervals::run },
    Study { name: "learners", question: "how often do a selection's intervals hold the truth?", run: learners::run },
    Study { name: "tables", question: "and on samples of real tables?", run: tables::run },
    Study { name: "finishing", question: "do ranges cover, and does calibration help?", run: finishing::run },
    Study { name: "claims", question: "how often do the other claims hold?", run: claims::run },
    Study { name: "corrected", question: "how near the truth is the corrected score?", run: corrected_score::run },
    Study { name: "paired", question: "how often is a candidate told from the winner?", run: paired_tests::run },
    Study { name: "test", question: "how often is the test called clearly worse?", run: test_verdict::run },
    Study { name: "verdicts", question: "how often is a planted fit named rightly?", run: fit_verdicts::run },
];
