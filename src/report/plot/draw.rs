//! Lays a plot out and draws it.

use std::fmt;

use plotters::style::text_anchor::HPos;

use super::Plot;
use super::axis::Scale;
use super::canvas::{Canvas, Font};
use super::clip::clipped;
use super::layer::{GREY, INK, Layer, MIST, Mark, Point, SLATE};
use super::text::{shortened, width, wrapped};

const TITLE_SIZE: f64 = 16.0;
const TEXT_SIZE: f64 = 13.0;
const SMALL_SIZE: f64 = 12.0;

/// Bold type is this much wider.
const BOLD: f64 = 1.15;

const PADDING: f64 = 16.0;
const LINE: f64 = 19.0;
const NOTE_LINE: f64 = 16.0;
const GAP: f64 = 7.0;
const SWATCH: f64 = 18.0;

/// The most room for a name: beside the vertical axis as a share of the width, and below the other in pixels.
const SIDE_SHARE: f64 = 0.36;
const UPRIGHT_ROOM: f64 = 130.0;

/// Where everything goes, in pixels from the top left.
struct Layout<'a> {
    plot: &'a Plot,
    legend: Vec<(Point, String, &'a Layer)>,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    /// The height of the names below the horizontal axis, if they are too wide to lie side by side.
    upright: Option<f64>,
}

fn widest(ticks: &[(f64, String)], room: f64) -> f64 {
    ticks.iter().map(|(_, label)| width(&shortened(label, SMALL_SIZE, room), SMALL_SIZE)).fold(0.0, f64::max)
}

impl<'a> Layout<'a> {
    fn of(plot: &'a Plot) -> Self {
        let room = plot.width - 2.0 * PADDING;
        let mut baseline = PADDING + GAP + if plot.subtitle.is_empty() { 0.0 } else { LINE + 2.0 };
        let (mut legend, mut used, mut names) = (Vec::new(), f64::INFINITY, Vec::new());
        for layer in plot.layers.iter().filter(|layer| !layer.points.is_empty()) {
            let Some(name) = layer.name.as_ref().filter(|name| !names.contains(name)) else { continue };
            names.push(name);
            let name = shortened(name, SMALL_SIZE, 0.7 * room);
            let needed = SWATCH + GAP + width(&name, SMALL_SIZE);
            if used + needed > room {
                (used, baseline) = (0.0, baseline + LINE + if legend.is_empty() { GAP } else { 0.0 });
            }
            legend.push(((PADDING + used, baseline), name, layer));
            used += needed + PADDING;
        }
        let label = if plot.y.label.is_empty() { 0.0 } else { LINE + GAP };
        let left = (PADDING + label + widest(&plot.y.ticks, SIDE_SHARE * plot.width) + GAP).round();
        let (right, top) = (plot.width - PADDING - GAP, baseline + LINE);
        let needed = widest(&plot.x.ticks, f64::INFINITY) + GAP;
        let is_crowded = plot.x.scale == Scale::Names && needed * plot.x.ticks.len() as f64 > right - left;
        let upright = is_crowded.then(|| widest(&plot.x.ticks, UPRIGHT_ROOM));
        Self { plot, legend, left, right, top, bottom: top + plot.height.round(), upright }
    }

    /// The pixel of a point, or the nearest between the axes.
    fn place(&self, point: Point) -> Point {
        self.pixel(self.shares(point))
    }

    fn shares(&self, (x, y): Point) -> Point {
        (self.plot.x.share(x), self.plot.y.share(y))
    }

