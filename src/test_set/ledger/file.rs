//! The ledger on disk: a heading, then checksummed lines, which are never changed or removed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::record::Entry;
use crate::disk::{lock, sync_name};
use crate::error::LedgerError;
use crate::store::encode_line;

const TITLE: &str = "heldout test-set ledger, format ";
const VERSION: u64 = 2;

/// A ledger that this process has locked, until it is dropped.
pub(super) struct LedgerFile<'a> {
    path: &'a Path,
    file: File,
    /// `None` for an empty file.
    version: Option<u64>,
    /// Whether the last line lacks its line break.
    is_unterminated: bool,
}

fn at(path: &Path) -> impl Fn(io::Error) -> LedgerError {
    |cause| LedgerError::Io { path: path.to_owned(), cause: cause.into() }
}

impl<'a> LedgerFile<'a> {
    /// Waits for the lock, and passes each entry to `found`.
    pub fn lock_and_read(path: &'a Path, mut found: impl FnMut(Entry)) -> Result<Self, LedgerError> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(at(path))?;
        if !file.metadata().map_err(at(path))?.is_file() {
            return Err(LedgerError::NotALedger { path: path.to_owned() });
        }
        lock(&file, File::lock).map_err(at(path))?;
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        reader.by_ref().take(2 * TITLE.len() as u64).read_until(b'\n', &mut line).map_err(at(path))?;
        let version = (!line.is_empty()).then(|| version_in(path, &line)).transpose()?;
        let mut is_unterminated = false;
        for number in 2.. {
            is_unterminated = !line.is_empty() && !line.ends_with(b"\n");
            line.clear();
            if reader.read_until(b'\n', &mut line).map_err(at(path))? == 0 {
                break;
            }
            match Entry::decode(line.trim_ascii_end()) {
                Some(entry) => found(entry),
                None if line.trim_ascii().is_empty() => {}
                None if line.ends_with(b"\n") => {
                    return Err(LedgerError::Damaged { path: path.to_owned(), line: number });
                }
                // A killed write and a file that was cut short look the same, and only the first hides no look.
                None => return Err(LedgerError::Unfinished { path: path.to_owned(), line: number }),
            }
        }
        Ok(Self { path, file, version, is_unterminated })
    }

    /// Returns once `entries` are on the disk.
    pub fn append(mut self, entries: &[Entry]) -> Result<(), LedgerError> {
        let mut text = match self.version {
            None => format!("{TITLE}{VERSION}\n"),
            Some(_) => "\n".repeat(self.is_unterminated.into()),
        };
        text.extend(entries.iter().map(|entry| encode_line(entry) + "\n"));
        let end = self.file.seek(SeekFrom::End(0)).map_err(at(self.path))?;
        let written = self.write(&text);
        if written.is_err() {
            // No score will be revealed, so the entries should not count. If this fails too, they may count.
            let _ = self.file.set_len(end);
        }
        written.map_err(at(self.path))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes())?;
        if self.version.is_some_and(|version| version < VERSION) {
            // Older lines are valid as they stand, so only the heading's digit changes.
            self.file.seek(SeekFrom::Start(TITLE.len() as u64))?;
            self.file.write_all(VERSION.to_string().as_bytes())?;
        }
        self.file.sync_all()?;
        sync_name(&self.path.canonicalize()?);
        Ok(())
    }
}

fn version_in(path: &Path, heading: &[u8]) -> Result<u64, LedgerError> {
    let path = path.to_owned();
    match str::from_utf8(heading).ok().and_then(|line| line.strip_prefix(TITLE)?.trim_end().parse().ok()) {
        Some(version @ 1..=VERSION) => Ok(version),
        Some(found) => Err(LedgerError::UnknownVersion { path, found, supported: VERSION }),
        None if TITLE.as_bytes().starts_with(heading) => Err(LedgerError::Unfinished { path, line: 1 }),
        None => Err(LedgerError::NotALedger { path }),
    }
}
