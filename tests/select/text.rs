//! Users' text in errors and names.

use heldout::Error;
use heldout::data::Structure;
use heldout::metric::{Outcome, RowMetric};
use heldout::prelude::*;

use crate::select::{by_id, parabola};

const GIVEN: &str = "é\u{1b}]0;\u{7}\r\n\u{9b}\u{202e}z";
const SHOWN: &str = r"é\u{1b}]0;\u{7}\r\n\u{9b}\u{202e}z";

#[track_caller]
fn assert_inert(error: Error, lines: usize) {
    for message in [error.to_string(), format!("{error:?}")] {
        assert!(message.contains(SHOWN) && message.lines().count() == lines, "{message:?}");
        assert!(!message.contains(['\u{1b}', '\u{7}', '\r', '\u{9b}', '\u{202e}']), "{message:?}");
    }
}

#[test]
fn errors_spell_out_control_characters_from_any_source() -> heldout::Result<()> {
    assert_inert(Error::custom(GIVEN), 1);
    assert_inert(Search::grid(Space::<u8>::list(GIVEN, []), |_| Constant).unwrap_err(), 1);
    assert_inert(Csv::open(GIVEN).and_then(|file| file.regression("y")).unwrap_err(), 1);
    let metric = || RowMetric::loss(GIVEN, |_: Outcome<Regression>| f64::NAN);
    assert_inert(cross_validate(Constant, &parabola(9), KFold::new(3), metric()).unwrap_err(), 1);

    let failing = ModelSelector::new(MeanSquaredError)
        .candidate(by_id(GIVEN, |_| Err(Error::custom(GIVEN))))
        .candidate(by_id("Panicking", |_| std::panic::resume_unwind(Box::new(GIVEN))));
    assert_inert(failing.select(&parabola(9)).unwrap_err(), 3);
    Ok(())
}

#[test]
fn names_show_control_characters_and_keep_them() -> heldout::Result<()> {
    let description = Description::new(GIVEN).with(GIVEN, GIVEN);
    assert_eq!(description.to_string(), format!("{SHOWN}({SHOWN}={SHOWN})"));
    assert_eq!(description.hyperparameter(GIVEN).unwrap().to_string(), SHOWN);
    assert_eq!(description.model(), GIVEN);

    let rows = Structure::rows(4).with_classes([GIVEN, GIVEN, "b", "b"])?;
    let summary = KFold::new(2).folds(&rows)?.named(GIVEN).summary(&rows)?.to_string();
    assert!(summary.contains(SHOWN) && !summary.contains('\u{1b}'), "{summary:?}");
    Ok(())
}
