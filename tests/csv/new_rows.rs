use std::collections::HashMap;

use approx::assert_relative_eq;
use heldout::data::{DecimalMark, Record, Schema};
use heldout::ndarray::array;

use super::*;

fn schema() -> Schema {
    read(csv("size,town,y\n1,Bath,1\n2,Ayr,2\n3,NA,3\n").missing([""])).0.schema().clone()
}

/// y is 10 times the size, which runs from 0 to 20, and 100 more in Bath. There are no gaps.
fn towns() -> Dataset<Regression> {
    let row = |row: usize| format!("{},{},{}\n", row / 2, ["Ayr", "Bath"][row % 2], row / 2 * 10 + row % 2 * 100);
    read(csv(&format!("size,town,y\n{}", (0..42).map(row).collect::<String>()))).0
}

#[test]
fn new_rows_are_matched_by_name_and_encoded_as_in_training() {
    let x = schema().encode_csv(&csv("Town;other;SIZE\nNA;?;2,5\nBATH.;?;4\n")).unwrap();
    assert_eq!(x, array![[2.5, 2.0], [4.0, 1.0]]);
    let record = HashMap::from([("town", "Bath"), ("other", "?"), ("size", "4")]);
    assert_eq!(schema().encode_record(&record).unwrap(), array![[4.0, 1.0]]);
}

#[test]
fn new_rows_that_do_not_suit_the_schema_are_refused() {
    for (size, problem) in [("big", CellProblem::NotANumber), ("5%", CellProblem::OtherUnit { unit: String::new() })] {
        let file = csv(&format!("size,town\n{size},Ayr\n"));
        assert_eq!(refusal(schema().encode_csv(&file)), cell(2, "size", size, problem.clone()));
        let field = CsvError::Field { column: "size".into(), value: size.into(), problem };
        assert_eq!(refusal(schema().encode_record([("size", size), ("town", "Ayr")])), field);
    }
    let absent = refusal(schema().encode_record([("size", 1)]));
    assert!(matches!(absent, CsvError::UnknownColumn { name, .. } if name == "town"));
}

#[test]
fn markers_marks_units_and_dates_carry_over() {
    let file = csv("km;day;y\n1.200,5 km;31/01/2024;1\n-999;01/03/2024;2\n").missing(["-999"]);
    let (data, _) = read(file);
    assert_eq!(names(&data), ["km", "day.month", "day.day", "day.weekday"]);
    let encoded = |km, day| shown(data.schema().encode_record([("km", km), ("day", day)]).unwrap().view());
    assert_eq!(encoded("5.028", "01/02/2024"), "[5028.0, 2.0, 1.0, 4.0]");
    assert_eq!(encoded("-999,0 km", "2024-02-01"), "[NaN, 2.0, 1.0, 4.0]");
    let file = csv("day,km\n01/02/2024,5.028\n");
    assert_eq!(data.schema().encode_csv(&file).unwrap(), array![[5028.0, 2.0, 1.0, 4.0]]);
    let stated = file.decimal_mark(DecimalMark::Point).date_format("%m/%d/%Y");
    assert_eq!(data.schema().encode_csv(&stated).unwrap(), array![[5.028, 1.0, 2.0, 2.0]]);
    let typed = data.schema().encode_record([("km", Some(5.028)), ("day", None)]).unwrap();
    assert_eq!(shown(typed.view()), "[5.028, NaN, NaN, NaN]");
    let miles = refusal(data.schema().encode_csv(&csv("day,km\n,3 mi\n")));
    assert_eq!(miles, cell(2, "km", "3 mi", CellProblem::OtherUnit { unit: "km".into() }));
}

#[test]
fn a_file_has_another_decimal_mark_than_the_training_data_only_if_most_cells_say_so() {
    let (data, _) = read(csv("x,y\n0.5,1\n"));
    let problem = CellProblem::AmbiguousNumber { point: 1.234, comma: 1234.0 };
    assert_eq!(refusal(data.schema().encode_csv(&csv("x;z\n2,5;0\n1.234;0\n"))), cell(3, "x", "1.234", problem));
    assert_eq!(data.schema().encode_csv(&csv("x;z\n2,5;0\n1.234;0\n0,5;0\n")).unwrap(), array![[2.5], [1234.0], [0.5]]);
}

