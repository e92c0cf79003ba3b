//! The rounds of one fit, and when to stop them.

use std::sync::{Arc, Mutex};

use super::fitted::{FittedBoosting, Link};
use super::grow::{Grower, Workspace};
use super::histogram::Layout;
use super::leaves::{self, Step};
use super::margins::Margins;
use super::monotone::{self, Trend};
use super::objective::{Loss, Truth};
use super::slopes::Slopes;
use super::{Boosting, Recipe};
use crate::data::{Rows, Task};
use crate::error::{ModelError, Result};
use crate::model::for_usable;
use crate::models::ensemble::{BinTree, Binned, Binning, Ensemble, Leaves, Sample};
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};

/// Early stopping watches one of this many parts of the training rows.
const PARTS: usize = 5;

/// Of fewer rows, one part may be all that no tree can help. So each part is watched in turn.
const LEAST_FOR_ONE_PART: usize = 20;

/// Early stopping waits for a lower loss until the rates of the rounds add up to this, and for at least so many rounds.
const PATIENCE: f64 = 3.0;
const LEAST_PATIENCE: usize = 20;

/// Early stopping ends here at the latest.
const MOST_ROUNDS: usize = 5_000;

/// Fits `models`, which differ only in their number of rounds, or else all stop early.
pub(super) fn fit_together<T: Task>(models: &[Boosting], rows: &Rows<T>) -> Result<Vec<Result<FittedBoosting>>> {
    models[0].check(rows.schema().classes().is_empty())?;
    let lengths =
        Vec::from_iter(models.iter().map(|model| model.checked_rounds().map(|rounds| Some(rows.iterations(rounds?)))));
    Ok(for_usable(&lengths, |lengths| {
        let longest = lengths.iter().copied().flatten().max().copied();
        let whole = parallel::in_pool(|| fit(&models[0], rows, longest))?;
        let read_off =
            |rounds: Option<usize>| FittedBoosting { rounds: rounds.unwrap_or(whole.rounds), ..whole.clone() };
        Ok(lengths.iter().map(|&&rounds| Ok(read_off(rounds))).collect())
    }))
}

/// Fits `model` for this many `rounds`, or stops early.
fn fit<T: Task>(model: &Boosting, rows: &Rows<T>, rounds: Option<usize>) -> Result<FittedBoosting> {
    let sample = Sample::of(rows)?;
    let booster = Booster {
        recipe: model.recipe(sample.len()),
        loss: Loss::new(model.objective, sample.classes()),
        trends: monotone::by_column(&model.trends, rows.schema())?,
    };
    booster.loss.check_targets(&sample)?;
    let rounds = rounds.map_or_else(|| booster.rounds_for(&rows.subset(&sample.kept)), Ok)?;
    booster.fit(&sample, rounds)
}

/// Settings that suit the data.
struct Booster {
    recipe: Recipe,
    loss: Loss,
    /// By column.
    trends: Vec<Option<Trend>>,
}

impl Booster {
    fn fit(&self, sample: &Sample<'_>, rounds: usize) -> Result<FittedBoosting> {
        let (binning, binned) = Binning::fit(sample)?;
        let mut run = Run::new(self, sample, &binning, &binned);
        let mut trees = Vec::new();
        for round in 0..rounds {
            trees.extend(run.round(round)?);
        }
        let link = Link { is_exponential: self.loss == Loss::Poisson, scale: run.scale, start: run.start.into() };
        Ok(FittedBoosting {
            ensemble: Arc::new(Ensemble { binning, trees, outputs: self.loss.outputs() }),
            link,
            rounds,
        })
    }

    /// The number of rounds that suits `rows`, from inner splits of them.
    fn rounds_for<T: Task>(&self, rows: &Rows<T>) -> Result<usize> {
        let best_on = |(training, watched): &(Rows<T>, Rows<T>)| {
            self.best_rounds(&Sample::of(training)?, &Sample::of(watched)?, rows.iterations(MOST_ROUNDS))
        };
        let splits = watched_splits(rows).map_err(|cause| ModelError::CannotStopEarly { cause: cause.to_string() })?;
        let mut found = splits.iter().map(best_on).collect::<Result<Vec<_>>>()?;
        found.sort_unstable();
        let best = found[found.len() / 2];
        // With the watched rows added, overfitting starts a little later.
        Ok(best + best / 10)
    }

    /// The number of rounds on `training`, up to `most`, after which the loss of the `watched` rows is least.
    fn best_rounds(&self, training: &Sample<'_>, watched: &Sample<'_>, most: usize) -> Result<usize> {
        let (binning, binned) = Binning::fit(training)?;
        let mut run = Run::new(self, training, &binning, &binned);
        let watched_bins = binning.apply(watched.len(), &|row| watched.row(row), watched.cancel);
        let mut margins = Margins::new(&watched_bins, self.loss, &run.start);
        let truth = Truth { targets: &watched.scaled_targets(run.scale), weights: &watched.weights };
        let (mut best, mut least) = (0, margins.total_loss(truth));
        let patience = ((PATIENCE / self.recipe.rate) as usize).max(LEAST_PATIENCE);
        for round in 0..most {
            margins.add(&run.round(round)?);
            match margins.total_loss(truth) {
                loss if loss < least => (best, least) = (round + 1, loss),
                _ if round - best >= patience => break,
                _ => {}
            }
        }
        Ok(best)
    }
}

