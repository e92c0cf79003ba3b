//! The ranking, the diagnosis and the test result, from the tables and sentences of their printouts.

use std::cell::Cell;

use super::html::Block;
use super::metric_words::readable;
use super::{list, predictions};
use crate::data::Task;
use crate::report::findings::Findings;
use crate::report::number::{and_more, counted};
use crate::report::plot::Plot;
use crate::report::selection::{legend, overrides, ranking_heading, ranking_table, unranked_lines};
use crate::report::test_report::{remarks, scores_table, test_heading};
use crate::select::Results;
use crate::test_set::{Judgement, Opened};

const MOST_CURVES: usize = 8;
const MOST_FAILURES: usize = 20;
const MOST_REFITTED_ROWS: usize = 5000;

pub(super) fn ranking<T: Task>(selection: &Results<'_, T>, findings: &Findings) -> Vec<Block> {
    let (ranking, heading) = (selection.ranking(), ranking_heading(selection));
    let mut blocks = vec![Block::Paragraph(heading + "."), Block::Table(ranking_table(ranking, findings, usize::MAX))];
    blocks.extend(and_more(findings.places.len(), ranking.len(), "candidate").map(Block::Paragraph));
    blocks.extend((ranking.len() > 1).then(|| Block::Paragraph(legend(findings).replace("   ", "\u{2003} "))));
    blocks.push(list(unranked_lines(selection, MOST_FAILURES)));
    blocks.push(Block::Plots(vec![Plot::ranking_with(selection, &findings.standings)]));
    blocks
}

/// The sentences, and the plots that need no refit.
pub(super) fn diagnosis<T: Task>(selection: &Results<'_, T>, findings: &Findings) -> (Vec<Block>, Vec<Plot>) {
    let mut lines: Vec<String> = findings.lines.iter().cloned().chain(overrides(selection)).collect();
    let mut curves = selection.validation_curves();
    curves.sort_by_key(|curve| !curve.points.iter().any(|point| point.is_chosen));
    if curves.len() > MOST_CURVES {
        lines.push(format!("The plots show {MOST_CURVES} of {}.", counted(curves.len(), "validation curve")));
    }
    let mut plots: Vec<Plot> = curves.iter().take(MOST_CURVES).map(Plot::validation_curve).collect();

    let (plan, schema) = (selection.plan(), selection.rows().schema());
    let has_curve = schema.classes().is_empty() && matches!(schema.columns(), [only] if only.is_numeric());
    let curve = has_curve.then(|| Plot::fitted_curve_along(selection, 0));
    for plot in curve.into_iter().chain([Plot::folds(plan.folds(), &plan.rows().structure())]) {
        match plot {
            Ok(plot) => plots.push(plot),
            Err(cause) => lines.push(format!("A plot is left out: {cause}.")),
        }
    }
    (vec![list(lines)], plots)
}

/// On a large table, the search for undeclared groups would cost more than the selection did.
pub(super) fn audit<T: Task>(selection: &Results<'_, T>) -> Vec<Block> {
    let (is_small, has_suspects) = (selection.rows().len() <= MOST_REFITTED_ROWS, Cell::new(false));
    let mut audit = selection.audit_trying(&|_| {
        has_suspects.set(true);
        is_small
    });
    if has_suspects.get() && !is_small {
        audit.skipped.push("undeclared groups: on so many rows, only `audit()` refits for them".to_owned());
    }
    vec![list(audit.to_string().lines().map(str::to_owned).collect())]
}

pub(super) fn test<T: Task>(report: &Opened<'_, T>, judged: &Judgement) -> Vec<Block> {
    let mut scores = scores_table(report, judged);
    scores.columns[0].cells.iter_mut().for_each(|name| *name = readable(name));
    let lines = remarks(report, judged).join("\n").lines().map(str::to_owned).collect();
    let result = [Block::Paragraph(test_heading(report) + "."), Block::Table(scores), list(lines)];
    result.into_iter().chain(predictions::blocks(report.rows(), report.predictions())).collect()
}
