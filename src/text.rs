//! Counts and lists in words, for names, errors and reports.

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
