//! Shapes and text at positions in pixels, on the SVG backend of plotters.

use std::fmt;

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform, WHITE};

use super::layer::Point;
use super::text::escaped;

/// The backend takes whole coordinates, which would make curves jagged, so it draws this many times too large.
const ZOOM: f64 = 10.0;

/// The backend divides font sizes by this.
const FONT_FACTOR: f64 = 1.24;

/// How text is set. It is centred vertically on its position.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: plotters::style::RGBAColor,
    pub anchor: HPos,
    pub is_bold: bool,
    pub runs_upwards: bool,
}

impl Font {
    pub fn new(size: f64, colour: impl Color, anchor: HPos) -> Self {
        Self { size, colour: colour.to_rgba(), anchor, is_bold: false, runs_upwards: false }
    }
}

pub(super) struct Canvas<'a>(SVGBackend<'a>);

fn zoomed((x, y): Point) -> (i32, i32) {
    ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32)
}

fn length(pixels: f64) -> u32 {
    (pixels * ZOOM).round() as u32
}

fn written<E>(result: Result<(), E>) -> fmt::Result {
    result.map_err(|_| fmt::Error)
}

impl Canvas<'_> {
    /// Writes a white document of `size`, with what `draw` puts on it.
    pub fn document(
        f: &mut fmt::Formatter<'_>,
        title: &str,
        size: Point,
        draw: impl FnOnce(&mut Canvas<'_>) -> fmt::Result,
    ) -> fmt::Result {
        let ((width, height), mut svg) = ((size.0.ceil(), size.1.ceil()), String::new());
        let (right, bottom) = (length(width), length(height));
        let mut canvas = Canvas(SVGBackend::with_string(&mut svg, (right, bottom)));
        canvas.rectangle((0.0, 0.0), (width, height), WHITE)?;
        draw(&mut canvas)?;
        drop(canvas);
        // The backend's opening tag would show the drawing at its zoomed size.
        let (_, content) = svg.split_once('\n').ok_or(fmt::Error)?;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {right} {bottom}" role="img" stroke-linejoin="round">"#)?;
        write!(f, "<title>{}</title>\n{content}", escaped(title))
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f64, colour: impl Color) -> fmt::Result {
        written(self.0.draw_path(points.into_iter().map(zoomed), &colour.stroke_width(length(width))))
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: impl Color) -> fmt::Result {
        written(self.0.draw_circle(zoomed(centre), length(radius), &colour.filled(), true))
    }

    pub fn ring(&mut self, centre: Point, radius: f64, colour: impl Color) -> fmt::Result {
        written(self.0.draw_circle(zoomed(centre), length(radius), &colour.stroke_width(length(1.6)), false))
    }

    pub fn polygon(&mut self, corners: [Point; 3], colour: impl Color) -> fmt::Result {
        written(self.0.fill_polygon(corners.map(zoomed), &colour.filled()))
    }

    /// It is at least a pixel wide, so that one row in a million shows.
    pub fn rectangle(&mut self, a: Point, b: Point, colour: impl Color) -> fmt::Result {
        let (first, last) = ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        written(self.0.draw_rect(zoomed(first), zoomed((last.0.max(first.0 + 1.0), last.1)), &colour.filled(), true))
    }

    /// `text` must be [printable](super::text::printable). The backend escapes its markup.
    pub fn text(&mut self, text: &str, at: Point, font: Font) -> fmt::Result {
        let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if font.runs_upwards { FontTransform::Rotate270 } else { FontTransform::None };
        let face = FontDesc::new(FontFamily::SansSerif, font.size * ZOOM * FONT_FACTOR, weight).transform(turn);
        written(self.0.draw_text(text, &face.color(&font.colour).pos(Pos::new(font.anchor, VPos::Center)), zoomed(at)))
    }
}
