//! Choosing the winner's threshold.

use std::sync::Arc;

use super::{Draft, Slot};
use crate::data::{Classification, RowSet, Rows};
use crate::error::{Result, SelectError};
use crate::evaluate::{AnyMetric, cautious_score, checked_score, score_with_margins};
use crate::metric::{Bound, Metric, Needs, Outcomes, Predictions, class_code, reads_classes};
use crate::models::wrappers::{Rule, mark_threshold, usual_thresholds};
use crate::select::Results;

pub(super) fn added_to<'m>(
    results: &Results<'m, Classification>,
    positive: String,
    metric: AnyMetric<'m, Classification>,
) -> Result<Results<'m, Classification>> {
    if !reads_classes(&*metric) {
        return Err(SelectError::ThresholdsIgnored { metric: metric.name() }.into());
    }
    results.with_step(Slot::Threshold, Arc::new(move |draft| choose(draft, &positive, &metric)))
}

fn choose<'m>(
    draft: &mut Draft<'m, Classification>,
    positive: &str,
    metric: &AnyMetric<'m, Classification>,
) -> Result<()> {
    let code = class_code(positive, draft.rows.schema().classes())?;
    let rule = |threshold: f64| Rule::new(draft.description(), code, threshold);
    let odds = |positions: &RowSet, wants_scores: bool| {
        let rows = draft.rows.subset(positions);
        let odds = rule(0.0)?.odds(draft.predictions.pick(positions), &rows.inputs().wanting_scores(wants_scores))?;
        Ok::<_, crate::Error>((rows, odds))
    };
    let learn = |positions: &RowSet| {
        let (rows, odds) = odds(positions, metric.needs() > Needs::Predictions)?;
        let best = best_threshold(&**metric, &rows, &|threshold| Ok(rule(threshold)?.decide(&odds)));
        // A few rows may lack the class, and must not stop the choice on all.
        if positions.len() < draft.rows.len() { Ok(best.unwrap_or(0.5)) } else { best }
    };
    let predict = |&threshold: &f64, positions: &RowSet| Ok(rule(threshold)?.decide(&odds(positions, true)?.1));
    let bounds = Vec::from_iter(Bound::all_of(&**metric).chain(Bound::all_of(&*draft.metrics[0])));
    let (threshold, predictions) = if bounds.is_empty() {
        draft.cross_fit(learn, predict)?
    } else {
        // Thresholds from fewer rows could miss a bound that the one which ships holds. Its margin allows for the choice.
        draft.fit_in_sample(learn, predict)?
    };
    for bound in &bounds {
        let cautious = cautious_score(&draft.rows, bound.constraint, &predictions);
        if !cautious.as_ref().is_ok_and(|&cautious| bound.shortfall(cautious) <= 0.0) {
            let plain = checked_score(bound.constraint, &Outcomes::of_rows(&draft.rows, &predictions));
            let nearest = plain.ok().zip(cautious.ok());
            let nearest = nearest.map(|(plain, cautious)| (format!("a threshold of {threshold}"), plain, cautious));
            return Err(
                SelectError::BoundMissed { constraint: bound.constraint.name(), bound: bound.limit, nearest }.into()
            );
        }
    }
    let rule = rule(threshold)?;
    draft.add(rule, mark_threshold(draft.description().clone(), positive, threshold));
    draft.predictions = predictions;
    if draft.metrics.iter().all(|known| known.name() != metric.name()) {
        draft.metrics.push(metric.clone());
    }
    Ok(())
}

/// Of those that tie, it is the middle one, which is furthest from any row that would change its class.
fn best_threshold(
    metric: &dyn Metric<Classification>,
    rows: &Rows<Classification>,
    decide: &dyn Fn(f64) -> Result<Predictions<Classification>>,
) -> Result<f64> {
    let loss = |score: f64| metric.direction().as_loss(score);
    let plain =
        |threshold: f64| Ok((loss(checked_score(metric, &Outcomes::of_rows(rows, &decide(threshold)?))?), threshold));
    let tried: Vec<Result<(f64, f64)>> = usual_thresholds().into_iter().map(plain).collect();
    let mut best_first = Vec::from_iter(tried.iter().flatten().copied());
    best_first.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut least, mut best, mut cause) = (f64::INFINITY, Vec::new(), tried.into_iter().find_map(Result::err));
    // A margin costs an interval and can only worsen a score, so it is found only for those that might still win.
    for (plain, threshold) in best_first {
        if plain > least {
            break;
        }
        match score_with_margins(rows, metric, &decide(threshold)?).map(loss) {
            Ok(loss) if loss < least => (least, best) = (loss, vec![threshold]),
            Ok(loss) => best.extend((loss == least).then_some(threshold)),
            Err(error) => cause = Some(error),
        }
    }
    best.sort_by(f64::total_cmp);
    let no_threshold =
        || SelectError::NoThreshold { metric: metric.name(), cause: cause.expect("none has a score").into() };
    Ok(*best.get(best.len() / 2).ok_or_else(no_threshold)?)
}
