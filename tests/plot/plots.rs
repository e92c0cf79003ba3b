//! Plots show the right values, as read off their axes.

use heldout::data::Structure;
use heldout::metric::{Bins, CalibrationCurve, ConfusionMatrix, PrecisionRecallCurve, RocCurve, Truth};
use heldout::plot::{Page, Plot};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::{column, data_file, seeded};
use crate::plot::drawing::{BLUE, Drawing, VERMILION, assert_near};
use crate::plot::pages::plot_titles;
use crate::plot::scenes::{cars, classes, noisy_line};

fn curve_of<F>(family: F) -> Drawing
where
    F: Family<Regression, Fitted: Send + Sync> + Send + Sync + 'static,
{
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidates(family);
    Drawing::of(&Plot::validation_curve(&selector.select(&cars()).unwrap().validation_curves()[0]))
}

#[test]
fn the_validation_curve_passes_through_the_published_errors() {
    let drawing = curve_of(Polynomial::degrees(1..=3));
    assert_near(&drawing.read_off(&drawing.line(VERMILION)), &[(1.0, 24.2315), (2.0, 19.2482), (3.0, 19.3350)], 0.01);
    assert!(drawing.says("chosen, at 19.25") && drawing.says("degree (more flexible →)"));
    assert_eq!(drawing.all("rect")[0].get("fill"), "#FFFFFF");
}

#[test]
fn penalties_fall_to_the_right_on_a_log_axis_that_has_room_for_zero() {
    let drawing = curve_of(Ridge::penalties([0.0, 0.01, 0.1, 1.0]));
    let [one, tenth, hundredth, zero] = ["1", "0.1", "0.01", "0"].map(|tick| drawing.label(tick, "middle").number("x"));
    assert!(one < tenth && tenth < hundredth && hundredth < zero);
    assert!(((tenth - one) - (hundredth - tenth)).abs() <= 1.0);
    let drawn: Vec<f64> = drawing.line(VERMILION).iter().map(|point| point.0).collect();
    assert_eq!(drawn, [zero, hundredth, tenth, one]);
}

#[test]
fn a_grid_is_drawn_along_the_setting_that_most_candidates_state() {
    let grid = (1..=5).map(|leaf| Tree::depths(1..=3).min_leaf_size(leaf));
    let selector = grid.fold(ModelSelector::new(MeanSquaredError), ModelSelector::candidates).candidate(Tree::new());
    let drawing = Drawing::of(&Plot::validation_curve(&selector.select(&cars()).unwrap().validation_curves()[0]));
    assert_eq!(drawing.line(VERMILION).len(), 3);
    assert!(drawing.says("faint dots are the rest") && drawing.says("Not drawn, having no max_depth: Tree at"));
}

#[test]
fn an_infinite_score_is_a_triangle_with_a_note() {
    let data = classes(&["a", "b"].map(str::to_owned), 200);
    let selection = ModelSelector::new(LogLoss).candidates(Tree::depths([1, 30])).select(&data).unwrap();
    assert_eq!(selection.ranking()[1].validation_score(), f64::INFINITY);
    for plot in [Plot::ranking(&selection), Plot::validation_curve(&selection.validation_curves()[0])] {
        let drawing = Drawing::of(&plot);
        assert!(!drawing.all("polygon").is_empty() && drawing.says("infinite"), "{plot:?}");
    }
}

#[test]
fn the_learning_curve_has_a_point_for_each_size() {
    let selection = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).select(&noisy_line(100)).unwrap();
    let curve = selection.learning_curve(4).unwrap();
    let drawing = Drawing::of(&Plot::learning_curve(&curve));
    let drawn: Vec<_> = drawing.read_off(&drawing.line(BLUE)).iter().map(|&(rows, y)| (rows.round(), y)).collect();
    let training = curve.points.iter().map(|point| point.training.unwrap());
    assert_near(&drawn, &[20.0, 40.0, 60.0, 80.0].into_iter().zip(training).collect::<Vec<_>>(), 0.001);
}

