//! A Gaussian process: what the results so far say of the points not yet tried (Rasmussen and Williams 2006).
//!
//! Its kernel is the rational quadratic 1 / (1 + r²)², where r² sums the squared distances along each hyperparameter,
//! each up to 1 and times that hyperparameter's weight. It needs only arithmetic, which is quick and exact everywhere.

use crate::numeric::sum::lane_sum;

/// Points are judged this many at a time, so that the loops vectorise.
pub(super) const LANES: usize = 8;

/// A fit takes this many steps of ascent, divided by the points. It goes on from the last fit's settings, which more
/// points make surer.
const ASCENT_WORK: usize = 100;

/// The priors of the logarithms of the noise and of the weights' sum: their means and standard deviations.
const NOISE_PRIOR: (f64, f64) = (-5.0, 1.5);
const WEIGHT_PRIOR: (f64, f64) = (2.3, 1.2);

/// It keeps the covariance positive definite, however close two points are.
const LEAST_NOISE: f64 = 1e-6;

/// A setting of the kernel, as the logarithm of its ratio to the prior's mean. It climbs by the signs of its slopes (Rprop).
#[derive(Clone, Copy)]
struct Setting {
    offset: f64,
    stride: f64,
}

impl Setting {
    const START: Self = Self { offset: 0.0, stride: 0.4 };

    fn climb(&mut self, likelihood_slope: f64, deviation: f64) {
        let slope = likelihood_slope - self.offset / (deviation * deviation);
        let change = if slope * self.stride > 0.0 { 1.3 } else { 0.5 };
        self.stride = (self.stride.abs() * change).clamp(0.1, 0.7).copysign(slope);
        self.offset += self.stride;
    }
}

pub(super) struct Surrogate {
    noise: Setting,
    /// One for each hyperparameter. New ones come last.
    settings: Vec<Setting>,
    weights: Vec<f64>,
    /// For each hyperparameter, its place in each known point.
    columns: Vec<Vec<f64>>,
    /// The rows of the Cholesky factor L of the known points' covariance, with the diagonal inverted.
    factor: Vec<Vec<f64>>,
    /// L⁻¹ times the known values.
    whitened: Vec<f64>,
    /// The variance of the values that the kernel's 1 stands for.
    variance: f64,
}

/// What is expected at a point.
#[derive(Clone, Copy)]
pub(super) struct Belief {
    pub mean: f64,
    pub deviation: f64,
}

impl Surrogate {
    pub fn new() -> Self {
        let (settings, weights, columns, factor, whitened) = Default::default();
        Self { noise: Setting::START, settings, weights, columns, factor, whitened, variance: 1.0 }
    }

    /// Learns `values`, at the points whose places are in `columns`. Far from them all, it expects 0.
    pub fn fit(&mut self, columns: Vec<Vec<f64>>, values: &[f64]) {
        self.settings.resize(columns.len(), Setting::START);
        self.columns = columns;
        for _ in 0..(ASCENT_WORK / values.len()).clamp(1, 6) {
            self.factorise(values);
            self.ascend();
        }
        self.factorise(values);
    }

    /// Takes the value at one more point to be what is expected there, which leaves little doubt near it.
    pub fn assume(&mut self, places: &[f64]) {
        self.columns.iter_mut().zip(places).for_each(|(column, &place)| column.push(place));
        self.extend_factor();
        self.whitened.push(0.0);
    }

    /// `places` has, for each hyperparameter, its place in each of the points.
    pub fn beliefs(&self, places: &[[f64; LANES]]) -> [Belief; LANES] {
        let mut solved: Vec<[f64; LANES]> = Vec::with_capacity(self.factor.len());
        let (mut means, mut explained) = ([0.0; LANES], [0.0; LANES]);
        for (known, row) in self.factor.iter().enumerate() {
            let mut own = [0.0; LANES];
            for ((column, weight), places) in self.columns.iter().zip(&self.weights).zip(places) {
                (0..LANES).for_each(|lane| own[lane] += weight * apart(column[known], places[lane]));
            }
            own = own.map(kernel);
            for (earlier, entry) in solved.iter().zip(row) {
                (0..LANES).for_each(|lane| own[lane] -= entry * earlier[lane]);
            }
            own = own.map(|value| value * row[known]);
            (0..LANES).for_each(|lane| means[lane] += own[lane] * self.whitened[known]);
            (0..LANES).for_each(|lane| explained[lane] += own[lane] * own[lane]);
            solved.push(own);
        }
        std::array::from_fn(|lane| Belief {
            mean: means[lane],
            deviation: (self.variance * (1.0 - explained[lane]).max(LEAST_NOISE)).sqrt(),
        })
    }

