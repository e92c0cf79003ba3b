//! Rankings and test reports as JSON and CSV. `docs/formats.md` lists their fields.

mod ranking;
mod sheet;
mod test_report;
mod values;

use serde::Serialize;

use crate::data::{Task, compiled_here};
use crate::select::{Results, Selection};
use crate::test_set::{Opened, Report};
use ranking::Ranking;
use test_report::TestReport;

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Every candidate with its hyperparameters, scores and verdict, or the reason why it is not ranked.
    ///
    /// A score is a number, `"Infinity"`, `"-Infinity"`, or `{"undefined": reason}`. The manual's appendix on formats
    /// lists the fields.
    ///
    /// ```
    /// use heldout::{ndarray::array, prelude::*};
    ///
    /// let data = Dataset::regression(array![[0.0], [0.0], [0.0]], vec![1.0, 2.0, 6.0])?;
    /// let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(Constant);
    /// let json: serde_json::Value = serde_json::from_str(&selector.select(&data)?.to_json()).unwrap();
    /// assert_eq!(json["ranking"][0]["scores"]["MSE"]["validation"], 10.5);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        compiled_here!((|results| json(&Ranking::of(results))) as fn(&Results<'_, T>) -> String)(self.results())
    }

    /// One row for each candidate, with a column for each score and hyperparameter.
    ///
    /// Text that a spreadsheet would take as a formula gets an apostrophe in front, also after a semicolon, tab or line
    /// break. An undefined score is an empty cell, with its reason in the column `note`.
    pub fn to_csv(&self) -> String {
        compiled_here!((|results| Ranking::of(results).to_csv()) as fn(&Results<'_, T>) -> String)(self.results())
    }
}

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// The test scores with their intervals, the verdict and the checks for leaks, and the ranking that was tested.
    ///
    /// Scores are written as in [`Selection::to_json`].
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Whole {
            #[serde(flatten)]
            report: TestReport,
            selection: Ranking,
        }
        compiled_here!(
            (|opened| json(&Whole { report: TestReport::of(opened), selection: Ranking::of(opened.results()) }))
                as fn(&Opened<'_, T>) -> String
        )(self.opened())
    }

    /// One row for each metric, with its test score, interval, validation score and baseline.
    ///
    /// Cells are written as in [`Selection::to_csv`].
    pub fn to_csv(&self) -> String {
        compiled_here!((|opened| TestReport::of(opened).to_csv()) as fn(&Opened<'_, T>) -> String)(self.opened())
    }
}

fn json(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every key is a text") + "\n"
}
