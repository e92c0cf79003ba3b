//! The row of totals that spreadsheets put below a table.

use crate::data::{DecimalMark, value_key};
use crate::read::amount::Amount;
use crate::read::sheet::{Cell, Cells, Layout, Places, Sheet};

const LABELS: [&str; 12] =
    ["total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal", "suma", "итого", "合計", "合计"];

/// `sheet` without its last row, if that is labelled as totals and holds the sum of some column.
pub(super) fn without_totals(sheet: Sheet) -> Sheet {
    let last = sheet.rows() - 1;
    let is_label = |cells: &Cells| {
        let label = cells.get(last);
        LABELS.contains(&value_key(label.text).trim_end_matches(':'))
            && cells.iter().take(last).all(|cell| cell != label)
    };
    if last < 2 || !sheet.columns.iter().any(is_label) || !sheet.columns.iter().any(ends_in_its_sum) {
        return sheet;
    }
    let totals_line = if let Places::Lines(lines) = &sheet.places { Some(lines[last] as usize) } else { None };
    let layout = sheet.layout.map(|layout| Layout { totals_line, ..layout });
    Sheet { layout, ..sheet.gather(&Vec::from_iter(0..last)) }
}

fn ends_in_its_sum(cells: &Cells) -> bool {
    /// The cells may show fewer digits than went into the sum.
    const ROUNDING: f64 = 0.01;
    DecimalMark::ALL.into_iter().any(|mark| {
        let value = |cell: Cell<'_>| Amount::of(cell.text)?.value(mark);
        let sum: f64 = cells.iter().take(cells.len() - 1).filter_map(value).sum();
        value(cells.get(cells.len() - 1)).is_some_and(|total| (total - sum).abs() < ROUNDING * sum.abs())
    })
}
