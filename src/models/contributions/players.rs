//! Which of the user's columns gets the credit for each column that a model sees.
//!
//! A [`Transform`](crate::model::Transform) says what it makes by name alone, and a model's file keeps only those
//! names. So the names that the built-in steps give are read back here.

use foldhash::HashMap;

use crate::data::{Column, ColumnKind, Schema};

/// Those among whom a prediction is shared out.
pub(super) struct Players {
    /// The original columns, and then any that a step made from several of them or under a new name.
    pub names: Vec<String>,
    /// For each column that the model sees.
    pub of_column: Vec<usize>,
}

impl Players {
    pub fn of(original: &Schema, seen: &[Column]) -> Self {
        let sources = original.sources();
        let features = sources.iter().enumerate().flat_map(|(player, (_, features))| {
            original.columns()[features.clone()].iter().map(move |column| (column.name(), (player, column.kind())))
        });
        let features = Features(features.collect());
        let mut names = Vec::from_iter(sources.iter().map(|(name, _)| (*name).to_owned()));
        let player = |(position, column): (usize, &Column)| {
            let is_as_given =
                seen.len() == original.columns().len() && original.columns()[position].name == column.name;
            match features.owners(column.name())[..] {
                [first, ref others @ ..] if is_as_given || others.iter().all(|&other| other == first) => first,
                _ => {
                    names.push(column.name().to_owned());
                    names.len() - 1
                }
            }
        };
        let of_column = seen.iter().enumerate().map(player).collect();
        Self { names, of_column }
    }
}

/// The player and the kind of each original feature, by name.
struct Features<'a>(HashMap<&'a str, (usize, &'a ColumnKind)>);

impl Features<'_> {
    /// Every player that the built-in steps may have made a column called `name` from. Its namesake comes first.
    fn owners(&self, name: &str) -> Vec<usize> {
        let unwrapped = |name: &'_ str| -> Option<usize> {
            let power = name.rsplit_once('^').filter(|(_, power)| power.parse::<usize>().is_ok());
            name.strip_suffix(" is missing").or(power.map(|(base, _)| base)).map(str::len)
        };
        let mut owners = Vec::new();
        for name in std::iter::successors(Some(name), |name| Some(&name[..unwrapped(name)?])) {
            owners.extend(self.0.get(name).map(|&(player, _)| player));
            owners.extend(name.match_indices('=').filter_map(|(at, _)| self.of_level(&name[..at], &name[at + 1..])));
        }
        owners
    }

    fn of_level(&self, column: &str, level: &str) -> Option<usize> {
        let &(player, ColumnKind::Categorical(levels)) = self.0.get(column)? else { return None };
        (["(missing)", "(other)"].contains(&level) || levels.iter().any(|known| known == level)).then_some(player)
    }
}
