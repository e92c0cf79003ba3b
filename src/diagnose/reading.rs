//! The rules behind the verdicts. Every score is a loss here, so lower is better.

use super::FitVerdict;
use crate::data::Task;
use crate::evaluate::{Evaluated, Uncertainty};

/// With fewer distinct validation rows than this, even the standard errors are guesses.
const LEAST_ROWS: usize = 20;

/// The level of the paired test, for one pair.
const LEVEL: f64 = 0.05;

/// A candidate this many of the better one's standard errors away is clearly worse, whatever the paired test says.
/// That test is blind to a model that is wildly wrong on a few rows, since those rows also swell its variance.
const FAR: f64 = 2.0;

/// Shares of the top candidate's error: a smaller deficit is no fault, and a larger one leaves doubt even if unproven.
const NEGLIGIBLE_DEFICIT: f64 = 0.05;
const WORRYING_DEFICIT: f64 = 0.25;

/// The share of the constant's error from which a gain, a gap or an unproven deficit matters.
const SUBSTANTIAL: f64 = 0.1;

/// A gap is large if it is over this share of the validation error.
const LARGE_GAP: f64 = 0.5;

/// Differences below this share of the constant's error may be rounding, as between two exact fits.
const RESOLUTION: f64 = 1e-9;

/// A ranking beside a constant. Rows are named by their place, and the constant's is after the last.
pub(crate) struct Reading<'a, 'm, T: Task> {
    ranking: &'a [Evaluated<'m, T>],
    constant: Option<&'a Evaluated<'m, T>>,
    uncertainty: Uncertainty<'a, 'm, T>,
    /// The loss of a perfect model, if the metric has one.
    perfect: Option<f64>,
    /// How much of the top score is owed to luck.
    optimism: f64,
    has_enough_rows: bool,
    /// Whether the top candidate clearly beats the constant. True if the metric gives a constant no score.
    has_signal: bool,
    /// Whether the top candidate has a large gap that no simpler candidate shows to be needed.
    top_overfits: bool,
}

