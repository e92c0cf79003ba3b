//! Users' own models, steps and closures in saved files.

use std::collections::BTreeMap;
use std::rc::Rc;

use heldout::Result;
use heldout::conformance::check_saving;
use heldout::data::{Column, Task};
use heldout::model::{FittedModel, FnModel, IdModel, Loader, State, Step, Transform};
use heldout::ndarray::{Array2, Axis, concatenate};
use heldout::prelude::*;
use serde::{Deserialize, Serialize};

use crate::common::{column, data_file};
use crate::own_models::wrappers::{FittedFoldMean, FoldMean};
use crate::saving::zoo::message;

/// Nearest centroids, with probabilities that are far too sure.
struct Centroids;

#[derive(Serialize, Deserialize)]
struct FittedCentroids(Array2<f64>);

impl Model<Classification> for Centroids {
    type Fitted = FittedCentroids;

    fn describe(&self) -> Description {
        Description::new("Centroids")
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<FittedCentroids> {
        let x = rows.x()?;
        let of_class = |class: usize| Vec::from_iter((0..rows.len()).filter(|&row| rows.y()[row] as usize == class));
        let mean = |(class, column): (usize, usize)| x.column(column).select(Axis(0), &of_class(class)).mean().unwrap();
        Ok(FittedCentroids(Array2::from_shape_fn((rows.schema().classes().len(), x.ncols()), mean)))
    }
}

impl Predictor<Classification> for FittedCentroids {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Classification>> {
        let x = inputs.x()?;
        let nearness =
            |(row, class): (usize, usize)| (1e-3 + (&x.row(row) - &self.0.row(class)).pow2().sum()).powi(-20);
        let all = Array2::from_shape_fn((x.nrows(), self.0.nrows()), nearness);
        Ok(Predictions::from_probabilities(&all / &all.sum_axis(Axis(1)).insert_axis(Axis(1))))
    }

    fn saved(&self) -> Option<State> {
        Some(State::new("Centroids", self))
    }
}

/// Adds to its one column another, which says whether the value is above the training rows' first.
#[derive(Serialize, Deserialize)]
struct Above(f64);

impl<T: Task> Step<T> for Above {
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Above")
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self> {
        Ok(Self(rows.raw_x()[[0, 0]]))
    }
}

impl Transform for Above {
    fn transform(&self, inputs: &Inputs) -> Result<Array2<f64>> {
        Ok(concatenate![Axis(1), inputs.raw_x(), inputs.raw_x().mapv(|x| f64::from(x > self.0))])
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        vec![given[0].clone(), Column::numeric("above")]
    }

    fn saved(&self) -> Option<State> {
        Some(State::new("Above", self))
    }
}

fn penguins() -> Csv {
    Csv::open(data_file("penguins.csv")).unwrap()
}

fn classifier() -> Selection<'static, Classification, String> {
    let (data, _) = penguins().keep(["bill_length_mm", "body_mass_g", "sex"]).classification("species").unwrap();
    let model = Pipeline::new().step_on(["body_mass_g"], Above(0.0)).step(Scale::standard()).then(Centroids);
    let selection = ModelSelector::new(LogLoss).candidate(model).select(&data).unwrap();
    selection.calibrated().unwrap().with_coverage(0.9).unwrap()
}

fn of_classifier() -> Loader<Classification> {
    Loader::new().model::<FittedCentroids>("Centroids").step::<Above>("Above")
}

#[test]
fn an_own_model_and_step_come_back_with_all_that_is_around_them() {
    let selection = classifier();
    let (model, x) = (selection.model(), selection.development().x());
    assert!(selection.best().name().contains("calibrated=true"));
    let bytes = model.to_bytes().unwrap();
    let loaded: FittedModel<Classification, String> = of_classifier().load_bytes(&bytes).unwrap();
    assert_eq!(loaded.predict_probabilities(x).unwrap(), model.predict_probabilities(x).unwrap());
    assert_eq!(loaded.predict_sets(x).unwrap(), model.predict_sets(x).unwrap());
    assert_eq!(loaded.predict_csv(&penguins()).unwrap(), model.predict_csv(&penguins()).unwrap());
    assert!(!loaded.check(x).unwrap().has_drifted());
    assert_eq!(loaded.step::<Above>().unwrap().0, 3750.0);
    assert_eq!(loaded.to_bytes().unwrap(), bytes);
}

