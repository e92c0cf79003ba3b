//! k-NN as the docs define it, by brute force.

use heldout::ndarray::{Array2, ArrayView1};

const TIE: f64 = 1.0 / (1_u64 << 40) as f64;

pub struct Definition<'a> {
    pub x: &'a Array2<f64>,
    pub weights: &'a [f64],
    pub scaled: bool,
    pub by_distance: bool,
}

/// A training row, its squared distance and its vote.
pub type Vote = (usize, f64, f64);

impl Definition<'_> {
    /// The rows of `training` that can vote, and each column's scale on them.
    pub fn fit(&self, training: &[usize]) -> (Vec<usize>, Vec<f64>) {
        let rows: Vec<usize> = training.iter().copied().filter(|&row| self.weights[row] > 0.0).collect();
        let total: f64 = rows.iter().map(|&row| self.weights[row]).sum();
        let scale = |column: ArrayView1<'_, f64>| {
            let mean_of = |term: &dyn Fn(f64) -> f64| {
                rows.iter().map(|&row| self.weights[row] * term(column[row] - column[rows[0]])).sum::<f64>() / total
            };
            let mean = mean_of(&|value| value);
            match mean_of(&|value| (value - mean).powi(2)) {
                _ if !self.scaled => 1.0,
                0.0 => 0.0,
                variance => variance.sqrt().recip(),
            }
        };
        let scales = self.x.columns().into_iter().map(scale).collect();
        (rows, scales)
    }

    /// The shares of the vote on row `query`, nearest first.
    pub fn votes(&self, (rows, scales): &(Vec<usize>, Vec<f64>), query: usize, k: usize) -> Vec<Vote> {
        let term = |row: usize, j: usize| ((self.x[[row, j]] - self.x[[query, j]]) * scales[j]).powi(2);
        let mut all: Vec<(usize, f64)> =
            rows.iter().map(|&row| (row, (0..scales.len()).fold(0.0, |sum, j| sum + term(row, j)))).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let nearer = all.iter().filter(|(_, distance)| *distance < all[k - 1].1 * (1.0 - TIE)).count();
        let within = all.iter().filter(|(_, distance)| distance * (1.0 - TIE) <= all[k - 1].1).count();
        let vote = |(rank, &(row, distance)): (usize, &(usize, f64))| {
            let place = if rank < nearer { 1.0 } else { (k - nearer) as f64 / (within - nearer) as f64 };
            let pull = match self.by_distance {
                false => 1.0,
                true if all[0].1 == 0.0 => f64::from(distance == 0.0),
                true => distance.sqrt().recip(),
            };
            (row, distance, place * pull * self.weights[row])
        };
        let votes: Vec<Vote> = all[..within].iter().enumerate().map(vote).collect();
        let total: f64 = votes.iter().map(|vote| vote.2).sum();
        votes.into_iter().map(|(row, distance, vote)| (row, distance, vote / total)).collect()
    }
}

pub fn mean(votes: &[Vote], y: &[f64]) -> f64 {
    votes.iter().map(|&(row, _, share)| share * y[row]).sum()
}

/// The winning class, and each class's share.
pub fn election(votes: &[Vote], labels: &[usize], classes: usize) -> (usize, Vec<f64>) {
    let of_class = |class: usize| votes.iter().filter(move |vote| labels[vote.0] == class);
    let shares: Vec<f64> = (0..classes).map(|class| of_class(class).map(|vote| vote.2).sum()).collect();
    let most = shares.iter().copied().fold(0.0, f64::max);
    let leaders = (0..classes).filter(|&class| shares[class] >= most * (1.0 - TIE));
    let distance = |class: usize| of_class(class).next().unwrap().1;
    let nearest = leaders.clone().map(distance).fold(f64::INFINITY, f64::min);
    (leaders.clone().find(|&class| distance(class) * (1.0 - TIE) <= nearest).unwrap(), shares)
}
