//! A winner as a model again, and a closure's state.

use heldout::metric::FScore;
use heldout::model::{ClassWeighted, FittedLinear, FnModel, LogTarget};
use heldout::prelude::*;

use crate::common::layouts::{Layout, Simulated};
use crate::common::{column, data_file, on_threads};

fn penguins() -> Csv {
    Csv::open(data_file("penguins.csv")).unwrap()
}

#[test]
fn a_winner_scores_and_predicts_in_another_selection_as_it_did_in_its_own() {
    let (data, _) = penguins().skip_unlabelled().regression("body_mass_g").unwrap();
    let by_error = || ModelSelector::new(RootMeanSquaredError);
    let search = Search::bayesian(Space::log("penalty", 1e-3..=10.0), 12, 0, Ridge::new).unwrap();
    let firsts = [
        by_error().candidates(search),
        by_error().candidates(Boosting::new().over_rounds([5, 20])),
        by_error().candidates(Pipeline::new().step(Scale::standard()).then(Knn::neighbors(1..=9))),
        by_error().candidate(by_error().candidates(Tree::depths(1..=3))),
    ];
    for first in firsts {
        let first = first.select(&data).unwrap();
        let second = on_threads(8, || by_error().candidate(first.winner()).candidate(Constant).select(&data).unwrap());
        assert_eq!(second.best().name(), first.best().name());
        approx::assert_relative_eq!(
            second.best().validation_score(),
            first.best().validation_score(),
            max_relative = 1e-9
        );
        let [before, after] = [&first, &second].map(|selection| selection.model().predict(data.x()).unwrap());
        assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-6));
    }
}

#[test]
fn a_blend_keeps_its_members_and_weights() {
    let (data, _) = Csv::open(data_file("windsor_houses.csv")).unwrap().regression("price").unwrap();
    let selector = ModelSelector::new(RootMeanSquaredError);
    let first = selector.clone().candidate(Linear::new()).candidate(Forest::new()).blend().select(&data).unwrap();
    let second = selector.candidate(first.winner()).select(&data).unwrap();
    assert_eq!((first.best().name(), second.best().description()), ("Blend(members=2)", first.best().description()));
    let [before, after] = [&first, &second].map(|selection| selection.model().predict(data.x()).unwrap());
    assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn a_winner_learns_from_the_new_rows_alone_and_can_be_wrapped() {
    let x = Vec::from_iter((0..20).map(f64::from));
    let of = |target: fn(&f64) -> f64| Dataset::regression(column(&x), Vec::from_iter(x.iter().map(target))).unwrap();
    let selector = ModelSelector::new(MeanSquaredError);
    let winner =
        selector.clone().candidate(Constant).candidate(Linear::new()).select(&of(|x| 2.0 * x)).unwrap().winner();
    let wrapped = selector.candidate(LogTarget::new(winner)).select(&of(|x| (0.25 * x).exp())).unwrap();
    let slope = wrapped.model().downcast_ref::<FittedLinear>().unwrap().coefficients()[0];
    approx::assert_relative_eq!(slope, 0.25, max_relative = 1e-9);
}

#[test]
fn ranges_are_learned_anew_on_the_new_rows() {
    for layout in Layout::ALL {
        let with_noise = |size: f64| {
            let table = Simulated::new(layout, 1600, 1, 4);
            table.regression(|row| table.x[[row, 0]] + size * table.noise[row])
        };
        let selector = ModelSelector::new(MeanSquaredError);
        let first =
            selector.clone().candidate(Linear::new()).select(&with_noise(1.0)).unwrap().with_coverage(0.9).unwrap();
        let second = selector.candidate(first.winner()).select(&with_noise(10.0)).unwrap();
        assert_eq!(second.best().name(), "Linear(with=coverage)");
        // 90% of normal noise lies within 1.645 standard deviations.
        let range = second.model().predict_ranges(&column(&[0.0])).unwrap().remove(0);
        assert!((24.0..45.0).contains(&(range.end() - range.start())), "{layout:?}: {range:?}");
    }
}

#[test]
fn a_threshold_follows_its_label_to_data_where_that_has_another_code() {
    let labelled = |other: &'static str| {
        let table = Simulated::new(Layout::Rows, 1000, 1, 5);
        let label = |row: usize| if table.x[[row, 0]] + table.noise[row] > 2.0 { "rare" } else { other };
        Dataset::classification(table.x.clone(), (0..1000).map(label)).unwrap()
    };
    let (selector, new) = (ModelSelector::new(LogLoss), labelled("usual"));
    let finish = |data| {
        let selection = selector.clone().candidate(Logistic::new(1e-3)).select(data).unwrap();
        selection.calibrated().unwrap().with_threshold("rare", FScore::of("rare")).unwrap()
    };
    let old = labelled("common");
    let again = selector.clone().candidate(finish(&old).winner()).select(&new).unwrap();
    assert_eq!(again.model().predict(new.x()).unwrap(), finish(&new).model().predict(new.x()).unwrap());
}

#[test]
fn an_exposed_closure_gives_its_state_back() {
    let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0, 5.0]), vec![3.0, 6.0, 9.0, 12.0, 15.0]).unwrap();
    let rate = FnModel::regression(
        "Rate",
        |rows| Ok(rows.y().iter().sum::<f64>() / rows.x()?.sum()),
        |rate, inputs| Ok(inputs.x()?.iter().map(|x| rate * x).collect()),
    );
    let selection = ModelSelector::new(MeanSquaredError).candidate(rate.exposed()).select(&data).unwrap();
    assert_eq!(selection.model().downcast_ref::<f64>(), Some(&3.0));
}

