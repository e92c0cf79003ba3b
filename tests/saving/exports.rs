use std::collections::BTreeMap;

use heldout::metric::{MeanAbsolutePercentageError, Outcome, RowMetric};
use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use serde_json::{Value, json};

use crate::common::column;
use crate::saving::zoo::*;

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn rows(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Under leave-one-out, a line has a mean squared error of 0.997573587² on these.
fn five_rows() -> Dataset<Regression> {
    Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0, 5.0]), vec![2.0, 4.0, 5.0, 8.0, 11.0]).unwrap()
}

fn always(description: Description, value: f64) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    FnModel::regression(description, |_| Ok(()), move |(), inputs| Ok(Predictions::new(vec![value; inputs.len()])))
}

#[test]
fn a_ranking_holds_scores_hyperparameters_and_failures() {
    let selector = by_error().cross_validator(LeaveOneOut).report(RSquared);
    let selection =
        selector.candidates(Polynomial::degrees(0..=1)).candidate(Knn::new(9)).select(&five_rows()).unwrap();
    let (json, table) = (parse(&selection.to_json()), rows(&selection.to_csv()));
    let best = &json["ranking"][0];
    assert_eq!((&json["format"], &json["version"], &json["folds"]), (&json!("heldout ranking"), &json!(1), &json!(5)));
    assert_eq!(json["metrics"][0], json!({"name": "MSE", "better": "lower"}));
    assert_eq!((&best["hyperparameters"], &best["chosen"]), (&json!({"degree": 1}), &json!(true)));
    let second_metric = json["metrics"][1]["name"].as_str().unwrap();
    let r_squared = best["scores"][second_metric]["validation"].as_f64().unwrap();
    approx::assert_relative_eq!(r_squared, 35299.0 / 39200.0, max_relative = 1e-12);
    assert_eq!(best["scores"]["MSE"]["validation"], selection.best().validation_score());
    assert_eq!(best["verdict"], selection.verdict().unwrap().to_string());
    let cause = &*selection.failures()[0].cause().to_string();
    assert!(cause.starts_with("Knn(k=9) needs at least 9 training rows"));
    assert_eq!(json["failures"], json!([{"name": "Knn(k=9)", "cause": cause}]));

    let cells = |name: &str| table.iter().map(|row| &*row[name]).collect::<Vec<_>>();
    assert_eq!((cells("rank"), cells("param_degree")), (vec!["1", "2", ""], vec!["1", "0", ""]));
    assert_eq!((cells("status"), cells("note")[2]), (vec!["ranked", "ranked", "failed"], cause));
    assert_eq!(cells("validation_MSE")[0].parse(), Ok(selection.best().validation_score()));
    // Leaving one out moves the mean, so the constant scores 1 − (5/4)².
    let negative: f64 = cells(&format!("validation_{second_metric}"))[1].parse().unwrap();
    approx::assert_relative_eq!(negative, -0.5625, max_relative = 1e-12);
}

#[test]
fn dropped_candidates_are_listed_with_their_reason() {
    let selector = by_error().max_fits(3).candidate(Constant).candidate(Knn::new(2));
    let selection = selector.select(&masses()).unwrap();
    let dropped = &parse(&selection.to_json())["dropped"][0];
    assert_eq!((&dropped["hyperparameters"], &dropped["reason"]), (&json!({"k": 2}), &json!("out of fits")));
    let row = &rows(&selection.to_csv())[1];
    assert_eq!(
        [&row["status"], &row["param_k"], &row["note"], &row["validation_MSE"]],
        ["dropped", "2", "out of fits", ""]
    );
}

#[test]
fn infinite_undefined_and_absent_scores_are_told_apart() {
    let cliff =
        |sign: f64| move |row: Outcome<Regression>| if row.predicted > 9.0 { sign * f64::INFINITY } else { 0.0 };
    let selection = by_error()
        .training_scores(false)
        .report(RowMetric::loss("loss", cliff(1.0)))
        .report(RowMetric::gain("gain", cliff(-1.0)))
        .report(RSquared)
        .candidate(always("ten".into(), 10.0))
        .select(&Dataset::regression(column(&[0.0; 6]), vec![1.0; 6]).unwrap())
        .unwrap();
    let (json, row) = (parse(&selection.to_json()), &rows(&selection.to_csv())[0]);
    let (scores, undefined) = (&json["ranking"][0]["scores"], json["metrics"][3]["name"].as_str().unwrap());
    assert_eq!(scores["loss"], json!({"validation": "Infinity", "training": null}));
    assert_eq!(scores["gain"]["validation"], "-Infinity");
    assert_eq!(json["ranking"][0]["fold_scores"], json!([81.0, 81.0, 81.0]));
    assert_eq!([&row["validation_loss"], &row["validation_gain"]], ["Infinity", "'-Infinity"]);
    assert_eq!(row[&format!("validation_{undefined}")], "");
    assert!(row["note"].contains(scores[undefined]["validation"]["undefined"].as_str().unwrap()));
}

