use ndarray::Array2;

use super::{check_size, ensure, run, unless_refused};
use crate::data::{Dataset, RowSet, Rows, Targets, Task};
use crate::error::{Check, Result};
use crate::metric::{Metric, Needs, Outcomes, Pooling, Predictions};
use crate::numeric::random::{DEFAULT_SEED, Random};

/// Two routes to one score may differ by this share of it, for rounding.
const TOLERANCE: f64 = 1e-9;

/// Checks a metric on the targets of `data`, against made-up predictions that range from right to mostly wrong.
///
/// Numbers are predicted within the range of the targets. The data's own weights are replaced.
///
/// # Errors
/// If there are fewer than 12 rows, or the first [`Check`] that fails.
pub fn check_metric<T: Task, L>(metric: impl Metric<T>, data: &Dataset<T, L>) -> Result<()> {
    check_size(data.len())?;
    let name = run("the metric", Check::Names, || {
        let name = metric.name();
        ensure(!name.is_empty() && name == metric.name(), || format!("{name:?} is empty or changes")).map(|()| name)
    })?;
    let rows = data.rows().with_weights(None);
    let guesses = [0, 1, 2, 3].map(|spoilt| guess(&rows, spoilt));
    let subject = Subject { metric: &metric, rows: &rows, predictions: &guesses[2] };

    let scores: Vec<f64> =
        run(&name, Check::ValidResults, || guesses.iter().map(|guess| subject.score(&rows, guess)).collect())?;
    let (score, all) = (scores[2], 0..rows.len());
    run(&name, Check::Repeatable, || same(score, subject.score(&rows, subject.predictions)?, "scored again"))?;
    run(&name, Check::Direction, || {
        let (right, wrong) = (scores[0], scores[3]);
        let is_in_order = metric.direction().compare(right, wrong).is_le();
        ensure(is_in_order, || format!("right predictions score {right}, and mostly wrong ones {wrong}"))
    })?;
    run(&name, Check::Needs, || same(score, subject.score(&rows, &subject.bare())?, "given only what it needs"))?;
    run(&name, Check::RowOrder, || same(score, subject.score_of(&all.rev().collect())?, "with the rows reversed"))?;
    run(&name, Check::Weights, || subject.weights())?;
    run(&name, Check::Tallies, || subject.tallies(score))?;
    run(&name, Check::RowLosses, || subject.row_losses(&guesses, &scores))?;
    run(&name, Check::FewRows, || {
        (1..=3).try_for_each(|len| unless_refused(|| subject.score_of(&(0..len).collect())).map(drop))
    })
}

/// Predictions that are wrong on `spoilt` rows in every four. More spoilt rows leave the fewer as they were.
fn guess<T: Task>(rows: &Rows<T>, spoilt: usize) -> Predictions<T> {
    let mut random = Random::new(DEFAULT_SEED);
    let mut turns: Vec<usize> = (0..rows.len()).map(|row| row % 4).collect();
    random.shuffle(&mut turns);
    match T::targets(rows.y()) {
        Targets::Values(y) => {
            let value = |row: usize| {
                let other = y[random.below(y.len())];
                T::from_f64(if turns[row] < spoilt { other } else { y[row] })
            };
            (0..y.len()).map(value).collect()
        }
        Targets::Classes(codes) => {
            let classes = rows.schema().classes().len();
            let (mut values, mut scores) = (Vec::new(), Array2::zeros((codes.len(), classes)));
            for ((&code, turn), mut row) in codes.iter().zip(turns).zip(scores.rows_mut()) {
                let other = (code as usize + 1 + random.below(classes - 1)) % classes;
                let class = if turn < spoilt { other } else { code as usize };
                row.map_inplace(|odds| *odds = 1.0 + random.below(100) as f64 / 100.0);
                row[class] += 2.0 * classes as f64;
                row /= row.sum();
                values.push(T::from_f64(class as f64));
            }
            Predictions { values, scores: Some(scores), are_probabilities: true }
        }
    }
}

fn same(expected: f64, found: f64, how: &str) -> Result<()> {
    let is_close = expected == found || (expected - found).abs() <= TOLERANCE * expected.abs().min(found.abs());
    ensure(is_close, || format!("a score of {expected} became {found} {how}"))
}

struct Subject<'a, T: Task> {
    metric: &'a dyn Metric<T>,
    rows: &'a Rows<T>,
    predictions: &'a Predictions<T>,
}

impl<T: Task> Subject<'_, T> {
    fn score(&self, rows: &Rows<T>, predictions: &Predictions<T>) -> Result<f64> {
        let (score, range) = (self.metric.score(&Outcomes::of_rows(rows, predictions))?, self.metric.range());
        ensure(range.contains(&score), || format!("it scored {score}, outside its range {range:?}")).map(|()| score)
    }

    fn score_of(&self, positions: &RowSet) -> Result<f64> {
        self.score(&self.rows.subset(positions), &self.predictions.pick(positions))
    }

    /// The predictions, with no more than the metric asks for.
    fn bare(&self) -> Predictions<T> {
        match self.metric.needs() {
            Needs::Predictions => Predictions::new(self.predictions.values.clone()),
            Needs::Scores => Predictions { are_probabilities: false, ..self.predictions.clone() },
            Needs::Probabilities => self.predictions.clone(),
        }
    }

    fn weights(&self) -> Result<()> {
        let mut random = Random::new(DEFAULT_SEED + 1);
        let copies: Vec<usize> = (0..self.rows.len()).map(|_| 1 + random.below(4)).collect();
        let repeated = copies.iter().enumerate().flat_map(|(row, &copies)| std::iter::repeat_n(row, copies));
        let weighted = self.rows.with_weights(Some(copies.iter().map(|&copies| copies as f64 / 8.0).collect()));
        let found = self.score(&weighted, self.predictions)?;
        same(self.score_of(&repeated.collect())?, found, "with weights in place of copies of rows")
    }

    fn tallies(&self, score: f64) -> Result<()> {
        let Pooling::Tallies(sums) = self.metric.pooling() else { return Ok(()) };
        let (outcomes, len) = (Outcomes::of_rows(self.rows, self.predictions), self.rows.len());
        let mut total = sums.tally(&outcomes.slice(0..1))?;
        for part in [1..len / 3, len / 3..len] {
            sums.merge(&mut total, &sums.tally(&outcomes.slice(part))?);
        }
        same(score, sums.finish(&total, outcomes.classes())?, "from the tallies of three parts")
    }

    fn row_losses(&self, guesses: &[Predictions<T>], scores: &[f64]) -> Result<()> {
        let mut seen: Vec<(f64, f64)> = Vec::new();
        for (guess, &score) in guesses.iter().zip(scores) {
            let Some(losses) = self.metric.row_losses(&Outcomes::of_rows(self.rows, guess)) else { continue };
            let len = self.rows.len();
            ensure(losses.len() == len, || format!("it gave {} losses for {len} rows", losses.len()))?;
            let mean = losses.iter().sum::<f64>() / len as f64;
            for &(other_mean, other) in &seen {
                let agree = Some(self.metric.direction().compare(score, other)) == mean.partial_cmp(&other_mean);
                ensure(agree, || format!("mean losses of {mean} and {other_mean} score {score} and {other}"))?;
            }
            seen.push((mean, score));
        }
        Ok(())
    }
}
