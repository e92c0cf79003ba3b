//! Our side of `benches/peers/metrics.py`: called with `DIR [NAME...]`, it prints one line of JSON per metric.
//!
//! Each time runs from plain arrays to the result, so it includes the input checks and the coding of the labels.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use heldout::Result;
use heldout::metric::*;
use heldout::ndarray::{Array1, Array2};
use heldout::prelude::{Classification, Regression};
use ndarray_npy::read_npy;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((folder, names)) = arguments.split_first() else {
        eprintln!("usage: metrics DIR [NAME...]; `benches/peers/metrics.py` calls it");
        return Ok(());
    };
    let file = |name: &str| Path::new(folder).join(format!("{name}.npy"));
    let numbers = |name| read_npy::<_, Array1<f64>>(file(name));
    let labels = |name| read_npy::<_, Array1<i64>>(file(name));
    let (amount, estimate, weight, chance) =
        (numbers("amount")?, numbers("estimate")?, numbers("weight")?, numbers("chance")?);
    let (class, guess, flag, grade) = (labels("class")?, labels("guess")?, labels("flag")?, labels("grade")?);
    let chances: Array2<f64> = read_npy(file("chances"))?;

    let time = |name: &str, work: &dyn Fn() -> Result<f64>| -> Result<()> {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            let run = |_| Ok((Instant::now(), work()?)).map(|(start, value)| (start.elapsed().as_secs_f64(), value));
            let mut runs = (0..3).map(run).collect::<Result<Vec<_>>>()?;
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            println!("{}", serde_json::json!({ "name": name, "seconds": runs[1].0, "value": runs[1].1 }));
        }
        Ok(())
    };

    let of_values: [(&str, &dyn Metric<Regression>); 12] = [
        ("mse", &MeanSquaredError),
        ("rmse", &RootMeanSquaredError),
        ("mae", &MeanAbsoluteError),
        ("r2", &RSquared),
        ("explained_variance", &ExplainedVariance),
        ("median_error", &MedianAbsoluteError),
        ("max_error", &MaxAbsoluteError),
        ("mape", &MeanAbsolutePercentageError),
        ("msle", &MeanSquaredLogError),
        ("pinball", &PinballLoss::new(0.9)),
        ("poisson", &PoissonDeviance),
        ("gamma", &GammaDeviance),
    ];
    for (name, metric) in of_values {
        time(name, &|| metric.score(&Truth::values(&amount).predicted(&estimate)?))?;
    }

    let predicted = || Truth::labels(class.iter().copied()).predicted(guess.iter().copied());
    let of_classes: [(&str, &dyn Metric<Classification>); 9] = [
        ("accuracy", &Accuracy),
        ("misclassification", &MisclassificationRate),
        ("balanced_accuracy", &BalancedAccuracy),
        ("precision", &Precision::macro_average()),
        ("recall", &Recall::micro_average()),
        ("f1", &FScore::weighted_average()),
        ("jaccard", &Jaccard::macro_average()),
        ("matthews", &MatthewsCorrelation),
        ("kappa", &CohensKappa::Quadratic),
    ];
    for (name, metric) in of_classes {
        time(name, &|| metric.score(&predicted()?))?;
    }
    time("confusion", &|| Ok(ConfusionMatrix::new(&predicted()?)?.cells().diag().sum()))?;

    let flags = || Truth::labels(flag.iter().copied());
    let graded = || Truth::labels(grade.iter().copied()).probabilities(&chances);
    time("log_loss", &|| LogLoss.score(&graded()?))?;
    time("brier", &|| BrierScore.score(&flags().probabilities_of(1, &chance)?))?;
    time("top_2", &|| TopKAccuracy::new(2).score(&graded()?))?;
    time("auc", &|| RocAuc::of(1).score(&flags().scores_of(1, &chance)?))?;
    time("auc_weighted", &|| RocAuc::of(1).score(&flags().with_weights(&weight)?.scores_of(1, &chance)?))?;
    time("auc_one_vs_rest", &|| RocAuc::macro_average().score(&graded()?))?;
    time("average_precision", &|| AveragePrecision::of(1).score(&flags().scores_of(1, &chance)?))?;
    time("roc_curve", &|| Ok(RocCurve::new(&flags().scores_of(1, &chance)?, 1)?.thresholds().len() as f64))?;
    time("pr_curve", &|| Ok(PrecisionRecallCurve::new(&flags().scores_of(1, &chance)?, 1)?.thresholds().len() as f64))?;
    time("calibration", &|| {
        Ok(CalibrationCurve::new(&flags().probabilities_of(1, &chance)?, 1, Bins::Uniform(10))?.observed_shares()[0])
    })?;
    Ok(())
}
