//! What a stored result depends on, as hashes. A change to any of these needs a new format version.

use foldhash::HashSet;

use super::format::{Header, VERSION};
use crate::data::{ColumnKind, Task, Units};
use crate::description::Description;
use crate::error::JournalError;
use crate::evaluate::fit_cache::FitKey;
use crate::evaluate::{Effort, Plan};
use crate::metric::Direction;
use crate::numeric::cell::portable_bits;
use crate::store::Digest;

pub(super) fn header<T: Task>(plan: &Plan<'_, T>) -> Header {
    let (rows, structure) = (plan.rows(), plan.rows().structure());
    let mut data = Digest::default();
    data.words(rows.raw_x().iter().copied().map(portable_bits))
        .words(rows.y().iter().map(|&target| f64::to_bits(target.into())))
        .words(rows.weights().into_iter().flatten().map(|weight| weight.to_bits()))
        .words(structure.groups().into_iter().flatten().map(|&group| u64::from(group)))
        .words(rows.times().into_iter().flatten().map(|&time| time as u64))
        .positions(rows.ids())
        .texts(rows.schema().classes());
    for column in rows.schema().columns() {
        match column.kind() {
            ColumnKind::Numeric => data.text(column.name()),
            ColumnKind::Categorical(levels) => data.text(column.name()).texts(levels),
        };
    }

    let mut folds = Digest::default();
    if !plan.folds().is_leave_one_out() {
        for fold in plan.folds().iter() {
            folds.positions(&fold.training.to_vec()).positions(&fold.validation.to_vec());
        }
    }
    let mut metrics = Digest::default();
    for metric in plan.metrics() {
        metrics.text(&metric.identity()).words([u64::from(metric.direction() == Direction::Maximise)]);
    }
    let settings = Digest::default().words([rows.seed(), u64::from(plan.wants.training)]).hex();
    Header { version: VERSION, data: data.hex(), folds: folds.hex(), metrics: metrics.hex(), settings }
}

pub(super) fn of_run(header: &Header) -> u128 {
    header.fields().into_iter().fold(&mut Digest::default(), |digest, (_, hash)| digest.text(hash)).finish()
}

/// The key of one candidate on one batch. Results that hold different things have different keys.
pub(super) fn of_result<T: Task>(
    run: u128,
    &FitKey { plan, effort, batch, candidate, is_encoded }: &FitKey<'_, '_, T>,
) -> String {
    let (kind, share) = match effort {
        Effort::Full => (0, 1.0),
        Effort::Rows(share) => (1, share),
        Effort::Iterations(share) => (2, share),
    };
    let folds = plan.folds_of(batch);
    let mut digest = Digest::default();
    (digest.words([(run >> 64) as u64, run as u64, kind, share.to_bits()]))
        .positions(&[folds.start, folds.end])
        .words(
            [plan.keeps_predictions, plan.keeps_losses, plan.wants.scores, plan.wants.validation_predictions]
                .map(u64::from),
        )
        .description(candidate);
    if is_encoded {
        digest.description(&Description::built_in("default steps"));
    }
    // Samples and blocks follow the times that the header lists, unless it is the groups that are unseen.
    if plan.rows().times().is_some() && matches!(plan.rows().units(), Units::Groups(_)) {
        digest.text("groups");
    }
    digest.hex()
}

/// Refuses candidates whose descriptions do not identify them.
pub(super) fn check_candidates<'a>(candidates: impl Iterator<Item = &'a Description>) -> Result<(), JournalError> {
    let mut seen = HashSet::default();
    for description in candidates {
        if description.version.is_none() {
            let is_cause = |part: &&Description| part.parts.is_empty() && part.version.is_none();
            let part = description.with_all_parts().into_iter().find(is_cause).unwrap_or(description);
            return Err(JournalError::NoVersion { model: part.to_string() });
        }
        if !seen.insert(Digest::default().description(description).finish()) {
            return Err(JournalError::SameDescription { model: description.to_string() });
        }
    }
    Ok(())
}
