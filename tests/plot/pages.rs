//! What the page holds.

use heldout::error::PlotError;
use heldout::model::FnModel;
use heldout::plot::{Page, Plot};
use heldout::prelude::*;

use crate::common::{column, data_file, on_threads};
use crate::plot::drawing::Drawing;
use crate::plot::scenes::{cars, classes, noisy_line, page_with_awkward_names};

/// The titles of the page's plots, each of which must be well-formed.
pub fn plot_titles(html: &str) -> Vec<String> {
    let svgs = html.split("<svg").skip(1).map(|rest| format!("<svg{}</svg>", rest.split_once("</svg>").unwrap().0));
    svgs.map(|svg| Drawing::of(&svg).all("title")[0].text.clone()).collect()
}

fn headings(html: &str) -> Vec<&str> {
    html.split("<h2>").skip(1).map(|rest| rest.split_once('<').unwrap().0).collect()
}

fn cars_run() -> (Selection<'static, Regression>, TestSet<Regression>) {
    ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=4)).run(cars()).unwrap()
}

#[test]
fn only_a_report_has_a_test_section() {
    let (selection, test) = cars_run();
    let sealed = Page::of_selection(&selection).to_string();
    assert_eq!(headings(&sealed), ["Predictions", "Drivers", "Weaknesses", "Ranking", "Diagnosis", "Audit", "Data"]);
    assert_eq!(
        plot_titles(&sealed),
        ["Residuals", "Importance", "Ranking", "Polynomial: MSE against degree", "Fitted curve", "Fold layout"]
    );
    let opened = Page::of_report(&test.evaluate(&selection).unwrap()).to_string();
    assert_eq!(headings(&opened), ["Test", "Drivers", "Weaknesses", "Ranking", "Diagnosis", "Audit", "Data"]);
}

#[test]
fn the_page_says_all_that_the_printouts_say() {
    let (selection, test) = cars_run();
    let report = test.evaluate(&selection).unwrap();
    let html = Page::of_report(&report).to_string();
    let printed = format!("{selection}\n{}\n{report}", selection.audit());
    for cell in printed.lines().flat_map(|line| line.split("  ")) {
        assert!(html.contains(cell.trim()), "{cell:?} is missing");
    }
}

#[test]
fn the_data_summary_has_each_features_gaps_range_and_mean() {
    let x = heldout::data::AllowMissing(column(&[1.0, f64::NAN, 2.0, 9.0, f64::NAN, 4.0]));
    let data = Dataset::regression(x, vec![1.0, 2.0, 3.0, 4.0, 5.0, 12.0]).unwrap();
    let selection = ModelSelector::new(MeanSquaredError).candidate(Constant).select(&data).unwrap();
    let html = Page::of_selection(&selection).to_string().replace(" class=\"number\"", "");
    assert!(html.contains("6 development rows with 1 feature. The target runs from 1 to 12, with a mean of 4.500."));
    assert!(html.contains("<td>x0</td><td>numbers</td><td>2</td><td>1</td><td>4.000</td><td>9</td>"));
}

#[test]
fn a_classifier_gets_its_curves_though_no_scores_were_kept() {
    let (penguins, summary) = Csv::open(data_file("penguins.csv")).unwrap().classification("species").unwrap();
    let selection = ModelSelector::new(Accuracy).candidate(Logistic::new(0.1)).select(&penguins).unwrap();
    let learning = Plot::learning_curve(&selection.learning_curve(3).unwrap());
    let html = Page::of_selection(&selection).with_source(&summary).with_plot(learning).to_string();
    let expected = "Confusion matrix, ROC curve, Precision-recall curve, Calibration curve, Importance, Ranking, Fold layout, Learning curve";
    assert_eq!(plot_titles(&html).join(", "), expected);
    assert!(html.contains("344 validation rows") && html.contains("refitted on 5 of 5 folds"));
    assert!(html.contains("Read 344 rows"));
}

#[test]
fn repeated_folds_count_each_validation_row_once() {
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(5).repeats(3));
    let html = Page::of_selection(&selector.candidate(Linear::new()).select(&noisy_line(100)).unwrap()).to_string();
    assert!(html.contains("The winner on 100 validation rows") && html.contains("Judging by validation on 100 rows"));
}

#[test]
fn a_model_without_scores_gets_the_reason_in_place_of_curves() {
    let first = FnModel::classification("First", |_| Ok(()), |(), rows| Ok(Predictions::new(vec![0; rows.len()])));
    let data = classes(&["a", "b"].map(str::to_owned), 40);
    let html = Page::of_selection(&ModelSelector::new(Accuracy).candidate(first).select(&data).unwrap()).to_string();
    assert_eq!(plot_titles(&html), ["Confusion matrix", "Importance", "Ranking", "Fold layout"]);
    assert!(html.contains("gives no scores"));
}

#[test]
fn names_stay_text_and_nothing_is_loaded() {
    let html = page_with_awkward_names().to_string();
    assert_eq!(plot_titles(&html).len(), 8);
    for markup in ["<script", "<img", "<link", "url(", "@import", "\0", "\u{1b}", "\u{202e}", "\u{ffff}"] {
        assert!(!html.contains(markup), "{markup:?}");
    }
    assert_eq!(html.matches("href=").count(), html.matches("href=\"#").count());
    assert!(html.contains(r"<td>a\u{0}\u{1b}\u{202e}\u{ffff}z</td>"));
    assert!(html.contains("&lt;img src=x&gt;&amp;amp;"));
}

#[test]
fn the_page_is_the_same_on_any_number_of_threads() {
    let page = || page_with_awkward_names().to_string();
    assert!(on_threads(1, page) == on_threads(3, page));
}

#[test]
fn saving_writes_the_markup_or_names_the_path() {
    let (folder, page) = (tempfile::tempdir().unwrap(), Page::of_selection(&cars_run().0));
    page.save(folder.path().join("page.html")).unwrap();
    assert!(std::fs::read_to_string(folder.path().join("page.html")).unwrap() == page.to_string());
    let error = page.save(folder.path().join("absent/page.html")).unwrap_err();
    assert!(matches!(error, heldout::Error::Plot(PlotError::Unwritable { .. })));
    assert!(error.to_string().contains("absent"), "{error}");
}
