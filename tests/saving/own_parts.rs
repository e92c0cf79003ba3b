use std::any::Any;

use heldout::Result;
use heldout::model::{Step, Transform};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::common::column;
use crate::saving::zoo::*;

/// Doubles what a built-in model predicts, and shows that model as its own.
struct Doubled<M>(M);

impl<M: Model<Regression>> Model<Regression> for Doubled<M> {
    type Fitted = Doubled<M::Fitted>;

    fn describe(&self) -> Description {
        Description::new("Doubled")
    }

    fn fit(&self, rows: &Rows<Regression>) -> Result<Self::Fitted> {
        self.0.fit(rows).map(Doubled)
    }
}

impl<P: Predictor<Regression>> Predictor<Regression> for Doubled<P> {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
        Ok(self.0.predict(inputs)?.values().iter().map(|value| 2.0 * value).collect())
    }

    fn as_any(&self) -> Option<&dyn Any> {
        self.0.as_any()
    }

    fn inner(&self) -> Option<&dyn Predictor<Regression>> {
        Some(&self.0)
    }
}

struct Log;

impl Step<Regression> for Log {
    type Fitted = Log;

    fn describe(&self) -> Description {
        Description::new("Log")
    }

    fn fit(&self, _: &Rows<Regression>) -> Result<Log> {
        Ok(Log)
    }
}

impl Transform for Log {
    fn transform(&self, inputs: &Inputs) -> Result<Array2<f64>> {
        Ok(inputs.raw_x().ln())
    }
}

#[test]
fn an_own_model_is_refused_by_name_even_if_it_wraps_a_built_in_one() {
    let expected = "cannot save \"Doubled\", since its model is not built in; implement `Predictor::saved` for it, or call `saved_as` on closures or an adapter";
    let plain = by_error().candidate(Doubled(Linear::new()));
    assert_eq!(message(winner(plain.clone(), &masses()).to_bytes()), expected);
    assert_eq!(message(winner(by_error().candidate(plain), &masses()).to_bytes()), expected);
}

#[test]
fn an_own_step_is_refused_by_name() {
    let model = winner(by_error().candidate(Pipeline::new().step(Log).then(Linear::new())), &masses());
    assert!(message(model.to_bytes()).starts_with("cannot save the step \"Log\", since it is not built in"));
}

#[test]
fn labels_that_would_be_written_alike_are_refused() {
    let labels = [None, Some(None::<u8>)].repeat(3);
    let data = Dataset::classification(column(&[0.0; 6]), labels).unwrap();
    assert_eq!(
        message(winner(by_accuracy().candidate(Constant), &data).to_bytes()),
        "cannot save the label \"Some(None)\": it is written as null, and so is another"
    );
}
