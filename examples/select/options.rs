//! The command line.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use heldout::data::{Csv, DecimalMark, TimeUnit};
use lexopt::prelude::*;

pub const USAGE: &str = "\
usage: select FILE --target COLUMN [OPTION]...
       select FILE --model PATH [--predictions PATH] [SPELLING OPTION]...

Finds a model for a CSV file. The test rows stay sealed unless you open them.
With --model, checks a new file against a saved model instead.

Columns (COLUMNS is a list with commas between the names):
  --target COLUMN         what to predict
  --task TASK             regression or classification; by default it follows from the target
  --drop COLUMNS          leave these out of the features
  --keep COLUMNS          use only these features
  --numeric COLUMNS       read these as numbers
  --categorical COLUMNS   read these as categories
  --groups COLUMN         keep rows with the same value on one side of every split
  --time COLUMN[:UNIT]    train on the past only; give it again for a time that spans columns
                          (years, months, days, hours, minutes, seconds or milliseconds; days by default)
  --weights COLUMN        weigh the rows
  --skip-unlabelled       leave out rows with no target

Spelling, where the file does not make it clear:
  --separator CHARACTER   --header-line NUMBER   --decimal-mark point|comma
  --date-format FORMAT    --missing MARKERS      --earliest-year YEAR
  --encoding NAME         --column-names COLUMNS, if there is no header

The search:
  --metric NAME           for numbers: rmse (the default), mae, mape, msle, poisson or r2
                          for classes: log-loss (the default), brier, auc, f1, balanced-accuracy or accuracy
  --max-time SECONDS      start no new candidate after this, and choose among those so far
  --effort NUMBER         do this many times the usual work

Output:
  --report PATH           also write the result, with plots, as one HTML page
  --save PATH             also save the model; once the test is open, it is refitted on all rows

A saved model:
  --model PATH            check FILE for drift, and for decay if it has the target; either gives exit status 3
  --predictions PATH      also write a prediction for each row of FILE, as CSV

The test set:
  --open-test             score the winner on the test rows, and record that in the ledger
  --reopen-test           the same, even if the ledger shows an earlier look
  --ledger PATH           by default NAME.ledger for NAME.csv, in the current folder";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    Regression,
    Classification,
}

#[derive(Clone, Copy)]
pub enum TestUse {
    Sealed,
    Open,
    Reopen,
}

