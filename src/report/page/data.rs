//! What the development rows hold.

use super::MOST_ROWS;
use super::html::Block;
use crate::data::{ColumnKind, Table, Targets, count_codes};
use crate::report::number::{amount, and_more, counted, score};
use crate::report::table::{Align, TextTable};
use crate::text::separated;

/// A column's gaps, and the range and mean of its other values.
#[derive(Clone, Copy)]
struct Profile {
    gaps: u64,
    least: f64,
    greatest: f64,
    /// The sum of the values, each divided by the number of rows so that it cannot overflow.
    scaled_sum: f64,
}

impl Profile {
    const EMPTY: Self = Self { gaps: 0, least: f64::INFINITY, greatest: f64::NEG_INFINITY, scaled_sum: 0.0 };

    fn add(&mut self, value: f64, rows: usize) {
        if value.is_nan() {
            self.gaps += 1;
        } else {
            (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
            self.scaled_sum += value / rows as f64;
        }
    }

    /// The least value, the mean and the greatest.
    fn figures(&self, rows: usize) -> [String; 3] {
        let mean = self.scaled_sum * (rows as f64 / (rows as f64 - self.gaps as f64));
        let text = |value: f64, show: fn(f64) -> String| if value.is_finite() { show(value) } else { String::new() };
        [text(self.least, amount), text(mean, score), text(self.greatest, amount)]
    }
}

pub(super) fn summary(table: &Table) -> Vec<Block> {
    let (rows, structure) = (table.len(), &table.structure);
    let mut facts = format!("{} with {}.", counted(rows, "development row"), counted(table.x.ncols(), "feature"));
    if let Some(groups) = structure.groups() {
        facts += &format!(" They are in {}.", counted(groups.iter().collect::<foldhash::HashSet<_>>().len(), "group"));
    }
    facts.extend(structure.times().map(|_| " They have times."));
    facts.extend(table.weights.as_ref().map(|_| " They have weights, which this summary leaves out."));
    let mut blocks = Vec::new();
    match structure.targets() {
        Some(Targets::Values(values)) => {
            let mut profile = Profile::EMPTY;
            values.iter().for_each(|&value| profile.add(value, rows));
            let [least, mean, greatest] = profile.figures(rows);
            facts += &format!(" The target runs from {least} to {greatest}, with a mean of {mean}.");
        }
        Some(Targets::Classes(codes)) => blocks.push(classes(structure.class_names(), codes)),
        None => {}
    }
    blocks.insert(0, Block::Paragraph(facts));
    blocks.extend((table.x.ncols() > 0).then(|| Block::Table(features(table))));
    blocks.extend(and_more(MOST_ROWS, table.x.ncols(), "feature").map(Block::Paragraph));
    blocks
}

/// The commonest classes, with their shares.
fn classes(names: &[String], codes: &[u32]) -> Block {
    const SHOWN: usize = 30;
    let mut sizes: Vec<(usize, &String)> = count_codes(codes, names.len()).into_iter().zip(names).collect();
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let share = |&(size, name): &(usize, &String)| format!("{name} ({:.1}%)", 100.0 * size as f64 / codes.len() as f64);
    let mut shown = sizes.iter().take(SHOWN).map(share).collect::<Vec<_>>().join(", ");
    shown.extend((sizes.len() > SHOWN).then(|| format!(" and {} more", sizes.len() - SHOWN)));
    Block::Paragraph(format!("Classes: {shown}."))
}

fn features(table: &Table) -> TextTable {
    let columns = &table.schema.columns()[..table.x.ncols().min(MOST_ROWS)];
    let mut profiles = vec![Profile::EMPTY; columns.len()];
    for row in table.x.rows() {
        profiles.iter_mut().zip(row).for_each(|(profile, &value)| profile.add(value, table.len()));
    }
    let mut text = TextTable::default();
    text.column("feature", Align::Left, columns.iter().map(|column| column.name().to_owned()));
    let kinds = columns.iter().map(|column| match column.kind() {
        ColumnKind::Numeric => "numbers".to_owned(),
        ColumnKind::Categorical(levels) => counted(levels.len(), "level"),
    });
    text.column("holds", Align::Left, kinds);
    text.column("gaps", Align::Right, profiles.iter().map(|profile| separated(profile.gaps)));
    for (figure, heading) in ["least", "mean", "greatest"].into_iter().enumerate() {
        let cells = columns.iter().zip(&profiles).map(|(column, profile)| match column.is_numeric() {
            true => profile.figures(table.len())[figure].clone(),
            false => String::new(),
        });
        text.column(heading, Align::Right, cells);
    }
    text
}
