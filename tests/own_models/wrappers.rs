//! What a user's wrapper can do with its rows.

use std::collections::HashSet;

use heldout::Result;
use heldout::model::FnModel;
use heldout::prelude::*;

use crate::common::column;
use crate::common::layouts::{Layout, Simulated};

/// The mean of a model's fits on the training rows of inner folds.
pub struct FoldMean<M>(pub M);

pub struct FittedFoldMean<P>(pub Vec<P>);

impl<M: Model<Regression>> Model<Regression> for FoldMean<M> {
    type Fitted = FittedFoldMean<M::Fitted>;

    fn describe(&self) -> Description {
        self.0.describe().wrapped_in(Description::new("FoldMean").with("folds", 3))
    }

    fn fit(&self, rows: &Rows<Regression>) -> Result<Self::Fitted> {
        let fits = rows.inner_k_fold(3)?.into_iter().map(|fold| self.0.fit(&rows.take(fold.training)?));
        fits.collect::<Result<_>>().map(FittedFoldMean)
    }
}

impl<P: Predictor<Regression>> Predictor<Regression> for FittedFoldMean<P> {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
        let each = self.0.iter().map(|fit| fit.predict(inputs)).collect::<Result<Vec<_>>>()?;
        Ok((0..inputs.len())
            .map(|row| each.iter().map(|one| one.values()[row]).sum::<f64>() / each.len() as f64)
            .collect())
    }

    fn as_any(&self) -> Option<&dyn std::any::Any> {
        Some(&"FoldMean")
    }

    fn members(&self) -> Vec<&dyn Predictor<Regression>> {
        self.0.iter().map(|fit| fit as _).collect()
    }

    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<heldout::model::State> {
        Some(heldout::model::State::new("FoldMean", &()))
    }
}

fn four_rows() -> Dataset<Regression> {
    Dataset::regression(column(&[0.0, 1.0, 2.0, 3.0]), vec![1.0, 2.0, 4.0, 9.0]).unwrap()
}

fn mean_of(rows: &Rows<Regression>) -> f64 {
    Predictor::<Regression>::predict(&Constant.fit(rows).unwrap(), &rows.inputs()).unwrap().values()[0]
}

#[test]
fn a_fit_sees_the_taken_rows_and_the_new_targets_and_weights() {
    let rows = four_rows().with_weights(vec![1.0, 1.0, 2.0, 1.0]).unwrap().rows().take(vec![3, 2, 2]).unwrap();
    assert_eq!((rows.ids(), mean_of(&rows)), (&[3, 2, 2][..], 25.0 / 5.0));
    let rows = rows.with_targets(vec![10.0, 0.0, 5.0]).unwrap().reweighted(vec![4.0, 1.0, 1.0]).unwrap();
    assert_eq!((rows.weights().unwrap(), mean_of(&rows)), (&[4.0, 2.0, 2.0][..], 50.0 / 8.0));
    assert_eq!((rows.ids(), rows.x().unwrap()), (&[3, 2, 2][..], column(&[3.0, 2.0, 2.0]).view()));
}

#[test]
fn inner_folds_of_changed_rows_keep_groups_time_and_copies_apart() {
    for (has_groups, has_times) in [(false, false), (true, false), (false, true), (true, true)] {
        let (group, time) = (|id: usize| id % 12, |id: usize| (id / 6) as i64);
        let mut data = Dataset::regression(column(&[0.0; 120]), vec![1.0; 120]).unwrap();
        data = if has_groups { data.with_groups((0..120).map(group)).unwrap() } else { data };
        data = if has_times { data.with_times((0..120).map(time)).unwrap() } else { data };
        let rows = data.rows().take(Vec::from_iter((5..120).rev().chain(20..60))).unwrap();
        let rows = rows.with_targets(vec![2.0; 155]).unwrap().reweighted(vec![3.0; 155]).unwrap();
        let folds = rows.inner_k_fold(4).unwrap();
        assert!(folds.len() >= 3);
        for fold in folds {
            let (training, validation) = (rows.take(fold.training).unwrap(), rows.take(fold.validation).unwrap());
            let key = |&id: &usize| if has_groups { group(id) } else { id };
            let trained: HashSet<usize> = training.ids().iter().map(key).collect();
            assert!(!validation.ids().iter().any(|id| trained.contains(&key(id))));
            let times = |rows: &Rows<Regression>| Vec::from_iter(rows.ids().iter().map(|&id| time(id)));
            assert!(!has_times || times(&training).iter().max() < times(&validation).iter().min());
        }
    }
}

#[test]
fn a_wrapper_with_inner_folds_runs_in_every_layout() {
    for layout in Layout::ALL {
        let table = Simulated::new(layout, 400, 1, 3);
        let data = table.regression(|row| 2.0 * table.x[[row, 0]] + 1.0);
        let (selection, test) =
            ModelSelector::new(MeanAbsoluteError).candidate(FoldMean(Linear::new())).run(data).unwrap();
        assert_eq!(selection.best().name(), "Linear(folds=3)");
        assert!(test.evaluate(&selection).unwrap().score() < 1e-9, "{layout:?}");
    }
}

#[test]
fn rows_that_no_model_could_fit_are_refused_with_the_cause() {
    let rows = four_rows().rows();
    let classes = Dataset::classification(column(&[0.0; 2]), [true, false]).unwrap().rows();
    let one_time = four_rows().with_times([7; 4]).unwrap().rows();
    let ignoring = FnModel::regression("Zero", |_| Ok(()), |(), inputs| Ok(Predictions::new(vec![0.0; inputs.len()])));
    let cases = [
        (rows.take(vec![0, 4]).map(drop), "cannot take row 4 of 4"),
        (rows.take(2..2).map(drop), "at least 1 training rows, and has 0"),
        (rows.reweighted(vec![0.0, 1.0, 1.0, 1.0]).unwrap().take(0..1).map(drop), "weights"),
        (rows.with_targets(vec![1.0]).map(drop), "targets"),
        (rows.with_targets(vec![1.0, f64::NAN, 1.0, 1.0]).map(drop), "NaN"),
        (classes.with_targets(vec![0, 2]).map(drop), "cannot give row 1 the class code 2"),
        (rows.reweighted(vec![1.0, -1.0, 1.0, 1.0]).map(drop), "-1"),
        (rows.inner_k_fold(1).map(drop), "at least 2"),
        (one_time.inner_k_fold(3).map(drop), "cannot make 3 folds from 1"),
        (ignoring.describe().check_weights(&rows.reweighted(vec![2.0; 4]).unwrap()), "Zero would ignore"),
    ];
    for (result, expected) in cases {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_wrapper_without_a_version_does_not_borrow_that_of_the_model_inside() {
    let folder = tempfile::tempdir().unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(FoldMean(Linear::new())).journal(folder.path());
    let refusal = selector.select(&crate::search::probe::line(50)).unwrap_err();
    assert!(
        matches!(refusal, heldout::Error::Journal(heldout::error::JournalError::NoVersion { model }) if model == "FoldMean(folds=3)")
    );
}

#[test]
fn a_wrapper_with_several_members_shows_itself_and_none_of_them() {
    let selection = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(FoldMean(Constant));
    let model = selection.select(&four_rows()).unwrap().model().clone();
    assert_eq!(model.downcast_ref::<&str>(), Some(&"FoldMean"));
    assert!(model.downcast_ref::<heldout::model::FittedConstant>().is_none());
}

#[test]
fn a_wrapper_that_calls_itself_a_blend_has_no_members() {
    let description = Description::new("Net").wrapped_in(Description::new("Blend").with("share", 0.3));
    assert_eq!(description.members().count(), 0);
}
