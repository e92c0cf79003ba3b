//! Splitting the rows below the header, in parallel.
//!
//! The text is cut into blocks at line ends. A line end may lie inside quotes, so a block counts only if it starts
//! where the one before it stopped. Otherwise it is split again from there.

use csv::StringRecord;
use rayon::prelude::*;

use super::Csv;
use super::cells::is_gap;
use super::dialect::{Dialect, Records, filled_width};
use super::held::{Gaps, Held};
use super::numbers::plain_number;
use super::text::{excerpt, line_at, tidy};
use crate::error::CsvError;

/// A block fits in the cache, unless its rows are so wide that it would hold few.
const BLOCK_BYTES: usize = 1 << 18;
const BLOCK_BYTES_PER_COLUMN: usize = 256;
const BLOCKS_PER_THREAD: usize = 8;

/// Rows, column by column.
#[derive(Default)]
pub(super) struct Body {
    pub columns: Vec<Held>,
    /// Where each row starts in the text.
    pub offsets: Vec<u32>,
    /// The number of rows left out for a gap in the required column.
    pub skipped: usize,
}

struct Block {
    /// Where its first row starts, and where the row after its last does.
    start: usize,
    next: usize,
    /// The offset of a malformed row, if there is one.
    body: Result<Body, usize>,
}

pub(super) struct Scan<'a> {
    text: &'a str,
    dialect: Dialect,
    header_line: usize,
    required: Option<usize>,
    /// Each column, empty.
    plan: &'a [Held],
    gaps: Gaps<'a>,
}

impl<'a> Scan<'a> {
    /// `dialect` starts at the first row. Rows with a gap in the `required` column are left out.
    pub fn new(csv: &'a Csv, dialect: Dialect, header_line: usize, required: Option<usize>, plan: &'a [Held]) -> Self {
        let has_number = csv.gap_markers.iter().any(|marker| plain_number(marker).is_some());
        Self {
            text: &csv.text,
            dialect,
            header_line,
            required,
            plan,
            gaps: Gaps { markers: &csv.gap_markers, has_number },
        }
    }

    /// The rows that start before the offset `end`.
    pub fn rows_before(&self, end: usize) -> Result<Body, CsvError> {
        let size = BLOCK_BYTES.max(BLOCK_BYTES_PER_COLUMN * self.plan.len());
        let (mut all, mut next) = (self.empty_body(), self.dialect.start);
        while next < end {
            let after = |&cut: &usize| (cut < end).then(|| self.line_end_after(cut + size).min(end));
            let cuts =
                std::iter::successors(Some(next), after).take(1 + BLOCKS_PER_THREAD * rayon::current_num_threads());
            let cuts: Vec<usize> = cuts.collect();
            let blocks: Vec<Block> = cuts.par_windows(2).map(|cut| self.block(cut[0], cut[1])).collect();
            let mut bodies = Vec::with_capacity(blocks.len());
            for (block, &cut) in blocks.into_iter().zip(&cuts[1..]) {
                if next < cut {
                    let block = if block.start == next { block } else { self.block(next, cut) };
                    bodies.push(block.body.map_err(|offset| self.malformed(offset))?);
                    next = block.next;
                }
            }
            all.columns.par_iter_mut().enumerate().for_each(|(position, column)| {
                bodies.iter().for_each(|body| column.append(&body.columns[position]));
            });
            all.offsets.extend(bodies.iter().flat_map(|body| &body.offsets));
            all.skipped += bodies.iter().map(|body| body.skipped).sum::<usize>();
        }
        Ok(all)
    }

    fn empty_body(&self) -> Body {
        Body { columns: self.plan.to_vec(), ..Body::default() }
    }

    fn line_end_after(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).map_or(self.text.len(), |length| offset + length)
    }

    fn records(&self, start: usize) -> Records<'a> {
        Records::new(self.text, Dialect { start, ..self.dialect })
    }

    /// The rows that start from `start` and before `end`.
    fn block(&self, start: usize, end: usize) -> Block {
        let (mut records, mut record, mut body) = (self.records(start), StringRecord::new(), self.empty_body());
        let start = records.read(&mut record).unwrap_or(self.text.len());
        let (mut next, width) = (start, self.plan.len());
        while next < end {
            let is_ragged = record.len() < width || record.len() > width && filled_width(&record) > width;
            if is_ragged || records.is_in_open_quote(next, &record) {
                return Block { start, next, body: Err(next) };
            }
            if self.required.is_some_and(|column| is_gap(tidy(&record[column]), self.gaps.markers)) {
                body.skipped += 1;
            } else {
                body.columns.iter_mut().zip(&record).for_each(|(column, cell)| column.push(cell, self.gaps));
                body.offsets.push(next as u32);
            }
            next = records.read(&mut record).unwrap_or(self.text.len());
        }
        Block { start, next, body: Ok(body) }
    }

    fn malformed(&self, offset: usize) -> CsvError {
        let (mut records, mut record) = (self.records(offset), StringRecord::new());
        records.read(&mut record);
        let (line, header, expected) = (line_at(self.text.as_bytes(), offset), self.header_line, self.plan.len());
        if records.is_in_open_quote(offset, &record) {
            return CsvError::UnclosedQuote { line };
        }
        CsvError::Ragged {
            line,
            found: record.len(),
            header,
            expected,
            start: excerpt(record.get(0).unwrap_or_default()),
        }
    }
}