impl<'a, 'm, T: Task> Reading<'a, 'm, T> {
    pub(super) fn new(ranking: &'a [Evaluated<'m, T>], constant: Option<&'a Evaluated<'m, T>>) -> Self {
        let plan = ranking[0].plan();
        let (range, direction) = (plan.metric().range(), plan.metric().direction());
        let perfect = direction.as_loss(*range.start()).min(direction.as_loss(*range.end()));
        let mut validated = foldhash::HashSet::default();
        let has_enough_rows = plan.folds().iter().flat_map(|fold| fold.validation.to_vec()).any(|row| {
            validated.insert(row);
            validated.len() >= LEAST_ROWS
        });
        let mut reading = Self {
            ranking,
            constant,
            uncertainty: Uncertainty::of(ranking.iter().chain(constant)),
            perfect: perfect.is_finite().then_some(perfect),
            optimism: 0.0,
            has_enough_rows,
            has_signal: true,
            top_overfits: false,
        };
        reading.optimism = reading.uncertainty.optimism(ranking.len()).unwrap_or(0.0);
        reading.has_signal = constant.is_none() || reading.is_clearly_worse(ranking.len(), 0, reading.optimism);
        reading.top_overfits = reading.has_large_gap(0) && !reading.top_gap_pays();
        reading
    }

    pub fn constant_score(&self) -> Option<f64> {
        self.constant.map(Evaluated::validation_score)
    }

    pub fn has_signal(&self) -> bool {
        self.has_signal
    }

    /// The standard error of a row's validation score.
    pub fn standard_error(&self, place: usize) -> Option<f64> {
        Some(self.uncertainty.variance(place).ok()?.standard_error())
    }

    /// `None` if training scores are off.
    pub fn verdict(&self, place: usize) -> Option<FitVerdict> {
        self.ranking[0].plan().has_training_scores().then(|| match self.has_signal {
            _ if !self.has_enough_rows => FitVerdict::TooLittleData,
            _ if self.loss(0) == f64::INFINITY && self.gap(place) == f64::INFINITY => FitVerdict::Overfits,
            true => self.beside_the_top(place),
            false => self.beside_the_constant(place),
        })
    }

    /// Whether a row is worse than the top one, both clearly and by enough to matter.
    pub fn is_behind(&self, place: usize) -> bool {
        self.has_enough_rows
            && self.deficit(place) > NEGLIGIBLE_DEFICIT * self.error(0)
            && self.is_clearly_worse(place, 0, 0.0)
    }

    fn beside_the_top(&self, place: usize) -> FitVerdict {
        if self.is_behind(place) {
            return self.fault(place);
        }
        let trails = self.deficit(place) > (WORRYING_DEFICIT * self.error(0)).max(self.substantial());
        let trails_constant = self.constant.is_some() && self.loss(place) >= self.loss(self.ranking.len());
        match place {
            _ if self.top_overfits && self.has_large_gap(place) => FitVerdict::Overfits,
            _ if trails || trails_constant || !self.loss(place).is_finite() => FitVerdict::TooLittleData,
            _ => FitVerdict::FitsWell,
        }
    }

    fn beside_the_constant(&self, place: usize) -> FitVerdict {
        let constant = self.ranking.len();
        let gain = self.loss(constant) - self.loss(place);
        let learned_noise = self.training_loss(place) < self.loss(constant) && -gain > self.substantial();
        if learned_noise && self.is_clearly_worse(place, constant, 0.0) {
            FitVerdict::Overfits
        } else if gain - self.optimism > self.substantial() {
            FitVerdict::TooLittleData
        } else {
            FitVerdict::NoBetterThanConstant
        }
    }

    /// A row's deficit is the sum of its excess training loss and its excess gap. The larger part names the fault.
    fn fault(&self, place: usize) -> FitVerdict {
        let in_training = self.training_loss(place) - self.training_loss(0);
        // Models that reproduce their training rows at any setting differ only in the complexity that they state.
        let is_too_simple = in_training.abs() <= self.resolution() && self.is_simpler(place, 0);
        match is_too_simple || in_training >= self.deficit(place) / 2.0 {
            true => FitVerdict::Underfits,
            false => FitVerdict::Overfits,
        }
    }

    fn has_large_gap(&self, place: usize) -> bool {
        self.gap(place) > (LARGE_GAP * self.error(place)).max(self.substantial())
            && self.standard_error(place).is_some_and(|noise| self.gap(place) > FAR * noise)
    }

    /// Whether a more restrained candidate was tried, and did no better than the top one.
    fn top_gap_pays(&self) -> bool {
        (1..self.ranking.len()).any(|place| {
            self.training_loss(place) - self.training_loss(0) > self.gap(0) / 2.0
                || self.is_simpler(place, 0) && self.is_behind(place)
        })
    }

    /// Whether `worse` is behind `better` by more than noise, after `luck` is taken from the lead.
    fn is_clearly_worse(&self, worse: usize, better: usize, luck: f64) -> bool {
        let lead = self.loss(worse) - self.loss(better) - luck;
        let is_far = || self.standard_error(better).is_some_and(|noise| noise > 0.0 && lead > FAR * noise);
        let is_significant = || {
            let test = self.uncertainty.compare(worse, better, 2);
            test.is_ok_and(|test| test.p_value < LEVEL && lead > test.standard_error)
        };
        lead > self.resolution() && (lead == f64::INFINITY || is_significant() || is_far())
    }

    fn is_simpler(&self, place: usize, other: usize) -> bool {
        self.ranking[place].description().is_simpler_than(self.ranking[other].description())
    }

    fn as_loss(&self, score: f64) -> f64 {
        self.ranking[0].plan().metric().direction().as_loss(score)
    }

    fn loss(&self, place: usize) -> f64 {
        self.as_loss(self.ranking.get(place).or(self.constant).map_or(f64::NAN, Evaluated::validation_score))
    }

    /// A row whose training score is undefined predicts too little there, as when precision has no positives.
    fn training_loss(&self, place: usize) -> f64 {
        self.ranking[place].training_score().map_or(f64::INFINITY, |score| self.as_loss(score))
    }

    fn gap(&self, place: usize) -> f64 {
        self.loss(place) - self.training_loss(place)
    }

    fn deficit(&self, place: usize) -> f64 {
        self.loss(place) - self.loss(0)
    }

    /// How far a row is from perfect, or from zero if the metric states no bound.
    fn error(&self, place: usize) -> f64 {
        (self.loss(place) - self.perfect.unwrap_or(0.0)).abs()
    }

    fn substantial(&self) -> f64 {
        self.constant.map_or(0.0, |_| SUBSTANTIAL * self.error(self.ranking.len()))
    }

    fn resolution(&self) -> f64 {
        self.constant.map_or(0.0, |_| RESOLUTION * self.error(self.ranking.len()))
    }
}
