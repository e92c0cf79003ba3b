//! Deciding whether a column is a feature, and of what kind.

use super::LeftOut;
use super::dates::Written;
use super::roles::Wish;
use super::sheet::{Cell, Cells, Fault, Sheet};
use super::speller::Speller;
use super::survey::{Content, FEW, Survey};
use crate::data::TimeColumn;

/// What `column` holds, given what the user said of it.
pub(super) fn judge(
    sheet: &Sheet,
    column: usize,
    wish: Wish,
    time: &[TimeColumn],
    speller: &Speller,
) -> Result<Content, Fault> {
    let (name, cells, is_optional) = (&sheet.names.all()[column], &sheet.columns[column], wish == Wish::IfUseful);
    let is_whole =
        |cell: Cell<'_>| speller.is_gap(cell) || cell.text.parse().is_ok_and(|number: f64| number.fract() == 0.0);
    Ok(match (wish, time.iter().find(|time| time.column == *name)) {
        (Wish::Categorical, _) => Content::Text { cells: cells.len(), among_numbers: None },
        (Wish::Numeric, _) => Content::Numbers(Survey::of(cells, speller).unit()?),
        (_, Some(own)) if own.holds_dates => Content::Dates,
        // Beside a longer unit, a number is a field of the calendar, such as the hour of a day.
        (Wish::IfUseful, Some(own)) if time.iter().any(|other| other.unit < own.unit) => {
            Content::Numbers(String::new())
        }
        (Wish::IfUseful, Some(_)) => Content::LeftOut(LeftOut::Dates),
        _ if is_optional && (name.starts_with("Unnamed: 0") || is_id_name(name) && cells.iter().all(is_whole)) => {
            Content::LeftOut(LeftOut::Identifier)
        }
        _ if are_compact_dates(cells, speller) => Content::Dates,
        _ => match Survey::of(cells, speller).content(sheet.is_typed())? {
            Content::LeftOut(LeftOut::Empty) if !is_optional => Content::Numbers(String::new()),
            Content::Numbers(_) if is_optional && counts_rows(cells) => Content::RowCounter,
            content => content,
        },
    })
}

/// Whether the last word of `name` is "id", as in `id`, `customer_id` and `PassengerId`.
fn is_id_name(name: &str) -> bool {
    let Some((stem, last)) = name.split_at_checked(name.len().saturating_sub(2)) else { return false };
    let starts_word = |before: char| !before.is_alphanumeric() || before.is_lowercase() && last.starts_with('I');
    last.eq_ignore_ascii_case("id") && stem.chars().next_back().is_none_or(starts_word)
}

fn counts_rows(cells: &Cells) -> bool {
    let counts_from =
        |first: usize| cells.iter().zip(first..).all(|(cell, count)| cell.text.parse() == Ok(count as f64));
    cells.len() > FEW && (counts_from(0) || counts_from(1))
}

/// Whether nearly all of the first cells are numbers such as 20231231. By chance, few numbers are.
fn are_compact_dates(cells: &Cells, speller: &Speller) -> bool {
    const SAMPLE: usize = 100;
    let sample: Vec<Cell<'_>> = cells.iter().filter(|&cell| !speller.is_gap(cell)).take(SAMPLE).collect();
    let is_date =
        |cell: &&Cell<'_>| cell.text.bytes().all(|byte| byte.is_ascii_digit()) && speller.written(**cell).is_some();
    let is_stated = |text: &str| {
        speller.spelling.date_format.as_ref().is_some_and(|format| Written::in_format(text, format).is_some())
    };
    let is_clear = |cell: &Cell<'_>| cell.text.len() >= 8 || cell.text.len() >= 6 && is_stated(cell.text);
    sample.iter().filter(is_date).any(is_clear) && 10 * sample.iter().filter(is_date).count() >= 9 * sample.len()
}
