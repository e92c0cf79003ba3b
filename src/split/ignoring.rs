use super::ignored::Ignored;
use super::{CrossValidator, Folds, Split, Splitter};
use crate::data::Structure;
use crate::error::Result;

/// Hides some of what the data declares from a scheme. Reports say so, since the score may be optimistic.
///
/// A test set that was cut this way opens, although it shares groups or times with the development rows.
///
/// ```
/// use heldout::{prelude::*, split::Ignoring};
///
/// let days = Structure::rows(10).with_times(0..10)?;
/// assert!(KFold::new(5).folds(&days).is_err());
/// assert_eq!(Ignoring::times(KFold::new(5)).folds(&days)?.ignored(), ["times"]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ignoring<S> {
    scheme: S,
    ignored: Ignored,
}

impl<S> Ignoring<S> {
    /// Lets `scheme` put a group on both sides.
    pub fn groups(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { groups: true, ..Ignored::default() } }
    }

    /// Lets `scheme` train on later rows than it judges.
    pub fn times(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { times: true, ..Ignored::default() } }
    }

    /// Stops `scheme` from stratifying, by class or by quantile.
    pub fn classes(scheme: S) -> Self {
        Self { scheme, ignored: Ignored { classes: true, ..Ignored::default() } }
    }
}

impl<S: Splitter> Splitter for Ignoring<S> {
    fn split(&self, rows: &Structure) -> Result<Split> {
        let mut split = self.scheme.split(&self.ignored.strip(rows))?;
        split.ignored.add(self.ignored, rows);
        Ok(split)
    }
}

impl<S: CrossValidator> CrossValidator for Ignoring<S> {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        let mut folds = self.scheme.folds(&self.ignored.strip(rows))?;
        folds.ignored.add(self.ignored, rows);
        Ok(folds)
    }

    fn time_gap(&self) -> u64 {
        self.scheme.time_gap()
    }
}
