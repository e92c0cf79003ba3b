//! Training and validation scores against complexity, and against the number of rows.

use std::collections::BTreeMap;

use foldhash::HashSet;
use plotters::style::Color;

use super::Plot;
use super::axis::{Axis, extent};
use super::layer::{BLUE, INK, Layer, Mark, Point, VERMILION};
use crate::description::Value;
use crate::diagnose::{LearningCurve, ValidationCurve, ValidationPoint};
use crate::report::number::{counted, score};
use crate::report::selection::which_is_better;

/// Beyond this many candidates, an even spread of them is drawn.
const MOST_POINTS: usize = 500;

/// A note gives the scores that are off the scale, if there are at most this many.
const MOST_LISTED: usize = 3;

/// Settings that differ by this factor get a logarithmic axis: penalties and other amounts, and counts.
const LOG_RATIO: f64 = 20.0;
const WHOLE_LOG_RATIO: f64 = 100.0;

/// A horizontal position, and the training and validation scores there. An absent score is NaN.
type Scores = (f64, [f64; 2]);

fn points_of(scores: &[Scores], side: usize) -> impl Iterator<Item = Point> {
    let stride = scores.len().div_ceil(MOST_POINTS).max(1);
    scores.iter().step_by(stride).map(move |(x, both)| (*x, both[side]))
}

/// A line through each kind of score in `joined`, over faint dots for those `apart`.
fn score_layers(joined: &[Scores], apart: &[Scores]) -> Vec<Layer> {
    let sides = [(0, "training", BLUE), (1, "validation", VERMILION)];
    let faint = sides.map(|(side, _, colour)| Layer::new(Mark::Dots(2.0), colour.mix(0.2), points_of(apart, side)));
    let radius = if joined.len() > 40 { 1.8 } else { 3.5 };
    let lines = sides.into_iter().flat_map(|(side, name, colour)| {
        let layer = |mark| Layer::new(mark, colour, points_of(joined, side));
        [layer(Mark::Line(2.0)).named(name), layer(Mark::Dots(radius))]
    });
    faint.into_iter().chain(lines).collect()
}

fn every_score<'a>(scores: impl IntoIterator<Item = &'a Scores>) -> Vec<f64> {
    scores.into_iter().flat_map(|(_, both)| *both).collect()
}

fn setting(point: &ValidationPoint, name: &str) -> Option<f64> {
    point.description.hyperparameter(name)?.as_f64()
}

/// Of the hyperparameters that vary, the one that most candidates state, and then the one with the most values.
/// Also whether those are whole numbers.
fn varied(points: &[ValidationPoint]) -> Option<(&str, bool)> {
    let settings = points.iter().flat_map(|point| point.description.hyperparameters());
    let mut values: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    settings
        .filter(|(_, value)| value.as_f64().is_some())
        .for_each(|(name, value)| values.entry(name).or_default().push(value));
    let merits = values.into_iter().map(|(name, values)| {
        let distinct: HashSet<u64> = values.iter().filter_map(|value| value.as_f64()).map(f64::to_bits).collect();
        (values.len(), distinct.len(), name, values.iter().all(|value| matches!(value, Value::Integer(_))))
    });
    merits.filter(|&(_, distinct, ..)| distinct > 1).max().map(|(.., name, is_whole)| (name, is_whole))
}

/// The hyperparameters of `point` other than `varied`.
fn other_settings<'a>(point: &'a ValidationPoint, varied: &str) -> Vec<(&'a str, &'a Value)> {
    point.description.hyperparameters().filter(|(name, _)| *name != varied).collect()
}

/// A note that names the `points`, if there are any: each with its validation score if they are few.
fn listing(start: &str, points: &[&ValidationPoint]) -> Option<String> {
    let entries = points.iter().map(|point| format!("{} at {}", point.name, score(point.validation)));
    match points.len() {
        0 => None,
        1..=MOST_LISTED => Some(format!("{start}: {}.", entries.collect::<Vec<_>>().join(", "))),
        count => Some(format!("{start}: {}.", counted(count, "candidate"))),
    }
}

/// An axis for the `settings`, and where on it a setting of zero goes, which a logarithm would lose.
fn setting_axis(name: &str, is_whole: bool, settings: &[f64]) -> (Axis, f64) {
    let ratio = if is_whole { WHOLE_LOG_RATIO } else { LOG_RATIO };
    match extent(settings.iter().copied().filter(|&setting| setting != 0.0)) {
        Some((low, high)) if low > 0.0 && high >= ratio * low && !settings.contains(&0.0) => {
            (Axis::logarithmic(name, [low, high]), 0.0)
        }
        Some((low, high)) if low > 0.0 && high >= ratio * low && !is_whole => {
            let zero = low / (high / low).powf(0.2);
            let mut axis = Axis::logarithmic(name, [zero, high]);
            axis.ticks.retain(|&(value, _)| value > low / 1.5);
            axis.ticks.insert(0, (zero, "0".to_owned()));
            (axis, zero)
        }
        _ if is_whole => (Axis::whole(name, settings.iter().copied()), 0.0),
        _ => (Axis::linear(name, settings.iter().copied()), 0.0),
    }
}

