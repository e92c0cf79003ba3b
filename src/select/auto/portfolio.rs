//! The candidates, and what each costs.
//!
//! A cost is in *units*: the work of default boosting on the same table. The effort sets how many units there are.

use std::sync::Arc;

use super::aim::{class_to_favour, objective};
use super::shape::Shape;
use crate::data::{Classification, PerTask, Regression, Rows, Task};
use crate::error::{OutOfRange, Result};
use crate::metric::Metric;
use crate::model::{AnyFamily, Erased, Family, Single};
use crate::models::{
    Boosting, ClassWeighted, Constant, Forest, Knn, Lasso, Logistic, Objective, Pipeline, Ridge, Thresholds,
};
use crate::preprocess::{Clip, Impute, OneHot, Pairs, TargetEncoding, TopFeatures};
use crate::split::Folds;

/// The units at an effort of 1, on a table of up to the usual [work](Shape::work).
const UNITS: f64 = 5.5;
const USUAL_WORK: f64 = 1.2e7;

/// A larger table gets fewer, by the root of its work, down to this share.
const LEAST_SHARE: f64 = 0.3;

/// On a table with more numeric columns than this and than rows, trees see only so many.
const MOST_TREE_COLUMNS: usize = 300;

/// If one-hot encoding would add more columns than this, linear models get target encoding.
const MOST_ADDED_COLUMNS: usize = 500;

/// They are closer near the ends, where a small step changes the odds much.
const THRESHOLDS: [f64; 29] = [
    0.999, 0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15,
    0.12, 0.09, 0.07, 0.05, 0.03, 0.02, 0.01, 0.003, 0.001,
];

/// The families for the development `rows`, the cheapest first.
pub(in crate::select) fn portfolio<'m, T: Task>(
    rows: &Rows<T>,
    folds: &Folds,
    metric: &dyn Metric<T>,
    effort: f64,
) -> Result<Vec<AnyFamily<'m, T>>> {
    struct Fill;
    impl PerTask for Fill {
        type Of<T: Task> = fn(&mut Portfolio<'_, '_, T>, &dyn Metric<T>);
    }
    OutOfRange::check_positive("the effort", effort)?;
    let mut portfolio = Portfolio::new(rows, Shape::of(rows, folds), effort);
    portfolio.add(0.0, Single(Constant));
    T::pick::<Fill>(|| for_values, || for_classes)(&mut portfolio, metric);
    portfolio.families.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(portfolio.families.into_iter().map(|(_, family)| family).collect())
}

fn for_values(portfolio: &mut Portfolio<'_, '_, Regression>, metric: &dyn Metric<Regression>) {
    let objective = objective(metric, portfolio.rows);
    // A line goes below zero somewhere, where such a metric is undefined.
    if objective != Some(Objective::Poisson) {
        // A long tail may be an error, or carry the signal. Validation tells which.
        let [near, far] = [Clip::outliers(), Clip::far_outliers()].map(|clip| portfolio.linear_steps(clip));
        portfolio.add(0.0, near.then(Ridge::penalties(portfolio.penalties(&[1e-3, 1e-6]))));
        portfolio.add(0.0, near.then(Lasso::path().thinned(9)));
        portfolio.add(0.0, far.then(Ridge::penalties(portfolio.penalties(&[1e-6]).split_off(7))));
    }
    portfolio.add_flexible(objective);
}

fn for_classes(portfolio: &mut Portfolio<'_, '_, Classification>, metric: &dyn Metric<Classification>) {
    let (steps, penalties) = (portfolio.linear_steps(Clip::outliers()), portfolio.penalties(&[]));
    portfolio.add(0.0, steps.then(Logistic::penalties(penalties.clone())));
    let middling = steps.then(Logistic::new(penalties[penalties.len() / 2]));
    if portfolio.shape.numbers > portfolio.shape.rows / 4 {
        // There is no lasso for classes, to pick a few columns from many.
        let few = steps.clone().step(TopFeatures::new(portfolio.shape.rows.isqrt()));
        portfolio.add(0.0, few.then(Logistic::penalties([1.0, 0.1, 0.01])));
    }
    if let Some(class) = class_to_favour(metric, portfolio.rows) {
        let boosting = portfolio.tree_steps().then(portfolio.boosting(1.0, None));
        match portfolio.rows.schema().classes() {
            names @ [_, _] => {
                portfolio.add(0.0, Thresholds::of_model(middling, &names[class]).at(THRESHOLDS));
                portfolio.push(1.0, Thresholds::of_model(boosting, &names[class]).at(THRESHOLDS));
            }
            _ => {
                portfolio.add(0.0, Single(ClassWeighted::balanced(middling)));
                portfolio.push(1.0, Single(ClassWeighted::balanced(boosting)));
            }
        }
    }
    portfolio.add_flexible(None);
}

struct Portfolio<'a, 'm, T: Task> {
    rows: &'a Rows<T>,
    shape: Shape,
    units_left: f64,
    /// That of default boosting. Longer steps save rounds where the work is more than the effort pays for.
    rate: f64,
    /// Each with its cost.
    families: Vec<(f64, AnyFamily<'m, T>)>,
}

impl<'a, 'm, T: Task> Portfolio<'a, 'm, T> {
    fn new(rows: &'a Rows<T>, shape: Shape, effort: f64) -> Self {
        let size = (shape.work(MOST_TREE_COLUMNS.max(shape.rows)) / USUAL_WORK).sqrt();
        let units_left = UNITS * effort * size.recip().clamp(LEAST_SHARE, 1.0);
        Self { rows, shape, units_left, rate: (0.05 * size / effort.sqrt()).clamp(0.03, 0.2), families: Vec::new() }
    }

