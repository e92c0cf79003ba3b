//! Gauss-Legendre quadrature from 0 to 1.

/// Newton's method doubles its digits at each step, and starts with two.
const STEPS: usize = 6;

/// `count` points with their weights. They integrate any polynomial of degree below 2 × `count` exactly.
pub(super) fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    // The Legendre polynomial of degree n, and its slope.
    let legendre = |x: f64| {
        let next = |(own, before): (f64, f64), k: f64| (((2.0 * k - 1.0) * x * own - (k - 1.0) * before) / k, own);
        let (own, before) = (1..=count).map(|k| k as f64).fold((1.0, 0.0), next);
        (own, n * (x * own - before) / (x * x - 1.0))
    };
    let point = |root: usize| {
        let guess = (std::f64::consts::PI * (root as f64 + 0.75) / (n + 0.5)).cos();
        let x = (0..STEPS).fold(guess, |x, _| {
            let (value, slope) = legendre(x);
            x - value / slope
        });
        ((1.0 + x) / 2.0, ((1.0 - x * x) * legendre(x).1.powi(2)).recip())
    };
    (0..count).map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_below_twice_the_count_are_integrated_exactly() {
        for count in [1, 2, 3, 8, 60] {
            for power in 0..2 * count as i32 {
                let found: f64 = gauss_legendre(count).iter().map(|(t, weight)| weight * t.powi(power)).sum();
                assert!((found * f64::from(power + 1) - 1.0).abs() < 1e-12, "{count} points, power {power}");
            }
        }
    }
}
