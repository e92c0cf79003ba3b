//! Choosing features before cross-validation finds a fine classifier in pure noise. Choosing them in the folds does not.
//!
//! `cargo run --release --example selection_on_noise`

use heldout::model::{Step, TopFeatures, Transform};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const REPEATS: u32 = 20;

fn main() -> heldout::Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let labels = || (0..50).map(|row| row % 2 == 0);
    let (mut before, mut inside) = (0.0, 0.0);
    for _ in 0..REPEATS {
        let x = Array2::from_shape_simple_fn((50, 5000), || random.random::<f64>());
        let noise = Dataset::classification(x, labels())?;

        // Wrong: the labels of every future validation row help to choose the features.
        let rows = noise.rows();
        let chosen = TopFeatures::new(100).fit(&rows)?.transform(&rows.inputs())?;
        let leaky = Dataset::classification(chosen, labels())?;
        before += cross_validate(Knn::new(1), &leaky, KFold::new(5), Accuracy)?.validation_score();

        // Right: each fold chooses its own, from its training rows.
        let pipeline = Pipeline::new().step(TopFeatures::new(100)).then(Knn::new(1));
        inside += cross_validate(pipeline, &noise, KFold::new(5), Accuracy)?.validation_score();
    }
    let percent = |sum: f64| 100.0 * sum / f64::from(REPEATS);
    println!("50 rows and 5,000 features of noise, so the true accuracy is 50%. Means of {REPEATS} datasets:");
    println!("  top 100 chosen before the folds: {:.1}%", percent(before));
    println!("  top 100 chosen in a pipeline:    {:.1}%", percent(inside));
    Ok(())
}
