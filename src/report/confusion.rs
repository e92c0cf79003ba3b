//! The confusion matrix and the per-class report as tables.

use std::fmt;

use super::number::amount;
use super::table::{Align, TextTable};
use crate::metric::{ClassReport, ClassRow, ConfusionMatrix, Share};

/// A matrix of more classes than this is shown as its largest mistakes.
const MOST_SHOWN: usize = 30;

fn rate(value: f64) -> String {
    format!("{value:.4}")
}

pub(super) fn share_heading(share: Share) -> &'static str {
    match share {
        Share::OfTruth => "Shares of each true class",
        Share::OfPredicted => "Shares of each predicted class",
        Share::OfAll => "Shares of all rows",
    }
}

impl fmt::Display for ConfusionMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (classes, cells) = (self.classes(), self.cells());
        let show = if self.share().is_some() { rate } else { amount };
        self.share().into_iter().try_for_each(|share| writeln!(f, "{}", share_heading(share)))?;
        let mut table = TextTable::default();
        if classes.len() <= MOST_SHOWN {
            table.column("truth \\ predicted", Align::Left, classes.iter().cloned());
            for (class, column) in classes.iter().zip(cells.columns()) {
                table.column(class, Align::Right, column.iter().copied().map(show));
            }
            return write!(f, "{table}");
        }
        let mut mistakes: Vec<_> =
            cells.indexed_iter().filter(|&((truth, predicted), &cell)| truth != predicted && cell > 0.0).collect();
        mistakes.sort_by(|a, b| b.1.total_cmp(a.1));
        let largest = || mistakes.iter().take(MOST_SHOWN);
        table.column("truth", Align::Left, largest().map(|&((truth, _), _)| classes[truth].clone()));
        table.column("predicted", Align::Left, largest().map(|&((_, predicted), _)| classes[predicted].clone()));
        table.column("amount", Align::Right, largest().map(|&(_, &cell)| show(cell)));
        let (shown, all) = (largest().len(), mistakes.len());
        write!(f, "{} classes; the largest {shown} of {all} kinds of mistake\n{table}", classes.len())
    }
}

pub(super) fn class_table(report: &ClassReport) -> TextTable {
    let rows = || report.classes().iter().chain(report.averages());
    let mut table = TextTable::default();
    table.column("class", Align::Left, rows().map(|row| row.name.clone()));
    let mut rates = |heading: &str, value: fn(&ClassRow) -> Option<f64>| {
        table.column(heading, Align::Right, rows().map(|row| value(row).map_or_else(|| "undefined".to_owned(), rate)));
    };
    rates("precision", |row| row.precision);
    rates("recall", |row| row.recall);
    rates("specificity", |row| row.specificity);
    rates("F1", |row| row.f1);
    table.column("support", Align::Right, rows().map(|row| amount(row.support)));
    table
}

impl fmt::Display for ClassReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        class_table(self).fmt(f)
    }
}
