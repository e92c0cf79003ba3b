//! Built-in models share their fits however they were listed, and score as they would alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use approx::assert_relative_eq;
use heldout::Result;
use heldout::model::{Step, Transform};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::{as_listed, numbers, signs};
use crate::common::alone::{Alone, one_by_one};

const PENALTIES: [f64; 4] = [0.003, 3.0, 0.03, 0.3];

#[test]
fn every_way_to_list_ridges_gives_the_bits_of_their_family() -> Result<()> {
    let (data, base) = (numbers(300), ModelSelector::new(MeanSquaredError));
    for base in [base.clone(), base.cross_validator(LeaveOneOut)] {
        let family = as_listed(&base.clone().candidates(Ridge::penalties(PENALTIES)).select(&data)?);
        let ways = [
            base.clone().candidates(PENALTIES.map(Ridge::new).to_vec()),
            base.clone().candidates(Search::grid(Space::list("penalty", PENALTIES), Ridge::new)?),
            PENALTIES.map(Ridge::new).into_iter().fold(base.clone(), ModelSelector::candidate),
        ];
        for way in ways {
            assert_eq!(as_listed(&way.select(&data)?), family);
        }
    }
    Ok(())
}

#[test]
fn models_that_differ_in_other_settings_are_kept_apart() -> Result<()> {
    // More pools than can have their shortcuts ready at once, with the members of each far apart in the list.
    let trees = Vec::from_iter((0..36).map(|at| Tree::new().min_leaf_size(1 + at % 12).max_depth(1 + at / 12)));
    let knns = vec![Knn::new(3), Knn::new(3).distance_weighted(), Knn::new(7).unscaled(), Knn::new(7)];
    let ridges = vec![Ridge::new(1.0), Ridge::new(1.0).unscaled(), Ridge::new(0.1)];
    let nets = vec![ElasticNet::new(0.1, 0.2), ElasticNet::new(0.1, 0.9), ElasticNet::new(0.3, 0.2)];
    let lines = vec![Linear::new(), Linear::new().without_intercept()];
    let (data, base) = (numbers(200), ModelSelector::new(MeanAbsoluteError));
    let pooled = base.clone().candidates(trees.clone()).candidates(knns.clone()).candidates(ridges.clone());
    let pooled = pooled.candidates(nets.clone()).candidates(lines.clone()).candidates(Ridge::path());
    let alone = base.candidates(one_by_one::<Regression, _>(trees)).candidates(one_by_one::<Regression, _>(knns));
    let alone = alone.candidates(one_by_one(ridges)).candidates(one_by_one(nets)).candidates(one_by_one(lines));
    let alone = alone.candidates(one_by_one(Ridge::path())).select(&data)?;
    for pooled in [pooled.clone(), pooled.clone().sequential(), pooled.max_time(std::time::Duration::MAX)] {
        let pooled = pooled.select(&data)?;
        assert_relative_eq!(as_listed(&pooled)[..], as_listed(&alone)[..], max_relative = 1e-9);
        assert_relative_eq!(
            pooled.model().predict(data.x())?.to_vec()[..],
            alone.model().predict(data.x())?.to_vec()[..],
            epsilon = 1e-9
        );
    }
    Ok(())
}

#[test]
fn a_model_that_cannot_be_fitted_does_not_fail_its_pool() -> Result<()> {
    let selector = ModelSelector::new(LogLoss).candidates(vec![Logistic::new(-1.0), Logistic::new(0.1)]);
    let selection = selector.candidates(vec![Knn::new(500), Knn::new(30)]).select(&signs(100))?;
    assert_eq!(
        Vec::from_iter(selection.failures().iter().map(|one| one.name())),
        ["Logistic(penalty=-1)", "Knn(k=500)"]
    );
    assert_eq!(selection.ranking().len(), 2);
    Ok(())
}

/// Multiplies by a factor that its description leaves out, and counts its fits.
#[derive(Clone)]
struct Times(f64, Arc<AtomicUsize>);

impl Step<Regression> for Times {
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Times").with_version("1")
    }

    fn fit(&self, _: &Rows<Regression>) -> Result<Self> {
        self.1.fetch_add(1, Relaxed);
        Ok(self.clone())
    }
}

impl Transform for Times {
    fn transform(&self, inputs: &Inputs) -> Result<Array2<f64>> {
        Ok(&inputs.raw_x() * self.0)
    }
}

#[test]
fn models_behind_the_same_steps_share_one_fit_of_them() -> Result<()> {
    let fits = Arc::new(AtomicUsize::new(0));
    let [small, large] = [0.01, 100.0].map(|factor| Pipeline::new().step(Times(factor, fits.clone())));
    let behind = |steps: &Pipeline<Regression>| PENALTIES.map(|penalty| steps.then(Ridge::new(penalty).unscaled()));
    let models = [behind(&small), behind(&large)].concat();
    let selector = ModelSelector::new(MeanSquaredError);
    let pooled = as_listed(&selector.clone().candidates(models.clone()).select(&numbers(100))?);
    // Two pipelines on five folds, and the refit.
    assert_eq!(fits.load(Relaxed), 11);
    assert_relative_eq!(
        pooled[..],
        as_listed(&selector.candidates(one_by_one(models)).select(&numbers(100))?)[..],
        max_relative = 1e-9
    );
    Ok(())
}

#[test]
fn built_in_steps_pool_only_with_the_same_settings_and_columns() -> Result<()> {
    let steps = [
        Pipeline::new().step(Scale::range()),
        Pipeline::new().step(Scale::robust()),
        Pipeline::new().step_on(["x1"], Scale::range()),
    ];
    let models = Vec::from_iter(steps.iter().flat_map(|steps| [3, 9].map(|k| steps.then(Knn::new(k).unscaled()))));
    let selector = ModelSelector::new(MeanSquaredError);
    let pooled = as_listed(&selector.clone().candidates(models.clone()).select(&numbers(100))?);
    assert_eq!(pooled, as_listed(&selector.candidates(one_by_one(models)).select(&numbers(100))?));
    Ok(())
}

#[test]
fn a_constant_on_many_folds_scores_as_its_refits_do() -> Result<()> {
    let groups = || (0..300).map(|row| row % 100);
    let weights = Vec::from_iter((0..300).map(|row| (row % 7) as f64 * 0.3));
    let mut y = numbers(300).y() + 1e6;
    y[8] = 1e18;
    let values = Dataset::regression(numbers(300).x(), y)?.with_groups(groups())?.with_weights(weights.clone())?;
    let selector = ModelSelector::new(MeanAbsoluteError).cross_validator(LeaveOneGroupOut);
    let predicted = |selector: ModelSelector<Regression>| selector.select(&values)?.best().out_of_fold();
    let (quick, plain) =
        (predicted(selector.clone().candidate(Constant))?, predicted(selector.candidate(Alone(vec![Constant], 0)))?);
    assert_relative_eq!(quick.predicted.to_vec()[..], plain.predicted.to_vec()[..], max_relative = 1e-12);

    let labels = (0..300).map(|row| if row == 1 { 9 } else { row * row % 3 });
    let classes = Dataset::classification(numbers(300).x(), labels)?.with_groups(groups())?.with_weights(weights)?;
    let selector = ModelSelector::new(heldout::metric::BrierScore).cross_validator(LeaveOneGroupOut);
    let selection = selector.candidate(Alone(vec![Constant], 0)).select(&classes)?;
    assert_relative_eq!(selection.constant_score()?, selection.best().validation_score(), max_relative = 1e-12);
    Ok(())
}
