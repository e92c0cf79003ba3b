//! Learning a schema from the training sheet.

use std::sync::Arc;

use super::calendar::{feature_name, varying_parts};
use super::features::inputs_of;
use super::judge::judge;
use super::levels::{Levels, MOST_CATEGORIES, MOST_CLASSES};
use super::origin::SheetOrigin;
use super::roles::{Roles, Wish};
use super::settings::Settings;
use super::sheet::{Fault, Sheet};
use super::speller::Speller;
use super::survey::{Content, FEW, Survey};
use super::table::{labelled, read_table};
use super::time::{holds_dates, shortest_unit, shown_time};
use super::{ColumnSummary, ColumnUse, CsvSummary, LeftOut};
use crate::data::{
    Column, ColumnKind, Feature, GroupColumn, Origin, Quantity, Reading, Schema, Spelling, Table, TimeColumn,
};
use crate::error::{CellProblem, CsvError, Result};
use crate::numeric::parallel;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Numbers,
    Classes,
}

/// The rows of `whole`, the cells that they came from, and an account of the reading.
pub(super) fn learn(
    whole: Arc<Sheet>,
    settings: &Settings,
    target: &str,
    kind: Target,
) -> Result<(Table, Arc<dyn Origin>, CsvSummary)> {
    let roles = Roles::assign(&whole, settings, target)?;
    let untrained = Spelling::default();
    let speller = Speller::new(settings.spelling(&whole, &untrained));
    let time_column = |(place, &(column, unit)): (usize, &(usize, _))| TimeColumn {
        column: whole.names.all()[column].clone(),
        unit,
        holds_dates: holds_dates(&whole.columns[column], &speller, place == 0),
    };
    let time: Vec<TimeColumn> = roles.time.iter().enumerate().map(time_column).collect();
    let contents = parallel::map(&roles.features, |&column| {
        judge(&whole, column, roles.wishes[column], &time, &speller)
            .map(|content| (column, content))
            .map_err(whole.locate(column))
    });
    let contents = contents.into_iter().collect::<Result<Vec<_>, _>>()?;

    let (mut numbers, mut dates) = (Vec::from_iter(roles.weights), Vec::new());
    numbers.extend((kind == Target::Numbers).then_some(roles.target));
    for (column, content) in &contents {
        match content {
            Content::Numbers(_) if roles.uses[*column] != ColumnUse::Time => numbers.push(*column),
            Content::Dates if roles.uses[*column] != ColumnUse::Time => dates.push(*column),
            _ => {}
        }
    }
    for (time, &(column, _)) in time.iter().zip(&roles.time) {
        if time.holds_dates { &mut dates } else { &mut numbers }.push(column);
    }
    let speller = speller.settled(&whole, &numbers, &dates, &untrained);

    let is_exact = roles.wishes[roles.target] == Wish::Categorical;
    let kept = match settings.skips_unlabelled {
        true if is_exact => labelled(&whole, roles.target, |cell| speller.identity(cell, true).is_none())?,
        true => labelled(&whole, roles.target, |cell| speller.is_gap(cell))?,
        false => whole.clone(),
    };
    let mut learner = Learner::new(&whole, &kept, &roles, &speller);
    let (schema, reading) = learner.schema(contents, kind, time)?;
    let mut table = read_table(&kept, &speller, schema, &reading, None)?;
    table.structure.unlabelled = whole.rows_not_in(&kept);
    let summary = learner.summary(&table, &reading);
    Ok((table, Arc::new(SheetOrigin { sheet: kept, settings: settings.clone() }), summary))
}

/// What one column gives.
enum Given {
    Numbers(String),
    Categories(Levels),
    Calendar(Vec<(Column, Feature)>),
    /// A feature only if there is no other.
    RowCounter,
    Nothing(LeftOut),
}

/// Writes down what each column gives, in the schema and in the summary.
struct Learner<'a> {
    /// All rows, which decide each column's kind.
    whole: &'a Sheet,
    /// The rows that are not skipped, which decide a column's levels.
    kept: &'a Sheet,
    roles: &'a Roles,
    speller: &'a Speller,
    summaries: Vec<ColumnSummary>,
}

