//! Deciding what a column holds, and whether it is a feature.

use foldhash::HashSet;
use ndarray::{Array2, ArrayView1};

use super::LeftOut;
use super::cells::{Cells, Fault};
use super::dates::is_date;
use super::grid::Values;
use super::levels::{Levels, MOST_LEVELS};
use super::numbers::{DecimalMark, Numbers, is_number, require_numbers};
use super::roles::Wish;
use super::sheet::Sheet;
use crate::data::ColumnKind;
use crate::error::CellProblem;

/// Up to this many distinct values, a column is never taken for a row counter or free text.
const FEW: usize = 20;

/// What becomes of a column.
pub(super) enum Verdict<'a> {
    Feature(ColumnKind, Values<'a>),
    LeftOut(LeftOut),
    /// A feature only if there is no other.
    RowCounter(Values<'a>),
}

impl<'a> From<Levels<'a>> for Verdict<'a> {
    fn from(levels: Levels<'a>) -> Self {
        let (names, codes) = levels.into_parts();
        Self::Feature(ColumnKind::Categorical(names), codes)
    }
}

/// Judges a column that the user did not declare categorical.
pub(super) fn judge<'a>(
    sheet: &'a Sheet<'_>,
    grid: &Array2<f64>,
    column: usize,
    numbers: Numbers,
    mark: DecimalMark,
    wish: Wish,
) -> Result<Verdict<'a>, Fault> {
    let is_optional = wish == Wish::IfUseful;
    let values = match numbers {
        Err(first_text) if wish != Wish::Numeric => {
            return judge_text(sheet.cells(column), first_text, mark, is_optional);
        }
        numbers => require_numbers(numbers)?,
    };
    let is_whole = |value: &f64| value.is_nan() || value.fract() == 0.0;
    Ok(if !is_optional {
        Verdict::Feature(ColumnKind::Numeric, values)
    } else if values.gaps() == sheet.rows() {
        Verdict::LeftOut(LeftOut::Empty)
    } else if is_id_name(&sheet.names.all()[column]) && values.view(grid).iter().all(is_whole) {
        Verdict::LeftOut(LeftOut::Identifier)
    } else if counts_rows(values.view(grid).view()) {
        Verdict::RowCounter(values)
    } else {
        Verdict::Feature(ColumnKind::Numeric, values)
    })
}

/// Whether the last word of `name` is "id", as in `id`, `customer_id` and `PassengerId`.
fn is_id_name(name: &str) -> bool {
    let Some((stem, last)) = name.split_at_checked(name.len().saturating_sub(2)) else { return false };
    let starts_word = |before: char| !before.is_alphanumeric() || before.is_lowercase() && last.starts_with('I');
    last.eq_ignore_ascii_case("id") && stem.chars().next_back().is_none_or(starts_word)
}

fn counts_rows(values: ArrayView1<'_, f64>) -> bool {
    values.len() > FEW
        && [0.0, 1.0].contains(&values[0])
        && values.windows(2).into_iter().all(|pair| pair[1] == pair[0] + 1.0)
}

fn judge_text(cells: Cells<'_>, first_text: usize, mark: DecimalMark, is_optional: bool) -> Result<Verdict<'_>, Fault> {
    let levels = Levels::of(cells);
    let has_no_number = levels.as_ref().is_ok_and(|levels| !levels.names.iter().any(|name| is_number(name)));
    let mix = if has_no_number { None } else { Some(Mix::of(cells, mark)) };
    let refuse = |row, problem| Err(Fault { row, problem });
    // If every cell is a number, some have the other decimal mark.
    if mix.as_ref().is_some_and(Mix::is_spoiled_numbers) || cells.present().all(|(_, cell)| is_number(cell)) {
        return refuse(first_text, CellProblem::AmongNumbers);
    }
    if shares_a_unit(cells) {
        return refuse(first_text, CellProblem::NumberWithUnit);
    }
    if 2 * cells.present().take(FEW).filter(|(_, cell)| is_date(cell)).count() > cells.present().take(FEW).count() {
        return if is_optional {
            Ok(Verdict::LeftOut(LeftOut::Dates))
        } else {
            refuse(first_text, CellProblem::DateAsFeature)
        };
    }
    let levels = match levels {
        Err(_) if is_optional => return Ok(Verdict::LeftOut(LeftOut::FreeText)),
        levels => levels?,
    };
    if is_optional && levels.names.len() > FEW && cells.present().nth(2 * levels.names.len() - 1).is_none() {
        return Ok(Verdict::LeftOut(LeftOut::FreeText));
    }
    if mix.is_some_and(|mix| mix.numbers > mix.texts) {
        return refuse(first_text, CellProblem::AmongNumbers);
    }
    levels.check_spellings()?;
    Ok(levels.into())
}

/// How a column divides into numbers and other text. Distinct values are counted only a little past the most levels.
struct Mix {
    numbers: usize,
    texts: usize,
    distinct_numbers: usize,
    distinct_texts: usize,
}

impl Mix {
    fn of(cells: Cells<'_>, mark: DecimalMark) -> Self {
        let mut kinds: [(usize, HashSet<&str>); 2] = Default::default();
        for (_, cell) in cells.present() {
            let (count, distinct) = &mut kinds[usize::from(mark.parse(cell).is_none())];
            *count += 1;
            if distinct.len() <= MOST_LEVELS {
                distinct.insert(cell);
            }
        }
        let [(numbers, distinct_numbers), (texts, distinct_texts)] = kinds.map(|(count, seen)| (count, seen.len()));
        Self { numbers, texts, distinct_numbers, distinct_texts }
    }

    /// Whether the text is an exception among numbers: rare, or a few words that repeat. Ticket codes, some of
    /// which happen to be all digits, are neither.
    fn is_spoiled_numbers(&self) -> bool {
        let is_outnumbered = self.numbers >= self.texts || self.distinct_numbers > self.distinct_texts;
        self.numbers >= 9 * self.texts || is_outnumbered && self.distinct_texts <= FEW
    }
}

/// Whether every cell is a number, bare or with the same currency sign before it or the same unit after it.
fn shares_a_unit(cells: Cells<'_>) -> bool {
    let mut shared = None;
    cells.present().filter(|(_, cell)| !is_number(cell)).all(|(_, cell)| {
        let unsigned = cell.trim_start_matches('-');
        let amount = unsigned.trim_start_matches(['$', '€', '£', '¥', '₹', ' ']);
        let number = amount.trim_end_matches(|c: char| !c.is_ascii_digit());
        let unit = (unsigned[..unsigned.len() - amount.len()].trim(), amount[number.len()..].trim());
        is_number(number) && *shared.get_or_insert(unit) == unit
    })
}