#[test]
fn the_committed_sample_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/model_v2_own/centroids.model");
    let model: FittedModel<Classification, String> = of_classifier().load(path).unwrap();
    // Typical birds of the three species, of which one has no sex.
    for (bill, mass, sex, species) in
        [("38", "3500", "female", "Adelie"), ("50", "3700", "", "Chinstrap"), ("49", "5500", "male", "Gentoo")]
    {
        let record = [("bill_length_mm", bill), ("body_mass_g", mass), ("sex", sex)];
        assert_eq!(model.predict_record(record).unwrap(), species);
    }
}

#[test]
fn a_type_that_was_not_named_or_does_not_fit_is_a_clear_error() {
    let bytes = classifier().model().to_bytes().unwrap();
    let with = |loader: Loader<Classification>| message(loader.load_bytes::<String>(&bytes));
    assert_eq!(
        message(FittedModel::<Classification, String>::from_bytes(&bytes)),
        "cannot load the model: it holds a step of your own, which this program has not named; load it with `Loader::new().step::<YourType>(\"Above\")`"
    );
    assert!(with(Loader::new().step::<Above>("Above")).ends_with("`Loader::new().model::<YourType>(\"Centroids\")`"));
    let misfit = of_classifier().closure("Centroids", |_: &String, _| unreachable!());
    assert!(with(misfit).contains("cannot restore what was saved as \"Centroids\": it is no alloc::string::String"));
    let refusing = |_: FittedCentroids, _| Err::<FittedCentroids, _>(heldout::Error::custom("too old"));
    assert!(with(of_classifier().rebuilt("Centroids", refusing)).ends_with("too old"));
}

#[test]
fn a_wrapper_gets_its_members_back_and_its_ranges() {
    let (data, _) = penguins().skip_unlabelled().regression("body_mass_g").unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(FoldMean(Boosting::new().rounds(10)));
    let selection = selector.select(&data).unwrap().with_coverage(0.8).unwrap();
    let loader = Loader::new().rebuilt("FoldMean", |(), members| Ok(FittedFoldMean(members)));
    let loaded: FittedModel<Regression> = loader.load_bytes(&selection.model().to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.predict_ranges(data.x()).unwrap(), selection.model().predict_ranges(data.x()).unwrap());
}

fn fives() -> Dataset<Regression> {
    Dataset::regression(column(&[1.0; 10]), vec![5.0; 10]).unwrap()
}

/// JSON would turn these numbers into null, and refuse these keys.
#[test]
fn a_closures_state_comes_back_exactly() {
    type Table = BTreeMap<(u8, bool), [f64; 4]>;
    let odd = [f64::NAN, f64::NEG_INFINITY, -0.0, 0.1 + 0.2];
    let predict = |table: &Table, inputs: &Inputs| Ok(Predictions::new(vec![table[&(1, true)][3]; inputs.len()]));
    let model = FnModel::regression("Odd", |_| Ok(Table::from([((1, true), odd)])), predict).saved_as("Odd");
    let bytes =
        ModelSelector::new(MeanSquaredError).candidate(model).select(&fives()).unwrap().model().to_bytes().unwrap();
    let loaded: FittedModel<Regression> = Loader::new().closure("Odd", predict).load_bytes(&bytes).unwrap();
    assert_eq!(loaded.downcast_ref::<Table>().unwrap()[&(1, true)].map(f64::to_bits), odd.map(f64::to_bits));
    assert_eq!((loaded.predict(&column(&[1.0])).unwrap()[0], loaded.to_bytes().unwrap()), (0.1 + 0.2, bytes));
}

#[test]
fn a_model_of_ids_predicts_them_after_loading() {
    let predict = |first: &f64, ids: &[usize]| Ok(ids.iter().map(|&id| first * id as f64).collect());
    let model = IdModel::regression("Times", |_, y| Ok(y[0]), predict).saved_as("Times");
    let bytes =
        ModelSelector::new(MeanSquaredError).candidate(model).select(&fives()).unwrap().model().to_bytes().unwrap();
    let loader = Loader::new().closure("Times", move |first, inputs| predict(first, inputs.ids()?));
    assert_eq!(loader.load_bytes::<f64>(&bytes).unwrap().predict_ids(&[40]).unwrap()[0], 200.0);
}

