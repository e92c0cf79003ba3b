//! Every step at once, with each layout of rows and each scheme.

use heldout::Result;
use heldout::metric::FScore;
use heldout::model::ClassWeighted;
use heldout::prelude::*;

use crate::common::layouts::{Layout, Simulated};
use crate::common::{data_file, on_threads};

fn weighted() -> ModelSelector<'static, Classification> {
    ModelSelector::new(LogLoss).candidates(ClassWeighted::balanced(Logistic::penalties([1.0, 0.3])))
}

fn all_steps<L>(
    selection: &Selection<'static, Classification, L>,
    class: impl heldout::data::Label,
) -> Result<Selection<'static, Classification, L>> {
    selection.calibrated()?.with_threshold(class.clone(), FScore::of(class))?.with_coverage(0.9)
}

#[test]
fn every_layout_of_rows_gets_steps_that_hold_on_its_test_set() -> Result<()> {
    for layout in Layout::ALL {
        let table = Simulated::new(layout, 4900, 2, 1);
        let y = &table.x.column(0) + &table.noise;
        let values = table.regression(|row| y[row]);
        let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Linear::new()).run(values)?;
        let ranges = test.evaluate(&selection.with_coverage(0.9)?)?.coverage()?;

        let (selection, test) = weighted().run(table.classification(|row| y[row] > 1.0))?;
        let finished = all_steps(&selection, true)?;
        assert!(finished.corrected_score()? < 0.85 * selection.corrected_score()?, "{layout:?}");
        let sets = test.evaluate(&finished)?.coverage()?;
        assert!(
            [&ranges, &sets].iter().all(|one| (0.82..0.97).contains(&one.found)),
            "{layout:?}: {ranges:?} {sets:?}"
        );
    }
    Ok(())
}

#[test]
fn the_order_of_the_calls_the_threads_and_the_scheme_do_not_matter() -> Result<()> {
    let penguins = Csv::open(data_file("penguins.csv"))?.keep(["island", "body_mass_g", "sex"]);
    let (data, _) = penguins.classification("species")?;
    let single = weighted().cross_validator(Holdout::fraction(0.5)).keep_fitted();
    for selector in [weighted(), weighted().cross_validator(LeaveOneOut), weighted().racing(Racing::new()), single] {
        let selection = selector.select(&data)?;
        let first = on_threads(1, || all_steps(&selection, "Chinstrap"))?;
        let backwards =
            || selection.with_coverage(0.9)?.with_threshold("Chinstrap", FScore::of("Chinstrap"))?.calibrated();
        let second = on_threads(8, backwards)?;
        assert_eq!(first.best().description(), second.best().description());
        assert!(first.best().name().contains("calibrated=true, positive=Chinstrap, threshold="), "{first}");
        assert_eq!(first.model().predict_sets(data.x())?, second.model().predict_sets(data.x())?);
        assert_eq!(first.best().validation_score(), second.best().validation_score());
    }
    Ok(())
}

#[test]
fn another_choice_gets_the_same_steps_and_every_question_has_an_answer() -> Result<()> {
    let (data, _) = Csv::open(data_file("penguins.csv"))?.keep(["island", "body_mass_g"]).classification("species")?;
    let (selection, test) = weighted().candidate(Knn::new(3)).candidate(Forest::new().trees(10)).blend().run(data)?;
    let finished = all_steps(&selection, "Chinstrap")?;
    assert!(finished.best().description().members().eq(selection.best().description().members()));
    assert_eq!((finished.verdicts()?, finished.importances()?.len()), (selection.verdicts()?, 2));
    assert_eq!(
        finished.compare(finished.best(), &finished.ranking()[2])?,
        selection.compare(selection.best(), &selection.ranking()[2])?
    );
    assert_eq!(finished.weakest_segments()?.model, finished.best().name());
    assert_eq!(finished.best().out_of_fold()?.ids.len(), finished.development().len());

    let other = finished.choose_by(|ranking| ranking.iter().find(|row| row.name() == "Knn(k=3)"))?;
    assert!(
        other.best().name().starts_with("Knn(k=3, calibrated=true") && other.corrected_score()?.is_finite(),
        "{other}"
    );
    let report = test.evaluate(&finished)?;
    assert!(report.verdict().is_ok() && report.to_string().contains("F1"), "{report}");
    #[cfg(feature = "serde")]
    assert!(report.to_json().contains("\"by_class\"") && report.to_csv().contains("F1"));
    #[cfg(feature = "plot")]
    {
        let page = heldout::plot::Page::of_report(&report).to_string();
        assert!(page.contains("Its 90% sets hold") && page.contains("With its threshold, its"));
        assert!(!page.contains("names the right class"));
    }
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn ranges_and_sets_are_saved_and_take_new_gaps_and_levels() -> Result<()> {
    use heldout::model::FittedModel;

    let penguins = Csv::open(data_file("penguins.csv"))?.keep(["island", "flipper_length_mm"]).skip_unlabelled();
    let new = Csv::from_reader("island,flipper_length_mm\nDream,190\nAnvers,\n".as_bytes())?;
    let selector = ModelSelector::new(MeanSquaredError).candidate(Linear::new());
    let selection = selector.select(&penguins.regression("body_mass_g")?.0)?.with_coverage(0.8)?;
    let loaded = FittedModel::<Regression>::from_bytes(&selection.model().to_bytes()?)?;
    let x = loaded.schema().encode_csv(&new)?;
    assert_eq!(loaded.predict_ranges(&x)?, selection.model().predict_ranges(&x)?);
    assert_eq!(loaded.contributions(&x)?, selection.model().contributions(&x)?);

    let selection = all_steps(&weighted().select(&penguins.classification("species")?.0)?, "Chinstrap")?;
    let loaded = FittedModel::<Classification, String>::from_bytes(&selection.model().to_bytes()?)?;
    assert_eq!(loaded.predict_sets(&x)?, selection.model().predict_sets(&x)?);
    assert_eq!(loaded.predict_probabilities(&x)?, selection.model().predict_probabilities(&x)?);
    assert!(loaded.contributions(&x).unwrap_err().to_string().contains("before `calibrated`"));
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn ranges_are_saved_after_a_refit_that_meets_a_new_level() -> Result<()> {
    // The last rows are the test set, and only they have the third shop.
    let shop = |day: usize| if day >= 190 { "c" } else { ["a", "b"][day % 2] };
    let line = |day: usize| {
        format!("2024-{:02}-{:02},{},{}\n", 1 + day / 28, 1 + day % 28, shop(day), day % 2 * 9 + day * 7 % 5)
    };
    let csv = Csv::from_reader(format!("day,shop,sales\n{}", String::from_iter((0..200).map(line))).as_bytes())?;
    let (data, _) = csv.clone().time("day", heldout::data::TimeUnit::Days).regression("sales")?;
    let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Ridge::new(0.01)).run(data)?;
    let model = test.evaluate(&selection.with_coverage(0.8)?)?.refit_on_all_rows()?;
    let loaded = heldout::model::FittedModel::<Regression>::from_bytes(&model.to_bytes()?)?;
    let x = loaded.schema().encode_csv(&csv)?;
    assert_eq!(loaded.predict_ranges(&x)?, model.predict_ranges(&x)?);
    Ok(())
}
