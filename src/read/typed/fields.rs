//! From nested fields to the columns of a sheet.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};
use std::marker::PhantomData;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::error::CsvError;
use crate::read::names::{Names, parents};
use crate::read::sheet::{Cell, Cells, Kind, MOST_BYTES, Places, Sheet, TOO_LONG, check_shape, tidy};
use crate::read::source::{Format, Purpose, Source};

const MOST_DEPTH: usize = 32;

/// The format of a source that was split into cells when it was made. `M` tells such sources apart.
#[derive(Clone)]
pub struct Typed<M>(Arc<Sheet>, PhantomData<M>);

impl<M> Format for Typed<M> {
    fn sheet(&self, _: &str, _: Purpose) -> Result<Arc<Sheet>, CsvError> {
        Ok(self.0.clone())
    }
}

impl<M> fmt::Debug for Typed<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("rows", &self.0.rows()).field("columns", &self.0.columns.len()).finish()
    }
}

/// Collects values under the names of the fields that lead to them, such as `address.city`.
#[derive(Default)]
pub struct Fields {
    rows: usize,
    /// The row that values go to. No column may go back to an earlier one.
    pub(super) row: usize,
    /// The name of the current field.
    path: String,
    /// For each field on the way to it, its rank among its siblings and where its parent's name ends.
    steps: Vec<(usize, usize)>,
    columns: Vec<Column>,
    positions: HashMap<String, usize>,
    open: HashSet<String>,
    broken: BTreeMap<usize, CsvError>,
    bytes: usize,
    text: String,
}

struct Column {
    /// Columns sort by the rank and then the name of each field on the way to them.
    order: Vec<(usize, String)>,
    name: String,
    cells: Cells,
    has_value: bool,
}

impl Fields {
    pub(super) fn new(rows: usize) -> Result<Self, CsvError> {
        check_shape(rows, 1).map(|()| Self { rows, ..Self::default() })
    }

    /// Moves into a field of the current one, until [`leave`](Self::leave).
    pub(super) fn enter(&mut self, name: impl Display, rank: usize) -> Result<(), CsvError> {
        if self.steps.len() == MOST_DEPTH {
            return Err(CsvError::TooLarge { what: "levels of nested fields", limit: MOST_DEPTH });
        }
        let dot = if self.steps.is_empty() { "" } else { "." };
        self.steps.push((rank, self.path.len()));
        write!(self.path, "{dot}{name}").map_err(|error| self.unreadable(error))
    }

    pub(super) fn leave(&mut self) {
        self.path.truncate(self.steps.pop().map_or(0, |(_, length)| length));
    }

    /// Runs `fill` in a field of the current one.
    pub(super) fn within<E: From<CsvError>>(
        &mut self,
        name: impl Display,
        rank: usize,
        fill: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        self.enter(name, rank)?;
        fill(self)?;
        self.leave();
        Ok(())
    }

    /// Notes that the current field is a map or a list, in which any field may be absent.
    #[cfg(any(feature = "arrow", feature = "serde"))]
    pub(super) fn mark_open(&mut self) {
        if !self.open.contains(&self.path) {
            self.open.insert(self.path.clone());
        }
    }

    pub(super) fn null(&mut self) -> Result<(), CsvError> {
        self.put(Kind::Null, "")
    }

    pub(super) fn text(&mut self, value: impl Display) -> Result<(), CsvError> {
        self.put(Kind::Text, value)
    }

    pub(super) fn number(&mut self, value: impl Display) -> Result<(), CsvError> {
        self.put(Kind::Number, value)
    }

    /// Bytes, such as those of a UUID, as text.
    #[cfg(any(feature = "arrow", feature = "serde"))]
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Result<(), CsvError> {
        self.text(format_args!("0x{}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
    }

    fn put(&mut self, kind: Kind, value: impl Display) -> Result<(), CsvError> {
        if self.steps.is_empty() {
            return Err(self.unreadable("it has no named fields; give a struct or a map"));
        }
        self.text.clear();
        write!(self.text, "{value}").map_err(|error| self.unreadable(error))?;
        self.bytes += self.text.len();
        if self.bytes > MOST_BYTES {
            return Err(TOO_LONG);
        }
        let position = self.positions.get(&self.path).copied().map_or_else(|| self.add_column(), Ok)?;
        let cell =
            if kind == Kind::Number && self.text == "NaN" { Cell::NULL } else { Cell { kind, text: tidy(&self.text) } };
        let column = &mut self.columns[position];
        if column.cells.len() > self.row {
            return Err(self.unreadable(format_args!("the field {:?} is given twice", self.path)));
        }
        (column.cells.len()..self.row).for_each(|_| column.cells.push(Cell::NULL));
        column.cells.push(cell);
        column.has_value |= cell.kind != Kind::Null;
        Ok(())
    }

    fn add_column(&mut self) -> Result<usize, CsvError> {
        check_shape(self.rows, self.columns.len() + 1)?;
        let ends = self.steps.iter().skip(1).map(|&(_, end)| end).chain([self.path.len()]);
        let order =
            self.steps.iter().zip(ends).map(|(&(rank, start), end)| (rank, self.path[start..end].to_owned())).collect();
        self.columns.push(Column { order, name: self.path.clone(), cells: Cells::default(), has_value: false });
        self.positions.insert(self.path.clone(), self.columns.len() - 1);
        Ok(self.columns.len() - 1)
    }

    pub(super) fn unreadable(&self, reason: impl Display) -> CsvError {
        CsvError::Record { row: self.row, reason: reason.to_string() }
    }

    /// Marks the current row as broken by `error`, unless that is about more than the row.
    #[cfg(feature = "serde")]
    pub(super) fn give_up_row(&mut self, error: CsvError) -> Result<(), CsvError> {
        let CsvError::Record { .. } = error else { return Err(error) };
        self.broken.insert(self.row, error);
        (self.path, self.steps) = Default::default();
        Ok(())
    }

    /// The rows, as records.
    #[cfg(any(feature = "arrow", feature = "serde"))]
    pub(super) fn into_records<M>(self) -> Source<Typed<M>> {
        let places = Places::Rows((0..self.rows as u32).collect());
        self.into_source(places)
    }

    pub(super) fn into_source<M>(mut self, places: Places) -> Source<Typed<M>> {
        // Where a field is null or another variant, so is all that it may hold.
        self.open.extend(self.positions.keys().filter(|name| !name.is_empty()).cloned());
        let nests: HashSet<&str> = self.positions.keys().flat_map(|name| parents(name)).collect();
        self.columns.retain(|column| column.has_value || !nests.contains(column.name.as_str()));
        self.columns.sort_by(|a, b| a.order.cmp(&b.order));
        let complete = |Column { name, mut cells, .. }| {
            (cells.len()..self.rows).for_each(|_| cells.push(Cell::NULL));
            (name, cells)
        };
        let (names, columns) = self.columns.into_iter().map(complete).unzip();
        let sheet =
            Sheet { names: Names::new(names), columns, places, layout: None, broken: self.broken, open: self.open };
        Source::of(Typed(Arc::new(sheet), PhantomData))
    }
}
