use std::fmt;

use super::number::and_more;
use super::table::{Align, TextTable};
use crate::split::FoldsSummary;
use crate::text::inert;

/// The most folds and classes that `{}` shows.
const FOLDS_SHOWN: usize = 30;
const CLASSES_SHOWN: usize = 10;

/// Shows 30 folds, and the validation rows' shares of 10 classes. `{:#}` shows them all.
impl fmt::Display for FoldsSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most_folds, most_classes) =
            if f.alternate() { (usize::MAX, usize::MAX) } else { (FOLDS_SHOWN, CLASSES_SHOWN) };
        let (folds, mut table) = (self.folds.iter().take(most_folds), TextTable::default());
        table.column("fold", Align::Right, (0..folds.len()).map(|fold| fold.to_string()));
        table.column("rows", Align::Left, folds.clone().map(|fold| fold.pattern.clone()));
        table.column("training", Align::Right, folds.clone().map(|fold| fold.training.to_string()));
        table.column("validation", Align::Right, folds.clone().map(|fold| fold.validation.to_string()));
        for (class, name) in self.classes.iter().enumerate().take(most_classes) {
            let shares = folds.clone().map(|fold| format!("{:.1}%", 100.0 * fold.class_shares[class]));
            table.column(format!("class {name}"), Align::Right, shares);
        }
        write!(f, "{}\n\n{table}", inert(&self.name))?;
        let rest =
            [and_more(most_folds, self.folds.len(), "fold"), and_more(most_classes, self.classes.len(), "class share")];
        rest.iter().flatten().try_for_each(|line| write!(f, "\n{line}"))
    }
}