#[test]
fn the_ranking_lists_the_best_first_with_a_bar_around_its_score() {
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).candidate(Linear::new());
    let drawing = Drawing::of(&Plot::ranking(&selector.select(&noisy_line(200)).unwrap()));
    let [linear, constant] = ["Linear", "Constant"].map(|name| drawing.label(name, "end").number("y"));
    let dot = drawing.all("circle").into_iter().rfind(|dot| dot.get("fill") == VERMILION).unwrap();
    let bar = drawing.line(VERMILION);
    assert!(linear < constant && dot.number("cy") == linear);
    assert!(bar[0].0 < dot.number("cx") && dot.number("cx") < bar[1].0);
}

#[test]
fn folds_are_drawn_in_order_of_time() {
    let days = Structure::rows(6).with_times([4, 1, 6, 2, 5, 3]).unwrap();
    let folds = TimeWindows::expanding(2).folds(&days).unwrap();
    let drawing = Drawing::of(&Plot::folds(&folds, &days).unwrap());
    let boxes = drawing.all("rect").into_iter().filter(|rect| rect.get("fill") == VERMILION).skip(1);
    let sides = boxes.flat_map(|rect| {
        let middle = rect.number("y") + rect.number("height") / 2.0;
        [(rect.number("x"), middle), (rect.number("x") + rect.number("width"), middle)]
    });
    let expected = [(2.0, 0.0), (4.0, 0.0), (4.0, 1.0), (6.0, 1.0)];
    assert_near(&drawing.read_off(&sides.collect::<Vec<_>>()), &expected, 0.01);
    assert!(Plot::folds(&folds, &Structure::rows(3)).is_err());
}

#[test]
fn the_fitted_curve_is_the_published_line() {
    let csv = Csv::open(data_file("windsor_houses.csv")).unwrap().keep(["lotsize"]);
    let selector = ModelSelector::new(MeanSquaredError).candidate(Linear::new());
    let selection = selector.select(&csv.regression("price").unwrap().0).unwrap();
    let drawing = Drawing::of(&Plot::fitted_curve(&selection, "lotsize").unwrap());
    let drawn = drawing.read_off(&drawing.line(VERMILION));
    let line: Vec<_> = drawn.iter().map(|&(x, _)| (x, 34136.19 + 6.598_768 * x)).collect();
    // A pixel is about 600 dollars.
    assert_near(&drawn, &line, 150.0);
}

#[test]
fn a_fitted_curve_averages_other_features_and_refuses_categories() {
    let csv = Csv::open(data_file("windsor_houses.csv")).unwrap().keep(["lotsize", "driveway"]);
    let selector = ModelSelector::new(MeanSquaredError).candidate(Linear::new());
    let selection = selector.select(&csv.regression("price").unwrap().0).unwrap();
    assert!(Drawing::of(&Plot::fitted_curve(&selection, "lotsize").unwrap()).says("a mean over the other features"));
    let refusal = |column| Plot::fitted_curve(&selection, column).unwrap_err().to_string();
    assert_eq!(refusal("driveway"), "cannot draw a curve along \"driveway\", which holds no numbers");
    assert!(refusal("size").contains("\"size\""));
}

#[test]
fn a_residual_is_the_truth_less_the_prediction() {
    let drawing = Drawing::of(&Plot::residuals(&Truth::values(&[1.0, 5.0]).predicted(&[2.0, 3.0]).unwrap()));
    let dots: Vec<_> = drawing.all("circle").iter().skip(1).map(|dot| (dot.number("cx"), dot.number("cy"))).collect();
    assert_near(&drawing.read_off(&dots), &[(2.0, -1.0), (3.0, 2.0)], 0.01);
}

