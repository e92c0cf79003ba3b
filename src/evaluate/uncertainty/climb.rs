//! The luck that a Bayesian search gathers by steering towards the noise of the validation rows.
//!
//! Repeating the choice on resamples misses it, since every resample chooses among candidates that were picked for doing
//! well on all the rows.

use super::Uncertainty;
use crate::data::Task;
use crate::error::Result;
use crate::evaluate::Origin;
use crate::models::wrappers::threshold_of;

/// The blind candidates that show how much the hyperparameters matter.
const MOST_BLIND: usize = 8;

/// Noise alone seldom lets a search gain more standard errors than the root of this.
const REACH: f64 = 8.0;

impl<T: Task> Uncertainty<'_, '_, T> {
    /// How much of a steered winner's lead over the best blind candidate is luck. The rows must be a whole ranking.
    ///
    /// A lead g with standard error s holds min(g, [`REACH`] s² / g) that could be noise. Of that, the same share is
    /// taken to be noise as of the squared differences among the blind candidates.
    pub(super) fn climbed_luck(&self) -> Result<f64> {
        let score = |row: usize| self.rows[row].validation_score();
        let rows = || (0..self.rows.len()).filter(|&row| self.rows[row].can_win() && score(row).is_finite());
        let is = |origin: Origin, row: usize| self.rows[row].candidate().origin == origin;
        let winner = rows().find(|&row| !self.rows[row].description().is_blend());
        // Of one model's thresholds, the best stands for it.
        let model = |row: usize| threshold_of(self.rows[row].description()).map(|[_, model]| model);
        let mut blind = Vec::new();
        for row in rows().filter(|&row| is(Origin::Blind, row)) {
            if blind.len() < MOST_BLIND
                && (model(row).is_none() || blind.iter().all(|&other| model(other) != model(row)))
            {
                blind.push(row);
            }
        }
        let (Some(winner), Some(&start)) = (winner.filter(|&row| is(Origin::Steered, row)), blind.first()) else {
            return Ok(0.0);
        };
        let lead = (score(winner) - score(start)).abs();
        if lead == 0.0 {
            return Ok(0.0);
        }
        // In units of the lead, squares neither overflow nor vanish.
        let noise_of = |a, b| self.estimate(a, Some(b), 0.0).map(|variance| (variance.standard_error() / lead).powi(2));
        let (mut noise, mut spread) = (0.0, 0.0);
        for (place, &a) in blind.iter().enumerate() {
            for &b in &blind[..place] {
                // A candidate that is too wild to have a standard error says nothing of the noise.
                let Ok(own) = noise_of(a, b) else { continue };
                (noise, spread) = (noise + own, spread + ((score(a) - score(b)) / lead).powi(2));
            }
        }
        let share = if spread > noise { noise / spread } else { 1.0 };
        Ok(share * lead * (REACH * noise_of(winner, start)?).min(1.0))
    }
}
