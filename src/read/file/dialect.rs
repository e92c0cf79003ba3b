//! Finding the separator and the header.

use super::cursor::{Cursor, Dialect};
use crate::error::CsvError;
use crate::read::amount::is_bare_number;
use crate::read::names::fold_name;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The header is looked for among this many rows.
const SAMPLED_ROWS: usize = 100;

/// How well a dialect suits a text. Fields compare in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_known_name: bool,
    splits_header: bool,
    rows_as_wide_as_header: usize,
}

/// The dialect under which the header holds `known`, the name of one column.
///
/// The header is on `first_line` if that is given. If no header holds the name, the likeliest one serves to list the
/// columns.
pub(super) fn find(
    text: &str,
    separator: Option<char>,
    first_line: Option<usize>,
    known: &str,
) -> Result<Dialect, CsvError> {
    let separators = match separator {
        None => SEPARATORS.to_vec(),
        Some(c) if c.is_ascii() && !matches!(c, '"' | '\r' | '\n') => vec![c as u8],
        Some(separator) => return Err(CsvError::InvalidSeparator { separator }),
    };
    let known = fold_name(known);
    let mut tried: Vec<_> =
        separators.into_iter().filter_map(|separator| fit(text, separator, first_line, &known)).collect();
    tried.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
    match tried[..] {
        [] => Err(CsvError::Empty),
        [(best, a), (next, b), ..]
            if best == next && best.splits_header && (best.has_known_name || first_line.is_some()) =>
        {
            Err(CsvError::AmbiguousSeparator { first: a.separator.into(), second: b.separator.into() })
        }
        [(_, dialect), ..] => Ok(dialect),
    }
}

/// What one row shows about being a header.
struct Shape {
    line: usize,
    width: usize,
    filled: usize,
    has_known_name: bool,
    has_number: bool,
}

fn fit(text: &str, separator: u8, first_line: Option<usize>, known: &str) -> Option<(Fit, Dialect)> {
    let mut row = Cursor::new(text, Dialect { separator, first_line: first_line.unwrap_or(1).max(1) });
    let (mut rows, mut name_seen) = (Vec::new(), false);
    while rows.len() < SAMPLED_ROWS && row.advance() {
        let cells = || row.cells().filter(|cell| !cell.is_empty());
        let has_number = cells().any(is_bare_number);
        // Once the name has been seen, a row with numbers cannot be the header.
        let has_known_name = !(name_seen && has_number) && cells().any(|cell| fold_name(cell) == known);
        name_seen |= has_known_name;
        let shape = Shape { line: row.line, width: row.width(), filled: cells().count(), has_known_name, has_number };
        rows.extend((shape.filled > 0).then_some(shape));
    }
    let header = if first_line.is_some() { 0 } else { header_among(&rows)? };
    let Shape { line, width, has_known_name, .. } = *rows.get(header)?;
    let rows_as_wide_as_header = rows[header..].iter().filter(|row| row.width == width).count();
    let fit = Fit { has_known_name, splits_header: width > 1, rows_as_wide_as_header };
    Some((fit, Dialect { separator, first_line: first_line.map_or(line, |stated| stated.max(1)) }))
}

/// Titles and notes fill few cells. Of the fuller rows, the header is the first, unless a later one with no
/// numbers is the first to hold the known name, as it is below a row of group headings.
fn header_among(rows: &[Shape]) -> Option<usize> {
    let fullest = rows.iter().map(|row| row.filled).max()?;
    let mut full = (0..rows.len()).filter(|&row| 2 * rows[row].filled > fullest);
    let first = full.next()?;
    let names = |row: &usize| rows[*row].has_known_name && !rows[*row].has_number;
    let named = rows[first].has_known_name.then_some(first);
    // A header may also be sparse, if most columns have no name or a row below is too long.
    Some(named.or_else(|| full.find(names)).or_else(|| (0..first).rfind(names)).unwrap_or(first))
}
