//! From bytes to text, and from a place in the text to its line.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::CsvError;

/// The longest text, in bytes of UTF-8. Offsets into it fit in a `u32`.
pub(super) const MOST_BYTES: usize = 2_000_000_000;
pub(super) const TOO_LONG: CsvError = CsvError::TooLarge { what: "bytes", limit: MOST_BYTES };

/// All of `reader` as text. `origin` names it in an error.
pub(super) fn decode(reader: impl Read, origin: &str) -> Result<String, CsvError> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    let mut bytes = Vec::new();
    decoder.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(origin, &error))?;
    if bytes.len() > MOST_BYTES {
        return Err(TOO_LONG);
    }
    String::from_utf8(bytes)
        .map_err(|error| CsvError::Encoding { line: line_at(error.as_bytes(), error.utf8_error().valid_up_to()) })
}

pub(super) fn unreadable(origin: &str, error: &io::Error) -> CsvError {
    CsvError::Io { origin: origin.to_owned(), kind: error.kind(), reason: error.to_string() }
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
