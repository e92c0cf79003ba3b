//! A regression model among its rows: the fitted curve and the residuals.

use ndarray::Array2;
use plotters::style::Color;

use super::Plot;
use super::axis::{Axis, extent};
use super::layer::{BLUE, Layer, Mark, Point, SLATE, VERMILION};
use crate::data::{Inputs, Regression, Task};
use crate::error::{PlotError, Result};
use crate::metric::Outcomes;
use crate::model::predict_checked;
use crate::numeric::random::{DEFAULT_SEED, Random};
use crate::numeric::weights::weight_of;
use crate::report::number::counted;
use crate::select::{Results, Selection};
use crate::text::separated;

/// Beyond this many rows a seeded sample is drawn, and with it this many of the highest and lowest.
const MOST_DOTS: usize = 1200;
const EXTREMES: usize = 10;

/// The curve is predicted at this many values, each for up to this many rows' other features.
const GRID: usize = 200;
const BACKGROUND_ROWS: usize = 30;

/// The trend of the residuals has up to this many bins, of at least this many rows.
const MOST_BINS: usize = 20;
const LEAST_BIN_ROWS: usize = 20;

fn sample(count: usize, len: usize) -> Vec<usize> {
    Random::new(DEFAULT_SEED).spread_sample(count.min(len), len)
}

/// A dot for each of `points` or of a sample of them, and a note if it is a sample.
fn scatter(points: &[Point]) -> (Layer, Option<String>) {
    let mut drawn = sample(MOST_DOTS, points.len());
    let note = (points.len() > MOST_DOTS).then(|| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[a].1.total_cmp(&points[b].1));
        drawn.extend(order[..EXTREMES].iter().chain(&order[points.len() - EXTREMES..]));
        drawn.sort_unstable();
        drawn.dedup();
        let (some, all) = (separated(MOST_DOTS as u64), counted(points.len(), "row"));
        format!("The dots are a sample of {some} of {all}, and the {EXTREMES} highest and lowest.")
    });
    let (radius, opacity) = if drawn.len() > 200 { (2.4, 0.35) } else { (3.2, 0.55) };
    (Layer::new(Mark::Dots(radius), BLUE.mix(opacity), drawn.into_iter().map(|row| points[row])), note)
}

/// The weighted mean of each of some equally large bins of `points`, from left to right.
fn trend(points: &[Point], weights: Option<&[f64]>) -> Vec<Point> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[a].0.total_cmp(&points[b].0));
    let bins = (points.len() / LEAST_BIN_ROWS).min(MOST_BINS);
    // Equal predictions share a bin, or the line would run up and down along them.
    let edge = |bin: usize| match order.get(bin * points.len() / bins) {
        Some(&first) => order.partition_point(|&row| points[row].0 < points[first].0),
        None => points.len(),
    };
    let mean = |rows: &[usize]| {
        let weight = |row: usize| weight_of(weights, row);
        let total: f64 = rows.iter().map(|&row| weight(row)).sum();
        let part = |&row: &usize| (points[row].0 * (weight(row) / total), points[row].1 * (weight(row) / total));
        rows.iter().map(part).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    };
    (0..bins).filter_map(|bin| mean(&order[edge(bin)..edge(bin + 1)])).collect()
}

impl Plot {
    /// Each row's truth less its prediction, against the prediction, with the mean of those as a line.
    ///
    /// Take the outcomes from [`Report::outcomes`](crate::test_set::Report::outcomes), or build them with
    /// [`Truth`](crate::metric::Truth). Beyond 1,200 rows the dots are a seeded sample with the 10 highest and lowest,
    /// but the line is from all rows.
    pub fn residuals(outcomes: &Outcomes<'_, Regression>) -> Self {
        let pairs = outcomes.predicted().iter().zip(outcomes.truth());
        let points: Vec<Point> = pairs.map(|(&predicted, truth)| (predicted, truth - predicted)).collect();
        let x = Axis::linear("prediction", points.iter().map(|point| point.0));
        let y = Axis::linear("truth − prediction", points.iter().map(|point| point.1).chain([0.0]));
        let (dots, note) = scatter(&points);
        let trend = Some(trend(&points, outcomes.weights())).filter(|trend| trend.len() > 1).unwrap_or_default();
        let layers = vec![
            Layer::new(Mark::Line(1.0), SLATE, [(f64::NEG_INFINITY, 0.0), (f64::INFINITY, 0.0)]),
            dots.named("a row"),
            Layer::new(Mark::Line(2.5), VERMILION, trend).named("mean of rows with like predictions"),
        ];
        Self::new("Residuals", counted(points.len(), "row"), x, y, layers).with_notes(note)
    }

    /// The winner's prediction along the feature `column`, among the development rows.
    ///
    /// If there are other features, the curve is the mean prediction over 30 rows' values of them: the partial
    /// dependence.
    ///
    /// # Errors
    /// If there is no such column, it holds no numbers, or the model cannot predict from features alone.
    #[doc(alias = "partial_dependence")]
    pub fn fitted_curve<K>(selection: &Selection<'_, Regression, f64, K>, column: &str) -> Result<Self> {
        Self::fitted_curve_along(selection.results(), selection.development().schema().position(column)?)
    }

    pub(in crate::report) fn fitted_curve_along<T: Task>(selection: &Results<'_, T>, column: usize) -> Result<Self> {
        let (rows, schema) = (selection.rows(), selection.rows().schema());
        let (features, name) = (rows.raw_x(), schema.columns()[column].name());
        let (low, high) = extent(features.column(column).iter().copied())
            .filter(|_| schema.columns()[column].is_numeric())
            .ok_or_else(|| PlotError::NoNumbers { column: name.to_owned() })?;
        let along = |step: usize| {
            let share = step as f64 / (GRID - 1) as f64;
            (low * (1.0 - share) + high * share).clamp(low, high)
        };
        let background = sample(if features.ncols() == 1 { 1 } else { BACKGROUND_ROWS }, rows.len());
        let count = background.len();
        let grid = Array2::from_shape_fn((GRID * count, features.ncols()), |(row, feature)| match feature == column {
            true => along(row / count),
            false => features[[background[row % count], feature]],
        });
        let predictions = predict_checked(&**selection.winner(), &Inputs::of_matrix(grid.view(), schema))?;
        let means = predictions.values().chunks(count).map(|at| at.iter().map(|&y| y.into() / count as f64).sum());
        let curve: Vec<Point> = (0..GRID).map(along).zip(means).collect();

        let pairs = features.column(column).into_iter().zip(rows.y());
        let points: Vec<Point> = pairs.filter(|(x, _)| !x.is_nan()).map(|(&x, &y)| (x, y.into())).collect();
        let y = Axis::linear("target", points.iter().chain(&curve).map(|point| point.1));
        let (dots, note) = scatter(&points);
        let layers =
            vec![dots.named("a development row"), Layer::new(Mark::Line(2.5), VERMILION, curve).named("prediction")];
        let averaged = (features.ncols() > 1)
            .then(|| format!("The curve is a mean over the other features of {}.", counted(count, "row")));
        let plot = Self::new("Fitted curve", selection.best().name(), Axis::linear(name, [low, high]), y, layers);
        Ok(plot.with_notes(averaged).with_notes(note))
    }
}
