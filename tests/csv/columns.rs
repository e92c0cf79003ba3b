use heldout::data::{ColumnUse, LeftOut};

use super::*;

/// A file of `rows` rows whose column `c` comes from `cell`, beside a plain feature.
fn with_column(name: &str, rows: usize, cell: impl Fn(usize) -> String) -> Csv {
    let body: String = (0..rows).map(|row| format!("{},{},{row}\n", cell(row), row % 7)).collect();
    csv(&format!("{name},x,y\n{body}"))
}

#[test]
fn text_becomes_sorted_categories_and_gaps_become_nan() {
    let (data, summary) = read(csv("c,x,y\nb,NA,1\n,2,2\na,?,3\nb,,4\n"));
    assert_eq!(data.schema().columns()[0].kind(), &levels(&["a", "b"]));
    assert_eq!(format!("{:?}", data.x().as_slice().unwrap()), "[1.0, NaN, NaN, 2.0, 0.0, NaN, 1.0, NaN]");
    assert_eq!(summary.columns.iter().map(|column| column.gaps).collect::<Vec<_>>(), [1, 3, 0]);
    assert!(data.schema().allows_missing());
    assert!(!read(csv("x,y\n1,2\n")).0.schema().allows_missing());
}

#[test]
fn gap_markers_can_be_replaced() {
    let (data, _) = read(csv("country,x,y\nNA,-999,1\nZA,5,2\n").missing(["-999"]));
    assert_eq!(data.schema().columns()[0].kind(), &levels(&["NA", "ZA"]));
    assert!(data.x()[[0, 1]].is_nan());
}

#[test]
fn one_bad_cell_never_retypes_a_column() {
    for (rows, bad) in [(2, "12o"), (5, "inf"), (50, "#DIV/0!"), (3000, "about 3"), (50, "1e999")] {
        for at in [0, rows - 1] {
            let file = with_column("c", rows, |row| if row == at { bad.into() } else { format!("{row}.5") });
            assert_eq!(refusal(file.regression("y")), cell(at + 2, "c", bad, CellProblem::AmongNumbers));
        }
    }
}

#[test]
fn numbers_outnumbered_by_one_word_are_still_numbers() {
    let file = with_column("c", 50, |row| if row % 5 == 0 { format!("{row}.5") } else { "unknown".into() });
    assert_eq!(refusal(file.regression("y")), cell(3, "c", "unknown", CellProblem::AmongNumbers));
    assert_eq!(read(file.missing(["unknown"])).1.columns[0].gaps, 40);
}

#[test]
fn spellings_of_one_value_are_merged_unless_the_column_is_declared() {
    for odd in ["NEW YORK", "New York.", "Ｎｅｗ Ｙｏｒｋ", "New\u{a0}York", "NewYork"] {
        let file = column_of(&["New York", odd, "Ayr", "New York"]);
        let (data, summary) = read(file.clone());
        assert_eq!(data.schema().columns()[0].kind(), &levels(&["Ayr", "New York"]));
        assert_eq!(data.x().column(0).to_vec(), [1.0, 1.0, 0.0, 1.0]);
        assert!(summary.to_string().ends_with(&format!("In \"c\", read {odd:?} as \"New York\".")), "{summary}");
        let (apart, _) = read(file.categorical(["c"]));
        assert_ne!(apart.x()[[0, 0]], apart.x()[[1, 0]]);
    }
}

#[test]
fn classes_groups_and_gap_markers_follow_the_same_rule() {
    let file = csv("g,x,y\nAnn,n/a,10\nANN.,-999.0,9\n007,Unknown,1e1\n7,4,10\n").missing(["N/A", "-999", "unknown"]);
    let (data, summary) = file.clone().groups("g").classification("y").unwrap();
    assert_eq!(data.classes(), ["9", "10"]);
    assert_eq!(data.y().to_vec(), ["10", "9", "10", "10"]);
    assert_eq!(data.structure().groups().unwrap(), [0, 0, 1, 1]);
    assert_eq!(shown(data.x()), "[NaN, NaN, NaN, 4.0]");
    assert_eq!(summary.columns.iter().map(|column| column.merged.len()).collect::<Vec<_>>(), [2, 0, 1]);
    let (apart, _) = file.groups("g").categorical(["g", "y"]).classification("y").unwrap();
    assert_eq!((apart.classes().len(), apart.structure().groups().unwrap()), (3, &[0, 1, 2, 3][..]));
}

