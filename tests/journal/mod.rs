//! Resuming from a journal, and sharing one among processes.

mod array;
#[cfg(unix)]
mod crashes;
mod format;
mod metric_names;
mod resume;
