use approx::{assert_abs_diff_eq, assert_relative_eq};
use heldout::Result;
use heldout::model::FittedLinear;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use super::{chances, message, teller};
use crate::common::{Draws, column};

/// A line with normal noise, whose deviation is `unit` where the second column is 0, and four times that where it is 1.
fn two_noises(rows: usize, unit: f64) -> Dataset<Regression> {
    let mut draws = Draws::new(1);
    let x = Array2::from_shape_fn((rows, 2), |(row, column)| [draws.normal(), (row % 2) as f64][column]);
    let y = Vec::from_iter(x.rows().into_iter().map(|row| unit * (row[0] + (1.0 + 3.0 * row[1]) * draws.normal())));
    Dataset::regression(x, y).unwrap()
}

fn line() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanAbsoluteError).candidate(Linear::new())
}

/// Nine in ten normal errors lie within 1.645 deviations.
#[test]
fn ranges_follow_the_noise_in_any_unit_and_the_test_counts_them() -> Result<()> {
    for unit in [1e-100, 1.0, 1e100] {
        let (selection, test) = line().run(two_noises(10_000, unit))?;
        let selection = selection.with_coverage(0.9)?;
        let ranges = selection.model().predict_ranges(&array![[0.0, 0.0], [0.0, 1.0]])?;
        let reaches = Vec::from_iter(ranges.iter().map(|range| (range.end() - range.start()) / (2.0 * unit)));
        assert_relative_eq!(reaches[..], [1.645, 4.0 * 1.645][..], max_relative = 0.12);
        assert!(selection.model().downcast_ref::<FittedLinear>().is_some());

        let report = test.evaluate(&selection)?;
        let ranges = selection.model().predict_ranges(report.rows().x())?;
        let held = ranges.iter().zip(report.rows().y()).filter(|(range, y)| range.contains(y)).count();
        let (coverage, width) =
            (report.coverage()?, ranges.iter().map(|range| range.end() - range.start()).sum::<f64>());
        assert_relative_eq!(coverage.found, held as f64 / 2000.0, max_relative = 1e-12);
        assert_relative_eq!(coverage.mean_size, width / 2000.0, max_relative = 1e-12);
        assert_abs_diff_eq!(coverage.found, 0.9, epsilon = 0.02);
        assert!(
            report.to_string().contains(&format!("Its 90% ranges hold {:.1}%", 100.0 * coverage.found)),
            "{report}"
        );
    }
    Ok(())
}

#[test]
fn an_exact_model_has_ranges_of_no_width() -> Result<()> {
    let data = Dataset::regression(Array2::<f64>::zeros((50, 1)), vec![3.0; 50])?;
    let selection = ModelSelector::new(MeanAbsoluteError).candidate(Constant).select(&data)?.with_coverage(0.9)?;
    assert_eq!(selection.model().predict_ranges(&column(&[0.0]))?, [3.0..=3.0]);
    Ok(())
}

#[test]
fn rows_of_no_weight_do_not_widen_a_range() -> Result<()> {
    let data = two_noises(4000, 1.0).with_weights(Vec::from_iter((0..4000).map(|row| f64::from(1 - row % 2))))?;
    let selector = ModelSelector::new(MeanAbsoluteError).candidate(Ridge::new(1e-6));
    let ranges = selector.select(&data)?.with_coverage(0.9)?.model().predict_ranges(&array![[0.0, 0.0]])?;
    assert_abs_diff_eq!(*ranges[0].end(), 1.645, epsilon = 0.15);
    Ok(())
}

/// One class alone misses min(p, 1 − p). Leaving that to rows within t of either end misses t², so t = √0.1 = 0.316.
#[test]
fn a_set_has_both_classes_where_the_model_is_unsure() -> Result<()> {
    let (selection, test) = ModelSelector::new(LogLoss).candidate(teller(|chance| chance)).run(chances(20_000, 1))?;
    let selection = selection.with_coverage(0.9)?;
    let sets = selection.model().predict_sets(&column(&[0.29, 0.34, 0.66, 0.71]))?;
    assert_eq!(sets, [vec![&false], vec![&false, &true], vec![&true, &false], vec![&true]]);

    let report = test.evaluate(&selection)?;
    let coverage = report.coverage()?;
    assert_abs_diff_eq!(coverage.mean_size, 2.0 - 2.0 * 0.316, epsilon = 0.03);
    assert_eq!(Vec::from_iter(coverage.by_class.iter().map(|(class, _)| &class[..])), ["false", "true"]);
    coverage.by_class.iter().for_each(|(_, share)| assert_abs_diff_eq!(*share, 0.9, epsilon = 0.02));
    assert!(report.to_string().contains("By class, they hold "), "{report}");
    Ok(())
}

#[test]
fn a_coverage_that_cannot_be_had_is_refused() -> Result<()> {
    let (selection, test) = line().cross_validator(KFold::new(3).repeats(5)).run(two_noises(50, 1.0))?;
    for coverage in [0.0, 1.0, 90.0, f64::NAN] {
        assert!(message(selection.with_coverage(coverage)).contains("between 0 and 1"));
    }
    let expected = "a coverage of 0.99 needs at least 99 validation rows of equal weight, and there are 40";
    assert_eq!(message(selection.with_coverage(0.99)), expected);
    assert!(message(selection.model().predict_ranges(&array![[0.0, 0.0]])).contains("with_coverage"));
    assert!(message(test.evaluate(&selection)?.coverage()).contains("with_coverage"));
    Ok(())
}

#[test]
fn classes_with_no_votes_join_a_set_from_the_commonest() -> Result<()> {
    // On noise, one neighbour is right 62% of the time. The two common classes hold 97%, so the other eight are not needed.
    let mut draws = Draws::new(1);
    let x = draws.normal_matrix(3000, 1);
    let mut class = || match draws.below(100) {
        0..76 => 0,
        76..97 => 1,
        _ => 2 + draws.below(8),
    };
    let data = Dataset::classification(x, Vec::from_iter((0..3000).map(|_| class())))?;
    let (selection, test) = ModelSelector::new(Accuracy).candidate(Knn::new(1)).run(data)?;
    let coverage = test.evaluate(&selection.with_coverage(0.9)?)?.coverage()?;
    assert!(coverage.found > 0.88 && coverage.mean_size < 2.5, "{coverage:?}");
    Ok(())
}
