//! Replacing a file in one step, through a draft beside it.

use std::fs::{self, DirEntry, File, Metadata, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use super::{folder_of, sync_name};

const DRAFT_PREFIX: &str = ".heldout-draft-";

/// Where no lock can tell, a draft of this age counts as abandoned.
const LONGEST_SAVE: Duration = Duration::from_secs(3600);

/// Puts `bytes` at `path` in one step, so that a reader or a crash finds either the old file or the new one.
///
/// A file that is replaced passes on its permissions. A symbolic link is itself replaced.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, old) = (folder_of(path), fs::metadata(path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    remove_abandoned_drafts(folder);
    loop {
        let draft = folder.join(format!("{DRAFT_PREFIX}{:016x}", RandomState::new().hash_one(std::process::id())));
        let file = File::create_new(&draft)?;
        // The lock tells other saves that the draft is in use. One of them may have removed it just before.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !draft.try_exists()? {
            continue;
        }
        let saved = fill(&file, bytes, old.as_ref()).and_then(|()| fs::rename(&draft, path));
        match saved {
            Ok(()) => sync_name(path),
            Err(_) => drop(fs::remove_file(&draft)),
        }
        return saved;
    }
}

/// As [`fs::write`], which follows links, obeys permissions and can feed a pipe, but a file is replaced in one step.
#[cfg(feature = "plot")]
pub(crate) fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Ok(mut stream) if !stream.metadata()?.is_file() => return stream.write_all(bytes),
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
        _ => {}
    }
    // A circle of links would have failed to open.
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        path = folder_of(&path).join(target);
    }
    replace_file(&path, bytes)
}

fn fill(mut draft: &File, bytes: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Few users may give a file away, but more may set its group.
            let _ = fchown(draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(draft, None, Some(old.gid())));
        }
        // A file system that gives all files the same permissions may refuse to set any.
        if draft.metadata()?.permissions() != old.permissions() {
            draft.set_permissions(old.permissions())?;
        }
    }
    draft.write_all(bytes)?;
    draft.sync_all()
}

/// Removes what killed saves left in `folder`. A failure here does not concern the save at hand.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |entry: &DirEntry| {
        let name = entry.file_name();
        let number = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX));
        number.is_some_and(|number| u64::from_str_radix(number, 16).is_ok())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        // The file stays open, and so locked, until it has been removed.
        let file = File::open(entry.path());
        let is_abandoned = match file.as_ref().map(File::try_lock_shared) {
            Ok(Ok(())) => true,
            Ok(Err(TryLockError::WouldBlock)) => false,
            _ => age().is_some_and(|age| age > LONGEST_SAVE),
        };
        if is_abandoned {
            let _ = fs::remove_file(entry.path());
        }
    }
}
