use heldout::data::TimeUnit;
use proptest::prelude::*;

use super::{csv, read};
use crate::common::seeded;

const PIECES: [&str; 34] = [
    ",",
    ",",
    ",",
    ";",
    "\t",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\"",
    " ",
    "y",
    "x",
    "1",
    "234",
    ".",
    "-",
    "e",
    "NA",
    "é",
    "\u{feff}",
    "\0",
    "2024-01-31",
    "1/2/24",
    "T",
    "12:30",
    "Z",
    "+02:00",
    "$",
    "1e308",
    "9223372036854775807",
    "id",
    "\u{2212}",
    "’",
];

fn junk(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..most).prop_map(|pieces| pieces.concat())
}

fn read_every_way(text: &str) {
    let file = csv(text);
    let timed = |unit| file.clone().time("x", unit).time("t", TimeUnit::Hours);
    for file in [
        file.clone().skip_unlabelled(),
        timed(TimeUnit::Years),
        timed(TimeUnit::Days),
        file.clone().weights("x").groups("t"),
    ] {
        let _ = file.classification("y");
        if let Ok((data, summary)) = file.regression("y") {
            assert!(summary.to_string().starts_with("Read "));
            assert_eq!(data.len(), summary.rows);
            let _ = data.schema().encode_csv(&file);
            let again = file.read_like(&data).unwrap();
            assert_eq!((super::shown(again.x()), again.y()), (super::shown(data.x()), data.y()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_text_panics(header in prop::sample::select(&["", "x,y\n", "x;t;y\n"][..]), body in junk(40)) {
        read_every_way(&format!("{header}{body}"));
    }

    #[test]
    fn no_cells_panic(rows in prop::collection::vec([junk(4), junk(3)], 1..4)) {
        let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
        let body: String = rows.iter().map(|[x, t]| format!("{},{},1,2\n", quoted(x), quoted(t))).collect();
        read_every_way(&format!("x,t,z,y\n{body}"));
    }

    #[test]
    fn numbers_come_back_exactly_in_any_dialect(
        values in prop::collection::vec(prop_oneof![prop::num::f64::NORMAL, (-9_999_999..9_999_999).prop_map(|n| f64::from(n) / 1000.0)], 1..8),
        (separator, mark) in prop::sample::select(&[(",", "."), (";", "."), (";", ","), ("\t", ","), ("|", ".")][..]),
        end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let body: String = values.iter().map(|value| format!("{value:?}{separator}0.5{end}").replace('.', mark)).collect();
        let (data, _) = read(csv(&format!("x{separator}y{end}{body}")));
        prop_assert_eq!(data.x().column(0).to_vec(), values);
    }
}
