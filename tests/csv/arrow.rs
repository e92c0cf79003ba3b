use std::sync::Arc;

use heldout::arrow_array::types::{Int8Type, Int32Type};
use heldout::arrow_array::*;
use heldout::data::TimeUnit;

use super::*;

/// Two rows of `column`, called `c`, beside the target.
fn batch(column: impl Array + 'static) -> RecordBatch {
    let y: ArrayRef = Arc::new(Int32Array::from(vec![1, 2]));
    RecordBatch::try_from_iter([("c", Arc::new(column) as ArrayRef), ("y", y)]).unwrap()
}

fn features(column: impl Array + 'static) -> String {
    shown(Arrow::new(&[batch(column)]).unwrap().regression("y").unwrap().0.x())
}

#[test]
fn each_type_is_read_by_its_value() {
    assert_eq!(features(Float32Array::from(vec![0.1, f32::NAN])), "[0.1, NaN]");
    assert_eq!(features(Int64Array::from(vec![Some(9), Some(-4), None]).slice(1, 2)), "[-4.0, NaN]");
    assert_eq!(
        features(Decimal128Array::from(vec![1234, -5]).with_precision_and_scale(9, 3).unwrap()),
        "[1.234, -0.005]"
    );
    assert_eq!(features(BooleanArray::from(vec![true, false])), "[1.0, 0.0]");
    assert_eq!(features(StringViewArray::from(vec!["NA", "EU"])), "[1.0, 0.0]");
    assert_eq!(features(DictionaryArray::<Int8Type>::from_iter([None, Some("a")])), "[NaN, 0.0]");
    assert_eq!(features(Time32SecondArray::from(vec![13 * 3600 + 60, 0])), "[13.0, 1.0, 0.0, 0.0]");
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>([Some(vec![Some(5), Some(6)]), None]);
    assert_eq!(features(lists), "[5.0, 6.0, NaN, NaN]");
    let inner: ArrayRef = Arc::new(UInt8Array::from(vec![7, 3]));
    assert_eq!(features(StructArray::try_from(vec![("n", inner)]).unwrap()), "[7.0, 3.0]");
}

// 1706659200 is the midnight UTC that starts Wednesday 31 January 2024, day 19753. It is 19:00 on Tuesday in New York.
#[test]
fn timestamps_are_read_in_their_own_zone() -> heldout::Result<()> {
    for zone in ["America/New_York", "-05:00"] {
        let stamps = TimestampSecondArray::from(vec![1_706_659_200, 1_706_659_200 + 6 * 3600]).with_timezone(zone);
        let source = Arrow::new(&[batch(stamps)])?;
        let (data, _) = source.clone().time("c", TimeUnit::Days).regression("y")?;
        assert_eq!(shown(data.x()), "[30.0, 2.0, 19.0, 31.0, 3.0, 1.0]");
        assert_eq!(data.structure().times().unwrap(), [19752, 19753]);
        assert_eq!(
            source.time("c", TimeUnit::Seconds).regression("y")?.0.structure().times().unwrap()[0],
            1_706_659_200
        );
    }
    Ok(())
}

#[test]
fn batches_that_cannot_be_read_are_refused() {
    let plain = batch(Int32Array::from(vec![1, 2]));
    assert!(matches!(
        refusal(Arrow::new(&[plain.clone(), plain.project(&[1]).unwrap()])),
        CsvError::Record { row: 2, .. }
    ));
    assert!(matches!(refusal(Arrow::new(&[batch(IntervalYearMonthArray::from(vec![1, 2]))])), CsvError::Record { .. }));
    assert!(matches!(
        refusal(Arrow::new(&[batch(Date32Array::from(vec![0, i32::MAX]))])),
        CsvError::Record { row: 1, .. }
    ));
    assert!(Arrow::new(&[]).unwrap().regression("y").is_err());
}
