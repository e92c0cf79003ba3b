//! What a plot draws, in the units of its axes.

use plotters::style::{Color, RGBAColor, RGBColor};

pub(super) type Point = (f64, f64);

// From the palette of Okabe and Ito, whose colours stay apart under the common kinds of colour blindness.
pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub(super) const SKY: RGBColor = RGBColor(86, 180, 233);
pub(super) const PALETTE: [RGBColor; 6] =
    [BLUE, VERMILION, RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(230, 159, 0), SKY];

pub(super) const INK: RGBColor = RGBColor(31, 35, 40);
pub(super) const SLATE: RGBColor = RGBColor(89, 99, 110);
pub(super) const GREY: RGBColor = RGBColor(165, 172, 180);
pub(super) const MIST: RGBColor = RGBColor(230, 233, 237);

#[derive(Debug, Clone)]
pub(super) enum Mark {
    /// A line of this width through the points.
    Line(f64),
    /// A disc of this radius at each point, or a triangle at the edge if it is off the scale.
    Dots(f64),
    /// A circle of this radius around each point.
    Rings(f64),
    /// A rectangle between each two points.
    Boxes,
    /// This text, in a font of this size, at each point.
    Text(String, f64),
}

#[derive(Debug, Clone)]
pub(super) struct Layer {
    pub mark: Mark,
    pub colour: RGBAColor,
    pub points: Vec<Point>,
    /// Its entry in the legend. Of layers with the same name, the first has the entry.
    pub name: Option<String>,
}

impl Layer {
    pub fn new(mark: Mark, colour: impl Color, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().filter(|(x, y)| !x.is_nan() && !y.is_nan()).collect();
        Self { mark, colour: colour.to_rgba(), points, name: None }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}
