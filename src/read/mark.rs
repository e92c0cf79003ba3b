//! Reading a file's numbers under one decimal mark.

use rayon::prelude::*;

use super::DecimalMark;
use super::cells::{Cells, Fault};
use super::grid::Values;
use super::held::Marks;
use super::numbers::Numbers;
use super::sheet::{Request, Sheet};
use crate::error::{CellProblem, CsvError};

/// A column read under each mark.
enum Readings {
    /// It reads the same under both.
    Unmarked(Numbers),
    /// It was loaded as plain numbers, and reads under this mark alone.
    Only(DecimalMark, Values<'static>),
    /// It was loaded as plain numbers under this mark, but the other would read it too.
    Either(DecimalMark, Values<'static>),
    Both {
        point: Result<Vec<f64>, usize>,
        comma: Result<Vec<f64>, usize>,
    },
}

impl Readings {
    fn of(cells: Cells<'_>) -> Self {
        let point = DecimalMark::Point.parse_all(cells);
        if cells.contain('.') || cells.contain(',') {
            Self::Both { point, comma: DecimalMark::Comma.parse_all(cells) }
        } else {
            Self::Unmarked(point.map(Values::Listed))
        }
    }

    /// The mark under which the column reads further, if there is one, and whether it reads to the end.
    fn vote(&self) -> Option<(DecimalMark, bool)> {
        match self {
            Self::Unmarked(_) | Self::Either(..) => None,
            Self::Only(mark, _) => Some((*mark, true)),
            Self::Both { point, comma } => {
                let [by_point, by_comma] =
                    [point, comma].map(|numbers| numbers.as_ref().map_or_else(|&row| row, Vec::len));
                let mark = if by_point > by_comma { DecimalMark::Point } else { DecimalMark::Comma };
                (by_point != by_comma).then_some((mark, point.is_ok() || comma.is_ok()))
            }
        }
    }

    fn under(self, mark: DecimalMark) -> Numbers {
        match self {
            Self::Unmarked(numbers) => numbers,
            Self::Only(_, values) | Self::Either(_, values) => Ok(values),
            Self::Both { point, comma } => if mark == DecimalMark::Point { point } else { comma }.map(Values::Listed),
        }
    }

    /// The first cell that the marks read differently, in a column that both can read.
    fn ambiguity(&self) -> Option<Fault> {
        let Self::Both { point: Ok(point), comma: Ok(comma) } = self else { return None };
        let row = point.iter().zip(comma).position(|(a, b)| a.to_bits() != b.to_bits())?;
        Some(Fault { row, problem: CellProblem::AmbiguousNumber { point: point[row], comma: comma[row] } })
    }
}

/// Loads the columns, and reads `request.numbers` under the mark that the user gave or the columns show.
pub(super) fn read_numbers(
    sheet: &mut Sheet<'_>,
    mut request: Request,
) -> Result<(DecimalMark, Vec<Numbers>), CsvError> {
    sheet.load(&request)?;
    let take = |&column: &usize| {
        let plain = sheet.plain(column)?;
        Some(match plain.marks {
            Marks::Absent => Readings::Unmarked(Ok(plain.take())),
            Marks::DecimalOrThousands => Readings::Either(plain.mark, plain.take()),
            Marks::Decimal => Readings::Only(plain.mark, plain.take()),
        })
    };
    let plain: Vec<Option<Readings>> = request.numbers.iter().map(take).collect();
    let read = |(plain, &column): (Option<Readings>, _)| plain.unwrap_or_else(|| Readings::of(sheet.cells(column)));
    let readings: Vec<Readings> = plain.into_par_iter().zip(&request.numbers).map(read).collect();
    let mark = sheet.csv.decimal_mark.map_or_else(|| infer_mark(sheet, &request.numbers, &readings), Ok)?;
    let is_sure = sheet.csv.decimal_mark.is_some() || is_settled(&readings) || is_conventional(sheet, mark);
    let dissents = |(_, readings): &(&usize, &Readings)| match readings {
        Readings::Only(own, _) => *own != mark,
        Readings::Either(own, _) => *own != mark || !is_sure,
        Readings::Unmarked(_) | Readings::Both { .. } => false,
    };
    let dissenting: Vec<usize> =
        request.numbers.iter().zip(&readings).filter(dissents).map(|(&column, _)| column).collect();
    if dissenting.is_empty() {
        return Ok((mark, readings.into_iter().map(|readings| readings.under(mark)).collect()));
    }
    // Only their text can be read under the other mark, or show which cell is to blame.
    request.texts.extend(dissenting);
    drop(readings);
    read_numbers(sheet, request)
}

fn infer_mark(sheet: &Sheet<'_>, columns: &[usize], readings: &[Readings]) -> Result<DecimalMark, CsvError> {
    // A column with a bad cell settles no doubt, but still decides which cell is blamed.
    let votes = |mark, is_complete| readings.iter().filter(|column| column.vote() == Some((mark, is_complete))).count();
    let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| (votes(mark, true), votes(mark, false)));
    let mark = if comma > point { DecimalMark::Comma } else { DecimalMark::Point };
    if !is_settled(readings) {
        for (&column, readings) in columns.iter().zip(readings) {
            let is_in_doubt = || !is_conventional(sheet, mark) || sheet.cells(column).contain(',');
            if let Some(fault) = readings.ambiguity().filter(|_| is_in_doubt()) {
                return Err(sheet.locate(column)(fault));
            }
        }
    }
    Ok(mark)
}

/// Whether some column is all numbers under one mark alone.
fn is_settled(readings: &[Readings]) -> bool {
    readings.iter().any(|column| matches!(column.vote(), Some((_, true))))
}

/// Where commas separate cells, points are decimal by convention.
fn is_conventional(sheet: &Sheet<'_>, mark: DecimalMark) -> bool {
    sheet.separator() == ',' && mark == DecimalMark::Point
}
