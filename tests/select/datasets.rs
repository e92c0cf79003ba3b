use heldout::ndarray::{Array1, Array2, Axis, Slice, array};
use heldout::prelude::*;

#[test]
fn owned_arrays_are_not_copied() -> heldout::Result<()> {
    let (x, y) = (Array2::<f64>::ones((3, 2)), Array1::<f64>::ones(3));
    let addresses = (x.as_ptr(), y.as_ptr());
    let rows = Dataset::regression(x, y)?.with_names(["a", "b"])?.with_groups(vec![1, 2, 3])?.rows();
    assert_eq!((rows.x()?.as_ptr(), rows.y().as_ptr()), addresses);
    Ok(())
}

#[test]
fn any_layout_and_precision_gives_the_same_rows() -> heldout::Result<()> {
    let (x, y) = (array![[1.0, 2.0], [3.0, 4.0]], array![5.0, 6.0]);
    let larger = array![[9.0, 9.0], [1.0, 2.0], [3.0, 4.0]];
    for data in [
        Dataset::regression(x.view(), y.view())?,
        Dataset::regression(
            array![[1.0, 3.0], [2.0, 4.0]].reversed_axes(),
            array![6.0, 5.0].slice_axis_move(Axis(0), Slice::new(0, None, -1)),
        )?,
        Dataset::regression(
            larger.slice_axis_move(Axis(0), Slice::from(1..)),
            array![9.0, 5.0, 6.0, 9.0].slice_axis_move(Axis(0), Slice::from(1..3)),
        )?,
        Dataset::regression(x.mapv(|value| value as f32), vec![5.0_f32, 6.0])?,
    ] {
        assert_eq!((data.rows().x()?.as_slice(), data.y()), (x.as_slice(), y.clone()));
    }
    Ok(())
}

#[test]
fn class_names_are_the_labels_as_typed() -> heldout::Result<()> {
    let labels = ["b\"\\", "e\u{301}\n", "A"].map(String::from);
    let data = Dataset::classification(Array2::<f64>::zeros((3, 1)), Array1::from(labels.to_vec()))?;
    assert_eq!(data.schema().classes(), ["A", "b\"\\", "e\u{301}\n"]);
    assert_eq!(data.y().to_vec(), labels);
    Ok(())
}
