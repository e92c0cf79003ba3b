//! From bytes to text, and from a place in the text to its line.

use std::io::{self, Read};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memmap2::MmapMut;

use crate::error::CsvError;

/// The longest text, in bytes of UTF-8. Offsets into it fit in a `u32`.
pub(super) const MOST_BYTES: usize = 2_000_000_000;
pub(super) const TOO_LONG: CsvError = CsvError::TooLarge { what: "bytes", limit: MOST_BYTES };

/// Room beyond the expected length, in which to find the end of the input.
const SPARE_BYTES: usize = 1 << 16;

/// A file's text. Clones share it.
///
/// It is kept in huge pages where the system has them, since getting small ones takes longer than reading the file.
#[derive(Clone)]
pub(super) struct Text {
    memory: Arc<MmapMut>,
    pub length: usize,
}

impl Text {
    /// All of `reader`, which has about `expected` bytes. `origin` names it in an error.
    pub fn decode(reader: impl Read, expected: usize, origin: &str) -> Result<Self, CsvError> {
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        let text =
            Self::read(decoder.take(MOST_BYTES as u64 + 1), expected).map_err(|error| unreadable(origin, &error))?;
        if text.length > MOST_BYTES {
            return Err(TOO_LONG);
        }
        text.as_str()?;
        Ok(text)
    }

    fn read(mut reader: impl Read, expected: usize) -> io::Result<Self> {
        let (mut memory, mut length) = (allocate(expected + SPARE_BYTES)?, 0);
        loop {
            if length == memory.len() {
                let full = std::mem::replace(&mut memory, allocate(2 * length)?);
                memory[..length].copy_from_slice(&full);
            }
            match reader.read(&mut memory[length..]) {
                Ok(0) => return Ok(Self { memory: Arc::new(memory), length }),
                Ok(read) => length += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// This checks every byte, so keep the result.
    pub fn as_str(&self) -> Result<&str, CsvError> {
        let bytes = &self.memory[..self.length];
        simdutf8::compat::from_utf8(bytes)
            .map_err(|error| CsvError::Encoding { line: line_at(bytes, error.valid_up_to()) })
    }
}

fn allocate(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only speed depends on whether the system takes the advice.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

pub(super) fn unreadable(origin: &str, error: &io::Error) -> CsvError {
    CsvError::Io { origin: origin.to_owned(), kind: error.kind(), reason: error.to_string() }
}

#[inline]
pub(super) fn is_line_end(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

/// The offset at which each line after the first starts. A line ends in LF, CRLF or CR.
pub(super) fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (1..=text.len())
        .filter(|&next| text[next - 1] == b'\n' || text[next - 1] == b'\r' && text.get(next) != Some(&b'\n'))
}

/// The line that `offset` is on.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + line_starts(&text[..offset]).count()
}

/// A cell without the padding around it.
#[inline]
pub(super) fn tidy(cell: &str) -> &str {
    if let [first, .., last] | [first @ last] = cell.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return cell;
    }
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'));
    // After a space, the parser takes quotes for part of the cell.
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).map_or(trimmed, str::trim)
}

/// The start of `text`, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    text.char_indices().nth(SHOWN).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
