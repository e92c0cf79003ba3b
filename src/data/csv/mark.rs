//! Reading a file's numbers under one decimal mark.

use rayon::prelude::*;

use super::DecimalMark;
use super::cells::{Cells, Fault};
use super::held::{Plain, Points};
use super::numbers::Numbers;
use super::sheet::Sheet;
use crate::error::{CellProblem, CsvError};

/// A column read under each mark.
struct Readings {
    point: Numbers,
    /// `None` if the column has no marks, and so reads the same.
    comma: Option<Numbers>,
}

impl Readings {
    fn of(cells: Cells<'_>) -> Self {
        let has_marks = cells.contain('.') || cells.contain(',');
        Self {
            point: DecimalMark::Point.parse_all(cells),
            comma: has_marks.then(|| DecimalMark::Comma.parse_all(cells)),
        }
    }

    fn of_plain(Plain { values, points }: Plain) -> Self {
        Self { point: Ok(values), comma: (points != Points::Absent).then_some(Err(0)) }
    }

    /// The mark under which the column reads further, if there is one.
    fn vote(&self) -> Option<DecimalMark> {
        let reach = |numbers: &Numbers| numbers.as_ref().map_or_else(|&row| row, Vec::len);
        let (point, comma) = (reach(&self.point), reach(self.comma.as_ref()?));
        (point != comma).then_some(if point > comma { DecimalMark::Point } else { DecimalMark::Comma })
    }

    /// The first cell that the marks read differently, in a column that both can read.
    fn ambiguity(&self) -> Option<Fault> {
        let (Ok(point), Some(Ok(comma))) = (&self.point, &self.comma) else { return None };
        let row = point.iter().zip(comma).position(|(a, b)| a.to_bits() != b.to_bits())?;
        Some(Fault { row, problem: CellProblem::AmbiguousNumber { point: point[row], comma: comma[row] } })
    }
}

/// Loads `texts`, and reads `columns` as numbers under the mark that the user gave or the columns show.
///
/// A column that turns out not to be numbers is loaded as text. So is one that is in both lists.
pub(super) fn read_numbers(
    sheet: &mut Sheet<'_>,
    columns: &[usize],
    texts: &[usize],
) -> Result<(DecimalMark, Vec<Numbers>), CsvError> {
    sheet.load(columns, texts)?;
    let plain: Vec<Option<Plain>> = columns.iter().map(|&column| sheet.take_plain(column)).collect();
    let has_plain_points = plain.iter().flatten().any(|plain| plain.points != Points::Absent);
    let read = |(plain, &column): (Option<Plain>, _)| {
        plain.map_or_else(|| Readings::of(sheet.cells(column)), Readings::of_plain)
    };
    let readings: Vec<Readings> = plain.into_par_iter().zip(columns).map(read).collect();
    let mark = sheet.csv.decimal_mark.map_or_else(|| infer_mark(sheet, columns, &readings), Ok)?;
    if mark == DecimalMark::Comma && has_plain_points {
        return read_numbers(sheet, columns, &[columns, texts].concat());
    }
    let choose = |Readings { point, comma }| comma.filter(|_| mark == DecimalMark::Comma).unwrap_or(point);
    Ok((mark, readings.into_iter().map(choose).collect()))
}

fn infer_mark(sheet: &Sheet<'_>, columns: &[usize], readings: &[Readings]) -> Result<DecimalMark, CsvError> {
    // Only a column that is all numbers settles a doubt. One with a bad cell still decides which cell is blamed.
    let votes = |mark, complete: bool| {
        let is_complete = |column: &Readings| column.point.is_ok() || matches!(column.comma, Some(Ok(_)));
        readings.iter().filter(|column| column.vote() == Some(mark) && is_complete(column) == complete).count()
    };
    let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| (votes(mark, true), votes(mark, false)));
    let is_settled = point.0 + comma.0 > 0;
    for (&column, readings) in columns.iter().zip(readings).filter(|_| !is_settled) {
        // Where commas separate cells, points are decimal by convention.
        let is_conventional = || sheet.separator() == ',' && comma <= point && !sheet.cells(column).contain(',');
        if let Some(fault) = readings.ambiguity().filter(|_| !is_conventional()) {
            return Err(sheet.locate(column)(fault));
        }
    }
    Ok(if comma > point { DecimalMark::Comma } else { DecimalMark::Point })
}
