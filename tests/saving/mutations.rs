//! No file with right checksums makes loading or predicting panic.

use std::collections::BTreeMap;

use heldout::data::Task;
use heldout::error::{Error, ModelError};
use heldout::model::{FittedKnn, FittedLinear, FittedLogistic, FittedModel, FittedTree};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use serde_json::{Value, json};

use crate::common::Draws;
use crate::saving::zoo::*;

const CASES_PER_MODEL: usize = 500;

/// The pointers to all values, by their path without list positions, so that long lists do not crowd out the rest.
fn list_places(value: &Value, pointer: String, kind: String, places: &mut BTreeMap<String, Vec<String>>) {
    for (position, item) in value.as_array().into_iter().flatten().enumerate() {
        list_places(item, format!("{pointer}/{position}"), format!("{kind}/*"), places);
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        list_places(item, format!("{pointer}/{key}"), format!("{kind}/{key}"), places);
    }
    places.entry(kind).or_default().push(pointer);
}

fn pick<'a, V>(draws: &mut Draws, items: &'a [V]) -> &'a V {
    &items[draws.below(items.len())]
}

fn mutate(file: &mut Value, others: &[Value], draws: &mut Draws) {
    let mut places = BTreeMap::new();
    list_places(file, String::new(), String::new(), &mut places);
    places.retain(|kind, _| !kind.is_empty() && !kind.starts_with("/description"));
    let kinds = Vec::from_iter(places.into_values());
    let pointers = pick(draws, &kinds);
    let pointer = pick(draws, pointers);
    let transplant = pick(draws, others).pointer(pick(draws, pointers).as_str()).filter(|_| draws.below(3) == 0);
    let counts = json!([0, 1, 2, 3, 7, 1000, u32::MAX, u64::MAX, null]);
    let reals = json!([0, -1, 0.5, 5e-324, 1e-300, 1e40, 1e300, f64::MAX, f64::MIN, "Infinity", "-Infinity", "NaN"]);
    let mut one_of = |values: Value| pick(draws, values.as_array().unwrap()).clone();
    let (count, real) = (one_of(counts), one_of(reals));
    match (file.pointer_mut(pointer).unwrap(), draws.below(5)) {
        (value, _) if transplant.is_some() => *value = transplant.unwrap().clone(),
        (Value::Array(items), 0) => items.clear(),
        (Value::Array(items), 1) => drop(items.pop()),
        (Value::Array(items), 2) => items.extend(items.first().cloned()),
        (Value::Array(items), 3) if items.iter().all(Value::is_f64) => items.fill(real),
        (Value::Array(items), _) => items.reverse(),
        (Value::Object(fields), _) => fields.retain(|_, _| draws.below(3) > 0),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::String(text), choice) => *text = ["", "sex", "SEX", "island", "\n"][choice].to_owned(),
        (value, _) => *value = if value.is_f64() { real } else { count },
    }
}

/// Prediction turns a panic into an error, which would hide it.
fn succeeds<R>(result: heldout::Result<R>) -> bool {
    assert!(!matches!(result, Err(Error::Model(ModelError::Panicked { .. }))), "prediction panicked");
    result.is_ok()
}

fn zeros<T: Task, L>(model: &FittedModel<T, L>, rows: usize) -> Array2<f64> {
    Array2::zeros((rows, model.schema().columns().len()))
}

/// Uses all that a model offers. Returns whether it predicted the file.
fn exercise<T: Task, L: serde::Serialize>(model: &FittedModel<T, L>, csv: &Csv) -> bool {
    succeeds(model.predict(&zeros(model, 0)));
    succeeds(model.predict(&zeros(model, 3)));
    succeeds(model.contributions(&zeros(model, 1)));
    succeeds(model.predict_record(model.schema().columns().iter().map(|column| (column.name(), "NA"))));
    model.downcast_ref().map(|tree: &FittedTree| (tree.to_string(), tree.importances()));
    model.downcast_ref().map(|fit: &FittedLinear| (fit.terms(), fit.intercept()));
    model.downcast_ref().map(FittedLogistic::intercepts);
    model.downcast_ref().map(FittedKnn::scales);
    model.to_bytes().unwrap();
    model.check(&zeros(model, 9)).map(|checkup| checkup.to_string()).ok();
    model.check_source(csv).map(|checkup| succeeds(checkup.has_decayed())).ok();
    succeeds(model.predict_csv(csv))
}

#[test]
fn a_mutated_model_is_refused_or_predicts_without_a_panic() {
    let files = regressors().into_iter().map(|(_, model)| model.to_bytes());
    let files = files.chain(classifiers().into_iter().map(|(_, model)| model.to_bytes()));
    let payloads: Vec<Value> = files.map(|file| payload(&file.unwrap())).collect();
    let (csv, mut draws, mut predicted) = (penguins(20), Draws::new(1), 0);
    for original in &payloads {
        for _ in 0..CASES_PER_MODEL {
            let mut changed = original.clone();
            (0..=draws.below(3)).for_each(|_| mutate(&mut changed, &payloads, &mut draws));
            let file = sealed(2, &changed);
            let attempt = std::panic::AssertUnwindSafe(|| match changed["task"].is_string() {
                true => Regressor::from_bytes(&file).is_ok_and(|model| exercise(&model, &csv)),
                false => Classifier::from_bytes(&file).is_ok_and(|model| {
                    succeeds(model.predict_probabilities(&zeros(&model, 3)));
                    exercise(&model, &csv)
                }),
            });
            predicted += usize::from(std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("on {changed}")));
        }
    }
    let cases = payloads.len() * CASES_PER_MODEL;
    assert!((cases / 10..cases * 9 / 10).contains(&predicted), "{predicted} of {cases} reached a prediction");
}
