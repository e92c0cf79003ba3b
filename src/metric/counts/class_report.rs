use super::class_counts::{self, Counts};
use super::rate::{Formula, Rate};
use crate::data::Classification;
use crate::error::Result;
use crate::metric::Outcomes;
use crate::metric::classes::Scope;

/// Each class's precision, recall, specificity and F1 against the rest, with their averages. It displays as a table.
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "classification_report")]
pub struct ClassReport {
    classes: Vec<ClassRow>,
    averages: [ClassRow; 3],
}

/// One line of a [`ClassReport`]. A rate is `None` where it is undefined.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ClassRow {
    /// The class, or the kind of average.
    pub name: String,
    /// TP / (TP + FP)
    pub precision: Option<f64>,
    /// TP / (TP + FN)
    pub recall: Option<f64>,
    /// TN / (TN + FP)
    pub specificity: Option<f64>,
    /// 2 TP / (2 TP + FP + FN)
    pub f1: Option<f64>,
    /// The number, or weight, of the rows that truly have the class. For an average, of all rows.
    pub support: f64,
}

impl ClassRow {
    fn new(name: &str, support: f64, rate: impl Fn(Formula) -> Option<f64>) -> Self {
        let [precision, recall, specificity, f1] =
            [Formula::Precision, Formula::Recall, Formula::Specificity, Formula::FScore { beta: 1.0 }].map(rate);
        Self { name: name.to_owned(), precision, recall, specificity, f1, support }
    }
}

impl ClassReport {
    /// Scores every class.
    ///
    /// # Errors
    /// If the outcomes hold no predicted classes.
    pub fn new(outcomes: &Outcomes<'_, Classification>) -> Result<Self> {
        let counts = Counts::of_each(&class_counts::tally(outcomes, &|| "a class report".to_owned())?.0);
        let (names, total) = (outcomes.classes(), counts.iter().map(Counts::support).sum());
        let of_class =
            |(name, counts): (&String, &Counts)| ClassRow::new(name, counts.support(), |formula| formula.value(counts));
        let average = |(name, scope): (&str, Scope)| {
            ClassRow::new(name, total, |formula| {
                Rate { formula, scope: scope.clone(), substitute: None }.score(&counts, names).ok()
            })
        };
        let scopes =
            [("macro average", Scope::Macro), ("micro average", Scope::Micro), ("weighted average", Scope::Weighted)];
        Ok(Self { classes: names.iter().zip(&counts).map(of_class).collect(), averages: scopes.map(average) })
    }

    /// A line for each class, in order.
    pub fn classes(&self) -> &[ClassRow] {
        &self.classes
    }

    /// The macro, micro and weighted averages, in that order.
    pub fn averages(&self) -> &[ClassRow; 3] {
        &self.averages
    }
}
