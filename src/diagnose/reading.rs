//! The rules behind the verdicts. Every score is a loss here, so lower is better.

use foldhash::HashMap;

use super::FitVerdict;
use crate::data::Task;
use crate::evaluate::{Evaluated, Uncertainty};
use crate::models::is_ensemble;
use crate::models::wrappers::threshold_of;
use crate::select::Results;

/// With fewer distinct validation rows than this, even the standard errors are guesses.
const LEAST_ROWS: usize = 20;

/// A gap, or a lead over the constant, is clear from this many standard errors on.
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

/// On which side of the constant a row is.
#[derive(Clone, Copy)]
enum Side {
    Ahead,
    Behind,
}

/// A ranking beside a constant. Rows are named by their place, and the constant's is after the last.
pub(crate) struct Reading<'a, 'm, T: Task> {
    ranking: &'a [Evaluated<'m, T>],
    constant: Option<&'a Evaluated<'m, T>>,
    /// That of the ranking, which is costly to build. Its other users borrow it from here.
    pub uncertainty: Uncertainty<'a, 'm, T>,
    /// How much of the top score is owed to luck, or failing that the most that can be.
    luck: Option<f64>,
    /// The candidates that the top one was compared with.
    rivals: usize,
    /// The place of each model's best row.
    leaders: HashMap<&'a str, usize>,
    /// Whether the top candidate clearly beats the constant, if that can be told. True if a constant has no score.
    has_signal: Option<bool>,
    has_enough_rows: bool,
    /// Whether the top candidate has a large gap that no simpler candidate shows to be needed.
    top_overfits: bool,
}

impl<'a, 'm, T: Task> Reading<'a, 'm, T> {
    pub fn of(results: &'a Results<'m, T>) -> Self {
        let constant = results.constant().ok().filter(|constant| constant.validation_score().is_finite());
        let (ranking, plan) = (results.ranking(), results.plan());
        let mut validated = foldhash::HashSet::default();
        let has_enough_rows = plan.folds().iter().flat_map(|fold| fold.validation.to_vec()).any(|row| {
            validated.insert(row);
            validated.len() >= LEAST_ROWS
        });
        let mut reading = Self {
            ranking,
            constant,
            uncertainty: Uncertainty::of(ranking),
            luck: None,
            rivals: results.contenders() - 1,
            leaders: ranking.iter().enumerate().rev().map(|(place, row)| (row.description().model(), place)).collect(),
            has_signal: None,
            has_enough_rows,
            top_overfits: false,
        };
        // The best of k scores is lucky by at most √(2 ln k) standard errors, on average.
        let most_luck = || Some(reading.standard_error(0)? * (2.0 * (results.contenders() as f64).ln()).sqrt());
        reading.luck = results.luck_given(|of_field| reading.uncertainty.luck(of_field)).ok().or_else(most_luck);
        reading.has_signal = match constant {
            Some(_) => reading.luck.and_then(|luck| reading.stands_clear(0, Side::Ahead, luck)),
            None => Some(true),
        };
        reading.top_overfits = reading.has_harmful_gap(0) && !reading.top_gap_pays();
        reading
    }

    pub fn constant_score(&self) -> Option<f64> {
        self.constant.map(Evaluated::validation_score)
    }

    pub fn has_signal(&self) -> Option<bool> {
        self.has_signal
    }

    /// `None` if training scores are off.
    pub fn verdict(&self, place: usize) -> Option<FitVerdict> {
        let row = &self.ranking[place];
        let misses_bound = row.plan().metric().bound().is_some() && !row.can_win();
        row.plan().has_training_scores().then(|| match self.has_signal {
            _ if misses_bound || threshold_of(row.description()).is_some() => FitVerdict::NotJudged,
            Some(true) if self.has_enough_rows => self.beside_the_top(place),
            Some(false) if self.has_enough_rows => self.beside_the_constant(place),
            _ => FitVerdict::TooLittleData,
        })
    }

    fn standard_error(&self, place: usize) -> Option<f64> {
        Some(self.uncertainty.variance(place).ok()?.standard_error())
    }

    /// Whether a row's score is worse than another's by enough to matter.
    fn trails(&self, place: usize, other: usize) -> bool {
        self.loss(place) - self.loss(other) > (NEGLIGIBLE_DEFICIT * self.error(other)).max(self.resolution())
    }

    /// Whether a row is worse than the top one, both clearly and by enough to matter. `None` if that is unknown.
    fn is_behind(&self, place: usize) -> Option<bool> {
        Some(self.trails(place, 0) && self.uncertainty.is_apart(place, 0, self.rivals).ok()?)
    }

    fn beside_the_top(&self, place: usize) -> FitVerdict {
        let is_worrying = self.loss(place) - self.loss(0) > (WORRYING_DEFICIT * self.error(0)).max(self.substantial());
        let trails_constant = self.constant.is_some() && self.loss(place) >= self.loss(self.ranking.len());
        match self.is_behind(place) {
            Some(true) => self.fault(place),
            None => FitVerdict::TooLittleData,
            _ if self.top_overfits && self.has_harmful_gap(place) => FitVerdict::Overfits,
            _ if is_worrying || trails_constant || !self.loss(place).is_finite() => FitVerdict::TooLittleData,
            _ if self.has_large_gap(place) => FitVerdict::FitsDespiteGap,
            _ => FitVerdict::FitsWell,
        }
    }

