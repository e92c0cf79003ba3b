//! Numbers for people to read.

use std::ops::RangeInclusive;

pub(crate) use crate::text::counted;

/// `value` to `digits` significant digits, in plain notation where that is short.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    let decimals = digits - 1;
    let scientific = format!("{value:.decimals$e}");
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..=6) => format!("{value:.*}", (decimals as i32 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// A score to four significant digits.
pub(crate) fn score(value: f64) -> String {
    significant(value, 4)
}

/// A score, or the word for its absence.
pub(crate) fn score_if_defined<E>(value: Result<f64, E>) -> String {
    value.map_or_else(|_| "undefined".to_owned(), score)
}

/// An interval of scores.
pub(crate) fn span(ends: &RangeInclusive<f64>) -> String {
    format!("{} to {}", score(*ends.start()), score(*ends.end()))
}

/// A share in whole per cent, with more digits where those would round it to none or all.
pub(crate) fn percent(share: f64) -> String {
    let value = 100.0 * share;
    match value {
        _ if value > 0.0 && value < 1.0 => format!("{}%", significant(value, 1)),
        _ if value > 99.0 && value < 100.0 => format!("{:.1}%", value.min(99.9)),
        _ => format!("{value:.0}%"),
    }
}

/// An interval, or the word for its absence.
pub(crate) fn span_if_any<E>(ends: &Result<RangeInclusive<f64>, E>) -> String {
    ends.as_ref().map_or_else(|_| "none".to_owned(), span)
}

/// A whole number in full, and any other as a score.
pub(crate) fn amount(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 { value.to_string() } else { score(value) }
}

/// The line that ends a list of which `shown` out of `all` are given, unless that is all of them.
pub(crate) fn and_more(shown: usize, all: usize, noun: &str) -> Option<String> {
    (all > shown).then(|| format!("and {}", counted(all - shown, &format!("more {noun}"))))
}
