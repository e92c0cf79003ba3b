//! The files of a journal's folder. They only grow, so no interruption can harm a finished record.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use super::format::{Header, Line, StoredBatch};
use crate::disk::{lock, sync_name};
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
        mut found: impl FnMut(StoredBatch),
    ) -> Result<Self, JournalError> {
        let new_folders: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
        fs::create_dir_all(folder).map_err(at(folder))?;
        new_folders.into_iter().for_each(sync_name);
        let open = |path: &Path| File::options().create(true).append(true).read(true).open(path).map_err(at(path));
        // Under this lock, of two different runs that start together, the second sees the header of the first.
        let gate_path = folder.join("lock");
        let gate = open(&gate_path)?;
        lock(&gate, File::lock).map_err(at(&gate_path))?;
        let (paths, path) = (list(folder).map_err(at(folder))?, folder.join(name).with_extension(EXTENSION));
        let mut has_header = false;
        for other in &paths {
            if let Some(Line::Header(theirs)) = lines(other)?.next().transpose()? {
                check(other, &theirs, header)?;
                has_header |= *other == path;
            }
        }
        let mut own = Self { file: open(&path)?, path };
        if !has_header {
            own.append(&Line::Header(header.clone()).encode())?;
            sync_name(&own.path);
        }
        gate.unlock().map_err(at(&gate_path))?;

        for other in &paths {
            for line in lines(other)? {
                match line? {
                    Line::Header(theirs) => check(other, &theirs, header)?,
                    Line::Results(parts) => parts.into_iter().for_each(&mut found),
                }
            }
        }
        Ok(own)
    }

    /// Returns once `line` is on the disk.
    pub fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        lock(&self.file, File::lock).map_err(at(&self.path))?;
        let written = self.file.write_all(line).and_then(|()| self.file.sync_data());
        written.and(self.file.unlock()).map_err(at(&self.path))
    }
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file());
    paths.sort();
    Ok(paths)
}

/// The intact records of one file. Writers wait until the iterator is dropped.
fn lines(path: &Path) -> Result<impl Iterator<Item = Result<Line, JournalError>>, JournalError> {
    let file = File::open(path).map_err(at(path))?;
    lock(&file, File::lock_shared).map_err(at(path))?;
    let decode = |line: io::Result<Vec<u8>>| line.map(|line| decode_line(&line)).map_err(at(path)).transpose();
    Ok(BufReader::new(file).split(b'\n').filter_map(decode))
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
