//! Finding columns by name.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::CsvError;
use crate::text::list_names;

/// A name without its letter case, and without the way its words are joined.
pub(super) fn fold_name(name: &str) -> String {
    name.nfkc().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// The names of the fields that `name` is nested in: `a` and `a.b` for `a.b.c`.
pub(super) fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end])
}

/// The start of `text`, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    text.char_indices().nth(SHOWN).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The names of a sheet's columns.
#[derive(Clone)]
pub(super) struct Names {
    names: Vec<String>,
    by_folded: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn new(names: Vec<String>) -> Self {
        let mut by_folded: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, name) in names.iter().enumerate() {
            by_folded.entry(fold_name(name)).or_default().push(position);
        }
        Self { names, by_folded }
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    /// The columns called exactly `name`, or else those whose name folds to the same.
    pub fn matches(&self, name: &str) -> Vec<usize> {
        let alike = self.by_folded.get(&fold_name(name)).cloned().unwrap_or_default();
        let exact: Vec<usize> = alike.iter().copied().filter(|&position| self.names[position] == name).collect();
        if exact.is_empty() { alike } else { exact }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_folded.contains_key(&fold_name(name))
    }

    /// The one column that `name` means, if there is any.
    pub fn find(&self, name: &str) -> Result<Option<usize>, CsvError> {
        match self.matches(name)[..] {
            [first, second, ..] => {
                Err(CsvError::DuplicateColumn { name: name.to_owned(), first: first + 1, second: second + 1 })
            }
            ref matches => Ok(matches.first().copied()),
        }
    }

    /// The one column that `name` means.
    pub fn position(&self, name: &str) -> Result<usize, CsvError> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    pub fn unknown(&self, name: &str) -> CsvError {
        let names: Vec<String> = self.names.iter().map(|name| excerpt(name)).collect();
        CsvError::UnknownColumn { name: name.to_owned(), known: list_names(names.iter().map(String::as_str)) }
    }

    /// Refuses a column that was found for two features.
    pub fn check_distinct(&self, positions: impl IntoIterator<Item = usize>) -> Result<(), CsvError> {
        let mut taken = vec![false; self.names.len()];
        match positions.into_iter().find(|&position| std::mem::replace(&mut taken[position], true)) {
            Some(position) => Err(self.conflict(position, "one feature", "another with a like name")),
            None => Ok(()),
        }
    }

    pub fn conflict(&self, position: usize, first: &'static str, second: &'static str) -> CsvError {
        CsvError::Conflict { column: self.names[position].clone(), first, second }
    }
}
