//! The files of a journal's folder. They only grow, so no interruption can harm a finished record.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use super::format::{Header, Line, StoredPart};
use crate::error::JournalError;
use crate::store::decode_line;

const EXTENSION: &str = "journal";

/// The file that this process adds to. Others may add to it too.
pub(super) struct JournalFile {
    path: PathBuf,
    file: File,
}

fn at(path: &Path) -> impl Fn(io::Error) -> JournalError {
    |cause| JournalError::Io { path: path.to_owned(), cause: cause.into() }
}

impl JournalFile {
    /// Checks that the folder belongs to `header`, passes every stored result to `found`, and opens the file `name`.
    pub fn open(
        folder: &Path,
        name: &str,
        header: &Header,
        mut found: impl FnMut(StoredPart),
    ) -> Result<Self, JournalError> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        // Held until this returns, so that of two different runs that start together, one is refused.
        let gate = folder.join("lock");
        let open = |path: &Path| File::options().create(true).append(true).read(true).open(path).map_err(at(path));
        let guard = open(&gate)?;
        guard.lock().map_err(at(&gate))?;

        let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.map_err(at(folder))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file());
        paths.sort();
        let (path, mut has_header) = (folder.join(name).with_extension(EXTENSION), false);
        for other in &paths {
            has_header |= read(other, header, &mut found)? && *other == path;
        }
        let mut own = Self { file: open(&path)?, path };
        if !has_header {
            own.append(&Line::Header(header.clone()).encode())?;
        }
        guard.unlock().map_err(at(&gate))?;
        Ok(own)
    }

    /// Returns once `line` is on the disk.
    pub fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        self.file.lock().map_err(at(&self.path))?;
        let written = self.file.write_all(line).and_then(|()| self.file.sync_data());
        written.and(self.file.unlock()).map_err(at(&self.path))
    }
}

/// Passes on the intact results of one file, and returns whether it has a header.
fn read(path: &Path, expected: &Header, found: &mut impl FnMut(StoredPart)) -> Result<bool, JournalError> {
    let (file, mut has_header) = (File::open(path).map_err(at(path))?, false);
    file.lock_shared().map_err(at(path))?;
    for line in BufReader::new(&file).split(b'\n') {
        match decode_line(&line.map_err(at(path))?) {
            Some(Line::Header(header)) => {
                check(path, &header, expected)?;
                has_header = true;
            }
            Some(Line::Results(parts)) => parts.into_iter().for_each(&mut *found),
            None => {}
        }
    }
    file.unlock().map_err(at(path))?;
    Ok(has_header)
}

fn check(path: &Path, header: &Header, expected: &Header) -> Result<(), JournalError> {
    let path = path.to_owned();
    if header.version != expected.version {
        return Err(JournalError::UnknownVersion { path, found: header.version, supported: expected.version });
    }
    match header.fields().into_iter().zip(expected.fields()).find(|(found, expected)| found != expected) {
        Some(((what, _), _)) => Err(JournalError::OtherRun { path, what }),
        None => Ok(()),
    }
}