#[test]
fn a_gap_first_met_at_prediction_is_filled_from_the_training_rows() -> heldout::Result<()> {
    let selection = least_squares(&towns());
    assert!(!selection.model().schema().allows_missing());
    assert_relative_eq!(
        selection.model().predict_record([("size", "NA"), ("town", "Bath")])?,
        200.0,
        max_relative = 1e-9
    );
    let (clean, _) = read(csv(&(0..21).fold("a,y\n".to_owned(), |text, a| format!("{text}{}.5,{a}\n", a * a))));
    let pipeline =
        ModelSelector::new(MeanSquaredError).candidate(Pipeline::new().step(Scale::range()).then(Tree::new()));
    let held_out = ModelSelector::new(MeanSquaredError).cross_validator(Holdout::fraction(0.2)).candidate(Constant);
    for selector in [pipeline, held_out] {
        assert!(selector.select(&clean)?.model().predict_record([("a", "")]).is_ok());
    }
    let selection = ModelSelector::new(MeanSquaredError).candidates(Knn::neighbors([1])).select(&clean)?;
    assert_eq!(selection.model().predict_record([("a", None::<f64>)])?, 10.0);
    assert_eq!(selection.model().predict(&array![[f64::NAN]])?, array![10.0]);
    Ok(())
}

#[test]
fn a_model_from_arrays_with_no_gaps_refuses_one() -> heldout::Result<()> {
    let data = Dataset::regression(array![[1.0], [2.0]], vec![1.0, 2.0])?;
    assert_eq!(refusal(data.schema().encode_csv(&csv("x0\nNA\n"))), cell(2, "x0", "NA", CellProblem::UnexpectedGap));
    Ok(())
}

#[test]
fn an_empty_row_keeps_its_place() {
    let encoded = |schema: &Schema, text| shown(schema.encode_csv(&csv(text)).unwrap().view());
    assert_eq!(
        encoded(&schema(), "size,town\n,\n1,Ayr\n , \n\n3,Bath\n,\n\n"),
        "[NaN, NaN, 1.0, 0.0, NaN, NaN, 3.0, 1.0]"
    );
    let one_column = read(csv("x,y\n1,1\n5,2\n")).0.schema().clone();
    assert_eq!(encoded(&one_column, "x\r\n\r\n1\r\n\r\n\"\"\r\n4\r\n\r\n"), "[NaN, 1.0, NaN, NaN, 4.0]");
}

#[test]
fn each_row_can_have_a_result_of_its_own() -> heldout::Result<()> {
    let selection = least_squares(&towns());
    let file = csv("size,town\n3,Hull\nbig,Ayr\n1,Ayr,2\n,bath\n1e308,Ayr\n2,Ayr\n");
    assert_eq!(refusal(selection.model().predict_csv(&file)), cell(3, "size", "big", CellProblem::NotANumber));
    let [hull, big, ragged, gap, huge, plain] = selection.model().predict_each(&file)?.try_into().unwrap();
    assert_eq!(refusal(big), cell(3, "size", "big", CellProblem::NotANumber));
    assert!(matches!(refusal(ragged), CsvError::Ragged { line: 4, .. }) && huge.is_err());
    for (row, value, unseen, filled) in [(hull?, 80.0, "town", ""), (gap?, 200.0, "", "size"), (plain?, 20.0, "", "")] {
        assert_relative_eq!(row.value, value, max_relative = 1e-9);
        assert_eq!((row.unseen.concat(), row.filled.concat()), (unseen.into(), filled.into()));
    }
    assert!(selection.model().predict(&array![[4.0, 3.0]]).is_err());
    Ok(())
}

#[test]
fn a_model_chosen_on_text_and_gaps_predicts_files_and_records() -> heldout::Result<()> {
    let file = Csv::open(crate::common::data_file("penguins.csv"))?;
    let (data, _) = file.classification("species")?;
    let selection = ModelSelector::new(Accuracy).candidate(Logistic::new(0.01)).select(&data)?;
    let model = selection.model();
    assert!(selection.best().validation_score() > 0.95);
    assert_eq!(model.predict_csv(&file)?, model.predict(data.x())?);
    let record = [
        ("year", "2008"),
        ("sex", ""),
        ("island", "Anvers"),
        ("body_mass_g", "5700"),
        ("flipper_length_mm", "230"),
        ("bill_depth_mm", "15"),
        ("bill_length_mm", "50"),
    ];
    assert_eq!(model.predict_record(record)?, "Gentoo");
    let shares = model.predict_record_probabilities(record)?;
    assert!(shares["Gentoo"] > 0.5);
    assert_relative_eq!(shares.values().sum::<f64>(), 1.0, max_relative = 1e-12);
    assert_eq!(model.predict_each(&Record::new(record)?)?.remove(0)?.probabilities, Vec::from_iter(shares));
    Ok(())
}
