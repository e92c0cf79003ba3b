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
        ["20240131", "20240201"],
        ["31012024", "1022024"],
        ["20240131235959", "20240201T000000Z"],
        ["Wednesday, January 31st, 2024", "Thu, 01 Feb 2024 10:00:00 GMT"],
        ["2024年1月31日", "２０２４/２/１"],
        ["2024-01-31 23:30:00-05:00", "2024-02-01T00:00:00+01:00[Europe/Paris]"],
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

#[test]
fn compact_dates_in_doubt_are_never_counts() {
    for rows in [["231230", "231231"], ["202312", "202401"], ["2023365", "2024001"], ["01022024", "01032024"]] {
        assert_eq!(refusal(timed(&rows, &[Days]).regression("y")), cell(2, "a", rows[0], CellProblem::AmbiguousDate));
    }
    let typo = timed(&["20231230", "20231231", "20231232"], &[Days]);
    assert_eq!(refusal(typo.regression("y")), cell(4, "a", "20231232", CellProblem::NotATime));
    assert_eq!(times(timed(&["240131"], &[Days]).date_format("%y%m%d")), [19753]);
    assert_eq!(times(timed(&["45296", "150000"], &[Days])), [45296, 150000]);
}

// `date -ud 1965-01-31 +%s` is -155174400, which is day -1796.
#[test]
fn years_of_two_digits_in_doubt_are_refused_until_stated() {
    let two_orders = timed(&["24/01/31", "24/02/01"], &[Days]);
    assert_eq!(refusal(two_orders.regression("y")), cell(2, "a", "24/01/31", CellProblem::AmbiguousDate));
    assert_eq!(times(two_orders.date_format("%y/%m/%d")), [19753, 19754]);
    let two_centuries = timed(&["1/31/65"], &[Days]);
    for file in [two_centuries.clone(), two_centuries.clone().date_format("%m/%d/%y")] {
        assert_eq!(refusal(file.regression("y")), cell(2, "a", "1/31/65", CellProblem::AmbiguousCentury));
        assert_eq!(times(file.earliest_year(1920)), [-1796]);
    }
}

#[test]
fn one_column_settles_the_order_of_dates_for_the_file() {
    let file = csv("sent,got,y\n01/02/2024,13/02/2024,1\n01/03/2024,14/03/2024,2\n").time("sent", Days);
    assert_eq!(times(file), [19754, 19783]);
}

// 30 December 2023 was a Saturday, and 2 January 2024 a Tuesday.
#[test]
fn dates_give_the_calendar_features_that_vary() {
    for cells in [["2023-12-30 23:10-08:00", "", "2024-01-02 07:00+09:00"], ["20231230231000", "NA", "20240102070000"]]
    {
        let (data, summary) = read(column_of(&cells));
        assert_eq!(names(&data), ["c.year", "c.month", "c.day", "c.weekday", "c.hour"]);
        assert_eq!(data.x().row(0).to_vec(), [2023.0, 12.0, 30.0, 6.0, 23.0]);
        assert_eq!(data.x().row(2).to_vec(), [2024.0, 1.0, 2.0, 2.0, 7.0]);
        assert!(data.x().row(1).iter().all(|value| value.is_nan()) && summary.columns[0].gaps == 1);
    }
    assert_eq!(names(&read(column_of(&["2024-01-01", "2024-01-08"])).0), ["c.day"]);
    assert_eq!(shown(read(column_of(&["9:30 pm", "12:05 AM"])).0.x()), "[21.0, 30.0, 0.0, 5.0]");
}

#[test]
fn the_time_gives_features_unless_dropped() {
    let file = timed(&["2024-01-31;23", "2024-01-30;5"], &[Days, Hours]);
    let (data, summary) = read(file.clone());
    assert_eq!(names(&data), ["a.day", "a.weekday", "b", "x"]);
    assert!(
        summary
            .to_string()
            .contains("with 4 features; cells split at ';'; time in hours, from 2024-01-30 5 to 2024-01-31 23")
    );
    assert_eq!(names(&read(file.drop(["a", "b"])).0), ["x"]);
    assert_eq!(names(&read(timed(&["5", "9"], &[Days])).0), ["x"]);
}

#[test]
fn dates_that_cannot_be_read_never_become_categories() {
    for (cells, problem) in [
        (["01-03-04", "02-03-04"], CellProblem::AmbiguousDate),
        (["Jan-24", "Feb-24"], CellProblem::AmbiguousDate),
        (["3. März 2024", "4. März 2024"], CellProblem::NotATime),
        (["1/15/2024 8 AM", "1/16/2024 9 AM"], CellProblem::NotATime),
        (["25:10:00", "31:05:59"], CellProblem::NotATime),
        (["soon", "2024-01-31"], CellProblem::NotATime),
    ] {
        assert_eq!(refusal(column_of(&cells).regression("y")), cell(2, "c", cells[0], problem));
    }
}
