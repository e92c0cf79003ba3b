//! Writing files so that a crash, a full disk or another process loses nothing.

#[cfg(feature = "serde")]
mod lock;
mod replace;

use std::fs::File;
use std::path::Path;

#[cfg(feature = "serde")]
pub(crate) use lock::lock;
#[cfg(feature = "plot")]
pub(crate) use replace::overwrite;
#[cfg(feature = "serde")]
pub(crate) use replace::replace_file;

/// The folder that holds `path`.
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Puts the name of the new file or folder at `path` on the disk, so that it survives a power cut.
///
/// Windows and some network file systems cannot sync a folder, and each fails in its own way. The file itself is
/// written by then, so a failure is no reason to stop.
pub(crate) fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}
