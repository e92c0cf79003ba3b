//! Splitting and number parsing against other implementations, and the matrix over many blocks.

use proptest::prelude::*;

use super::*;
use crate::common::seeded;

/// Digits of any length with a point anywhere or nowhere, and values exactly between two neighbouring `f64`s.
fn decimal() -> impl Strategy<Value = String> {
    let digits = (0..15usize, prop::collection::vec(0..10u8, 1..24), any::<prop::sample::Index>(), any::<bool>());
    let any_digits = digits.prop_map(|(zeros, digits, point, has_point)| {
        let mut text = "0".repeat(zeros.saturating_sub(7) * 2);
        text.extend(digits.iter().map(|digit| char::from(b'0' + digit)));
        if has_point {
            text.insert(point.index(text.len() + 1), '.');
        }
        text
    });
    let near_tie = (1u64 << 52..1 << 53, prop::sample::select(&["5", "500", "501", "499"][..]));
    let near_tie = near_tie.prop_map(|(whole, fraction)| format!("{whole}.{fraction}"));
    (prop::sample::select(&["", "-"][..]), prop_oneof![4 => any_digits, 1 => near_tie])
        .prop_map(|(sign, digits)| format!("{sign}{digits}"))
}

/// A cell as written: bare, or quoted with anything inside, or quoted with more after it.
fn written_cell() -> impl Strategy<Value = String> {
    let of = |pieces: &'static [&str], most| {
        prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|cell| cell.concat())
    };
    prop_oneof![
        of(&["a", "b", "é", "\"", "0123456789"], 9).prop_map(|cell| format!("x{cell}")),
        of(&["a", "é", ",", "\n", "\r\n", "\"\"", "0123456789"], 150).prop_map(|cell| format!("\"x{cell}x\"")),
        of(&["a", ",", "\"\""], 4).prop_map(|cell| format!("\"x{cell}\"x")),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn decimals_have_the_bits_that_the_standard_library_gives(
        cells in prop::collection::vec(decimal(), 200),
        mark in prop::sample::select(&[".", ","][..]),
    ) {
        let body: String = cells.iter().map(|cell| format!("{cell};1\n")).collect();
        let (data, _) = read(csv(&format!("x;y\n0.5;1\n{body}").replace('.', mark)));
        for (cell, value) in cells.iter().zip(data.x().iter().skip(1)) {
            prop_assert_eq!(value.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{}", cell);
        }
    }

    #[test]
    fn cells_are_those_that_the_csv_crate_finds(
        rows in prop::collection::vec([written_cell(), written_cell()], 1..12),
        end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let body: String = rows.iter().map(|[a, b]| format!("{end}{a},1,{b}")).collect();
        let text = format!("a,y,b{body}");
        let (data, _) = read(csv(&text).categorical(["a", "b"]));
        let expected: Vec<_> = ::csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
        prop_assert_eq!(data.len(), expected.len());
        for (position, column) in data.schema().columns().iter().enumerate() {
            let ColumnKind::Categorical(levels) = column.kind() else { panic!("the column was declared categorical") };
            for (&code, record) in data.x().column(position).iter().zip(&expected) {
                prop_assert_eq!(&levels[code as usize], &record[2 * position].replace("\r\n", "\n"));
            }
        }
    }
}

#[test]
fn a_cell_that_only_looks_like_a_decimal_is_refused() {
    for value in ["-", ".", "-.", "1.2.3", "1-2", "--1", "1:", "1/2", "1234567890123456.7.8", "x2345678901234567"] {
        let text = format!("x,y\n{}{value},1\n", "0.25,1\n".repeat(20));
        assert_eq!(refusal(csv(&text).regression("y")), cell(22, "x", value, CellProblem::AmongNumbers));
    }
}

#[test]
fn rows_stay_whole_when_rows_and_columns_are_left_out_of_a_long_file() {
    let line = |row: u32| {
        let (y, blank) =
            (if row % 11 == 5 { String::new() } else { row.to_string() }, if row % 97 == 5 { ",,,,,\n" } else { "" });
        format!("{row},{row}.25,note {row},level {:03},\"1,{:03}\",{y}\n{blank}", row % 300, row % 1000)
    };
    let text = format!("id,a,note,c,b,y\n{}", (0..200_000).map(line).collect::<String>());
    let (data, summary) = crate::common::on_threads(2, || read(csv(&text).skip_unlabelled()));
    assert_eq!((names(&data), summary.unlabelled_rows), (vec!["a", "c", "b"], 18_182));
    assert_eq!(data.y().to_vec(), (0..200_000).filter(|row| row % 11 != 5).map(f64::from).collect::<Vec<_>>());
    for (x, y) in data.x().rows().into_iter().zip(data.y()) {
        assert_eq!(x.to_vec(), [y + 0.25, y % 300.0, 1000.0 + y % 1000.0]);
    }
}
