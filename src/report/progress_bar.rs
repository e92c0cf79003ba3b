use indicatif::{HumanDuration, ProgressStyle};

use super::number::score;
use crate::select::{Event, Observer, Progress};
use crate::text::inert;

/// An observer that draws a bar: the fits done, the time left, and the best candidate so far.
///
/// It draws on standard error, if that is a terminal, and clears itself at the end.
///
/// ```
/// use heldout::{ProgressBar, prelude::*};
///
/// let selector = ModelSelector::new(MeanSquaredError).observer(ProgressBar::new());
/// ```
#[derive(Debug, Clone)]
pub struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    /// A bar on standard error.
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {human_pos}/{human_len} fits{wide_msg}");
        Self(indicatif::ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }
}

impl Default for ProgressBar {
    fn default() -> Self {
        Self::new()
    }
}

/// Drives a bar of your own, such as one of a `MultiProgress`. Its message holds the time left and the best so far.
impl From<indicatif::ProgressBar> for ProgressBar {
    fn from(bar: indicatif::ProgressBar) -> Self {
        Self(bar)
    }
}

impl Observer for ProgressBar {
    fn observe(&self, event: &Event<'_>, progress: &Progress) {
        if let Event::Started | Event::Refitting { .. } = event {
            self.0.reset();
        }
        let left = progress.time_left().map(|time| format!(", {:#} left", HumanDuration(time)));
        let best = progress.best.as_ref().map(|(best, value)| format!(", best {} by {best}", score(*value)));
        let message = match event {
            Event::Refitting { candidate } => format!(", fitting {candidate} on all rows"),
            _ => left.into_iter().chain(best).collect(),
        };
        self.0.update(|bar| {
            bar.set_len(progress.planned as u64);
            bar.set_pos(progress.done as u64);
        });
        self.0.set_message(inert(&message));
        if let Event::Finished | Event::Refitted = event {
            self.0.finish_and_clear();
        }
    }
}
