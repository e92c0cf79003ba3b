use std::fmt::Debug;

use heldout::data::AllowMissing;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::select::parabola;

fn message<V: Debug>(result: heldout::Result<V>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn bad_data_is_refused_with_its_cause() {
    let (x, y) = (array![[1.0, 2.0], [3.0, 4.0]], array![1.0, 2.0]);
    let data = || Dataset::regression(&x, &y).unwrap();
    let messages = [
        message(Dataset::regression(Array2::<f64>::zeros((0, 2)), Vec::<f64>::new())),
        message(Dataset::regression(&x, vec![1.0])),
        message(Dataset::classification(&x, vec![true; 3])),
        message(Dataset::regression(array![[1.0, 2.0], [f64::NAN, 4.0]], &y)),
        message(Dataset::regression(AllowMissing(array![[f64::NAN, f64::NEG_INFINITY], [3.0, 4.0]]), &y)),
        message(Dataset::regression(&x, vec![1.0, f64::INFINITY])),
        message(data().with_weights(vec![1.0, -2.0])),
        message(data().with_weights(vec![0.0, 0.0])),
        message(data().with_groups(vec!["a"])),
        message(data().with_times(vec![1, 2, 3])),
        message(data().with_names(["a", "a"])),
        message(data().with_categories("x1", ["low", "high"])),
        message(data().with_categories("size", ["low"])),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let selector = || ModelSelector::new(MeanSquaredError).candidate(Linear::new());
    let fitted = selector().select(&parabola(10)).unwrap();
    let gappy = Dataset::regression(AllowMissing(array![[1.0], [2.0], [f64::NAN]]), vec![1.0; 3]).unwrap();
    let messages = [
        message(ModelSelector::new(MeanSquaredError).run(parabola(10))),
        message(selector().splitter(Holdout::fraction(1.0)).run(parabola(10))),
        message(selector().splitter(Holdout::fraction(f64::NAN)).run(parabola(10))),
        message(selector().cross_validator(KFold::new(1)).run(parabola(10))),
        message(selector().cross_validator(KFold::new(9)).run(parabola(10))),
        message(selector().run(parabola(1))),
        message(selector().cross_validator(LeaveOneOut).select(&gappy)),
        message(fitted.model().predict(&array![[1.0, 2.0]])),
        message(fitted.model().predict(&array![[1.0], [f64::NAN]])),
        message(fitted.best().validation_score_by(RSquared)),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn no_rows_get_no_predictions() -> heldout::Result<()> {
    let selection = ModelSelector::new(MeanSquaredError).candidate(Polynomial::new(2)).select(&parabola(10))?;
    assert_eq!(selection.model().predict(&Array2::zeros((0, 1)))?.len(), 0);
    Ok(())
}
