//! Curves, the bias-variance decomposition and the checks against chance.

use std::fmt;

use super::number::{counted, score, score_if_defined, significant};
use super::table::{Align, TextTable};
use crate::diagnose::{BiasVariance, LearningCurve, Memorisation, PermutationTest, Rearrangement, ValidationCurve};
use crate::stats::mean;
use crate::text::inert;

fn score_if_any(value: Option<f64>) -> String {
    value.map_or_else(|| "none".to_owned(), score)
}

impl fmt::Display for ValidationCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (points, mut table) = (self.points.iter(), TextTable::default());
        table.column("candidate", Align::Left, points.clone().map(|point| point.name.clone()));
        table.column("training", Align::Right, points.clone().map(|point| score_if_any(point.training)));
        table.column("validation", Align::Right, points.clone().map(|point| score(point.validation)));
        table.column("", Align::Left, points.map(|point| if point.is_chosen { "chosen" } else { "" }.to_owned()));
        write!(f, "{} of {}, from simple to complex\n\n{table}", inert(&self.metric), inert(&self.model))
    }
}

impl fmt::Display for LearningCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (points, mut table) = (self.points.iter(), TextTable::default());
        table.column("rows", Align::Right, points.clone().map(|point| format!("{:.0}", point.rows)));
        table.column("training", Align::Right, points.clone().map(|point| score_if_any(point.training)));
        table.column(
            "validation",
            Align::Right,
            points.clone().map(|point| score_if_defined(point.validation.clone())),
        );
        write!(f, "{} of {} by training rows\n\n{table}", inert(&self.metric), inert(&self.model))?;
        let mut failures = points.filter_map(|point| Some((point.rows, point.validation.as_ref().err()?)));
        failures.try_for_each(|(rows, cause)| write!(f, "\nOn {rows:.0} rows: {}", inert(&cause)))
    }
}

impl fmt::Display for BiasVariance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (model, draws) = (inert(&self.model), counted(self.draws, "resampled fit"));
        let [error, bias, net, variance] =
            [self.error, self.bias_and_noise, self.net_variance(), self.variance].map(score);
        writeln!(f, "The {} of {model} is {error}, over {draws} per fold:", self.loss)?;
        writeln!(f, "  {bias} from bias and noise, which one target per row cannot tell apart")?;
        write!(f, "  {net} from variance")?;
        if net == variance { Ok(()) } else { write!(f, " (fits differ from the main prediction by {variance})") }
    }
}

impl fmt::Display for PermutationTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.rearrangement {
            Rearrangement::AmongRows => "shuffled",
            Rearrangement::AmongGroups => "shuffled among groups",
            Rearrangement::WithinGroups => "shuffled within groups",
            Rearrangement::AlongTime => "shifted in time",
        };
        let (tries, chance) = (counted(self.chance_scores.len(), "run"), score(mean(&self.chance_scores)));
        writeln!(f, "The best {} is {}.", inert(&self.metric), score(self.score))?;
        write!(f, "In {tries} with the targets {how}, it averages {chance}: p = {}.", significant(self.p_value, 2))
    }
}

impl fmt::Display for Memorisation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (model, metric) = (inert(&self.model), inert(&self.metric));
        let (real, shuffled) = (score(self.real_score), score(self.shuffled_score));
        writeln!(f, "The training {metric} of {model} is {real} on real targets and {shuffled} on shuffled ones.")?;
        write!(f, "It memorises {:.0}% of pure noise.", 100.0 * self.memorised.max(0.0))?;
        if self.memorised > 0.5 { write!(f, " Its training score is no evidence that it has learnt.") } else { Ok(()) }
    }
}