#[test]
fn long_ids_and_postcodes_that_differ_stay_apart() {
    let file = csv("g,x,y\n9007199254740992,1,1\n9007199254740993,2,2\nW1 1AA,3,3\nW11 AA,4,4\n");
    assert_eq!(read(file.groups("g")).0.structure().groups().unwrap(), [0, 1, 2, 3]);
}

#[test]
fn classes_that_are_numbers_sort_as_numbers() {
    let (data, _) = csv("x;y\n1;10\n2;-2\n3;2,5\n4;none\n5;-11\n").classification("y").unwrap();
    assert_eq!(data.classes(), ["-11", "-2", "2,5", "10", "none"]);
}

#[test]
fn a_columns_role_is_decided_before_rows_are_skipped() {
    let line = |row: usize| match row % 3 {
        0 => format!("{row},only here,{row}.5,\n"),
        _ => format!("{row},{},{row}.5,1\n", ["a", "b"][row % 2]),
    };
    let (data, _) = read(csv(&format!("n,c,x,y\n{}", (0..60).map(line).collect::<String>())).skip_unlabelled());
    assert_eq!(names(&data), ["c", "x"]);
    assert_eq!(data.schema().columns()[0].kind(), &levels(&["a", "b"]));
}

#[test]
fn composed_and_decomposed_accents_are_one_level() {
    assert_eq!(read(csv("c,y\ncafé,1\ncafe\u{301},2\n")).0.schema().columns()[0].kind(), &levels(&["café"]));
}

#[test]
fn columns_that_teach_nothing_are_left_out_with_the_reason() {
    type CellOfRow = fn(usize) -> String;
    let cases: [(&str, CellOfRow, LeftOut); 8] = [
        ("n", |row| (row + 1).to_string(), LeftOut::Identifier),
        ("CustomerId", |row| (row * 37 % 11).to_string(), LeftOut::Identifier),
        ("name", |row| format!("person {row}"), LeftOut::FreeText),
        ("ticket", |row| if row % 3 == 0 { format!("PC {row}") } else { row.to_string() }, LeftOut::FreeText),
        ("day", |_| "2024-01-05".to_owned(), LeftOut::Dates),
        ("Unnamed: 0", |row| (row * 7 % 90).to_string(), LeftOut::Identifier),
        ("blank", |_| String::new(), LeftOut::Empty),
        ("", |row| (row % 2).to_string(), LeftOut::Unnamed),
    ];
    for (name, cell, reason) in cases {
        let (data, summary) = read(with_column(name, 90, cell));
        assert_eq!((names(&data), summary.columns[0].used_as), (vec!["x"], ColumnUse::LeftOut(reason)));
    }
    assert_eq!(names(&read(with_column("paid", 90, |row| (row % 2).to_string())).0), ["paid", "x"]);
}

#[test]
fn a_row_counter_is_a_feature_if_named_or_alone() {
    let file = with_column("n", 30, |row| row.to_string());
    assert_eq!(names(&read(file.clone().numeric(["n"])).0), ["n", "x"]);
    assert_eq!(names(&read(file.clone().keep(["x", "n"])).0), ["x", "n"]);
    assert_eq!(names(&read(file.drop(["x"])).0), ["n"]);
}

#[test]
fn declared_types_are_obeyed() {
    let (data, _) = read(csv("zip,y\n01234,1\n1234,2\n").categorical(["zip"]));
    assert_eq!(data.schema().columns()[0].kind(), &levels(&["01234", "1234"]));
    assert_eq!(refusal(csv("c,y\na,1\n").numeric(["c"]).regression("y")), cell(2, "c", "a", CellProblem::NotANumber));
}

