use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use approx::assert_relative_eq;
use heldout::Result;
use heldout::data::CancelToken;
use heldout::model::{FittedLinear, FnModel};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use heldout::select::{Event, Progress};
use heldout::split::Bootstrap;

use crate::common::{Draws, data_file, on_threads};

/// Predicts one column as it is.
#[derive(Clone, Copy)]
struct Read(usize);

impl Model<Regression> for Read {
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Read").with("column", self.0).uses_weights()
    }

    fn fit(&self, _: &Rows<Regression>) -> Result<Self> {
        Ok(*self)
    }
}

impl Predictor<Regression> for Read {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
        Ok(inputs.raw_x().column(self.0).iter().copied().collect())
    }
}

fn readers(count: usize) -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidates(Vec::from_iter((0..count).map(Read))).blend()
}

/// The target is three quarters of the first column and a quarter of the second.
fn mixture(rows: usize) -> Dataset<Regression> {
    let x = Draws::new(1).normal_matrix(rows, 3);
    Dataset::regression(x.clone(), x.dot(&array![0.75, 0.25, 0.0])).unwrap()
}

fn members(selection: &Selection<Regression>) -> Vec<(f64, String)> {
    selection.best().description().members().map(|(weight, member)| (weight, member.to_string())).collect()
}

fn blend_row<'a>(
    selection: &'a Selection<'static, Regression>,
) -> Option<&'a heldout::select::Scored<'static, Regression>> {
    selection.ranking().iter().find(|row| row.description().model() == "Blend")
}

#[test]
fn a_blend_finds_a_planted_mixture_under_any_scheme() -> Result<()> {
    let plain = readers(3);
    let selectors = [
        plain.clone().cross_validator(LeaveOneOut),
        plain.clone().cross_validator(KFold::new(3).repeats(2)),
        plain.clone().cross_validator(Bootstrap::new(4)),
        plain.clone().cross_validator(Holdout::fraction(0.5)).keep_fitted(),
        plain.clone().sequential(),
        plain,
    ];
    for selector in selectors {
        let selection = selector.select(&mixture(400))?;
        assert_eq!(members(&selection), [(0.75, "Read(column=0)".into()), (0.25, "Read(column=1)".into())]);
        assert!(selection.best().validation_score() < 1e-30);
        assert_eq!(selection.model().predict(&array![[4.0, 8.0, 100.0]])?, array![5.0]);
    }
    Ok(())
}

#[test]
fn where_the_best_candidate_gains_nothing_there_is_no_blend() -> Result<()> {
    let x = Draws::new(1).normal_matrix(100, 3);
    let selection = readers(3).select(&Dataset::regression(x.clone(), x.column(1).to_owned())?)?;
    assert_eq!((selection.best().name(), selection.ranking().len()), ("Read(column=1)", 3));
    assert_eq!(readers(1).select(&mixture(100))?.ranking().len(), 1);
    Ok(())
}

/// If a row's prediction does not move with its own target, its target had no part in the weights.
#[test]
fn a_row_is_scored_by_weights_that_never_saw_its_target_its_group_or_its_future() -> Result<()> {
    let mut draws = Draws::new(3);
    let x = draws.normal_matrix(120, 3);
    let y = x.dot(&array![0.6, 0.4, 0.0]) + 0.1 * &draws.normal_matrix(120, 1).column(0);
    type Declare = fn(Dataset<Regression>) -> Result<Dataset<Regression>>;
    let cases: [(Declare, std::ops::Range<usize>); 3] = [
        (Ok, 100..101),
        (|data| data.with_groups((0..120).map(|row| row / 10)), 100..110),
        (|data| data.with_times(0..120), 100..120),
    ];
    for (declare, changed) in cases {
        let predicted = |push: f64| -> Result<Vec<(usize, f64)>> {
            let mut y = y.clone();
            changed.clone().for_each(|row| y[row] += push * (x[[row, 1]] - x[[row, 0]]));
            let selection = readers(3).select(&declare(Dataset::regression(x.clone(), y)?)?)?;
            let all = blend_row(&selection).expect("two columns help").out_of_fold()?;
            Ok(all.ids.into_iter().zip(all.predicted).collect())
        };
        let push = if changed.len() == 1 { -8.0 } else { -0.6 };
        let (before, after) = (predicted(0.0)?, predicted(push)?);
        let own = |all: &[(usize, f64)]| Vec::from_iter(all.iter().copied().filter(|(id, _)| changed.contains(id)));
        assert_eq!((own(&before).len(), own(&before)), (changed.len(), own(&after)));
        // No later rows exist to be moved by the last stretch of time.
        assert_eq!(before == after, changed.end == 120);
    }
    Ok(())
}

