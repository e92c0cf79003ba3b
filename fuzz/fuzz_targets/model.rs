//! No file with right checksums makes loading, predicting or saving panic:
//! `cargo +nightly fuzz run model fuzz/corpus/model tests/fixtures/model_v2 tests/fixtures/model_v2_ensembles`.

#![no_main]

use heldout::data::{Classification, ColumnKind, Regression, Task};
use heldout::model::FittedModel;
use heldout::ndarray::Array2;

/// `file` with the checksum of each line after the first made right, so that changes reach the model's own checks.
fn resealed(file: &[u8]) -> Vec<u8> {
    let mut lines = file.split(|&byte| byte == b'\n');
    let mut sealed = lines.next().unwrap_or_default().to_vec();
    for json in lines.filter_map(|line| line.get(17..)) {
        sealed.extend(format!("\n{:016x} ", xxhash_rust::xxh3::xxh3_64(json)).bytes().chain(json.iter().copied()));
    }
    sealed
}

/// Few rows and many take different routes through an ensemble. The codes of levels include an unseen one.
fn batches<T: Task, L>(model: &FittedModel<T, L>) -> [Array2<f64>; 3] {
    let columns = model.schema().columns();
    let cell = |(row, column): (usize, usize)| match columns[column].kind() {
        _ if row % 7 == 6 && model.schema().allows_missing() => f64::NAN,
        ColumnKind::Categorical(levels) => (row % (levels.len() + 1)) as f64,
        ColumnKind::Numeric => (row * row) as f64,
    };
    [0, 2, 20].map(|rows| Array2::from_shape_fn((rows, columns.len()), cell))
}

// The fuzzer's hook aborts on any panic, even one that prediction would turn into an error.
libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let file = resealed(file);
    if let Ok(model) = FittedModel::<Regression>::from_bytes(&file) {
        batches(&model).iter().for_each(|x| drop(model.predict(x)));
        FittedModel::<Regression>::from_bytes(&model.to_bytes().unwrap()).unwrap();
    }
    if let Ok(model) = FittedModel::<Classification, String>::from_bytes(&file) {
        batches(&model).iter().for_each(|x| drop((model.predict(x), model.predict_probabilities(x))));
        FittedModel::<Classification, String>::from_bytes(&model.to_bytes().unwrap()).unwrap();
    }
});