    fn pixel(&self, (across, up): Point) -> Point {
        let (across, up) = (across.clamp(0.0, 1.0), up.clamp(0.0, 1.0));
        (self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top))
    }

    /// The direction, on the page, in which a point lies off the scale.
    fn beyond(&self, (x, y): Point) -> Option<Point> {
        let side = |share: f64| (!(0.0..=1.0).contains(&share)).then(|| share.signum());
        side(self.plot.y.share(y)).map(|up| (0.0, -up)).or(side(self.plot.x.share(x)).map(|across| (across, 0.0)))
    }

    fn x_label_baseline(&self) -> f64 {
        self.bottom + GAP + self.upright.unwrap_or(SMALL_SIZE) + LINE
    }

    fn notes(&self) -> Vec<String> {
        let mut dots = self.plot.layers.iter().filter(|layer| matches!(layer.mark, Mark::Dots(_)));
        let has_triangle = dots.any(|layer| layer.points.iter().any(|&point| self.beyond(point).is_some()));
        let triangle = has_triangle.then_some("A triangle marks a value that is infinite or off the scale.");
        let notes = self.plot.notes.iter().map(String::as_str).chain(triangle);
        notes.flat_map(|note| wrapped(note, SMALL_SIZE, self.plot.width - 2.0 * PADDING)).collect()
    }

    fn draw_heading(&self, canvas: &mut Canvas<'_>) -> fmt::Result {
        let room = self.plot.width - 2.0 * PADDING;
        let bold = Font { is_bold: true, ..Font::new(TITLE_SIZE, INK, HPos::Left) };
        canvas.text(&shortened(&self.plot.title, BOLD * TITLE_SIZE, room), (PADDING, PADDING + GAP), bold)?;
        let subtitle = shortened(&self.plot.subtitle, TEXT_SIZE, room);
        canvas.text(&subtitle, (PADDING, PADDING + GAP + LINE + 2.0), Font::new(TEXT_SIZE, SLATE, HPos::Left))?;
        for &((x, y), ref name, layer) in &self.legend {
            let centre = (x + SWATCH / 2.0, y);
            match layer.mark {
                Mark::Line(width) => canvas.line([(x, y), (x + SWATCH, y)], width.max(1.5), layer.colour),
                Mark::Dots(radius) => canvas.disc(centre, radius.max(3.5), layer.colour),
                Mark::Rings(radius) => canvas.ring(centre, radius.min(6.0), layer.colour),
                Mark::Boxes | Mark::Text(..) => canvas.rectangle((x, y - 6.0), (x + SWATCH, y + 6.0), layer.colour),
            }?;
            canvas.text(name, (x + SWATCH + GAP, y), Font::new(SMALL_SIZE, INK, HPos::Left))?;
        }
        Ok(())
    }

    fn draw_x_axis(&self, canvas: &mut Canvas<'_>) -> fmt::Result {
        let (axis, mut labelled) = (&self.plot.x, f64::INFINITY);
        let room = widest(&axis.ticks, f64::INFINITY) + GAP;
        for (value, label) in &axis.ticks {
            let (x, _) = self.place((*value, 0.0));
            if axis.scale != Scale::Names {
                canvas.line([(x, self.top), (x, self.bottom)], 1.0, MIST)?;
            }
            let fits = (x - labelled).abs() >= room && x + width(label, SMALL_SIZE) / 2.0 <= self.plot.width;
            if self.upright.is_some() {
                let font = Font { runs_upwards: true, ..Font::new(SMALL_SIZE, SLATE, HPos::Right) };
                canvas.text(&shortened(label, SMALL_SIZE, UPRIGHT_ROOM), (x, self.bottom + GAP), font)?;
            } else if fits || axis.scale == Scale::Names {
                let (label, font) = (shortened(label, SMALL_SIZE, room), Font::new(SMALL_SIZE, SLATE, HPos::Center));
                canvas.text(&label, (x, self.bottom + GAP + SMALL_SIZE / 2.0), font)?;
                labelled = x;
            }
        }
        let label = shortened(&axis.label, TEXT_SIZE, self.right - self.left);
        let at = (self.left.midpoint(self.right), self.x_label_baseline());
        canvas.text(&label, at, Font::new(TEXT_SIZE, INK, HPos::Center))
    }

    fn draw_y_axis(&self, canvas: &mut Canvas<'_>) -> fmt::Result {
        let axis = &self.plot.y;
        for (value, label) in &axis.ticks {
            let (_, y) = self.place((0.0, *value));
            if self.plot.x.scale != Scale::Names {
                canvas.line([(self.left, y), (self.right, y)], 1.0, MIST)?;
            }
            let label = shortened(label, SMALL_SIZE, SIDE_SHARE * self.plot.width);
            canvas.text(&label, (self.left - GAP, y), Font::new(SMALL_SIZE, SLATE, HPos::Right))?;
        }
        let font = Font { runs_upwards: true, ..Font::new(TEXT_SIZE, INK, HPos::Center) };
        let label = shortened(&axis.label, TEXT_SIZE, self.bottom - self.top + 2.0 * LINE);
        canvas.text(&label, (PADDING + GAP, self.top.midpoint(self.bottom)), font)?;
        canvas.line([(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)], 1.0, GREY)
    }

    fn draw_layer(&self, canvas: &mut Canvas<'_>, layer: &Layer) -> fmt::Result {
        let (colour, mut pixels) = (layer.colour, layer.points.iter().map(|&point| self.place(point)));
        match layer.mark {
            Mark::Line(width) => (clipped(layer.points.iter().map(|&point| self.shares(point))).into_iter())
                .try_for_each(|part| canvas.line(part.into_iter().map(|shares| self.pixel(shares)), width, colour)),
            Mark::Dots(radius) => pixels.zip(&layer.points).try_for_each(|((x, y), &point)| match self.beyond(point) {
                None => canvas.disc((x, y), radius, colour),
                Some((right, down)) => {
                    let corner =
                        |ahead: f64, aside: f64| (x + ahead * right + aside * down, y + ahead * down + aside * right);
                    canvas.polygon([corner(6.0, 0.0), corner(-4.0, 5.5), corner(-4.0, -5.5)], colour)
                }
            }),
            Mark::Rings(radius) => pixels.try_for_each(|pixel| canvas.ring(pixel, radius, colour)),
            Mark::Boxes => (layer.points.chunks_exact(2))
                .try_for_each(|corners| canvas.rectangle(self.place(corners[0]), self.place(corners[1]), colour)),
            Mark::Text(ref text, size) => {
                pixels.try_for_each(|pixel| canvas.text(text, pixel, Font::new(size, colour, HPos::Center)))
            }
        }
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = Layout::of(self);
        let notes = layout.notes();
        let note_baseline = |note: usize| layout.x_label_baseline() + GAP + note as f64 * NOTE_LINE;
        Canvas::document(f, &self.title, (self.width, note_baseline(notes.len()) + PADDING), |canvas| {
            layout.draw_heading(canvas)?;
            layout.draw_x_axis(canvas)?;
            layout.draw_y_axis(canvas)?;
            self.layers.iter().try_for_each(|layer| layout.draw_layer(canvas, layer))?;
            let font = Font::new(SMALL_SIZE, SLATE, HPos::Left);
            notes.iter().zip(1..).try_for_each(|(note, line)| canvas.text(note, (PADDING, note_baseline(line)), font))
        })
    }
}
