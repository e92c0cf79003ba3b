use heldout::ndarray::Axis;
use heldout::prelude::*;
use serde_json::Value;

use crate::common::{Sheet, data_file, reference_file};
use crate::linear::{assert_close, fit};

/// An Introduction to Statistical Learning, lab 5.3.2.
#[test]
fn auto_leave_one_out_errors_match_the_book() -> heldout::Result<()> {
    let book = [
        24.23151352,
        19.24821312,
        19.33498406,
        19.42443031,
        19.03321385,
        18.97864366,
        18.83304507,
        18.96115071,
        19.06862998,
        19.49093230,
    ];
    let auto = Sheet::read(data_file("Auto.csv"));
    let data = Dataset::regression(auto.matrix(&["horsepower"]), auto.numbers("mpg"))?;
    let selector =
        ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidates(Polynomial::degrees(1..=10));
    let selection = selector.select(&data)?;
    assert_eq!(selection.ranking().len(), 10);
    for row in selection.ranking() {
        assert!((row.validation_score() - book[row.position()]).abs() < 1e-8, "{row:?}");
    }
    Ok(())
}

#[test]
fn windsor_line_matches_the_published_one() -> heldout::Result<()> {
    let houses = Sheet::read(data_file("windsor_houses.csv"));
    let line = fit(Linear::new(), houses.matrix(&["lotsize"]), houses.numbers("price").to_vec())?;
    assert_close(&[line.intercept(), line.coefficients()[0]], &[34136.191564915, 6.598767589], 1e-10);
    Ok(())
}

/// The Elements of Statistical Learning, table 3.3.
#[test]
#[ignore = "needs the reference data"]
fn prostate_test_error_matches_the_book() -> heldout::Result<()> {
    let sheet = Sheet::read(reference_file("prostate.csv"));
    let side = |flag: &str| {
        let rows: Vec<usize> =
            sheet.text("train").iter().enumerate().filter(|(_, own)| *own == flag).map(|(row, _)| row).collect();
        Dataset::regression(
            sheet.matrix_without(&["lpsa", "train"]).select(Axis(0), &rows),
            sheet.numbers("lpsa").select(Axis(0), &rows),
        )
    };
    let selection = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(&side("T")?)?;
    let report = TestSet::seal(side("F")?).evaluate(&selection)?;
    assert!((report.score() - 0.521274).abs() < 1e-6, "{report:?}");
    assert!((report.baseline_score()? - 1.056733).abs() < 1e-6);
    Ok(())
}

#[test]
#[ignore = "needs the reference data"]
fn nist_coefficients_have_thirteen_digits() -> heldout::Result<()> {
    let certified: Value =
        serde_json::from_str(&std::fs::read_to_string(reference_file("nist/certified.json")).unwrap()).unwrap();
    assert_eq!(certified.as_object().unwrap().len(), 10);
    for (name, set) in certified.as_object().unwrap() {
        let sheet = Sheet::read(reference_file(&format!("nist/{name}.csv")));
        let (x, y) = (sheet.matrix_without(&["y"]), sheet.numbers("y").to_vec());
        let fitted = match (set["intercept"] == true, set["degree"].as_u64()) {
            (false, _) => fit(Linear::new().without_intercept(), x, y),
            (true, Some(degree @ 2..)) => fit(Polynomial::new(degree as usize), x, y),
            (true, _) => fit(Linear::new(), x, y),
        }?;
        let intercept = (set["intercept"] == true).then(|| fitted.intercept());
        let found: Vec<f64> = intercept.iter().chain(fitted.coefficients()).copied().collect();
        let expected: Vec<f64> = set["coefficients"]
            .as_array()
            .unwrap()
            .iter()
            .map(|text| text.as_str().unwrap().parse().unwrap())
            .collect();
        let worst =
            found.iter().zip(&expected).map(|(found, expected)| (found / expected - 1.0).abs()).fold(1e-15, f64::max);
        println!("{name}: {:.1} digits", -worst.log10());
        assert_close(&found, &expected, 1e-13);
    }
    Ok(())
}
