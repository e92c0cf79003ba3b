//! ROC, precision-recall and calibration curves, for one class or many.

use plotters::style::Color;

use super::Plot;
use super::axis::Axis;
use super::layer::{GREY, Layer, Mark, PALETTE, Point, SLATE};
use super::text::shortened;
use crate::metric::{CalibrationCurve, PrecisionRecallCurve, RocCurve};
use crate::report::number::counted;

const MOST_CURVES: usize = 30;
const HEIGHT: f64 = 380.0;

/// A point is left out if it is this near to the last one drawn, which is about a pixel.
const NEAR: f64 = 1.0 / 400.0;

/// The most bins of a calibration curve that get a dot each.
const MOST_DOTS: usize = 50;

/// The room for a class's name in the legend, in ems.
const NAME_ROOM: f64 = 11.0;

/// One class's curve in the unit square.
struct Curve<'a> {
    class: &'a str,
    points: Vec<Point>,
    /// The radius of a dot at each point, if there are dots.
    radii: Vec<f64>,
    /// Its summary for the legend.
    figure: String,
    /// Lower is worse.
    merit: f64,
}

fn thinned(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let (mut kept, mut points) = (Vec::<Point>::new(), points.into_iter().peekable());
    while let Some((x, y)) = points.next() {
        let is_near = kept.last().is_some_and(|last| (x - last.0).abs().max((y - last.1).abs()) < NEAR);
        if is_near && points.peek().is_some() {
            continue;
        }
        // A step that goes on in the same direction only moves the last corner.
        if let [.., a, b] = kept[..]
            && (a.1 == y && b.1 == y || a.0 == x && b.0 == x && (a.1 < b.1) == (b.1 < y))
        {
            kept.pop();
        }
        kept.push((x, y));
    }
    kept
}

fn pairs<'a>(x: &'a [f64], y: &'a [f64]) -> impl Iterator<Item = Point> + 'a {
    x.iter().copied().zip(y.iter().copied())
}

/// `diagonal` is the name of that line, if it is drawn.
fn unit_square(title: &str, [x, y]: [&str; 2], diagonal: Option<&str>, mut curves: Vec<Curve<'_>>) -> Plot {
    let count = curves.len();
    if count > PALETTE.len() {
        curves.sort_by(|a, b| a.merit.total_cmp(&b.merit));
        curves.truncate(MOST_CURVES);
    }
    let subtitle = match &curves[..] {
        [only] => format!("Class {} against the rest", only.class),
        _ => "Each class against the rest".to_owned(),
    };
    let diagonal = diagonal.map(|name| Layer::new(Mark::Line(1.0), SLATE, [(0.0, 0.0), (1.0, 1.0)]).named(name));
    let grey = curves.iter().skip(PALETTE.len());
    let grey =
        grey.map(|curve| Layer::new(Mark::Line(1.0), GREY.mix(0.6), curve.points.clone()).named("other classes"));
    let mut layers: Vec<Layer> = diagonal.into_iter().chain(grey).collect();
    for (curve, colour) in curves.iter().zip(PALETTE) {
        let name = format!("{} ({})", shortened(curve.class, 1.0, NAME_ROOM), curve.figure);
        layers.push(Layer::new(Mark::Line(2.0), colour, curve.points.clone()).named(name));
        let dots = curve.points.iter().zip(&curve.radii);
        layers.extend(dots.map(|(&point, &radius)| Layer::new(Mark::Dots(radius), colour, [point])));
    }
    let notes = [
        (count > PALETTE.len())
            .then(|| format!("The worst {} of {} have colours.", PALETTE.len(), counted(count, "curve"))),
        (count > MOST_CURVES).then(|| format!("Only the worst {MOST_CURVES} are drawn.")),
    ];
    let plot = Plot::new(title, subtitle, Axis::linear(x, [0.0, 1.0]), Axis::linear(y, [0.0, 1.0]), layers);
    Plot { height: HEIGHT, ..plot.with_notes(notes.into_iter().flatten()) }
}

impl Curve<'_> {
    fn with_area(class: &str, points: impl IntoIterator<Item = Point>, area: f64) -> Curve<'_> {
        Curve { class, points: thinned(points), radii: Vec::new(), figure: format!("area {area:.3}"), merit: area }
    }
}

impl Plot {
    /// The ROC curves of one class or several. Of many, the 30 with the least area are drawn, and the least 6 have
    /// colours.
    ///
    /// ```
    /// use heldout::metric::{RocCurve, Truth};
    /// use heldout::plot::Plot;
    ///
    /// let outcomes = Truth::labels(["ham", "spam", "spam"]).scores_of("spam", &[0.5, 0.5, 0.9])?;
    /// let svg = Plot::roc_curves(&[RocCurve::new(&outcomes, "spam")?]).to_string();
    /// assert!(svg.contains("spam (area 0.750)"));
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn roc_curves(curves: &[RocCurve]) -> Self {
        let curves = curves.iter().map(|roc| {
            Curve::with_area(roc.class(), pairs(roc.false_positive_rates(), roc.true_positive_rates()), roc.area())
        });
        unit_square("ROC curve", ["false positive rate", "true positive rate"], Some("chance"), curves.collect())
    }

    /// The precision-recall curves of one class or several, as the steps whose area is the average precision.
    pub fn precision_recall_curves(curves: &[PrecisionRecallCurve]) -> Self {
        let curves = curves.iter().map(|curve| {
            let earlier = std::iter::once(&0.0).chain(curve.recalls());
            let steps = pairs(curve.recalls(), curve.precisions()).zip(earlier);
            Curve::with_area(curve.class(), steps.flat_map(|(end, &start)| [(start, end.1), end]), curve.area())
        });
        unit_square("Precision-recall curve", ["recall", "precision"], None, curves.collect())
    }

    /// The calibration curves of one class or several. A larger dot is a bin with more rows.
    ///
    /// The legend gives each curve's gap: its distance from the diagonal, averaged over the rows.
    pub fn calibration_curves(curves: &[CalibrationCurve]) -> Self {
        let curves = curves.iter().map(|curve| {
            let (points, weights) = (pairs(curve.mean_probabilities(), curve.observed_shares()), curve.weights());
            let (points, total) = (Vec::from_iter(points), weights.iter().sum::<f64>());
            let gap: f64 = points.iter().zip(weights).map(|((x, y), weight)| (x - y).abs() * (weight / total)).sum();
            let (points, radii) = match points.len() {
                ..=MOST_DOTS => (points, weights.iter().map(|weight| 2.0 + 6.0 * (weight / total).sqrt()).collect()),
                bins => (points.into_iter().step_by(bins.div_ceil(10 * MOST_DOTS)).collect(), Vec::new()),
            };
            Curve { class: curve.class(), points, radii, figure: format!("gap {gap:.3}"), merit: -gap }
        });
        let labels = ["predicted probability", "observed share"];
        unit_square("Calibration curve", labels, Some("calibrated"), curves.collect())
            .with_note("Larger dots hold more rows. The gap is the rows' mean distance from the diagonal.")
    }
}
