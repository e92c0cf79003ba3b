//! Scores by segment, and out-of-fold results beside their rows.

mod false_alarms;
mod joining;

use approx::assert_relative_eq;
use heldout::Result;
use heldout::data::AllowMissing;
use heldout::diagnose::Segments;
use heldout::metric::{Recall, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::{Array2, Axis};
use heldout::prelude::*;

use crate::common::{Draws, column, data_file, on_threads};

/// A selection whose winner predicts 0, so that each target is its row's error.
fn of_errors(
    metric: impl Metric<Regression> + Send + Sync + 'static,
    data: &Dataset<Regression>,
) -> Selection<'static, Regression> {
    let description = Description::new("Zero").uses_weights().reads_raw_features();
    let zero = FnModel::regression(description, |_| Ok(()), |(), rows| Ok(Predictions::new(vec![0.0; rows.len()])));
    ModelSelector::new(metric).candidate(zero).select(data).unwrap()
}

fn listing(found: &Segments) -> Vec<String> {
    found.segments.iter().map(|one| format!("{one}: {}", one.rows)).collect()
}

#[test]
fn each_level_and_the_gaps_get_their_weighted_score() -> Result<()> {
    let x = Array2::from_shape_fn((120, 1), |(row, _)| [0.0, 2.0, f64::NAN][row % 3]);
    let errors = Vec::from_iter((0..120).map(|row| [1.0, 10.0, 2.0, -5.0, 30.0, 1e6][row % 6]));
    let weights = Vec::from_iter((0..120).map(|row| [3.0, 1.0, 1.0, 1.0, 1.0, 0.0][row % 6]));
    let data = Dataset::regression(AllowMissing(x), errors)?.with_names(["town"])?.with_weights(weights)?;
    let found =
        of_errors(MeanAbsoluteError, &data.with_categories("town", ["Ayr", "Ely", "Rye\x1b"])?).scores_by("town")?;
    assert_eq!(listing(&found), ["town = Ayr: 40", "town = Rye\\u{1b}: 40", "town is missing: 20"]);
    for (one, expected) in found.segments.iter().zip([2.0, 20.0, 2.0]) {
        assert_relative_eq!(one.score.clone()?, expected, max_relative = 1e-12);
        assert!(one.interval.clone()?.contains(&expected) && one.is_clearly_worse == (expected > 2.0));
    }
    assert_relative_eq!(found.segments[1].against_rest.clone()?.difference, 18.0, max_relative = 1e-12);
    let printed = found.to_string();
    assert!(printed.starts_with("The MAE of Zero is 7.143 on 100 validation rows.\n\nsegment "), "{printed}");
    assert!(printed.ends_with("It does worst where town = Rye\\u{1b}. That holds after allowing for 3 comparisons."));
    Ok(())
}

#[test]
fn numbers_are_cut_into_fifths_unless_they_are_few_or_mostly_one() -> Result<()> {
    let cut = |value: fn(usize) -> f64| {
        let data = Dataset::regression(column(&Vec::from_iter((0..100).map(value))), vec![1.0; 100]).unwrap();
        listing(&of_errors(MeanAbsoluteError, &data).scores_by("x0").unwrap()).join(", ").replace("x0 ", "")
    };
    assert_eq!(
        cut(|row| row as f64),
        "is 0 to 19: 20, is 20 to 39: 20, is 40 to 59: 20, is 60 to 79: 20, is 80 to 99: 20"
    );
    assert_eq!(cut(|row| (20_240_101 + row / 45) as f64), "= 20240101: 45, = 20240102: 45, = 20240103: 10");
    assert_eq!(cut(|row| row.min(15) as f64), "is 0 to 14: 15, = 15: 85");
    assert_eq!(cut(|row| row.max(84) as f64), "= 84: 85, is 85 to 99: 15");
    assert_eq!(cut(|_| -0.0), "= 0: 100");
    Ok(())
}

