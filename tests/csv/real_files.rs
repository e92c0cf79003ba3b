use heldout::data::TimeUnit;

use super::*;
use crate::common::{Sheet, data_file, reference_file};

#[test]
fn numbers_equal_those_of_the_standard_parser() -> heldout::Result<()> {
    let (data, _) = Csv::open(data_file("breast_cancer.csv"))?.classification("target")?;
    let sheet = Sheet::read(data_file("breast_cancer.csv"));
    assert_eq!(data.x(), sheet.matrix_without(&["target"]));
    assert_eq!(data.y().to_vec(), sheet.text("target"));
    Ok(())
}

#[test]
fn the_summary_says_what_was_read_and_left_out() -> heldout::Result<()> {
    let (_, summary) = Csv::open(data_file("penguins.csv"))?.drop(["year"]).classification("species")?;
    let expected = "\
Read 344 rows with 6 features.
column             gaps  read as
species                  target
island                   categories: Biscoe, Dream, Torgersen
bill_length_mm        2  numbers
bill_depth_mm         2  numbers
flipper_length_mm     2  numbers
body_mass_g           2  numbers
sex                  11  categories: female, male
year                     left out, as asked";
    assert_eq!(summary.to_string(), expected);
    Ok(())
}

#[test]
#[ignore = "needs the reference data"]
fn titanic_loses_only_its_identifiers_and_free_text() -> heldout::Result<()> {
    let (data, _) = Csv::open(reference_file("titanic.csv"))?.classification("Survived")?;
    assert_eq!(names(&data), ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]);
    assert_eq!(data.x().iter().filter(|value| value.is_nan()).count(), 177 + 2);
    Ok(())
}

#[test]
#[ignore = "needs the reference data"]
fn hourly_bikes_span_two_years_of_hours() -> heldout::Result<()> {
    let file = Csv::open(reference_file("bike_hour.csv"))?.time("dteday", TimeUnit::Days).time("hr", TimeUnit::Hours);
    let (data, _) = file.regression("cnt")?;
    let times = data.structure().times().unwrap();
    assert!(times.is_sorted_by(|a, b| a < b));
    assert_eq!(times[17_378] - times[0], 731 * 24 - 1);
    Ok(())
}
