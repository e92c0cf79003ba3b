//! Splitting the rows below the header, in parallel.
//!
//! The text is cut into blocks at line ends. A line end may lie inside quotes, so a block counts only if it starts
//! where the one before it stopped. Otherwise it is split again from there.

use ndarray::Array2;
use rayon::prelude::*;

use super::cells::is_gap;
use super::dialect::Dialect;
use super::held::{Gaps, Held, Strip};
use super::records::{Record, Records};
use super::text::{excerpt, is_line_end, line_at, tidy};
use crate::error::CsvError;

/// A block fits in the cache, unless its rows are so wide that it would hold few.
const BLOCK_BYTES: usize = 1 << 18;
const BLOCK_BYTES_PER_COLUMN: usize = 256;
const BLOCKS_PER_THREAD: usize = 16;

/// Rows, column by column.
#[derive(Default)]
pub(super) struct Body {
    pub columns: Vec<Held>,
    /// Where each row starts in the text.
    pub offsets: Vec<u32>,
    /// The number of rows left out for a gap in the required column.
    pub skipped: usize,
}

/// The rows that start in a stretch of the text.
#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    end: usize,
    most_rows: usize,
}

struct Block {
    /// Where its first row starts, and where the row after its last does.
    start: usize,
    next: usize,
    /// The offset of a malformed row, if there is one.
    body: Result<Body, usize>,
}

pub(super) struct Scan<'a> {
    pub text: &'a str,
    /// It starts at the first row.
    pub dialect: Dialect,
    pub header_line: usize,
    /// Rows with a gap in this column are left out.
    pub required: Option<usize>,
    /// Each column, empty.
    pub plan: &'a [Held],
    /// The number of columns in the grid.
    pub slots: usize,
    pub gaps: Gaps<'a>,
}

impl<'a> Scan<'a> {
    /// The rows that start before the offset `end`, and a grid with those of their numbers that have a slot.
    pub fn rows_before(&self, end: usize) -> Result<(Body, Array2<f64>), CsvError> {
        let (stretches, slots) = (self.stretches(end), self.slots);
        let most_rows: usize = stretches.iter().map(|stretch| stretch.most_rows).sum();
        let mut grid = vec![0.0; most_rows * slots];
        let (mut all, mut next) = (Body { columns: self.plan.to_vec(), ..Body::default() }, self.dialect.start);
        for stretches in stretches.chunks(BLOCKS_PER_THREAD * rayon::current_num_threads()) {
            let mut filled = all.offsets.len() * slots;
            let (mut written_at, mut free) = (filled, &mut grid[filled..]);
            let share =
                |stretch: &Stretch| free.split_off_mut(..stretch.most_rows * slots).expect("every row has room");
            let shares: Vec<&mut [f64]> = stretches.iter().map(share).collect();
            let jobs = stretches.par_iter().zip(shares).with_max_len(1);
            let blocks: Vec<Block> = jobs.map(|(&stretch, grid)| self.block(stretch, grid)).collect();
            let mut bodies = Vec::with_capacity(blocks.len());
            for (mut block, &stretch) in blocks.into_iter().zip(stretches) {
                let mut source = written_at;
                written_at += stretch.most_rows * slots;
                if next >= stretch.end {
                    continue;
                }
                if block.start != next {
                    (block, source) = (self.block(Stretch { start: next, ..stretch }, &mut grid[filled..]), filled);
                }
                let body = block.body.map_err(|offset| self.malformed(offset))?;
                let cells = body.offsets.len() * slots;
                if source != filled {
                    grid.copy_within(source..source + cells, filled);
                }
                (filled, next) = (filled + cells, block.next);
                bodies.push(body);
            }
            all.columns.par_iter_mut().enumerate().for_each(|(position, column)| {
                bodies.iter().for_each(|body| column.append(&body.columns[position]));
            });
            bodies.iter().for_each(|body| all.offsets.extend_from_slice(&body.offsets));
            all.skipped += bodies.iter().map(|body| body.skipped).sum::<usize>();
        }
        grid.truncate(all.offsets.len() * slots);
        let grid = Array2::from_shape_vec((all.offsets.len(), slots), grid).expect("every row has its slots");
        Ok((all, grid))
    }

