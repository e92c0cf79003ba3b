use super::checks::check_size;
use super::ignored::Ignored;
use super::verify::check_split;
use super::{Fold, Folds};
use crate::data::{RowSet, Structure, positions_where};
use crate::error::{Flaw, Result};

/// The two sides of a cut.
///
/// It is a [`Splitter`](super::Splitter) itself, so `data.hold_out(Split::new(kept, held_out))` holds out rows that you list.
#[derive(Debug, Clone)]
pub struct Split {
    /// The rows to learn from.
    pub kept: RowSet,
    /// The rows to judge on.
    pub held_out: RowSet,
    pub(super) ignored: Ignored,
}

impl Split {
    /// A cut with these row positions on its sides.
    pub fn new(kept: impl Into<RowSet>, held_out: impl Into<RowSet>) -> Self {
        Self { kept: kept.into(), held_out: held_out.into(), ignored: Ignored::default() }
    }

    pub(super) fn of_flags(held: &[bool]) -> Self {
        Self::new(positions_where(held, |&held| !held), positions_where(held, |&held| held))
    }

    /// Checks that the sides are apart, cover the rows and obey what `rows` declares. `hold_out` does this itself.
    ///
    /// A row may be on neither side only in a gap of time between them, or where both groups and times bind.
    ///
    /// # Errors
    /// If the cut has a [`Flaw`].
    pub fn verify(&self, rows: &Structure) -> Result<()> {
        check_size(rows.len())?;
        check_split(&self.kept, &self.held_out, &self.ignored.strip(rows)).map_err(|flaw| flaw.at(None))
    }

    /// The declared structure that the user chose to ignore: any of "groups", "times" and "classes".
    pub fn ignored(&self) -> Vec<&'static str> {
        self.ignored.names()
    }

    /// Drops the kept rows within `gap` of the first held-out time. The split must have been verified.
    pub(crate) fn leaving_gap(self, gap: u64, rows: &Structure) -> Result<Self> {
        let rows = self.ignored.strip(rows);
        let Some(times) = rows.binding_times().filter(|_| gap > 0) else { return Ok(self) };
        let mut first = i64::MAX;
        self.held_out.for_each(|row| first = first.min(times[row]));
        let kept = self.kept.filter(|row| first.abs_diff(times[row]) > gap);
        if kept.is_empty() {
            return Err(Flaw::Empty { side: "development" }.at(None));
        }
        Ok(Self { kept, ..self })
    }

    pub(super) fn into_fold(self) -> Fold {
        Fold { training: self.kept, validation: self.held_out }
    }

    pub(super) fn into_folds(self) -> Folds {
        Folds::from_iter([self.into_fold()]).named("one validation set")
    }
}
