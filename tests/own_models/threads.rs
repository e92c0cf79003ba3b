use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use heldout::model::FnModel;
use heldout::prelude::*;

use crate::common::{Draws, on_threads};

fn data() -> Dataset<Regression> {
    let x = Draws::new(1).normal_matrix(200, 1);
    Dataset::regression(&x, x.column(0).mapv(|x| 2.0 * x)).unwrap()
}

/// Holds an `Rc` both before and after fitting.
fn local_line(slope: f64, fits: Rc<Cell<usize>>) -> impl Model<Regression, Fitted: 'static> {
    FnModel::regression(
        Description::new("Line").with("slope", slope),
        move |_| {
            fits.set(fits.get() + 1);
            Ok(Rc::new(slope))
        },
        |slope, inputs| Ok(inputs.x()?.iter().map(|x| **slope * x).collect()),
    )
}

#[test]
fn a_local_model_goes_from_selection_to_shipping() {
    on_threads(4, || {
        let fits = Rc::new(Cell::new(0));
        let selector =
            ModelSelector::new(MeanSquaredError).candidate(Constant).local_candidate(local_line(2.0, fits.clone()));
        let (selection, test) = selector.run(data()).unwrap();
        assert_eq!(fits.get(), 5 + 1);
        let report = test.evaluate(&selection).unwrap();
        assert_eq!(report.score(), 0.0);
        assert_eq!(report.refit_on_all_rows().unwrap().predict(&crate::common::column(&[4.0])).unwrap()[0], 8.0);
        assert!(format!("{selection}{report}").contains("Line(slope=2)"));
    });
}

#[test]
fn local_models_stay_on_their_thread_under_every_schedule() {
    let lines = || (0..9).map(|slope| local_line(f64::from(slope), Rc::default())).collect::<Vec<_>>();
    let selector = || ModelSelector::new(MeanSquaredError).local_candidates(lines());
    for selector in [
        selector().cross_validator(LeaveOneOut),
        selector().cross_validator(Holdout::fraction(0.3)).keep_fitted(),
        selector().racing(Racing::new()),
        selector().halving(Halving::over_rows()),
    ] {
        let selection = selector.select(&data()).unwrap();
        assert_eq!((selection.best().name(), selection.failures().len()), ("Line(slope=2)", 0));
    }
}

#[test]
fn a_sequential_selector_fits_on_the_calling_thread_with_the_same_result() -> heldout::Result<()> {
    let caller = thread::current().id();
    let noisy = |must_stay: bool| {
        let fit = move |rows: &Rows<Regression>| {
            assert!(!must_stay || thread::current().id() == caller);
            Ok(rows.seed() as f64 / u64::MAX as f64)
        };
        FnModel::regression("Noisy", fit, |&value, inputs| Ok(Predictions::new(vec![value; inputs.len()])))
    };
    let sequential = ModelSelector::new(MeanSquaredError).candidate(noisy(true)).sequential().select(&data())?;
    let parallel = ModelSelector::new(MeanSquaredError).candidate(noisy(false)).select(&data())?;
    assert_eq!(sequential.best().validation_score(), parallel.best().validation_score());
    Ok(())
}