pub struct Options {
    pub csv: Csv,
    /// Empty with a saved model, which knows its own.
    pub target: String,
    pub problem: Option<Problem>,
    pub metric: Option<String>,
    pub max_time: Option<Duration>,
    pub effort: f64,
    pub test_use: TestUse,
    pub ledger: PathBuf,
    pub report: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub model: Option<PathBuf>,
    pub predictions: Option<PathBuf>,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

impl Options {
    /// `None` if help was asked for.
    pub fn parse() -> Result<Option<Self>> {
        let (mut file, mut target, mut problem, mut report) = (None, None, None, None);
        let (mut test_use, mut ledger) = (TestUse::Sealed, None);
        let (mut metric, mut max_time, mut effort) = (None, None, 1.0);
        let (mut parser, mut settings) = (lexopt::Parser::from_env(), Vec::<(Setting, String)>::new());
        let (mut save, mut model, mut predictions, mut for_choosing) = (None, None, None, None);
        while let Some(argument) = parser.next()? {
            if let Long(name) = argument
                && !WITH_MODEL.contains(&name)
            {
                for_choosing.get_or_insert(name.to_owned());
            }
            match argument {
                Short('h') | Long("help") => return Ok(None),
                Value(path) if file.is_none() => file = Some(PathBuf::from(path)),
                Long("target") => target = Some(parser.value()?.string()?),
                Long("task") => problem = Some(one_of(&parser.value()?.string()?, &PROBLEMS)?),
                Long("metric") => metric = Some(parser.value()?.string()?),
                Long("max-time") => {
                    let seconds = Duration::try_from_secs_f64(parser.value()?.parse()?);
                    max_time = Some(seconds.map_err(|_| "--max-time takes a number of seconds")?);
                }
                Long("effort") => effort = parser.value()?.parse()?,
                Long("open-test") => test_use = TestUse::Open,
                Long("reopen-test") => test_use = TestUse::Reopen,
                Long("ledger") => ledger = Some(parser.value()?.into()),
                Long("report") => report = Some(PathBuf::from(parser.value()?)),
                Long("save") => save = Some(PathBuf::from(parser.value()?)),
                Long("model") => model = Some(PathBuf::from(parser.value()?)),
                Long("predictions") => predictions = Some(PathBuf::from(parser.value()?)),
                Long("skip-unlabelled") => settings.push((|csv, _| Ok(csv.skip_unlabelled()), String::new())),
                Long(name) => {
                    let apply = setting(name).ok_or_else(|| format!("there is no option --{name}; see --help"))?;
                    settings.push((apply, parser.value()?.string()?));
                }
                _ => return Err(format!("{}; see --help", argument.unexpected()).into()),
            }
        }
        match (&model, for_choosing) {
            (Some(_), Some(name)) => {
                return Err(format!("--{name} is for choosing a model, so it cannot go with --model").into());
            }
            (None, _) if predictions.is_some() => return Err("--predictions needs --model PATH".into()),
            _ => {}
        }
        let (Some(file), Some(target)) = (file, target.or(model.as_ref().map(|_| String::new()))) else {
            return Err("give a FILE, and --target COLUMN or --model PATH; see --help".into());
        };
        let ledger = ledger.unwrap_or_else(|| Path::new(file.file_name().unwrap_or_default()).with_extension("ledger"));
        let mut precious = Vec::from_iter([&file, &ledger].into_iter().chain(&model));
        for (option, path) in [("--report", &report), ("--save", &save), ("--predictions", &predictions)] {
            path.iter().try_for_each(|path| check_output(option, path, &precious))?;
            precious.extend(path);
        }
        let csv = settings.iter().try_fold(Csv::open(file)?, |csv, (apply, value)| apply(csv, value))?;
        Ok(Some(Self {
            csv,
            target,
            problem,
            metric,
            max_time,
            effort,
            test_use,
            ledger,
            report,
            save,
            model,
            predictions,
        }))
    }
}

/// Refuses a bad path now, before a look at the test rows is spent on a file that cannot be written.
fn check_output(option: &str, output: &Path, precious: &[&PathBuf]) -> Result<()> {
    if output.is_dir() || !std::path::absolute(output)?.parent().is_some_and(Path::is_dir) {
        return Err(format!("{option} takes a file in a folder that exists, not {output:?}").into());
    }
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    match precious.iter().find(|path| resolved(path) == resolved(output)) {
        Some(path) => Err(format!("{option} would overwrite {path:?}").into()),
        None => Ok(()),
    }
}

/// A saved model knows its columns, so of the reader's options it takes only those about spelling.
const WITH_MODEL: [&str; 10] = [
    "model",
    "predictions",
    "separator",
    "header-line",
    "decimal-mark",
    "date-format",
    "missing",
    "earliest-year",
    "encoding",
    "column-names",
];

const PROBLEMS: [(&str, Problem); 2] =
    [("regression", Problem::Regression), ("classification", Problem::Classification)];
const MARKS: [(&str, DecimalMark); 2] = [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];
const UNITS: [(&str, TimeUnit); 7] = [
    ("years", TimeUnit::Years),
    ("months", TimeUnit::Months),
    ("days", TimeUnit::Days),
    ("hours", TimeUnit::Hours),
    ("minutes", TimeUnit::Minutes),
    ("seconds", TimeUnit::Seconds),
    ("milliseconds", TimeUnit::Milliseconds),
];

/// Applies an option's value to the file.
type Setting = fn(Csv, &str) -> Result<Csv>;

fn setting(name: &str) -> Option<Setting> {
    Some(match name {
        "drop" => |csv, value| Ok(csv.drop(value.split(','))),
        "keep" => |csv, value| Ok(csv.keep(value.split(','))),
        "numeric" => |csv, value| Ok(csv.numeric(value.split(','))),
        "categorical" => |csv, value| Ok(csv.categorical(value.split(','))),
        "missing" => |csv, value| Ok(csv.missing(value.split(','))),
        "groups" => |csv, value| Ok(csv.groups(value)),
        "weights" => |csv, value| Ok(csv.weights(value)),
        "time" => |csv, value| {
            let (column, unit) = value.rsplit_once(':').unwrap_or((value, "days"));
            Ok(csv.time(column, one_of(unit, &UNITS)?))
        },
        "encoding" => |csv, value| Ok(csv.encoding(value)),
        "column-names" => |csv, value| Ok(csv.column_names(value.split(','))),
        "earliest-year" => {
            |csv, value| Ok(csv.earliest_year(value.parse().map_err(|_| "--earliest-year takes a year")?))
        }
        "separator" => |csv, value| Ok(csv.separator(value.parse().map_err(|_| "--separator takes one character")?)),
        "header-line" => |csv, value| Ok(csv.header_line(value.parse().map_err(|_| "--header-line takes a number")?)),
        "decimal-mark" => |csv, value| Ok(csv.decimal_mark(one_of(value, &MARKS)?)),
        "date-format" => |csv, value| Ok(csv.date_format(value)),
        _ => return None,
    })
}

pub fn one_of<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T> {
    let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
    let choice = choices.iter().find(|&&(known, _)| known == word);
    Ok(choice.ok_or_else(|| format!("{word:?} is not one of {}", words.join(", ")))?.1)
}
