//! The ledger on disk: a heading, then one checksummed line per opening.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::record::Record;
use crate::disk::{lock, sync_name};
use crate::error::LedgerError;
use crate::store::{decode_line, encode_line};

const TITLE: &str = "heldout test-set ledger, format ";
const VERSION: u64 = 1;

/// A ledger that this process has locked, until it is dropped.
pub(super) struct LedgerFile<'a> {
    path: &'a Path,
    file: File,
    /// The length of the part that is intact. What follows is a write that never finished, so it revealed no score.
    intact: u64,
    /// Whether the intact part lacks its last line break.
    is_unterminated: bool,
}

fn at(path: &Path) -> impl Fn(io::Error) -> LedgerError {
    |cause| LedgerError::Io { path: path.to_owned(), cause: cause.into() }
}

fn heading() -> String {
    format!("{TITLE}{VERSION}\n")
}

impl<'a> LedgerFile<'a> {
    /// Waits for the lock, and passes each record to `found`.
    pub fn lock_and_read(path: &'a Path, mut found: impl FnMut(Record)) -> Result<Self, LedgerError> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(at(path))?;
        if !file.metadata().map_err(at(path))?.is_file() {
            return Err(LedgerError::NotALedger { path: path.to_owned() });
        }
        lock(&file, File::lock).map_err(at(path))?;
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        reader.by_ref().take(2 * TITLE.len() as u64).read_until(b'\n', &mut line).map_err(at(path))?;
        if !line.ends_with(b"\n") && heading().as_bytes().starts_with(&line) {
            return Ok(Self { path, file, intact: 0, is_unterminated: false });
        }
        check_heading(path, &line)?;
        let (mut intact, mut is_unterminated) = (line.len() as u64, !line.ends_with(b"\n"));
        for number in 2.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(at(path))?;
            let is_last = !line.ends_with(b"\n");
            match decode_line(line.trim_ascii_end()) {
                Some(record) => found(record),
                None if is_last => break,
                None if line.trim_ascii().is_empty() => {}
                None => return Err(LedgerError::Damaged { path: path.to_owned(), line: number }),
            }
            (intact, is_unterminated) = (intact + line.len() as u64, is_last);
        }
        Ok(Self { path, file, intact, is_unterminated })
    }

    /// Returns once `record` is on the disk.
    pub fn append(mut self, record: &Record) -> Result<(), LedgerError> {
        let lead = if self.intact == 0 { heading() } else { "\n".repeat(self.is_unterminated.into()) };
        let written = self.write(&format!("{lead}{}\n", encode_line(record)));
        if written.is_err() {
            // No score will be revealed, so the opening should not count. If this fails too, it may count.
            let _ = self.file.set_len(self.intact);
        }
        written.map_err(at(self.path))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.set_len(self.intact)?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(text.as_bytes())?;
        self.file.sync_all()?;
        sync_name(&self.path.canonicalize()?);
        Ok(())
    }
}

fn check_heading(path: &Path, line: &[u8]) -> Result<(), LedgerError> {
    let path = path.to_owned();
    match str::from_utf8(line).ok().and_then(|line| line.strip_prefix(TITLE)?.trim_end().parse().ok()) {
        Some(VERSION) => Ok(()),
        Some(found) => Err(LedgerError::UnknownVersion { path, found, supported: VERSION }),
        None => Err(LedgerError::NotALedger { path }),
    }
}
