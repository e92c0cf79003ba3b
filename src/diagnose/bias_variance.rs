use super::plain_loss::PlainLoss;
use crate::data::{Structure, Targets, Task, Units, compiled_here};
use crate::error::{OutOfRange, Result};
use crate::numeric::random::derive_seed;
use crate::select::{Results, Selection};
use crate::split::{Bootstrap, CrossValidator};
use crate::stats::{mean, stretches};

/// The winner's validation error in parts, under squared loss or, for classes, 0-1 loss (Domingos, 2000).
///
/// A row's *main prediction* is the mean, or the commonest class, over fits on resampled training rows.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct BiasVariance {
    /// The winner's name.
    pub model: String,
    /// "squared error" or "error rate".
    pub loss: &'static str,
    /// The fits behind each main prediction.
    pub draws: usize,
    /// The mean loss of a single fit.
    pub error: f64,
    /// The loss of the main prediction. With one target per row, bias cannot be told from the noise in the targets.
    pub bias_and_noise: f64,
    /// The mean loss between a single fit and the main prediction.
    pub variance: f64,
}

impl BiasVariance {
    /// What variance adds to the error. It equals `variance` under squared loss. Under 0-1 loss it is less, and may be
    /// negative, since straying from a wrong main prediction can only help.
    pub fn net_variance(&self) -> f64 {
        self.error - self.bias_and_noise
    }
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Refits the winner on `draws` bootstrap samples of each fold's training rows, and decomposes its error.
    ///
    /// Samples are of whole groups, or of [stretches of time](crate::stats#what-counts-as-independent), where those are
    /// declared. One holds about 63% of the distinct rows, so the error usually exceeds the validation error. The folds
    /// are those of [`learning_curve`](Self::learning_curve), and each takes `draws` fits. A few draws understate the
    /// variance by a share of 1 / `draws`; 50 is usually enough.
    ///
    /// # Errors
    /// Unless `draws` is from 2 to 10,000, or if a fold's training rows cannot be resampled or a fit fails.
    pub fn bias_variance(&self, draws: usize) -> Result<BiasVariance> {
        compiled_here!(
            (|results, draws| results.bias_variance(draws)) as fn(&Results<'_, T>, usize) -> Result<BiasVariance>
        )(self.results(), draws)
    }
}

impl<T: Task> Results<'_, T> {
    pub fn bias_variance(&self, draws: usize) -> Result<BiasVariance> {
        OutOfRange::check("the number of draws", draws as f64, (2..=10_000).contains(&draws), "from 2 to 10,000")?;
        let rows = self.rows();
        let (mut error, mut bias_and_noise, mut variance, mut total) = (0.0, 0.0, 0.0, 0.0);
        for (number, fold) in self.folds_for_refits()?.iter().enumerate() {
            let (training, validation) = (rows.subset(&fold.training), rows.subset(&fold.validation));
            let seed = derive_seed(rows.seed(), number as u64);
            let samples = Bootstrap::new(draws).seed(seed).folds(&exchangeable(training.structure())?)?;
            let sample = |draw| training.subset(&samples.fold(draw).training).with_seed(derive_seed(seed, draw as u64));
            let fits = self.refit_and_predict(draws, sample, &validation)?;
            for (row, &truth) in validation.y().iter().enumerate() {
                let mut guesses: Vec<T::Target> = fits.iter().map(|fit| fit.values()[row]).collect();
                let main = main_prediction::<T>(&mut guesses);
                let mean_loss = |from| {
                    guesses.iter().map(|&guess| PlainLoss::between::<T>(guess, from)).sum::<f64>() / draws as f64
                };
                let weight = validation.weight(row);
                error += weight * mean_loss(truth);
                bias_and_noise += weight * PlainLoss::between::<T>(main, truth);
                variance += weight * mean_loss(main);
                total += weight;
            }
        }
        let loss = if rows.schema().classes().is_empty() { "squared error" } else { "error rate" };
        let [error, bias_and_noise, variance] = [error, bias_and_noise, variance].map(|sum| sum / total);
        Ok(BiasVariance { model: self.best().name().to_owned(), loss, draws, error, bias_and_noise, variance })
    }
}

/// Timed rows with each stretch of time as a group, which the bootstrap can draw. Other rows are unchanged.
fn exchangeable(rows: Structure) -> Result<Structure> {
    let Units::Times(times) = Units::of(&rows) else { return Ok(rows) };
    Structure::rows(rows.len()).with_groups(stretches(times, usize::MAX).0)
}

fn main_prediction<T: Task>(guesses: &mut [T::Target]) -> T::Target {
    if let Targets::Values(values) = T::targets(guesses) {
        return T::from_f64(mean(values));
    }
    guesses.sort_unstable_by(|&a, &b| a.into().total_cmp(&b.into()));
    guesses.chunk_by(|a, b| a == b).max_by_key(|votes| votes.len()).expect("there are at least two draws")[0]
}