    fn beside_the_constant(&self, place: usize) -> FitVerdict {
        let constant = self.ranking.len();
        let gain = self.loss(constant) - self.loss(place);
        let learned_noise = self.training_loss(place) < self.loss(constant) && -gain > self.substantial();
        if learned_noise && self.stands_clear(place, Side::Behind, 0.0) == Some(true) {
            FitVerdict::Overfits
        } else if self.luck.is_none_or(|luck| gain - luck > self.substantial()) {
            FitVerdict::TooLittleData
        } else {
            FitVerdict::NoBetterThanConstant
        }
    }

    /// Why a row is behind. If the best of its own model does better, whether that one is simpler tells the fault.
    /// Otherwise its scores do, unless the remedy for that fault was tried in vain, or could not be enough.
    fn fault(&self, place: usize) -> FitVerdict {
        let model = self.ranking[place].description().model();
        let leader = self.leaders[model];
        if self.trails(place, leader) {
            return match (self.is_simpler(place, leader), self.is_simpler(leader, place)) {
                (true, _) => FitVerdict::Underfits,
                (_, true) => FitVerdict::Overfits,
                _ => self.fault_by_scores(place, leader),
            };
        }
        let fault = self.fault_by_scores(place, 0);
        let is_remedy = |other: usize| match fault {
            FitVerdict::Underfits => self.is_simpler(leader, other),
            _ => self.is_simpler(other, leader),
        };
        let remedy_failed =
            (leader..self.ranking.len()).rev().take_while(|&other| self.trails(other, leader)).any(is_remedy);
        // With times, drift gives even a constant a gap.
        let is_beyond_restraint =
            fault == FitVerdict::Overfits && (self.has_natural_gap(place) || self.training_loss(place) > self.loss(0));
        if leader > 0 && (remedy_failed || is_beyond_restraint) { FitVerdict::Outclassed } else { fault }
    }

    /// A row's deficit is the sum of its excess training loss and its excess gap. The larger part names the fault.
    ///
    /// Where the better row's gap is no fault, its training score is out of anyone's reach, and its validation score
    /// stands in.
    fn fault_by_scores(&self, place: usize, better: usize) -> FitVerdict {
        let reachable = if self.has_natural_gap(better) { self.loss(better) } else { self.training_loss(better) };
        match self.training_loss(place) - reachable >= (self.loss(place) - self.loss(better)) / 2.0 {
            true => FitVerdict::Underfits,
            false => FitVerdict::Overfits,
        }
    }

    fn has_natural_gap(&self, place: usize) -> bool {
        let description = self.ranking[place].description();
        is_ensemble(description) || description.is_blend()
    }

    fn has_large_gap(&self, place: usize) -> bool {
        !self.has_natural_gap(place)
            && self.gap(place) > (LARGE_GAP * self.error(place)).max(self.resolution())
            && self.standard_error(place).is_some_and(|noise| self.gap(place) > FAR * noise)
    }

    /// Whether closing a large gap would gain much.
    fn has_harmful_gap(&self, place: usize) -> bool {
        self.gap(place) > self.substantial() && self.has_large_gap(place)
    }

    /// Whether a more restrained candidate was tried, and did no better than the top one.
    fn top_gap_pays(&self) -> bool {
        (1..self.ranking.len()).any(|place| {
            self.training_loss(place) - self.training_loss(0) > self.gap(0) / 2.0
                || self.is_simpler(place, 0) && self.is_behind(place) == Some(true)
        })
    }

    /// Whether a row is on that `side` of the constant by more than noise, after `luck` is taken off. `None` if
    /// unknown.
    fn stands_clear(&self, place: usize, side: Side, luck: f64) -> Option<bool> {
        let pair = Uncertainty::of([&self.ranking[place], self.constant?]);
        let gain = self.loss(self.ranking.len()) - self.loss(place);
        let (lead, better) = match side {
            Side::Ahead => (gain - luck, 0),
            Side::Behind => (-gain - luck, 1),
        };
        let is_far =
            || pair.variance(better).is_ok_and(|noise| noise.value > 0.0 && lead > FAR * noise.standard_error());
        let is_significant = || {
            let test = pair.compare(0, 1, 1).ok()?;
            Some(test.is_significant() && lead > test.standard_error)
        };
        Some(lead > self.resolution() && (lead == f64::INFINITY || is_far() || is_significant()?))
    }

    fn is_simpler(&self, place: usize, other: usize) -> bool {
        self.ranking[place].description().is_simpler_than(self.ranking[other].description())
    }

    fn as_loss(&self, score: f64) -> f64 {
        self.ranking[0].plan().metric().direction().as_loss(score)
    }

    fn score(&self, place: usize) -> f64 {
        self.ranking.get(place).or(self.constant).map_or(f64::NAN, Evaluated::validation_score)
    }

    fn loss(&self, place: usize) -> f64 {
        self.as_loss(self.score(place))
    }

    /// A row whose training score is undefined predicts too little there, as when precision has no positives.
    fn training_loss(&self, place: usize) -> f64 {
        self.ranking[place].training_score().map_or(f64::INFINITY, |score| self.as_loss(score))
    }

    fn gap(&self, place: usize) -> f64 {
        self.loss(place) - self.training_loss(place)
    }

    /// How far a row is from perfect, or from zero if the metric states no bound.
    fn error(&self, place: usize) -> f64 {
        let metric = self.ranking[0].plan().metric();
        metric.direction().error(self.score(place), metric.range())
    }

    fn substantial(&self) -> f64 {
        self.constant.map_or(0.0, |_| SUBSTANTIAL * self.error(self.ranking.len()))
    }

    fn resolution(&self) -> f64 {
        self.constant.map_or(0.0, |_| RESOLUTION * self.error(self.ranking.len()))
    }
}