    fn noise(&self) -> f64 {
        (NOISE_PRIOR.0 + self.noise.offset).exp() + LEAST_NOISE
    }

    /// r² from one known point to each of those before it.
    fn distances(&self, known: usize) -> Vec<f64> {
        let mut all = vec![0.0; known];
        for (column, weight) in self.columns.iter().zip(&self.weights) {
            let own = column[known];
            all.iter_mut().zip(column).for_each(|(sum, &place)| *sum += weight * apart(own, place));
        }
        all
    }

    fn factorise(&mut self, values: &[f64]) {
        let weight = |setting: &Setting| (WEIGHT_PRIOR.0 + setting.offset).exp() / self.settings.len() as f64;
        self.weights = self.settings.iter().map(weight).collect();
        self.factor.clear();
        values.iter().for_each(|_| self.extend_factor());
        self.whitened = self.solve(values.to_vec());
        self.variance = (dot(&self.whitened, &self.whitened) / values.len() as f64).max(LEAST_NOISE);
    }

    fn extend_factor(&mut self) {
        let mut row = self.solve(self.distances(self.factor.len()).into_iter().map(kernel).collect());
        row.push((1.0 + self.noise() - dot(&row, &row)).max(LEAST_NOISE).sqrt().recip());
        self.factor.push(row);
    }

    /// L⁻¹ times `values`.
    fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (known, row) in self.factor.iter().enumerate() {
            values[known] = (values[known] - dot(&row[..known], &values[..known])) * row[known];
        }
        values
    }

    /// One step up the posterior density of the settings.
    ///
    /// The likelihood's slope is half the sum of (ααᵀ / variance − K⁻¹) ∘ dK, where α is K⁻¹ times the values.
    fn ascend(&mut self) {
        // The columns of L⁻¹, each from its diagonal on.
        let inverse_column = |first: usize| {
            let mut column = vec![self.factor[first][first]];
            for (known, row) in self.factor.iter().enumerate().skip(first + 1) {
                column.push(-dot(&row[first..known], &column) * row[known]);
            }
            column
        };
        let inverse = Vec::from_iter((0..self.factor.len()).map(inverse_column));
        let alpha = Vec::from_iter(inverse.iter().enumerate().map(|(at, column)| dot(column, &self.whitened[at..])));
        let surprise =
            |a: usize, b: usize| alpha[a] * alpha[b] / self.variance - dot(&inverse[a], &inverse[b][a - b..]);
        let (mut slopes, mut noise_slope) = (vec![0.0; self.settings.len()], 0.0);
        for known in 0..alpha.len() {
            let mut pulls = self.distances(known);
            for (other, pull) in pulls.iter_mut().enumerate() {
                *pull = surprise(known, other) * -2.0 * kernel(*pull) / (1.0 + *pull);
            }
            for (slope, column) in slopes.iter_mut().zip(&self.columns) {
                *slope += lane_sum(&pulls, &column[..known], |pull, place| pull * apart(column[known], place));
            }
            noise_slope += surprise(known, known) / 2.0;
        }
        self.noise.climb(noise_slope * self.noise(), NOISE_PRIOR.1);
        for ((setting, slope), weight) in self.settings.iter_mut().zip(slopes).zip(&self.weights) {
            setting.climb(slope * weight, WEIGHT_PRIOR.1);
        }
    }
}

fn apart(a: f64, b: f64) -> f64 {
    let square = (a - b) * (a - b);
    // Unlike `min`, this is one instruction.
    if square < 1.0 { square } else { 1.0 }
}

fn kernel(squared_distance: f64) -> f64 {
    ((1.0 + squared_distance) * (1.0 + squared_distance)).recip()
}

/// `simd::dot` rounds by the processor's vector width, which could change what is proposed.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    lane_sum(a, b, |a, b| a * b)
}
