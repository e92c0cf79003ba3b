//! Cuts a line to the area between the axes, so that it leaves at its true slope.

use super::layer::Point;

/// An infinite value is taken to be this many axis lengths away.
const FAR: f64 = 1e6;

/// The part of a segment that is in the unit square (Liang and Barsky).
fn inside(from: Point, to: Point) -> Option<[Point; 2]> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, end) in [(from.0, to.0), (from.1, to.1)] {
        if start != end {
            let (low, high) = (-start / (end - start), (1.0 - start) / (end - start));
            (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
        } else if !(0.0..=1.0).contains(&start) {
            return None;
        }
    }
    let at = |t: f64| (from.0 * (1.0 - t) + to.0 * t, from.1 * (1.0 - t) + to.1 * t);
    (enters <= leaves).then(|| [at(enters), at(leaves)])
}

/// The unbroken parts of the line through `points` that are in the unit square.
pub(super) fn clipped(points: impl Iterator<Item = Point>) -> Vec<Vec<Point>> {
    let points: Vec<Point> = points.map(|(x, y)| (x.clamp(-FAR, FAR), y.clamp(-FAR, FAR))).collect();
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for [start, end] in points.windows(2).filter_map(|ends| inside(ends[0], ends[1])) {
        match parts.last_mut() {
            Some(part) if part.last() == Some(&start) => part.push(end),
            _ => parts.push(vec![start, end]),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_where_it_is_outside() {
        let line = [(0.0, 0.0), (0.25, 0.5), (0.5, 1.5), (0.75, 1.5), (1.0, 0.5)];
        let parts = [vec![(0.0, 0.0), (0.25, 0.5), (0.375, 1.0)], vec![(0.875, 1.0), (1.0, 0.5)]];
        assert_eq!(clipped(line.into_iter()), parts);
    }
}
