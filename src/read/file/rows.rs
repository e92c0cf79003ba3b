//! From the header and the rows below it to a sheet.

use std::collections::BTreeMap;

use super::cursor::{Cursor, Dialect};
use crate::error::CsvError;
use crate::read::amount::is_bare_number;
use crate::read::names::{Names, excerpt, fold_name};
use crate::read::sheet::{Cell, Cells, Layout, Places, Sheet, check_shape};
use crate::read::source::Purpose;

/// `given_names` is `Some` if there is no header. `known` names one of the columns.
pub(super) fn read(
    text: &str,
    dialect: Dialect,
    given_names: Option<&[String]>,
    known: &str,
    purpose: Purpose,
) -> Result<Sheet, CsvError> {
    let mut row = Cursor::new(text, dialect);
    while row.filled_width() == 0 {
        row.advance().then_some(()).ok_or(CsvError::Empty)?;
    }
    let (first_line, has_header) = (row.line, given_names.is_none());
    check_shape(0, given_names.map_or(row.filled_width(), |names| names.len().max(row.width())))?;
    let names = Names::new(match given_names {
        None => row.cells().take(row.filled_width()).map(str::to_owned).collect(),
        Some([]) => (1..=row.width()).map(|number| format!("column {number}")).collect(),
        Some(names) => names.to_vec(),
    });
    if has_header && !names.contains(known) && row.cells().any(is_bare_number) {
        return Err(CsvError::NoHeader { line: first_line, name: known.to_owned() });
    }
    if !has_header {
        row = Cursor::new(text, dialect);
    }
    let width = names.all().len();
    // A row of one cell, or of numbers, may equal the header by chance.
    let can_repeat = has_header && width > 1 && !names.all().iter().all(|name| name.is_empty() || is_bare_number(name));
    let mut body = Body { columns: vec![Cells::default(); width], lines: Vec::new() };
    let (mut broken, mut empty_rows) = (BTreeMap::new(), Vec::new());
    while row.advance() {
        let (line, filled) = (row.line, row.filled_width());
        if purpose == Purpose::Predicting {
            // With one column, an empty line is an empty cell.
            empty_rows.extend((line - row.empty_lines..line).filter(|_| width == 1));
            empty_rows.extend((filled == 0 && row.width() >= width).then_some(line));
        }
        if filled == 0 || can_repeat && filled == width && repeats(&row, &names) {
            continue;
        }
        check_shape(body.lines.len() + empty_rows.len(), width)?;
        // Empty rows count only above a row that is not, since spreadsheets leave them below a table.
        empty_rows.drain(..).for_each(|line| body.push(line, std::iter::repeat(Cell::text(""))));
        let fault = if row.has_open_quote() {
            return Err(CsvError::UnclosedQuote { line });
        } else if row.width() < width || filled > width {
            let start = excerpt(row.cells().next().unwrap_or_default());
            CsvError::Ragged { line, found: row.width(), header: first_line, expected: width, start }
        } else {
            body.push(line, row.cells().map(Cell::text));
            continue;
        };
        if purpose == Purpose::Learning {
            // An absent column points to a wrong header, which would be the cause of this fault.
            names.position(known)?;
            return Err(fault);
        }
        broken.insert(body.lines.len(), fault);
        body.push(line, std::iter::repeat(Cell::NULL));
    }
    if body.lines.is_empty() {
        names.position(known)?;
        return Err(CsvError::NoRows { line: first_line });
    }
    let layout = Layout {
        separator: dialect.separator.into(),
        header_line: if has_header { first_line } else { 0 },
        totals_line: None,
    };
    Ok(Sheet {
        names,
        columns: body.columns,
        places: Places::Lines(body.lines),
        layout: Some(layout),
        broken,
        open: Default::default(),
    })
}

struct Body {
    columns: Vec<Cells>,
    lines: Vec<u32>,
}

impl Body {
    fn push<'a>(&mut self, line: usize, cells: impl Iterator<Item = Cell<'a>>) {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        self.lines.push(line as u32);
    }
}

/// Whether `row` is the header again, as it is where files were joined.
fn repeats(row: &Cursor<'_>, names: &Names) -> bool {
    let pairs = || row.cells().zip(names.all());
    let start_alike = |(cell, name): (&str, &String)| {
        let [first, other] =
            [cell, name].map(|text| text.bytes().next().filter(u8::is_ascii).map(|byte| byte.to_ascii_lowercase()));
        first == other
    };
    pairs().all(start_alike) && pairs().all(|(cell, name)| fold_name(cell) == fold_name(name))
}
