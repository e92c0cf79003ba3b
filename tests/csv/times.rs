use heldout::data::TimeUnit::{self, *};

use super::*;

/// `rows` under the header `a;b;c`, cut to the number of `units`.
fn timed(rows: &[&str], units: &[TimeUnit]) -> Csv {
    let names = &["a", "b", "c"][..units.len()];
    let body: String = rows.iter().map(|row| format!("{row};1;2\n")).collect();
    names
        .iter()
        .zip(units)
        .fold(csv(&format!("{};x;y\n{body}", names.join(";"))), |csv, (name, unit)| csv.time(*name, *unit))
}

fn times(csv: Csv) -> Vec<i64> {
    read(csv).0.structure().times().unwrap().to_vec()
}

// `date -ud 2024-01-31 +%s` is 1706659200, which is day 19753.
#[test]
fn common_spellings_give_the_same_days() {
    for rows in [
        ["2024-01-31", "2024-02-01"],
        ["2024/01/31", "2024/2/1"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/2024", "2/1/2024"],
        ["1/31/24", "2/1/24"],
        ["31.01.2024", "01.02.2024"],
        ["31 Jan 2024", "1 February 2024"],
        ["31-Jan-24", "01-Feb-24"],
        ["Jan 31, 2024", "February 1, 2024"],
        ["2024-01-31T23:59:59", "2024-02-01 00:00"],
    ] {
        assert_eq!(times(timed(&rows, &[Days])), [19753, 19754], "{rows:?}");
    }
}

#[test]
fn clocks_and_offsets_are_read() {
    assert_eq!(
        times(timed(&["2024-01-31T00:00:00Z", "2024-01-31T02:00:01.5+02:00"], &[Seconds])),
        [1706659200, 1706659201]
    );
    assert_eq!(times(timed(&["1/31/2024 1:30 PM"], &[Minutes])), [19753 * 1440 + 810]);
    let mixed = timed(&["2024-01-31T00:00Z", "2024-01-31T00:00"], &[Hours]);
    assert_eq!(refusal(mixed.regression("y")), cell(3, "a", "2024-01-31T00:00", CellProblem::NotATime));
}

#[test]
fn a_time_may_span_columns() {
    assert_eq!(times(timed(&["2024-01-31;23"], &[Days, Hours])), [19753 * 24 + 23]);
    assert_eq!(times(timed(&["2024-01-31;13:45"], &[Days, Minutes])), [19753 * 1440 + 825]);
    assert_eq!(times(timed(&["2024;1;31", "2024;2;1"], &[Years, Months, Days])), [19753, 19754]);
    let months = times(timed(&["2023;12", "2024;1"], &[Years, Months]));
    assert_eq!(months[1] - months[0], 1);
}

#[test]
fn numbers_count_whole_units_exactly() {
    assert_eq!(times(timed(&["-0.5", "9007199254740993"], &[Milliseconds])), [-1, 9007199254740993]);
    assert_eq!(refusal(timed(&["1e30"], &[Days]).regression("y")), cell(2, "a", "1e30", CellProblem::TimeOutOfRange));
}

#[test]
fn dates_that_could_be_swapped_are_refused_until_stated() {
    let file = timed(&["01/01/2024", "01/02/2024"], &[Days]);
    assert_eq!(refusal(file.regression("y")), cell(3, "a", "01/02/2024", CellProblem::AmbiguousDate));
    assert_eq!(times(file.date_format("%d/%m/%Y")), [19723, 19754]);
    assert_eq!(times(timed(&["20240131;5"], &[Days, Hours]).date_format("%Y%m%d")), [19753 * 24 + 5]);
}

#[test]
fn impossible_and_absent_dates_are_refused() {
    let refused = |second| refusal(timed(&["2023-02-28", second], &[Days]).regression("y"));
    assert_eq!(refused("2023-02-29"), cell(3, "a", "2023-02-29", CellProblem::NotATime));
    assert_eq!(refused(""), cell(3, "a", "", CellProblem::Missing { what: "time" }));
}