#[test]
fn ranges_inside_a_wrapper_are_not_offered_in_the_wrong_units() {
    let (data, _) = Csv::open(data_file("windsor_houses.csv")).unwrap().keep(["lotsize"]).regression("price").unwrap();
    let selector = ModelSelector::new(MeanSquaredError);
    let first = selector.clone().candidate(Linear::new()).select(&data).unwrap().with_coverage(0.9).unwrap();
    let second = selector.candidate(LogTarget::new(first.winner()).median()).select(&data).unwrap();
    assert!(second.model().predict_ranges(data.x()).unwrap_err().to_string().contains("call `with_coverage`"));
    // The prices' standard deviation is about 27,000.
    let range = second.with_coverage(0.9).unwrap().model().predict_ranges(&column(&[5000.0])).unwrap().remove(0);
    assert!((30_000.0..120_000.0).contains(&(range.end() - range.start())), "{range:?}");
}

#[test]
fn calibration_keeps_the_threshold_of_an_earlier_winner() {
    let table = Simulated::new(Layout::Rows, 1000, 1, 5);
    let data = table.classification(|row| table.x[[row, 0]] + table.noise[row] > 2.0);
    let selector = ModelSelector::new(LogLoss);
    let first = selector.clone().candidate(ClassWeighted::balanced(Logistic::new(1e-3))).select(&data).unwrap();
    let second =
        selector.candidate(first.with_threshold(true, FScore::of(true)).unwrap().winner()).select(&data).unwrap();
    let calibrated = second.calibrated().unwrap();
    assert!(calibrated.best().name().contains("calibrated=true"));
    assert_eq!(calibrated.model().predict(data.x()).unwrap(), second.model().predict(data.x()).unwrap());
}

#[test]
fn a_finished_winner_refits_though_auto_kept_it_from_one_validation_set() {
    let line = |rows: usize| {
        let table = Simulated::new(Layout::Rows, rows, 1, 6);
        table.regression(|row| table.x[[row, 0]] + table.noise[row])
    };
    let selector = ModelSelector::new(MeanSquaredError).auto_with_effort(0.01).keep_fitted();
    let winner = selector.select(&line(100_001)).unwrap().with_coverage(0.9).unwrap().winner();
    let second = ModelSelector::new(MeanSquaredError).candidate(winner).select(&line(500)).unwrap();
    let range = second.model().predict_ranges(&column(&[0.0])).unwrap().remove(0);
    assert!((2.4..4.5).contains(&(range.end() - range.start())), "{range:?}");
}

#[test]
fn a_winner_remembers_the_rows_that_chose_it_and_its_luck() {
    let noise = |seed| {
        let table = Simulated::new(Layout::Rows, 200, 3, seed);
        table.classification(|row| table.noise[row] > 0.0)
    };
    let selector = ModelSelector::new(Accuracy);
    let (first, test) = selector.clone().candidates(Knn::neighbors(1..=60)).run(noise(1)).unwrap();
    assert!(first.corrected_score().unwrap() < first.best().validation_score() - 0.02);
    let again = selector.candidate(Pipeline::new().step(Impute::median()).then(first.winner()));

    let second = again.select(first.development()).unwrap();
    approx::assert_relative_eq!(second.corrected_score().unwrap(), first.corrected_score().unwrap(), epsilon = 1e-12);
    test.evaluate(&second).unwrap();

    let (other_cut, test) = again.clone().splitter(Holdout::fraction(0.2).seed(9)).run(noise(1)).unwrap();
    assert!(test.evaluate(&other_cut).unwrap_err().to_string().starts_with("the winner was first chosen on "));

    let (new_rows, test) = again.run(noise(2)).unwrap();
    assert_eq!(new_rows.corrected_score().unwrap(), new_rows.best().validation_score());
    test.evaluate(&new_rows).unwrap();
}

#[test]
fn a_refit_on_newer_rows_is_what_choosing_the_winner_there_would_have_given() {
    let read = |columns: [&str; 3]| penguins().keep(columns).classification("species").unwrap().0;
    let (old, new) = (read(["island", "year", "body_mass_g"]), read(["sex", "bill_depth_mm", "body_mass_g"]));
    let finish = |selection: Selection<'static, Classification, String>| {
        selection.with_threshold("Chinstrap", FScore::of("Chinstrap")).unwrap().with_coverage(0.9).unwrap()
    };
    let selector = ModelSelector::new(LogLoss).report(Accuracy).candidate(Logistic::new(0.01));
    let refitted = finish(selector.clone().candidate(Constant).select(&old).unwrap()).refit_on(&new).unwrap();
    let direct = finish(selector.select(&new).unwrap());
    assert_eq!(refitted.best().name(), direct.best().name());
    assert_eq!(
        refitted.best().validation_score_by(Accuracy).unwrap(),
        direct.best().validation_score_by(Accuracy).unwrap()
    );
    assert_eq!(refitted.model().predict_sets(new.x()).unwrap(), direct.model().predict_sets(new.x()).unwrap());
}
