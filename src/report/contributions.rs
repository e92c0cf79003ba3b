use std::fmt;

use super::number::{counted, score};
use super::table::{Align, TextTable};
use crate::models::{ContributionScale, Contributions};

/// Without `{:#}`, the columns after this many are shown as one.
const MOST_SHOWN: usize = 10;

impl fmt::Display for Contributions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_short = f.alternate() || self.columns.len() <= MOST_SHOWN + 1;
        let (shown, hidden) = self.columns.split_at(if is_short { self.columns.len() } else { MOST_SHOWN });
        let rest = (counted(hidden.len(), "other column"), hidden.iter().map(|(_, amount)| amount).sum());
        let lines = Vec::from_iter(shown.iter().chain((!is_short).then_some(&rest)));
        let class = self.class.as_deref().unwrap_or_default();
        let scale = match self.scale {
            ContributionScale::Value => "prediction".to_owned(),
            ContributionScale::Logarithm => "log of the prediction".to_owned(),
            ContributionScale::Probability => format!("probability of {class}"),
            ContributionScale::LogOdds => format!("log odds of {class}"),
            ContributionScale::Score => format!("score of {class}"),
        };
        let signed = |amount: f64| format!("{}{}", if amount > 0.0 { "+" } else { "" }, score(amount));
        let mut table = TextTable::default();
        let names = lines.iter().map(|(name, _)| format!("  {name}"));
        table.column("", Align::Left, ["base".to_owned()].into_iter().chain(names).chain(["total".to_owned()]));
        let amounts = lines.iter().map(|(_, amount)| signed(*amount));
        table.column(scale, Align::Right, [score(self.base)].into_iter().chain(amounts).chain([score(self.total())]));
        table.fmt(f)
    }
}
