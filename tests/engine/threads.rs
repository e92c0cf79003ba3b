//! Many threads never hang or change a bit, and cancellation reaches inner selectors.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;

use heldout::data::{AllowMissing, CancelToken};
use heldout::error::SearchError;
use heldout::model::FnModel;
use heldout::prelude::*;
use heldout::select::{DropReason, Event, Progress};
use heldout::{Error, Result};
use rayon::prelude::*;

use super::{as_listed, numbers};
use crate::common::alone::one_by_one;
use crate::common::{Draws, on_threads};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(600);

/// Runs `select` again and again on 8 and 32 threads, and holds it to its result on one.
fn never_hangs(repeats: usize, select: impl Fn() -> Vec<f64> + Send + Sync + 'static) {
    let (done, results) = mpsc::channel();
    std::thread::spawn(move || {
        let expected = on_threads(1, &select);
        let is_same = |threads| on_threads(threads, || (0..repeats).all(|_| select() == expected));
        done.send([8, 32].map(is_same))
    });
    assert_eq!(results.recv_timeout(PATIENCE), Ok([true; 2]));
}

/// It reads every column that a fold gathers on demand, from within the thread pool.
fn reader(at: usize) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    FnModel::regression(
        Description::new("Reader").with("at", at).uses_weights(),
        move |rows| {
            let (id, cell) = rayon::join(|| rows.ids()[at], || rows.x().map(|x| x[[at, 0]]));
            Ok(cell? + rows.y()[at] + (id % 2) as f64 + rows.weights().map_or(0.0, |weights| weights[at]))
        },
        |level, inputs| Ok(Predictions::new(vec![level + inputs.x()?[[0, 0]]; inputs.len()])),
    )
}

#[test]
fn candidates_that_first_read_a_large_fold_together_do_not_hang() {
    // Enough rows and cells for the scans inside the lazy columns to be worth the pool.
    let x = Draws::new(3).normal_matrix(80_000, 3);
    let data = Dataset::regression(AllowMissing(&x), x.column(1)).unwrap().with_weights(vec![2.0; 80_000]).unwrap();
    let selector =
        ModelSelector::new(MeanSquaredError).training_scores(false).candidates(Vec::from_iter((0..24).map(reader)));
    never_hangs(12, move || {
        let schemes =
            [selector.clone().cross_validator(Holdout::fraction(0.1)), selector.clone().cross_validator(KFold::new(2))];
        schemes.iter().flat_map(|selector| as_listed(&selector.select(&data).unwrap())).collect()
    });
}

#[test]
fn default_steps_nested_selectors_and_busy_observers_do_not_hang() {
    let mut draws = Draws::new(4);
    let mut line = |row: usize| {
        let (size, town) = (draws.normal(), ["Ayr", "Ely", "", "Rye"][draws.below(4)]);
        format!(
            "{},{town},{}\n",
            if row.is_multiple_of(9) { String::new() } else { size.to_string() },
            size + town.len() as f64
        )
    };
    let text = (0..6000).fold("size,town,price\n".to_owned(), |text, row| text + &line(row));
    let (data, _) = Csv::from_reader(text.as_bytes()).unwrap().regression("price").unwrap();
    let inner = ModelSelector::new(MeanAbsoluteError).cross_validator(KFold::new(2)).candidates(Tree::depths(1..=3));
    let selector = inner
        .clone()
        .candidate(inner)
        .candidates(one_by_one(Ridge::penalties([1.0, 0.1, 0.01])))
        .candidate(Knn::new(5));
    let busy = |_: &Event, _: &Progress| assert_eq!((0..64_u32).into_par_iter().sum::<u32>(), 2016);
    never_hangs(3, move || {
        let watched = selector.clone().observer(busy).select(&data).unwrap();
        // The figures that are made on demand are asked for from many threads at once.
        let constants: Vec<f64> = (0..8).into_par_iter().map(|_| watched.constant_score().unwrap()).collect();
        [as_listed(&selector.select(&data).unwrap()), as_listed(&watched), constants].concat()
    });
}

#[test]
fn cancelling_stops_selectors_at_any_depth() -> Result<()> {
    let (token, fits) = (CancelToken::new(), AtomicUsize::new(0));
    let model = |at: usize| {
        let fit = |rows: &Rows<Regression>| {
            if fits.fetch_add(1, Relaxed) == 2 {
                token.cancel();
                assert!(rows.is_cancelled());
            }
            Ok(())
        };
        FnModel::regression(Description::new("Idle").with("at", at), fit, |(), inputs| {
            Ok(Predictions::new(vec![0.0; inputs.len()]))
        })
    };
    let base = ModelSelector::new(MeanSquaredError).sequential();
    let deep = base.clone().candidate(
        Pipeline::new().step(Scale::range()).then(base.clone().candidates(Vec::from_iter((0..50).map(model)))),
    );
    let selection =
        base.clone().candidate(Constant).candidate(deep.clone()).cancel_token(token.clone()).select(&numbers(100))?;
    assert_eq!((fits.load(Relaxed), selection.best().name()), (3, "Constant"));
    assert_eq!(selection.dropped()[0].reason(), &DropReason::Cancelled);
    // What is asked for afterwards is no part of the run.
    assert_eq!(selection.constant_score()?, selection.best().validation_score());
    assert!(matches!(
        base.candidate(deep).cancel_token(token.clone()).select(&numbers(100)),
        Err(Error::Search(SearchError::Cancelled))
    ));
    Ok(())
}
