//! Large results stay small, and say what they leave out.

use heldout::data::Structure;
use heldout::metric::{ConfusionMatrix, PrecisionRecallCurve, RocCurve, Truth};
use heldout::plot::{Page, Plot};
use heldout::prelude::*;

use crate::common::{Draws, reference_file};
use crate::plot::drawing::Drawing;
use crate::plot::pages::plot_titles;
use crate::plot::scenes::{classes, noisy_line};

const MOST_PAGE_BYTES: usize = 600_000;
const MILLION: usize = 1_000_000;

fn small(page: &Page) -> String {
    let html = page.to_string();
    assert!(html.len() < MOST_PAGE_BYTES, "{} bytes", html.len());
    html
}

#[test]
fn hundreds_of_candidates_are_folded_away() {
    let penalties = (0..520).map(|step| 0.97_f64.powi(step));
    let selection =
        ModelSelector::new(MeanSquaredError).candidates(Ridge::penalties(penalties)).select(&noisy_line(60));
    let html = small(&Page::of_selection(&selection.unwrap()));
    for words in ["Showing the best 25 of 520 candidates", "The next 480", "and 20 more candidates"] {
        assert!(html.contains(words), "{words}");
    }
}

#[test]
fn hundreds_of_classes_show_the_worst() {
    let data = classes(&(0..200).map(|class| format!("class {class}")).collect::<Vec<_>>(), 2000);
    let html = small(&Page::of_selection(&ModelSelector::new(Accuracy).candidate(Knn::new(5)).select(&data).unwrap()));
    assert!(html.contains("Showing the 30 of 200 classes") && html.contains("the 30 commonest classes"));

    let outcomes = Truth::labels(100..200).predicted((100..200).map(|class| class.min(198))).unwrap();
    assert!(Drawing::of(&Plot::confusion_matrix(&ConfusionMatrix::new(&outcomes).unwrap())).says("198 199"));
}

#[test]
fn a_million_residuals_are_sampled_but_the_outlier_shows() {
    let mut draws = Draws::new(3);
    let predicted: Vec<f64> = (0..MILLION).map(|_| draws.uniform()).collect();
    let mut truth: Vec<f64> = predicted.iter().map(|value| value + draws.normal()).collect();
    truth[123_456] = predicted[123_456] + 50.0;
    let drawing = Drawing::of(&Plot::residuals(&Truth::values(&truth).predicted(&predicted).unwrap()));
    let dots: Vec<_> = drawing.all("circle").iter().skip(1).map(|dot| (dot.number("cx"), dot.number("cy"))).collect();
    assert!(dots.len() <= 1220 && drawing.says("a sample of 1,200 of 1,000,000 rows"));
    let top = dots.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(drawing.read_off(&[top])[0].1.round(), 50.0);
}

#[test]
fn curves_and_folds_of_a_million_rows_are_small() {
    let mut draws = Draws::new(4);
    let scores: Vec<f64> = (0..MILLION).map(|row| (row % 2) as f64 + draws.normal()).collect();
    let outcomes = Truth::labels((0..MILLION).map(|row| row % 2)).scores_of(1, &scores).unwrap();
    let rows = Structure::rows(MILLION);
    let plots = [
        Plot::roc_curves(&[RocCurve::new(&outcomes, 1).unwrap()]),
        Plot::precision_recall_curves(&[PrecisionRecallCurve::new(&outcomes, 1).unwrap()]),
        Plot::folds(&LeaveOneOut.folds(&rows).unwrap(), &rows).unwrap(),
    ];
    assert!(Drawing::of(&plots[2]).says("Showing 20 of 1,000,000 folds"));
    plots.iter().for_each(|plot| assert!(plot.to_string().len() < 20_000, "{plot:?}"));
}

#[test]
#[ignore = "needs the reference data"]
fn the_26_letters_fit_on_a_small_page() {
    let (letters, _) = Csv::open(reference_file("letter.csv")).unwrap().classification("lettr").unwrap();
    let (selection, test) = ModelSelector::new(Accuracy).candidates(Tree::depths([6, 12])).run(letters).unwrap();
    let html = small(&Page::of_report(&test.evaluate(&selection).unwrap()));
    assert!(plot_titles(&html).contains(&"Confusion matrix".to_owned()) && html.contains("The worst 6 of 26 curves"));
}
