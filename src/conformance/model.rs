use foldhash::HashSet;

use super::{check_size, ensure, run, unless_refused};
use crate::data::{Dataset, RowSet, Rows, Targets, Task};
use crate::description::WeightUse;
use crate::error::{Check, Result};
use crate::metric::Predictions;
use crate::model::{Family, Model, Predictor, Single, fit_one, one_each, predict_checked, read_raw};
use crate::preprocess::Chain;

/// Two routes to one prediction may differ by this share of the range of targets or scores, as solvers do.
const TOLERANCE: f64 = 1e-4;

/// A larger family is checked on this many members, evenly spread.
const MOST_MEMBERS: usize = 12;

/// Checks a model by fitting it about a dozen times on parts of `data`, whose own weights are replaced.
///
/// [`Weights`](Check::Weights) is checked if the model says that it uses them.
///
/// # Errors
/// If there are fewer than 12 rows, or the first [`Check`] that fails.
pub fn check_model<T: Task, L>(model: impl Model<T>, data: &Dataset<T, L>) -> Result<()> {
    check_family(Single(model), data)
}

/// Checks up to 12 members of a family as [`check_model`] does, and that sharing work changes no prediction.
///
/// Predictions may differ by 0.0001 of the range of the targets or scores, to allow for iterative solvers.
///
/// # Errors
/// If there are fewer than 12 rows, or the first [`Check`] that fails.
pub fn check_family<T: Task, L>(family: impl Family<T>, data: &Dataset<T, L>) -> Result<()> {
    check_size(data.len())?;
    let members = run("the family", Check::Names, || {
        let (size, mut names) = (family.size(), HashSet::default());
        ensure(size > 0, || "it has no members".to_owned())?;
        let count = size.min(MOST_MEMBERS);
        let members: Vec<usize> = (0..count).map(|rank| (size - 1).saturating_mul(rank) / (count - 1).max(1)).collect();
        for &member in &members {
            let [first, second] = [member; 2].map(|member| family.describe_member(member));
            let is_sound = !first.model().is_empty() && first == second && names.insert(first.to_string());
            ensure(is_sound, || format!("{:?} is empty, changes, or names two members", first.to_string()))?;
        }
        Ok(members)
    })?;
    let (_, rows) = Chain::fit(&[], &data.rows().with_weights(None), || read_raw(&family, members.iter().copied()))?;
    let part = |is_judged: bool| rows.subset(&(0..rows.len()).filter(|row| (row % 4 == 3) == is_judged).collect());
    let subject = Subject { family: &family, training: part(false), judged: part(true) };
    let alone: Vec<_> = members.iter().map(|&member| subject.check_member(member)).collect::<Result<_>>()?;
    run(family.describe_member(members[0]).model(), Check::SharedWork, || subject.shared_work(&members, &alone))
}

struct Subject<'a, T, F> {
    family: &'a F,
    training: Rows<T>,
    judged: Rows<T>,
}

