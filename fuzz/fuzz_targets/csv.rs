//! No bytes make the reader panic: `cargo +nightly fuzz run csv -- -dict=fuzz/csv.dict`.

#![no_main]

use heldout::data::{Csv, TimeUnit};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&settings, body)) = input.split_first() else { return };
    // With a header that is known to be good, most inputs reach the cells.
    let header: &[u8] = [&b""[..], b"x,y\n", b"x;t;y\n", b"x\tt\tz\ty\n"][usize::from(settings % 4)];
    let Ok(csv) = Csv::from_reader(&[header, body].concat()[..]) else { return };
    let csv = match settings / 4 % 12 {
        0 => csv.time("x", TimeUnit::Seconds),
        1 => csv.time("x", TimeUnit::Years).time("t", TimeUnit::Days),
        2 => csv.weights("x").groups("t"),
        3 => csv.categorical(["x"]).skip_unlabelled(),
        4 => csv.header_line(2),
        5 => csv.column_names(["x", "y"]).encoding("windows-1252"),
        6 => csv.date_format("%d%m%y").earliest_year(1950).missing(["-9", "-"]),
        _ => csv,
    };
    let _ = csv.classification("y");
    if let Ok((data, summary)) = csv.regression("y") {
        assert_eq!(data.len(), summary.rows);
        let _ = (summary.to_string(), data.schema().encode_csv(&csv));
        // What was learned from the rows reads them again as they were.
        let again = csv.read_like(&data).unwrap();
        assert_eq!((again.x().mapv(f64::to_bits), again.y()), (data.x().mapv(f64::to_bits), data.y()));
    }
});
