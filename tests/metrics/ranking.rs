//! The bucketed ranking against a plain sort, on scores that are awkward to bucket.

use heldout::metric::*;

use crate::common::Draws;
use crate::metrics::catalogue::assert_close;

/// ROC AUC, average precision and the number of distinct scores.
fn by_sorting(flags: &[bool], scores: &[f64], weights: &[f64]) -> (f64, f64, usize) {
    let mut order: Vec<usize> = (0..flags.len()).collect();
    order.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
    let (mut hits, mut alarms, mut wins, mut precisions, mut distinct) = (0.0, 0.0, 0.0, 0.0, 0);
    for tie in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
        let weigh = |flag| tie.iter().filter(|&&row| flags[row] == flag).map(|&row| weights[row]).sum::<f64>();
        wins += weigh(false) * (hits + weigh(true) / 2.0);
        (hits, alarms, distinct) = (hits + weigh(true), alarms + weigh(false), distinct + 1);
        precisions += weigh(true) * hits / (hits + alarms);
    }
    (wins / (hits * alarms), precisions / hits, distinct)
}

#[test]
fn areas_equal_those_of_a_plain_sort() -> heldout::Result<()> {
    type Draw = fn(&mut Draws) -> f64;
    let kinds: [(&str, Draw); 7] = [
        ("margins", |draws| draws.normal()),
        ("few values", |draws| draws.below(7) as f64),
        ("constant", |_| 0.5),
        ("every magnitude", |draws| draws.normal() * (700.0 * (2.0 * draws.uniform() - 1.0)).exp()),
        ("neighbouring floats", |draws| f64::from_bits(1.0_f64.to_bits() + draws.below(5000) as u64)),
        ("a cluster with outliers", |draws| {
            if draws.below(20) == 0 { draws.normal() * 1e100 } else { 1.7e9 + draws.uniform() }
        }),
        ("extremes", |draws| [f64::NEG_INFINITY, f64::MIN, -0.0, 0.0, 5e-324, f64::MAX, f64::INFINITY][draws.below(7)]),
    ];
    let mut draws = Draws::new(5);
    for (kind, draw) in kinds {
        for (rows, share) in [(9, 0.5), (2000, 0.9), (70_000, 0.3)] {
            let scores: Vec<f64> = (0..rows).map(|_| draw(&mut draws)).collect();
            let flags: Vec<bool> =
                (0..rows).map(|row| if row < 2 { row == 0 } else { draws.uniform() < share }).collect();
            let weights: Vec<f64> = (0..rows).map(|_| (1 + draws.below(8)) as f64 / 8.0).collect();
            let truth = Truth::labels(flags.iter().copied());
            for (truth, weights) in [(truth.clone(), &vec![1.0; rows]), (truth.with_weights(&weights)?, &weights)] {
                let (outcomes, expected) = (truth.scores_of(true, &scores)?, by_sorting(&flags, &scores, weights));
                assert_close(RocAuc::of(true).score(&outcomes)?, expected.0, kind);
                assert_close(AveragePrecision::of(true).score(&outcomes)?, expected.1, kind);
                let curve = PrecisionRecallCurve::new(&outcomes, true)?;
                assert_eq!((curve.thresholds().len(), curve.recalls().last()), (expected.2, Some(&1.0)), "{kind}");
                assert!(curve.thresholds().is_sorted_by(|a, b| a > b), "{kind}");
            }
        }
    }
    Ok(())
}

#[test]
fn calibration_bins_weigh_their_rows() -> heldout::Result<()> {
    let truth = Truth::labels([0, 1, 0, 1, 1]).with_weights(&[3.0, 1.0, 0.0, 2.0, 2.0])?;
    let outcomes = truth.probabilities_of(1, &[0.125, 0.25, 0.5, 0.75, 1.0])?;
    for bins in [Bins::Uniform(2), Bins::Quantile(2)] {
        let curve = CalibrationCurve::new(&outcomes, 1, bins)?;
        assert_eq!(curve.mean_probabilities(), [0.15625, 0.875]);
        assert_eq!((curve.observed_shares(), curve.weights()), (&[0.25, 1.0][..], &[4.0, 4.0][..]));
    }
    Ok(())
}
