//! Scales and their ticks, for values of any size.

use crate::text::separated;

/// The most steps between the ticks of an axis.
const MOST_STEPS: f64 = 8.0;
const MOST_WHOLE_STEPS: f64 = 12.0;

/// The share of the values' span that is left free at each end.
const MARGIN: f64 = 0.04;

/// Values that agree to this share of their size are drawn as one.
const RESOLUTION: f64 = 1e-12;

/// Ends are kept within this, so that their difference is finite.
const LARGEST: f64 = f64::MAX / 4.0;

/// Scores that are positive and differ by this factor get a logarithmic axis.
const LOG_RATIO: f64 = 100.0;

/// A score is wild if it is this many times the spread of the middle scores away from them.
const WILD: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Logarithmic,
    /// Name `i` stands at `i`.
    Names,
}

#[derive(Debug, Clone)]
pub(super) struct Axis {
    pub label: String,
    pub scale: Scale,
    pub ticks: Vec<(f64, String)>,
    /// The values at the left or bottom and at the other end, or their logarithms.
    ends: (f64, f64),
}

/// The least and greatest finite value.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Ends that hold the finite `values` with a margin, and are apart even if the values are not.
fn ends_around(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let (low, high) = extent(values).unwrap_or((0.0, 1.0));
    let (low, high) = (low.clamp(-LARGEST, LARGEST), high.clamp(-LARGEST, LARGEST));
    let size = low.abs().max(high.abs());
    let margin = match size * RESOLUTION {
        least if !least.is_normal() => 1.0,
        least if high - low <= least => size / 10.0,
        _ => (high - low) * MARGIN,
    };
    (low - margin, high + margin)
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`, and that power.
fn round_step(least: f64) -> (f64, i32) {
    let power = least.log10().floor() as i32;
    let steps = [(1.0, power), (2.0, power), (5.0, power), (1.0, power + 1)];
    let [one, two, five, ten] = steps.map(|(factor, power)| (factor * 10_f64.powf(power.into()), power));
    [one, two, five].into_iter().find(|&(step, _)| step >= least).unwrap_or(ten)
}

/// A multiple of 10^`power`, written as all on an axis that reaches `size` are.
fn tick_label(value: f64, power: i32, size: f64) -> String {
    let magnitude = size.log10().floor() as i32;
    let is_plain = (-4..7).contains(&magnitude) || (7..15).contains(&magnitude) && magnitude - power > 3;
    match value {
        0.0 => "0".to_owned(),
        _ if !is_plain => format!("{value:.*e}", (value.abs().log10().floor() as i32 - power).max(0) as usize),
        _ if power < 0 => format!("{value:.*}", -power as usize),
        _ => format!("{}{}", if value < 0.0 { "-" } else { "" }, separated(value.abs().round() as u64)),
    }
}

fn round_ticks((low, high): (f64, f64), least_step: f64) -> Vec<(f64, String)> {
    let (step, power) = round_step(least_step);
    let values = ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|count| count as f64 * step);
    values.map(|value| (value, tick_label(value, power, low.abs().max(high.abs())))).collect()
}

impl Axis {
    pub fn linear(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = ends_around(values);
        let ticks = round_ticks(ends, (ends.1 - ends.0) / MOST_STEPS);
        Self { label: label.into(), scale: Scale::Linear, ticks, ends }
    }

    /// A linear axis with ticks at whole numbers only.
    pub fn whole(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let axis = Self::linear(label, values);
        Self { ticks: round_ticks(axis.ends, ((axis.ends.1 - axis.ends.0) / MOST_WHOLE_STEPS).max(1.0)), ..axis }
    }

    /// Values that are not positive fall off it.
    pub fn logarithmic(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = ends_around(values.into_iter().map(f64::log10));
        let decades = ends.1 - ends.0;
        let factors: &[u8] = if decades < 3.0 { &[1, 2, 5] } else { &[1] };
        let stride = (decades / MOST_STEPS).ceil() as i32;
        let powers = (ends.0.floor() as i32..=ends.1.ceil() as i32).filter(|power| power % stride == 0);
        let tick = |factor: u8, power: i32| {
            let value = f64::from(factor) * 10_f64.powf(power.into());
            let is_plain = (-4..7).contains(&power);
            (value, if is_plain { tick_label(value, power, 1.0) } else { format!("{factor}e{power}") })
        };
        let ticks = powers.flat_map(|power| factors.iter().map(move |&factor| tick(factor, power)));
        let ticks = ticks.filter(|(value, _)| (ends.0..=ends.1).contains(&value.log10())).collect();
        Self { label: format!("{label}, log scale"), scale: Scale::Logarithmic, ticks, ends }
    }

    /// An axis that holds all of `needed`, and those `scores` that would not flatten the rest.
    pub fn of_scores(label: &str, scores: &[f64], needed: &[f64]) -> Self {
        let mut sorted: Vec<f64> = scores.iter().copied().filter(|score| score.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        if let Some(&low) = sorted.get(sorted.len() / 5) {
            let high = sorted[sorted.len() - 1 - sorted.len() / 5];
            let reach = (WILD * (high - low)).max(low.abs()).max(high.abs());
            sorted.retain(|score| reach == 0.0 || (low - reach..=high + reach).contains(score));
        }
        sorted.extend(needed);
        match extent(sorted.iter().copied()) {
            Some((low, high)) if low > 0.0 && high > LOG_RATIO * low => Self::logarithmic(label, sorted),
            _ => Self::linear(label, sorted),
        }
    }

    /// There must be at least one name.
    pub fn of_names(label: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<(f64, String)> = names.into_iter().zip(0..).map(|(name, at)| (f64::from(at), name)).collect();
        Self { label: label.into(), scale: Scale::Names, ends: (-0.5, ticks.len() as f64 - 0.5), ticks }
    }

    pub fn reversed(self) -> Self {
        Self { ends: (self.ends.1, self.ends.0), ..self }
    }

    /// How far along the axis `value` is: from 0 to 1 if it is on it.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.scale == Scale::Logarithmic { value.max(0.0).log10() } else { value };
        (value - self.ends.0) / (self.ends.1 - self.ends.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(&Axis::linear("", [0.0, 1.0])), "0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Axis::linear("", [-9000.0, 21_000.0])), "-10,000 -5,000 0 5,000 10,000 15,000 20,000");
        assert_eq!(labels(&Axis::linear("", [1e-30, 5e-30])), "1e-30 2e-30 3e-30 4e-30 5e-30");
        assert_eq!(labels(&Axis::whole("", [1.0, 3.0])), "1 2 3");
        assert_eq!(labels(&Axis::logarithmic("", [1e-6, 0.01])), "1e-6 1e-5 0.0001 0.001 0.01");
    }

    #[test]
    fn any_range_has_a_few_distinct_ticks_on_it() {
        let ranges = [[0.0, 0.0], [7.0, 7.0], [1.0, 1.0 + 1e-15], [1.7e9, 1.7e9 + 3.0], [5e-324, 1e-320]];
        for range in ranges.into_iter().chain([[f64::MIN, f64::MAX], [f64::INFINITY, f64::NAN], [1e-290, 2e-290]]) {
            let axis = Axis::linear("", range);
            assert!((2..=9).contains(&axis.ticks.len()), "{axis:?}");
            assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{axis:?}");
            assert!(axis.ticks.iter().all(|&(value, _)| (-0.001..=1.001).contains(&axis.share(value))), "{axis:?}");
        }
    }
}
