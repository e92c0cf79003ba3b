use heldout::Result;
use heldout::metric::*;
use heldout::prelude::Classification;

fn pets() -> Result<Outcomes<'static, Classification>> {
    Truth::labels(["cat", "cat", "cat", "dog", "emu"]).predicted(["cat", "cat", "dog", "dog", "cat"])
}

#[test]
fn a_confusion_matrix_labels_both_axes() -> Result<()> {
    let matrix = ConfusionMatrix::new(&pets()?)?;
    insta::assert_snapshot!(matrix, @r"
    truth \ predicted  cat  dog  emu
    cat                  2    1    0
    dog                  0    1    0
    emu                  1    0    0
    ");
    insta::assert_snapshot!(matrix.normalised(Share::OfPredicted), @r"
    Shares of each predicted class
    truth \ predicted     cat     dog     emu
    cat                0.6667  0.5000  0.0000
    dog                0.0000  0.5000  0.0000
    emu                0.3333  0.0000  0.0000
    ");
    Ok(())
}

#[test]
fn a_class_report_says_where_a_rate_is_undefined() -> Result<()> {
    insta::assert_snapshot!(ClassReport::new(&pets()?)?, @r"
    class             precision  recall  specificity      F1  support
    cat                  0.6667  0.6667       0.5000  0.6667        3
    dog                  0.5000  1.0000       0.7500  0.6667        1
    emu               undefined  0.0000       1.0000  0.0000        1
    macro average     undefined  0.5556       0.7500  0.4444        5
    micro average        0.6000  0.6000       0.8000  0.6000        5
    weighted average  undefined  0.6000       0.6500  0.5333        5
    ");
    Ok(())
}

#[test]
fn a_matrix_too_wide_to_read_shows_its_largest_mistakes() -> Result<()> {
    let outcomes = Truth::labels((0..100).chain([3, 7, 7])).predicted((0..100).chain([4, 9, 9]))?;
    insta::assert_snapshot!(ConfusionMatrix::new(&outcomes)?, @r"
    100 classes; the largest 2 of 2 kinds of mistake
    truth  predicted  amount
    7      9               2
    3      4               1
    ");
    Ok(())
}

#[test]
fn a_label_cannot_steer_the_terminal() -> Result<()> {
    let outcomes = Truth::labels(["\u{1b}[2J"]).predicted(["a"])?;
    let shown = format!("{}{}", ConfusionMatrix::new(&outcomes)?, ClassReport::new(&outcomes)?);
    assert!(shown.contains("\\u{1b}[2J") && !shown.contains('\u{1b}'));
    Ok(())
}

#[test]
fn a_normalised_matrix_still_answers_from_the_counts() -> heldout::Result<()> {
    let outcomes = Truth::labels([0, 0, 0, 0, 1]).predicted([0, 0, 0, 1, 1])?;
    let recalls = ConfusionMatrix::new(&outcomes)?.normalised(Share::OfTruth);
    assert_eq!(recalls.normalised(Share::OfPredicted).cells(), heldout::ndarray::array![[1.0, 0.5], [0.0, 0.5]]);
    assert_eq!(recalls.true_positives(0)?, 3.0);
    Ok(())
}