impl<T: Task, F: Family<T>> Subject<'_, T, F> {
    /// Returns the member's predictions of the judged rows.
    fn check_member(&self, member: usize) -> Result<Predictions<T>> {
        let description = self.family.describe_member(member);
        let name = &description.to_string();
        let (fitted, expected) = run(name, Check::ValidResults, || {
            let fitted = fit_one(self.family, &self.training, member)?;
            self.predict(&fitted).map(|predictions| (fitted, predictions))
        })?;
        run(name, Check::Repeatable, || {
            unless_refused(|| fit_one(self.family, &self.judged, member))?;
            same(&self.training, &expected, &self.predict(&fitted)?, "after a fit on other rows")?;
            same(&self.training, &expected, &self.refit(&self.training, member)?, "in a second fit on the same rows")
        })?;
        run(name, Check::RowOrder, || {
            let some: RowSet = (0..self.judged.len() / 2 + 1).rev().collect();
            let found = predict_checked(&fitted, &self.judged.subset(&some).inputs())?;
            same(&self.training, &expected.pick(&some), &found, "among other rows")
        })?;
        run(name, Check::OptionalScores, || {
            let found = predict_checked(&fitted, &self.judged.inputs().wanting_scores(false))?;
            let [expected, found] = [&expected, &found].map(|both| Predictions::new(both.values.clone()));
            same(&self.training, &expected, &found, "when no scores were wanted")
        })?;
        if description.weights == WeightUse::Used {
            run(name, Check::Weights, || self.weights(member))?;
        }
        run(name, Check::AbsentClass, || self.absent_class(member))?;
        run(name, Check::FewRows, || {
            let few = |len| self.training.subset(&(0..len).collect());
            let fit = |len| fit_one(self.family, &few(len), member)?.predict(&self.judged.inputs());
            (1..=3).try_for_each(|len| unless_refused(|| fit(len)).map(drop))
        })?;
        Ok(expected)
    }

    fn predict(&self, fitted: &dyn Predictor<T>) -> Result<Predictions<T>> {
        predict_checked(fitted, &self.judged.inputs())
    }

    fn refit(&self, rows: &Rows<T>, member: usize) -> Result<Predictions<T>> {
        self.predict(&fit_one(self.family, rows, member)?)
    }

    fn weights(&self, member: usize) -> Result<()> {
        let (len, y) = (self.training.len(), self.training.y());
        let weights = |unit: f64| Some((0..len).map(|row| unit * (row % 5) as f64).collect());
        let weighted = self.training.with_weights(weights(1.0));
        let expected = self.refit(&weighted, member)?;
        let scaled = self.refit(&self.training.with_weights(weights(1024.0)), member)?;
        same(&self.training, &expected, &scaled, "with every weight multiplied by 1024")?;

        let highest = y.iter().fold(y[0], |highest, &target| if target > highest { target } else { highest });
        let spoilt: Vec<T::Target> = (0..len).map(|row| if row % 5 == 0 { highest } else { y[row] }).collect();
        let found = self.refit(&weighted.with_targets(spoilt)?, member)?;
        same(&self.training, &expected, &found, "with other targets at weight zero")
    }

    fn absent_class(&self, member: usize) -> Result<()> {
        let Targets::Classes(codes) = T::targets(self.training.y()) else { return Ok(()) };
        let others: RowSet = (0..codes.len()).filter(|&row| codes[row] != 0).collect();
        if others.is_empty() {
            return Ok(());
        }
        let Ok(fitted) = fit_one(self.family, &self.training.subset(&others), member) else { return Ok(()) };
        let predictions = self.predict(&fitted)?;
        // A threshold may rightly predict a class of probability zero, so scores decide where there are any.
        let is_first = |row: usize| match &predictions.scores {
            Some(scores) => scores.row(row).iter().skip(1).all(|&other| other < scores[[row, 0]]),
            None => predictions.values[row].into() == 0.0,
        };
        let absent = &self.training.schema().classes()[0];
        ensure(!(0..self.judged.len()).any(is_first), || format!("fitted without {absent:?}, it predicted {absent:?}"))
    }

    fn shared_work(&self, members: &[usize], alone: &[Predictions<T>]) -> Result<()> {
        let (count, inputs) = (members.len(), self.judged.inputs());
        for order in [Vec::from_iter(0..count), (0..count).rev().collect()] {
            let asked: Vec<usize> = order.iter().map(|&rank| members[rank]).collect();
            let fitted = one_each("fitted members", self.family.fit_members(&self.training, &asked)?, count)?;
            let fitted: Vec<F::Fitted> = fitted.into_iter().collect::<Result<_>>()?;
            let together = self.family.predict_members(&Vec::from_iter(&fitted), &inputs)?;
            let together = one_each("sets of predictions", together, count)?;
            for ((&rank, fitted), together) in order.iter().zip(&fitted).zip(together) {
                let name = self.family.describe_member(members[rank]);
                same(
                    &self.training,
                    &alone[rank],
                    &self.predict(fitted)?,
                    &format!("when {name} was fitted with others"),
                )?;
                same(&self.training, &alone[rank], &together?, &format!("when {name} predicted with others"))?;
            }
        }
        Ok(())
    }
}

/// Whether two routes gave the same predictions, after a fit on `training`.
pub(super) fn same<T: Task>(
    training: &Rows<T>,
    expected: &Predictions<T>,
    found: &Predictions<T>,
    how: &str,
) -> Result<()> {
    let numbers = |predictions: &Predictions<T>| Vec::from_iter(predictions.values.iter().map(|&one| one.into()));
    if let Targets::Values(y) = T::targets(training.y()) {
        return close("prediction", &numbers(expected), &numbers(found), TOLERANCE * span(y), how);
    }
    if expected.scores == found.scores {
        return close("class code", &numbers(expected), &numbers(found), 0.0, how);
    }
    // Scores that differ within the tolerance may break a tie either way, so only they are compared.
    let [expected, found] = [expected, found].map(|both| Vec::from_iter(both.scores.iter().flatten().copied()));
    close("score", &expected, &found, TOLERANCE * span(&expected), how)
}

/// The range of the finite values, widened so that a share of it still covers their rounding.
fn span(values: &[f64]) -> f64 {
    let finite = values.iter().filter(|value| value.is_finite());
    let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    (high - low + f64::EPSILON.sqrt() * high.abs()).max(0.0)
}

fn close(what: &str, expected: &[f64], found: &[f64], slack: f64, how: &str) -> Result<()> {
    ensure(expected.len() == found.len(), || format!("{} {what}s became {} {how}", expected.len(), found.len()))?;
    expected
        .iter()
        .zip(found)
        .try_for_each(|(a, b)| ensure(a == b || (a - b).abs() <= slack, || format!("a {what} of {a} became {b} {how}")))
}
