//! A test set from a second file.

use approx::assert_relative_eq;
use heldout::data::TimeUnit;
use heldout::error::TestSetError;
use heldout::test_set::EvaluateError;

use super::*;

/// y is the metres, whose median is 11000.5, and 500 more for the grade `x`. There are no gaps.
fn training() -> Csv {
    let row = |row: usize| {
        let (km, grade) = (1 + row / 3, ["1", "x", "y"][row % 3]);
        format!("{km}.000,5 m;{grade};who {km};{km:02}/01/2024;{},5\n", 1000 * km + if grade == "x" { 500 } else { 0 })
    };
    csv(&format!("far;grade;who;day;y\n{}", (0..63).map(row).collect::<String>())).missing(["-999", "none"])
}

fn plain() -> Dataset<Regression> {
    read(training().keep(["far", "grade"])).0
}

fn cause(test: TestSet<Regression>, data: &Dataset<Regression>) -> heldout::Error {
    match test.evaluate(&least_squares(data)) {
        Err(EvaluateError::Refused { cause, .. }) => cause,
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn a_file_read_on_its_own_is_read_again_as_the_training_data_was() -> heldout::Result<()> {
    let selection = least_squares(&plain());
    // On their own, these have another order, decimal points, no gap, numbers for grades, and no values at all.
    for (text, expected) in [
        ("y,extra,Grade,far\n1,a,1.0,2.000\n2,b,1,-999\n", [2000.0, 11_000.5]),
        ("grade,far,y\nX.,,1\nY,,2\n", [11_500.5, 11_000.5]),
    ] {
        let report = TestSet::seal(read(csv(text)).0).evaluate(&selection)?;
        assert_relative_eq!(report.predictions().as_slice().unwrap(), &expected[..], max_relative = 1e-9);
        assert!(report.refit_on_all_rows()?.predict_record([("far", "none"), ("grade", "x")]).is_ok());
    }
    Ok(())
}

#[test]
fn a_file_that_cannot_be_read_on_its_own_is_read_like_the_training_data() -> heldout::Result<()> {
    let (data, file) = (plain(), csv("far,grade,y\n4 m,x,1\nnone,z,2\n5,y,none\n"));
    assert!(file.regression("y").is_err());
    let test = file.skip_unlabelled().read_like(&data)?;
    assert_eq!(shown(test.x()), "[4.0, 1.0, NaN, 3.0]");
    assert_eq!(test.schema().columns()[1].kind(), &levels(&["1", "x", "y", "z"]));
    assert_eq!(TestSet::seal(test).evaluate(&least_squares(&data))?.predictions().len(), 2);
    Ok(())
}

#[test]
fn a_file_that_does_not_suit_the_training_data_is_handed_back() {
    let refused = |text| refusal(Err::<(), _>(cause(TestSet::seal(read(csv(text)).0), &plain())));
    assert_eq!(refused("far,grade,y\n3 ft,x,1\n"), cell(2, "far", "3 ft", CellProblem::OtherUnit { unit: "m".into() }));
    assert_eq!(refused("far,grade,y\n3,x,-999\n"), cell(2, "y", "-999", CellProblem::MissingTarget));
    assert!(matches!(refused("far,y\n3,1\n"), CsvError::UnknownColumn { name, .. } if name == "grade"));
}

#[test]
fn rows_cut_from_a_file_that_was_read_in_another_way_are_handed_back() -> heldout::Result<()> {
    let text = (0..10).fold("far,grade,y\n".to_owned(), |text, row| format!("{text}-999,x,{row}\n"));
    let (_, test) = read(csv(&text)).0.hold_out(Holdout::fraction(0.5))?;
    assert!(matches!(cause(test, &plain()), heldout::Error::TestSet(TestSetError::ReadDifferently { .. })));
    Ok(())
}

#[test]
fn groups_and_times_are_those_of_the_training_data() {
    let sealed = |who: &str, day: &str| {
        TestSet::seal(read(csv(&format!("far,grade,who,day,y\n3,x,{who},{day},1\n")).drop(["day"])).0)
    };
    let grouped = read(training().keep(["far", "grade"]).groups("who")).0;
    assert!(cause(sealed("WHO 7", ""), &grouped).to_string().contains("groups are also among"));
    assert!(sealed("who 70", "").evaluate(&least_squares(&grouped)).is_ok());
    let timed = read(training().keep(["far", "grade"]).time("day", TimeUnit::Days)).0;
    assert!(cause(sealed("", "02/01/2024"), &timed).to_string().contains("not later"));
    assert!(sealed("", "01/02/2024").evaluate(&least_squares(&timed)).is_ok());
}

#[test]
fn classes_and_declared_levels_match_in_any_spelling_and_order() -> heldout::Result<()> {
    let (data, _) = csv(&format!("c,n,y\n{}", "on,1,yes\noff,1,no\n".repeat(10))).classification("y")?;
    let selection = ModelSelector::new(Accuracy).candidate(Tree::new()).select(&data)?;
    let (file, _) = csv("c,n,y\nON,1,Yes\nOff,1,NO\n").classification("y")?;
    let arrays = Dataset::classification(heldout::ndarray::array![[1.0, 0.0], [1.0, 1.0]], ["Yes", "NO"])?;
    let arrays = arrays.with_names(["n", "c"])?.with_categories("c", ["ON", "Off"])?;
    for test in [TestSet::seal(file), TestSet::seal(arrays)] {
        assert_eq!(test.evaluate(&selection)?.score(), 1.0);
    }
    Ok(())
}