#[test]
fn rare_levels_share_a_segment_and_small_ones_are_not_tested() -> Result<()> {
    let x = column(&Vec::from_iter((0..250).map(|row| f64::from(row % 150))));
    let data =
        Dataset::regression(x, vec![1.0; 250])?.with_categories("x0", (0..150).map(|level| level.to_string()))?;
    let selection = of_errors(MeanAbsoluteError, &data);
    let found = selection.scores_by("x0")?;
    assert_eq!((listing(&found)[100].as_str(), found.compared), ("x0 is a rarer level: 50", 1));
    assert!(found.segments[0].against_rest.clone().unwrap_err().to_string().ends_with("at least 10, not 2"));
    assert_eq!(selection.scores_by("x1").unwrap_err().to_string(), "there is no column \"x1\"; the columns are \"x0\"");
    Ok(())
}

#[test]
fn a_search_finds_a_planted_segment_among_many() -> Result<()> {
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(1500, 30);
    let y = x.map_axis(Axis(1), |row| 5.0 * row[0] + draws.normal() * if row[17] > 0.84 { 1.6 } else { 1.0 });
    let selection = ModelSelector::new(RSquared).candidate(Linear::new()).select(&Dataset::regression(x, y)?)?;
    let found = selection.weakest_segments()?;
    assert_eq!((found.metric.as_str(), found.compared, found.segments.len()), ("RMSE", 150, 10));
    let worst = found.worst().unwrap();
    assert!(worst.column == "x17" && worst.interval.clone()?.contains(&1.6), "{found}");
    assert_eq!(found.segments.iter().filter(|one| one.is_clearly_worse).count(), 1);
    let test = worst.against_rest.clone()?;
    assert_relative_eq!(test.adjusted_p_value, 150.0 * test.p_value);
    Ok(())
}

#[test]
fn a_difference_that_is_sure_but_tiny_is_not_claimed() -> Result<()> {
    let x = column(&Vec::from_iter((0..200).map(|row| f64::from(row % 2))));
    let data = Dataset::regression(x.clone(), x.column(0).mapv(|x| 100.0 + x))?;
    let found = of_errors(MeanAbsoluteError, &data).weakest_segments()?;
    assert!(found.segments[0].against_rest.clone()?.is_significant() && found.worst().is_none());
    Ok(())
}

#[test]
fn refits_give_what_kept_predictions_do_and_count_each_row_once() -> Result<()> {
    let mut draws = Draws::new(2);
    let x = draws.normal_matrix(21_000, 2);
    let data = Dataset::classification(x.clone(), x.column(0).mapv(|x| x + draws.normal() > 0.0))?;
    let selector = ModelSelector::new(RocAuc::of(true))
        .cross_validator(KFold::new(2).repeats(2))
        .candidate(Tree::new().max_depth(3));
    let (refitted, kept) = (selector.select(&data)?, selector.keep_predictions().select(&data)?);
    assert!(refitted.best().out_of_fold().is_err());
    let found = refitted.scores_by("x1")?;
    assert_eq!(found.to_string(), kept.scores_by("x1")?.to_string());
    assert_eq!(found.segments.iter().map(|one| one.rows).sum::<usize>(), 21_000);
    Ok(())
}

#[test]
fn an_undefined_score_has_its_reason_and_threads_change_no_bit() -> Result<()> {
    let (data, _) =
        Csv::open(data_file("penguins.csv"))?.keep(["island", "body_mass_g", "sex"]).classification("species")?;
    let selection = ModelSelector::new(Recall::of("Chinstrap")).candidate(Tree::new()).select(&data)?;
    let found = selection.scores_by("island")?;
    assert!(found.segments[0].score.is_err() && found.segments[1].score.is_ok() && found.worst().is_none());
    assert!(found.to_string().contains("undefined"));

    let data = data.with_groups((0..344).map(|row| row % 40))?.with_times((0..344).map(|row| row * 7 % 30))?;
    let search = || {
        let selection = ModelSelector::new(LogLoss).candidate(Forest::new().trees(10)).select(&data).unwrap();
        format!("{:?}", selection.weakest_segments().unwrap())
    };
    assert_eq!(on_threads(1, search), on_threads(8, search));
    Ok(())
}
