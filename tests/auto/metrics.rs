//! The portfolio follows the metric.

use heldout::Result;
use heldout::metric::{
    BalancedAccuracy, BrierScore, Constrained, CostMatrix, HuberLoss, MaxAbsoluteError, MeanAbsolutePercentageError,
    MeanSquaredLogError, PinballLoss, PoissonDeviance, Precision, Recall, RocAuc,
};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::Draws;

/// A positive target whose noise is skewed, and grows with it.
fn skewed(rows: usize, seed: u64) -> Dataset<Regression> {
    let mut draws = Draws::new(seed);
    let x = draws.normal_matrix(rows, 1);
    Dataset::regression(x.clone(), x.column(0).mapv(|x| (x + 0.7 * draws.normal()).exp())).unwrap()
}

/// Class 1 has about one row in ten. With three classes, so has class 2.
fn uneven(rows: usize, classes: u8) -> Dataset<Classification, u8> {
    let mut draws = Draws::new(5);
    let labels =
        Vec::from_iter((0..rows).map(|row| Some((row % 10) as u8).filter(|&class| class < classes).unwrap_or(0)));
    let x = Array2::from_shape_fn((rows, 2), |(row, column)| {
        draws.normal() + 1.5 * f64::from(labels[row] == column as u8 + 1)
    });
    Dataset::classification(x, labels).unwrap()
}

fn names<T: heldout::data::Task, L>(selection: &Selection<T, L>) -> String {
    selection.ranking().iter().map(|row| format!("{}\n", row.name())).collect()
}

#[test]
fn boosting_minimises_what_the_metric_rewards() -> Result<()> {
    let cases: [(&(dyn Metric<Regression> + Send + Sync), &str); 10] = [
        (&heldout::metric::ExplainedVariance, "Boosting(rate"),
        (&RootMeanSquaredError, "Boosting(rate"),
        (&RSquared, "Boosting(rate"),
        (&HuberLoss::new(1.0), "Boosting(rate"),
        (&MaxAbsoluteError, "Boosting(rate"),
        (&MeanAbsoluteError, "Boosting(objective=absolute"),
        (&MeanAbsolutePercentageError, "Boosting(objective=absolute"),
        (&PinballLoss::new(0.95), "quantile=0.95"),
        (&PoissonDeviance, "Boosting(objective=poisson"),
        (&MeanSquaredLogError, "Boosting(objective=poisson"),
    ];
    for (metric, expected) in cases {
        let selection = ModelSelector::new(metric).auto_with_effort(0.2).select(&skewed(80, 1))?;
        assert!(
            names(&selection).to_lowercase().contains(&expected.to_lowercase()),
            "{}: {}",
            metric.name(),
            names(&selection)
        );
        assert!(selection.failures().is_empty(), "{:?}", selection.failures());
    }
    Ok(())
}

#[test]
fn a_high_quantile_lies_above_that_share_of_new_targets() -> Result<()> {
    let selection = ModelSelector::new(PinballLoss::new(0.9)).auto_with_effort(0.3).select(&skewed(600, 1))?;
    let new = skewed(4000, 2);
    let predicted = selection.model().predict(new.rows().raw_x())?;
    let below = predicted.iter().zip(new.y()).filter(|(predicted, y)| y < *predicted).count();
    assert!((3400..3760).contains(&below), "{below}");
    Ok(())
}

#[test]
fn thresholds_join_only_where_mistakes_differ_in_cost() -> Result<()> {
    let costs = CostMatrix::new([0, 1], array![[0.0, 1.0], [9.0, 0.0]])?;
    let bounded = Constrained::new(Recall::of(1), Precision::of(1), 0.2);
    let cases: [(&(dyn Metric<Classification> + Send + Sync), bool); 7] = [
        (&Accuracy, false),
        (&LogLoss, false),
        (&BrierScore, false),
        (&RocAuc::of(1), false),
        (&BalancedAccuracy, true),
        (&costs, true),
        (&bounded, true),
    ];
    for (metric, has_thresholds) in cases {
        let selection = ModelSelector::new(metric).auto_with_effort(0.2).select(&uneven(400, 2))?;
        assert_eq!(names(&selection).contains("threshold="), has_thresholds, "{}", metric.name());
    }
    Ok(())
}

/// With two classes 1.5 deviations apart, the best balanced accuracy is Φ(0.75) = 0.77. The likeliest class gives 0.64.
#[test]
fn rare_classes_are_found_where_the_metric_counts_them_alike() -> Result<()> {
    let selector = ModelSelector::new(BalancedAccuracy).auto_with_effort(0.3);
    assert!(selector.select(&uneven(1000, 2))?.corrected_score()? > 0.72);
    let selection = selector.select(&uneven(1000, 3))?;
    assert!(selection.corrected_score()? > 0.62, "{selection}");
    Ok(())
}
