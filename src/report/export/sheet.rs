//! CSV that a spreadsheet can open safely.

use super::values::{Known, Scalar, Score, VERSION};

/// What a formula starts with, in ASCII and in full width, and the apostrophe, so that the guard can be undone.
const GUARDED: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''];

/// Where a spreadsheet that is not set to commas starts a new cell. It then overlooks the quotes around ours.
const BREAKS: [char; 4] = [';', '\t', '\r', '\n'];

/// A table that is filled a column at a time. It ends with the columns `note` and `version`.
pub(super) struct Sheet {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    notes: Vec<Vec<String>>,
}

impl Sheet {
    pub fn new(rows: usize) -> Self {
        Self { headings: Vec::new(), rows: vec![Vec::new(); rows], notes: vec![Vec::new(); rows] }
    }

    /// Rows past the end of `cells` are left empty.
    pub fn column(&mut self, heading: &str, cells: impl IntoIterator<Item = impl Into<Scalar>>) {
        self.sparse_column(heading, cells.into_iter().map(Some));
    }

    /// As [`column`](Self::column), with gaps.
    pub fn sparse_column(&mut self, heading: &str, cells: impl IntoIterator<Item = Option<impl Into<Scalar>>>) {
        self.headings.push(guarded(heading));
        let mut cells = cells.into_iter().map(|value| Some(cell(value?.into()))).fuse();
        self.rows.iter_mut().for_each(|row| row.push(cells.next().flatten().unwrap_or_default()));
    }

    pub fn scores<'a>(&mut self, heading: &str, scores: impl IntoIterator<Item = Option<&'a Score>>) {
        let values = self.defined(heading, scores);
        self.sparse_column(heading, values.into_iter().map(|value| Some(value?.0)));
    }

    /// The values that are defined. The reasons for the others go into the notes.
    pub fn defined<'a, V>(
        &mut self,
        heading: &str,
        values: impl IntoIterator<Item = Option<&'a Known<V>>>,
    ) -> Vec<Option<&'a V>> {
        let defined = |(row, value): (usize, Option<&'a Known<V>>)| match value? {
            Known::Defined(value) => Some(value),
            Known::Undefined { undefined } => {
                self.note(row, format!("{heading}: {undefined}"));
                None
            }
        };
        values.into_iter().enumerate().map(defined).collect()
    }

    pub fn note(&mut self, row: usize, note: String) {
        self.notes[row].push(note);
    }

    pub fn finish(mut self) -> String {
        let notes = std::mem::take(&mut self.notes);
        self.column("note", notes.iter().map(|notes| notes.join(" | ")));
        self.column("version", std::iter::repeat(VERSION));
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = [&self.headings].into_iter().chain(&self.rows).try_for_each(|row| writer.write_record(row));
        written.expect("every row has a cell in every column");
        String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("every cell is a text")
    }
}

fn cell(value: Scalar) -> String {
    match value {
        Scalar::Integer(value) => value.to_string(),
        // A spreadsheet has no infinity, and would read the negative one as a formula.
        Scalar::Real(value) => value.word().map_or_else(|| format!("{:?}", value.0), guarded),
        Scalar::Flag(value) => value.to_string(),
        Scalar::Text(text) => guarded(&text),
    }
}

/// `text`, with an apostrophe before each piece that a spreadsheet might evaluate.
fn guarded(text: &str) -> String {
    // Some spreadsheets trim or unquote a cell before they look.
    let is_skipped = |c: char| c.is_whitespace() || c.is_control() || c == '"';
    let guard = |(position, piece): (usize, &str)| {
        let is_risky = position == 0 && piece.starts_with(char::is_control)
            || piece.trim_start_matches(is_skipped).starts_with(GUARDED);
        format!("{}{piece}", if is_risky { "'" } else { "" })
    };
    text.split_inclusive(BREAKS).enumerate().map(guard).collect()
}
