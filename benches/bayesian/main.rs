//! What `compare.py` asks of this crate: searches, and the scores of Optuna's points.
//!
//! The problems are test functions, or given a folder of CSV files with a column `target`, the tuning of `Boosting` on each.
//! It lists them on one line, and then answers each line of its input with one of numbers.

mod functions;

use std::path::Path;
use std::time::Instant;

use heldout::Result;
use heldout::data::Task;
use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;

/// A table is cut to about this many rows, since each is tuned thousands of times.
const MOST_ROWS: usize = 1000;

/// A branch, and a place in the unit cube.
type Point = (usize, Vec<f64>);

enum Question {
    Score(Point),
    Bayesian { seed: u64, count: usize },
    Random { seed: u64, count: usize },
}

/// It gives the loss of each candidate, best first.
type Answer = Box<dyn Fn(Space<Point>, Question) -> Result<Vec<f64>>>;

struct Problem {
    name: String,
    branches: usize,
    dimensions: usize,
    answer: Answer,
}

fn main() -> Result<()> {
    let problems: Vec<Problem> = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(folder) => {
            let mut files = Vec::from_iter(std::fs::read_dir(folder).map_err(heldout::Error::custom)?.flatten());
            files.sort_by_key(std::fs::DirEntry::path);
            files.iter().map(|file| tuning(&file.path())).collect::<Result<_>>()?
        }
        None => functions::FUNCTIONS.iter().map(minimising).collect::<Result<_>>()?,
    };
    let listed = problems.iter().map(|one| format!("{}:{}:{}", one.name, one.branches, one.dimensions));
    println!("{}", Vec::from_iter(listed).join(" "));

    for line in std::io::stdin().lines().map_while(std::io::Result::ok) {
        let words = Vec::from_iter(line.split(' '));
        let problem = problems.iter().find(|problem| problem.name == words[1]).expect("the problem was listed");
        let numbers = Vec::from_iter(words[2..].iter().map(|word| word.parse::<f64>().expect("it is a number")));
        let (seed, count) = (numbers[0] as u64, numbers[1] as usize);
        let question = match words[0] {
            "score" => Question::Score((numbers[0] as usize, numbers[1..].to_vec())),
            "bayesian" => Question::Bayesian { seed, count },
            _ => Question::Random { seed, count },
        };
        let (space, start) = (problem.space(), Instant::now());
        let mut answer = (problem.answer)(space, question)?;
        if words[0] == "bayesian" {
            answer = vec![answer[0], start.elapsed().as_secs_f64()];
        }
        println!("{}", Vec::from_iter(answer.iter().map(f64::to_string)).join(" "));
    }
    Ok(())
}

impl Problem {
    fn space(&self) -> Space<Point> {
        let cube = |branch: usize| {
            (0..self.dimensions).fold(Space::fixed((branch, Vec::new())), |so_far, at| {
                Space::from((so_far, Space::linear(&format!("x{branch}_{at}"), 0.0..=1.0))).map(
                    |((branch, mut x), next)| {
                        x.push(next);
                        (branch, x)
                    },
                )
            })
        };
        if self.branches == 1 { cube(0) } else { Space::variants("branch", 0..self.branches).then(cube) }
    }
}

fn answering<T: Task, L: 'static, M>(
    selector: ModelSelector<'static, T>,
    data: Dataset<T, L>,
    build: impl Fn(Point) -> M + Copy + Send + Sync + 'static,
) -> Answer
where
    M: Model<T, Fitted: Send + Sync + 'static> + Send + Sync + 'static,
{
    Box::new(move |space, question| {
        let selector = selector.clone().training_scores(false);
        let selector = match question {
            Question::Score(point) => selector.candidate(build(point)),
            Question::Bayesian { seed, count } => selector.candidates(Search::bayesian(space, count, seed, build)?),
            Question::Random { seed, count } => selector.candidates(Search::random(space, count, seed, build)?),
        };
        Ok(selector.select(&data)?.ranking().iter().map(|row| row.validation_score()).collect())
    })
}

/// A model that predicts the function's value where the target is 0. Nearly all of a search's time then goes on proposing.
fn minimising(function: &'static functions::Function) -> Result<Problem> {
    let build = move |(branch, x): Point| {
        let fit = move |_: &Rows<Regression>| Ok((function.at)(branch, &x));
        FnModel::regression(function.name, fit, |&value, inputs| Ok(Predictions::new(vec![value; inputs.len()])))
    };
    let selector = ModelSelector::new(MeanAbsoluteError).cross_validator(Holdout::fraction(0.5)).sequential();
    let answer = answering(selector, Dataset::regression(Array2::<f64>::zeros((2, 1)), vec![0.0; 2])?, build);
    Ok(Problem { name: function.name.to_owned(), branches: function.branches, dimensions: function.dimensions, answer })
}

fn tuning(file: &Path) -> Result<Problem> {
    fn on<T: Task, L: 'static>(selector: ModelSelector<'static, T>, mut data: Dataset<T, L>) -> Result<Answer> {
        if data.len() > MOST_ROWS + 100 {
            let left_out = 1.0 - MOST_ROWS as f64 / data.len() as f64;
            data = data.hold_out(Holdout::fraction(left_out))?.0;
        }
        Ok(answering(selector.cross_validator(KFold::new(3)), data, boosting))
    }
    let csv = Csv::open(file)?;
    let answer = match csv.regression("target") {
        Ok((data, _)) => on(ModelSelector::new(RootMeanSquaredError), data)?,
        Err(_) => on(ModelSelector::new(LogLoss), csv.classification("target")?.0)?,
    };
    Ok(Problem { name: file.file_stem().unwrap_or_default().display().to_string(), branches: 1, dimensions: 6, answer })
}

fn boosting((_, x): Point) -> Boosting {
    let log = |at: usize, low: f64, high: f64| low * (high / low).powf(x[at]);
    (Boosting::new().rounds(50).rate(log(0, 0.02, 0.8)))
        .max_leaves(log(1, 2.0, 32.0).round() as usize)
        .min_leaf_size(log(2, 2.0, 100.0).round() as usize)
        .penalty(log(3, 0.01, 100.0))
        .row_share(0.3 + 0.7 * x[4])
        .column_share(0.1 + 0.9 * x[5])
}
