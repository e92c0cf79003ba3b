//! Scoring each row by the trees that did not see it.

use super::bag::Bags;
use super::{Forest, fit};
use crate::data::{Dataset, RowSet, Rows, Task, compiled_here};
use crate::error::{ModelError, Result};
use crate::metric::{Metric, Outcomes, Predictions};
use crate::models::ensemble::Sample;
use crate::numeric::parallel;

const ROWS_PER_JOB: usize = 1 << 12;

impl Forest {
    /// Fits one forest on `data`, and scores each row by the trees whose bootstrap samples left it out.
    ///
    /// Where there are groups, those are the trees that saw no row of its group. About 37% of the trees judge a row, so
    /// the score is a little worse than the whole forest's would be. A row that every tree saw is not scored.
    ///
    /// A level's mean target comes only from earlier rows, however large the level, so that no row's own target can
    /// flatter the score. With a rare class and little signal the score errs low, since the trees that judge a row of
    /// that class saw one fewer of it.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
    /// assert!(Forest::new().out_of_bag(Accuracy, &data)? > 0.95);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If splits must follow time, the trees are [extremely randomised](Self::extremely_randomised), every tree saw
    /// every row, or the fit or the metric fails.
    #[doc(alias = "oob_score")]
    pub fn out_of_bag<T: Task, L>(&self, metric: impl Metric<T>, data: &Dataset<T, L>) -> Result<f64> {
        let predict = compiled_here!(predict as fn(&Forest, &Rows<T>) -> Result<(Rows<T>, Predictions<T>)>);
        let (rows, predictions) = predict(self, &data.rows())?;
        metric.score(&Outcomes::of_rows(&rows, &predictions))
    }
}

/// Those of `rows` that some tree left out, and what those trees say.
fn predict<T: Task>(forest: &Forest, rows: &Rows<T>) -> Result<(Rows<T>, Predictions<T>)> {
    let refuse = |reason| Err(ModelError::NoOutOfBag { reason }.into());
    let mut sample = Sample::of(rows)?;
    sample.is_judged = true;
    if sample.structure.binding_times().is_some() {
        return refuse("the rows have times, and a tree would see the future of those it judges");
    }
    if forest.is_extremely_randomised {
        return refuse("extremely randomised trees see every row");
    }
    let (fitted, binned) = fit::grow(forest, forest.size()?, &sample)?;
    let (bags, outputs) = (Bags::new(&sample), fitted.ensemble.outputs);
    let (mut sums, mut judges) = (vec![0.0; sample.len() * outputs], vec![0; sample.len()]);
    for (number, tree) in fitted.ensemble.trees.iter().enumerate() {
        let (counts, _) = bags.draw(number);
        judges.iter_mut().zip(&counts).for_each(|(judges, &count)| *judges += usize::from(count == 0));
        let runs = parallel::runs(0..sample.len(), ROWS_PER_JOB).zip(sums.chunks_mut(ROWS_PER_JOB * outputs));
        parallel::map(runs, |(run, sums)| {
            let mut own = vec![0.0; sums.len()];
            tree.add_to(&binned, run.clone(), &mut own);
            for (place, sums) in
                sums.chunks_mut(outputs).enumerate().filter(|(place, _)| counts[run.start + place] == 0)
            {
                sums.iter_mut().zip(own[place..].iter().step_by(run.len())).for_each(|(sum, own)| *sum += own);
            }
        });
    }
    let judged: RowSet = (0..sample.len()).filter(|&row| judges[row] > 0).collect();
    if judged.is_empty() {
        return refuse("every tree saw every row");
    }
    let predictions: Predictions<T> = fitted.average.predictions(sums, |row| judges[row], true);
    Ok((rows.subset(&sample.kept).subset(&judged), predictions.pick(&judged)))
}