    fn stretches(&self, end: usize) -> Vec<Stretch> {
        let (bytes, size) = (self.text.as_bytes(), BLOCK_BYTES.max(BLOCK_BYTES_PER_COLUMN * self.plan.len()));
        let line_end_after = |offset: usize| (offset..end).find(|&at| is_line_end(bytes[at])).unwrap_or(end);
        let after = |&cut: &usize| (cut < end).then(|| line_end_after(cut + size));
        let cuts: Vec<usize> = std::iter::successors(Some(self.dialect.start), after).collect();
        let stretch = |cut: &[usize]| {
            let (start, end) = (cut[0], cut[1]);
            // A row starts a line, and has a byte for each cell. The header's line comes before any stretch.
            let most_rows = filled_lines(&bytes[start - 1..end]).min(1 + (end - start) / self.plan.len());
            Stretch { start, end, most_rows }
        };
        cuts.par_windows(2).map(stretch).collect()
    }

    fn records(&self, start: usize) -> Records<'a> {
        Records::new(self.text, Dialect { start, ..self.dialect })
    }

    fn block(&self, Stretch { start, end, most_rows }: Stretch, grid: &mut [f64]) -> Block {
        let (mut records, mut body, width) = (self.records(start), Body::default(), self.plan.len());
        let mut spans = Vec::with_capacity((most_rows + 1) * width);
        let offset_of = |record: Option<Record>| record.map_or(self.text.len(), |record| record.offset);
        let mut next = records.read(&mut spans);
        let start = offset_of(next);
        while let Some(Record { offset, width: found, has_open_quote }) = next.filter(|record| record.offset < end) {
            let row = &spans[body.offsets.len() * width..];
            if has_open_quote || found < width || found > width && records.filled_width(row) > width {
                return Block { start, next: offset, body: Err(offset) };
            }
            if self.required.is_some_and(|column| is_gap(tidy(records.cell(row[column])), self.gaps.markers)) {
                body.skipped += 1;
            } else {
                body.offsets.push(offset as u32);
            }
            spans.truncate(body.offsets.len() * width);
            next = records.read(&mut spans);
        }
        let strip = |column| Strip { records: &records, spans: &spans[..body.offsets.len() * width], width, column };
        let fill = |(column, empty): (usize, &Held)| empty.filled(strip(column), self.gaps, grid, self.slots);
        body.columns = self.plan.iter().enumerate().map(fill).collect();
        Block { start, next: offset_of(next), body: Ok(body) }
    }

    fn malformed(&self, offset: usize) -> CsvError {
        let (mut records, mut spans) = (self.records(offset), Vec::new());
        let (line, header, expected) = (line_at(self.text.as_bytes(), offset), self.header_line, self.plan.len());
        if records.read(&mut spans).is_some_and(|record| record.has_open_quote) {
            return CsvError::UnclosedQuote { line };
        }
        CsvError::Ragged { line, found: spans.len(), header, expected, start: excerpt(records.cell(spans[0])) }
    }
}

/// The number of lines that start after the first byte and are not empty.
fn filled_lines(bytes: &[u8]) -> usize {
    /// A count this small fits in a byte, so the loop vectorises well.
    const RUN: usize = 256;
    let starts = |(before, after): (&[u8], &[u8])| {
        before.iter().zip(after).map(|(&before, &byte)| u8::from(is_line_end(before) & !is_line_end(byte))).sum::<u8>()
    };
    bytes.chunks(RUN).zip(bytes[1..].chunks(RUN)).map(starts).map(usize::from).sum()
}