    /// Adds `family` if the units that are left pay for it.
    fn add(&mut self, cost: f64, family: impl Family<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm) {
        if cost <= self.units_left {
            self.units_left -= cost;
            self.push(cost, family);
        }
    }

    /// Adds a family that the metric cannot do without.
    fn push(&mut self, cost: f64, family: impl Family<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm) {
        self.families.push((cost, Arc::new(Erased(family))));
    }

    /// Trees and k-NN, from those that add most for their cost.
    fn add_flexible(&mut self, objective: Option<Objective>) {
        let Shape { rows, least_rows, numbers, categories, outputs, .. } = self.shape;
        let (plain, has_pairs) = (self.tree_steps(), numbers > 1);
        let with = |pairs: Pairs| if has_pairs { plain.clone().step(pairs) } else { plain.clone() };
        let (ratios, differences) = (with(Pairs::ratios()), with(Pairs::differences()));
        let smooth = |portfolio: &Self, pace: f64| portfolio.boosting(pace, objective).random_thresholds();
        // A forest grows one tree for all classes, and on many rows would be huge with leaves of one.
        let forest = if rows > 50_000 { Forest::new().min_leaf_size(rows / 5_000) } else { Forest::new() };
        let forest_cost = 0.4 / (outputs as f64).sqrt();

        let leaves = (24.0 * (rows as f64 / 30_000.0).cbrt()) as usize;
        let first = self.boosting(1.0, objective);
        self.add(1.0, Single(plain.then(if leaves > 32 { first.max_leaves(leaves.min(128)) } else { first })));
        self.add(forest_cost, Single(plain.then(forest)));
        self.add(1.4, Single(ratios.then(smooth(self, 2.0))));
        self.add(
            1.0,
            Single(plain.then(smooth(self, 2.0).max_leaves(12).min_leaf_size(1).column_share(1.0).penalty(5.0))),
        );
        let narrow = self.boosting(1.7, None).max_leaves(12).min_leaf_size(1).column_share(0.3).penalty(5.0);
        self.add(1.0, Single(differences.then(narrow)));

        let ks = Vec::from_iter([5, 15, 45].into_iter().filter(|&k| 2 * k <= least_rows));
        let near =
            self.completed(if categories > 0 { plain.clone().step(TargetEncoding) } else { plain.clone() }, true);
        let near_cost = 0.1 + rows as f64 / (30_000 * outputs) as f64;
        self.add(near_cost, near.then(Knn::neighbors(ks).distance_weighted()));

        self.add(2.5, Single(differences.then(smooth(self, 1.7).max_leaves(48).min_leaf_size(1).penalty(3.0))));
        self.add(2.0 * forest_cost + 0.3, Single(plain.then(forest.extremely_randomised().column_share(0.6))));
        self.add(1.7, Single(ratios.then(self.boosting(1.0, objective).max_leaves(16))));
        self.add(1.2, Single(plain.then(smooth(self, 1.5).max_leaves(8).min_leaf_size(1))));
        self.add(
            3.0,
            Single(plain.then(self.boosting(0.7, objective).max_leaves(96).min_leaf_size(2).column_share(0.3))),
        );
        self.add(4.0, Single(ratios.then(smooth(self, 0.7).max_leaves(32).column_share(0.8).penalty(5.0))));
    }

    /// Boosting at `pace` times the usual rate.
    fn boosting(&self, pace: f64, objective: Option<Objective>) -> Boosting {
        let boosting = Boosting::new().rate(((pace * self.rate).min(0.3) * 100.0).round() / 100.0);
        objective.into_iter().fold(boosting, Boosting::objective)
    }

    fn tree_steps(&self) -> Pipeline<T> {
        match self.shape.numbers > MOST_TREE_COLUMNS.max(self.shape.rows) {
            true => Pipeline::new().step(TopFeatures::new(MOST_TREE_COLUMNS)),
            false => Pipeline::new(),
        }
    }

    fn linear_steps(&self, clip: Clip) -> Pipeline<T> {
        let steps = Pipeline::new().step(clip);
        match self.has_too_many_levels() {
            true => self.completed(steps.step(TargetEncoding), true),
            false => self.completed(steps, false),
        }
    }

    fn has_too_many_levels(&self) -> bool {
        self.shape.encoded_columns - self.shape.numbers > MOST_ADDED_COLUMNS
    }

    /// `steps`, and then what the default steps would do, if the data does not get those.
    fn completed(&self, mut steps: Pipeline<T>, is_encoded: bool) -> Pipeline<T> {
        let schema = self.rows.schema();
        if !schema.preprocesses_by_default && self.shape.categories > 0 && !is_encoded {
            steps = steps.step(OneHot::new());
        }
        if !schema.preprocesses_by_default && schema.allows_missing() {
            steps = steps.step(Impute::median().with_indicators());
        }
        steps
    }

    /// The best ridge penalty is about columns / rows × noise / signal. These cover that ratio from 100 to 0.01, and `more`.
    fn penalties(&self, more: &[f64]) -> Vec<f64> {
        let Shape { rows, numbers, categories, encoded_columns, .. } = self.shape;
        let columns = if self.has_too_many_levels() { numbers + categories } else { encoded_columns };
        let centre = 10_f64.powi((columns.max(1) as f64 / rows as f64).log10().round() as i32);
        [100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.01].iter().chain(more).map(|ratio| centre * ratio).collect()
    }
}
