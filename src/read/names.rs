//! Finding columns by name.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::text::excerpt;
use crate::error::CsvError;
use crate::text::list_names;

/// A name without its letter case, and without the way its words are joined.
pub(super) fn fold_name(name: &str) -> String {
    name.nfkc().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// The names of a file's columns, or of a record's fields.
pub(super) struct Names {
    names: Vec<String>,
    by_folded: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn new(names: Vec<String>) -> Self {
        let mut by_folded: HashMap<String, Vec<usize>> = HashMap::default();
        names
            .iter()
            .enumerate()
            .for_each(|(position, name)| by_folded.entry(fold_name(name)).or_default().push(position));
        Self { names, by_folded }
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    /// The columns called exactly `name`, or else those whose name folds to the same. Never empty.
    pub fn matches(&self, name: &str) -> Result<Vec<usize>, CsvError> {
        let alike = self.by_folded.get(&fold_name(name)).ok_or_else(|| {
            let names: Vec<String> = self.names.iter().map(|name| excerpt(name)).collect();
            CsvError::UnknownColumn { name: name.to_owned(), known: list_names(names.iter().map(String::as_str)) }
        })?;
        let exact: Vec<usize> = alike.iter().copied().filter(|&position| self.names[position] == name).collect();
        Ok(if exact.is_empty() { alike.clone() } else { exact })
    }

    /// The one column that `name` means.
    pub fn position(&self, name: &str) -> Result<usize, CsvError> {
        let matches = self.matches(name)?;
        match matches.get(1) {
            None => Ok(matches[0]),
            Some(second) => {
                Err(CsvError::DuplicateColumn { name: name.to_owned(), first: matches[0] + 1, second: second + 1 })
            }
        }
    }

    /// A column of its own for each of `wanted`.
    pub fn positions<'a>(&self, wanted: impl Iterator<Item = &'a str>) -> Result<Vec<usize>, CsvError> {
        let mut taken = vec![false; self.names.len()];
        let take = |name| match self.position(name)? {
            position if std::mem::replace(&mut taken[position], true) => {
                let column = self.names[position].clone();
                Err(CsvError::Conflict { column, first: "one feature", second: "another with a like name" })
            }
            position => Ok(position),
        };
        wanted.map(take).collect()
    }
}
