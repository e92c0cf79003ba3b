use std::fmt;

use super::number::{counted, score, score_if_defined, significant, span_if_any};
use super::table::{Align, TextTable};
use crate::diagnose::{Segment, SegmentValues, Segments};
use crate::text::{inert, separated};

/// A bound of a segment is a value of the user's own, so a year or a code keeps all its digits.
fn bound(value: f64) -> String {
    Some((value + 0.0).to_string()).filter(|text| text.len() <= 10).unwrap_or_else(|| significant(value, 6))
}

/// Which rows they are, such as `age is 18 to 25`.
impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = match &self.values {
            SegmentValues::Level(level) => format!("= {level}"),
            SegmentValues::OtherLevels => "is a rarer level".to_owned(),
            SegmentValues::Numbers(ends) if ends.start() == ends.end() => format!("= {}", bound(*ends.start())),
            SegmentValues::Numbers(ends) => format!("is {} to {}", bound(*ends.start()), bound(*ends.end())),
            SegmentValues::Missing => "is missing".to_owned(),
        };
        f.pad(&inert(&format!("{} {values}", self.column)))
    }
}

pub(super) fn segments_table(segments: &Segments) -> TextTable {
    let all = segments.segments.iter();
    let mut table = TextTable::default();
    table.column("segment", Align::Left, all.clone().map(Segment::to_string));
    table.column("rows", Align::Right, all.clone().map(|one| separated(one.rows as u64)));
    table.column(&segments.metric, Align::Right, all.clone().map(|one| score_if_defined(one.score.clone())));
    table.column("95% interval", Align::Right, all.clone().map(|one| span_if_any(&one.interval)));
    let note = |one: &Segment| match one.against_rest {
        Ok(_) if one.is_clearly_worse => "clearly worse",
        Ok(_) => "",
        Err(_) => "not tested",
    };
    table.column("", Align::Left, all.map(|one| note(one).to_owned()));
    table
}

impl fmt::Display for Segments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metric = inert(&self.metric);
        let (model, rows) = (inert(&self.model), counted(self.rows, "validation row"));
        writeln!(f, "The {metric} of {model} is {} on {rows}.\n", score(self.score))?;
        if !self.segments.is_empty() {
            writeln!(f, "{}\n", segments_table(self))?;
        }
        let compared = counted(self.compared, "comparison");
        match self.worst() {
            Some(worst) => write!(f, "It does worst where {worst}. That holds after allowing for {compared}."),
            None if self.compared == 0 => write!(f, "No segment could be compared with the other rows."),
            None => write!(f, "No segment is clearly worse than the other rows, after allowing for {compared}."),
        }
    }
}
