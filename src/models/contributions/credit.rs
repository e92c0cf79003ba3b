//! Sharing out one row's prediction, term by term or tree by tree.

use foldhash::HashMap;

use super::ContributionScale;
use super::players::Players;
use super::quadrature::gauss_legendre;
use crate::models::branch::{Branch, Test};

/// A fitted model that is a sum of terms or of trees.
pub(in crate::models) trait Explain: Sync {
    fn scale(&self) -> ContributionScale;

    /// Shares out its sum for `row` and `class`, which is 0 for regression, or says why it cannot.
    fn explain(&self, row: &[f64], class: usize, credit: &mut Credit<'_>) -> Result<(), &'static str>;
}

/// One row's contributions so far.
pub(in crate::models) struct Credit<'a> {
    pub base: f64,
    /// By player.
    pub(super) amounts: Vec<f64>,
    player_of: &'a [usize],
    /// The rules that trees have needed, by their number of points.
    rules: HashMap<usize, Vec<(f64, f64)>>,
}

/// A tree, and what its branches read of one row.
pub(in crate::models) struct TreeOfRow<'a, Q: Test> {
    pub branch: &'a dyn Fn(usize) -> Branch<Q>,
    /// The weight of the training rows that reached a node.
    pub weight: &'a dyn Fn(usize) -> f64,
    /// For what a branch tests: the model's column, and the row's cell unless its level is unknown.
    pub cell: &'a dyn Fn(usize) -> (usize, Option<Q::Cell>),
    /// What a leaf adds to the sum.
    pub value: &'a dyn Fn(usize) -> f64,
}

/// The share of a row that passes all of one player's tests on a path, with that player's columns known and unknown.
#[derive(Clone, Copy)]
struct Passing {
    known: f64,
    unknown: f64,
}

impl Passing {
    const ALL: Self = Self { known: 1.0, unknown: 1.0 };

    /// If the player is known with probability `t`.
    fn at(self, t: f64) -> f64 {
        self.unknown + t * (self.known - self.unknown)
    }

    /// The slope of the logarithm of [`at`](Self::at).
    fn growth(self, t: f64) -> f64 {
        (self.known - self.unknown) / self.at(t)
    }
}

/// A node, and the step down to it.
struct Visit {
    node: usize,
    /// Its parent's place among the visits.
    parent: usize,
    player: usize,
    before: Passing,
    after: Passing,
    /// The number of different players on its path.
    players: usize,
    /// Its share of the training weight.
    share: f64,
    /// Zero unless it is a leaf.
    value: f64,
}

impl<'a> Credit<'a> {
    pub(super) fn new(players: &'a Players) -> Self {
        let amounts = vec![0.0; players.names.len()];
        Self { base: 0.0, amounts, player_of: &players.of_column, rules: HashMap::default() }
    }

    /// Credits one of the model's columns.
    pub fn add(&mut self, column: usize, amount: f64) {
        self.amounts[self.player_of[column]] += amount;
    }

    /// Adds a tree's Shapley values. Where a player is unknown, the row goes both ways as the training weight did.
    ///
    /// If each player is known with probability t, a leaf gets the product of the players' [`Passing`] shares. A
    /// Shapley value is the integral over t of that product's slope in one player (Owen's multilinear extension). It is
    /// a polynomial, so quadrature is exact, and all its factors are positive, so deep trees lose no digits.
    pub fn add_tree<Q: Test>(&mut self, tree: &TreeOfRow<'_, Q>) {
        let visits = self.visits(tree);
        self.base += visits.iter().map(|visit| visit.share * visit.value).sum::<f64>();
        let count = visits.iter().map(|visit| visit.players).fold(0, usize::max).div_ceil(2);
        let (mut reaching, mut below) = (vec![1.0; visits.len()], vec![0.0; visits.len()]);
        for &(t, weight) in &*self.rules.entry(count).or_insert_with(|| gauss_legendre(count)) {
            for (place, visit) in visits.iter().enumerate().skip(1) {
                reaching[place] = reaching[visit.parent] * (visit.after.at(t) / visit.before.at(t));
                below[place] = reaching[place] * visit.value;
            }
            // A later test by the same player takes back the earlier one's credit, so each leaf counts its last.
            for (place, visit) in visits.iter().enumerate().skip(1).rev() {
                self.amounts[visit.player] += weight * below[place] * (visit.after.growth(t) - visit.before.growth(t));
                below[visit.parent] += below[place];
            }
        }
    }

    /// Every node, each after its parent.
    fn visits<Q: Test>(&self, tree: &TreeOfRow<'_, Q>) -> Vec<Visit> {
        let (before, after) = (Passing::ALL, Passing::ALL);
        let mut visits =
            vec![Visit { node: 0, parent: 0, player: 0, before, after, players: 0, share: 1.0, value: 0.0 }];
        for parent in 0.. {
            let Some(&Visit { node, players, share, .. }) = visits.get(parent) else { break };
            let branch = (tree.branch)(node);
            let Some(children) = branch.children(node) else {
                visits[parent].value = (tree.value)(node);
                continue;
            };
            let (column, cell) = (tree.cell)(branch.column as usize);
            let player = self.player_of[column];
            let path = std::iter::successors(Some(parent), |&place| Some(visits[place].parent));
            let earlier = path.take_while(|&place| place > 0).find(|&place| visits[place].player == player);
            let (before, players) = earlier.map_or((Passing::ALL, players + 1), |place| (visits[place].after, players));
            let whole: f64 = children.into_iter().map(tree.weight).sum();
            for (node, is_right) in children.into_iter().zip([false, true]) {
                let unknown = (tree.weight)(node) / whole;
                let known = cell.map_or(unknown, |cell| f64::from(branch.test.sends_right(cell) == is_right));
                let after = Passing { known: before.known * known, unknown: before.unknown * unknown };
                visits.push(Visit { node, parent, player, before, after, players, share: share * unknown, value: 0.0 });
            }
        }
        visits
    }
}
