//! The best candidates' validation scores, with their uncertainty.

use super::Plot;
use super::axis::Axis;
use super::layer::{BLUE, GREY, Layer, Mark, VERMILION};
use crate::data::{Task, compiled_here};
use crate::evaluate::Uncertainty;
use crate::report::findings::Standing;
use crate::report::number::counted;
use crate::report::selection::{MARKS, ranking_heading};
use crate::select::{Results, Selection};

const MOST_SHOWN: usize = 25;
const WIDTH: f64 = 900.0;
const ROW_HEIGHT: f64 = 21.0;

impl Plot {
    /// The best 25 candidates and the winner: each one's validation score with a 95% interval.
    ///
    /// The intervals allow for the overlap of the folds. They are not paired, so two that overlap may still differ
    /// clearly. The colours show the paired test.
    pub fn ranking<T: Task, L, K>(selection: &Selection<'_, T, L, K>) -> Self {
        compiled_here!(Plot::of_results as fn(&Results<'_, T>) -> Plot)(selection.results())
    }

    fn of_results<T: Task>(results: &Results<'_, T>) -> Self {
        Self::ranking_with(results, &Standing::all(results, &results.ties()))
    }

    pub(in crate::report) fn ranking_with<T: Task>(selection: &Results<'_, T>, standings: &[Standing]) -> Self {
        let (ranking, plan) = (selection.ranking(), selection.plan());
        let mut places: Vec<usize> = (0..ranking.len().min(MOST_SHOWN)).collect();
        places.extend(Some(selection.chosen()).filter(|&chosen| chosen >= MOST_SHOWN));
        let (metric, rows) = (plan.metric(), places.iter().map(|&place| &ranking[place]));
        let (uncertainty, scores) =
            (Uncertainty::of(rows.clone()), Vec::from_iter(rows.map(|row| row.validation_score())));
        let interval = |row: usize| {
            Some(uncertainty.interval(row, scores[row]).ok().filter(|_| ranking[places[row]].can_win())?.into_inner())
        };
        let intervals: Vec<Option<(f64, f64)>> = (0..places.len()).map(interval).collect();

        let mut layers = Vec::new();
        for (row, &place) in places.iter().enumerate() {
            let standing = standings[place];
            let colour = match standing {
                Standing::Chosen => VERMILION,
                Standing::Tied => BLUE,
                Standing::Other => GREY,
            };
            let meaning = MARKS.iter().find(|(marked, ..)| *marked == standing).map_or("the rest", |mark| mark.2);
            let bar = intervals[row].into_iter().flat_map(|(low, high)| [(low, row as f64), (high, row as f64)]);
            layers.push(Layer::new(Mark::Line(2.0), colour, bar));
            layers.push(Layer::new(Mark::Dots(4.5), colour, [(scores[row], row as f64)]).named(meaning));
        }

        let ends = |interval: &Option<(f64, f64)>| interval.map(<[f64; 2]>::from).into_iter().flatten();
        let reached: Vec<f64> = intervals.iter().flat_map(ends).chain(scores.iter().copied()).collect();
        let needed: Vec<f64> =
            ends(&intervals[0]).chain([scores[0], selection.chosen_row().validation_score()]).collect();
        let x = Axis::of_scores(&format!("validation {}", metric.name()), &reached, &needed);
        let y = Axis::of_names("", places.iter().map(|&place| ranking[place].name().to_owned())).reversed();
        let bars = match intervals.iter().any(Option::is_some) {
            true => "Bars are 95% intervals for each score alone. Colours compare candidates on the same rows.",
            false => "The uncertainty of these scores cannot be estimated.",
        };
        let hidden = (places.len() < ranking.len())
            .then(|| format!("Showing the best {MOST_SHOWN} of {}.", counted(ranking.len(), "candidate")));
        let plot = Self::new("Ranking", ranking_heading(selection), x, y, layers).with_note(bars).with_notes(hidden);
        Self { width: WIDTH, height: ROW_HEIGHT * places.len().max(2) as f64, ..plot }
    }
}
