//! Choose a model, and know honestly how good it is.
//!
//! You give `heldout` data and candidate models. It splits the rows, fits the candidates on training rows, ranks them by
//! validation error, says which ones underfit or overfit, and opens the test set exactly once.
//!
//! ```
//! use heldout::prelude::*;
//!
//! let (houses, _) = Csv::open("examples/data/windsor_houses.csv")?.keep(["lotsize"]).regression("price")?;
//!
//! let (selection, test) = ModelSelector::new(RootMeanSquaredError)
//!     .candidates(Polynomial::degrees(1..=10)) // a family, which shares its work
//!     .candidate(Knn::new(1)) // one model, of any type
//!     .run(houses)?; // takes the data: the test rows live only in `test`
//! println!("{selection}");
//!
//! let report = test.evaluate(&selection)?; // takes `test`: a second look does not compile
//! println!("{report}");
//!
//! let model = report.refit_on_all_rows()?;
//! let prices = model.predict(&heldout::ndarray::array![[4000.0], [8000.0]])?;
//! assert!(prices[0] < prices[1]);
//! # Ok::<(), heldout::Error>(())
//! ```
//!
//! # The workflow and its terms
//!
//! A model's **parameters**, such as a polynomial's coefficients, are learned by fitting. Its **hyperparameters**, such
//! as the degree, are set before fitting. A **candidate** is a model with its hyperparameters set, and a **family** is
//! a set of candidates that one fit can serve.
//!
//! Rows that helped to make a decision cannot judge it, so the rows have three roles:
//!
//! | Rows | Decide | Their score |
//! |---|---|---|
//! | **Training** | The parameters | Flatters every candidate, and the flexible ones most |
//! | **Validation** | Which candidate wins | Is fair to each candidate, but flatters the winner for having won |
//! | **Test** | Nothing | Is fair to the winner, once |
//!
//! Training and validation rows together are the **development** rows. **Cross-validation** cuts them several times,
//! and each cut is a **fold**. A candidate **underfits** when it is too rigid to follow even its training rows. It
//! **overfits** when it follows their noise, and so does worse on validation rows than a simpler one.
//!
//! 1. Build a [`Dataset`](data::Dataset) from arrays or a [`Csv`](data::Csv) file. Declare any weights, groups and
//!    times there. Every split, fit and score obeys them.
//! 2. Give a [`ModelSelector`](select::ModelSelector) a [metric] and [candidates](model).
//! 3. Read the [`Selection`](select::Selection), and try again as often as you like.
//! 4. When you are done, open the [`TestSet`](test_set::TestSet) and read its [`Report`](test_set::Report).
//!
//! To iterate, take the two steps of `run` yourself:
//!
//! ```
//! use heldout::prelude::*;
//!
//! let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
//! let (development, test) = data.hold_out(Holdout::fraction(0.2))?;
//!
//! let trees = ModelSelector::new(Accuracy).candidates(Tree::depths(1..=6));
//! let first = trees.select(&development)?;
//! let second = trees.candidates(Logistic::path()).select(&development)?;
//! assert!(second.best().validation_score() >= first.best().validation_score());
//!
//! let expected = second.corrected_score()?; // allows for the winner having been chosen
//! let likely = test.evaluate(&second)?.interval()?; // 95%
//! println!("expected {expected:.3}, and the test says {likely:.3?}");
//! # Ok::<(), heldout::Error>(())
//! ```
//!
//! # Promises
//!
//! - **The test set opens once.** It cannot be cloned or read, and it refuses a selection that has seen its rows.
//! - **Nothing learns from rows that it is judged on.** Scaling, imputation, encoding and automatic grids are fitted on
//!   each fold's training rows.
//! - **A shortcut equals refitting**, to rounding or solver tolerance.
//! - **No made-up numbers.** An undefined score is an [`Error`] with its reason. A candidate that fails is listed with
//!   its cause, and not ranked.
//! - **Same seed, same answer**, on any number of threads. The default seed is fixed.
//! - **Units do not matter.** Penalised models and k-NN standardise by default, and coefficients are in your units.
//!
//! The [`guide`] has one short page per topic.
//!
//! # Features
//!
//! `csv` and `models` are on by default. Without them you keep splits, metrics, your own models and the test set. No
//! feature changes a result.
//!
//! | Feature | Adds |
//! |---|---|
//! | `csv` | Reading CSV files, and predicting named rows |
//! | `models` | The built-in linear, logistic, k-NN, tree, forest and boosting models |
//! | `arrow` | Rows from Arrow record batches |
//! | `plot` | SVG plots, and a self-contained HTML report |
//! | `serde` | Rows from your own structs, saved models, JSON and CSV results, journals, job arrays, the test-set ledger |
//! | `indicatif` | A progress bar |
//! | `linfa`, `smartcore` | Those libraries' models as candidates |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(feature = "models"), allow(dead_code, unused_imports, reason = "hooks that only built-in models use"))]
#![forbid(unsafe_code)]

pub mod check;
pub mod conformance;
pub mod data;
mod description;
pub mod diagnose;
#[cfg(any(feature = "plot", feature = "serde"))]
mod disk;
pub mod error;
mod evaluate;
pub mod guide;
pub mod metric;
pub mod model;
mod models;
mod numeric;
pub mod prelude;
mod preprocess;
#[cfg(feature = "csv")]
mod read;
mod report;
#[cfg(feature = "serde")]
mod saving;
mod search;
pub mod select;
pub mod split;
pub mod stats;
mod store;
pub mod test_set;
mod text;

#[cfg(feature = "arrow")]
pub use arrow_array;
pub use error::{Error, Result};
pub use ndarray;
#[cfg(feature = "plot")]
pub use report::plot;
#[cfg(feature = "indicatif")]
pub use report::progress_bar::ProgressBar;
