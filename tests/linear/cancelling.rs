//! A cancelled fit stops with that as its cause, by every route.

use std::sync::{Arc, Mutex};

use heldout::data::CancelToken;
use heldout::error::ModelError;
use heldout::model::{FittedLinear, GradientDescent};
use heldout::prelude::*;

use crate::common::Draws;

/// Raises the run's token, and then fits a linear model, whose outcome it records.
struct Interrupted<M>(M, CancelToken, Arc<Mutex<Vec<Option<heldout::Error>>>>);

impl<M: Model<Regression, Fitted = FittedLinear>> Model<Regression> for Interrupted<M> {
    type Fitted = FittedLinear;

    fn describe(&self) -> Description {
        Description::new("Interrupted")
    }

    fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<FittedLinear> {
        self.1.cancel();
        let fitted = self.0.fit(rows);
        self.2.lock().unwrap().push(fitted.as_ref().err().cloned());
        fitted
    }
}

#[track_caller]
fn assert_stops(model: impl Model<Regression, Fitted = FittedLinear> + Clone + Send + Sync + 'static) {
    for (rows, columns) in [(600, 5), (20, 40)] {
        let x = Draws::new(1).normal_matrix(rows, columns);
        let (data, token, causes) =
            (Dataset::regression(&x, x.column(0).exp()).unwrap(), CancelToken::new(), Arc::default());
        let candidate = Interrupted(model.clone(), token.clone(), Arc::clone(&causes));
        assert!(ModelSelector::new(MeanSquaredError).candidate(candidate).cancel_token(token).select(&data).is_err());
        let causes = causes.lock().unwrap();
        let is_cancelled = |cause: &Option<_>| matches!(cause, Some(heldout::Error::Model(ModelError::Cancelled)));
        assert!(!causes.is_empty() && causes.iter().all(is_cancelled), "{causes:?}");
    }
}

#[test]
fn every_solver_stops_on_tall_and_on_wide_data() {
    assert_stops(Linear::new());
    assert_stops(Polynomial::new(2));
    assert_stops(Ridge::new(0.1));
    assert_stops(Lasso::new(0.1));
    assert_stops(ElasticNet::new(0.1, 0.5));
    assert_stops(Linear::new().solver(GradientDescent::new()));
}

#[test]
fn a_token_that_is_never_raised_changes_no_bit_of_a_large_decomposition() {
    let x = Draws::new(2).normal_matrix(700, 330);
    let data = Dataset::regression(&x, x.column(0).exp()).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(2)).candidate(Ridge::new(0.1));
    let predict = |selector: ModelSelector<Regression>| selector.select(&data).unwrap().model().predict(&x).unwrap();
    assert_eq!(predict(selector.clone().cancel_token(CancelToken::new())), predict(selector));
}
