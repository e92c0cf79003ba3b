//! Two different models never share a journal's results.

use heldout::Result;
use heldout::model::{ClassWeighted, FnModel, Threshold, TopFeatures, Unweighted, Value};
use heldout::prelude::*;
use heldout::select::{Event, Progress};
use tempfile::tempdir;

use super::{numbers, signs};

/// How many of the second selector's fits come from the first one's journal.
fn reused<T: heldout::data::Task, L>(selectors: [ModelSelector<'static, T>; 2], data: &Dataset<T, L>) -> Result<usize> {
    let (folder, count) = (tempdir().unwrap(), std::sync::Arc::new(std::sync::Mutex::new(0)));
    for selector in selectors {
        let count = count.clone();
        let note = move |_: &Event, progress: &Progress| *count.lock().unwrap() = progress.from_journal;
        selector.journal(folder.path()).observer(note).select(data)?;
    }
    Ok(*count.lock().unwrap())
}

/// A user's wrapper that adds a setting to the description of the model inside.
#[derive(Clone)]
struct Tagged<M>(M);

impl<M: Model<Classification>> Model<Classification> for Tagged<M> {
    type Fitted = M::Fitted;

    fn describe(&self) -> Description {
        self.0.describe().with("tagged", true)
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<M::Fitted> {
        self.0.fit(rows)
    }
}

#[test]
fn a_wrapper_inside_a_pipeline_is_not_the_one_outside_it() -> Result<()> {
    let (steps, model, base) =
        (Pipeline::new().step(TopFeatures::new(1)), Logistic::new(0.1), ModelSelector::new(Accuracy));
    macro_rules! inside_and_outside {
        ($($wrap:expr),*) => {[$(
            [base.clone().candidate(steps.then($wrap(model))), base.clone().candidate($wrap(steps.then(model)))]
        ),*]};
    }
    for [inside, outside] in
        inside_and_outside![ClassWeighted::balanced, Unweighted, Tagged, |m| Threshold::new(m, true, 0.3)]
    {
        assert_eq!(reused([inside.clone(), inside.clone()], &signs(60))?, 5);
        assert_eq!(reused([inside, outside], &signs(60))?, 0);
    }
    Ok(())
}

#[test]
fn steps_whose_names_look_alike_are_told_apart() -> Result<()> {
    let data = numbers(60).with_names(["a", "b", "a, b"])?;
    let on = |columns: &[&str]| {
        let steps = Pipeline::new().step_on(columns.to_vec(), Scale::range());
        ModelSelector::new(MeanSquaredError).candidate(steps.then(Knn::new(3).unscaled()))
    };
    assert_eq!(reused([on(&["a", "b"]), on(&["a, b"])], &data)?, 0);
    Ok(())
}

#[test]
fn seeds_beyond_the_signed_range_stay_distinct() -> Result<()> {
    assert_eq!(Value::from(u64::MAX).to_string(), "18446744073709551615");
    let seeded = |seed: u64| {
        let description = Description::new("Seeded").with("seed", seed).with_version("1");
        FnModel::regression(description, |_| Ok(()), |(), inputs| Ok(Predictions::new(vec![0.0; inputs.len()])))
    };
    let with = |seed| ModelSelector::new(MeanSquaredError).candidate(seeded(seed));
    assert_eq!(reused([with(u64::MAX), with(u64::MAX - 1)], &numbers(20))?, 0);
    let search = Search::grid(Space::list("seed", [1 << 63, u64::MAX, i64::MAX as u64]), seeded)?;
    assert_eq!(search.len(), 3);
    Ok(())
}
