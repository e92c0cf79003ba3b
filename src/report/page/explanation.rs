//! What drives the winner and where it fails, at a bounded cost.

use super::html::Block;
use super::metric_words::{figure, readable};
use crate::data::Task;
use crate::diagnose::{Importances, Refits, Segments};
use crate::report::number::counted;
use crate::report::plot::Plot;
use crate::report::segments::segments_table;

/// Shuffling predicts every column once for each column.
const MOST_COLUMNS: usize = 1000;

/// Each part, or why it is lacking.
pub(super) struct Explanation {
    pub importances: Result<Importances, String>,
    pub segments: Result<Segments, String>,
}

impl Explanation {
    pub fn of<T: Task>(refits: &mut Refits<'_, '_, T>) -> Self {
        let importances = match refits.results.rows().schema().sources().len() {
            0 => Err("there are no columns".to_owned()),
            1..=MOST_COLUMNS => Importances::of(refits).map_err(|cause| cause.to_string()),
            _ => Err(format!("a page does so for at most {}; call `importances()`", counted(MOST_COLUMNS, "column"))),
        };
        Self { importances, segments: Segments::weakest(refits).map_err(|cause| cause.to_string()) }
    }

    pub fn drivers(&self) -> Vec<Block> {
        match &self.importances {
            Ok(importances) => {
                let how = "A column matters if the model does worse when its values are shuffled among the rows. \
                    Columns that carry the same information share the credit.";
                vec![Block::Paragraph(how.to_owned()), Block::Plots(vec![Plot::importances(importances)])]
            }
            Err(cause) => vec![Block::Paragraph(format!("The columns' importance is not shown: {cause}."))],
        }
    }

    pub fn weaknesses(&self) -> Vec<Block> {
        let all = match &self.segments {
            Ok(all) => all,
            Err(cause) => return vec![Block::Paragraph(format!("No segments are shown: {cause}."))],
        };
        let (name, rows) = (readable(&all.metric), counted(all.rows, "validation row"));
        let mut text = format!("On {rows} the {name} is {}.", figure(&all.metric, all.score));
        if all.segments.is_empty() {
            return vec![Block::Paragraph(text + " No segment of them could be shown to do worse.")];
        }
        text += &format!(" These are the weakest of {}.", counted(all.compared, "segment"));
        text += " Some are always the weakest by chance, so trust only those marked as clearly worse.";
        vec![Block::Paragraph(text), Block::Table(segments_table(all))]
    }
}
