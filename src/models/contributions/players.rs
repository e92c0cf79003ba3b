//! Which of the user's columns gets the credit for each column that a model sees.
//!
//! A [`Transform`](crate::model::Transform) says what it makes by name alone, and a model's file keeps only those
//! names. So the names that the built-in steps give are read back here.

use foldhash::HashMap;

use crate::data::{Column, Schema};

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
            original.columns()[features.clone()].iter().map(move |column| (column.name(), (player, column)))
        });
        let features = Features { by_name: features.collect(), classes: original.classes() };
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

/// What the names of the columns that steps make are built from.
struct Features<'a> {
    /// The player and the column of each original feature.
    by_name: HashMap<&'a str, (usize, &'a Column)>,
    classes: &'a [String],
}

impl Features<'_> {
    /// Every player that the built-in steps may have made a column called `name` from. Its namesake comes first.
    fn owners(&self, name: &str) -> Vec<usize> {
        let mut owners = Vec::new();
        for name in std::iter::successors(Some(name), |name| base_of(name)) {
            owners.extend(self.by_name.get(name).map(|&(player, _)| player));
            for (player, column, level) in self.categories(name, "=") {
                owners.extend(is_level(column, level).then_some(player));
            }
            for (player, _, class) in self.categories(name, ": ") {
                owners.extend(self.classes.iter().any(|known| known == class).then_some(player));
            }
        }
        owners
    }

    /// Each way to read `name` as a category's name, the `separator` and a rest: its player, its column and that rest.
    fn categories<'n>(&self, name: &'n str, separator: &'n str) -> impl Iterator<Item = (usize, &Column, &'n str)> {
        name.match_indices(separator).filter_map(move |(at, _)| {
            let &(player, column) = self.by_name.get(&name[..at])?;
            (!column.is_numeric()).then(|| (player, column, &name[at + separator.len()..]))
        })
    }
}

/// The column of which `name` is the gap indicator or a power.
fn base_of(name: &str) -> Option<&str> {
    let power = name.rsplit_once('^').filter(|(_, power)| power.parse::<usize>().is_ok());
    name.strip_suffix(" is missing").or(power.map(|(base, _)| base))
}

fn is_level(column: &Column, level: &str) -> bool {
    ["(missing)", "(other)"].contains(&level) || column.levels().iter().any(|known| known == level)
}