/// One or more cuts of `rows` into those to boost on and those to watch.
fn watched_splits<T: Task>(rows: &Rows<T>) -> Result<Vec<(Rows<T>, Rows<T>)>> {
    let mut folds = if rows.len() < LEAST_FOR_ONE_PART { rows.inner_folds(PARTS)? } else { Vec::new() };
    folds.retain(|fold| !fold.training.is_empty());
    if folds.is_empty() {
        return Ok(vec![rows.inner_split((PARTS as f64).recip())?]);
    }
    Ok(folds.iter().map(|fold| (rows.subset(&fold.training), rows.subset(&fold.validation))).collect())
}

/// A fit under way.
struct Run<'a> {
    booster: &'a Booster,
    sample: &'a Sample<'a>,
    binned: &'a Binned,
    layout: Layout,
    /// By feature.
    trends: Vec<Option<Trend>>,
    scale: f64,
    /// Divided by the scale.
    targets: Vec<f64>,
    start: Vec<f64>,
    margins: Margins<'a>,
    /// One for each tree that has grown at the same time.
    workspaces: Mutex<Vec<(Slopes, Workspace)>>,
}

impl<'a> Run<'a> {
    fn new(booster: &'a Booster, sample: &'a Sample<'a>, binning: &Binning, binned: &'a Binned) -> Self {
        let trends = Vec::from_iter(binning.features.iter().map(|feature| booster.trends[feature.column]));
        let scale = booster.loss.scale(sample);
        let targets = sample.scaled_targets(scale);
        let start = booster.loss.start(sample, &targets);
        let (layout, margins) = (Layout::new(binning, binned, &trends), Margins::new(binned, booster.loss, &start));
        Self { booster, sample, binned, layout, trends, scale, targets, start, margins, workspaces: Mutex::default() }
    }

    /// Grows a tree for each output, and adds them to the margins.
    fn round(&mut self, round: usize) -> Result<Vec<BinTree>, ModelError> {
        let (outputs, idle) = (self.start.len(), || parallel::lock(&self.workspaces));
        let trees = parallel::map(0..outputs, |output| {
            self.sample.cancel.check()?;
            let new = || (Slopes::new(self.sample.len()), Workspace::new(self.sample.len()));
            let mut space = { idle().pop() }.unwrap_or_else(new);
            let tree = self.tree(output, derive_seed(self.sample.seed, (round * outputs + output) as u64), &mut space);
            idle().push(space);
            tree
        });
        let trees = trees.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.margins.add(&trees);
        Ok(trees)
    }

    fn tree(&self, output: usize, seed: u64, (slopes, space): &mut (Slopes, Workspace)) -> Result<BinTree, ModelError> {
        let Booster { recipe, loss, .. } = self.booster;
        let uncapped = self.sample.uncapped_weights.as_deref();
        let truth = Truth { targets: &self.targets, weights: uncapped.unwrap_or(&self.sample.weights) };
        let responses = self.margins.responses(output);
        let (totals, mut random) = (loss.differentiate(output, truth, &responses, slopes), Random::new(seed));
        let capped = uncapped.and_then(|_| slopes.capped());
        let (drawn, totals) = capped.as_ref().map_or((&*slopes, totals), |(capped, totals)| (capped, *totals));
        let quantiser = drawn.draw(totals, recipe.row_share, random.bits(), &mut space.cells);
        let grower = Grower {
            recipe,
            layout: &self.layout,
            binned: self.binned,
            features: self.trends.len(),
            penalty: (recipe.penalty * quantiser.weight).min(f32::MAX.into()),
            min_leaf_size: recipe.min_leaf_size as f64,
            random,
            space,
        };
        let branches = grower.grow(self.sample.cancel)?;
        let steps = match *loss {
            Loss::Pinball(share) => leaves::quantiles(&branches, self.binned, truth, &responses, share),
            _ => leaves::newton_steps(&branches, self.binned, slopes, truth.weights, recipe.penalty),
        };
        let value = |step: f64| (recipe.rate * step.clamp(-loss.longest_step(), loss.longest_step())) as f32;
        let (values, weights) = steps.into_iter().map(|Step { step, weight }| (value(step), weight as f32)).unzip();
        let mut tree = BinTree::new(branches, weights, Leaves::Values(values));
        if self.trends.iter().any(Option::is_some) {
            monotone::enforce(&mut tree, &self.trends);
        }
        Ok(tree)
    }
}