#[test]
fn a_count_stands_in_the_row_of_its_truth_and_the_column_of_its_prediction() {
    let outcomes = Truth::labels(["cat", "cat", "cat", "dog"]).predicted(["dog"; 4]).unwrap();
    let drawing = Drawing::of(&Plot::confusion_matrix(&ConfusionMatrix::new(&outcomes).unwrap()));
    assert_eq!(drawing.label("3", "middle").number("y"), drawing.label("cat", "end").number("y"));
    assert_eq!(drawing.label("3", "middle").number("x"), drawing.label("dog", "middle").number("x"));
}

#[test]
fn class_curves_pass_through_their_points() {
    let outcomes = Truth::labels([0, 1, 0, 1, 1]).probabilities_of(1, &[0.2, 0.5, 0.5, 0.5, 0.9]).unwrap();
    let check = |plot: Plot, expected: &[(f64, f64)], legend: &str| {
        let drawing = Drawing::of(&plot);
        assert_near(&drawing.read_off(&drawing.line(BLUE)), expected, 0.001);
        assert!(drawing.says(legend), "{legend}");
    };
    let (third, roc) = (1.0 / 3.0, Plot::roc_curves(&[RocCurve::new(&outcomes, 1).unwrap()]));
    check(roc, &[(0.0, 0.0), (0.0, third), (0.5, 1.0), (1.0, 1.0)], "area 0.833");
    let steps = Plot::precision_recall_curves(&[PrecisionRecallCurve::new(&outcomes, 1).unwrap()]);
    check(steps, &[(0.0, 1.0), (third, 1.0), (third, 0.75), (1.0, 0.75), (1.0, 0.6)], "area 0.833");
    let bins = Plot::calibration_curves(&[CalibrationCurve::new(&outcomes, 1, Bins::Uniform(2)).unwrap()]);
    check(bins, &[(0.425, 0.5), (0.9, 1.0)], "gap 0.080");
}

#[test]
fn a_long_name_loses_its_middle() {
    let name = format!("start{}end", "x".repeat(100_000));
    let outcomes = Truth::labels([&*name, "b"]).predicted(["b", "b"]).unwrap();
    let plot = Plot::confusion_matrix(&ConfusionMatrix::new(&outcomes).unwrap());
    let drawing = Drawing::of(&plot);
    assert!(drawing.says("startx") && drawing.says("x…x") && drawing.says("xend") && plot.to_string().len() < 10_000);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_text_gives_well_formed_svg(text in prop::collection::vec(any::<char>(), 0..200).prop_map(String::from_iter)) {
        let plot = Plot::roc_curves(&[]).with_title(&text).with_x_label(&text).with_y_label(&text).with_note(&text);
        let known = ["svg", "title", "rect", "text", "polyline"];
        prop_assert!(Drawing::of(&plot).0.iter().all(|element| known.contains(&&*element.tag)));
    }

    #[test]
    fn values_of_any_size_give_a_whole_page(
        scale in prop::sample::select(vec![0.0, 1e-320, 1e-200, 1.0, 1e150, 1e307]),
        offset in prop::sample::select(vec![0.0, -1.0, 1.7e9]),
        values in prop::collection::vec(-9.0..9.0_f64, 5..40),
    ) {
        let values: Vec<f64> = values.iter().map(|value| offset + scale * value).collect();
        let data = Dataset::regression(column(&values), values.clone()).unwrap();
        if let Ok(selection) = ModelSelector::new(MeanAbsoluteError).candidates(Tree::depths(1..=2)).select(&data) {
            let html = Page::of_selection(&selection).to_string();
            prop_assert_eq!(plot_titles(&html).first().cloned(), Some("Residuals".to_owned()));
            prop_assert!(!html.contains("NaN"));
        }
        let residuals = Drawing::of(&Plot::residuals(&Truth::values(&values).predicted(&values).unwrap()));
        prop_assert_eq!(residuals.all("circle").len() + residuals.all("polygon").len(), values.len() + 1);
    }
}
