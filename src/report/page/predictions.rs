//! The winner's predictions beside the truth.

use super::MOST_ROWS;
use super::html::Block;
use crate::data::{Classification, Rows, Task, count_codes};
use crate::diagnose::{Predicted, Refits};
use crate::error::Result;
use crate::metric::{
    Bins, CalibrationCurve, ClassReport, ConfusionMatrix, Outcomes, PrecisionRecallCurve, Predictions, RocCurve,
};
use crate::report::confusion::class_table;
use crate::report::number::counted;
use crate::report::plot::Plot;
use crate::report::test_report::outcomes_as;

const MOST_CURVES: usize = 30;
const CALIBRATION_BINS: Bins = Bins::Quantile(10);

pub(super) fn of_validation_rows<T: Task>(refits: &mut Refits<'_, '_, T>) -> Vec<Block> {
    match refits.with_all_outputs() {
        Ok(Predicted { rows, predictions, refitted }) => {
            let how =
                |[some, all]: [usize; 2]| format!(" For this it was refitted on {some} of {}.", counted(all, "fold"));
            let how = refitted.map(how).unwrap_or_default();
            let count = counted(rows.len(), "validation row");
            let source = format!("The winner on {count}, each predicted by a fit that did not see it.{how}");
            [Block::Paragraph(source)].into_iter().chain(blocks(&rows, &predictions)).collect()
        }
        Err(cause) => vec![Block::Paragraph(format!("The winner's predictions are not shown: {cause}."))],
    }
}

/// The plots and tables that suit the task.
pub(super) fn blocks<T: Task>(rows: &Rows<T>, predictions: &Predictions<T>) -> Vec<Block> {
    let residuals = outcomes_as(rows, predictions).map(|all| Block::Plots(vec![Plot::residuals(&all)]));
    residuals.into_iter().chain(outcomes_as(rows, predictions).iter().flat_map(class_blocks)).collect()
}

fn class_blocks(outcomes: &Outcomes<'_, Classification>) -> Vec<Block> {
    let (mut plots, mut notes) = (Vec::new(), Vec::new());
    match ConfusionMatrix::new(outcomes) {
        Ok(matrix) => plots.push(Plot::confusion_matrix(&matrix)),
        Err(cause) => notes.push(format!("There is no confusion matrix: {cause}.")),
    }
    let classes = curve_classes(outcomes);
    if outcomes.scores().is_none() {
        notes.push("The winner gives no scores, so it has no ROC, precision-recall or calibration curve.".to_owned());
    } else if classes.len() == MOST_CURVES && outcomes.classes().len() > MOST_CURVES {
        notes.push(format!("The curves are for the {MOST_CURVES} commonest classes."));
    }
    // A curve that is undefined for a class, as when every row has it, is left out.
    fn each<C>(classes: &[&str], curve: impl Fn(&str) -> Result<C>, draw: fn(&[C]) -> Plot) -> Option<Plot> {
        let curves: Vec<C> = classes.iter().filter_map(|class| curve(class).ok()).collect();
        (!curves.is_empty()).then(|| draw(&curves))
    }
    let calibration = |class: &str| CalibrationCurve::new(outcomes, class, CALIBRATION_BINS);
    plots.extend(each(&classes, |class| RocCurve::new(outcomes, class), Plot::roc_curves));
    plots.extend(each(&classes, |class| PrecisionRecallCurve::new(outcomes, class), Plot::precision_recall_curves));
    plots.extend(each(&classes, calibration, Plot::calibration_curves));

    let table = match ClassReport::new(outcomes) {
        Ok(report) if report.classes().len() <= MOST_ROWS => Block::Table(class_table(&report)),
        Ok(_) => Block::Paragraph(format!("There is no table of classes, since there are over {MOST_ROWS}.")),
        Err(cause) => Block::Paragraph(format!("There is no table of classes: {cause}.")),
    };
    vec![Block::Plots(plots), Block::List(notes), table]
}

/// The rarer of two classes, whose curves tell more, or else the commonest classes.
fn curve_classes<'a>(outcomes: &'a Outcomes<'_, Classification>) -> Vec<&'a str> {
    let (names, sizes) = (outcomes.classes(), count_codes(outcomes.truth(), outcomes.classes().len()));
    let mut codes: Vec<usize> = (0..names.len()).filter(|&code| sizes[code] > 0).collect();
    codes.sort_by_key(|&code| std::cmp::Reverse(sizes[code]));
    if let ([_, _], [_, rarer]) = (names, &codes[..]) {
        return vec![&names[*rarer]];
    }
    codes.truncate(MOST_CURVES);
    codes.sort_unstable();
    codes.into_iter().map(|code| names[code].as_str()).collect()
}