#[test]
fn on_noise_a_blend_scores_what_it_would_on_new_rows() -> Result<()> {
    let (mut found, mut truth, mut runs) = (0.0, 0.0, 0.0);
    for seed in 0..200 {
        let mut draws = Draws::new(seed);
        let data = Dataset::regression(draws.normal_matrix(40, 20), draws.normal_matrix(40, 1).column(0).to_owned())?;
        let selection = readers(20).select(&data)?;
        let blend = blend_row(&selection).expect("a mean of noise is less noisy");
        found += blend.validation_score();
        // The columns and the target are independent, with variance 1.
        truth += 1.0 + blend.description().members().map(|(weight, _)| weight * weight).sum::<f64>();
        runs += 1.0;
    }
    // Weights that were scored on their own rows would have about 0.7 of it.
    assert_relative_eq!(found / runs, truth / runs, max_relative = 0.05);
    Ok(())
}

#[test]
fn rows_of_no_weight_have_no_say_in_the_blend() -> Result<()> {
    let x = Draws::new(1).normal_matrix(400, 2);
    let y = Vec::from_iter((0..400).map(|row| x.row(row).dot(&[array![0.75, 0.25], array![0.0, 1.0]][row % 2])));
    let data = Dataset::regression(x, y)?.with_weights(Vec::from_iter((0..400).map(|row| f64::from(1 - row % 2))))?;
    assert_eq!(members(&readers(2).select(&data)?)[0], (0.75, "Read(column=0)".into()));
    Ok(())
}

#[test]
fn a_blend_of_classifiers_averages_their_probabilities_and_leaves_out_those_with_none() -> Result<()> {
    let fixed = |name: &str, second: f64| {
        let shares = move |rows| Array2::from_shape_fn((rows, 2), |(_, class)| [1.0 - second, second][class]);
        FnModel::classification(
            name,
            |_| Ok(()),
            move |(), rows| Ok(Predictions::from_probabilities(shares(rows.len()))),
        )
    };
    let data = Dataset::classification(Array2::<f64>::zeros((100, 1)), (0..100).map(|row| row % 2))?;
    let selection =
        ModelSelector::new(LogLoss).candidates(vec![fixed("Low", 0.1), fixed("High", 0.9)]).blend().select(&data)?;
    assert_relative_eq!(selection.best().validation_score(), 2_f64.ln(), max_relative = 1e-12);
    assert_eq!(selection.model().predict_probabilities(&array![[0.0]])?, array![[0.5, 0.5]]);

    let bare =
        |name: &str| FnModel::classification(name, |_| Ok(()), |(), rows| Ok(Predictions::new(vec![0; rows.len()])));
    let selection = ModelSelector::new(Accuracy).candidates(vec![bare("One"), bare("Other")]).blend().select(&data)?;
    assert_eq!(selection.ranking().len(), 2);
    Ok(())
}

#[test]
fn a_blend_takes_no_fit_but_one_of_each_member_and_keeps_them_on_their_thread() -> Result<()> {
    let (fits, thread) = (Rc::new(AtomicUsize::new(0)), std::thread::current().id());
    let reader = |column: usize| {
        let fits = fits.clone();
        let fit = move |_: &Rows<Regression>| {
            assert_eq!(std::thread::current().id(), thread);
            Ok(fits.fetch_add(1, Ordering::Relaxed))
        };
        FnModel::regression(format!("Column {column}"), fit, move |_, rows| Read(column).predict(rows))
    };
    let selector = ModelSelector::new(MeanSquaredError).local_candidates(Vec::from_iter((0..3).map(reader)));
    assert_eq!(selector.blend().select(&mixture(200))?.best().name(), "Blend(members=2)");
    assert_eq!(fits.load(Ordering::Relaxed), 3 * 5 + 2);
    Ok(())
}

