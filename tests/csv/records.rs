use std::collections::HashMap;

use approx::assert_relative_eq;
use serde::Serialize;
use serde_json::json;

use super::*;

#[derive(Serialize)]
enum Payment {
    Cash,
    Card { fee: f32 },
}

#[derive(Serialize)]
struct Address {
    zip: &'static str,
    region: &'static str,
}

#[derive(Serialize)]
struct Order {
    address: Option<Address>,
    payment: Payment,
    #[serde(skip_serializing_if = "Option::is_none")]
    age: Option<u8>,
    is_gift: bool,
    price: &'static str,
    y: f64,
}

fn orders() -> [Order; 3] {
    let address = |zip, region| Some(Address { zip, region });
    [
        Order { address: None, payment: Payment::Cash, age: None, is_gift: true, price: "1.50", y: 1.0 },
        Order {
            address: address("01234", "NA"),
            payment: Payment::Card { fee: 0.1 },
            age: Some(30),
            is_gift: false,
            price: "2",
            y: 2.0,
        },
        Order {
            address: address("90210", ""),
            payment: Payment::Card { fee: f32::NAN },
            age: Some(40),
            is_gift: true,
            price: "3",
            y: 3.0,
        },
    ]
}

#[test]
fn typed_values_are_read_by_their_type() -> heldout::Result<()> {
    let (data, _) = Records::new(&orders())?.regression("y")?;
    assert_eq!(
        names(&data),
        ["address.zip", "address.region", "payment", "payment.Card.fee", "age", "is_gift", "price"]
    );
    assert_eq!(data.schema().columns()[0].kind(), &levels(&["01234", "90210"]));
    assert_eq!(data.schema().columns()[1].kind(), &levels(&["", "NA"]));
    let rows = [
        "[NaN, NaN, 1.0, NaN, NaN, 1.0, 1.5]",
        "[0.0, 1.0, 0.0, 0.1, 30.0, 0.0, 2.0]",
        "[1.0, 0.0, 0.0, NaN, 40.0, 1.0, 3.0]",
    ];
    for (row, (order, expected)) in orders().into_iter().zip(rows).enumerate() {
        assert_eq!(format!("{:?}", data.x().row(row).to_vec()), expected);
        assert_eq!(shown(data.schema().encode(&Records::new(&[order])?)?.view()), expected);
    }
    let (data, _) = Records::new(&orders())?.drop(["address", "payment"]).regression("y")?;
    assert_eq!(names(&data), ["age", "is_gift", "price"]);
    Ok(())
}

#[test]
fn a_maps_columns_are_sorted_and_its_ids_keep_every_digit() -> heldout::Result<()> {
    let map = |id: u64| HashMap::from([("y", 1), ("c", 2), ("who", id), ("a", 3), ("b", 4)]);
    let (data, _) = Records::new(&[map(u64::MAX), map(u64::MAX - 1)])?.groups("who").regression("y")?;
    assert_eq!((names(&data), data.structure().groups().unwrap()), (vec!["a", "b", "c"], &[0, 1][..]));
    Ok(())
}

#[test]
fn json_is_predicted_by_its_values_and_may_lack_a_field() -> heldout::Result<()> {
    let row = |row: usize| json!({ "home": (["own", "rent"][row % 2]), "income": row / 2 * 3, "y": row % 2 * 40 + row / 2 * 3 });
    let selection = least_squares(&Records::new(&(0..22).map(row).collect::<Vec<_>>())?.regression("y")?.0);
    let (model, body) = (selection.model(), json!({ "home": "rent", "income": 2 }));
    assert_relative_eq!(model.predict_record(body.as_object().unwrap())?, 42.0, max_relative = 1e-9);
    assert_relative_eq!(
        model.predict_records(&[json!({ "home": "rent", "request": 7 })])?[0],
        55.0,
        max_relative = 1e-9
    );
    let each =
        model.predict_each(&Records::new(&[json!(null), json!({ "home": "own", "income": true }), body.clone()])?)?;
    assert_eq!(each.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true]);
    assert!(model.predict_records::<u8>(&[])?.is_empty());

    #[derive(Serialize)]
    struct NoIncome {
        home: &'static str,
    }
    for absent in [
        model.predict_records(&[NoIncome { home: "own" }]),
        model.predict_records(&[json!({ "home": "own", "incmoe": 2 })]),
        model.predict_records(&[json!({ "data": body })]),
    ] {
        assert!(matches!(refusal(absent), CsvError::UnknownColumn { .. }));
    }
    Ok(())
}

#[test]
fn bad_records_are_refused_with_their_row() {
    let problem =
        |x: [f64; 2]| refusal(Records::new(&x.map(|x| HashMap::from([("x", x), ("y", 1.0)]))).unwrap().regression("y"));
    let infinite = CsvError::Row { row: 1, column: "x".into(), value: "inf".into(), problem: CellProblem::NotANumber };
    assert_eq!(problem([1.0, f64::INFINITY]), infinite);
    assert!(matches!(
        refusal(Records::new(&[json!({ "x": 1 }), json!(2)]).unwrap().regression("x")),
        CsvError::Record { row: 1, .. }
    ));
    let twice = Records::new(&[json!({ "a.b": 1, "a": { "b": 2 } })]).unwrap();
    assert!(matches!(refusal(twice.regression("a.b")), CsvError::Record { row: 0, .. }));
    let deep = (0..40).fold(json!(1), |inner, _| json!({ "a": inner }));
    assert!(matches!(refusal(Records::new(&[deep])), CsvError::TooLarge { limit: 32, .. }));

    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(std::iter::repeat([0u8; 0]))
        }
    }
    assert!(matches!(refusal(Records::new(&[Endless])), CsvError::TooLarge { .. }));
}