#[test]
fn thousands_of_categories_are_read_up_to_their_limit() {
    let (data, _) = read(with_column("c", 9000, |row| format!("v{:04}", row % 3000)));
    assert_eq!(data.x().column(0).to_vec(), (0..9000).map(|row| f64::from(row % 3000)).collect::<Vec<_>>());
    let file = with_column("c", 50_001, |row| format!("v{row}")).categorical(["c"]);
    assert_eq!(
        refusal(file.regression("y")),
        cell(50_002, "c", "v50000", CellProblem::TooManyLevels { limit: 50_000 })
    );
    let classes = with_column("c", 1001, |_| "a".into()).classification("y");
    assert_eq!(refusal(classes), cell(1002, "y", "1000", CellProblem::TooManyLevels { limit: 1000 }));
}

#[test]
fn endless_lists_are_refused() {
    let (file, endless) = (csv("x,y\n1,2\n"), || std::iter::repeat("x"));
    let lists = [Csv::keep, Csv::drop, Csv::numeric, Csv::categorical, Csv::missing, Csv::column_names];
    for list in lists {
        assert!(matches!(refusal(list(file.clone(), endless()).regression("y")), CsvError::TooLarge { .. }));
    }
    let record = read(file).0.schema().encode_record((0..).map(|field: u32| (field.to_string(), 1)));
    assert!(matches!(refusal(record), CsvError::TooLarge { .. }));
}

#[test]
fn weights_and_groups_are_declared_and_are_features_only_if_named() {
    let file = csv("w,who,x,y\n1,ann,5,1\n3,bo,6,2\n0.5,ann,7,3\n").weights("w").groups("who");
    let (data, _) = read(file.clone());
    assert_eq!(names(&data), ["x"]);
    assert_eq!(data.rows().weights().unwrap(), [1.0, 3.0, 0.5]);
    assert_eq!(data.structure().groups().unwrap(), [0, 1, 0]);
    assert_eq!(names(&read(file.keep(["x", "w"])).0), ["x", "w"]);
}

#[test]
fn weights_and_groups_must_be_complete() {
    let file = csv("w,g,x,y\n-1,,5,1\n");
    assert_eq!(refusal(file.clone().weights("w").regression("y")), cell(2, "w", "-1", CellProblem::NegativeWeight));
    assert_eq!(refusal(file.groups("g").regression("y")), cell(2, "g", "", CellProblem::Missing { what: "group" }));
}

#[test]
fn rows_with_no_target_are_refused_unless_skipped() {
    let file = csv("x,y\n1,5\n2,NA\n3,7\n");
    assert_eq!(refusal(file.regression("y")), cell(3, "y", "NA", CellProblem::MissingTarget));
    let (data, summary) = read(file.skip_unlabelled());
    assert_eq!((data.y().to_vec(), summary.unlabelled_rows), (vec![5.0, 7.0], 1));
}

#[test]
fn names_must_mean_one_column() {
    let unknown = CsvError::UnknownColumn { name: "z".into(), known: "\"x\", \"y\"".into() };
    assert_eq!(refusal(csv("x,y\n1,2\n").regression("z")), unknown);
    assert_eq!(refusal(csv("x,y\n1,2\n").drop(["z"]).regression("y")), unknown);
    let twice = csv("a,a,x,y\n1,2,3,4\n");
    assert_eq!(refusal(twice.regression("y")), CsvError::DuplicateColumn { name: "a".into(), first: 1, second: 2 });
    assert_eq!(names(&read(twice.drop(["a"])).0), ["x"]);
    assert_eq!(names(&read(csv("x,X,y\n1,2,3\n").drop(["X"])).0), ["x"]);
}

#[test]
fn the_target_cannot_be_a_feature() {
    assert!(matches!(refusal(csv("x,y\n1,2\n").keep(["x", "y"]).regression("y")), CsvError::Conflict { .. }));
    assert_eq!(names(&read(csv("x,y\n1,2\n").numeric(["y"])).0), ["x"]);
}
