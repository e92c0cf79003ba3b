//! Splitting text into rows of cells, without copying it.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::decimal::Window;
use super::dialect::Dialect;
use super::text::{is_line_end, tidy};

/// Where a cell lies in the text. Past the end of the text, it lies among the cells that had to be rewritten.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }
}

/// What reading a row shows, besides its cells.
#[derive(Clone, Copy)]
pub(super) struct Record {
    /// The offset of its first character.
    pub offset: usize,
    pub width: usize,
    /// Whether a stray quote made one cell of several lines.
    pub has_open_quote: bool,
}

/// The rows of a text that are not blank.
pub(super) struct Records<'a> {
    text: &'a str,
    separator: u8,
    position: usize,
    /// Built on first use, since that is slow and most files never need it.
    parser: Option<Reader>,
    rewritten: String,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, Dialect { separator, start }: Dialect) -> Self {
        Self { text, separator, position: start, parser: None, rewritten: String::new() }
    }

    #[inline]
    pub fn cell(&self, Span { start, end }: Span) -> &str {
        let (start, end, length) = (start as usize, end as usize, self.text.len());
        if end <= length { &self.text[start..end] } else { &self.rewritten[start - length..end - length] }
    }

    /// The bytes of the text that end where the cell does, and the cell's length.
    #[inline]
    pub fn window(&self, Span { start, end }: Span) -> Option<(&Window, usize)> {
        Some((self.text.as_bytes().get(..end as usize)?.last_chunk()?, (end - start) as usize))
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled_width(&self, row: &[Span]) -> usize {
        row.iter().rposition(|&span| !tidy(self.cell(span)).is_empty()).map_or(0, |last| last + 1)
    }

    /// Reads the next row, and adds its cells to `spans`.
    pub fn read(&mut self, spans: &mut Vec<Span>) -> Option<Record> {
        let first = spans.len();
        loop {
            let offset = self.position
                + self.text.as_bytes().get(self.position..)?.iter().position(|&byte| !is_line_end(byte))?;
            let has_open_quote = self.split_row(offset, spans);
            if self.filled_width(&spans[first..]) > 0 {
                return Some(Record { offset, width: spans.len() - first, has_open_quote });
            }
            spans.truncate(first);
        }
    }

    /// Returns whether the row has an open quote.
    fn split_row(&mut self, mut start: usize, spans: &mut Vec<Span>) -> bool {
        let (bytes, separator, mut has_open_quote) = (self.text.as_bytes(), self.separator, false);
        let mut ends = CellEnds::new(bytes, separator, start);
        loop {
            let end = if bytes.get(start) == Some(&b'"') {
                let (span, end) = self.unquoted(start, &mut has_open_quote);
                spans.push(span);
                ends = CellEnds::new(bytes, separator, end + 1);
                end
            } else {
                let end = ends.next();
                spans.push(Span::new(start, end));
                end
            };
            if bytes.get(end) != Some(&separator) {
                self.position = end;
                return has_open_quote;
            }
            start = end + 1;
        }
    }

    /// What the cell that opens with a quote at `start` holds, and the offset after it.
    #[inline(never)]
    fn unquoted(&mut self, start: usize, has_open_quote: &mut bool) -> (Span, usize) {
        let (bytes, separator) = (self.text.as_bytes(), self.separator);
        if let Some(quote) = memchr::memchr(b'"', &bytes[start + 1..]).map(|length| start + 1 + length)
            && bytes.get(quote + 1).is_none_or(|&byte| byte == separator || is_line_end(byte))
        {
            return (Span::new(start + 1, quote), quote + 1);
        }
        let parser = self.parser.get_or_insert_with(|| ReaderBuilder::new().delimiter(separator).build());
        parser.reset();
        let (mut cell, mut piece, mut end) = (Vec::new(), [0; 256], start);
        while end < bytes.len() {
            let (result, read, written) = parser.read_field(&bytes[end..], &mut piece);
            cell.extend_from_slice(&piece[..written]);
            end += read;
            if let ReadFieldResult::Field { .. } = result {
                end -= 1;
                break;
            }
        }
        let written = &self.text[start..end];
        let is_closed = || written.trim_end().ends_with('"') && written.matches('"').count().is_multiple_of(2);
        *has_open_quote |= written.contains(['\n', '\r']) && !is_closed();
        let place = bytes.len() + self.rewritten.len();
        self.rewritten.push_str(str::from_utf8(&cell).expect("text without some of its quotes is text"));
        (if cell.is_empty() { Span::new(start, start) } else { Span::new(place, place + cell.len()) }, end)
    }
}

/// The offsets of the separators and line ends from some point on, and then the length of the text.
///
/// Cells are too short for a search each to pay, so one search finds all the ends in 64 bytes.
struct CellEnds<'a> {
    bytes: &'a [u8],
    separator: u8,
    /// Bit `i` of `found` stands for the offset `searched - 64 + i`.
    searched: usize,
    found: u64,
}

impl<'a> CellEnds<'a> {
    fn new(bytes: &'a [u8], separator: u8, start: usize) -> Self {
        Self { bytes, separator, searched: start, found: 0 }
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        while self.found == 0 {
            let rest = &self.bytes[self.searched..];
            self.found = match rest.first_chunk() {
                Some(chunk) => ends_among(chunk, self.separator),
                None => ends_among(&std::array::from_fn(|i| rest.get(i).copied().unwrap_or(b'\n')), self.separator),
            };
            self.searched += 64;
        }
        let end = self.searched - 64 + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        end
    }
}

#[inline]
fn ends_among(chunk: &[u8; 64], separator: u8) -> u64 {
    let [separator, feed, ret] = [separator, b'\n', b'\r'].map(wide::u8x16::splat);
    let ends = |bytes: wide::u8x16| (bytes.simd_eq(separator) | bytes.simd_eq(feed) | bytes.simd_eq(ret)).to_bitmask();
    chunk.as_chunks::<16>().0.iter().rev().fold(0, |later, &bytes| later << 16 | u64::from(ends(bytes.into())))
}
