//! One table, by every route.

use std::sync::Arc;

use heldout::arrow_array::{ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, RecordBatch, StringArray};
use heldout::model::FittedModel;
use proptest::prelude::*;
use serde::Serialize;

use super::*;
use crate::common::{on_threads, seeded};

#[derive(Debug, Clone, Serialize)]
struct Row {
    size: Option<f64>,
    count: Option<i64>,
    town: Option<&'static str>,
    is_new: Option<bool>,
    day: Option<String>,
    y: f64,
}

/// 1 January 2024, in days since 1970.
const NEW_YEAR: i32 = 19723;

fn rows(towns: &'static [&str], has_gaps: bool, count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Row>> {
    fn maybe<S: Strategy>(has_gaps: bool, values: S) -> impl Strategy<Value = Option<S::Value>> {
        (0..5, values).prop_map(move |(draw, value)| (draw > 0 || !has_gaps).then_some(value))
    }
    let size = prop_oneof![-1e3..1e3, (1000..9999).prop_map(|size| f64::from(size) / 1000.0)];
    let day = (1..=31).prop_map(|day| format!("2024-01-{day:02}"));
    let town = prop::sample::select(towns);
    let row = (
        maybe(has_gaps, size),
        maybe(has_gaps, -5000..5000i64),
        maybe(has_gaps, town),
        maybe(has_gaps, any::<bool>()),
        maybe(has_gaps, day),
        0..400,
    );
    let row = row.prop_map(|(size, count, town, is_new, day, y)| Row {
        size,
        count,
        town,
        is_new,
        day,
        y: f64::from(y) + 0.25,
    });
    prop::collection::vec(row, count)
}

fn pairs(row: &Row, mark: &str) -> [(&'static str, String); 6] {
    fn text(value: Option<impl ToString>) -> String {
        value.map_or_else(String::new, |value| value.to_string())
    }
    [
        ("size", text(row.size).replace('.', mark)),
        ("count", text(row.count)),
        ("town", text(row.town)),
        ("is_new", text(row.is_new)),
        ("day", text(row.day.as_ref())),
        ("y", row.y.to_string().replace('.', mark)),
    ]
}

fn file(rows: &[Row], mark: &str) -> Csv {
    let line = |row| pairs(row, mark).map(|(_, cell)| cell).join(";") + "\n";
    let text = format!("size;count;town;is_new;day;y\n{}", rows.iter().map(line).collect::<String>());
    csv(&text.replace(';', if mark == "." { "," } else { ";" }))
}

fn batches(rows: &[Row]) -> Vec<RecordBatch> {
    let batch = |rows: &[Row]| {
        let day = |row: &Row| row.day.as_ref().map(|day| NEW_YEAR + day[8..].parse::<i32>().unwrap() - 1);
        let columns: [(&str, ArrayRef); 6] = [
            ("size", Arc::new(Float64Array::from_iter(rows.iter().map(|row| row.size)))),
            ("count", Arc::new(Int64Array::from_iter(rows.iter().map(|row| row.count)))),
            ("town", Arc::new(StringArray::from_iter(rows.iter().map(|row| row.town)))),
            ("is_new", Arc::new(BooleanArray::from_iter(rows.iter().map(|row| row.is_new)))),
            ("day", Arc::new(Date32Array::from_iter(rows.iter().map(day)))),
            ("y", Arc::new(Float64Array::from_iter_values(rows.iter().map(|row| row.y)))),
        ];
        RecordBatch::try_from_iter(columns).unwrap()
    };
    rows.chunks(7).map(batch).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_source_gives_the_same_dataset_and_predictions_before_and_after_saving(
        training in any::<bool>().prop_flat_map(|has_gaps| rows(&["Ayr", "ayr.", "Köln", "St Ives"], has_gaps, 25..40)),
        new in rows(&["AYR", "Ko\u{308}ln", "St Ives", "Hull"], true, 2..9),
        mark in prop::sample::select(&[".", ","][..]),
        threads in prop::sample::select(&[1, 8][..]),
    ) {
        let datasets = [
            on_threads(threads, || file(&training, mark).regression("y"))?.0,
            Records::new(&training)?.regression("y")?.0,
            Arrow::new(&batches(&training))?.regression("y")?.0,
        ];
        let counts: Vec<f64> = training.iter().map(|row| row.count.map_or(f64::NAN, |count| count as f64)).collect();
        prop_assert_eq!(format!("{:?}", datasets[0].x().column(1).to_vec()), format!("{counts:?}"));
        let mut predictions = Vec::new();
        for (data, own_mark) in datasets.iter().zip([mark, ".", "."]) {
            prop_assert_eq!((data.schema(), shown(data.x()), data.y()), (datasets[0].schema(), shown(datasets[0].x()), datasets[0].y()));
            let selection = ModelSelector::new(MeanSquaredError).candidate(Ridge::new(0.1)).select(data)?;
            let loaded = FittedModel::<Regression>::from_bytes(&selection.model().to_bytes()?)?;
            for model in [selection.model(), &loaded] {
                predictions.extend([
                    model.predict_csv(&file(&new, own_mark))?.to_vec(),
                    model.predict_records(&new)?.to_vec(),
                    model.predict_arrow(&batches(&new))?.to_vec(),
                    model.predict_each(&Records::new(&new)?)?.into_iter().map(|row| row.unwrap().value).collect(),
                    new.iter().map(|row| model.predict_record(pairs(row, own_mark)).unwrap()).collect(),
                ]);
            }
            let sealed = TestSet::seal(Records::new(&new)?.read_like(data)?);
            predictions.push(sealed.evaluate(&selection)?.predictions().to_vec());
        }
        for found in &predictions {
            approx::assert_relative_eq!(found[..], predictions[0][..], max_relative = 1e-12);
        }
    }
}
