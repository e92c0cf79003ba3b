use heldout::data::DecimalMark;
use heldout::ndarray::array;

use super::*;

const CLEAN: &str = "size,town,y\n1.5,Ayr,10\n1200.25,Bath,20\n-3,Ayr,30\n";

#[track_caller]
fn assert_reads_as_clean(csv: Csv) {
    let (data, _) = read(csv);
    assert_eq!(data.x(), array![[1.5, 0.0], [1200.25, 1.0], [-3.0, 0.0]]);
    assert_eq!(data.y(), array![10.0, 20.0, 30.0]);
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', ";").replace('.', ",").replace("1200", "1.200"),
        CLEAN.replace(',', ";").replace('.', ",").replace("1200", "1\u{a0}200"),
        CLEAN.replace("1200.25", "\"1,200.25\"").replace("-3", "\u{2212}3"),
        CLEAN.replace("1200.25", "\"1200,25\"").replace("1.5", "\"1,5\""),
        CLEAN.replace("Ayr,10", " \"Ayr\",1e1"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n  \n,,\n"),
        CLEAN.replace("size,town,y", "Size ,TOWN, Y"),
        format!("\u{feff}{CLEAN}"),
        format!("Sales by town\n\n{CLEAN}"),
        format!("y,,\n,,\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("inputs,inputs,result\n{CLEAN}"),
        CLEAN.replace("-3,", "\u{feff}SIZE,town,y\n-3,"),
        CLEAN.replace("1200.25", "１２００．２５"),
        format!("{CLEAN}1198.75,Total,60\n"),
    ] {
        println!("{text:?}");
        assert_reads_as_clean(csv(&text));
    }
}

#[test]
fn utf16_with_a_byte_order_mark_is_decoded() {
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes_of).collect();
        assert_reads_as_clean(Csv::from_reader(&bytes[..]).unwrap());
    }
}

