//! The sentences that open a page.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heldout::metric::{Constrained, FScore, Precision, Recall, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::plot::Page;
use heldout::prelude::*;

use crate::common::layouts::{Layout, Simulated};
use crate::common::{Draws, data_file};
use crate::plot::scenes::noisy_line;

fn header(page: Page) -> String {
    page.to_string().split_once("<header>").unwrap().1.split_once("<nav>").unwrap().0.to_owned()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase:?} is not in {text}"));
}

#[test]
fn a_page_opens_with_the_score_the_lead_the_planted_causes_and_the_planted_weakness() {
    let mut draws = Draws::new(1);
    let line = |row: usize| {
        let (size, age, (town, noise)) =
            (draws.normal(), draws.normal(), [("York", 3.0), ("Hull", 1.0), ("Bath", 1.0)][row % 3]);
        format!("{size},{age},{town},{}\n", 6.0 * size - 3.0 * age + noise * draws.normal())
    };
    let text = format!("size,age,town,price\n{}", String::from_iter((0..1000).map(line)));
    let (data, _) = Csv::from_reader(text.as_bytes()).unwrap().regression("price").unwrap();
    let (selection, test) = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).run(data).unwrap();
    let report = test.evaluate(&selection).unwrap();
    let cut = format!(
        "cuts that by {:.0}%, which is more than chance",
        100.0 * (1.0 - report.score() / report.baseline_score().unwrap())
    );
    let score = format!("its root mean squared error (RMSE) is {:.3}", report.score());
    let text = header(Page::of_report(&report));
    assert_says(&text, &["predicts “price” from 3 columns", "On 200 test rows", &score, &cut]);
    assert_says(&text, &["relies most on “size” and “age”.", "worst where town = York"]);
    assert!(!text.contains("caution"), "{text}");
    assert_says(&header(Page::of_selection(&selection)), &["validation on 800 rows", "not been scored on a test set"]);
}

#[test]
fn noise_gets_no_claims_in_any_layout() {
    for layout in Layout::ALL {
        let draws = Simulated::new(layout, 400, 3, 1);
        let selector = ModelSelector::new(MeanAbsoluteError).candidate(Linear::new());
        let (selection, test) = selector.run(draws.regression(|row| draws.noise[row])).unwrap();
        let text = header(Page::of_report(&test.evaluate(&selection).unwrap()));
        assert!(["more than chance", "relies most", "does worst"].iter().all(|claim| !text.contains(claim)), "{text}");
    }
}

#[test]
fn a_score_of_probabilities_comes_with_the_share_that_is_right_and_a_blend_with_its_members() {
    let (penguins, _) = Csv::open(data_file("penguins.csv"))
        .unwrap()
        .keep(["bill_length_mm", "body_mass_g"])
        .classification("species")
        .unwrap();
    let selector = ModelSelector::new(LogLoss).candidate(Logistic::new(0.001)).candidate(Knn::new(9)).blend();
    let (selection, test) = selector.run(penguins).unwrap();
    let selection = selection.choose_by(|all| all.iter().find(|row| row.description().members().count() == 2)).unwrap();
    let report = test.evaluate(&selection).unwrap();
    let right = format!("the right class for {:.0}%", 100.0 * report.score_by(Accuracy).unwrap());
    let html = Page::of_report(&report).to_string();
    assert_says(&html, &["“species” (Adelie, Chinstrap or Gentoo)", "a blend of 2 models", &right]);
    let members =
        html.split_once("<li>Chosen: ").unwrap().1.split_once("</ul>").unwrap().0.split_once("<ul>").unwrap().1;
    assert!(members.matches("<li>").count() == 2 && members.contains("% Logistic"), "{members}");
}

