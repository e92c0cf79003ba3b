//! Cancelling a run of the built-in logistic regressions, trees, ensembles and neighbours.

use std::sync::atomic::{AtomicUsize, Ordering};

use heldout::Error;
use heldout::data::CancelToken;
use heldout::error::{ModelError, SearchError};
use heldout::model::FnModel;
use heldout::prelude::*;
use heldout::select::{Event, Progress};

use crate::common::refits::Awkward;

fn data() -> Dataset<Classification, usize> {
    Awkward::new(1, 300, false).classification(3, false)
}

/// A model of the user's own raises the token between fitting `inner` and predicting with it.
fn assert_token_reaches(inner: impl Model<Classification> + Sync) {
    let (token, refusals) = (CancelToken::new(), AtomicUsize::new(0));
    let fit = |rows: &Rows<Classification>| {
        let fitted = inner.fit(rows)?;
        token.cancel();
        for error in [fitted.predict(&rows.inputs()).err(), inner.fit(rows).err()] {
            refusals.fetch_add(matches!(error, Some(Error::Model(ModelError::Cancelled))).into(), Ordering::Relaxed);
        }
        Ok(())
    };
    let outer = FnModel::classification("Outer", fit, |(), inputs| Ok(Predictions::new(vec![0; inputs.len()])));
    let selector = ModelSelector::new(Accuracy).cross_validator(Holdout::fraction(0.3)).cancel_token(token.clone());
    let error = selector.candidate(outer).select(&data()).unwrap_err();
    assert!(matches!(error, Error::Search(SearchError::Cancelled)), "{error}");
    assert_eq!(refusals.into_inner(), 2);
}

#[test]
fn the_token_reaches_fits_and_predictions_inside_another_model() {
    assert_token_reaches(Logistic::new(0.1));
    assert_token_reaches(Tree::new());
    assert_token_reaches(Knn::new(3));
    assert_token_reaches(Boosting::new().rounds(5));
    assert_token_reaches(Forest::new().trees(5));
}

fn assert_winner_is_whole(model: impl Model<Classification, Fitted: Send + Sync + 'static> + Send + Sync + 'static) {
    let (data, token) = (data(), CancelToken::new());
    let selector = ModelSelector::new(Accuracy).candidate(model);
    let stopping = selector.clone().cancel_token(token.clone()).observer(move |event: &Event, _: &Progress| {
        if matches!(event, Event::Scored { .. }) {
            token.cancel();
        }
    });
    let [whole, stopped] = [selector, stopping].map(|selector| selector.select(&data).unwrap());
    assert_eq!(stopped.model().predict(data.x()).unwrap(), whole.model().predict(data.x()).unwrap());
}

#[test]
fn a_winner_is_refitted_in_full_after_the_token_is_raised() {
    assert_winner_is_whole(Logistic::new(0.1));
    assert_winner_is_whole(Tree::new());
    assert_winner_is_whole(Knn::new(3));
    assert_winner_is_whole(Boosting::new().rounds(5));
    assert_winner_is_whole(Forest::new().trees(5));
}
