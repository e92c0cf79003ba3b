//! Standard test functions on the unit cube, less their minima. The domains are moved so that no minimum is in the middle.

use std::f64::consts::{E, PI};

/// A function of a choice among `branches`, and of `dimensions` numbers that belong to that branch alone.
pub struct Function {
    pub name: &'static str,
    pub branches: usize,
    pub dimensions: usize,
    pub at: fn(usize, &[f64]) -> f64,
}

pub const FUNCTIONS: [Function; 10] = [
    Function { name: "branin", branches: 1, dimensions: 2, at: |_, x| branin(x) },
    Function { name: "camel", branches: 1, dimensions: 2, at: |_, x| six_hump_camel(x) },
    Function { name: "rosenbrock", branches: 1, dimensions: 4, at: |_, x| rosenbrock(&on(-5.0, 10.0, x)) },
    Function { name: "rastrigin", branches: 1, dimensions: 4, at: |_, x| rastrigin(&on(-3.0, 7.0, x)) },
    Function { name: "ackley", branches: 1, dimensions: 5, at: |_, x| ackley(&on(-15.0, 35.0, x)) },
    Function { name: "styblinski_tang", branches: 1, dimensions: 5, at: |_, x| styblinski_tang(&on(-5.0, 5.0, x)) },
    Function { name: "hartmann", branches: 1, dimensions: 6, at: |_, x| hartmann(x) },
    Function { name: "levy", branches: 1, dimensions: 10, at: |_, x| levy(&on(-6.0, 14.0, x)) },
    Function { name: "branin_and_idle", branches: 1, dimensions: 12, at: |_, x| branin(x) },
    Function { name: "conditional", branches: 3, dimensions: 3, at: conditional },
];

fn on(low: f64, high: f64, x: &[f64]) -> Vec<f64> {
    x.iter().map(|x| low + (high - low) * x).collect()
}

fn branin(x: &[f64]) -> f64 {
    let (a, b) = (15.0 * x[0] - 5.0, 15.0 * x[1]);
    let valley = b - 5.1 * a * a / (4.0 * PI * PI) + 5.0 * a / PI - 6.0;
    valley * valley + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * (a.cos() + 1.0)
}

fn six_hump_camel(x: &[f64]) -> f64 {
    let (a, b) = (6.0 * x[0] - 3.0, 4.0 * x[1] - 2.0);
    (4.0 - 2.1 * a * a + a.powi(4) / 3.0) * a * a + a * b + 4.0 * (b * b - 1.0) * b * b + 1.031_628_5
}

fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (x[0] - 1.0).powi(2)).sum()
}

fn rastrigin(x: &[f64]) -> f64 {
    x.iter().map(|x| 10.0 + x * x - 10.0 * (2.0 * PI * x).cos()).sum()
}

fn ackley(x: &[f64]) -> f64 {
    let mean = |term: fn(&f64) -> f64| x.iter().map(term).sum::<f64>() / x.len() as f64;
    20.0 + E - 20.0 * (-0.2 * mean(|x| x * x).sqrt()).exp() - mean(|x| (2.0 * PI * x).cos()).exp()
}

fn styblinski_tang(x: &[f64]) -> f64 {
    x.iter().map(|x| (x.powi(4) - 16.0 * x * x + 5.0 * x) / 2.0 + 39.166_17).sum()
}

fn hartmann(x: &[f64]) -> f64 {
    const WELLS: [(f64, [f64; 6], [f64; 6]); 4] = [
        (1.0, [10.0, 3.0, 17.0, 3.5, 1.7, 8.0], [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886]),
        (1.2, [0.05, 10.0, 17.0, 0.1, 8.0, 14.0], [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991]),
        (3.0, [3.0, 3.5, 1.7, 10.0, 17.0, 8.0], [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650]),
        (3.2, [17.0, 8.0, 0.05, 10.0, 0.1, 14.0], [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381]),
    ];
    let well = |(depth, steepness, centre): (f64, [f64; 6], [f64; 6])| {
        depth * (-(0..6).map(|at| steepness[at] * (x[at] - centre[at]).powi(2)).sum::<f64>()).exp()
    };
    3.322_37 - WELLS.into_iter().map(well).sum::<f64>()
}

fn levy(x: &[f64]) -> f64 {
    let w = Vec::from_iter(x.iter().map(|x| (x - 1.0) / 4.0));
    let (last, others) = w.split_last().expect("it has dimensions");
    let wave = |at: f64| (PI * (at + 1.0)).sin().powi(2);
    let middle: f64 = others.iter().map(|&w| w * w * (1.0 + 10.0 * wave(w + 1.0 / PI))).sum();
    wave(w[0]) + middle + last * last * (1.0 + wave(2.0 * last))
}

/// A bowl in each branch. The deepest is also the narrowest.
fn conditional(branch: usize, x: &[f64]) -> f64 {
    let (floor, steepness, centre) = [(0.3, 1.0, 0.7), (0.0, 2.0, 0.25), (0.6, 0.5, 0.4)][branch];
    floor + steepness * x.iter().map(|x| (x - centre).powi(2)).sum::<f64>()
}