#[test]
fn if_a_member_fails_when_refitted_the_best_other_candidate_wins() -> Result<()> {
    let fit = |rows: &Rows<Regression>| if rows.len() < 200 { Ok(()) } else { Err(heldout::Error::custom("too many")) };
    let fragile = FnModel::regression("Fragile", fit, |(), rows| Read(1).predict(rows));
    let selection = readers(1).candidate(fragile).select(&mixture(200))?;
    assert_eq!((selection.best().name(), selection.failures()[0].name()), ("Read(column=0)", "Blend(members=2)"));
    Ok(())
}

#[test]
fn a_cancelled_run_makes_no_blend() -> Result<()> {
    let token = CancelToken::new();
    let stop = |event: &Event, _: &Progress| {
        if let Event::Finished = event {
            token.cancel();
        }
    };
    let selector = ModelSelector::new(MeanSquaredError).candidates(vec![Read(0), Read(1)]).blend();
    assert_eq!(
        selector.cancel_token(token.clone()).observer(stop).select(&mixture(100))?.best().name(),
        "Read(column=0)"
    );
    Ok(())
}

fn houses() -> Result<(Selection<'static, Regression>, TestSet<Regression>)> {
    let (data, _) = Csv::open(data_file("windsor_houses.csv"))?.regression("price")?;
    let selector = ModelSelector::new(RootMeanSquaredError).report(RSquared).candidate(Linear::new());
    selector.candidate(Forest::new().trees(30)).blend().run(data)
}

#[test]
fn a_blend_predicts_the_weighted_mean_of_its_members_on_any_number_of_threads() -> Result<()> {
    let [(selection, _), (again, _)] = [on_threads(1, houses)?, on_threads(8, houses)?];
    let all = Csv::open(data_file("windsor_houses.csv"))?;
    let mut expected = heldout::ndarray::Array1::zeros(546);
    for (weight, member) in selection.best().description().members() {
        let alone = selection.choose_by(|ranking| ranking.iter().find(|row| row.description() == member))?;
        expected.scaled_add(weight, &alone.model().predict_csv(&all)?);
    }
    let found = selection.model().predict_csv(&all)?;
    assert_relative_eq!(found.to_vec()[..], expected.to_vec()[..], max_relative = 1e-9);
    assert_eq!(found, again.model().predict_csv(&all)?);
    let totals = selection.model().contributions(&selection.model().schema().encode_csv(&all)?)?;
    assert_relative_eq!(
        Vec::from_iter(totals.iter().map(|one| one.total()))[..],
        expected.to_vec()[..],
        max_relative = 1e-6
    );
    assert_eq!(selection.best().validation_score(), again.best().validation_score());
    Ok(())
}

#[test]
fn a_blend_is_reported_tested_and_refitted_as_any_winner_is() -> Result<()> {
    let (selection, test) = houses()?;
    let text = selection.to_string();
    for (weight, member) in selection.best().description().members() {
        assert!(text.contains(&format!("{:.0}% {member}\n", 100.0 * weight)), "{text}");
    }
    let alone = selection.ranking()[1].validation_score();
    assert!(
        text.contains(&format!("Its best member, at rank 2, scores {alone:.0} alone, and predicts a row in")),
        "{text}"
    );
    assert!(selection.best().training_score().is_none() && !text.contains("undefined"));
    assert!(selection.best().validation_score_by(RSquared)? > 0.6);
    assert!(selection.interval()?.contains(&selection.corrected_score()?));
    // One member's coefficients would pass for the whole model's.
    assert!(selection.model().downcast_ref::<FittedLinear>().is_none());
    assert_eq!(selection.model().transformed_columns(), selection.model().schema().columns());
    assert_eq!(selection.learning_curve(2)?.points.len(), 2);

    let report = test.evaluate(&selection)?;
    assert!(report.score() < 0.8 * report.baseline_score()?);
    assert_eq!(report.refit_on_all_rows()?.description(), selection.best().description());
    #[cfg(feature = "serde")]
    {
        let json: serde_json::Value = serde_json::from_str(&report.to_json()).unwrap();
        assert_eq!(json["chosen"]["members"].as_array().unwrap().len(), 2);
    }
    #[cfg(feature = "plot")]
    assert!(heldout::plot::Page::of_report(&report).to_string().contains("% Forest(trees=30)"));
    Ok(())
}