impl Plot {
    /// Training and validation scores against the hyperparameter that varies, from simple to flexible.
    ///
    /// Take the curve from [`Selection::validation_curves`](crate::select::Selection::validation_curves). If several
    /// hyperparameters vary, the axis is the one with the most values. The lines then keep the best candidate's other
    /// settings, and the remaining candidates are faint dots. Of more than 500, an even spread is drawn. Settings that
    /// span a factor of 20, or 100 for whole numbers, get a logarithmic axis.
    pub fn validation_curve(curve: &ValidationCurve) -> Self {
        let varied = varied(&curve.points);
        let (name, is_whole) = varied.unwrap_or(("complexity", false));
        let value = |point: &ValidationPoint| varied.map_or(Some(point.complexity), |_| setting(point, name));
        let (points, unplaced): (Vec<_>, Vec<_>) = curve.points.iter().partition(|point| value(point).is_some());
        let values: Vec<f64> = curve.points.iter().filter_map(value).collect();
        let (mut x, zero) = setting_axis(name, is_whole, &values);
        let position = |point| value(point).filter(|&value| value != 0.0).unwrap_or(zero);
        let scores = |point| (position(point), [point.training.unwrap_or(f64::NAN), point.validation]);

        let chosen = points.iter().find(|point| point.is_chosen);
        let best = chosen.or(points.iter().min_by(|a, b| curve.direction.compare(a.validation, b.validation)));
        let held = best.filter(|_| varied.is_some()).map(|best| other_settings(best, name));
        let is_joined =
            |point: &&ValidationPoint| held.as_ref().is_none_or(|held| other_settings(point, name) == *held);
        let (joined, apart): (Vec<_>, Vec<_>) = points.iter().copied().partition(is_joined);
        let ends = joined.first().zip(joined.last()).filter(|(simplest, last)| simplest.complexity < last.complexity);
        if let Some((simplest, last)) = ends {
            x = if position(simplest) > position(last) { x.reversed() } else { x };
            x.label += " (more flexible →)";
        }
        let [mut line, dots] = [&joined, &apart].map(|part| part.iter().copied().map(scores).collect::<Vec<Scores>>());
        line.sort_by(|a, b| a.0.total_cmp(&b.0));

        let needed = Vec::from_iter(best.map(|point| point.validation));
        let y = Axis::of_scores(&curve.metric, &every_score(line.iter().chain(&dots)), &needed);
        let mut layers = score_layers(&line, &dots);
        layers.extend(chosen.map(|point| {
            let name = format!("chosen, at {}", score(point.validation));
            Layer::new(Mark::Rings(8.0), INK, [(position(point), point.validation)]).named(name)
        }));

        let held: Vec<String> = held.iter().flatten().map(|(other, value)| format!("{other}={value}")).collect();
        let held = if held.is_empty() { "the other settings at their defaults".to_owned() } else { held.join(", ") };
        let is_off = |point: &&ValidationPoint| !(0.0..=1.0).contains(&y.share(point.validation));
        let notes = [
            (!dots.is_empty()).then(|| format!("The lines are for {held}; faint dots are the rest.")),
            (line.len().max(dots.len()) > MOST_POINTS).then(|| "An even spread of the candidates is drawn.".to_owned()),
            listing(&format!("Not drawn, having no {name}"), &unplaced),
            listing("Off the scale", &joined.into_iter().filter(is_off).collect::<Vec<_>>()),
        ];
        let title = format!("{}: {} against {name}", curve.model, curve.metric);
        let subtitle = format!("{}; {}", counted(curve.points.len(), "candidate"), which_is_better(curve.direction));
        Self::new(title, subtitle, x, y, layers).with_notes(notes.into_iter().flatten())
    }

    /// Training and validation scores against the number of training rows.
    ///
    /// Take the curve from [`Selection::learning_curve`](crate::select::Selection::learning_curve).
    pub fn learning_curve(curve: &LearningCurve) -> Self {
        let scores: Vec<Scores> = (curve.points.iter())
            .map(|point| (point.rows, [point.training, point.validation.clone().ok()].map(|s| s.unwrap_or(f64::NAN))))
            .collect();
        let x = Axis::whole("training rows", scores.iter().map(|(rows, _)| *rows));
        let y = Axis::of_scores(&curve.metric, &every_score(&scores), &every_score(scores.last()));
        let failures = curve.points.iter().filter(|point| point.validation.is_err()).count();
        Self::new("Learning curve", &curve.model, x, y, score_layers(&scores, &[]))
            .with_notes((failures > 0).then(|| format!("The model failed at {}.", counted(failures, "size"))))
    }
}