impl<'a> Learner<'a> {
    fn new(whole: &'a Sheet, kept: &'a Sheet, roles: &'a Roles, speller: &'a Speller) -> Self {
        let unread = |(name, &used_as): (&String, _)| ColumnSummary {
            name: name.clone(),
            used_as,
            feature: None,
            calendar: Vec::new(),
            unit: None,
            merged: Vec::new(),
            gaps: 0,
        };
        Self { whole, kept, roles, speller, summaries: whole.names.all().iter().zip(&roles.uses).map(unread).collect() }
    }

    fn schema(
        &mut self,
        contents: Vec<(usize, Content)>,
        kind: Target,
        time: Vec<TimeColumn>,
    ) -> Result<(Schema, Reading), CsvError> {
        let Roles { target, weights, groups, .. } = *self.roles;
        let (columns, features): (Vec<Column>, _) = self.features(contents)?.into_iter().unzip();
        let (classes, target) = match kind {
            Target::Numbers => (Vec::new(), self.quantity(target)?),
            Target::Classes => {
                (self.classes()?, Quantity { column: self.name(target).to_owned(), unit: String::new() })
            }
        };
        let weights = weights.map(|column| self.quantity(column)).transpose()?;
        let groups = groups.map(|column| self.groups(column)).transpose()?;
        let others =
            self.summaries.iter().filter(|column| column.feature.is_none()).map(|column| column.name.clone()).collect();
        let spelling = self.speller.spelling.clone();
        let reading = Reading { spelling, features, target, weights, groups, time, others };
        let mut schema = Schema::numbered(0, classes.into(), false).with_columns(columns);
        (schema.preprocesses_by_default, schema.reading) = (true, Some(Arc::new(reading.clone())));
        Ok((schema, reading))
    }

