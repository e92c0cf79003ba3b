//! Evaluates a tumour classifier on rows that it never saw: from the confusion matrix to the F-measure.
//!
//! Run it with `cargo run --release --example breast_cancer`.

use heldout::metric::*;
use heldout::prelude::*;

/// The positive class: the one that the classifier is there to find.
const MALIGNANT: &str = "malignant";

fn main() -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/breast_cancer.csv");
    let (coded, _) = Csv::open(file)?.classification("target")?;
    let diagnoses = coded.y().mapv(|code| if code == "0" { MALIGNANT } else { "benign" });
    let data = Dataset::classification(coded.x(), diagnoses)?;

    // A missed cancer is worse than a false alarm, so rank by F2, which leans towards recall.
    let f2 = FScore::of(MALIGNANT).beta(2.0);
    let (selection, test) = ModelSelector::new(&f2)
        .splitter(Holdout::fraction(0.3))
        .candidates(Logistic::penalties([1.0, 0.1, 0.01, 0.001]))
        .run(data)?;
    println!("{selection}\n");

    let report = test.evaluate(&selection)?;
    let outcomes = report.outcomes();
    let matrix = ConfusionMatrix::new(&outcomes)?;
    println!("{} on the test rows\n\n{matrix}\n", selection.best().name());
    println!("TP = {:>2}  cancers found", matrix.true_positives(MALIGNANT)?);
    println!("FN = {:>2}  cancers missed (type II errors)", matrix.false_negatives(MALIGNANT)?);
    println!("FP = {:>2}  false alarms (type I errors)", matrix.false_positives(MALIGNANT)?);
    println!("TN = {:>2}  benign tumours cleared\n", matrix.true_negatives(MALIGNANT)?);

    let rates: [(&dyn Metric<Classification>, &str); 10] = [
        (&Accuracy, "(TP + TN) / all"),
        (&Precision::of(MALIGNANT), "TP / (TP + FP)"),
        (&Recall::of(MALIGNANT), "TP / (TP + FN)"),
        (&Specificity::of(MALIGNANT), "TN / (TN + FP)"),
        (&NegativePredictiveValue::of(MALIGNANT), "TN / (TN + FN)"),
        (&FalsePositiveRate::of(MALIGNANT), "FP / (FP + TN)"),
        (&FalseNegativeRate::of(MALIGNANT), "FN / (FN + TP)"),
        (&FScore::of(MALIGNANT), "2 TP / (2 TP + FN + FP)"),
        (&f2, "5 TP / (5 TP + 4 FN + FP)"),
        (&RocAuc::of(MALIGNANT), "the chance that a cancer outscores a benign tumour"),
    ];
    for (metric, formula) in rates {
        println!("{:<40}{:.4}  {formula}", metric.name(), metric.score(&outcomes)?);
    }
    println!("\n{}", ClassReport::new(&outcomes)?);
    Ok(())
}