#[test]
fn text_that_looks_like_a_formula_stays_text_and_negative_numbers_stay_numbers() {
    let names = ["=1+1", "+1", "-1", "@A1", "\t1", "\r1", " =1", "＝1", "'quoted", "=\"a\",\nb"];
    let describe = |name: &'static str| Description::new(name).with("shift", -2.5).with("tag", name).with("tag", -3);
    let selector = by_error().report(RowMetric::loss("=metric", |_: Outcome<Regression>| -1.0));
    let selector = names.iter().fold(selector, |selector, name| selector.candidate(always(describe(name), 1.0)));
    let (selection, test) = selector.run(masses()).unwrap();
    let (json, table) = (parse(&selection.to_json()), rows(&selection.to_csv()));
    for (place, name) in names.iter().enumerate() {
        let (row, guarded) = (&table[place], format!("'{name}"));
        assert!(row["model"] == guarded && row["param_tag"] == guarded && row["candidate"].starts_with(&guarded));
        assert_eq!([&row["param_shift"], &row["param_tag_2"], &row["validation_=metric"]], ["-2.5", "-3", "-1.0"]);
        assert_eq!(json["ranking"][place]["hyperparameters"], json!({"shift": -2.5, "tag": name, "tag_2": -3}));
    }
    let row = &rows(&test.evaluate(&selection).unwrap().to_csv())[1];
    assert_eq!([&row["metric"], &row["test"], &row["candidate"][..5]], ["'=metric", "-1.0", "'=1+1"]);
}

#[test]
fn no_formula_appears_when_a_spreadsheet_splits_at_semicolons_or_tabs() {
    let (given, guarded) = ("a;=1; +2\t@b;\"-3\r\n=4;'c;d", "a;'=1;' +2\t'@b;'\"-3\r\n'=4;''c;d");
    let model = always(Description::new("Plain").with(given, given), 1.0);
    let metric = RowMetric::loss(given, |_: Outcome<Regression>| 1.0);
    let (selection, test) = by_error().report(metric).candidate(model).run(masses()).unwrap();
    assert_eq!(rows(&selection.to_csv())[0][&format!("param_{guarded}")], guarded);
    for text in [selection.to_csv(), test.evaluate(&selection).unwrap().to_csv()] {
        let mut cells = text.split([';', '\t', '\n']).map(|cell| cell.trim_start_matches([' ', '"']));
        assert_eq!(cells.find(|cell| cell.starts_with(['=', '+', '-', '@'])), None);
    }
}

#[test]
fn a_report_holds_its_interval_verdict_confusion_and_ranking() {
    let data = Dataset::classification(Array2::<f64>::zeros((500, 1)), (0..500).map(|row| row % 5 == 0)).unwrap();
    let (selection, test) = by_accuracy().candidate(Constant).run(data).unwrap();
    let report = test.evaluate(&selection).unwrap();
    let (json, row) = (parse(&report.to_json()), &rows(&report.to_csv())[0]);
    let (scores, interval) = (&json["scores"][&row["metric"]], report.interval().unwrap());
    assert_eq!((&json["format"], &json["test_rows"]), (&json!("heldout test report"), &json!(100)));
    assert_eq!((&scores["test"], &scores["baseline"]), (&json!(0.8), &json!(0.8)));
    assert_eq!(scores["interval"], json!({"low": interval.start(), "high": interval.end()}));
    assert_eq!(json["confusion"], json!({"classes": ["false", "true"], "cells": [[80.0, 0.0], [20.0, 0.0]]}));
    assert_eq!(json["selection"], parse(&selection.to_json()));
    assert_eq!(row["interval_low"].parse().unwrap()..=row["interval_high"].parse().unwrap(), interval);
    let verdict = report.verdict().unwrap().to_string();
    assert!(json["verdict"] == verdict && row["verdict"] == verdict);
}

#[test]
fn a_report_says_why_it_has_no_interval() {
    let selector = by_error().report(MeanAbsolutePercentageError).candidate(Constant);
    let (selection, test) = selector.run(five_rows()).unwrap();
    let report = test.evaluate(&selection).unwrap();
    let (cause, table) = (message(report.interval()), rows(&report.to_csv()));
    assert_eq!(parse(&report.to_json())["scores"]["MSE"]["interval"], json!({"undefined": cause}));
    assert!(table.len() == 2 && table[0]["interval_low"].is_empty() && table[0]["note"].contains(&cause));
}