    fn name(&self, column: usize) -> &'a str {
        &self.whole.names.all()[column]
    }

    fn levels(&self, sheet: &Sheet, column: usize, limit: usize) -> Result<Levels, CsvError> {
        let is_exact = self.roles.wishes[column] == Wish::Categorical;
        Levels::of(sheet.columns[column].counted(), self.speller, is_exact, limit).map_err(sheet.locate(column))
    }

    fn classes(&mut self) -> Result<Vec<String>, CsvError> {
        let target = self.roles.target;
        let Levels { names, merged } = self.levels(self.kept, target, MOST_CLASSES)?;
        self.summaries[target].merged = merged;
        match names.is_empty() {
            true => Err(self.kept.locate(target)(Fault { row: 0, problem: CellProblem::MissingTarget })),
            false => Ok(names),
        }
    }

    fn groups(&mut self, column: usize) -> Result<GroupColumn, CsvError> {
        self.summaries[column].merged = self.levels(self.kept, column, usize::MAX)?.merged;
        Ok(GroupColumn {
            column: self.name(column).to_owned(),
            keeps_spellings: self.roles.wishes[column] == Wish::Categorical,
        })
    }

    fn quantity(&mut self, column: usize) -> Result<Quantity, CsvError> {
        let unit = Survey::of(&self.whole.columns[column], self.speller).unit().map_err(self.whole.locate(column))?;
        self.summaries[column].unit = Some(unit.clone()).filter(|unit| !unit.is_empty());
        Ok(Quantity { column: self.name(column).to_owned(), unit })
    }

    fn features(&mut self, contents: Vec<(usize, Content)>) -> Result<Vec<(Column, Feature)>, CsvError> {
        let given = parallel::map(contents, |(column, content)| Ok((column, self.given(column, content)?)));
        let given = given.into_iter().collect::<Result<Vec<_>, CsvError>>()?;
        let has_feature = given.iter().any(|(_, given)| !matches!(given, Given::RowCounter | Given::Nothing(_)));
        let mut features = Vec::new();
        for (column, given) in given {
            let (name, summary) = (self.name(column), &mut self.summaries[column]);
            let plain = |kind, feature| vec![(Column { name: name.to_owned(), kind }, feature)];
            let (made, left_out) = match given {
                Given::Nothing(reason) => (Vec::new(), Some(reason)),
                Given::RowCounter if has_feature => (Vec::new(), Some(LeftOut::Identifier)),
                Given::Numbers(unit) if !unit.is_empty() => {
                    summary.unit = Some(unit.clone());
                    (plain(ColumnKind::Numeric, Feature::Unit(unit)), None)
                }
                Given::Numbers(_) | Given::RowCounter => (plain(ColumnKind::Numeric, Feature::Plain), None),
                Given::Categories(Levels { names, merged }) => {
                    summary.merged = merged;
                    (plain(ColumnKind::Categorical(names), Feature::Plain), None)
                }
                Given::Calendar(parts) => {
                    summary.calendar = parts.iter().map(|(column, _)| column.name.clone()).collect();
                    (parts, None)
                }
            };
            if let ColumnUse::LeftOut(_) = summary.used_as {
                summary.used_as = left_out.map_or(ColumnUse::Feature, ColumnUse::LeftOut);
            }
            if let Some((first, _)) = made.first() {
                // New rows are matched by name, so a feature's name must mean one column.
                self.whole.names.position(name)?;
                summary.feature = Some(first.kind.clone());
            }
            features.extend(made);
        }
        if features.is_empty() { Err(CsvError::NoFeatures) } else { Ok(features) }
    }

    fn given(&self, column: usize, content: Content) -> Result<Given, CsvError> {
        let name = self.name(column);
        Ok(match content {
            Content::Numbers(unit) => Given::Numbers(unit),
            Content::RowCounter => Given::RowCounter,
            Content::LeftOut(reason) => Given::Nothing(reason),
            Content::Dates => {
                let parts =
                    varying_parts(&self.whole.columns[column], self.speller).map_err(self.whole.locate(column))?;
                let feature = |part| {
                    (Column::numeric(feature_name(name, part)), Feature::Calendar { column: name.to_owned(), part })
                };
                // The source may have a column for that part already.
                let is_new = |(column, _): &(Column, _)| !self.whole.names.contains(&column.name);
                let features: Vec<_> = parts.into_iter().map(feature).filter(is_new).collect();
                if features.is_empty() { Given::Nothing(LeftOut::Dates) } else { Given::Calendar(features) }
            }
            Content::Text { cells, among_numbers } => {
                let levels = self.levels(self.whole, column, MOST_CATEGORIES);
                let is_varied = levels.as_ref().map_or(true, |levels| levels.names.len() > FEW.max(cells / 2));
                match among_numbers {
                    _ if is_varied && self.roles.wishes[column] == Wish::IfUseful => Given::Nothing(LeftOut::FreeText),
                    Some(fault) => return Err(self.whole.locate(column)(fault)),
                    None if self.kept.rows() == self.whole.rows() => Given::Categories(levels?),
                    None => Given::Categories(self.levels(self.kept, column, MOST_CATEGORIES)?),
                }
            }
        })
    }

    fn summary(mut self, table: &Table, reading: &Reading) -> CsvSummary {
        let mut gaps = vec![0; table.x.ncols()];
        for row in table.x.rows().into_iter().filter(|_| table.schema.allows_missing()) {
            gaps.iter_mut().zip(row).for_each(|(gaps, value)| *gaps += usize::from(value.is_nan()));
        }
        for input in inputs_of(&table.schema) {
            self.summaries[self.whole.names.matches(input.name)[0]].gaps = gaps[input.slots.start];
        }
        let range = |times: &[i64]| {
            let rows =
                [(0..times.len()).min_by_key(|&row| times[row])?, (0..times.len()).max_by_key(|&row| times[row])?];
            Some(rows.map(|row| shown_time(self.kept, self.speller, &reading.time, row)))
        };
        let layout = self.whole.layout;
        CsvSummary {
            rows: table.len(),
            unlabelled_rows: self.whole.rows() - table.len(),
            header_line: layout.map_or(0, |layout| layout.header_line),
            totals_line: layout.and_then(|layout| layout.totals_line),
            separator: layout.map_or(',', |layout| layout.separator),
            decimal_mark: reading.spelling.decimal_marks[0],
            time_unit: shortest_unit(&reading.time),
            time_range: table.structure.times().and_then(range),
            columns: self.summaries,
        }
    }
}
