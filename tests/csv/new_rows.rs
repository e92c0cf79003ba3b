use std::collections::HashMap;

use heldout::data::Schema;
use heldout::ndarray::array;

use super::*;

fn schema() -> Schema {
    read(csv("size,town,y\n1,Bath,1\n2,Ayr,2\n3,NA,3\n").missing([""])).0.schema().clone()
}

#[test]
fn new_rows_are_matched_by_name_and_encoded_as_in_training() {
    let x = schema().encode_csv(&csv("Town;other;SIZE\nNA;?;2,5\nBath;?;4\n")).unwrap();
    assert_eq!(x, array![[2.5, 2.0], [4.0, 1.0]]);
    let record = HashMap::from([("town", "Bath"), ("other", "?"), ("size", "4")]);
    assert_eq!(schema().encode_record(&record).unwrap(), array![[4.0, 1.0]]);
}

#[test]
fn new_rows_that_do_not_suit_the_schema_are_refused() {
    let misspelled = CellProblem::MisspelledLevel { known: "Bath".into() };
    for (size, town, column, value, problem) in [
        ("1", "BATH", "town", "BATH", misspelled),
        ("big", "Ayr", "size", "big", CellProblem::NotANumber),
        ("", "Ayr", "size", "", CellProblem::UnexpectedGap),
    ] {
        let file = csv(&format!("size,town\n{size},{town}\n"));
        assert_eq!(refusal(schema().encode_csv(&file)), cell(2, column, value, problem.clone()));
        let field = CsvError::Field { column: column.into(), value: value.into(), problem };
        assert_eq!(refusal(schema().encode_record([("size", size), ("town", town)])), field);
    }
    assert!(
        matches!(refusal(schema().encode_record([("size", 1)])), CsvError::UnknownColumn { name, .. } if name == "town")
    );
}

#[test]
fn a_level_that_training_never_saw_is_predicted_as_one_hot_encodes_it() -> heldout::Result<()> {
    let rows = "Ayr,10\nBath,20\n".repeat(20) + &"Cork,60\n".repeat(10);
    let (data, _) = read(csv(&format!("town,y\n{rows}")));
    // Hull shares the column of rare Cork. If no level is rare, it is 0 in every column, as the dropped Ayr is.
    for (one_hot, hull) in [(OneHot::new().max_levels(2), 60.0), (OneHot::new(), 10.0)] {
        let candidate = Pipeline::new().step(one_hot.drop_first()).then(Linear::new());
        let selection = ModelSelector::new(MeanSquaredError).candidate(candidate).select(&data)?;
        let predicted = selection.model().predict_csv(&csv("town\nHull\nBath\nYork\n"))?;
        approx::assert_relative_eq!(predicted.as_slice().unwrap(), &[hull, 20.0, hull][..], max_relative = 1e-9);
        assert_eq!(selection.model().predict_record([("town", "Hull")])?, predicted[0]);
        assert!(selection.model().predict(&array![[4.0]]).is_err());
    }
    Ok(())
}

#[test]
fn an_empty_line_among_new_rows_of_one_column_is_no_row() {
    let schema = read(csv("x,y\n1,1\nNA,2\n")).0.schema().clone();
    assert_eq!(format!("{:?}", schema.encode_csv(&csv("x\n1\n\nNA\n")).unwrap().as_slice().unwrap()), "[1.0, NaN]");
}

#[test]
fn a_model_chosen_on_text_and_gaps_predicts_files_and_records() -> heldout::Result<()> {
    let file = Csv::open(crate::common::data_file("penguins.csv"))?;
    let (data, _) = file.classification("species")?;
    let selection = ModelSelector::new(Accuracy).candidate(Logistic::new(0.01)).select(&data)?;
    assert!(selection.best().validation_score() > 0.95);
    assert_eq!(selection.model().predict_csv(&file)?, selection.model().predict(data.x())?);
    let record = [
        ("year", "2008"),
        ("sex", ""),
        ("island", "Biscoe"),
        ("body_mass_g", "5700"),
        ("flipper_length_mm", "230"),
        ("bill_depth_mm", "15"),
        ("bill_length_mm", "50"),
    ];
    assert_eq!(selection.model().predict_record(record)?, "Gentoo");
    let elsewhere = record.map(|(name, value)| (name, if name == "island" { "Anvers" } else { value }));
    assert_eq!(selection.model().predict_record(elsewhere)?, "Gentoo");
    assert!(selection.model().predict_probabilities(&data.schema().encode_record(elsewhere)?)?[[0, 2]] > 0.5);
    Ok(())
}