#[test]
fn a_bounded_metric_is_told_by_its_objective() {
    let draws = Simulated::new(Layout::Rows, 400, 2, 1);
    let selector = ModelSelector::new(Constrained::new(Recall::of(true), Precision::of(true), 0.6));
    let data = draws.classification(|row| 3.0 * draws.x[[row, 0]] > draws.noise[row]);
    let (selection, test) = selector.candidate(Logistic::new(0.01)).run(data).unwrap();
    assert_says(
        &header(Page::of_report(&test.evaluate(&selection).unwrap())),
        &["its recall of true is", "bound has no size"],
    );
}

#[test]
fn a_threshold_is_told_by_its_own_metric_wherever_that_is_listed() {
    let draws = Simulated::new(Layout::Rows, 400, 2, 1);
    let data = draws.classification(|row| draws.x[[row, 0]] > draws.noise[row]);
    let selector = ModelSelector::new(LogLoss).report(FScore::of(true)).report(RocAuc::of(true));
    let (selection, test) = selector.candidate(Logistic::new(0.01)).run(data).unwrap();
    let selection = selection.with_threshold(true, FScore::of(true)).unwrap();
    assert_says(&selection.to_string(), &["With its threshold, the validation F1 of true is"]);
    let report = test.evaluate(&selection).unwrap();
    let text = header(Page::of_report(&report));
    assert_says(
        &text,
        &[&format!("With its threshold, its F1 of true is {:.4}", report.score_by(FScore::of(true)).unwrap())],
    );
    assert!(!text.contains("AUC"), "{text}");
}

#[test]
fn a_leak_is_a_caution_at_the_top() {
    let x = Draws::new(1).normal_matrix(100, 2);
    let data = Dataset::regression(x.clone(), &x.column(0) + &x.column(1)).unwrap();
    let selection = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(&data).unwrap();
    assert_says(&header(Page::of_selection(&selection)), &["<p class=\"caution\">The data shows signs of a leak"]);
}

#[test]
fn own_text_becomes_paragraphs_and_stays_text() {
    let selection = ModelSelector::new(MeanSquaredError).candidate(Constant).select(&noisy_line(30)).unwrap();
    let page =
        Page::of_selection(&selection).with_text("One\r\n<b>two</b>\n \n\nThree").with_text("").with_text("Four");
    assert!(header(page).ends_with("<p>One &lt;b&gt;two&lt;/b&gt;</p>\n<p>Three</p>\n<p>Four</p>\n"));
}

#[test]
fn a_large_table_takes_few_refits_and_a_wide_one_is_not_shuffled() {
    let fits = AtomicUsize::new(0);
    let zero = || {
        FnModel::regression(
            "Zero",
            |_| Ok(fits.fetch_add(1, Relaxed)),
            |_, rows| Ok(Predictions::new(vec![0.0; rows.len()])),
        )
    };
    let long = noisy_line(80_000).with_groups((0..80_000).map(|row| row / 10)).unwrap();
    let (selection, test) = ModelSelector::new(MeanAbsoluteError).candidate(zero()).run(long).unwrap();
    let (report, before) = (test.evaluate(&selection).unwrap(), fits.load(Relaxed));
    drop(Page::of_report(&report));
    assert_eq!(fits.load(Relaxed) - before, 1);

    let levels = Array2::from_shape_fn((8000, 1), |(row, _)| (row % 40) as f64);
    let coarse = Dataset::regression(levels.clone(), &levels.column(0) + &noisy_line(8000).y()).unwrap();
    let html = Page::of_selection(&ModelSelector::new(MeanAbsoluteError).candidate(zero()).select(&coarse).unwrap());
    assert_says(&html.to_string(), &["Not checked: undeclared groups"]);

    let wide = Dataset::regression(Array2::<f64>::zeros((20, 1001)), Vec::from_iter((0..20).map(f64::from))).unwrap();
    let selection = ModelSelector::new(MeanAbsoluteError).candidate(zero()).select(&wide).unwrap();
    assert_says(&header(Page::of_selection(&selection)), &["at most 1,000 columns"]);
}