#[test]
fn a_model_that_is_bound_to_its_thread_saves_and_loads() {
    struct Bound(Rc<f64>);
    impl Model<Regression> for Bound {
        type Fitted = Self;
        fn describe(&self) -> Description {
            Description::new("Bound")
        }
        fn fit(&self, rows: &Rows<Regression>) -> Result<Self> {
            Ok(Self(Rc::new(rows.y()[0])))
        }
    }
    impl Predictor<Regression> for Bound {
        fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
            Ok(Predictions::new(vec![*self.0; inputs.len()]))
        }
        fn saved(&self) -> Option<State> {
            Some(State::new("Bound", &*self.0))
        }
    }
    let first = ModelSelector::new(MeanSquaredError).local_candidate(Bound(Rc::new(0.0))).select(&fives()).unwrap();
    let second = ModelSelector::new(MeanSquaredError).local_candidate(first.winner()).select(&fives()).unwrap();
    let loader = Loader::new().rebuilt_local("Bound", |value: f64, _| Ok(Bound(Rc::new(value))));
    let loaded = loader.load_bytes::<f64>(&second.model().to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.predict(&column(&[0.0])).unwrap()[0], 5.0);
}

#[test]
fn a_state_that_refuses_to_be_written_is_named() {
    #[derive(Serialize)]
    enum Secret {
        #[serde(skip)]
        Kept,
    }
    let model =
        FnModel::regression("Secret", |_| Ok(Secret::Kept), |_, inputs| Ok(Predictions::new(vec![0.0; inputs.len()])));
    let selection = ModelSelector::new(MeanSquaredError).candidate(model.saved_as("Secret")).select(&fives()).unwrap();
    assert!(message(selection.model().to_bytes()).starts_with("cannot save the state \"Secret\": "));
}

#[test]
fn wrappers_side_by_side_do_not_count_as_nested() -> Result<()> {
    let x = Vec::from_iter((0..60).map(f64::from));
    let data = Dataset::regression(column(&x), x.clone())?;
    // 81 pipelines, at a depth of 5.
    let model = FoldMean(FoldMean(FoldMean(FoldMean(Pipeline::new().step(Scale::standard()).then(Constant)))));
    let selection = ModelSelector::new(MeanSquaredError).candidate(model).select(&data)?;
    let loader = Loader::new().rebuilt("FoldMean", |(), members| Ok(FittedFoldMean(members)));
    let loaded: FittedModel<Regression> = loader.load_bytes(&selection.model().to_bytes()?)?;
    assert_eq!(loaded.predict(data.x())?, selection.model().predict(data.x())?);
    Ok(())
}

#[test]
fn the_check_of_saving_finds_what_a_state_or_a_loader_leaves_out() {
    let (data, _) = penguins().skip_unlabelled().regression("body_mass_g").unwrap();
    let check = |loader: Loader<Regression>| check_saving(FoldMean(Linear::new()), &data, &loader);
    check(Loader::new().rebuilt("FoldMean", |(), members| Ok(FittedFoldMean(members)))).unwrap();
    assert!(message(check(Loader::new())).contains("which this program has not named"));
    let losing = Loader::new().rebuilt("FoldMean", |(), members| Ok(FittedFoldMean(members[..1].to_vec())));
    assert!(
        message(check(losing)).ends_with("after loading; the state, or `Predictor::members`, leaves something out")
    );
}

#[test]
fn an_own_step_that_a_gap_spoils_is_refused_and_its_column_is_not_lost() {
    struct Centre(f64);
    impl Step<Regression> for Centre {
        type Fitted = Self;
        fn describe(&self) -> Description {
            Description::new("Centre")
        }
        fn fit(&self, rows: &Rows<Regression>) -> Result<Self> {
            Ok(Self(rows.raw_x().mean().unwrap()))
        }
    }
    impl Transform for Centre {
        fn transform(&self, inputs: &Inputs) -> Result<Array2<f64>> {
            Ok(&inputs.raw_x() - self.0)
        }
    }
    let (data, _) = Csv::from_reader("size,y\n1,2\n,4\n3,6\n4,8\n".as_bytes()).unwrap().regression("y").unwrap();
    let after = |steps: Pipeline<Regression>| steps.step(Centre(0.0)).then(Constant).fit(&data.rows()).map(drop);
    assert_eq!(
        message(after(Pipeline::new())),
        "Centre made NaN of all of column \"size\"; if it cannot skip gaps, put `Impute` before it"
    );
    after(Pipeline::new().step(Impute::median())).unwrap();
}