#[test]
fn another_encoding_is_refused_until_stated() {
    let file = Csv::from_reader(&b"town,y\r\nAyr,1\r\nK\xf6ln \x80,2\r\n"[..]).unwrap();
    assert_eq!(refusal(file.regression("y")), CsvError::Encoding { line: 3 });
    assert!(file.regression("y").unwrap_err().to_string().contains(r#"encoding("windows-1252")"#));
    assert_eq!(read(file.clone().encoding("windows-1252")).0.schema().columns()[0].kind(), &levels(&["Ayr", "Köln €"]));
    assert_eq!(refusal(file.encoding("ansi!").regression("y")), CsvError::UnknownEncoding { name: "ansi!".into() });
}

#[test]
fn a_file_with_no_header_is_refused_until_stated() {
    let file = csv(CLEAN.split_once('\n').unwrap().1);
    assert_eq!(refusal(file.regression("y")), CsvError::NoHeader { line: 1, name: "y".into() });
    assert_reads_as_clean(file.clone().column_names(["size", "town", "y"]));
    let (data, summary) = file.clone().no_header().regression("column 3").unwrap();
    assert_eq!((names(&data), data.len(), summary.header_line), (vec!["column 1", "column 2"], 3, 0));
    assert!(matches!(refusal(file.column_names(["size", "y"]).regression("y")), CsvError::Ragged { line: 1, .. }));
}

#[test]
fn a_last_row_is_totals_only_if_it_is_labelled_and_adds_up() {
    let rows = |last: &str| read(csv(&format!("brand,litres,y\nEsso,10,1\nShell,20,2\n{last}\n"))).1;
    assert_eq!((rows("Total,30,").rows, rows("Total,30,").totals_line), (2, Some(4)));
    assert_eq!((rows("Total,25,4").rows, rows("Aral,30,3").rows), (3, 3));
}

#[test]
fn a_missing_file_is_named() {
    assert!(Csv::open("no/such.csv").unwrap_err().to_string().starts_with("cannot read \"no/such.csv\": "));
}

#[test]
fn stated_settings_overrule_what_would_be_found() {
    assert_reads_as_clean(csv(&CLEAN.replace(',', ":")).separator(':'));
    assert_reads_as_clean(csv(&format!("y,was,here\r\n{CLEAN}")).header_line(2));
    assert_eq!(refusal(csv(CLEAN).separator('é').regression("y")), CsvError::InvalidSeparator { separator: 'é' });
}

#[test]
fn a_row_that_repeats_the_targets_name_is_not_the_header() {
    let (data, summary) = csv(",words,spam\n0,few,spam\n1,many,ham\n").classification("spam").unwrap();
    assert_eq!((data.len(), summary.header_line), (2, 1));
}

#[test]
fn a_mark_that_could_be_either_is_refused_until_stated() {
    let text = "x;y\n12;1\n1.234;2\n";
    let problem = CellProblem::AmbiguousNumber { point: 1.234, comma: 1234.0 };
    assert_eq!(refusal(csv(text).regression("y")), cell(3, "x", "1.234", problem));
    assert_eq!(read(csv(text).decimal_mark(DecimalMark::Comma)).0.x()[[1, 0]], 1234.0);
    assert_eq!(read(csv(&text.replace(";2", ";2,5"))).0.x()[[1, 0]], 1234.0);
    assert_eq!(read(csv(&text.replace(';', ","))).0.x()[[1, 0]], 1.234);
    assert!(matches!(refusal(csv("x,y\n\"1,234\",1\n").regression("y")), CsvError::Cell { line: 2, .. }));
}

#[test]
fn two_decimal_marks_in_one_file_are_refused() {
    let error = refusal(csv("a;b;y\n0.5;1,5;0.1\n0.7;2,5;0.2\n").regression("y"));
    assert_eq!(error, cell(2, "b", "1,5", CellProblem::OtherMark));
}

#[test]
fn two_separators_that_fit_are_refused() {
    let error = refusal(csv("y,a;y\n1,2;3\n").regression("y"));
    assert_eq!(error, CsvError::AmbiguousSeparator { first: ',', second: ';' });
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "Title\n\nnote,x,y\n\"two\nlines\",1,1\n\nb,2,2\nb,oops,3\nb,4,4\n".replace('\n', end);
        assert_eq!(refusal(csv(&text).regression("y")), cell(8, "x", "oops", CellProblem::AmongNumbers));
    }
}

#[test]
fn short_and_long_rows_are_refused() {
    for (row, cells) in [("7,Ayr", 2), ("7,Ayr,1,2", 4), ("7,A,y,r,1,2,3,4", 8)] {
        let error = refusal(csv(&format!("{CLEAN}{row}\n")).regression("y"));
        assert_eq!(error, CsvError::Ragged { line: 5, found: cells, header: 1, expected: 3, start: "7".into() });
    }
}

#[test]
fn an_open_quote_never_swallows_rows() {
    for text in [
        "y,town\n1,Ayr\n2,\"Bath\n3,Ayr\n",
        "town,y\nAyr,1\n\"Bath,2\nAyr,3\n",
        "y,town\n1,Ayr\n2,\"Bath\n3,Ayr\n4,\"Hull\n5,Ayr\n",
        "y,pipe,town\n1,none,Ayr\n2,5\" bore,\"Bath\n3,none,Ayr\n",
    ] {
        assert_eq!(refusal(csv(text).regression("y")), CsvError::UnclosedQuote { line: 3 });
    }
}

#[test]
fn files_with_nothing_to_read_say_so() {
    assert_eq!(refusal(csv("\n \n").regression("y")), CsvError::Empty);
    assert_eq!(refusal(csv("x,y\n").regression("y")), CsvError::NoRows { line: 1 });
    assert_eq!(refusal(csv("y\n1\n").regression("y")), CsvError::NoFeatures);
}

#[test]
fn too_many_columns_are_refused() {
    let text = format!("y{}\n", ",x".repeat(100_000));
    assert_eq!(refusal(csv(&text).regression("y")), CsvError::TooLarge { what: "columns", limit: 100_000 });
}

#[test]
fn too_large_a_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(2_000_000_001).unwrap();
    assert_eq!(refusal(Csv::open(file.path())), CsvError::TooLarge { what: "bytes", limit: 2_000_000_000 });
}

/// Several megabytes, with quoted cells whose lines would pass for rows.
fn long_file(last_x: &str) -> Csv {
    let note = format!("\"{}\"", "1,2,3\r\n".repeat(40));
    let body: String =
        (0..20_000).map(|row| format!("{},{row}.5,{row}\r\n", if row % 3 == 0 { "short" } else { &note })).collect();
    csv(&format!("note,x,y\r\n{body}short,{last_x},0\r\n"))
}

#[test]
fn a_long_file_reads_the_same_on_any_number_of_threads() {
    for threads in [1, 3] {
        let (data, _) = crate::common::on_threads(threads, || read(long_file("0.5")));
        assert_eq!(data.y().to_vec(), (0..20_000).chain([0]).map(f64::from).collect::<Vec<_>>());
        assert_eq!(data.x().column(1), data.y() + 0.5);
    }
}

#[test]
fn trouble_at_the_end_of_a_long_file_is_found() {
    let line = 2 + 20_000 + 40 * 13_333;
    assert_eq!(refusal(long_file("oops").regression("y")), cell(line, "x", "oops", CellProblem::AmongNumbers));
    assert!(matches!(refusal(long_file("1,2").regression("y")), CsvError::Ragged { line: found, .. } if found == line));
    assert_eq!(read(long_file("\"1,234.5\"")).0.x()[[20_000, 1]], 1234.5);
}

#[test]
fn a_stated_decimal_comma_refuses_decimal_points() {
    let error = refusal(csv("x;y\n1;1\n2.5;2\n").decimal_mark(DecimalMark::Comma).regression("y"));
    assert_eq!(error, cell(3, "x", "2.5", CellProblem::OtherMark));
}
