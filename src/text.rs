//! Counts, lists and users' text, for names, errors and reports.

use std::fmt::Display;

/// `text` with control and direction characters spelled out, so that a terminal shows it and does not obey it.
///
/// Text that is inert already does not change.
pub(crate) fn inert(text: &(impl Display + ?Sized)) -> String {
    made_inert(text.to_string())
}

/// [`inert`], with no copy where nothing changes.
pub(crate) fn made_inert(text: String) -> String {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text;
    }
    let mut shown = String::new();
    text.chars().for_each(|c| if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) });
    shown
}

/// Each of `items` on an indented line of its own.
pub(crate) fn on_lines(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!("\n  {}", inert(&item))).collect()
}

/// `count` with thousands separated.
pub(crate) fn separated(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().filter_map(|group| str::from_utf8(group).ok()).collect();
    groups.join(",")
}

/// `count` with thousands separated, and `noun` with an s unless there is one.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", separated(count as u64), if count == 1 { "" } else { "s" })
}

/// The first few names, quoted, for an error message.
pub(crate) fn list_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 20;
    let hidden = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    if hidden == 0 { shown } else { format!("{shown} and {hidden} more") }
}

/// Up to `most` of `items` as a phrase: `a, b and c`, or `a, b and 4 more`.
pub(crate) fn in_words(items: &[impl Display], most: usize) -> String {
    let mut words = Vec::from_iter(items.iter().take(most).map(ToString::to_string));
    words.extend((items.len() > most).then(|| format!("{} more", separated((items.len() - most) as u64))));
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        only => only.unwrap_or_default(),
    }
}
