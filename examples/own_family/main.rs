//! A family of your own: 36 candidates for the price of 3 fits per fold. For real work, use the built-in `Boosting`.

mod stumps;

use heldout::prelude::*;
use stumps::BoostedStumps;

fn main() -> heldout::Result<()> {
    let (data, _) =
        Csv::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/diabetes_raw.csv"))?.regression("target")?;

    let mut selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(10));
    for rate in [0.03, 0.1, 0.3] {
        selector = selector.candidates(BoostedStumps { rate, rounds: (1..=12).map(|step| 25 * step).collect() });
    }
    let (selection, test) = selector.run(data)?;
    println!("{selection}\n");
    println!("{}", test.evaluate(&selection)?);
    Ok(())
}
